/* Writing for a terminal: colour, wrapping and elision, all within TEXT_COLUMNS. */
#ifndef WHYOOM_REPORT_TEXT_TERMINAL_H
#define WHYOOM_REPORT_TEXT_TERMINAL_H

#include "base/arena.h"
#include "base/pool.h"
#include "report/store/report.h"

struct report_style {
    bool color;
    bool verbose;
    struct outlet *outlet; /* may be NULL */
    struct pool *pool;     /* may be NULL */
};

enum ink { INK_PLAIN, INK_BOLD, INK_DIM, INK_RED, INK_YELLOW, INK_GREEN, INK_CYAN };

enum cite_length { CITE_SHORT, CITE_WHOLE };

struct terminal {
    struct buf *out;
    struct arena *arena;
    struct report_style style;
    size_t column;
    size_t margin; /* where wrapped lines begin */
    enum ink ink;
    struct str folder;    /* of the run in hand; short cites leave it out */
    struct str only_file; /* if the headline has named it; short cites then give just the line */
};

/* Terminal columns; never too few. */
size_t columns_of(struct str text);
/* At most `columns`, with the middle left out; at a slash, if that costs little. */
const char *elide(struct arena *arena, const char *text, size_t columns);

/* As it is, however long. */
void terminal_put(struct terminal *terminal, enum ink ink, const char *text);
/* Moves right to a column, which becomes the margin. */
void terminal_tab(struct terminal *terminal, size_t column);
/* Wraps at blanks. A word wider than a line is elided if it is a path, else broken. */
void terminal_flow(struct terminal *terminal, enum ink ink, const char *text);
/* Flows from a column to the end of a line. An empty text writes nothing. */
void terminal_paragraph(struct terminal *terminal, size_t indent, enum ink ink, const char *text);
/* Ends the line, with the cite, if any, at the right edge. */
void terminal_cite(struct terminal *terminal, const char *cite, enum cite_length length);
void terminal_end_line(struct terminal *terminal);
/* Lines to paste: never broken, and indented only as far as the longest allows. */
void terminal_snippet(struct terminal *terminal, const char *snippet, size_t indent);
/* Fills `fraction` of `columns`, in eighths. */
void terminal_bar(struct terminal *terminal, enum ink ink, double fraction, size_t columns);

#endif
