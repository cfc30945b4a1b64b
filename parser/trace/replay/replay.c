#include "parser/trace/replay/replay.h"

#include <stdlib.h>

#include "parser/trace/replay/curves.h"
#include "parser/trace/replay/frame_parts.h"
#include "parser/trace/replay/holders.h"
#include "parser/trace/replay/steps.h"
#include "parser/trace/replay/walk.h"

struct player {
    struct recording *recording;
    struct survey survey;
    struct walk walk;
    struct steps steps;
    struct holders holders;
    struct curves curves[TRACE_MAX_POOLS];
    struct failure *fatal[TRACE_MAX_POOLS];
    struct failure *last_survived;
    int survived;
};

static void end_steps_before(struct player *player, int64_t time, int64_t index)
{
    while (steps_next(&player->steps, time, index)) {
        holders_end_step(&player->holders);
        for (size_t i = 0; i < player->recording->pool_count; i++)
            curves_end_step(&player->curves[i], player->steps.last_number);
    }
}

static void set_amounts(struct failure *failure, const struct pool *pool,
                        const struct change *change)
{
    struct figure *amounts = failure->amounts;
    amounts[AMOUNT_REQUESTED] = figure_of(BASIS_STATED, (double)change->bytes);
    amounts[AMOUNT_CAPACITY] = pool->capacity;
    if (pool->relative)
        return;
    enum basis basis = pool->derived ? BASIS_DERIVED : BASIS_STATED;
    amounts[AMOUNT_ALLOCATED] = figure_of(basis, (double)change->allocated_bytes);
    if (pool->memory == MEMORY_GPU && change->reserved_bytes)
        amounts[AMOUNT_RESERVED] = figure_of(basis, (double)change->reserved_bytes);
}

static struct failure *add_failure(struct player *player, bool work_follows)
{
    const struct recording *recording = player->recording;
    const struct change *change = &player->walk.change;
    const struct pool *pool = &recording->pools[change->pool];
    struct evidence *evidence = recording->evidence;
    struct failure *failure = evidence_add_failure(evidence, 0);
    failure->kind = recording->failure_kind;
    failure->message = arena_printf(&evidence->arena, "%s: out of memory allocating %s",
                                    pool->label, size_format(change->bytes).text);
    failure->framework = recording->framework;
    failure->memory = pool->memory;
    failure->device = pool->device;
    failure->rank = evidence->rank;
    failure->raised = true;
    failure->after.sequel = work_follows ? SEQUEL_ALLOCATIONS : SEQUEL_NONE;
    failure->position.steps = player->steps.finished;
    failure->position.at = failure->at;
    set_amounts(failure, pool, change);
    if (player->walk.threads)
        threads_describe(player->walk.threads, change, failure);
    if (recording->describe)
        recording->describe(recording->reader, change, failure);
    /* Frames tell a training pass from evaluation or generation, which nothing else marks. */
    if (change->maker.part != PART_ACTIVATIONS || !failure->frames.count)
        failure->phase = part_phase(change->maker.part);
    return failure;
}

static void play_failure(struct player *player)
{
    size_t pool = player->walk.change.pool;
    bool work_follows = player->walk.index < player->survey.pools[pool].fatal_index;
    if (work_follows && player->survived++ >= TRACE_MAX_SURVIVED)
        player->last_survived->repeats++;
    else if (work_follows)
        player->last_survived = add_failure(player, true);
    else if (player->fatal[pool])
        player->fatal[pool]->repeats++;
    else
        player->fatal[pool] = add_failure(player, false);
}

static void play(struct player *player)
{
    const struct walk *walk = &player->walk;
    const struct change *change = &walk->change;
    const struct pool_survey *main_pool = &player->survey.pools[player->survey.main_pool];
    bool died = main_pool->fatal_index != SURVEY_NEVER;
    while (walk_next(&player->walk)) {
        if (walk->index <= main_pool->fatal_index)
            end_steps_before(player, change->time, walk->index);
        player->steps.allocations += is_allocation(change);
        if (change->kind != CHANGE_HOLDING)
            curves_add_change(&player->curves[change->pool], change);
        if (change->kind == CHANGE_FAILURE)
            play_failure(player);
        if (change->pool == player->survey.main_pool)
            holders_apply(&player->holders, change);
        if (walk->index == (died ? main_pool->fatal_index : main_pool->peak_index))
            holders_show(&player->holders, change->allocated_bytes);
    }
    if (!died)
        end_steps_before(player, INT64_MAX, INT64_MAX);
}

static void finish(struct player *player)
{
    const struct recording *recording = player->recording;
    struct evidence *evidence = recording->evidence;
    size_t first = player->survey.main_pool;
    const struct pool *pools = recording->pools;
    const struct pool_survey *surveys = player->survey.pools;
    curves_finish(&player->curves[first], &pools[first], &surveys[first], evidence);
    for (enum memory memory = MEMORY_GPU; memory < MEMORY_COUNT; memory++)
        for (size_t i = 0; i < recording->pool_count; i++)
            if (i != first && pools[i].memory == memory)
                curves_finish(&player->curves[i], &pools[i], &surveys[i], evidence);
    for (size_t i = 0; i < evidence->series.count; i++)
        evidence->series.items[i]->steps_guessed = recording->steps_guessed;
    holders_finish(&player->holders, &pools[first], player->fatal[first]);
    evidence->steps = player->steps.finished;
    if (pools[first].model)
        evidence_set(evidence, "gpu_model", str_of(pools[first].model), 0);
    if (recording->names.overflowed)
        evidence_note(evidence, 0, "more than %s of distinct names: later holders go unnamed",
                      size_format(TRACE_MAX_NAME_BYTES).text);
}

bool replay(struct recording *recording)
{
    struct player *player = xcalloc(1, sizeof *player);
    player->recording = recording;
    player->holders.recording = recording;
    survey_take(&player->survey, recording);
    steps_start(&player->steps, recording, &player->survey);
    walk_start(&player->walk, recording, true);
    play(player);
    walk_end(&player->walk);
    playback_free(&player->steps.marks);
    finish(player);
    bool has_changes = player->survey.changes > 0;
    free(player);
    return has_changes;
}
