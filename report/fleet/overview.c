#include "report/fleet/overview.h"

#include <stdlib.h>
#include <string.h>

#include "report/fleet/overview_parts.h"
#include "report/store/limits.h"
#include "rules/loader/vocabulary.h"

const char *const novelty_names[] = {"", "new", "known", "gone"};

static int compare_by_group(const void *left, const void *right)
{
    const struct record *a = *(struct record *const *)left;
    const struct record *b = *(struct record *const *)right;
    int order = strcmp(a->group, b->group);
    return order ? order : record_compare(a, b);
}

static int compare_groups(const void *left, const void *right)
{
    const struct group *a = left;
    const struct group *b = right;
    if (a->gpu_seconds != b->gpu_seconds)
        return a->gpu_seconds > b->gpu_seconds ? -1 : 1;
    if (a->run_count != b->run_count)
        return a->run_count > b->run_count ? -1 : 1;
    if (a->run_count == 0 && a->baseline_run_count != b->baseline_run_count)
        return a->baseline_run_count > b->baseline_run_count ? -1 : 1;
    return strcmp(a->example->group, b->example->group);
}

/* Causes that only a later release knows share the first slot. */
static int cause_slot(const struct record *run)
{
    return str_index(str_of(run->cause), cause_names, CAUSE_COUNT) + 1;
}

static int merit_as_example(const struct record *run)
{
    return 2 * run->certainty + run->has_curve;
}

/* Like causes share a group, so those within one may differ. */
static void choose_example(struct group *group)
{
    size_t counts[CAUSE_COUNT + 1] = {0};
    for (size_t i = 0; i < group->run_count; i++)
        counts[cause_slot(group->runs[i])]++;
    for (size_t i = 0; i < group->run_count; i++) {
        const struct record *run = group->runs[i];
        const struct record *best = group->example;
        size_t count = counts[cause_slot(run)];
        if (!best ||
            (run->status != best->status      ? run->status < best->status
             : count != group->agreeing_count ? count > group->agreeing_count
                                              : merit_as_example(run) > merit_as_example(best))) {
            group->example = run;
            group->agreeing_count = count;
        }
    }
}

/* -1 is unknown. */
static int64_t add_seconds(int64_t total, int64_t seconds)
{
    return seconds < 0 ? total
                       : MIN(MAX(total, 0) + MIN(seconds, SIZE_LARGEST_BYTES), SIZE_LARGEST_BYTES);
}

/* The groups of a report, by key. */
static group_list gather(struct arena *arena, const struct report *report)
{
    struct record **died = arena_alloc(arena, report->runs.count + 1, sizeof(struct record *));
    size_t died_count = 0;
    for (size_t i = 0; i < report->runs.count; i++)
        if (*report->runs.items[i]->signature)
            died[died_count++] = report->runs.items[i];
    qsort(died, died_count, sizeof(struct record *), compare_by_group);

    group_list groups = {0};
    for (size_t i = 0; i < died_count; i++) {
        if (i == 0 || strcmp(died[i]->group, died[i - 1]->group) != 0)
            LIST_PUSH(arena, groups, (struct group){.runs = died + i, .gpu_seconds = -1});
        struct group *group = LIST_LAST(groups);
        group->run_count++;
        group->gpu_seconds = add_seconds(group->gpu_seconds, died[i]->gpu_seconds);
    }
    for (size_t i = 0; i < groups.count; i++)
        choose_example(&groups.items[i]);
    return groups;
}

static void add_rows(struct overview *overview, enum status status, bool failed)
{
    for (size_t i = 0; !failed && i < overview->groups.count; i++) {
        const struct group *group = &overview->groups.items[i];
        for (size_t member = 0; member < group->run_count; member++)
            if (group->runs[member]->status == status)
                LIST_PUSH(&overview->arena, overview->rows,
                          (struct row){group->runs[member], .group = group});
    }
    for (size_t i = 0; i < overview->report->runs.count; i++) {
        const struct record *run = overview->report->runs.items[i];
        if ((failed || run->status == status) && shows_as_failed(run) == failed && !*run->signature)
            LIST_PUSH(&overview->arena, overview->rows, (struct row){.run = run});
    }
}

static void list_rows(struct overview *overview)
{
    for (size_t i = 0; i < overview->report->runs.count; i++) {
        overview->status_counts[overview->report->runs.items[i]->status]++;
        overview->failed_count += overview->report->runs.items[i]->failed;
    }
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        if (status == STATUS_GROWING && overview->failed_count)
            add_rows(overview, status, true);
        if (overview->status_counts[status])
            add_rows(overview, status, false);
    }
}

void overview_build(struct overview *overview, struct report *report)
{
    report_sort(report);
    *overview = (struct overview){.report = report, .gpu_seconds = -1};
    overview->groups = gather(&overview->arena, report);
    if (report->baseline)
        novelty_mark(overview, gather(&overview->arena, report->baseline));
    LIST_SORT(overview->gone, compare_groups);
    LIST_SORT(overview->groups, compare_groups);
    for (size_t i = 0; i < overview->groups.count; i++) {
        struct group *group = &overview->groups.items[i];
        group->number = i + 1;
        overview->gpu_seconds = add_seconds(overview->gpu_seconds, group->gpu_seconds);
    }
    list_rows(overview);
    suspects_find(overview);
    closest_find(overview);
    gate_apply(overview);
}

bool overview_is_single(const struct overview *overview)
{
    return overview->rows.count == 1;
}

row_list overview_detailed(struct overview *overview, bool all)
{
    row_list detailed = {0};
    for (const struct group *group = overview->groups.items; group < LIST_END(overview->groups);
         group++)
        LIST_PUSH(&overview->arena, detailed, (struct row){group->example, .group = group});
    for (const struct row *row = overview->rows.items; row < LIST_END(overview->rows); row++) {
        bool deserves_it =
            row->run->status == STATUS_GROWING ||
            (row->run->status != STATUS_UNREADABLE && overview->rows.count <= SMALL_BATCH_RUNS);
        if (!row->group && (all || deserves_it))
            LIST_PUSH(&overview->arena, detailed, *row);
    }
    return detailed;
}
