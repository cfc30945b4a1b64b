#include "parser/log/story/outcomes.h"

#include "parser/log/message/failure_merge.h"
#include "parser/log/message/traceback.h"

enum {
    RECENT_FAILURES = 16, /* searched for an earlier print of a new one */

    PRINTS_WITH_FRAMES = 64,
    CLOSING_BAR_LINES = 3,
    RETRY_LINES = 400 /* fairseq prints a table for each device before it says that it retries */
};

static struct failure *open_failure(const struct outcomes *outcomes, size_t index)
{
    return outcomes->evidence->failures.items[outcomes->first_open + index];
}

static size_t open_count(const struct outcomes *outcomes)
{
    return outcomes->evidence->failures.count - outcomes->first_open;
}

/* A caught error's traceback begins where it was caught. TensorFlow's frames may be those that
 * defined the node, which always begin at the top. */
static bool reached_the_top(const struct failure *failure)
{
    if (failure->frames.count == 0 || failure->framework != FRAMEWORK_PYTORCH)
        return false;
    const struct frame *outermost = &failure->frames.items[0];
    return str_is(str_of(outermost->function), "_run_module_as_main") ||
           (str_is(str_of(outermost->function), "<module>") &&
            str_starts(str_of(outermost->code), "main("));
}

static enum manner manner_of(const struct failure *failure)
{
    if (failure->raised || failure->frames.count)
        return reached_the_top(failure) ? MANNER_UNCAUGHT : MANNER_RAISED;
    return failure->wording->effect == EFFECT_FAILURE ? MANNER_PRINTED : MANNER_LOGGED;
}

static void note_sequel(struct outcomes *outcomes, enum sequel sequel, int64_t line)
{
    struct aftermath after = {sequel, outcomes->manner, outcomes->handled_line > 0,
                              outcomes->steps_since, line - outcomes->last_line};
    for (size_t i = 0; i < open_count(outcomes); i++)
        open_failure(outcomes, i)->after = after;
}

static void close_all(struct outcomes *outcomes, enum sequel sequel, int64_t line)
{
    note_sequel(outcomes, sequel, line);
    outcomes->first_open = outcomes->evidence->failures.count;
    outcomes->handled_line = 0;
    outcomes->steps_since = 0;
    outcomes->manner = MANNER_LOGGED;
    outcomes->awaits_output = false;
}

/* A failure that was only logged, or was handled, is left to what comes next. */
static void end_attempt(struct outcomes *outcomes)
{
    if (outcomes->manner != MANNER_LOGGED && !outcomes->handled_line)
        close_all(outcomes, SEQUEL_NONE, 0);
}

void outcomes_add_traceback(struct outcomes *outcomes, struct str before, int64_t line)
{
    if (attempts_meet_traceback(outcomes->attempts, before, line))
        end_attempt(outcomes);
}

/* tqdm draws its bar once more as Python exits, and a paste may hold no other. */
static void read_closing_bar(struct outcomes *outcomes, int64_t line)
{
    const struct progress *progress = &outcomes->attempts->progress;
    struct failure *failure = *LIST_LAST(outcomes->evidence->failures);
    if (progress->line == line && progress->on_bar && failure->raised && !failure->position.quote &&
        line - outcomes->last_line <= CLOSING_BAR_LINES) {
        struct position shown =
            attempts_position(outcomes->attempts, evidence_arena_of(outcomes->evidence, failure));
        failure->position.steps = shown.steps;
        failure->position.epochs = shown.epochs;
        failure->position.evaluating = shown.evaluating;
        failure->position.at = shown.at;
        failure->position.quote = shown.quote;
    }
}

void outcomes_add_progress(struct outcomes *outcomes, enum progress_event event, int64_t line)
{
    if (!outcomes_pending(outcomes))
        return;
    read_closing_bar(outcomes, line);
    if (event == PROGRESS_NONE)
        return;
    outcomes->steps_since += event == PROGRESS_CONTINUED;
    /* One update after an exception tells little, so the next is waited for. */
    if (event != PROGRESS_CONTINUED || outcomes->steps_since > 1 || outcomes->handled_line ||
        outcomes->manner != MANNER_RAISED)
        close_all(outcomes, SEQUEL_PROGRESS, line);
}

