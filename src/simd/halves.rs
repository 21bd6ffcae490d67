//! The kernels for registers of 128 bits, which hold half a vector: NEON, and WebAssembly's simd128.
//! Both are known when the program is compiled, so there is nothing to detect.

use bytemuck::cast;

use super::{
    FloatKernels, Floats, IntegerKernels, Ints, Scalar, Shorts, Simd, flags_at_least, register,
};

pub type HalfShorts = [i16; 8];
pub type HalfInts = [i32; 4];

#[derive(Clone, Copy)]
pub struct Halves;

#[inline(always)]
fn by_halves(a: Shorts, b: Shorts, kernel: fn(HalfShorts, HalfShorts) -> HalfShorts) -> Shorts {
    let (a, b): ([HalfShorts; 2], [HalfShorts; 2]) = (cast(a.0), cast(b.0));
    Shorts(cast([kernel(a[0], b[0]), kernel(a[1], b[1])]))
}

#[inline(always)]
fn folded(sums: Ints) -> HalfInts {
    let [low, high] = cast(sums.0);
    register::add_ints(low, high)
}

impl Simd for Halves {
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn nonzero_bytes(self, bytes: &[u8; 16]) -> u32 {
        register::nonzero_bytes(*bytes)
    }

    #[inline(always)]
    fn at_least(self, words: &[u32; 8], floor: u32) -> u32 {
        let [low, high] = cast(*words);
        register::at_least(low, floor) | register::at_least(high, floor) << 4
    }

    #[inline(always)]
    fn shorts_at_least(self, shorts: &[u16; 32], floor: u16) -> u32 {
        let [low, high] = cast(flags_at_least(shorts, floor));
        register::nonzero_bytes(low) | register::nonzero_bytes(high) << 16
    }

    #[inline(always)]
    fn max_below(self, keys: &[[u32; 8]], limit: u32) -> u32 {
        // Subtracting the limit wraps the keys below it round to the top, in the same order.
        let shift = [limit.wrapping_neg() as i32; 4];
        let mut four = [0; 4];
        for &half in bytemuck::cast_slice::<_, HalfInts>(keys) {
            four = register::max_words(four, cast(register::add_ints(half, shift)));
        }
        four[0].max(four[1]).max(four[2].max(four[3])).wrapping_add(limit)
    }
}

impl IntegerKernels for Halves {
    #[inline(always)]
    fn add(self, a: Shorts, b: Shorts) -> Shorts {
        by_halves(a, b, register::add)
    }

    #[inline(always)]
    fn subtract(self, a: Shorts, b: Shorts) -> Shorts {
        by_halves(a, b, register::subtract)
    }

    #[inline(always)]
    fn clip(self, a: Shorts, top: i16) -> Shorts {
        by_halves(a, Shorts([top; 16]), register::clip)
    }

    #[inline(always)]
    fn times(self, a: Shorts, factor: i16) -> Shorts {
        by_halves(a, Shorts([factor; 16]), register::times)
    }

    #[inline(always)]
    fn scale(self, a: Shorts, b: Shorts) -> Shorts {
        by_halves(a, b, register::scale)
    }

    #[inline(always)]
    fn add_pairs(self, sums: Ints, a: Shorts, b: Shorts) -> Ints {
        let (sums, a, b): ([HalfInts; 2], [HalfShorts; 2], [HalfShorts; 2]) =
            (cast(sums.0), cast(a.0), cast(b.0));
        let low = register::add_ints(sums[0], register::pair_products(a[0], b[0]));
        Ints(cast([low, register::add_ints(sums[1], register::pair_products(a[1], b[1]))]))
    }

    #[inline(always)]
    fn total(self, sums: Ints) -> i32 {
        folded(sums).into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn totals(self, sums: &[Ints; 8]) -> Ints {
        let two = |at: usize| register::add_neighbours(folded(sums[at]), folded(sums[at + 1]));
        let four = |at: usize| register::add_neighbours(two(at), two(at + 2));
        Ints(cast([four(0), four(4)]))
    }
}

/// Only the trainer has floats, and the compiler makes vector code of these by itself.
impl FloatKernels for Halves {
    #[inline(always)]
    fn sum(self, a: Floats, b: Floats) -> Floats {
        Scalar.sum(a, b)
    }

    #[inline(always)]
    fn product(self, a: Floats, b: Floats) -> Floats {
        Scalar.product(a, b)
    }

    #[inline(always)]
    fn saturate(self, a: Floats) -> Floats {
        Scalar.saturate(a)
    }

    #[inline(always)]
    fn unsaturated(self, slopes: Floats, a: Floats) -> Floats {
        Scalar.unsaturated(slopes, a)
    }

    #[inline(always)]
    fn sum_of_lanes(self, a: Floats) -> f32 {
        Scalar.sum_of_lanes(a)
    }
}
