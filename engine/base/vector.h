/// The vector type of the instruction set that this file is being compiled for.
///
/// Only files that meson builds once for each instruction set include this. They name what they
/// export with TACET_FOR_CPU, and are reached through a table chosen by base/cpu.h.
#ifndef TACET_BASE_VECTOR_H
#define TACET_BASE_VECTOR_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

// clang-format off
#if defined(TACET_BUILD_AVX512)
#define TACET_FOR_CPU(name) name##_avx512
#define LANES 16
#define VEC_X86(operation) _mm512_##operation##_ps
#define VEC_EVENS 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#define VEC_ODDS 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31
#define VEC_ZIP_LOW 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define VEC_ZIP_HIGH 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#define VEC_REVERSED 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0
#define VEC_NEXT 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16
#define VEC_PREVIOUS 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
#elif defined(TACET_BUILD_AVX2)
#define TACET_FOR_CPU(name) name##_avx2
#define LANES 8
#define VEC_X86(operation) _mm256_##operation##_ps
#define VEC_EVENS 0, 2, 4, 6, 8, 10, 12, 14
#define VEC_ODDS 1, 3, 5, 7, 9, 11, 13, 15
#define VEC_ZIP_LOW 0, 8, 1, 9, 2, 10, 3, 11
#define VEC_ZIP_HIGH 4, 12, 5, 13, 6, 14, 7, 15
#define VEC_REVERSED 7, 6, 5, 4, 3, 2, 1, 0
#define VEC_NEXT 1, 2, 3, 4, 5, 6, 7, 8
#define VEC_PREVIOUS 7, 8, 9, 10, 11, 12, 13, 14
#else
#define TACET_FOR_CPU(name) name##_baseline
#define LANES 4
#if defined(__SSE2__)
#define VEC_X86(operation) _mm_##operation##_ps
#endif
#define VEC_EVENS 0, 2, 4, 6
#define VEC_ODDS 1, 3, 5, 7
#define VEC_ZIP_LOW 0, 4, 1, 5
#define VEC_ZIP_HIGH 2, 6, 3, 7
#define VEC_REVERSED 3, 2, 1, 0
#define VEC_NEXT 1, 2, 3, 4
#define VEC_PREVIOUS 3, 4, 5, 6
#endif
// clang-format on

#define UNROLLED _Pragma("GCC unroll 32")
#define ALWAYS_INLINE __attribute__((always_inline))

typedef float Vec __attribute__((vector_size(LANES * 4)));
typedef int32_t IntVec __attribute__((vector_size(LANES * 4)));
typedef float UnalignedVec __attribute__((vector_size(LANES * 4), aligned(4)));

static inline Vec vec_load(const float* from) {
    return *(const UnalignedVec*)from;
}

static inline void vec_store(float* to, Vec value) {
    *(UnalignedVec*)to = value;
}

static inline Vec vec_all(float value) {
    return value - (Vec){0};
}

/// Takes `yes` in the lanes where a comparison held.
static inline Vec vec_select(IntVec mask, Vec yes, Vec no) {
    return (Vec)((mask & (IntVec)yes) | (~mask & (IntVec)no));
}

/// The larger value; `limit` where `value` is NaN.
static inline Vec vec_max(Vec value, Vec limit) {
#if defined(VEC_X86)
    return VEC_X86(max)(value, limit);
#else
    return vec_select(value > limit, value, limit);
#endif
}

/// The smaller value; `limit` where `value` is NaN.
static inline Vec vec_min(Vec value, Vec limit) {
#if defined(VEC_X86)
    return VEC_X86(min)(value, limit);
#else
    return vec_select(value < limit, value, limit);
#endif
}

/// NaN becomes `low`.
static inline Vec vec_clamp(Vec value, float low, float high) {
    return vec_min(vec_max(value, vec_all(low)), vec_all(high));
}

static inline Vec vec_abs(Vec value) {
    return (Vec)((IntVec)value & INT32_MAX);
}

