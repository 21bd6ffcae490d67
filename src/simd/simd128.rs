//! One register of WebAssembly's simd128.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::halves::{HalfInts, HalfShorts};

#[cfg(feature = "session")]
pub const NAME: &str = "simd128";

#[inline(always)]
pub fn nonzero_bytes(bytes: [u8; 16]) -> u32 {
    u8x16_bitmask(u8x16_ne(cast(bytes), u8x16_splat(0))).into()
}

#[inline(always)]
pub fn at_least(words: [u32; 4], floor: u32) -> u32 {
    u32x4_bitmask(u32x4_ge(cast(words), u32x4_splat(floor))).into()
}

#[inline(always)]
pub fn max_words(a: [u32; 4], b: [u32; 4]) -> [u32; 4] {
    cast(u32x4_max(cast(a), cast(b)))
}

#[inline(always)]
pub fn add(a: HalfShorts, b: HalfShorts) -> HalfShorts {
    cast(i16x8_add(cast(a), cast(b)))
}

#[inline(always)]
pub fn subtract(a: HalfShorts, b: HalfShorts) -> HalfShorts {
    cast(i16x8_sub(cast(a), cast(b)))
}

#[inline(always)]
pub fn clip(a: HalfShorts, top: HalfShorts) -> HalfShorts {
    cast(i16x8_min(i16x8_max(cast(a), i16x8_splat(0)), cast(top)))
}

#[inline(always)]
pub fn times(a: HalfShorts, b: HalfShorts) -> HalfShorts {
    cast(i16x8_mul(cast(a), cast(b)))
}

/// The instruction saturates in the one case where the twin wraps: both at their least.
#[inline(always)]
pub fn scale(a: HalfShorts, b: HalfShorts) -> HalfShorts {
    let wraps = i16x8_eq(i16x8_max(cast(a), cast(b)), i16x8_splat(i16::MIN));
    cast(v128_xor(i16x8_q15mulr_sat(cast(a), cast(b)), wraps))
}

#[inline(always)]
pub fn pair_products(a: HalfShorts, b: HalfShorts) -> HalfInts {
    cast(i32x4_dot_i16x8(cast(a), cast(b)))
}

#[inline(always)]
pub fn add_ints(a: HalfInts, b: HalfInts) -> HalfInts {
    cast(i32x4_add(cast(a), cast(b)))
}

#[inline(always)]
pub fn add_neighbours(a: HalfInts, b: HalfInts) -> HalfInts {
    let (a, b) = (cast(a), cast(b));
    cast(i32x4_add(i32x4_shuffle::<0, 2, 4, 6>(a, b), i32x4_shuffle::<1, 3, 5, 7>(a, b)))
}
