/* The host's memory, from free(1).
 *
 *                total        used        free      shared  buff/cache   available
 * Mem:           31793       10395       12296         269        9101       20669
 * Swap:           2047        2047           0 */
#include "base/search/regex.h"
#include "parser/monitor/dialects.h"
#include "parser/monitor/sample/clock.h"
#include "parser/monitor/sample/curve.h"
#include "parser/monitor/sample/fields.h"

/* A unit is 1024 times the one before, so it is the right one for machines from this size up to
 * 1024 times as much. */
#define SMALLEST_USUAL_RAM_BYTES (3 * SIZE_GIB)

enum { TOTAL, USED, FREE, SHARED, BUFFERS, CACHED, FIGURE_COUNT };

struct host {
    struct curve curve;
    int64_t time_ms;
    int64_t unit_bytes;  /* from an echoed command; 0: unknown */
    bool used_has_cache; /* before procps 3.3.10, whose last columns are "buffers cached" */
};

/* $ free -m -s 10 */
static void read_command(struct host *host, struct str text)
{
    static struct regex command = {
        .pattern = "(?m)(?:^|[$#>+!] ?|watch .*)free((?: +(?:-[\\w-]+|[\\d.]+))*) *\\r?$"};
    static struct regex unit = {.pattern = " -[a-z]*?([bkmg])| --([bkmg])(?:ytes|[ei]bi)"};
    struct match match;
    if (!regex_find(&command, text, 0, &match))
        return;
    host->unit_bytes = SIZE_KIB;
    if (regex_find(&unit, match_group(&match, 1), 0, &match))
        host->unit_bytes =
            MAX(size_unit(match_group(&match, 1)), size_unit(match_group(&match, 2)));
}

static int64_t guess_unit(int64_t total, int64_t line, struct evidence *evidence)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB"};
    size_t power = 0;
    while (power + 1 < COUNT_OF(units) && total < SMALLEST_USUAL_RAM_BYTES >> (10 * power))
        power++;
    int64_t unit_bytes = INT64_C(1) << (10 * power);
    evidence_note(evidence, line,
                  "`free` printed no unit. Its figures are taken as %s, which gives the machine %s "
                  "of RAM; `free -h` leaves no doubt.",
                  units[power], size_format(total * unit_bytes).text);
    return unit_bytes;
}

static void read_figures(struct host *host, struct str text, int64_t line,
                         struct evidence *evidence)
{
    struct str rest = text;
    int64_t bare_total = 0;
    bool guessed = !host->unit_bytes && str_to_int(str_word(&rest), &bare_total);
    int64_t unit_bytes = guessed ? guess_unit(bare_total, line, evidence) : host->unit_bytes;
    struct figure figures[FIGURE_COUNT];
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        figures[i] = field_size(str_word(&text), unit_bytes, false);
    struct figure used = figures[USED];
    if (host->used_has_cache)
        used = figure_difference(used, figure_sum(figures[BUFFERS], figures[CACHED]));
    if (!known(used) || !known(figures[TOTAL]))
        return;
    if (guessed)
        figures[TOTAL].basis = BASIS_GUESSED;
    evidence->format = "free";
    curve_open(&host->curve, evidence, MEMORY_HOST, -1, "free");
    curve_add(&host->curve, evidence, line, host->time_ms, used.bytes, figures[TOTAL]);
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    static struct regex header = {.pattern = "total\\s+used\\s+free\\s+shared\\s+buff"};
    static struct regex memory = {.pattern =
                                      "(?<!\\S)Mem:((?:\\s++\\d[\\d.,]*+[BKMGT]?i?(?!\\S)){5,7})"};
    static struct regex other_row = {.pattern =
                                         "^\\s*(?:Swap|Total|Low|High|-/\\+ buffers/cache):"};
    struct host *host = state;
    bool is_header = regex_test(&header, line->raw);
    if (is_header) {
        host->used_has_cache = str_has(line->raw, "cached");
        host->time_ms = clock_find_ms(line_previous(line));
        read_command(host, line_previous(line));
    }
    struct match match = {0};
    while (regex_find(&memory, line->raw, match.end, &match)) {
        int64_t own_time_ms = clock_find_ms(str_slice(line->raw, 0, MIN(match.start, 80)));
        host->time_ms = own_time_ms ? own_time_ms : host->time_ms;
        read_figures(host, match_group(&match, 1), line->number, evidence);
        host->time_ms = 0;
    }
    return is_header || match.end > 0 || regex_test(&other_row, line->text);
}

static const char *const literals[] = {"buff/cache",     "shared    buffers", "shared     buffers",
                                       "shared buffers", "Mem:      ",        NULL};

const struct dialect free_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct host),
    .read_line = read_line,
    .is_monitor = true,
};
