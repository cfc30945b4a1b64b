#include "parser/log/gauge/memory_summary.h"

#include <inttypes.h>

#include "base/search/regex.h"
#include "parser/monitor/sample/idle_lines.h"

enum { MOST_DEVICES = 16, MOST_LINES = 128 };

struct summary {
    int device;
    int lines;
    bool noted;
    struct series *series[MOST_DEVICES][QUANTITY_RESERVED + 1];
    struct idle_lines idle_rows;
};

static void add_reading(struct summary *summary, enum quantity quantity, const struct match *match,
                        int64_t line, struct evidence *evidence)
{
    struct figure current = size_parse(match_named(match, "current"), 0);
    struct figure peak = size_parse(match_named(match, "peak"), 0);
    struct series **series = &summary->series[summary->device][quantity];
    /* fairseq prints a table for every visible device, most of them all zero. */
    if (!known(current) || peak.bytes == 0)
        return;
    if (!*series)
        *series = evidence_add_series(evidence, MEMORY_GPU, quantity, MEMORY_SUMMARY_LABEL);
    if (!*series)
        return;
    (*series)->device = summary->device;
    series_add(&evidence->arena, *series,
               (struct point){(double)(*series)->readings, current.bytes, peak.bytes, line});
}

/* |    PyTorch CUDA memory summary, device ID 0     |
 * |    CUDA OOMs: 1    |   cudaMalloc retries: 3    |
 * | Allocated memory   |  21140 MiB |  21650 MiB |  ... */
static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    static struct regex cell = {
        .pattern = "device ID (?<device>\\d+)|CUDA OOMs: "
                   "(?<ooms>\\d+)|(?:Allocated|(?<reserved>GPU reserved)) "
                   "memory *\\| *(?<current>\\d+ *\\w+) *\\| *(?<peak>\\d+ *\\w+)"};
    struct summary *summary = state;
    struct match match;
    /* Most rows hold no part of the pattern's three branches. */
    if (idle_lines_have(&summary->idle_rows, line))
        return ++summary->lines < MOST_LINES;
    bool may_tell =
        str_has(line->raw, "d memory") || str_has(line->raw, "e ID ") || str_has(line->raw, "OOMs");
    if (!may_tell && str_has(line->raw, "|"))
        idle_lines_add(&summary->idle_rows, line);
    for (size_t from = 0; may_tell && regex_find(&cell, line->raw, from, &match);
         from = match.end) {
        int64_t number = 0;
        if (str_to_int(match_named(&match, "device"), &number)) {
            summary->device = (int)MIN(number, MOST_DEVICES - 1);
            summary->lines = 0;
        } else if (!str_to_int(match_named(&match, "ooms"), &number)) {
            add_reading(summary,
                        match_named(&match, "reserved").len ? QUANTITY_RESERVED
                                                            : QUANTITY_ALLOCATED,
                        &match, line->number, evidence);
        } else if (number > 0 && !summary->noted) {
            summary->noted = true;
            evidence_note(evidence, line->number,
                          "memory_summary() counts out-of-memory errors in this process: %" PRId64
                          " so far.",
                          number);
        }
    }
    return str_has(line->raw, "|") && ++summary->lines < MOST_LINES;
}

static const char *const literals[] = {"CUDA memory summary", "GPU reserved memory",
                                       "| Allocated memory", NULL};

const struct dialect memory_summary = {
    .literals = literals,
    .state_bytes = sizeof(struct summary),
    .read_line = read_line,
    .is_monitor = true,
};
