#include "parser/monitor/nvidia/csv_layout.h"

#include "base/search/regex.h"
#include "parser/monitor/sample/fields.h"

static const struct column_name names[] = {
    {"timestamp", COLUMN_TIME},
    {"index", COLUMN_INDEX},
    {"uuid", COLUMN_IDENTITY},
    {"gpu_uuid", COLUMN_IDENTITY},
    {"pci.bus_id", COLUMN_IDENTITY},
    {"gpu_bus_id", COLUMN_IDENTITY},
    {"name", COLUMN_NAME},
    {"gpu_name", COLUMN_NAME},
    {"driver_version", COLUMN_DRIVER},
    {"utilization.gpu", COLUMN_LOAD},
    {"utilization.memory", COLUMN_LOAD},
    {"memory.total", COLUMN_CAPACITY},
    {"memory.used", COLUMN_USED},
    {"memory.free", COLUMN_FREE},
    {"memory.reserved", COLUMN_DRIVER_RESERVED},
    {"pid", COLUMN_PID},
    {"process_name", COLUMN_PROCESS_NAME},
    {"used_gpu_memory", COLUMN_USED},
    {"used_memory", COLUMN_USED},
    {"max_memory_usage", COLUMN_PROCESS_PEAK},
    /* What scripts write above rows that they record with noheader. */
    {"time", COLUMN_TIME},
    {"gpu_index", COLUMN_INDEX},
    {"gpu_id", COLUMN_INDEX},
    {"memory_total", COLUMN_CAPACITY},
    {"memory_used", COLUMN_USED},
    {"memory_free", COLUMN_FREE},
    {"mem_total", COLUMN_CAPACITY},
    {"mem_used", COLUMN_USED},
    {"mem_free", COLUMN_FREE},
    {NULL, COLUMN_OTHER},
};

/* nvidia-smi quotes nothing; a spreadsheet may quote any cell. */
static struct str cut_cell(struct str *rest, char separator)
{
    size_t start = 0;
    while (start < rest->len && rest->ptr[start] == ' ')
        start++;
    struct str cell = str_from(*rest, start);
    size_t end = str_starts(cell, "\"") ? str_find(str_from(cell, 1), "\"") : STR_NOT_FOUND;
    if (end == STR_NOT_FOUND)
        return str_cut(rest, separator);
    *rest = str_from(cell, end + 2);
    bool ends_at_quote = str_trim(str_cut(rest, separator)).len == 0;
    return ends_at_quote ? str_slice(cell, 1, end + 1) : cell;
}

/* Empty cells at the end are left out: spreadsheets pad rows with them. */
static void split(struct str line, char separator, struct row *row)
{
    row_clear(row);
    while (line.len && !row->overflowed)
        row_add(row, cut_cell(&line, separator));
    while (row->count && row->cells[row->count - 1].len == 0)
        row->count--;
}

/* memory.used [MiB]      memory.used      memory_used_mb      mem_used (MiB) */
static void add_column(struct layout *columns, struct str heading)
{
    static struct regex unit = {
        .pattern = "\\s?[[(]([^][()]*+)[])]$|_([kmg]i?b|bytes)$",
        .options = REGEX_NOCASE,
    };
    static struct regex scripts_name = {.pattern = "^mem(?:ory)?_", .options = REGEX_NOCASE};
    struct match match;
    int64_t unit_bytes = 0;
    if (regex_find(&unit, heading, 0, &match)) {
        unit_bytes = MAX(size_unit(match_group(&match, 1)), size_unit(match_group(&match, 2)));
        heading = str_slice(heading, 0, match.start);
    } else if (!regex_test(&scripts_name, heading)) {
        unit_bytes = SIZE_MIB; /* nvidia-smi's own name, so its own unit */
    }
    layout_add(columns, names, heading, unit_bytes);
}

static struct csv_layout layout_of(struct str line, char separator)
{
    struct csv_layout csv = {.separator = separator, .only_index = -1};
    struct row row;
    split(line, separator, &row);
    /* Spreadsheets take the semicolon where the comma is the decimal sign. */
    csv.columns.point_groups = separator == ';';
    csv.too_wide = row.overflowed;
    for (size_t i = 0; i < row.count; i++)
        add_column(&csv.columns, row.cells[i]);
    /* In a list of processes, "name" is the process's. */
    size_t *places = csv.columns.places;
    if (places[COLUMN_PID] && !places[COLUMN_PROCESS_NAME] && places[COLUMN_NAME] &&
        str_is(row.cells[places[COLUMN_NAME] - 1], "name"))
        places[COLUMN_PROCESS_NAME] = places[COLUMN_NAME];
    return csv;
}

