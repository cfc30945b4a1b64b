/* nvidia-smi --query-gpu, --query-compute-apps and --query-accounted-apps, with --format=csv. */
#include "parser/monitor/nvidia/csv_layout.h"
#include "parser/monitor/nvidia/nvidia_dialects.h"
#include "parser/monitor/sample/fields.h"
#include "parser/monitor/sample/idle_lines.h"
#include "parser/monitor/sample/known_rows.h"

enum {
    PATIENCE_LINES = 3,  /* other lines in a row, such as a date or a prompt, that rows outlast */
    SAMPLE_GAP_MS = 400, /* processes listed this far apart are of different samples */
};

#define QUERY "nvidia-smi --query-gpu=timestamp,index,memory.used,memory.total --format=csv -l 5"

struct csv {
    struct recorder recorder;
    struct csv_layout layout;
    int patience_lines;
    bool has_units;                         /* in the cells of this block's rows */
    uint64_t listed[MONITOR_MAX_PROCESSES]; /* each process and GPU of this sample, hashed */
    size_t listed_count;
    struct known_rows known_rows;  /* keyed by the template of the header or the command */
    struct idle_lines other_lines; /* neither a header nor a command */
};

static const struct tool tool = {"nvidia-smi", "nvidia-smi CSV", QUERY};

/* With -l there is one header, so only a repeat or the time shows where a sample ends. */
static bool starts_sample(struct csv *csv, uint64_t key, int64_t time_ms)
{
    const struct reading *sample = recorder_current(&csv->recorder, NO_DEVICE);
    if (!sample || csv->listed_count == 0 || time_ms - sample->time_ms >= SAMPLE_GAP_MS)
        return true;
    bool same_instant = time_ms && time_ms == sample->time_ms;
    for (size_t i = 0; i < csv->listed_count && !same_instant; i++)
        if (csv->listed[i] == key)
            return true;
    return false;
}

/* 21180, /usr/bin/python3, 2296 MiB */
NOT_INLINE static void read_process(struct csv *csv, const struct row *row, int64_t line)
{
    const struct layout *columns = &csv->layout.columns;
    int64_t time_ms = layout_time_ms(columns, row);
    uint64_t key = str_hash(str_hash(STR_HASH_START, layout_cell(columns, row, COLUMN_IDENTITY)),
                            layout_cell(columns, row, COLUMN_PID));
    if (starts_sample(csv, key, time_ms)) {
        recorder_begin(&csv->recorder, NO_DEVICE, line, time_ms);
        csv->listed_count = 0;
    }
    if (csv->listed_count < COUNT_OF(csv->listed))
        csv->listed[csv->listed_count++] = key;
    recorder_add_process(&csv->recorder, NO_DEVICE, line, time_ms,
                         layout_process(columns, row, &csv->recorder));
}

/* 2025/06/13 00:28:08.203, 0, Tesla V100S-PCIE-32GB, 19 %, 32768 MiB, 966 MiB */
static const struct reading *read_device(struct csv *csv, const struct row *row, int64_t line)
{
    const struct layout *columns = &csv->layout.columns;
    int index = layout_has(columns, COLUMN_INDEX)
                    ? field_index(layout_cell(columns, row, COLUMN_INDEX))
                    : -1;
    if (index < 0)
        index = csv->layout.only_index;
    if (index < 0 && layout_cell(columns, row, COLUMN_IDENTITY).len)
        index = recorder_index_of(&csv->recorder, layout_cell(columns, row, COLUMN_IDENTITY));
    int64_t time_ms = layout_time_ms(columns, row);
    struct reading *reading = index >= 0 ? recorder_begin(&csv->recorder, index, line, time_ms)
                                         : recorder_begin_unnamed(&csv->recorder, line, time_ms);
    layout_fill(columns, row, &csv->recorder, reading);
    return reading;
}

NOT_INLINE static void note_missing_figure(struct csv *csv, const struct row *row, int64_t line)
{
    const struct layout *columns = &csv->layout.columns;
    if (field_number(layout_cell(columns, row, COLUMN_USED)) < 0) {
        recorder_note_no_memory(&csv->recorder, line);
        return;
    }
    csv->recorder.evidence->format = tool.format;
    evidence_note(csv->recorder.evidence, line,
                  "The CSV header gives no unit for the memory in use. If it is nvidia-smi's "
                  "figure, name the column `memory.used [MiB]`.");
}

/* A row cut off within its last figure has lost its unit: "..., 32768 MiB, 9". */
static bool is_cut_short(struct csv *csv, const struct row *row)
{
    struct str last = row->cells[row->count - 1];
    bool has_unit = str_ends(last, "MiB");
    bool cut = csv->has_units && !has_unit && field_number(last) >= 0;
    csv->has_units |= has_unit;
    return cut;
}