void outcomes_add_line(struct outcomes *outcomes, int64_t line)
{
    if (outcomes->awaits_output && line > outcomes->handled_line) {
        note_sequel(outcomes, SEQUEL_OUTPUT, line);
        outcomes->awaits_output = false;
    }
}

bool outcomes_stand_at_failure(const struct outcomes *outcomes)
{
    const struct evidence *evidence = outcomes->evidence;
    if (evidence->failures.count <= outcomes->attempts->first_failure || outcomes->handled_line)
        return false;
    const struct aftermath *after = &(*LIST_LAST(evidence->failures))->after;
    return after->sequel == SEQUEL_NONE ||
           (after->manner >= MANNER_PRINTED && !after->updates && !after->handled);
}

/* NULL for a failure of no rank, or of one past the limit. */
static uint32_t *rank_slot(struct outcomes *outcomes, int rank)
{
    if (rank < 0 || rank >= EVIDENCE_MAX_RANKS)
        return NULL;
    if (!outcomes->latest_of_rank)
        outcomes->latest_of_rank =
            arena_alloc(outcomes->scratch, EVIDENCE_MAX_RANKS, sizeof(uint32_t));
    return &outcomes->latest_of_rank[rank];
}

static struct failure *find_earlier_print(struct outcomes *outcomes, const struct failure *stated)
{
    size_t count = open_count(outcomes);
    const uint32_t *latest = rank_slot(outcomes, stated->rank);
    for (size_t i = count - MIN(count, RECENT_FAILURES); i < count; i++)
        if (failure_is_same(open_failure(outcomes, i), stated))
            return open_failure(outcomes, i);
    size_t own =
        latest && *latest > outcomes->first_open ? *latest - 1 - outcomes->first_open : count;
    return own < count && failure_is_same(open_failure(outcomes, own), stated)
               ? open_failure(outcomes, own)
               : NULL;
}

/* A symptom says nothing new after a failure, or next to something else that explains it. Once a
 * kernel has faulted, cuBLAS and cuDNN cannot start either, and call that a failed allocation. */
static bool is_explained(const struct outcomes *outcomes, const struct failure *stated)
{
    bool excused =
        outcomes->excused_line && stated->at.line - outcomes->excused_line <= RETRY_LINES;
    if (excused && str_has(str_of(stated->wording->facts), "library_starved"))
        return true;
    return stated->possible && (excused || (outcomes_pending(outcomes) && !outcomes->handled_line &&
                                            outcomes->manner != MANNER_LOGGED));
}

static struct failure *record_failure(struct outcomes *outcomes, const struct failure *stated,
                                      struct str before)
{
    struct evidence *evidence = outcomes->evidence;
    if (attempts_meet_failure(outcomes->attempts, before, stated->at.line))
        end_attempt(outcomes);
    uint32_t *latest = rank_slot(outcomes, stated->rank);
    evidence->failing_ranks += latest && *latest == 0;
    struct failure *failure = evidence_add_failure(evidence, stated->at.line);
    if (latest)
        *latest = (uint32_t)evidence->failures.count;
    outcomes->first_open = MIN(outcomes->first_open, evidence->failures.count - 1);
    failure->position = attempts_position(outcomes->attempts, evidence_arena_of(evidence, failure));
    return failure;
}

static void add_failure(struct outcomes *outcomes, struct message *message, struct str text,
                        struct arena *scratch)
{
    struct failure *stated = &message->stated;
    bool caught = message->wording->effect == EFFECT_CAUGHT;
    if (is_explained(outcomes, stated))
        return;
    if ((outcomes->handled_line && !caught) || outcomes->steps_since)
        close_all(outcomes, SEQUEL_FAILURE, stated->at.line);
    struct failure *failure = find_earlier_print(outcomes, stated);
    /* The hundredth copy has the frames of the first. */
    bool is_early_print =
        (failure ? (size_t)failure->repeats : 0) + open_count(outcomes) < PRINTS_WITH_FRAMES;
    if (message->wording->effect == EFFECT_FAILURE &&
        (is_early_print || (stated->raised && outcomes->manner < MANNER_RAISED)))
        traceback_read(text, message->start, message->end, scratch, stated);
    if (stated->frames.count)
        attempts_pass_traceback(outcomes->attempts);
    if (failure)
        failure->repeats++;
    else
        failure = record_failure(
            outcomes, stated,
            str_slice(text, 0, line_end(str_slice(text, 0, message->end), message->start)));
    failure_merge(evidence_arena_of(outcomes->evidence, failure), failure, stated);
    if (outcomes->manner < MANNER_RAISED || failure == open_failure(outcomes, 0))
        outcomes->manner = MAX(outcomes->manner, manner_of(failure));
    outcomes->last_line = stated->at.line;
    outcomes->handled_line = caught ? stated->at.line : 0;
    outcomes->awaits_output = caught;
    outcomes->attempts->progress.interrupted |= message->wording->effect == EFFECT_FAILURE;
}

