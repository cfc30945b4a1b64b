/* gpustat's text.
 *
 * node7  Thu Jul 20 17:26:13 2023  535.54.03
 * [0] GeForce GTX TITAN | 80°C,  76 % |  8000 / 12287 MB | ann(4000M) bo:python/48448(4000M) */
#include "base/search/regex.h"
#include "parser/monitor/dialects.h"
#include "parser/monitor/sample/clock.h"
#include "parser/monitor/sample/fields.h"
#include "parser/monitor/sample/recorder.h"

struct gpustat {
    struct recorder recorder;
    int64_t time_ms;
    int64_t latest_row_line;
};

static const struct tool tool = {"gpustat", "gpustat", "gpustat -cp"};

static bool read_header(struct gpustat *gpustat, struct str text, int64_t line)
{
    static struct regex header = {.pattern =
                                      "\\d:\\d\\d:\\d\\d \\d{4}(?: +(\\d+\\.[\\d.]+))?\\s*$"};
    struct match match;
    if (!regex_find(&header, text, 0, &match))
        return false;
    gpustat->time_ms = clock_find_ms(text);
    recorder_set_driver(&gpustat->recorder, match_group(&match, 1), line);
    return true;
}

/* The name is the user's, the command's or both, as the options chose. No type is printed, but
 * the display's processes go by a few well-known names. */
static void read_processes(struct gpustat *gpustat, int index, struct str text, int64_t line)
{
    static struct regex entry = {.pattern =
                                     "(?<!\\S)(\\S{0,200}?)(?:/(\\d+))?\\((\\d+M|\\?+M?)\\)"};
    for (struct match match = {0}; regex_find(&entry, text, match.end, &match);) {
        struct str name = match_group(&match, 1);
        recorder_add_process(&gpustat->recorder, index, line, gpustat->time_ms,
                             (struct process){.pid = field_number(match_group(&match, 2)),
                                              .name = recorder_name(&gpustat->recorder, name),
                                              .graphics = field_names_display(name),
                                              .used = size_parse(match_group(&match, 3), 0)});
    }
}

static void read_row(struct gpustat *gpustat, const struct match *row, struct str processes,
                     int64_t line)
{
    int index = field_index(match_group(row, 1));
    struct reading *reading = recorder_begin(&gpustat->recorder, index, line, gpustat->time_ms);
    reading->name = recorder_name(&gpustat->recorder, match_group(row, 2));
    reading->used = size_parse(match_group(row, 3), SIZE_MIB);
    reading->capacity = size_parse(match_group(row, 4), SIZE_MIB);
    read_processes(gpustat, index, processes, line);
    gpustat->latest_row_line = line;
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    static struct regex row = {.pattern = "\\[(\\d{1,3})\\] ([^|[]{0,64}+)\\|[^|]{1,99}+\\|"
                                          " *([\\d?]+) */ *([\\d?]+) MB"};
    struct gpustat *gpustat = state;
    recorder_use(&gpustat->recorder, evidence, &tool);
    struct match match;
    if (!regex_find(&row, line->raw, 0, &match))
        return false;
    if (!read_header(gpustat, str_slice(line->raw, 0, match.start), line->number) &&
        line->number > gpustat->latest_row_line + 1 &&
        !read_header(gpustat, line_previous(line), line->number - 1))
        gpustat->time_ms = 0;
    /* A flattened paste has every row on one line. */
    for (bool more = true; more;) {
        struct match this_row = match;
        more = regex_find(&row, line->raw, this_row.end, &match);
        struct str processes = str_slice(line->raw, this_row.end, more ? match.start : SIZE_MAX);
        read_row(gpustat, &this_row, processes, line->number);
    }
    return true;
}

/* A row has no constant text of seven bytes, so the start of a card's name must do. */
static const char *const literals[] = {"] NVIDIA ", "] GeForce ", "] Tesla ", "] TITAN ",
                                       "] Quadro ", "] A100-",    "] AMD In", "] AMD Ra",
                                       "C,   0 %",  "C, 100 % ",  NULL};

const struct dialect gpustat_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct gpustat),
    .read_line = read_line,
    .finish = recorder_finish,
    .is_monitor = true,
};
