//! The AVX2 kernels.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{FloatKernels, Floats, IntegerKernels, Ints, Shorts, Simd};

#[inline(always)]
pub fn prefetch<T>(data: &T) {
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
    unsafe { _mm_prefetch(std::ptr::from_ref(data).cast(), _MM_HINT_T0) }
}

/// Only `detect` can create this value, so holding one proves that the processor has AVX2.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        supported.then_some(Avx2(()))
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn run_with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

impl Simd for Avx2 {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: `self` exists, so `detect` found every feature that the function enables.
        unsafe { run_with_avx2(work) }
    }

    #[inline(always)]
    fn nonzero_bytes(self, bytes: &[u8; 16]) -> u32 {
        // SAFETY: `self` proves AVX2, and these intrinsics touch no memory.
        let zeros = unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(cast(*bytes), _mm_setzero_si128())) };
        zeros as u32 ^ 0xffff
    }

    #[inline(always)]
    fn at_least(self, words: &[u32; 8], floor: u32) -> u32 {
        // SAFETY: `self` proves AVX2, and these intrinsics touch no memory.
        unsafe {
            let raised = _mm256_max_epu32(cast(*words), _mm256_set1_epi32(floor as i32));
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(raised, cast(*words)))) as u32
        }
    }

    #[inline(always)]
    fn shorts_at_least(self, shorts: &[u16; 32], floor: u16) -> u32 {
        let [low, high]: [__m256i; 2] = cast(*shorts);
        // SAFETY: `self` proves AVX2, and these intrinsics touch no memory.
        unsafe {
            // The rounded mean of a number and this constant has its top bit set exactly when the
            // number is at least `floor`.
            let rest = _mm256_set1_epi16(!floor as i16);
            let tops =
                _mm256_packs_epi16(_mm256_avg_epu16(low, rest), _mm256_avg_epu16(high, rest));
            _mm256_movemask_epi8(_mm256_permute4x64_epi64(tops, 0b11_01_10_00)) as u32
        }
    }

    #[inline(always)]
    fn max_below(self, keys: &[[u32; 8]], limit: u32) -> u32 {
        // SAFETY: `self` proves AVX2, and these intrinsics touch no memory.
        let shifted = unsafe {
            // Subtracting the limit wraps the keys below it round to the top, in the same order.
            let limit = _mm256_set1_epi32(limit as i32);
            let mut eight = _mm256_setzero_si256();
            for &chunk in keys {
                eight = _mm256_max_epu32(eight, _mm256_sub_epi32(cast(chunk), limit));
            }
            let four =
                _mm_max_epu32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
            let two = _mm_max_epu32(four, _mm_shuffle_epi32(four, 0b1110));
            _mm_cvtsi128_si32(_mm_max_epu32(two, _mm_shuffle_epi32(two, 0b0001)))
        };
        (shifted as u32).wrapping_add(limit)
    }
}

impl IntegerKernels for Avx2 {
    #[inline(always)]
    fn add(self, a: Shorts, b: Shorts) -> Shorts {
        // SAFETY: `self` proves AVX2, and this intrinsic touches no memory.
        Shorts(cast(unsafe { _mm256_add_epi16(cast(a.0), cast(b.0)) }))
    }

    #[inline(always)]
    fn subtract(self, a: Shorts, b: Shorts) -> Shorts {
        // SAFETY: as in `add`.
        Shorts(cast(unsafe { _mm256_sub_epi16(cast(a.0), cast(b.0)) }))
    }

    #[inline(always)]
    fn clip(self, a: Shorts, top: i16) -> Shorts {
        let (zero, top) = (cast([0_i16; 16]), cast([top; 16]));
        // SAFETY: as in `add`.
        Shorts(cast(unsafe { _mm256_min_epi16(_mm256_max_epi16(cast(a.0), zero), top) }))
    }

    #[inline(always)]
    fn times(self, a: Shorts, factor: i16) -> Shorts {
        // SAFETY: as in `add`.
        Shorts(cast(unsafe { _mm256_mullo_epi16(cast(a.0), cast([factor; 16])) }))
    }

