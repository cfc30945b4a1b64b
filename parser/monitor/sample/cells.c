#include "parser/monitor/sample/cells.h"

#include <string.h>

#include "base/alloc.h"
#include "base/lanes.h"

static char last_of(const struct cell *cell)
{
    return (char)(cell->len ? cell->text[cell->len - 1] : ' ');
}

static inline void append(struct cell *cell, char c)
{
    if (cell->len == CELL_BYTES) {
        cell->len = CELL_BYTES / 2;
        memcpy(cell->text, cell->text + cell->len, cell->len);
    }
    cell->text[cell->len++] = c;
}

static inline void append_gap(struct cell *cell, char gap)
{
    if (!is_space(last_of(cell)))
        append(cell, gap);
}

static inline bool is_ruling(char c)
{
    return c == '-' || c == '=' || c == '+';
}

static inline lanes spaces_in(lanes bytes)
{
    return (lanes)((bytes == ' ') | ((lanes)(bytes - '\t') <= '\r' - '\t'));
}

static inline lanes rulings_in(lanes bytes)
{
    return (lanes)((bytes == '-') | (bytes == '=') | (bytes == '+'));
}

/* Spaces, or a rule. That is three in a row, since names hold single and double dashes. */
static inline size_t gap_length(struct str text)
{
    enum { RULE_BYTES = 3 };
    bool of_spaces = is_space(text.ptr[0]);
    if (!of_spaces && !is_ruling(text.ptr[0]))
        return 0;
    size_t len = 0;
    for (; len + sizeof(lanes) <= text.len; len += sizeof(lanes)) {
        lanes bytes = lanes_load(text.ptr + len);
        lanes others = ~(of_spaces ? spaces_in(bytes) : rulings_in(bytes));
        if (lanes_any(others)) {
            len += lanes_first(others);
            return of_spaces || len >= RULE_BYTES ? len : 0;
        }
    }
    while (len < text.len && (of_spaces ? is_space(text.ptr[len]) : is_ruling(text.ptr[len])))
        len++;
    return of_spaces || len >= RULE_BYTES ? len : 0;
}

struct str cutter_begin_line(struct cutter *cutter, struct str text)
{
    size_t indent = 0;
    while (indent < text.len && is_space(text.ptr[indent]))
        indent++;
    if (indent < text.len) {
        cutter->margin = cutter->has_margin ? MIN(cutter->margin, indent) : indent;
        cutter->has_margin = true;
    }
    return str_from(text, cutter->margin);
}

void cutter_end_line(struct cutter *cutter, size_t width)
{
    /* A hard wrap fills every line that it breaks. A shorter one lost a space at its end. */
    cutter->widest_line = MAX(cutter->widest_line, width);
    cutter->mark = width == cutter->widest_line ? '\n' : '\r';
}

/* Appends the first byte, and up to 15 more that hold no gap but a lone space between two words.
 * Returns how many. */
static inline size_t append_words(struct cell *cell, struct str text)
{
    if (text.len < sizeof(lanes) || cell->len + sizeof(lanes) > CELL_BYTES) {
        append(cell, text.ptr[0]);
        return 1;
    }
    lanes bytes = lanes_load(text.ptr);
    uint32_t stops = lanes_mask(spaces_in(bytes) | rulings_in(bytes) | (lanes)(bytes == '|')) |
                     1U << sizeof bytes;
    uint32_t lone_spaces = lanes_mask((lanes)(bytes == ' ')) & ~(stops >> 1);
    size_t len = (size_t)__builtin_ctz(stops & ~lone_spaces & ~1U);
    memcpy(cell->text + cell->len, &bytes, sizeof bytes);
    cell->len += len;
    return len;
}

bool cutter_next(struct cutter *cutter, struct str *rest, struct cell *cell)
{
    if (cutter->mark && rest->len) {
        append_gap(&cutter->open, (char)(is_space(rest->ptr[0]) ? '\r' : cutter->mark));
        cutter->mark = 0;
    }
    struct str text = *rest;
    while (text.len && text.ptr[0] != '|') {
        size_t len = gap_length(text);
        if (len)
            append_gap(&cutter->open, ' ');
        else
            len = append_words(&cutter->open, text);
        text = (struct str){text.ptr + len, text.len - len};
    }
    *rest = str_from(text, 1);
    if (text.len)
        cutter_close(cutter, cell);
    return text.len > 0;
}

void cutter_close(struct cutter *cutter, struct cell *cell)
{
    cell_copy(cell, &cutter->open);
    cutter->open.len = 0;
}

void cell_copy(struct cell *copy, const struct cell *cell)
{
    /* gcc would inline a bounded memcpy, as a string instruction that is slow to start. */
    memmove(copy->text, cell->text, cell->len);
    copy->len = cell->len;
}

struct str cell_text(const struct cell *cell)
{
    return str_trim((struct str){cell->text, cell->len});
}

struct str cell_words(struct cell *room, struct str text)
{
    text = str_from(text, text.len - MIN(text.len, CELL_BYTES));
    if (!memchr(text.ptr, '\n', text.len) && !memchr(text.ptr, '\r', text.len))
        return str_trim(text);
    room->len = 0;
    for (size_t i = 0; i < text.len; i++) {
        room->text[room->len] = (char)(text.ptr[i] == '\r' ? ' ' : text.ptr[i]);
        room->len += text.ptr[i] != '\n';
    }
    return cell_text(room);
}

struct str cell_squeeze(struct cell *room, struct str text)
{
    size_t len = 0;
    for (size_t i = text.len - MIN(text.len, CELL_BYTES); i < text.len; i++) {
        char c = text.ptr[i];
        room->text[len] = c;
        len += !is_space(c);
    }
    return (struct str){room->text, len};
}
