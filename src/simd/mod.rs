//! The vector kernels of the search and the network, each with a scalar twin that gives the same bits.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
#[cfg(any(target_feature = "simd128", all(target_arch = "aarch64", target_feature = "neon")))]
mod halves;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[allow(unsafe_code)]
#[path = "neon.rs"]
mod register;
#[cfg(target_feature = "simd128")]
#[path = "simd128.rs"]
mod register;
mod vectors;

#[cfg(target_arch = "x86_64")]
pub use avx2::{Avx2, prefetch};
pub use vectors::{FloatKernels, Floats, IntegerKernels, Ints, LANES, Shorts};

#[cfg(not(target_arch = "x86_64"))]
pub fn prefetch<T>(_: &T) {}

/// A value of this type is proof that the processor can run its kernels.
pub trait Simd: IntegerKernels + FloatKernels + Send + Sync {
    /// Runs `work` in a function compiled for this instruction set, so that kernels inline into it.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    /// Bit `i` is set when byte `i` is not zero.
    fn nonzero_bytes(self, bytes: &[u8; 16]) -> u32;

    /// Bit `i` is set when word `i` is `floor` or more.
    fn at_least(self, words: &[u32; 8], floor: u32) -> u32;

    /// Bit `i` is set when short `i` is `floor` or more.
    fn shorts_at_least(self, shorts: &[u16; 32], floor: u16) -> u32;

    /// The greatest key below `limit`. There must be one.
    fn max_below(self, keys: &[[u32; 8]], limit: u32) -> u32;
}

/// One for each short that is `floor` or more, and zero for the rest.
#[inline(always)]
fn flags_at_least(shorts: &[u16; 32], floor: u16) -> [u8; 32] {
    let mut flags = [0; 32];
    for (flag, &short) in flags.iter_mut().zip(shorts) {
        *flag = u8::from(short >= floor);
    }
    flags
}

#[derive(Clone, Copy)]
pub struct Scalar;

impl Simd for Scalar {
    /// If this were inlined, each kernel of a node would be compiled again at every place that
    /// calls it.
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn nonzero_bytes(self, bytes: &[u8; 16]) -> u32 {
        bytes.iter().rev().fold(0, |mask, &byte| mask << 1 | u32::from(byte != 0))
    }

    #[inline(always)]
    fn at_least(self, words: &[u32; 8], floor: u32) -> u32 {
        words.iter().rev().fold(0, |mask, &word| mask << 1 | u32::from(word >= floor))
    }

    #[inline(always)]
    fn shorts_at_least(self, shorts: &[u16; 32], floor: u16) -> u32 {
        // The product has the low bit of byte `i` at bit `56 + i`, and nothing carries.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        flags_at_least(shorts, floor).as_chunks().0.iter().rev().fold(0, |mask, &eight| {
            mask << 8 | (u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56) as u32
        })
    }

    #[inline(always)]
    fn max_below(self, keys: &[[u32; 8]], limit: u32) -> u32 {
        keys.as_flattened().iter().fold(0, |best, &key| best.max(if key < limit { key } else { 0 }))
    }
}

/// The instruction set chosen at run time.
#[derive(Clone, Copy)]
pub enum Backend {
    /// It is left out of WebAssembly, where a second copy of the search would only make the page
    /// slower to load.
    #[cfg(not(target_feature = "simd128"))]
    Scalar,
    #[cfg(any(target_feature = "simd128", all(target_arch = "aarch64", target_feature = "neon")))]
    Halves(halves::Halves),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Backend {
    pub fn fastest() -> Backend {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect() {
            return Backend::Avx2(avx2);
        }
        #[cfg(any(
            target_feature = "simd128",
            all(target_arch = "aarch64", target_feature = "neon")
        ))]
        return Backend::Halves(halves::Halves);
        #[cfg(not(any(
            target_feature = "simd128",
            all(target_arch = "aarch64", target_feature = "neon")
        )))]
        Backend::Scalar
    }

    #[cfg(feature = "session")]
    pub fn name(self) -> &'static str {
        match self {
            #[cfg(not(target_feature = "simd128"))]
            Backend::Scalar => "scalar",
            #[cfg(any(
                target_feature = "simd128",
                all(target_arch = "aarch64", target_feature = "neon")
            ))]
            Backend::Halves(_) => register::NAME,
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => "avx2",
        }
    }
}

/// Evaluates `$body` with `$simd` bound to the backend's own type.
macro_rules! with_simd {
    ($backend:expr, $simd:ident => $body:expr) => {
        match $backend {
            #[cfg(any(
                target_feature = "simd128",
                all(target_arch = "aarch64", target_feature = "neon")
            ))]
            $crate::simd::Backend::Halves($simd) => $body,
            #[cfg(not(target_feature = "simd128"))]
            $crate::simd::Backend::Scalar => {
                let $simd = $crate::simd::Scalar;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Backend::Avx2($simd) => $body,
        }
    };
}
pub(crate) use with_simd;

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn the_fastest_kernels_match_their_scalar_twins() {
        let mut rng = StdRng::seed_from_u64(1);
        with_simd!(Backend::fastest(), simd => for _ in 0..5000 {
            let bytes = [0; 16].map(|_| rng.random::<u8>() * rng.random_range(0..2));
            assert_eq!(simd.nonzero_bytes(&bytes), Scalar.nonzero_bytes(&bytes));

            let words: [u32; 8] = rng.random();
            for floor in [rng.random(), words[3]] {
                assert_eq!(simd.at_least(&words, floor), Scalar.at_least(&words, floor));
            }

            let shorts: [u16; 32] = rng.random();
            for floor in [rng.random(), shorts[19], shorts[4].wrapping_add(1)] {
                let expected: u32 = (0..32).map(|i| u32::from(shorts[i] >= floor) << i).sum();
                assert_eq!(simd.shorts_at_least(&shorts, floor), expected);
                assert_eq!(Scalar.shorts_at_least(&shorts, floor), expected);
            }

            let keys: Vec<[u32; 8]> = (0..rng.random_range(1..6)).map(|_| rng.random()).collect();
            for limit in [keys[0][0].max(keys[0][1]), u32::MAX] {
                assert_eq!(simd.max_below(&keys, limit), Scalar.max_below(&keys, limit));
            }
        });
    }
}