    #[inline(always)]
    fn scale(self, a: Shorts, b: Shorts) -> Shorts {
        // SAFETY: as in `add`.
        Shorts(cast(unsafe { _mm256_mulhrs_epi16(cast(a.0), cast(b.0)) }))
    }

    #[inline(always)]
    fn add_pairs(self, sums: Ints, a: Shorts, b: Shorts) -> Ints {
        // SAFETY: as in `add`.
        Ints(cast(unsafe {
            _mm256_add_epi32(cast(sums.0), _mm256_madd_epi16(cast(a.0), cast(b.0)))
        }))
    }

    #[inline(always)]
    fn total(self, sums: Ints) -> i32 {
        let [low, high]: [__m128i; 2] = cast(sums.0);
        // SAFETY: as in `add`.
        unsafe {
            let four = _mm_add_epi32(low, high);
            let two = _mm_add_epi32(four, _mm_shuffle_epi32(four, 0b1110));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32(two, 0b0001)))
        }
    }

    #[inline(always)]
    fn totals(self, sums: &[Ints; 8]) -> Ints {
        let [a, b, c, d, e, f, g, h] = [0, 1, 2, 3, 4, 5, 6, 7].map(|i| cast(sums[i].0));
        // SAFETY: as in `add`.
        Ints(cast(unsafe {
            // Each half of these has the sums of that half of four vectors.
            let first = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
            let last = _mm256_hadd_epi32(_mm256_hadd_epi32(e, f), _mm256_hadd_epi32(g, h));
            _mm256_add_epi32(
                _mm256_permute2x128_si256(first, last, 0x20),
                _mm256_permute2x128_si256(first, last, 0x31),
            )
        }))
    }
}

/// Sixteen floats are two registers.
#[inline(always)]
fn by_halves(a: Floats, b: Floats, kernel: impl Fn(__m256, __m256) -> __m256) -> Floats {
    let (a, b): ([__m256; 2], [__m256; 2]) = (cast(a.0), cast(b.0));
    Floats(cast([kernel(a[0], b[0]), kernel(a[1], b[1])]))
}

impl FloatKernels for Avx2 {
    #[inline(always)]
    fn sum(self, a: Floats, b: Floats) -> Floats {
        // SAFETY: `self` proves AVX2, and this intrinsic touches no memory.
        by_halves(
            a,
            b,
            #[inline(always)]
            |a, b| unsafe { _mm256_add_ps(a, b) },
        )
    }

    #[inline(always)]
    fn product(self, a: Floats, b: Floats) -> Floats {
        by_halves(
            a,
            b,
            #[inline(always)]
            // SAFETY: as in `sum`.
            |a, b| unsafe { _mm256_mul_ps(a, b) },
        )
    }

    #[inline(always)]
    fn saturate(self, a: Floats) -> Floats {
        by_halves(
            a,
            Floats::all(1.0),
            #[inline(always)]
            // SAFETY: as in `sum`.
            |a, one| unsafe { _mm256_min_ps(_mm256_max_ps(a, _mm256_setzero_ps()), one) },
        )
    }

    #[inline(always)]
    fn unsaturated(self, slopes: Floats, a: Floats) -> Floats {
        by_halves(
            slopes,
            a,
            #[inline(always)]
            // SAFETY: as in `sum`.
            |slopes, a| unsafe {
                let above = _mm256_cmp_ps(a, _mm256_setzero_ps(), _CMP_GT_OQ);
                let below = _mm256_cmp_ps(a, _mm256_set1_ps(1.0), _CMP_LT_OQ);
                _mm256_and_ps(slopes, _mm256_and_ps(above, below))
            },
        )
    }

    #[inline(always)]
    fn sum_of_lanes(self, a: Floats) -> f32 {
        let [low, high]: [__m256; 2] = cast(a.0);
        // SAFETY: as in `sum`.
        unsafe {
            let [low, high]: [__m128; 2] = cast(_mm256_add_ps(low, high));
            let four = _mm_add_ps(low, high);
            let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
        }
    }
}
