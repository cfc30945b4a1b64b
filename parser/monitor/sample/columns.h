/* Tables whose header names their columns, in any order: CSV, dmon, pmon, GPUtil, amd-smi monitor.
 * Each reader splits its own rows and knows its own names. */
#ifndef WHYOOM_PARSER_MONITOR_SAMPLE_COLUMNS_H
#define WHYOOM_PARSER_MONITOR_SAMPLE_COLUMNS_H

#include "parser/monitor/sample/fields.h"
#include "parser/monitor/sample/limits.h"
#include "parser/monitor/sample/recorder.h"

enum column {
    COLUMN_OTHER,
    COLUMN_DATE,
    COLUMN_TIME,
    COLUMN_INDEX,
    COLUMN_IDENTITY, /* a bus id or UUID */
    COLUMN_NAME,
    COLUMN_DRIVER,
    COLUMN_LOAD, /* a share of time, which many take for a share of memory */
    COLUMN_PERCENT,
    COLUMN_CAPACITY,
    COLUMN_USED,
    COLUMN_FREE,
    COLUMN_DRIVER_RESERVED,
    COLUMN_PID,
    COLUMN_PROCESS_TYPE,
    COLUMN_PROCESS_NAME,
    COLUMN_PROCESS_PEAK,
    COLUMN_COUNT
};

/* A list of these ends with a NULL name. */
struct column_name {
    const char *name;
    enum column column;
};

struct row {
    struct str cells[MONITOR_MAX_COLUMNS];
    size_t count;
    bool overflowed;
};

/* A zeroed layout has no columns. */
struct layout {
    size_t count;
    size_t known_count;
    size_t places[COLUMN_COUNT];      /* from 1; 0: absent */
    int64_t unit_bytes[COLUMN_COUNT]; /* of a bare number */
    bool point_groups;                /* "9.120" is 9120 */
};

/* Empties the row. Its cells are many, so this is cheaper than zeroing it. */
void row_clear(struct row *row);
/* Adds a cell, trimmed. */
void row_add(struct row *row, struct str cell);

/* Adds the next column of a header. Names match in any case; of two alike, the first counts. */
void layout_add(struct layout *layout, const struct column_name *names, struct str name,
                int64_t unit_bytes);

static inline bool layout_has(const struct layout *layout, enum column column)
{
    return layout->places[column] != 0;
}

/* These give empty, unknown or 0 if the layout or the row lacks the column. */
static inline struct str layout_cell(const struct layout *layout, const struct row *row,
                                     enum column column)
{
    size_t place = layout->places[column];
    return place && place <= row->count ? row->cells[place - 1] : str_of("");
}

static inline struct figure layout_size(const struct layout *layout, const struct row *row,
                                        enum column column)
{
    if (!layout_has(layout, column))
        return (struct figure){0};
    return field_size(layout_cell(layout, row, column), layout->unit_bytes[column],
                      layout->point_groups);
}

int64_t layout_time_ms(const struct layout *layout, const struct row *row);

/* Copies the device's name and figures from the row. */
static inline void layout_fill(const struct layout *layout, const struct row *row,
                               struct recorder *recorder, struct reading *reading)
{
    if (layout_has(layout, COLUMN_NAME))
        reading->name = recorder_name(recorder, layout_cell(layout, row, COLUMN_NAME));
    reading->capacity = layout_size(layout, row, COLUMN_CAPACITY);
    reading->used = layout_size(layout, row, COLUMN_USED);
    reading->free = layout_size(layout, row, COLUMN_FREE);
    reading->driver_reserved = layout_size(layout, row, COLUMN_DRIVER_RESERVED);
    reading->has_percent =
        layout_has(layout, COLUMN_PERCENT) &&
        field_percent(layout_cell(layout, row, COLUMN_PERCENT), &reading->percent);
    if (layout_has(layout, COLUMN_DRIVER))
        recorder_set_driver(recorder, layout_cell(layout, row, COLUMN_DRIVER), reading->line);
}

struct process layout_process(const struct layout *layout, const struct row *row,
                              struct recorder *recorder);

#endif