static void read_row(struct csv *csv, const struct row *row, int64_t line)
{
    const struct layout *columns = &csv->layout.columns;
    if (is_cut_short(csv, row))
        return;
    if (layout_has(columns, COLUMN_PROCESS_PEAK)) {
        recorder_add_ended(&csv->recorder, line,
                           field_number(layout_cell(columns, row, COLUMN_PID)),
                           layout_size(columns, row, COLUMN_PROCESS_PEAK));
        return;
    }
    if (layout_has(columns, COLUMN_PID) || layout_has(columns, COLUMN_PROCESS_NAME)) {
        read_process(csv, row, line);
        return;
    }
    bool tells = layout_has(columns, COLUMN_USED) ||
                 known(layout_size(columns, row, COLUMN_FREE)) ||
                 known(layout_size(columns, row, COLUMN_CAPACITY));
    const struct reading *reading = tells ? read_device(csv, row, line) : NULL;
    if (!reading || !(known(reading->used) || (known(reading->free) && known(reading->capacity))))
        note_missing_figure(csv, row, line);
}

/* A row's own timestamp is taken for a logger's prefix, and so is missing from the text. */
NOT_INLINE static bool split_new_row(struct csv *csv, const struct line *line, struct row *row)
{
    bool starts_with_time = csv->layout.columns.places[COLUMN_TIME] == 1;
    bool is_row = (starts_with_time && csv_read_row(&csv->layout, line->raw, row)) ||
                  csv_read_row(&csv->layout, line->text, row);
    if (is_row)
        known_rows_add(&csv->known_rows, &csv->layout.columns, line, row);
    return is_row;
}

static void start_block(struct csv *csv, const struct line *line, int patience_lines)
{
    csv->known_rows.layout_key = line->template_hash;
    recorder_end_block(&csv->recorder);
    csv->patience_lines = patience_lines;
    csv->has_units = false;
    csv->listed_count = 0;
    if (csv->layout.too_wide)
        evidence_problem(csv->recorder.evidence, "a CSV header has more than %d columns",
                         MONITOR_MAX_COLUMNS);
}

static void note_no_header(struct evidence *evidence, int64_t line)
{
    evidence->format = tool.format;
    evidence_note(evidence, line,
                  "These look like rows of nvidia-smi CSV, but without a header, used and free "
                  "memory cannot be told apart. Put the names from --query-gpu on a line above "
                  "them, or record with `" QUERY "`.");
}

/* False if the line is neither a command that names the columns, nor a header. */
static bool read_opening(struct csv *csv, const struct line *line)
{
    if (idle_lines_have(&csv->other_lines, line))
        return false;
    if (csv_read_command(&csv->layout, line->raw)) {
        start_block(csv, line, 0);
        return true;
    }
    /* A loop around nvidia-smi repeats the header before each sample. */
    if (line->template_hash == csv->known_rows.layout_key ||
        (!str_has(line->raw, "--query-") && csv_read_header(&csv->layout, line->text))) {
        start_block(csv, line, PATIENCE_LINES);
        return true;
    }
    idle_lines_add(&csv->other_lines, line);
    return false;
}

NOT_INLINE static bool read_other_line(struct csv *csv, const struct line *line)
{
    if (read_opening(csv, line))
        return true;
    if (str_has(line->raw, "--query-"))
        return false; /* what follows has a header, or columns that cannot be known */
    if (csv->layout.columns.count == 0 &&
        (csv_is_bare_row(line->raw) || csv_is_bare_row(line->text)))
        note_no_header(csv->recorder.evidence, line->number);
    else if (csv->patience_lines > 0)
        csv->patience_lines--;
    else
        return false;
    return true;
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    struct csv *csv = state;
    recorder_use(&csv->recorder, evidence, &tool);
    struct row row;
    if (!known_rows_split(&csv->known_rows, line, &row) && !split_new_row(csv, line, &row))
        return read_other_line(csv, line);
    read_row(csv, &row, line->number);
    csv->patience_lines = PATIENCE_LINES;
    return true;
}

static const char *const literals[] = {
    "memory.used", "memory.free", "memory.total", "utilization.gpu", "utilization.mem",
    "used_gpu_memory", "max_memory_usage [", ",memory_used", ",mem_used", "--query-",
    /* rows */
    ", NVIDIA ", ", Tesla ", ", GeForce ", " %, 0 %", NULL};

const struct dialect smi_csv_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct csv),
    .read_line = read_line,
    .finish = recorder_finish,
    .is_monitor = true,
};
