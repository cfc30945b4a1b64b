/* nvidia-smi dmon and pmon. Only `fb`, printed with -s m, is memory; `mem` is a share of time.
 *
 * #Date       Time        gpu     fb   bar1   ccpm     sm    mem
 * #YYYYMMDD   HH:MM:SS    Idx     MB     MB     MB      %      %
 *  20240104   13:54:35      0    239      3      0      6      1
 * # gpu         pid   type     fb   ccpm    command
 * # Idx           #    C/G     MB     MB    name
 *     0     112299     C  22386      0    python */
#include "base/search/regex.h"
#include "parser/monitor/nvidia/nvidia_dialects.h"
#include "parser/monitor/sample/columns.h"
#include "parser/monitor/sample/fields.h"
#include "parser/monitor/sample/known_rows.h"

struct dmon {
    struct recorder devices;
    struct recorder processes;
    struct layout layout;
    int latest_index;
    struct known_rows known_rows; /* keyed by the template of the header */
};

static const struct tool dmon_tool = {"nvidia-smi dmon", "nvidia-smi dmon",
                                      "nvidia-smi dmon -s m -o DT"};
static const struct tool pmon_tool = {"nvidia-smi pmon", "nvidia-smi pmon",
                                      "nvidia-smi pmon -s m -o DT"};

static const struct column_name names[] = {
    {"Date", COLUMN_DATE},
    {"Time", COLUMN_TIME},
    {"gpu", COLUMN_INDEX},
    {"fb", COLUMN_USED},
    {"pid", COLUMN_PID},
    {"type", COLUMN_PROCESS_TYPE},
    {"command", COLUMN_PROCESS_NAME},
    {NULL, COLUMN_OTHER},
};

/* With --format csv, commas follow the cells. */
static void split(struct str text, struct row *row)
{
    row_clear(row);
    for (struct str word; (word = str_word(&text)).len;)
        while (word.len)
            row_add(row, str_cut(&word, ','));
}

static bool read_header(struct dmon *dmon, const struct line *line)
{
    static struct regex header = {.pattern =
                                      "\\#\\ ? ( (?:Date[\\s,]+)? (?:Time[\\s,]+)? gpu [\\s,]+"
                                      "(?:pid|pwr|sm|fb|[mp]clk|pviol|sbecc|rxpci) \\b .* )",
                                  .options = REGEX_SPACED};
    struct match match;
    if (!regex_find(&header, line->raw, 0, &match))
        return false;
    struct row row;
    split(match_group(&match, 1), &row);
    dmon->layout = (struct layout){0};
    dmon->latest_index = NO_DEVICE;
    dmon->known_rows.layout_key = line->template_hash;
    for (size_t i = 0; i < row.count; i++)
        layout_add(&dmon->layout, names, row.cells[i], SIZE_MIB);
    return true;
}

/* False if the text is no row. A command may hold spaces. */
static bool split_row(const struct layout *layout, struct str text, struct row *row)
{
    split(text, row);
    struct str used = layout_cell(layout, row, COLUMN_USED);
    bool whole =
        row->count == layout->count ||
        (row->count > layout->count && layout->places[COLUMN_PROCESS_NAME] == layout->count);
    return whole && (used.len == 0 || str_is(used, "-") || field_number(used) >= 0) &&
           field_index(layout_cell(layout, row, COLUMN_INDEX)) >= 0;
}

/* An idle GPU has a row of dashes. */
static void read_process(struct dmon *dmon, const struct row *row, int index, int64_t line)
{
    struct recorder *recorder = &dmon->processes;
    struct process process = layout_process(&dmon->layout, row, recorder);
    int64_t time_ms = layout_time_ms(&dmon->layout, row);
    const struct reading *sample = recorder_current(recorder, index);
    if (!sample || index != dmon->latest_index || time_ms != sample->time_ms || process.pid < 0 ||
        recorder_lists(recorder, index, process.pid))
        recorder_begin(recorder, index, line, time_ms);
    if (process.pid >= 0)
        recorder_add_process(recorder, index, line, time_ms, process);
    dmon->latest_index = index;
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    static struct regex units = {.pattern = "#.*\\bIdx\\b"};
    struct dmon *dmon = state;
    const struct layout *layout = &dmon->layout;
    recorder_use(&dmon->devices, evidence, &dmon_tool);
    recorder_use(&dmon->processes, evidence, &pmon_tool);
    struct row row;
    if (!known_rows_split(&dmon->known_rows, line, &row)) {
        if (read_header(dmon, line) || regex_test(&units, line->raw))
            return layout->count > 0;
        if (!split_row(layout, line->raw, &row) && !split_row(layout, line->text, &row))
            return false;
        known_rows_add(&dmon->known_rows, layout, line, &row);
    }
    int index = field_index(layout_cell(layout, &row, COLUMN_INDEX));
    if (index < 0)
        return false;
    struct recorder *recorder = layout_has(layout, COLUMN_PID) ? &dmon->processes : &dmon->devices;
    if (!layout_has(layout, COLUMN_USED))
        recorder_note_no_memory(recorder, line->number);
    else if (layout_has(layout, COLUMN_PID))
        read_process(dmon, &row, index, line->number);
    else
        layout_fill(layout, &row, recorder,
                    recorder_begin(recorder, index, line->number, layout_time_ms(layout, &row)));
    return true;
}

static void finish(void *state, struct evidence *evidence)
{
    struct dmon *dmon = state;
    recorder_finish(&dmon->devices, evidence);
    recorder_finish(&dmon->processes, evidence);
}

static const char *const literals[] = {"# gpu  ", "# gpu p",  "# gpu fb", "# gpu sm", "# gpu, ",
                                       "#gpu, p", "#gpu, fb", "#Date  ",  "#Time  ",  "#Date, ",
                                       "#Time, ", "# Date  ", "# Time  ", NULL};

const struct dialect smi_dmon_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct dmon),
    .read_line = read_line,
    .finish = finish,
    .is_monitor = true,
};
