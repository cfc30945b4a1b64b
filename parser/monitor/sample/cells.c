#include "parser/monitor/sample/cells.h"

#include <string.h>

#include "base/alloc.h"
#include "base/lanes.h"

/* Two bytes past a stretch show whether a rule begins at its end. */
enum { VIEW_BYTES = 2 * sizeof(lanes), STRETCH_BYTES = VIEW_BYTES - 2 };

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

static inline uint64_t lowest_bits(size_t count)
{
    return (UINT64_C(1) << count) - 1;
}

static inline lanes spaces_in(lanes bytes)
{
    return (lanes)((bytes == ' ') | ((lanes)(bytes - '\t') <= '\r' - '\t'));
}

static inline lanes rulings_in(lanes bytes)
{
    return (lanes)((bytes == '-') | (bytes == '=') | (bytes == '+'));
}

/* Each is a bit for every byte of a stretch of the text. */
struct marks {
    uint64_t blanks, spaces, rulings, bars;
};

static inline struct marks marks_of(struct str text)
{
    struct marks marks = {0};
    for (size_t at = 0; at < VIEW_BYTES; at += sizeof(lanes)) {
        lanes bytes = lanes_load(text.ptr + at);
        marks.blanks |= (uint64_t)lanes_mask((lanes)(bytes == ' ')) << at;
        marks.spaces |= (uint64_t)lanes_mask(spaces_in(bytes)) << at;
        marks.rulings |= (uint64_t)lanes_mask(rulings_in(bytes)) << at;
        marks.bars |= (uint64_t)lanes_mask((lanes)(bytes == '|')) << at;
    }
    marks.rulings &= lowest_bits(MIN(text.len, VIEW_BYTES));
    return marks;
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

static inline void append_words(struct cell *cell, const char *words, size_t len)
{
    if (cell->len + VIEW_BYTES > CELL_BYTES) {
        for (size_t i = 0; i < len; i++)
            append(cell, words[i]);
        return;
    }
    memcpy(cell->text + cell->len, words, VIEW_BYTES);
    cell->len += len;
}

/* Takes the text up to a bar, or a stretch of it, and returns how much. All its words are found at
 * once, so that none waits for the length of the one before. */
static inline size_t append_stretch(struct cell *cell, struct str text, bool *is_in_rule)
{
    struct marks marks = marks_of(text);
    size_t len = (size_t)__builtin_ctzll(marks.bars | UINT64_C(1) << MIN(text.len, STRETCH_BYTES));
    /* A rule is three in a row, since names hold single and double dashes. */
    uint64_t rules = marks.rulings & marks.rulings >> 1 & marks.rulings >> 2;
    rules |= rules << 1 | rules << 2 | (*is_in_rule ? marks.rulings & ~(marks.rulings + 1) : 0);
    *is_in_rule = rules >> (STRETCH_BYTES - 1) & 1;
    uint64_t words = ~(marks.spaces | rules) & lowest_bits(len);
    words |= marks.blanks & words << 1 & words >> 1;
    if (len && !(words & 1))
        append_gap(cell, ' ');
    for (uint64_t starts = words & ~(words << 1), ends = ~words & words << 1; starts;
         starts &= starts - 1, ends &= ends - 1) {
        size_t start = (size_t)__builtin_ctzll(starts);
        size_t end = (size_t)__builtin_ctzll(ends);
        append_words(cell, text.ptr + start, end - start);
        if (end < len)
            append(cell, ' ');
    }
    return len;
}

bool cutter_next(struct cutter *cutter, struct str *rest, struct cell *cell)
{
    if (cutter->mark && rest->len) {
        append_gap(&cutter->open, (char)(is_space(rest->ptr[0]) ? '\r' : cutter->mark));
        cutter->mark = 0;
    }
    struct str text = *rest;
    for (bool is_in_rule = false; text.len && text.ptr[0] != '|';) {
        size_t len = append_stretch(&cutter->open, text, &is_in_rule);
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
        len += (uint8_t)c > ' ';
    }
    return (struct str){room->text, len};
}
