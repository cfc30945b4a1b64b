/* The table that nvidia-smi prints by default: where it starts and ends among other text, however
 * it was wrapped, flattened or quoted. smi_cells.h reads what is in it. */
#include "base/search/regex.h"
#include "parser/monitor/nvidia/nvidia_dialects.h"
#include "parser/monitor/nvidia/smi_cells.h"

/* More text than this without a known cell, and the table is over. Its headings are shorter. */
enum { PATIENCE_BYTES = 240 };

/* How the latest line ended. */
enum border { BORDER_NONE, BORDER_BAR, BORDER_RULE };

struct table {
    struct smi_cells cells;
    struct cutter cutter;
    size_t unknown_bytes; /* since the last known cell */
    enum border border;
    bool has_prefix;
    bool awake;
};

static const struct tool tool = {"nvidia-smi", "nvidia-smi table", "nvidia-smi -l 5"};

/* Several from each row, since a wrap may split any one of them. */
static const char *const literals[] = {"| NVIDIA-SMI",    "Driver Version:",
                                       "Persistence-M",   "Memory-Usage",
                                       "Volatile Uncorr", "Pwr:Usage",
                                       "| 00000000:",     "  00000000:",
                                       ":00.0 Off",       "Default |",
                                       "E. Process |",    "N/A  N/A",
                                       "| Processes:",    NULL};

static void read_cell(struct table *table, const struct cell *cell)
{
    bool is_known = smi_cells_read(&table->cells, cell);
    table->unknown_bytes = is_known ? 0 : table->unknown_bytes + cell->len;
}

static void read_text(struct table *table, struct str text, size_t width)
{
    struct str trimmed = str_trim(text);
    table->border = str_ends(trimmed, "-+")  ? BORDER_RULE
                    : str_ends(trimmed, "|") ? BORDER_BAR
                                             : BORDER_NONE;
    text = cutter_begin_line(&table->cutter, text);
    for (struct cell cell; cutter_next(&table->cutter, &text, &cell);)
        read_cell(table, &cell);
    cutter_end_line(&table->cutter, width);
}

static bool starts_with_border(struct str text)
{
    static struct regex border = {.pattern = "^\\s*+(?:\\||[-+](?: ?[-+|]|\\s*$))"};
    return str_starts(text, "|") || str_starts(text, "+-") || regex_test(&border, text);
}

/* The rest of a wrapped row can pass for a prefix: "00:01:00.0 Off |" for a time. A prefix that
 * plain is believed only once it has stood before a border. */
static struct str table_text(struct table *table, const struct line *line)
{
    static struct regex plain = {.pattern = "^[\\w:. ]*$"};
    struct str prefix = str_slice(line->raw, 0, line->raw.len - line->text.len);
    if (prefix.len && !table->has_prefix)
        table->has_prefix = starts_with_border(line->text) || !regex_test(&plain, prefix);
    return table->has_prefix ? line->text : line->raw;
}

static bool has_literal(struct str text)
{
    for (const char *const *literal = literals; *literal; literal++)
        if (str_has(text, *literal))
            return true;
    return false;
}

/* A loop's date keeps the reader awake from one table to the next. */
static bool is_past_table(const struct table *table, struct str text)
{
    static struct regex date = {.pattern = "^\\s*+(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) [A-Z][a-z]{2} "
                                           "[ \\d:]*+(?:\\+-.*)?$"};
    bool closed = table->border == BORDER_RULE ||
                  (table->border == BORDER_BAR && table->cells.box == BOX_NONE);
    return closed && !starts_with_border(text) && !regex_test(&date, text) && !has_literal(text);
}

/* The date, or the start of a wrapped row, lies before the line that woke the reader. */
static void wake(struct table *table, const struct line *line)
{
    int64_t unread_lines = line->number - table->cells.line - 1;
    table->cells.line = line->number;
    table->cutter = (struct cutter){0};
    for (struct str rest = line_previous(line); rest.len;) {
        struct str text = str_cut(&rest, '\n');
        text.len -= str_ends(text, "\r");
        if (unread_lines > (rest.len ? 1 : 0))
            read_text(table, text, text.len);
    }
    table->cutter.widest_line = 0;
    table->unknown_bytes = 0;
    table->has_prefix = false;
    table->awake = true;
}

static void close_cell(struct table *table)
{
    struct cell cell;
    cutter_close(&table->cutter, &cell);
    read_cell(table, &cell);
}

/* Unless the table was whole, it may only have been interrupted, and goes on at the next waking. */
static void let_go(struct table *table)
{
    struct smi_cells *cells = &table->cells;
    close_cell(table);
    recorder_end_block(&cells->recorder);
    if (cells->box == BOX_PROCESSES && table->border == BORDER_RULE) {
        recorder_flush(&cells->recorder);
        cells->box = BOX_NONE;
        cells->time_ms = 0;
    }
    table->awake = false;
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    struct table *table = state;
    recorder_use(&table->cells.recorder, evidence, &tool);
    if (!table->awake) {
        if (!str_has(line->raw, "|") && !str_has(line_previous(line), "|"))
            return false;
        wake(table, line);
    } else if (is_past_table(table, table_text(table, line))) {
        let_go(table);
        return false;
    }
    table->cells.line = line->number;
    read_text(table, table_text(table, line), line->raw.len);
    if (table->unknown_bytes + table->cutter.open.len > PATIENCE_BYTES)
        let_go(table);
    return table->awake;
}

static void finish(void *state, struct evidence *evidence)
{
    struct table *table = state;
    close_cell(table);
    recorder_finish(&table->cells.recorder, evidence);
}

const struct dialect smi_table_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct table),
    .read_line = read_line,
    .finish = finish,
    .is_monitor = true,
};
