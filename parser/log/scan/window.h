/* A sliding view of a log's cleaned text, with history behind the cursor and lookahead past the
 * limit, and of the triggers in it. */
#ifndef WHYOOM_PARSER_LOG_SCAN_WINDOW_H
#define WHYOOM_PARSER_LOG_SCAN_WINDOW_H

#include "parser/log/scan/blocks.h"
#include "parser/log/text/lines.h"

struct log_window {
    char *bytes;
    size_t len;
    size_t cursor;               /* all before it has been read */
    size_t limit;                /* read lines that start before it */
    struct triggers_found found; /* from where the cursor stood at the last advance */
    const struct triggers *triggers;
    const struct literals *literals;
    hit_list spare;
    int64_t dropped_bytes; /* before the start of `bytes` */
    int64_t dropped_newlines;
    size_t counted_to;
    size_t counted_newlines;
    bool at_end;
};

/* Slides on, to end with the block. One that is zeroed but for its triggers is ready for the first.
 */
void window_advance(struct log_window *window, struct log_block *block);

/* Replaces `hits` with those in [from, to). */
void window_search(struct log_window *window, size_t from, size_t to, hit_list *hits);
/* Lists every hit from the cursor on anew, and no line as known: the text was changed. */
void window_search_again(struct log_window *window);

static inline struct str window_text(const struct log_window *window)
{
    return (struct str){window->bytes, window->len};
}

/* Quick when calls come roughly in order. */
int64_t window_line_number(struct log_window *window, size_t offset);

static inline int64_t window_number_of(const struct log_window *window,
                                       const struct known_line *line)
{
    return window->dropped_newlines + line->newlines_before + 1;
}

/* Moves the cursor past the line of this number, or a piece of it. */
static inline void window_pass_line(struct log_window *window, size_t end, int64_t number)
{
    char last = (char)(end < window->len ? window->bytes[end] : '\0');
    window->counted_to = window->cursor = end + is_line_break(last);
    window->counted_newlines = (size_t)(number - window->dropped_newlines) - (last != '\n');
}

#endif
