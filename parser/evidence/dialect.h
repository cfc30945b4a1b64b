/* A reader of multi-line text within a log, such as a monitor's table.
 * It sleeps until a line holds one of its literals, then gets every line until it lets go. */
#ifndef WHYOOM_PARSER_EVIDENCE_DIALECT_H
#define WHYOOM_PARSER_EVIDENCE_DIALECT_H

#include "parser/evidence/evidence.h"

/* Colour codes, NULs and no-break spaces are gone, JSON and XML escapes are undone, and CR ends a
 * line as LF does. Empty lines are not passed on. The slices are borrowed, and 32 bytes past them
 * may be read. */
struct line {
    struct str raw;         /* with the prefixes of CI, launchers and loggers */
    struct str text;        /* without them, indentation kept; a leading date may go with them */
    struct str before;      /* the raw text above it, or its last 2 KiB */
    uint64_t template_hash; /* equal for raw lines that differ only in their digits */
    int64_t number;
};

/* The place of its template in a table of 2^bits entries. */
static inline size_t line_slot(const struct line *line, int bits)
{
    return (size_t)(line->template_hash >> (64 - bits));
}

/* The two raw lines before, with their line break; may be empty. */
struct str line_previous(const struct line *line);

struct dialect {
    /* NULL-terminated, matched in any case. Seven bytes or more each, and rare in other logs. */
    const char *const *literals;
    size_t state_bytes; /* zeroed, and allocated only when the dialect first wakes */
    /* True to get the next line as well. */
    bool (*read_line)(void *state, const struct line *line, struct evidence *evidence);
    /* Called at the end of the input if the dialect ever woke; may be NULL. */
    void (*finish)(void *state, struct evidence *evidence);
    /* True if it reads the memory figures of its lines, which are then no one's own prints. */
    bool is_monitor;
};

#endif