/* Parallel operations can each fail and dump at once. Only the limit and the age of the run
 * are then known to be shared. */
static void add_detail(struct outcomes *outcomes, const struct failure *stated)
{
    size_t count = open_count(outcomes);
    if (count == 0)
        return;
    struct failure *latest = open_failure(outcomes, count - 1);
    failure_add_details(evidence_arena_of(outcomes->evidence, latest), latest, stated);
    for (size_t i = count - MIN(count, EVIDENCE_MAX_FAILURES); i < count; i++) {
        struct failure *failure = open_failure(outcomes, i);
        struct figure *capacity = &failure->amounts[AMOUNT_CAPACITY];
        if (failure->wording->effect != EFFECT_LOGGED)
            continue;
        *capacity = figure_or(*capacity, stated->amounts[AMOUNT_CAPACITY]);
        failure->allocations = failure->allocations ? failure->allocations : stated->allocations;
    }
}

static void add_lookalike(struct outcomes *outcomes, const struct wording *wording, int64_t line)
{
    struct evidence *evidence = outcomes->evidence;
    struct note *note = evidence_note(evidence, line, "%s",
                                      wording->rule.about ? wording->rule.about : wording->rule.id);
    if (note)
        note->lookalike = wording->effect == EFFECT_LOOKALIKE;
    if (wording->effect != EFFECT_LOOKALIKE)
        return;
    outcomes->excused_line = line;
    while (outcomes_pending(outcomes) && !evidence->has_overflow &&
           (*LIST_LAST(evidence->failures))->possible)
        evidence->failures.count--;
    if (!outcomes_pending(outcomes))
        outcomes->manner = MANNER_LOGGED;
    outcomes->attempts->first_failure =
        MIN(outcomes->attempts->first_failure, evidence->failures.count);
}

void outcomes_add_sign(struct outcomes *outcomes, const struct wording *wording,
                       struct sign_place place)
{
    int64_t line = place.line;
    if (wording->effect > EFFECT_RETRY)
        outcomes_add_line(outcomes, line);
    switch (wording->effect) {
    case EFFECT_RETRY:
        if (outcomes_pending(outcomes) && line - outcomes->last_line <= RETRY_LINES) {
            outcomes->handled_line = line;
            outcomes->awaits_output = true;
        }
        break;
    case EFFECT_FINISHED:
        outcomes->finish_line = line;
        outcomes->attempts->current.finished |=
            !outcomes->attempts->suspicion.worded && !outcomes->attempts->current.raised;
        if (outcomes->manner < MANNER_RAISED || outcomes->steps_since || outcomes->handled_line)
            close_all(outcomes, SEQUEL_FINISH, line);
        break;
    case EFFECT_BOUNDARY:
        attempts_add_boundary(outcomes->attempts, wording, place);
        if (place.rank <= 0 || !wording->facts)
            end_attempt(outcomes);
        break;
    case EFFECT_PRESSURE:
    case EFFECT_LOOKALIKE:
        add_lookalike(outcomes, wording, line);
        break;
    default:
        break;
    }
}

void outcomes_add_message(struct outcomes *outcomes, struct message *message, struct str text,
                          struct arena *scratch)
{
    enum effect effect = message->wording->effect;
    /* An allocator dumps its state only when it fails, and a paste may begin within the dump. */
    if (effect < EFFECT_DETAIL ||
        (effect == EFFECT_DETAIL && outcomes->evidence->failures.count == 0))
        add_failure(outcomes, message, text, scratch);
    if (effect == EFFECT_DETAIL)
        add_detail(outcomes, &message->stated);
    outcomes_add_sign(outcomes, message->wording,
                      (struct sign_place){message->stated.at.line, message->stated.rank,
                                          message->stated.time_ms});
}
