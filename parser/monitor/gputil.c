/* GPUtil.showUtilization(). Unlike nvidia-smi's `mem`, its MEM is the share of memory in use.
 *
 * | ID | GPU | MEM |        ID  GPU  MEM
 * ------------------       --------------
 * |  0 | 12% | 97% |         0  12%  97%
 *
 * With all=True: | ID | Name | ... || GPU util. | Memory util. || Memory total | Memory used | ...
 */
#include "parser/monitor/dialects.h"
#include "parser/monitor/sample/columns.h"
#include "parser/monitor/sample/fields.h"

struct gputil {
    struct recorder recorder;
    struct layout layout;
    bool has_bars;
};

static const struct tool tool = {"GPUtil", "GPUtil", "GPUtil.showUtilization(all=True)"};

static const struct column_name names[] = {
    {"ID", COLUMN_INDEX},
    {"Name", COLUMN_NAME},
    {"MEM", COLUMN_PERCENT},
    {"Memory util.", COLUMN_PERCENT},
    {"Memory total", COLUMN_CAPACITY},
    {"Memory used", COLUMN_USED},
    {"Memory free", COLUMN_FREE},
    {NULL, COLUMN_OTHER},
};

static void split(struct str text, bool has_bars, struct row *row)
{
    row_clear(row);
    text = str_trim(text);
    if (str_starts(text, "|"))
        text = str_from(text, 1);
    while (text.len)
        row_add(row, has_bars ? str_cut(&text, '|') : str_word(&text));
}

/* The header may follow the user's own label on its line. */
static bool read_header(struct gputil *gputil, struct str text)
{
    size_t start = MIN(str_find(text, "ID |"), str_find(text, "ID  GPU"));
    if (start == STR_NOT_FOUND)
        return false;
    struct row row;
    gputil->has_bars = str_has(str_from(text, start), "|");
    split(str_from(text, start), gputil->has_bars, &row);
    gputil->layout = (struct layout){0};
    for (size_t i = 0; i < row.count; i++)
        layout_add(&gputil->layout, names, row.cells[i], SIZE_MIB);
    return layout_has(&gputil->layout, COLUMN_PERCENT);
}

static bool read_row(struct gputil *gputil, struct str text, int64_t line)
{
    struct row row;
    split(text, gputil->has_bars, &row);
    int index = field_index(layout_cell(&gputil->layout, &row, COLUMN_INDEX));
    if (index < 0 || row.count != gputil->layout.count ||
        !str_ends(layout_cell(&gputil->layout, &row, COLUMN_PERCENT), "%"))
        return false;
    layout_fill(&gputil->layout, &row, &gputil->recorder,
                recorder_begin(&gputil->recorder, index, line, 0));
    return true;
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    struct gputil *gputil = state;
    recorder_use(&gputil->recorder, evidence, &tool);
    return read_header(gputil, line->raw) || str_starts(str_trim(line->text), "-----") ||
           read_row(gputil, line->raw, line->number) || read_row(gputil, line->text, line->number);
}

static const char *const literals[] = {"| ID | GPU", "ID  GPU  MEM", "| Memory util.", NULL};

const struct dialect gputil_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct gputil),
    .read_line = read_line,
    .finish = recorder_finish,
    .is_monitor = true,
};
