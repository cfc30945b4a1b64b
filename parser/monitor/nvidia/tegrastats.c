/* tegrastats on a Jetson, whose CPU and GPU share the RAM. The date is optional.
 *
 * 10-01-2025 20:06:04 RAM 5408/6834MB (lfb 2x128kB) SWAP 542/3417MB (cached 2MB) ... */
#include "base/search/regex.h"
#include "parser/monitor/nvidia/nvidia_dialects.h"
#include "parser/monitor/sample/clock.h"
#include "parser/monitor/sample/recorder.h"

static const struct tool tool = {"tegrastats", "tegrastats", "tegrastats"};

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    static struct regex ram = {.pattern = "\\bRAM (\\d+)/(\\d+)MB \\(lfb"};
    struct recorder *recorder = state;
    recorder_use(recorder, evidence, &tool);
    size_t from = 0;
    for (struct match match; regex_find(&ram, line->raw, from, &match); from = match.end) {
        int64_t time_ms = clock_find_ms(str_slice(line->raw, from, match.start));
        struct reading *reading = recorder_begin(recorder, 0, line->number, time_ms);
        reading->used = size_parse(match_group(&match, 1), SIZE_MIB);
        reading->capacity = size_parse(match_group(&match, 2), SIZE_MIB);
        reading->unified = true;
    }
    return from > 0;
}

static const char *const literals[] = {"MB (lfb", NULL};

const struct dialect tegrastats_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct recorder),
    .read_line = read_line,
    .finish = recorder_finish,
    .is_monitor = true,
};
