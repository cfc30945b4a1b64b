#include "parser/monitor/sample/columns.h"

#include <stdio.h>

#include "parser/monitor/sample/clock.h"
#include "parser/monitor/sample/fields.h"

void row_clear(struct row *row)
{
    row->count = 0;
    row->overflowed = false;
}

void row_add(struct row *row, struct str cell)
{
    if (row->count < MONITOR_MAX_COLUMNS)
        row->cells[row->count++] = str_trim(cell);
    else
        row->overflowed = true;
}

void layout_add(struct layout *layout, const struct column_name *names, struct str name,
                int64_t unit_bytes)
{
    layout->count++;
    while (names->name && !str_is_nocase(name, names->name))
        names++;
    if (!names->name || layout_has(layout, names->column))
        return;
    layout->known_count++;
    layout->places[names->column] = layout->count;
    layout->unit_bytes[names->column] = unit_bytes;
}

int64_t layout_time_ms(const struct layout *layout, const struct row *row)
{
    if (!layout_has(layout, COLUMN_TIME))
        return 0;
    struct str date = layout_cell(layout, row, COLUMN_DATE);
    struct str time = layout_cell(layout, row, COLUMN_TIME);
    if (date.len == 0)
        return clock_find_ms(time);
    char stamp[96];
    snprintf(stamp, sizeof stamp, "%.*s %.*s", (int)date.len, date.ptr, (int)time.len, time.ptr);
    return clock_find_ms(str_of(stamp));
}

struct process layout_process(const struct layout *layout, const struct row *row,
                              struct recorder *recorder)
{
    struct figure used = layout_size(layout, row, COLUMN_USED);
    return (struct process){
        .pid = field_number(layout_cell(layout, row, COLUMN_PID)),
        .name = recorder_name(recorder, layout_cell(layout, row, COLUMN_PROCESS_NAME)),
        .graphics = field_is_graphics(layout_cell(layout, row, COLUMN_PROCESS_TYPE), used),
        .used = used,
    };
}
