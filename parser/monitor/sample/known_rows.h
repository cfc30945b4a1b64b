/* Where the cells stand in the rows of a table, by template, so that each kind is split once. */
#ifndef WHYOOM_PARSER_MONITOR_SAMPLE_KNOWN_ROWS_H
#define WHYOOM_PARSER_MONITOR_SAMPLE_KNOWN_ROWS_H

#include "parser/evidence/dialect.h"
#include "parser/monitor/sample/columns.h"

enum { KNOWN_ROW_BITS = 9 };

/* Zeroed, it knows none. */
struct known_rows {
    uint64_t layout_key; /* the owner sets it, to a value of its own for each layout */
    struct known_row {
        uint64_t key;
        size_t line_bytes; /* so that not even two lines with one hash lead a read astray */
        size_t row_cells;
        size_t count;
        struct known_cell {
            uint32_t index, at, len;
        } cells[COLUMN_COUNT];
    } items[1 << KNOWN_ROW_BITS];
};

/* Keeps the places of the row's last cell, and of those that the layout names. */
void known_rows_add(struct known_rows *known, const struct layout *layout, const struct line *line,
                    const struct row *row);
/* Fills in those cells alone. False if the line's template is not known as a row. */
static inline bool known_rows_split(const struct known_rows *known, const struct line *line,
                                    struct row *row)
{
    const struct known_row *item = &known->items[line_slot(line, KNOWN_ROW_BITS)];
    if (item->line_bytes != line->raw.len || item->key != (line->template_hash ^ known->layout_key))
        return false;
    row->count = item->row_cells;
    for (const struct known_cell *cell = item->cells; cell < item->cells + item->count; cell++)
        row->cells[cell->index] = (struct str){line->raw.ptr + cell->at, cell->len};
    return true;
}

#endif
