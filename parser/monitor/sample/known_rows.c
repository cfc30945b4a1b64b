#include "parser/monitor/sample/known_rows.h"

static void add_cell(struct known_row *known, const struct line *line, const struct row *row,
                     size_t index)
{
    struct str cell = row->cells[index];
    uint32_t at = cell.len ? (uint32_t)(cell.ptr - line->raw.ptr) : 0;
    known->cells[known->count++] = (struct known_cell){(uint32_t)index, at, (uint32_t)cell.len};
}

void known_rows_add(struct known_rows *known, const struct layout *layout, const struct line *line,
                    const struct row *row)
{
    struct known_row *item = &known->items[line_slot(line, KNOWN_ROW_BITS)];
    item->key = line->template_hash ^ known->layout_key;
    item->row_cells = row->count;
    item->line_bytes = line->raw.len;
    item->count = 0;
    for (size_t column = COLUMN_OTHER + 1; column < COLUMN_COUNT; column++)
        if (layout->places[column] && layout->places[column] < row->count)
            add_cell(item, line, row, layout->places[column] - 1);
    add_cell(item, line, row, row->count - 1);
}
