/* Hands lines to the dialects that are awake: monitors, and other readers of multi-line text. */
#ifndef WHYOOM_PARSER_LOG_DIALECT_READER_H
#define WHYOOM_PARSER_LOG_DIALECT_READER_H

#include "parser/log/scan/window.h"

struct dialect_reader {
    const struct triggers *triggers;
    struct evidence *evidence;
    struct arena *scratch;
    void **states;  /* each NULL until it first wakes */
    uint32_t awake; /* a bit for each */
    uint32_t have_states;
    struct known_prefix *prefixes; /* NULL until one wakes */
};

void dialects_add_triggers(struct triggers *triggers, struct arena *arena);

void dialect_reader_open(struct dialect_reader *reader, const struct triggers *triggers,
                         struct arena *scratch, struct evidence *evidence);
void dialect_reader_close(struct dialect_reader *reader);

/* `dialects` has a bit for each, by its index in the triggers. */
void dialect_reader_start(struct dialect_reader *reader, uint32_t dialects);
static inline void dialect_reader_wake(struct dialect_reader *reader, uint32_t dialects)
{
    if (dialects & ~reader->have_states)
        dialect_reader_start(reader, dialects & ~reader->have_states);
    reader->awake |= dialects;
}

/* For the line that runs from `start` to the end of the text. True if a monitor took it. */
bool dialect_reader_read(struct dialect_reader *reader, struct str text, size_t start,
                         int64_t line_number, uint64_t template_hash);

/* Where a lone monitor has just taken `row`, gives it the known lines that follow at once with the
 * same template, and end by `limit`. Returns the last that it took, which may be `row`. */
const struct known_line *dialect_reader_read_repeats(struct dialect_reader *reader,
                                                     const struct log_window *window,
                                                     const struct known_line *row, size_t limit);

#endif
