/// Vectors of 16-bit integers, and their dot product in pairs: twice the multiplications of floats
/// in each instruction.
#ifndef TACET_BASE_SHORTS_VEC_H
#define TACET_BASE_SHORTS_VEC_H

#include "base/vector.h"

typedef int16_t Shorts __attribute__((vector_size(LANES * 4), may_alias));
typedef int16_t HalfShorts __attribute__((vector_size(LANES * 2), may_alias));

/// Rounds to the nearest whole number. `value` must fit.
static inline IntVec vec_round(Vec value) {
#if defined(TACET_BUILD_AVX512)
    return (IntVec)_mm512_cvtps_epi32(value);
#elif defined(TACET_BUILD_AVX2)
    return (IntVec)_mm256_cvtps_epi32(value);
#elif defined(__SSE2__)
    return (IntVec)_mm_cvtps_epi32(value);
#elif defined(__aarch64__)
    return vcvtnq_s32_f32(value);
#else
    return __builtin_convertvector(value + vec_select(value < 0, vec_all(-0.5F), vec_all(0.5F)),
                                   IntVec);
#endif
}

/// Rounds and saturates, in an order that only shorts_low_pairs and shorts_high_pairs undo.
static inline Shorts shorts_pack(Vec low, Vec high) {
#if defined(TACET_BUILD_AVX512)
    return (Shorts)_mm512_packs_epi32((__m512i)vec_round(low), (__m512i)vec_round(high));
#elif defined(TACET_BUILD_AVX2)
    return (Shorts)_mm256_packs_epi32((__m256i)vec_round(low), (__m256i)vec_round(high));
#elif defined(__SSE2__)
    return (Shorts)_mm_packs_epi32((__m128i)vec_round(low), (__m128i)vec_round(high));
#else
    const HalfShorts first =
        __builtin_convertvector(vec_round(vec_clamp(low, INT16_MIN, INT16_MAX)), HalfShorts);
    const HalfShorts second =
        __builtin_convertvector(vec_round(vec_clamp(high, INT16_MIN, INT16_MAX)), HalfShorts);
    return __builtin_shufflevector(first, second, 0, 1, 2, 3, 4, 5, 6, 7);
#endif
}

// Each lane gets a pair: its value from `a` and from `b`, out of their `low` or `high` vectors.
// Arm multiplies half a vector at a time, so there a lane's pair lies half a vector apart.
#if defined(TACET_BUILD_AVX512)
#define SHORTS_LOW(a, b) _mm512_unpacklo_epi16((__m512i)(a), (__m512i)(b))
#define SHORTS_HIGH(a, b) _mm512_unpackhi_epi16((__m512i)(a), (__m512i)(b))
#elif defined(TACET_BUILD_AVX2)
#define SHORTS_LOW(a, b) _mm256_unpacklo_epi16((__m256i)(a), (__m256i)(b))
#define SHORTS_HIGH(a, b) _mm256_unpackhi_epi16((__m256i)(a), (__m256i)(b))
#elif defined(__SSE2__)
#define SHORTS_LOW(a, b) _mm_unpacklo_epi16((__m128i)(a), (__m128i)(b))
#define SHORTS_HIGH(a, b) _mm_unpackhi_epi16((__m128i)(a), (__m128i)(b))
#else
#define SHORTS_LOW(a, b) __builtin_shufflevector(a, b, 0, 1, 2, 3, 8, 9, 10, 11)
#define SHORTS_HIGH(a, b) __builtin_shufflevector(a, b, 4, 5, 6, 7, 12, 13, 14, 15)
#endif

static inline Shorts shorts_low_pairs(Shorts a, Shorts b) {
    return (Shorts)SHORTS_LOW(a, b);
}

static inline Shorts shorts_high_pairs(Shorts a, Shorts b) {
    return (Shorts)SHORTS_HIGH(a, b);
}

/// The same pair in every lane.
static inline Shorts shorts_all_pairs(const int16_t* pair) {
#if defined(__SSE2__)
    int32_t both;
    memcpy(&both, pair, sizeof both);
    return (Shorts)(both + (IntVec){0});
#else
    return (Shorts){pair[0], pair[0], pair[0], pair[0], pair[1], pair[1], pair[1], pair[1]};
#endif
}

/// Adds to each lane the dot product of its pairs. It wraps on overflow.
static inline IntVec shorts_dot(IntVec sum, Shorts a, Shorts b) {
#if defined(TACET_BUILD_AVX512)
    // As an intrinsic, GCC 12 copies every running sum to another register and back.
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "vm"(b));
    return sum;
#elif defined(TACET_BUILD_AVX2)
    const __m256i products = _mm256_madd_epi16((__m256i)a, (__m256i)b);
    __asm__("vpaddd %1, %0, %0" : "+x"(sum) : "x"(products));
    return sum;
#elif defined(__SSE2__)
    const __m128i products = _mm_madd_epi16((__m128i)a, (__m128i)b);
    __asm__("paddd %1, %0" : "+x"(sum) : "x"(products));
    return sum;
#elif defined(__aarch64__)
    return vmlal_high_s16(vmlal_s16(sum, vget_low_s16(a), vget_low_s16(b)), a, b);
#else
    for (int lane = 0; lane < LANES; ++lane) {
        sum[lane] = (int32_t)((uint32_t)sum[lane] + (uint32_t)(a[lane] * b[lane]) +
                              (uint32_t)(a[lane + LANES] * b[lane + LANES]));
    }
    return sum;
#endif
}

static inline Vec vec_load_shorts(const int16_t* from) {
#if defined(TACET_BUILD_AVX512)
    const IntVec wide = (IntVec)_mm512_cvtepi16_epi32(_mm256_load_si256((const __m256i*)from));
#elif defined(TACET_BUILD_AVX2)
    const IntVec wide = (IntVec)_mm256_cvtepi16_epi32(_mm_load_si128((const __m128i*)from));
#elif defined(__SSE2__)
    const __m128i half = _mm_loadl_epi64((const __m128i*)from);
    const IntVec wide = (IntVec)_mm_unpacklo_epi16(half, half) >> 16;
#else
    const IntVec wide = __builtin_convertvector(*(const HalfShorts*)from, IntVec);
#endif
    return __builtin_convertvector(wide, Vec);
}

/// Rounds and saturates.
static inline void vec_store_shorts(int16_t* to, Vec value) {
#if defined(TACET_BUILD_AVX512)
    _mm256_store_si256((__m256i*)to, _mm512_cvtsepi32_epi16((__m512i)vec_round(value)));
#else
    *(HalfShorts*)to =
        __builtin_convertvector(vec_round(vec_clamp(value, INT16_MIN, INT16_MAX)), HalfShorts);
#endif
}

#endif
