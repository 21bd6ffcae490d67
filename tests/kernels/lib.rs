//! `.ci/kernels.sh` runs this for NEON and for simd128.

#![allow(dead_code, unused_imports, unused_macros)]

#[path = "../../src/simd/mod.rs"]
mod simd;

#[test]
fn the_twin_is_not_compared_with_itself() {
    assert!(cfg!(target_arch = "x86_64") || simd::Backend::fastest().name() != "scalar");
}
