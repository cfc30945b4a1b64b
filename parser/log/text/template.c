#include "parser/log/text/template.h"

#include "base/lanes.h"
#include "base/search/processor.h"

#define FIRST_MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)
#define SECOND_MULTIPLIER UINT64_C(0xC2B2AE3D27D4EB4F)

static inline uint64_t mix(uint64_t state, uint64_t word, uint64_t multiplier)
{
    return ((state << 23 | state >> 41) ^ word) * multiplier;
}

static inline void absorb_lanes(uint64_t *state, lanes bytes)
{
    uint64_t halves[2];
    bytes &= ~((lanes)((lanes)(bytes - '0') < 10) & 0x0F);
    memcpy(halves, &bytes, sizeof halves);
    state[0] = mix(state[0], halves[0], FIRST_MULTIPLIER);
    state[1] = mix(state[1], halves[1], SECOND_MULTIPLIER);
}

uint64_t template_mix(uint64_t hash, uint64_t word)
{
    return mix(hash, word, SECOND_MULTIPLIER);
}

/* Put together in registers: a vector that is loaded from bytes just copied has to wait for them.
 */
static inline lanes lanes_of_short(struct str text)
{
    typedef uint64_t halves __attribute__((vector_size(sizeof(lanes))));
    uint64_t first = 0;
    uint64_t last = 0;
    if (text.len >= sizeof first) {
        memcpy(&first, text.ptr, sizeof first);
        memcpy(&last, text.ptr + text.len - sizeof last, sizeof last);
    }
    for (size_t i = 0; text.len < sizeof first && i < text.len; i++)
        first = first << 8 | (uint8_t)text.ptr[i];
    return (lanes)(halves){first, last};
}

uint64_t template_hash_of(struct str text)
{
    uint64_t state[2] = {1, text.len};
    for (size_t at = 0; at + sizeof(lanes) < text.len; at += sizeof(lanes))
        absorb_lanes(state, lanes_load(text.ptr + at));
    absorb_lanes(state, text.len >= sizeof(lanes) ? lanes_load(text.ptr + text.len - sizeof(lanes))
                                                  : lanes_of_short(text));
    return mix(state[0], state[1], FIRST_MULTIPLIER);
}

static inline uint64_t hash_portable(const char *line, size_t len)
{
    uint64_t state[2] = {1, 1};
    for (; len >= sizeof(lanes); len -= sizeof(lanes), line += sizeof(lanes))
        absorb_lanes(state, lanes_load(line));
    absorb_lanes(state, lanes_keep_first(lanes_load(line), len));
    return mix(state[0], state[1], FIRST_MULTIPLIER);
}

void templates_portable(const char *text, uint32_t start, const uint32_t *ends, size_t count,
                        uint64_t *hashes)
{
    for (size_t i = 0; i < count; start = ends[i++] + 1)
        if (ends[i] > start)
            hashes[i] = hash_portable(text + start, ends[i] - start);
}

#ifdef AVX2
/* Digits become 0, and all other bytes stay apart. */
AVX2 static inline __m256i zero_digits(__m256i bytes)
{
    return _mm256_subs_epu8(bytes ^ _mm256_set1_epi8('0'), _mm256_set1_epi8(9));
}

/* The product of the halves of each word, under a key that changes with the place in the line. */
AVX2 static inline __m256i absorb(__m256i sum, __m256i bytes, __m256i key)
{
    __m256i keyed = _mm256_add_epi32(bytes, key);
    __m256i product = _mm256_mul_epu32(keyed, _mm256_srli_epi64(keyed, 32));
    return _mm256_add_epi64(sum, product);
}

AVX2 static inline uint64_t fold(__m256i sum)
{
    __m128i half = _mm_add_epi64(_mm256_castsi256_si128(sum), _mm256_extracti128_si256(sum, 1));
    return mix((uint64_t)_mm_cvtsi128_si64(half), (uint64_t)_mm_extract_epi64(half, 1),
               FIRST_MULTIPLIER);
}

/* 64 bytes a round: most lines then take the same number of rounds, which the processor learns. */
AVX2 static inline uint64_t hash_avx2(const char *line, size_t len)
{
    enum { HALF = sizeof(__m256i), ROUND = 2 * HALF };
    static const uint64_t ones_then_zeros[16] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                 UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    const __m256i step = _mm256_setr_epi32(0x5BD1E995, 0x27D4EB2F, 0x165667B1, 0x7FEB352D,
                                           0x046CA68B, 0x21F0AAAD, 0x735A2D97, 0x1B873593);
    __m256i key = step;
    __m256i sum = _mm256_zextsi128_si256(_mm_cvtsi64_si128((long long)len));
    for (; len > ROUND; len -= ROUND, line += ROUND) {
        sum = absorb(sum, zero_digits(load_32(line)), key = _mm256_add_epi32(key, step));
        sum = absorb(sum, zero_digits(load_32(line + HALF)), key = _mm256_add_epi32(key, step));
    }
    const char *mask = (const char *)ones_then_zeros + ROUND - len;
    sum =
        absorb(sum, zero_digits(load_32(line)) & load_32(mask), key = _mm256_add_epi32(key, step));
    return fold(absorb(sum, zero_digits(load_32(line + HALF)) & load_32(mask + HALF),
                       _mm256_add_epi32(key, step)));
}

AVX2 static void templates_avx2(const char *text, uint32_t start, const uint32_t *ends,
                                size_t count, uint64_t *hashes)
{
    for (size_t i = 0; i < count; start = ends[i++] + 1)
        if (ends[i] > start)
            hashes[i] = hash_avx2(text + start, ends[i] - start);
}

#endif

template_function *templates_fastest(void)
{
#ifdef AVX2
    if (processor_has_avx2())
        return templates_avx2;
#endif
    return templates_portable;
}