static bool is_about_gpus(const struct layout *columns, struct str line)
{
    static struct regex own_word = {.pattern = "gpu|memory\\.|\\bpid\\b", .options = REGEX_NOCASE};
    return (layout_has(columns, COLUMN_USED) || layout_has(columns, COLUMN_FREE) ||
            layout_has(columns, COLUMN_CAPACITY) || layout_has(columns, COLUMN_LOAD) ||
            layout_has(columns, COLUMN_PROCESS_PEAK)) &&
           regex_test(&own_word, line);
}

/* timestamp, index, name, utilization.gpu [%], memory.total [MiB], memory.used [MiB] */
bool csv_read_header(struct csv_layout *csv, struct str line)
{
    if (!str_has_nocase(line, "mem") && !str_has_nocase(line, "utilization."))
        return false;
    struct csv_layout best = {0};
    for (const char *separator = ",;\t|"; *separator; separator++) {
        struct csv_layout candidate = layout_of(line, *separator);
        if (candidate.columns.known_count > best.columns.known_count)
            best = candidate;
    }
    if (!is_about_gpus(&best.columns, line))
        return false;
    *csv = best;
    return true;
}

/* $ nvidia-smi -i 2 --query-gpu=index,memory.used --format=csv,noheader,nounits -l 1
 * Past a pipe, other than to tee, the output is no longer these columns. */
bool csv_read_command(struct csv_layout *csv, struct str line)
{
    static struct regex query = {.pattern = "--query-(?:gpu|\\w+-apps)[= ][\"']?([\\w.,]+)"};
    static struct regex filtered = {.pattern = "\\|\\s*+(?!tee\\b)"};
    static struct regex one_gpu = {.pattern = "\\s(?:-i ?|--id[= ])(\\d+)(?!\\S)"};
    struct match match;
    if (!regex_find(&query, line, 0, &match) || !str_has(line, "noheader") ||
        regex_find(&filtered, line, match.end, NULL))
        return false;
    struct csv_layout candidate = layout_of(match_group(&match, 1), ',');
    if (!is_about_gpus(&candidate.columns, line))
        return false;
    if (regex_find(&one_gpu, line, 0, &match))
        candidate.only_index = field_index(match_group(&match, 1));
    *csv = candidate;
    return true;
}

/* A process's name may hold commas, which nvidia-smi does not quote. */
static void rejoin_name(const struct layout *columns, struct row *row)
{
    size_t place = columns->places[COLUMN_PROCESS_NAME];
    if (!place || row->count <= columns->count)
        return;
    size_t extra = row->count - columns->count;
    struct str *name = &row->cells[place - 1];
    name->len = (size_t)(name[extra].ptr + name[extra].len - name->ptr);
    for (size_t i = place; i < columns->count; i++)
        row->cells[i] = row->cells[i + extra];
    row->count = columns->count;
}

/* "966 MiB", "966", or what stands for no value: "[N/A]", "[Insufficient Permissions]". */
static bool is_value(struct str cell)
{
    static struct regex value = {.pattern = "^(?:\\d[\\d,.' ]*+(?:[KMG]i?B)?|\\[.*\\]|N/A|)$"};
    size_t digits = str_skip_digits(cell, 0);
    struct str unit = str_from(cell, digits);
    return (digits && (unit.len == 0 || str_is(unit, " MiB"))) || regex_test(&value, cell);
}

bool csv_read_row(const struct csv_layout *csv, struct str line, struct row *row)
{
    static const enum column numeric[] = {COLUMN_INDEX, COLUMN_PID,          COLUMN_USED,
                                          COLUMN_FREE,  COLUMN_PROCESS_PEAK, COLUMN_CAPACITY};
    const struct layout *columns = &csv->columns;
    if (columns->count == 0)
        return false;
    split(line, csv->separator, row);
    rejoin_name(columns, row);
    bool ends_in_empty_cells = row->count && row->count < columns->count &&
                               str_count(line, csv->separator) + 1 >= columns->count;
    if (row->count > columns->count || (row->count < columns->count && !ends_in_empty_cells))
        return false;
    for (size_t i = 0; i < COUNT_OF(numeric); i++) {
        struct str cell = layout_cell(columns, row, numeric[i]);
        if (cell.len && !is_value(cell))
            return false;
    }
    struct str load = layout_cell(columns, row, COLUMN_LOAD);
    return load.len == 0 || is_digit(load.ptr[0]) || is_value(load);
}

/* 2025/02/03 11:58:03.433, NVIDIA GeForce RTX 3080 Ti, 0, 0, 12288, 12043, 2 */
bool csv_is_bare_row(struct str line)
{
    static struct regex bare_row = {
        .pattern =
            "^\\s* ( \\d[\\d/:.\\ -]*+ (?:%|MiB|W|MHz)? | \\[?N/A\\]? | P\\d+ | GPU-[\\w-]+"
            "  | (?:NVIDIA|Tesla|GeForce|Quadro) [\\w\\ ()-]++ ) (?: ,\\ ? (?1) ){2,99}+ \\s*$",
        .options = REGEX_SPACED};
    return regex_test(&bare_row, line);
}
