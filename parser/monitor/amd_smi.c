/* amd-smi: its default table, `monitor` and `metric`. */
#include "base/search/regex.h"
#include "parser/monitor/dialects.h"
#include "parser/monitor/sample/columns.h"
#include "parser/monitor/sample/fields.h"

struct amd {
    struct recorder recorder;
    struct layout monitor;
    struct reading *metric; /* whose figures are being listed, or NULL */
    const char *name;       /* from the first of a GPU's two rows in the table */
    bool in_table;
};

static const struct tool tool = {"amd-smi", "amd-smi", "amd-smi monitor -v -w 5"};

static const struct column_name names[] = {
    {"GPU", COLUMN_INDEX},           {"VRAM_USED", COLUMN_USED},  {"VRAM_FREE", COLUMN_FREE},
    {"VRAM_TOTAL", COLUMN_CAPACITY}, {"VRAM_USAGE", COLUMN_USED}, {NULL, COLUMN_OTHER},
};

/* 285/196288 MB      0.3/192.0 GB */
static void read_pair(struct reading *reading, struct str pair)
{
    struct str used = str_cut(&pair, '/');
    int64_t unit_bytes = size_unit(str_from(pair, pair.len - MIN(pair.len, 2)));
    reading->used = size_parse(used, unit_bytes);
    reading->capacity = size_parse(pair, 0);
}

/* | 0000:83:00.0 AMD Instinct MI300X VF | 0 %      37 °C   0           135/750 W |
 * |   0       0       0        SPX/NPS1 | 0 %        N/A           285/196288 MB |
 * |  GPU        PID  Process Name          GTT_MEM  VRAM_MEM  MEM_USAGE     CU % |
 * |    0      41327  python3.12             2.0 MB   10.2 GB    10.3 GB      N/A | */
static bool read_table_row(struct amd *amd, struct str text, int64_t line)
{
    static struct regex first = {.pattern = "\\| [[:xdigit:]]{4}:\\S++ ([^|]*+)\\|"};
    static struct regex second = {
        .pattern = "\\| *+(\\d++) [^|]*+\\|[^|]*? ([\\d.]++/ *[\\d.]++ [MG]B) *+(?:\\||$)"};
    static struct regex process = {.pattern = "\\| *+(\\d++) ++(\\d++) ++([^|]{1,40}?)"
                                              " ++[\\d.]++ [KMG]?B ++([\\d.]++ [KMG]?B) "};
    struct recorder *recorder = &amd->recorder;
    struct match match;
    if (regex_find(&first, text, 0, &match)) {
        amd->name = recorder_name(recorder, match_group(&match, 1));
    } else if (regex_find(&second, text, 0, &match) && field_index(match_group(&match, 1)) >= 0) {
        struct reading *reading =
            recorder_begin(recorder, field_index(match_group(&match, 1)), line, 0);
        reading->name = amd->name;
        read_pair(reading, match_group(&match, 2));
    } else if (regex_find(&process, text, 0, &match)) {
        recorder_add_process(
            recorder, field_index(match_group(&match, 1)), line, 0,
            (struct process){.pid = field_number(match_group(&match, 2)),
                             .name = recorder_name(recorder, match_group(&match, 3)),
                             .used = size_parse(match_group(&match, 4), 0)});
    }
    return str_ends(str_trim(text), "|") || str_ends(str_trim(text), "-+");
}

/* A unit is a word of its own, but belongs to the cell before it. */
static void split_monitor_row(struct str text, struct row *row)
{
    static struct regex cell = {
        .pattern = "[\\d.]++/ *+[\\d.]++ [MG]B|\\S++(?: (?:[KMG]B|W|%|MHz|Mb/s|°C)(?!\\S))?"};
    row_clear(row);
    for (struct match match = {0}; regex_find(&cell, text, match.end, &match);)
        row_add(row, match_group(&match, 0));
}

/* GPU  POWER  GPU_TEMP  VRAM_USED  VRAM_TOTAL       newer: VRAM_USAGE, as 0.3/192.0 GB
 *   0  248 W     55 °C     283 MB   196300 MB */
static bool read_monitor(struct amd *amd, struct str text, int64_t line)
{
    struct row row;
    if (str_has(text, " VRAM_US")) {
        split_monitor_row(text, &row);
        amd->monitor = (struct layout){0};
        for (size_t i = 0; i < row.count; i++)
            layout_add(&amd->monitor, names, row.cells[i], 0);
        return layout_has(&amd->monitor, COLUMN_INDEX);
    }
    split_monitor_row(text, &row);
    int index = field_index(layout_cell(&amd->monitor, &row, COLUMN_INDEX));
    struct str used = layout_cell(&amd->monitor, &row, COLUMN_USED);
    if (index < 0 || row.count != amd->monitor.count || !str_ends(used, "B"))
        return false;
    struct reading *reading = recorder_begin(&amd->recorder, index, line, 0);
    layout_fill(&amd->monitor, &row, &amd->recorder, reading);
    if (str_has(used, "/"))
        read_pair(reading, used);
    return true;
}

/* The GPU's number is near only where memory alone was asked for. */
static struct reading *begin_metric(struct amd *amd, const struct line *line)
{
    static struct regex heading = {.pattern = "GPU: (\\d{1,3})\\b"};
    struct match match;
    if (regex_find(&heading, line_previous(line), 0, &match))
        return recorder_begin(&amd->recorder, field_index(match_group(&match, 1)), line->number, 0);
    return recorder_begin_unnamed(&amd->recorder, line->number, 0);
}

/* GPU: 0
 *     MEM_USAGE:
 *         TOTAL_VRAM: 196592 MB       then USED_VRAM, FREE_VRAM, and the same of other pools */
static bool read_metric(struct amd *amd, const struct line *line)
{
    struct str value = line->text;
    struct str key = str_trim(str_cut(&value, ':'));
    if (str_is(key, "TOTAL_VRAM")) {
        amd->metric = begin_metric(amd, line);
        amd->metric->capacity = size_parse(value, 0);
    } else if (amd->metric && str_is(key, "USED_VRAM")) {
        amd->metric->used = size_parse(value, 0);
    } else if (amd->metric && str_is(key, "FREE_VRAM")) {
        amd->metric->free = size_parse(value, 0);
    } else if (!str_ends(key, "_VRAM") && !str_ends(key, "_GTT")) {
        amd->metric = NULL;
    }
    return amd->metric != NULL;
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    struct amd *amd = state;
    recorder_use(&amd->recorder, evidence, &tool);
    if (read_metric(amd, line))
        return true;
    if (amd->in_table || str_has(line->raw, "| AMD-SMI ") || str_has(line->raw, " HIP-ID "))
        amd->in_table = read_table_row(amd, line->raw, line->number);
    return amd->in_table || read_monitor(amd, line->text, line->number);
}

static const char *const literals[] = {"| AMD-SMI ",  " HIP-ID ",    " VRAM_USED ",
                                       " VRAM_USAGE", "TOTAL_VRAM:", NULL};

const struct dialect amd_smi_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct amd),
    .read_line = read_line,
    .finish = recorder_finish,
    .is_monitor = true,
};
