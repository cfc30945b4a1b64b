/* A long log is a few lines, repeated with other digits. Lines that are the same but for the values
 * of their digits have one template, so what holds for the first of them is known for the rest. */
#ifndef WHYOOM_PARSER_LOG_TEXT_TEMPLATE_H
#define WHYOOM_PARSER_LOG_TEXT_TEMPLATE_H

#include "base/str.h"

enum { TEMPLATE_OVERREAD_BYTES = 64, TEMPLATE_LONGEST_BYTES = 16384 };

/* Hashes `count` lines. The first begins at `start`, and each other a byte past the end of the one
 * before. An empty line gets no hash. TEMPLATE_OVERREAD_BYTES past the text must be readable. */
typedef void template_function(const char *text, uint32_t start, const uint32_t *ends, size_t count,
                               uint64_t *hashes);

/* The two give different hashes. */
template_function templates_portable;
/* AVX2 where the processor has it, else the portable one. */
template_function *templates_fastest(void);

/* A third hash, for any text, reading nothing past it. */
uint64_t template_hash_of(struct str text);

/* A hash that depends on a further word too. */
uint64_t template_mix(uint64_t hash, uint64_t word);

/* A template's place in a table of 2^bits entries. */
static inline size_t template_index(uint64_t hash, int bits)
{
    return (size_t)(hash >> (64 - bits));
}

#endif
