/* Hands each line that the scanner picks to those who want it: messages, settings, dialects,
 * counters and gauges. It learns a recipe from the line, and follows that next time.
 */
#ifndef WHYOOM_PARSER_LOG_LINE_READER_H
#define WHYOOM_PARSER_LOG_LINE_READER_H

#include "parser/log/dialect_reader.h"
#include "parser/log/log_cache.h"
#include "parser/log/scan/window.h"
#include "parser/log/story/outcomes.h"

struct line_reader {
    const struct rules *rules;
    struct evidence *evidence;
    struct log_cache *cache;
    struct arena scratch;
    const struct triggers *triggers;
    struct log_window window;
    struct recipes recipes; /* the cache's, until the log proves long */
    struct recipe unkept;   /* for a line that none may stand for */
    struct attempts attempts;
    struct outcomes outcomes;
    struct gauges *gauges;
    const struct gauge_wants *gauges_wants;
    struct dialect_reader dialects;
    struct setting_finder setting_finder;
    struct wording_misses *wording_misses;
    hit_list line_hits;   /* of a line whose hits were not listed */
    int64_t crowded_line; /* the latest in which a literal used up its tries */
    bool has_log_lines;   /* some lines are a program's, not a monitor's */
    int64_t message_end;  /* in the whole log: literals before it have been accounted for */
};

void line_reader_open(struct line_reader *reader, const struct rules *rules,
                      struct log_cache *cache, struct arena_room *room, struct evidence *evidence);
void line_reader_close(struct line_reader *reader);

struct picked_line {
    size_t start; /* in the window */
    size_t end;
    int64_t number;
    struct hit_range hits; /* with NULL for its items, if they are not listed */
    uint64_t template_hash;
    uint64_t digit_hits_hash; /* of its hits that another line of the template may lack */
    bool follows_template;    /* so a recipe may stand for it */
};

/* True if a monitor took it and it did nothing else, so that its like may go straight there. */
bool line_reader_read(struct line_reader *reader, const struct picked_line *line);

/* Whether the next line is wanted even without a hit. */
static inline bool line_reader_awake(const struct line_reader *reader)
{
    return reader->dialects.awake || gauges_want_any_line(reader->gauges_wants) ||
           reader->outcomes.awaits_output;
}

#endif
