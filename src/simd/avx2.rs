//! The AVX2 kernels.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::Simd;

#[inline(always)]
pub fn prefetch<T>(data: &T) {
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
    unsafe { _mm_prefetch(std::ptr::from_ref(data).cast(), _MM_HINT_T0) }
}

/// Only `detect` makes one.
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
