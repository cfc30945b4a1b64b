/* A crash is known if the baseline has its group, or its signature in the same program: a doubtful
 * cause may have flipped. 0.1.0 stored no program, so there the signature is enough. */
#include "report/fleet/overview_parts.h"

enum likeness { BY_GROUP, BY_SIGNATURE_IN_PROGRAM, BY_SIGNATURE, LIKENESS_COUNT };

struct comparison {
    struct arena *arena;
    group_list now;
    group_list earlier;
    bool *is_back; /* for each earlier group */
    LIST(struct labelled)
    runs; /* with the index of their group, the earlier ones after the others */
};

static struct str label_of(struct arena *arena, const struct record *run, enum likeness likeness,
                           bool is_earlier)
{
    struct str group = str_of(run->group);
    if (likeness == BY_GROUP)
        return group;
    if (likeness == BY_SIGNATURE)
        return str_of(!is_earlier || str_is(group, run->signature) ? run->signature : NULL);
    struct str program = str_cut(&group, '-');
    return str_of(arena_printf(arena, "%.*s %s", (int)program.len, program.ptr, run->signature));
}

static void list_runs(struct comparison *comparison, enum likeness likeness)
{
    size_t now_count = comparison->now.count;
    comparison->runs.count = 0;
    for (size_t i = 0; i < now_count + comparison->earlier.count; i++) {
        const struct group *group =
            i < now_count ? &comparison->now.items[i] : &comparison->earlier.items[i - now_count];
        for (size_t r = 0; r < group->run_count; r++)
            LIST_PUSH(
                comparison->arena, comparison->runs,
                (struct labelled){
                    label_of(comparison->arena, group->runs[r], likeness, i >= now_count), i});
    }
    labelled_sort(comparison->runs.items, comparison->runs.count);
}

static void mark_alike(struct comparison *comparison, const struct labelled *runs, size_t count)
{
    size_t now_count = comparison->now.count;
    if (runs[0].index >= now_count || runs[count - 1].index < now_count)
        return;
    const struct group *earlier = &comparison->earlier.items[runs[count - 1].index - now_count];
    for (size_t i = 0; i < count; i++) {
        struct group *group =
            runs[i].index < now_count ? &comparison->now.items[runs[i].index] : NULL;
        if (!group) {
            comparison->is_back[runs[i].index - now_count] = true;
        } else if (group->novelty != NOVELTY_KNOWN) {
            group->novelty = NOVELTY_KNOWN;
            group->baseline_run_count = earlier->run_count;
        }
    }
}

void novelty_mark(struct overview *overview, group_list earlier)
{
    group_list groups = overview->groups;
    struct arena scratch = {0};
    struct comparison comparison = {.arena = &scratch,
                                    .now = groups,
                                    .earlier = earlier,
                                    .is_back = arena_alloc(&scratch, earlier.count, sizeof(bool))};
    for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++) {
        list_runs(&comparison, likeness);
        for (size_t first = 0, end = 0; first < comparison.runs.count; first = end) {
            end = labelled_end(comparison.runs.items, comparison.runs.count, first);
            mark_alike(&comparison, comparison.runs.items + first, end - first);
        }
    }
    for (struct group *group = groups.items; group < LIST_END(groups); group++) {
        group->novelty = group->novelty ? group->novelty : NOVELTY_NEW;
        overview->novelty_counts[group->novelty]++;
    }
    for (size_t i = 0; i < earlier.count; i++)
        if (!comparison.is_back[i])
            LIST_PUSH(&overview->arena, overview->gone,
                      (struct group){.example = earlier.items[i].example,
                                     .gpu_seconds = -1,
                                     .novelty = NOVELTY_GONE,
                                     .baseline_run_count = earlier.items[i].run_count});
    overview->novelty_counts[NOVELTY_GONE] = overview->gone.count;
    arena_free(&scratch);
}
