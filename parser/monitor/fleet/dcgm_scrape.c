/* dcgm-exporter's /metrics, of which a loop appends many. Figures are in MiB. Only a scrape of
 * Prometheus's /federate has a time after them, in milliseconds.
 *
 * # TYPE DCGM_FI_DEV_FB_USED gauge
 * DCGM_FI_DEV_FB_USED{gpu="0",modelName="NVIDIA L4",Hostname="node7",pod="sft-0"} 9120 */
#include "base/search/regex.h"
#include "parser/monitor/fleet/dcgm_labels.h"
#include "parser/monitor/fleet/fleet_formats.h"

#define PREFIX "DCGM_FI_"

static const struct tool tool = {"DCGM", "dcgm-exporter scrape", "DCGM_FI_DEV_FB_USED"};

static struct labels read_labels(struct str text)
{
    struct labels labels = {0};
    while (text.len) {
        struct str name = str_trim(str_cut(&text, '='));
        size_t end = 1;
        while (end < text.len && text.ptr[end] != '"')
            end += text.ptr[end] == '\\' ? 2 : 1;
        int label = dcgm_label(name);
        if (label >= 0)
            labels.values[label] = str_slice(text, 1, end);
        text = str_from(text, end);
        str_cut(&text, ',');
    }
    return labels;
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    static struct regex sample = {
        .pattern = "^(\\w++) \\{ ((?:[^\"}]++ | \"(?:[^\"\\\\]++|\\\\.)*+\")*+) \\}"
                   "\\s++ (\\S++) (?:\\s++ (\\d{13}))? \\s*+$",
        .options = REGEX_SPACED};
    struct fleet *fleet = state;
    struct str text = str_from(line->raw, str_find(line->raw, PREFIX));
    struct match match;
    if (!regex_find(&sample, text, 0, &match))
        return text.len && (str_has(line->raw, "# HELP ") || str_has(line->raw, "# TYPE "));
    fleet_use(fleet, evidence, &tool);
    int metric = dcgm_metric(match_group(&match, 1));
    if (metric < 0)
        return true;
    struct labels labels = read_labels(match_group(&match, 2));
    struct subject subject = dcgm_subject(&labels);
    int64_t time_ms = fleet_time_ms(fleet_number(match_group(&match, 4)));
    fleet_measure(fleet, fleet_meter(fleet, &subject),
                  (struct measurement){(enum metric)metric, dcgm_bytes(match_group(&match, 3)),
                                       line->number, time_ms});
    return true;
}

static const char *const literals[] = {PREFIX, NULL};

const struct dialect dcgm_scrape_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct fleet),
    .read_line = read_line,
    .finish = fleet_finish,
    .is_monitor = true,
};
