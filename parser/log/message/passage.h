/* The text around a literal, squeezed: without prefixes, other writers' lines, spaces, line breaks
 * or box drawing. A message then reads the same whether it was wrapped, boxed or flattened.
 * Only a space between two digits is kept, as one space. */
#ifndef WHYOOM_PARSER_LOG_MESSAGE_PASSAGE_H
#define WHYOOM_PARSER_LOG_MESSAGE_PASSAGE_H

#include "base/str.h"

enum { PASSAGE_BEFORE_BYTES = 768, PASSAGE_AFTER_BYTES = 8192, PASSAGE_BYTES = 3072 };
enum { PASSAGE_SHORT_BYTES = 192 }; /* before the literal in a short one, and twice that after */
enum { PASSAGE_SPARE_BYTES = 32 };  /* it is filled some bytes at a time */

struct passage {
    char bytes[PASSAGE_BYTES + PASSAGE_SPARE_BYTES];
    uint32_t offsets[PASSAGE_BYTES + PASSAGE_SPARE_BYTES]; /* of each byte, in the original text */
    size_t len;
    size_t focus; /* where the literal starts */
    int64_t writer;
};

/* Whose lines a passage would keep, as prefix.h has it. */
int64_t passage_writer(struct str text, size_t literal_offset);
void passage_build(struct passage *passage, struct str text, size_t literal_offset, bool is_short);
/* A short one, of the literal's own line alone. */
void passage_build_of_line(struct passage *passage, struct str text, struct str line,
                           size_t literal_offset);

static inline struct str passage_text(const struct passage *passage)
{
    return (struct str){passage->bytes, passage->len};
}

#endif
