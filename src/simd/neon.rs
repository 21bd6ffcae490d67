//! One register of NEON.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::halves::{HalfInts, HalfShorts};

#[cfg(feature = "session")]
pub const NAME: &str = "neon";

/// For intrinsics that touch no memory.
macro_rules! neon {
    ($intrinsics:expr) => {
        // SAFETY: this module is only compiled for a target that has NEON.
        cast(unsafe { $intrinsics })
    };
}

/// There is no instruction for a mask, so each lane keeps its own bit, and the lanes are summed.
#[inline(always)]
pub fn nonzero_bytes(bytes: [u8; 16]) -> u32 {
    let (bytes, bits) = (cast(bytes), cast([[1_u8, 2, 4, 8, 16, 32, 64, 128]; 2]));
    neon!({
        let kept = vandq_u8(vtstq_u8(bytes, bytes), bits);
        u32::from(vaddv_u8(vget_low_u8(kept))) | u32::from(vaddv_u8(vget_high_u8(kept))) << 8
    })
}

#[inline(always)]
pub fn at_least(words: [u32; 4], floor: u32) -> u32 {
    neon!(vaddvq_u32(vandq_u32(vcgeq_u32(cast(words), vdupq_n_u32(floor)), cast([1_u32, 2, 4, 8]))))
}

#[inline(always)]
pub fn max_words(a: [u32; 4], b: [u32; 4]) -> [u32; 4] {
    neon!(vmaxq_u32(cast(a), cast(b)))
}

#[inline(always)]
pub fn add(a: HalfShorts, b: HalfShorts) -> HalfShorts {
    neon!(vaddq_s16(cast(a), cast(b)))
}

#[inline(always)]
pub fn subtract(a: HalfShorts, b: HalfShorts) -> HalfShorts {
    neon!(vsubq_s16(cast(a), cast(b)))
}

#[inline(always)]
pub fn clip(a: HalfShorts, top: HalfShorts) -> HalfShorts {
    neon!(vminq_s16(vmaxq_s16(cast(a), vdupq_n_s16(0)), cast(top)))
}

#[inline(always)]
pub fn times(a: HalfShorts, b: HalfShorts) -> HalfShorts {
    neon!(vmulq_s16(cast(a), cast(b)))
}

/// The products are taken wide, since the instruction for this would saturate where the twin wraps.
#[inline(always)]
pub fn scale(a: HalfShorts, b: HalfShorts) -> HalfShorts {
    let (a, b) = (cast(a), cast(b));
    neon!({
        let low = vrshrn_n_s32::<15>(vmull_s16(vget_low_s16(a), vget_low_s16(b)));
        vrshrn_high_n_s32::<15>(low, vmull_high_s16(a, b))
    })
}

#[inline(always)]
pub fn pair_products(a: HalfShorts, b: HalfShorts) -> HalfInts {
    let (a, b) = (cast(a), cast(b));
    neon!(vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)))
}

#[inline(always)]
pub fn add_ints(a: HalfInts, b: HalfInts) -> HalfInts {
    neon!(vaddq_s32(cast(a), cast(b)))
}

#[inline(always)]
pub fn add_neighbours(a: HalfInts, b: HalfInts) -> HalfInts {
    neon!(vpaddq_s32(cast(a), cast(b)))
}
