/* Sixteen bytes at a time, in the compiler's generic vectors: SSE2 on x86-64, NEON on Arm. */
#ifndef WHYOOM_BASE_LANES_H
#define WHYOOM_BASE_LANES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* A few hot loops also have an AVX2 version, chosen at run time. */
#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>
#define AVX2 __attribute__((target("avx2,bmi,popcnt")))

AVX2 static inline __m256i load_32(const char *text)
{
    return _mm256_loadu_si256((const void *)text);
}
#endif

typedef uint8_t lanes __attribute__((vector_size(16)));

static inline lanes lanes_load(const char *text)
{
    lanes bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

/* Zeroes the lanes from `count` on, which is at most 16. */
static inline lanes lanes_keep_first(lanes bytes, size_t count)
{
    static const uint64_t ones_then_zeros[4] = {UINT64_MAX, UINT64_MAX};
    return bytes & lanes_load((const char *)ones_then_zeros + sizeof bytes - count);
}

/* The sum of all lanes. */
static inline uint32_t lanes_sum(lanes bytes)
{
    const uint64_t low_bytes = UINT64_C(0x00FF00FF00FF00FF);
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof halves);
    uint64_t pairs = (halves[0] & low_bytes) + (halves[0] >> 8 & low_bytes) +
                     (halves[1] & low_bytes) + (halves[1] >> 8 & low_bytes);
    return (uint32_t)(pairs * UINT64_C(0x0001000100010001) >> 48);
}

/* A comparison's result as one bit a lane, the first lane lowest. */
static inline uint32_t lanes_mask(lanes found)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)found);
#else
    const lanes low = {1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0};
    const lanes high = {0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128};
    return lanes_sum(found & low) | lanes_sum(found & high) << 8;
#endif
}

static inline bool lanes_any(lanes found)
{
#ifdef __SSE2__
    return lanes_mask(found);
#else
    uint64_t halves[2];
    memcpy(halves, &found, sizeof halves);
    return halves[0] | halves[1];
#endif
}

/* The first and the last lane that is set; one must be. */
static inline size_t lanes_first(lanes found)
{
    return (size_t)__builtin_ctz(lanes_mask(found));
}

static inline size_t lanes_last(lanes found)
{
    return (size_t)(31 - __builtin_clz(lanes_mask(found)));
}

#endif
