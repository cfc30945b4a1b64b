/* Finds the triggers in a block of a long log without searching most of it: what a search finds in
 * one line is known for its template. */
#ifndef WHYOOM_PARSER_LOG_SCAN_LINE_FILTER_H
#define WHYOOM_PARSER_LOG_SCAN_LINE_FILTER_H

#include "parser/log/scan/triggers.h"
#include "parser/log/text/template.h"

/* A line of a known template. Unless it holds a message, a traceback or a literal with digits, its
 * hits are not listed: a recipe seldom needs them. */
struct known_line {
    uint64_t template_hash;
    uint32_t offset;
    uint32_t len;
    uint32_t newlines_before;
    bool has_unlisted_hits;
};

struct triggers_found {
    hit_list hits;
    LIST(struct known_line) lines; /* on the heap */
    size_t newlines;
    bool lists_idle_lines; /* those without hits too, for a reader that wants every line */
};

struct line_filter;

struct line_filter *line_filter_new(const struct triggers *triggers);
void line_filter_free(struct line_filter *filter);

/* `literals` searches for the same triggers. TEMPLATE_OVERREAD_BYTES past the text must be
 * readable. Which lines count as known depends on what the filter has seen. */
void line_filter_search(struct line_filter *filter, const struct literals *literals,
                        struct str text, struct triggers_found *found);

#endif
