/* Cuts a table drawn with bars into its cells, wherever its lines were broken or joined.
 *
 * In a cell, a run of spaces is one space, and rules ("+---+", "====") are gone. A line break
 * leaves a mark, since only the reader can tell whether it split a word: '\n' where it probably
 * did, '\r' where it probably stands for a space. In a pattern, \v and \s match both marks. */
#ifndef WHYOOM_PARSER_MONITOR_SAMPLE_CELLS_H
#define WHYOOM_PARSER_MONITOR_SAMPLE_CELLS_H

#include "base/str.h"

enum { CELL_BYTES = 256 };

/* Of a longer cell, the end is kept. */
struct cell {
    char text[CELL_BYTES];
    size_t len;
};

/* A zeroed cutter is ready to use. */
struct cutter {
    struct cell open;
    size_t widest_line;
    size_t margin; /* the least indentation so far */
    bool has_margin;
    char mark; /* owed for the latest line break; 0: none */
};

/* Texts are parts of a `struct line`, since they are read a little past their end. */

/* The line without the indentation that all share. */
struct str cutter_begin_line(struct cutter *cutter, struct str text);
/* Call after the last cutter_next of each line. `width` counts the prefix of the line too. */
void cutter_end_line(struct cutter *cutter, size_t width);
/* Takes text from *rest. True if that completed a cell, which is then in *cell. */
bool cutter_next(struct cutter *cutter, struct str *rest, struct cell *cell);
/* Takes the unfinished cell, for a table that ends without its last bar. */
void cutter_close(struct cutter *cutter, struct cell *cell);

void cell_copy(struct cell *copy, const struct cell *cell);

/* No gap follows another, so there is at most one at each end. */
static inline struct str cell_text(const struct cell *cell)
{
    size_t from = cell->len && is_space(cell->text[0]);
    size_t to = cell->len - (cell->len > from && is_space(cell->text[cell->len - 1]));
    return (struct str){cell->text + from, to - from};
}

/* Part of a cell, each mark resolved the likelier way. It may lie in `room`. */
struct str cell_words(struct cell *room, struct str text);
/* Part of a cell without marks or spaces, as befits a number. It lies in `room`. */
struct str cell_squeeze(struct cell *room, struct str text);

#endif
