/* dcgmi dmon. The columns follow -e, and there are no times. Rows of GPU-I and GPU-CI are parts of
 * a device under MIG, and do not say of which.
 *
 * #Entity   GPUTL   FBTTL   FBUSD   FBFRE
 * ID
 * GPU 0     97      23034   9120    13461 */
#include "base/search/regex.h"
#include "parser/monitor/fleet/dcgm_labels.h"
#include "parser/monitor/fleet/fleet_formats.h"
#include "parser/monitor/sample/columns.h"

struct dmon {
    struct recorder recorder;
    struct layout layout;
};

static const struct tool tool = {"dcgmi dmon", "dcgmi dmon", "dcgmi dmon -e 250,251,252,253"};

static const struct column_name names[] = {
    {"FBTTL", COLUMN_CAPACITY},        {"FBFRE", COLUMN_FREE}, {"FBUSD", COLUMN_USED},
    {"FBRSV", COLUMN_DRIVER_RESERVED}, {NULL, COLUMN_OTHER},
};

static struct figure size_in(const struct dmon *dmon, const struct row *row, enum column column)
{
    return figure_of(BASIS_STATED, dcgm_bytes(layout_cell(&dmon->layout, row, column)));
}

static void read_row(struct dmon *dmon, int index, struct str cells, int64_t line)
{
    struct row row;
    row_clear(&row);
    for (struct str word; (word = str_word(&cells)).len;)
        row_add(&row, word);
    if (!layout_has(&dmon->layout, COLUMN_USED) && !layout_has(&dmon->layout, COLUMN_FREE))
        recorder_note_no_memory(&dmon->recorder, line);
    else if (row.count == dmon->layout.count)
        *recorder_begin(&dmon->recorder, index, line, 0) =
            (struct reading){.line = line,
                             .capacity = size_in(dmon, &row, COLUMN_CAPACITY),
                             .used = size_in(dmon, &row, COLUMN_USED),
                             .free = size_in(dmon, &row, COLUMN_FREE),
                             .driver_reserved = size_in(dmon, &row, COLUMN_DRIVER_RESERVED)};
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    static struct regex header = {.pattern = "# ?Entity((?:\\s++[A-Z][A-Z0-9_]++)++)\\s*+$"};
    static struct regex entity = {
        .pattern = "(?<!\\S) GPU(-C?I)? \\s++ (\\d{1,4}) ((?:\\s++ (?:[\\d.]++|N/A))++) \\s*+$",
        .options = REGEX_SPACED};
    static struct regex units = {.pattern = "^\\s*+I[Dd]\\b"};
    struct dmon *dmon = state;
    struct match match;
    recorder_use(&dmon->recorder, evidence, &tool);
    if (dmon->layout.count && regex_find(&entity, line->raw, 0, &match)) {
        if (match_group(&match, 1).len)
            evidence_note(evidence, line->number,
                          "dcgmi dmon's rows of MIG instances name no GPU, and are left out.");
        else
            read_row(dmon, field_index(match_group(&match, 2)), match_group(&match, 3),
                     line->number);
        return true;
    }
    if (!regex_find(&header, line->raw, 0, &match))
        return regex_test(&units, line->text);
    dmon->layout = (struct layout){0};
    struct str rest = match_group(&match, 1);
    for (struct str name; (name = str_word(&rest)).len;)
        layout_add(&dmon->layout, names, name, SIZE_MIB);
    return true;
}

static const char *const literals[] = {"#Entity", "# Entity", NULL};

const struct dialect dcgmi_dmon_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct dmon),
    .read_line = read_line,
    .finish = recorder_finish,
    .is_monitor = true,
};