static inline Vec vec_sqrt(Vec value) {
#if defined(VEC_X86)
    return VEC_X86(sqrt)(value);
#elif defined(__aarch64__)
    return vsqrtq_f32(value);
#else
    for (int lane = 0; lane < LANES; ++lane) {
        value[lane] = __builtin_sqrtf(value[lane]);
    }
    return value;
#endif
}

// AVX2 shuffles quickly only within each half of a vector. Left to itself, GCC 12 crosses the
// halves more often than it must.
#if defined(TACET_BUILD_AVX2)
static inline Vec vec_swap_middle_pairs(Vec value) {
    return (Vec)_mm256_permute4x64_pd((__m256d)value, 0xD8);
}
#endif

// Shuffles of the two vectors laid end to end.
static inline Vec vec_evens(Vec first, Vec second) {
#if defined(TACET_BUILD_AVX2)
    return vec_swap_middle_pairs(_mm256_shuffle_ps(first, second, 0x88));
#else
    return __builtin_shufflevector(first, second, VEC_EVENS);
#endif
}

static inline Vec vec_odds(Vec first, Vec second) {
#if defined(TACET_BUILD_AVX2)
    return vec_swap_middle_pairs(_mm256_shuffle_ps(first, second, 0xDD));
#else
    return __builtin_shufflevector(first, second, VEC_ODDS);
#endif
}

/// The evens plus the odds.
static inline Vec vec_pair_sums(Vec first, Vec second) {
#if defined(TACET_BUILD_AVX2)
    return vec_swap_middle_pairs(_mm256_shuffle_ps(first, second, 0x88) +
                                 _mm256_shuffle_ps(first, second, 0xDD));
#else
    return vec_evens(first, second) + vec_odds(first, second);
#endif
}

static inline Vec vec_zip_low(Vec evens, Vec odds) {
    return __builtin_shufflevector(evens, odds, VEC_ZIP_LOW);
}

static inline Vec vec_zip_high(Vec evens, Vec odds) {
    return __builtin_shufflevector(evens, odds, VEC_ZIP_HIGH);
}

static inline Vec vec_next(Vec value, Vec after) {
    return __builtin_shufflevector(value, after, VEC_NEXT);
}

static inline Vec vec_previous(Vec before, Vec value) {
    return __builtin_shufflevector(before, value, VEC_PREVIOUS);
}

static inline Vec vec_reversed(Vec value) {
    return __builtin_shufflevector(value, value, VEC_REVERSED);
}

/// Turns LANES vectors' rows into their columns.
ALWAYS_INLINE static inline void vec_transpose(Vec* rows) {
#if defined(TACET_BUILD_AVX2)
    Vec fours[LANES];
    UNROLLED for (size_t i = 0; i < LANES; i += 4) {
        const Vec pairs[] = {
            _mm256_unpacklo_ps(rows[i], rows[i + 1]), _mm256_unpacklo_ps(rows[i + 2], rows[i + 3]),
            _mm256_unpackhi_ps(rows[i], rows[i + 1]), _mm256_unpackhi_ps(rows[i + 2], rows[i + 3])};
        fours[i] = _mm256_shuffle_ps(pairs[0], pairs[1], 0x44);
        fours[i + 1] = _mm256_shuffle_ps(pairs[0], pairs[1], 0xEE);
        fours[i + 2] = _mm256_shuffle_ps(pairs[2], pairs[3], 0x44);
        fours[i + 3] = _mm256_shuffle_ps(pairs[2], pairs[3], 0xEE);
    }
    UNROLLED for (size_t i = 0; i < 4; ++i) {
        rows[i] = _mm256_permute2f128_ps(fours[i], fours[i + 4], 0x20);
        rows[i + 4] = _mm256_permute2f128_ps(fours[i], fours[i + 4], 0x31);
    }
#else
    UNROLLED for (int round = 0; round < __builtin_ctz(LANES); ++round) {
        Vec zipped[LANES];
        UNROLLED for (size_t i = 0; i < LANES / 2; ++i) {
            zipped[2 * i] = vec_zip_low(rows[i], rows[i + LANES / 2]);
            zipped[2 * i + 1] = vec_zip_high(rows[i], rows[i + LANES / 2]);
        }
        UNROLLED for (size_t i = 0; i < LANES; ++i) {
            rows[i] = zipped[i];
        }
    }
#endif
}

