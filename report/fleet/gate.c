/* --fail-on: which jobs break it, and which it cannot check. */
#include "report/fleet/overview_parts.h"
#include "report/fleet/phrases.h"

static const char *const peak_names[PEAK_COUNT] = {"allocated memory", "reserved memory",
                                                   "the GPU's memory in use", "RAM"};

struct check {
    struct overview *overview;
    struct row *row;
    const char *rule;
};

static void add_finding(struct check check, struct gate_findings *all, const char **own,
                        const char *text)
{
    struct arena *arena = &check.overview->arena;
    LIST_PUSH(arena, all->list, (struct gate_finding){check.rule, check.row->run, text});
    *own = arena_printf(arena, "%s%s%s: %s", *own ? *own : "", *own ? "; " : "", check.rule, text);
}

static void breach(struct check check, const char *text)
{
    add_finding(check, &check.overview->breaches, &check.row->breaches, text);
}

static void give_up(struct check check, const char *why)
{
    add_finding(check, &check.overview->unchecked, &check.row->unchecked, why);
}

static bool has_peak(const struct record *run)
{
    for (enum peak peak = 0; peak < PEAK_COUNT; peak++)
        if (run->peaks_bytes[peak])
            return true;
    return false;
}

/* The most exact measure of the GPU that both have, and the host's. */
static void compare_peaks(struct check check, const struct record *before, double most_percent)
{
    bool compared = false;
    for (enum peak peak = 0; peak < PEAK_COUNT; peak++) {
        int64_t from = before->peaks_bytes[peak];
        int64_t to = check.row->run->peaks_bytes[peak];
        if (!from || !to || (compared && peak != PEAK_HOST))
            continue;
        compared = true;
        double percent = 100 * (double)(to - from) / (double)from;
        if (percent > most_percent)
            breach(check,
                   arena_printf(&check.overview->arena,
                                "the peak of %s rose by %.1f%%, from %s to %s", peak_names[peak],
                                percent, size_format(from).text, size_format(to).text));
    }
    if (!compared)
        give_up(check, has_peak(before) ? "the baseline measures another kind of peak"
                                        : "it has no peak in the baseline");
}

static void check_peak(struct check check, const struct record *before, double most_percent)
{
    if (before && check.row->run->status == STATUS_OOM && before->status != STATUS_OOM)
        breach(check, "it fitted in the baseline, and now dies out of memory");
    else if (!has_peak(check.row->run))
        give_up(check, "it has no peak");
    else if (!before)
        give_up(check, "it has no match in the baseline");
    else
        compare_peaks(check, before, most_percent);
}

static void check_headroom(struct check check, double least_percent)
{
    struct arena *arena = &check.overview->arena;
    struct fill fill = check.row->run->fill;
    double percent = 100 * (1 - fill_share(fill));
    if (check.row->run->status == STATUS_OOM)
        breach(check, "it died out of memory");
    else if (fill.limit_bytes == 0)
        give_up(check, has_peak(check.row->run) ? "the size of its device or limit is not stated"
                                                : "it has no peak");
    else if (percent < least_percent)
        breach(check, arena_printf(arena, "%.1f%% was left; it used %s", MAX(percent, 0),
                                   fill_text(arena, fill)));
}

static void check_growth(struct check check)
{
    const struct record *run = check.row->run;
    bool died_of_it = run->status <= STATUS_POSSIBLE_OOM && str_is(str_of(run->onset), "gradual");
    struct arena scratch = {0};
    const cJSON *json =
        run->status == STATUS_GROWING || died_of_it ? record_json(&scratch, run) : NULL;
    const cJSON *growth = json_get(json, "growth");
    if (str_is(str_of(json_string(growth, "trend")), "growing"))
        breach(check, arena_copy(&check.overview->arena, str_of(json_string(growth, "summary"))));
    else if (!run->has_curve)
        give_up(check, "it has no readings of memory");
    arena_free(&scratch);
}

void gate_apply(struct overview *overview)
{
    const struct gate *gate = &overview->report->gate;
    const struct record **before = gate->on_peak ? counterparts_find(overview) : NULL;
    const char *peak_rule = arena_printf(&overview->arena, "peak=%g", gate->peak_percent);
    const char *headroom_rule =
        arena_printf(&overview->arena, "headroom=%g", gate->headroom_percent);
    for (size_t i = 0; i < overview->rows.count; i++) {
        struct row *row = &overview->rows.items[i];
        if (gate->on_oom && row->run->status == STATUS_OOM)
            breach((struct check){overview, row, "oom"}, row->run->headline);
        if (gate->on_new && row->run->status == STATUS_OOM && row->group->novelty == NOVELTY_NEW)
            breach((struct check){overview, row, "new"}, row->run->headline);
        if (gate->on_growth)
            check_growth((struct check){overview, row, "growth"});
        if (before)
            check_peak((struct check){overview, row, peak_rule}, before[i], gate->peak_percent);
        if (gate->on_headroom)
            check_headroom((struct check){overview, row, headroom_rule}, gate->headroom_percent);
    }
}
