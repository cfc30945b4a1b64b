#include "report/fleet/phrases.h"

#include <inttypes.h>

const char *count_of(struct arena *arena, int64_t count, const char *noun)
{
    return arena_printf(arena, "%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *headline_without_deaths(struct overview *overview, const char *runs)
{
    struct arena *arena = &overview->arena;
    size_t growing = overview->status_counts[STATUS_GROWING];
    size_t readable = overview->rows.count - overview->status_counts[STATUS_UNREADABLE];
    bool all_read = readable == overview->rows.count && overview->report->problems.count == 0;
    if (readable == 0)
        return all_read ? "No logs, monitor output or traces were found" : "Nothing could be read";
    if (growing)
        return arena_printf(arena, "Memory is growing in %zu of %s", growing, runs);
    if (all_read)
        return arena_printf(arena, "None of %s died out of memory", runs);
    return arena_printf(arena,
                        "Not everything could be read; in what could, none of %s died out "
                        "of memory",
                        count_of(arena, (int64_t)readable, "job"));
}

const char *overview_headline(struct overview *overview)
{
    struct arena *arena = &overview->arena;
    const char *runs = count_of(arena, (int64_t)overview->rows.count, "job");
    size_t proven = overview->status_counts[STATUS_OOM];
    size_t possible = overview->status_counts[STATUS_POSSIBLE_OOM];
    if (proven + possible == 0)
        return headline_without_deaths(overview, runs);
    const char *ways = proven + possible == 1 ? ""
                       : overview->groups.count == 1
                           ? ", in the same way"
                           : arena_printf(arena, ", in %zu different ways", overview->groups.count);
    if (proven == 0)
        return arena_printf(arena, "%zu of %s may have died out of memory%s", possible, runs, ways);
    const char *doubtful = possible ? arena_printf(arena, " and %zu more may have", possible) : "";
    return arena_printf(arena, "%zu of %s died out of memory%s%s", proven, runs, doubtful, ways);
}

const char *overview_tally(struct overview *overview)
{
    const char *tally = "";
    for (size_t i = 0, first = 0; i < overview->rows.count; i++) {
        const char *label = result_label(overview->rows.items[i].run);
        if (i + 1 < overview->rows.count && result_label(overview->rows.items[i + 1].run) == label)
            continue;
        tally = arena_printf(&overview->arena, "%s%s%zu %s", tally, *tally ? ", " : "",
                             i + 1 - first, label);
        first = i + 1;
    }
    return tally;
}

const char *gpu_hours(struct arena *arena, int64_t gpu_seconds)
{
    double hours = (double)gpu_seconds / 3600;
    if (hours < 0.1)
        return gpu_seconds < 0 ? "" : gpu_seconds ? "<0.1" : "0";
    return arena_printf(arena, "%.*f", hours < 10, hours);
}

const char *overview_cost(struct overview *overview)
{
    size_t untimed = 0;
    for (size_t i = 0; i < overview->rows.count; i++)
        untimed += overview->rows.items[i].group && overview->rows.items[i].run->gpu_seconds < 0;
    const char *hours = gpu_hours(&overview->arena, overview->gpu_seconds);
    if (!*hours)
        return "";
    return arena_printf(&overview->arena, "Lost with them: %s GPU-hours%s", hours,
                        untimed ? arena_printf(&overview->arena, ", and %s of unknown cost",
                                               count_of(&overview->arena, (int64_t)untimed, "job"))
                                : "");
}

const char *joined(struct arena *arena, const char *first, const char *separator,
                   const char *second)
{
    return *first && *second ? arena_printf(arena, "%s%s%s", first, separator, second)
           : *first          ? first
                             : second;
}

const char *job_label(struct arena *arena, const struct record *run)
{
    return joined(arena, joined(arena, run->job_id, " ", run->job_name), " on ", run->node);
}

const char *run_label(struct arena *arena, const struct record *run)
{
    const char *job = joined(arena, run->job_id, " ", run->job_name);
    return *job ? arena_printf(arena, "%s (%s)", job, run->name) : run->name;
}

const char *fill_text(struct arena *arena, struct fill fill)
{
    return arena_printf(arena, "%.0f%% of %s: %s of %s", 100 * fill_share(fill),
                        fill.is_host ? "its RAM" : "the GPU", size_format(fill.peak_bytes).text,
                        size_format(fill.limit_bytes).text);
}

const char *overview_changes(struct overview *overview)
{
    const size_t *counts = overview->novelty_counts;
    if (!overview->report->baseline)
        return "";
    return arena_printf(&overview->arena, "Against the baseline: %zu new, %zu known, %zu gone",
                        counts[NOVELTY_NEW], counts[NOVELTY_KNOWN], counts[NOVELTY_GONE]);
}

const char *overview_passed_over(struct overview *overview)
{
    const struct report *report = overview->report;
    if (report->passed_over_files == 0)
        return "";
    return arena_printf(&overview->arena,
                        "Passed over %s (%s): no job's log, monitor output or trace",
                        count_of(&overview->arena, report->passed_over_files, "file"),
                        size_format(report->passed_over_bytes).text);
}

const char *overview_cause(struct overview *overview, const struct group *group)
{
    if (group->agreeing_count == group->run_count)
        return group->example->cause;
    return arena_printf(&overview->arena, "%s (%zu of %zu)", group->example->cause,
                        group->agreeing_count, group->run_count);
}

const char *overview_describe(struct overview *overview, const struct group *group)
{
    struct arena *arena = &overview->arena;
    const struct record *run = group->example;
    const char *subject = *run->program ? run->program
                          : *run->job_name
                              ? run->job_name
                              : joined(arena, run->file, " in ", *run->file ? run->function : "");
    return joined(arena, subject, ": ", run->headline);
}

const char *overview_members(struct overview *overview, const struct group *group, size_t most)
{
    const char *names = "";
    for (size_t i = 0; i < MIN(group->run_count, most); i++)
        names =
            arena_printf(&overview->arena, "%s%s%s", names, i ? ", " : "",
                         *group->runs[i]->job_id ? group->runs[i]->job_id : group->runs[i]->name);
    if (group->run_count <= most)
        return names;
    return arena_printf(&overview->arena, "%s and %zu more", names, group->run_count - most);
}
