#include "analyzers/diagnose.h"

#include "analyzers/cause/onset.h"
#include "analyzers/code/code.h"
#include "analyzers/fit/footprint.h"
#include "analyzers/headline.h"
#include "analyzers/job/failures.h"
#include "analyzers/job/group_key.h"
#include "analyzers/job/history.h"
#include "analyzers/job/setup.h"
#include "analyzers/job/signature.h"
#include "analyzers/job/stack.h"
#include "analyzers/job/submission.h"
#include "analyzers/job/survival.h"
#include "analyzers/measure/device_match.h"
#include "analyzers/measure/growth.h"
#include "analyzers/measure/ledger.h"
#include "analyzers/measure/replay.h"
#include "analyzers/verdict.h"
#include "analyzers/warning.h"

/* Holders at the failure tell most; failing that, those of the latest recording. */
static const struct evidence *find_holdings(const struct diagnosis *run)
{
    const struct evidence *best = NULL;
    for (size_t i = 0; i < run->source_count; i++) {
        const struct holdings *holdings = &run->sources[i]->holdings;
        bool has_any = holdings->sites.count || holdings->categories.count;
        bool yields = best && (best->holdings.at_failure ||
                               (best->holdings.sites.count && !holdings->sites.count));
        best = has_any && !yields ? run->sources[i] : best;
    }
    return best;
}

static void gather_facts(struct job *job, const struct source_options *code)
{
    const struct failure *failure = &job->failure;
    struct facts *facts = &job->facts;
    facts_state(facts, WITNESS_MESSAGE, "framework", framework_names[failure->framework]);
    facts_state(facts, WITNESS_MESSAGE, "memory", memory_names[failure->memory]);
    facts_state_words(facts, WITNESS_MESSAGE, failure->wording ? failure->wording->facts : NULL);
    facts->possible |= failure->possible;
    /* With an allocator's own totals, a job on the CPU is judged like one on a device. */
    facts->ram |= failure->memory == MEMORY_HOST && !known(failure->amounts[AMOUNT_ALLOCATED]);
    setup_add_settings(facts, job->run, failure->at.source);
    profile_state_facts(&job->run->profile, facts);
    submission_add_facts(job);
    history_read(job);
    stack_read(job);
    code_read(job, code);
    /* No update had been made yet, so whatever the log counted was some earlier work. */
    struct position *position = &job->failure.position;
    if (facts->creating_state) {
        position->steps = 0;
        position->epochs = -1;
        position->quote = NULL;
    }
    if (position->steps < 0 && facts->steps_at_exit)
        position->steps = facts->steps_at_exit;
    if (job->phase == PHASE_LOAD && position->steps < 0 && position->epochs <= 0)
        position->steps = 0;
    setup_infer(facts, job->rules, failure->amounts[AMOUNT_CAPACITY]);
}

static void diagnose_crash(const struct rules *rules, const struct surroundings *around,
                           struct diagnosis *run)
{
    struct job job = {
        .arena = &run->arena,
        .rules = rules,
        .run = run,
        .peers = &around->peers,
        .failure = failures_complete_first(run),
        .facts = {.arena = &run->arena},
    };
    run->profile =
        profile_of_run(&run->arena, rules, run->sources, run->source_count, &job.failure);
    gather_facts(&job, around->code);
    device_match(&job);
    ledger_draw_up(&job);
    replay_add_facts(&job);
    growth_assess(run, &job);
    job.timing = onset_timing(&job);
    run->verdict = verdict_reach(&job, &run->footprint);
    run->status = was_survived(&job.failure) ? STATUS_SURVIVED
                  : job.failure.possible     ? STATUS_POSSIBLE_OOM
                                             : STATUS_OOM;
    run->headline = headline_of_crash(&job);
    submission_conclude(run, &job);
    if (was_survived(&job.failure))
        return;
    run->signature = failure_signature(&run->arena, &job.failure);
    run->group = group_key(&job, run->verdict);
}

static void size_up_model(const struct rules *rules, struct diagnosis *run)
{
    struct facts facts = {.arena = &run->arena};
    run->profile = profile_of_run(&run->arena, rules, run->sources, run->source_count, NULL);
    if (!run->profile.values.count)
        return;
    setup_add_settings(&facts, run, NULL);
    profile_state_facts(&run->profile, &facts);
    setup_infer(&facts, rules, (struct figure){0});
    struct model model = model_read(rules, &facts);
    run->footprint = footprint_of(&model, &facts);
}

static void diagnose_without_crash(const struct rules *rules, struct diagnosis *run)
{
    size_up_model(rules, run);
    growth_assess(run, NULL);
    run->status = STATUS_NO_OOM;
    for (size_t i = 0; i < run->source_count; i++)
        run->status = run->sources[i]->problems.count ? STATUS_UNREADABLE : run->status;
    if (run->growth.deciding.direction == TREND_GROWING) {
        run->warning = warning_of_growth(rules, run);
        run->status = run->status == STATUS_UNREADABLE ? run->status : STATUS_GROWING;
    }
    submission_conclude(run, NULL);
    run->headline = headline_without_crash(run);
}

struct diagnosis *diagnose(const struct rules *rules, const struct surroundings *around,
                           const char *run_name, struct evidence *const *sources,
                           size_t source_count)
{
    struct arena arena = around && around->room ? arena_within(around->room) : (struct arena){0};
    struct diagnosis *run = arena_alloc(&arena, 1, sizeof *run);
    run->arena = arena;
    run->name = run_name;
    run->sources = sources;
    run->source_count = source_count;
    run->holdings_source = find_holdings(run);
    failures_list(run);
    submission_read(run);
    replay_judge(run);
    if (run->failures.count)
        diagnose_crash(rules, around ? around : &(struct surroundings){0}, run);
    else
        diagnose_without_crash(rules, run);
    return run;
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    if (diagnosis)
        arena_free(&diagnosis->arena);
}
