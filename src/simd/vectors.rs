//! The network's vectors, and their kernels. Integer arithmetic wraps.

use std::array::from_fn;

use super::Scalar;

pub const LANES: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Shorts(pub [i16; LANES]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Ints(pub [i32; LANES / 2]);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub struct Floats(pub [f32; LANES]);

pub trait IntegerKernels: Copy {
    fn add(self, a: Shorts, b: Shorts) -> Shorts;

    fn subtract(self, a: Shorts, b: Shorts) -> Shorts;

    /// Clamps each lane to the range from zero to `top`.
    fn clip(self, a: Shorts, top: i16) -> Shorts;

    fn times(self, a: Shorts, factor: i16) -> Shorts;

    /// The products over 2^15, rounded.
    fn scale(self, a: Shorts, b: Shorts) -> Shorts;

    /// Adds the products of two neighbouring lanes to each of `sums`.
    fn add_pairs(self, sums: Ints, a: Shorts, b: Shorts) -> Ints;

    fn total(self, sums: Ints) -> i32;

    /// The `total` of each.
    fn totals(self, sums: &[Ints; LANES / 2]) -> Ints;
}

/// For training. Products are rounded before they are added, so every processor gives the same bits.
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the trainer has floats"))]
pub trait FloatKernels: Copy {
    fn sum(self, a: Floats, b: Floats) -> Floats;

    fn product(self, a: Floats, b: Floats) -> Floats;

    /// Clamps each lane to the range from zero to one.
    fn saturate(self, a: Floats) -> Floats;

    /// The slopes of the lanes that `saturate` let through, and zero for the rest.
    fn unsaturated(self, slopes: Floats, a: Floats) -> Floats;

    fn sum_of_lanes(self, a: Floats) -> f32;

    #[inline(always)]
    fn add_product(self, sum: &mut Floats, a: Floats, b: Floats) {
        *sum = self.sum(*sum, self.product(a, b));
    }
}

#[cfg(any(feature = "tools", target_arch = "x86_64"))]
impl Floats {
    #[inline(always)]
    pub fn all(value: f32) -> Floats {
        Floats([value; LANES])
    }
}

impl IntegerKernels for Scalar {
    #[inline(always)]
    fn add(self, a: Shorts, b: Shorts) -> Shorts {
        Shorts(from_fn(|i| a.0[i].wrapping_add(b.0[i])))
    }

    #[inline(always)]
    fn subtract(self, a: Shorts, b: Shorts) -> Shorts {
        Shorts(from_fn(|i| a.0[i].wrapping_sub(b.0[i])))
    }

    #[inline(always)]
    fn clip(self, a: Shorts, top: i16) -> Shorts {
        Shorts(from_fn(|i| a.0[i].max(0).min(top)))
    }

    #[inline(always)]
    fn times(self, a: Shorts, factor: i16) -> Shorts {
        Shorts(from_fn(|i| a.0[i].wrapping_mul(factor)))
    }

    #[inline(always)]
    fn scale(self, a: Shorts, b: Shorts) -> Shorts {
        Shorts(from_fn(|i| ((i32::from(a.0[i]) * i32::from(b.0[i]) + (1 << 14)) >> 15) as i16))
    }

    #[inline(always)]
    fn add_pairs(self, sums: Ints, a: Shorts, b: Shorts) -> Ints {
        let product = |lane: usize| i32::from(a.0[lane]) * i32::from(b.0[lane]);
        Ints(from_fn(|i| sums.0[i].wrapping_add(product(2 * i)).wrapping_add(product(2 * i + 1))))
    }

    #[inline(always)]
    fn total(self, sums: Ints) -> i32 {
        sums.0.into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn totals(self, sums: &[Ints; LANES / 2]) -> Ints {
        Ints(from_fn(|i| self.total(sums[i])))
    }
}

impl FloatKernels for Scalar {
    #[inline(always)]
    fn sum(self, a: Floats, b: Floats) -> Floats {
        Floats(from_fn(|i| a.0[i] + b.0[i]))
    }

    #[inline(always)]
    fn product(self, a: Floats, b: Floats) -> Floats {
        Floats(from_fn(|i| a.0[i] * b.0[i]))
    }

    #[inline(always)]
    fn saturate(self, a: Floats) -> Floats {
        Floats(from_fn(|i| if a.0[i] > 0.0 { a.0[i].min(1.0) } else { 0.0 }))
    }

    #[inline(always)]
    fn unsaturated(self, slopes: Floats, a: Floats) -> Floats {
        Floats(from_fn(|i| if 0.0 < a.0[i] && a.0[i] < 1.0 { slopes.0[i] } else { 0.0 }))
    }

    #[inline(always)]
    fn sum_of_lanes(self, a: Floats) -> f32 {
        let four: [f32; 4] = from_fn(|i| (a.0[i] + a.0[i + 8]) + (a.0[i + 4] + a.0[i + 12]));
        (four[0] + four[2]) + (four[1] + four[3])
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::simd::{Backend, with_simd};

    #[test]
    fn the_fastest_kernels_match_their_scalar_twins() {
        let mut rng = StdRng::seed_from_u64(2);
        with_simd!(Backend::fastest(), simd => for _ in 0..2000 {
            let [a, b] = [(); 2].map(|()| {
                Shorts(from_fn(|_| *[i16::MIN, i16::MAX, rng.random()].choose(&mut rng).unwrap()))
            });
            let (sums, top) = (Ints(rng.random()), rng.random_range(0..i16::MAX));
            assert_eq!(simd.add(a, b), Scalar.add(a, b));
            assert_eq!(simd.subtract(a, b), Scalar.subtract(a, b));
            assert_eq!(simd.clip(a, top), Scalar.clip(a, top));
            assert_eq!(simd.times(a, top), Scalar.times(a, top));
            assert_eq!(simd.scale(a, b), Scalar.scale(a, b));
            assert_eq!(simd.add_pairs(sums, a, b), Scalar.add_pairs(sums, a, b));
            assert_eq!(simd.total(sums), Scalar.total(sums));
            let batch = from_fn(|_| Ints(rng.random()));
            assert_eq!(simd.totals(&batch), Scalar.totals(&batch));

            let [a, b] = [(); 2].map(|()| Floats(from_fn(|_| rng.random_range(-1.0..2.0))));
            assert_eq!(simd.sum(a, b), Scalar.sum(a, b));
            assert_eq!(simd.product(a, b), Scalar.product(a, b));
            assert_eq!(simd.saturate(a), Scalar.saturate(a));
            assert_eq!(simd.unsaturated(b, simd.saturate(a)), Scalar.unsaturated(b, a));
            assert_eq!(simd.sum_of_lanes(a), Scalar.sum_of_lanes(a));
        });
    }
}
