#include "base/search/literals_filter.h"

#include "base/lanes.h"
#include "base/search/processor.h"

static uint32_t stems_in_16(const struct filter *filter, const char *text)
{
    lanes first = lanes_load(text) | 0x20;
    lanes second = lanes_load(text + 1) | 0x20;
    lanes third = lanes_load(text + 2) | 0x20;
    lanes found = {0};
    for (size_t i = 0; i < filter->stem_count; i++) {
        const uint8_t *stem = filter->stems[i];
        found |= (lanes)((first == stem[0]) & (second == stem[1]) & (third == stem[2]));
    }
    return lanes_mask(found);
}

uint64_t filter_portable(const struct filter *filter, const char *text, size_t block_count,
                         struct candidates *out)
{
    uint64_t summary = 0;
    for (size_t block = 0; block < block_count; block++, text += FILTER_BLOCK_BYTES) {
        uint32_t grams = 0;
        for (size_t i = 0; i < FILTER_BLOCK_BYTES / GRAM_BYTES; i++) {
            uint32_t gram = gram_at(text + i * GRAM_BYTES);
            grams |= (uint32_t)((gram_bits(gram) & ~filter->grams[gram_word(gram)]) == 0) << i;
        }
        uint32_t stems = stems_in_16(filter, text) | stems_in_16(filter, text + 16) << 16;
        out[block] = (struct candidates){grams, stems};
        summary |= (uint64_t)((grams | stems) != 0) << block;
    }
    return summary;
}

#ifdef AVX2
/* Moves the bit that five bits of the hash choose to the top of each word. */
AVX2 static inline __m256i raise_bit(__m256i words, __m256i shifted_hash)
{
    return _mm256_sllv_epi32(words, shifted_hash & _mm256_set1_epi32(31));
}

AVX2 static inline uint32_t grams_in_32(const struct filter *filter, const char *text)
{
    __m256i hash = _mm256_mullo_epi32(load_32(text) | _mm256_set1_epi32((int)FOLD_CASE),
                                      _mm256_set1_epi32((int)GRAM_MULTIPLIER));
    __m256i words = _mm256_i32gather_epi32((const int *)filter->grams,
                                           _mm256_srli_epi32(hash, GRAM_WORD_SHIFT), 4);
    __m256i both = raise_bit(words, _mm256_srli_epi32(hash, GRAM_FIRST_BIT_SHIFT)) &
                   raise_bit(words, _mm256_srli_epi32(hash, GRAM_SECOND_BIT_SHIFT));
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(both));
}

AVX2 static inline __m256i look_up(const uint8_t *table, __m256i nibbles)
{
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
                               nibbles & _mm256_set1_epi8(0x0F));
}

/* The groups of stems that may have each of 32 bytes in this place. */
AVX2 static inline __m256i groups_at(const struct filter *filter, const char *text, size_t place)
{
    __m256i bytes = load_32(text + place);
    return look_up(filter->low_nibbles[place], bytes) &
           look_up(filter->high_nibbles[place], _mm256_srli_epi16(bytes, 4));
}

AVX2 static inline uint32_t stems_in_32(const struct filter *filter, const char *text)
{
    __m256i groups =
        groups_at(filter, text, 0) & groups_at(filter, text, 1) & groups_at(filter, text, 2);
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(groups, _mm256_setzero_si256()));
}

AVX2 static uint64_t filter_avx2(const struct filter *restrict filter, const char *text,
                                 size_t block_count, struct candidates *restrict out)
{
    uint64_t summary = 0;
    for (size_t block = 0; block < block_count; block++, text += FILTER_BLOCK_BYTES) {
        uint32_t grams = grams_in_32(filter, text);
        uint32_t stems = stems_in_32(filter, text);
        out[block] = (struct candidates){grams, stems};
        summary |= (uint64_t)((grams | stems) != 0) << block;
    }
    return summary;
}

#endif

filter_function *filter_fastest(void)
{
#ifdef AVX2
    if (processor_has_avx2())
        return filter_avx2;
#endif
    return filter_portable;
}
