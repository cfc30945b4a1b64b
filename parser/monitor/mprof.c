/* The file that memory_profiler's `mprof run` writes: resident memory in MiB, and Unix time.
 *   CMDLINE python train.py
 *   MEM 108.628906 1798353292.1263
 *   CHLD 32119 48.429688 1798353292.1281      with --multiprocess, after each MEM */
#include "base/search/regex.h"
#include "parser/monitor/dialects.h"
#include "parser/monitor/sample/curve.h"

struct profile {
    struct curve own;
    struct curve children;
    struct figure children_sum; /* of the sample in hand */
    int64_t line;
    int64_t time_ms;
};

static void add_sample(const struct profile *profile, struct curve *curve, const char *label,
                       struct figure size, struct evidence *evidence)
{
    if (!known(size))
        return;
    curve_open(curve, evidence, MEMORY_HOST, -1, label);
    if (curve->series)
        curve->series->quantity = QUANTITY_RSS;
    curve_add(curve, evidence, profile->line, profile->time_ms, size.bytes, (struct figure){0});
    evidence->format = "mprof";
}

static void end_sample(void *state, struct evidence *evidence)
{
    struct profile *profile = state;
    add_sample(profile, &profile->children, "mprof, child processes", profile->children_sum,
               evidence);
    profile->children_sum = (struct figure){0};
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    static struct regex row = {.pattern =
                                   "^(?:MEM|(CHLD) \\d+) (\\d+\\.\\d+) (\\d{9,11}\\.\\d+)\\s*$"};
    struct profile *profile = state;
    struct match match;
    if (!regex_find(&row, line->text, 0, &match)) /* the last row may be cut short */
        return str_starts(line->text, "CMDLINE ") || str_starts(line->text, "FUNC ") ||
               str_starts(line->text, "MEM ") || str_starts(line->text, "CHLD ");
    struct figure size = size_parse(match_group(&match, 2), SIZE_MIB);
    if (match_group(&match, 1).len) {
        profile->children_sum = figure_or(figure_sum(profile->children_sum, size), size);
        return true;
    }
    end_sample(profile, evidence);
    double seconds = 0;
    str_to_double(match_group(&match, 3), &seconds);
    profile->line = line->number;
    profile->time_ms = (int64_t)(seconds * 1000);
    add_sample(profile, &profile->own, "mprof", size, evidence);
    return true;
}

static const char *const literals[] = {"CMDLINE ", NULL};

const struct dialect mprof_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct profile),
    .read_line = read_line,
    .finish = end_sample,
    .is_monitor = true,
};