/// Swaps each lane with the one `distance` away, which is a constant power of two.
#define VEC_SWAPPED(value, distance) VEC_SWAPPED_BY(value, (distance) % LANES)
#if LANES == 16
#define VEC_SWAPPED_BY(value, d)                                                                   \
    __builtin_shufflevector(value, value, VEC_FOUR(0, d), VEC_FOUR(4, d), VEC_FOUR(8, d),          \
                            VEC_FOUR(12, d))
#elif LANES == 8
#define VEC_SWAPPED_BY(value, d)                                                                   \
    __builtin_shufflevector(value, value, VEC_FOUR(0, d), VEC_FOUR(4, d))
#else
#define VEC_SWAPPED_BY(value, d) __builtin_shufflevector(value, value, VEC_FOUR(0, d))
#endif
#define VEC_FOUR(i, d) (i) ^ (d), ((i) + 1) ^ (d), ((i) + 2) ^ (d), ((i) + 3) ^ (d)

/// The sum of the lanes, in every lane.
static inline Vec vec_total(Vec value) {
    value += VEC_SWAPPED(value, 1);
    value += VEC_SWAPPED(value, 2);
    value = LANES > 4 ? value + VEC_SWAPPED(value, 4) : value;
    return LANES > 8 ? value + VEC_SWAPPED(value, 8) : value;
}

/// The largest lane, in every lane.
static inline Vec vec_largest(Vec value) {
    value = vec_max(value, VEC_SWAPPED(value, 1));
    value = vec_max(value, VEC_SWAPPED(value, 2));
    value = LANES > 4 ? vec_max(value, VEC_SWAPPED(value, 4)) : value;
    return LANES > 8 ? vec_max(value, VEC_SWAPPED(value, 8)) : value;
}

enum { VEC_PLACES = 128 };

/// Puts each score's place, counted from `first` and below VEC_PLACES, in its lowest bits, so that
/// one maximum finds both.
static inline Vec vec_with_places(Vec scores, size_t first) {
    return (Vec)(((IntVec)scores & -VEC_PLACES) | ((IntVec){VEC_NEXT} + ((int32_t)first - 1)));
}

static inline size_t vec_place(Vec score) {
    return (size_t)(((IntVec)score)[0] & (VEC_PLACES - 1));
}

/// Base-2 logarithm of a positive, normal number, to 2e-5.
static inline Vec vec_log2(Vec value) {
    const IntVec bits = (IntVec)value;
    const Vec exponent = __builtin_convertvector((bits >> 23) - 127, Vec);
    const Vec x = (Vec)((bits & 0x007FFFFF) | 0x3F800000) - 1.0F;
    return exponent +
           x * (1.44183587F +
                x * (-0.70837215F + x * (0.41355505F + x * (-0.19126251F + x * (0.04424374F)))));
}

/// Two to the power of `value`, which must lie within 126 of zero, to a part in 200,000.
static inline Vec vec_exp2(Vec value) {
    const IntVec biased = __builtin_convertvector(value + 127.0F, IntVec);
    const Vec x = value - __builtin_convertvector(biased - 127, Vec);
    return (Vec)(biased << 23) *
           (1.0F + x * (0.69300488F + x * (0.24153961F + x * (0.05176606F + x * (0.01368946F)))));
}

/// Rises from 0 to 1; `value` is a logit in base 2. NaN gives nearly 0.
static inline Vec vec_sigmoid(Vec value) {
    return 1.0F / (1.0F + vec_exp2(vec_max(vec_min(-value, vec_all(30)), vec_all(-30))));
}

#endif
