#include "parser/log/story/attempts.h"

#include "base/text.h"
#include "parser/log/progress/restart.h"
#include "parser/log/text/prefix.h"
#include "rules/loader/facts.h"

enum {
    /* Silence that tells a new process: where the counters hint at one, and on its own. */
    PAUSE_MS = 5 * 60 * 1000,
    LONG_PAUSE_MS = 60 * 60 * 1000,
    RANKS_START_WITHIN_MS = 30 * 1000,
    LINES_TO_A_STAMP = 200 /* a traceback's lines have none */
};

void attempts_open(struct attempts *attempts, struct arena *scratch, struct evidence *evidence,
                   struct gauges *gauges)
{
    *attempts = (struct attempts){.evidence = evidence,
                                  .gauges = gauges,
                                  .scratch = scratch,
                                  .current.opening = OPENING_PROCESS};
    progress_reset(&attempts->progress);
}

static bool has_failed(const struct attempts *attempts)
{
    return attempts->evidence->failures.count > attempts->first_failure;
}

static bool has_trained(const struct progress *progress)
{
    return progress->epoch > progress->first_epoch ||
           (progress->steps > 0 && (progress->epoch >= 0 || progress->has_results));
}

static bool has_begun(const struct attempts *attempts)
{
    const struct progress *progress = &attempts->progress;
    return progress->steps >= 0 || progress->epoch >= 0 || progress->interrupted ||
           has_failed(attempts);
}

static void record_attempt(struct attempts *attempts)
{
    struct evidence *evidence = attempts->evidence;
    struct attempt *attempt = &attempts->current;
    const struct setting *batch = evidence_setting(evidence, "batch");
    if (batch)
        str_to_int(str_of(batch->value), &attempt->batch);
    attempt->steps = attempts->progress.steps;
    attempt->finished |= !attempt->raised && progress_is_complete(&attempts->progress);
    if (evidence->attempt_count++ < EVIDENCE_MAX_ATTEMPTS)
        LIST_PUSH(&evidence->arena, evidence->attempts, *attempt);
}

static void leave_settings_to_failures(struct attempts *attempts)
{
    struct evidence *evidence = attempts->evidence;
    struct settings *copy = NULL;
    /* Past the limit, one slot holds the latest failure of any attempt. */
    size_t first = MIN(attempts->first_failure, evidence->failures.count - evidence->has_overflow);
    for (size_t i = first; i < evidence->failures.count; i++) {
        struct failure *failure = evidence->failures.items[i];
        struct arena *arena = evidence_arena_of(evidence, failure);
        if (!copy && !failure->settings) {
            copy = arena_alloc(arena, 1, sizeof *copy);
            settings_put_all(arena, copy, &evidence->settings);
        }
        failure->settings = failure->settings ? failure->settings : copy;
    }
    attempts->first_failure = evidence->failures.count;
}

static void forget_settings(struct settings *settings)
{
    size_t kept = 0;
    for (size_t i = 0; i < settings->count; i++)
        if (!fact_is_per_attempt(settings->items[i].name))
            settings->items[kept++] = settings->items[i];
    settings->count = kept;
}

/* Ends a suspicion either way. */
static void adopt_stated(struct attempts *attempts)
{
    struct evidence *evidence = attempts->evidence;
    settings_put_all(&evidence->arena, &evidence->settings, &attempts->stated);
    arena_free(&attempts->stated_arena);
    attempts->stated = (struct settings){0};
    attempts->suspicion = (struct suspicion){0};
}

/* A bar for the data, or a cell that only prints, is no attempt. */
static bool deserves_a_number(const struct attempts *attempts)
{
    const struct suspicion *suspicion = &attempts->suspicion;
    return has_trained(&attempts->progress) || has_failed(attempts) ||
           (suspicion->opening != OPENING_CELL && (suspicion->repeated || suspicion->changed));
}

static void begin_attempt(struct attempts *attempts)
{
    const struct suspicion *suspicion = &attempts->suspicion;
    bool same_process = suspicion->opening < OPENING_RUN;
    if (deserves_a_number(attempts)) {
        record_attempt(attempts);
        attempts->counts_from_0 |= attempts->progress.steps > 0;
        attempts->current =
            (struct attempt){.opening = suspicion->opening, .line = suspicion->line};
        bool had_failure = has_failed(attempts);
        leave_settings_to_failures(attempts);
        if (suspicion->opening == OPENING_PROCESS || (!same_process && suspicion->changed)) {
            gauges_end_process(attempts->gauges, suspicion->line, had_failure);
            attempts->process++;
        }
        if (suspicion->opening == OPENING_PROCESS && suspicion->restated)
            forget_settings(&attempts->evidence->settings);
    }
    attempts->restarts = same_process && !attempts->progress.interrupted
                             ? attempts->restarts + has_trained(&attempts->progress)
                             : 0;
    progress_reset(&attempts->progress);
    attempts->progress.resumed = suspicion->resumed;
    attempts->repeats_settings = false;
    attempts->updates = 0;
    adopt_stated(attempts);
}

/* A fold's banner says more than the training's own, and a new process more than either. */
static void suspect(struct attempts *attempts, enum opening opening, int64_t line)
{
    struct suspicion *suspicion = &attempts->suspicion;
    bool says_more = opening == OPENING_PROCESS || suspicion->opening == OPENING_RUN;
    if (!suspicion->line || (says_more && opening != OPENING_STAGE))
        suspicion->opening = opening;
    suspicion->line = suspicion->line ? suspicion->line : line;
}

static int64_t pace_ms(const struct attempts *attempts)
{
    int64_t last_ms = prefix_time_ms(progress_quote(&attempts->progress));
    return attempts->first_step_ms
               ? (last_ms - attempts->first_step_ms) / MAX(attempts->updates - 1, 1)
               : 0;
}

static bool is_other_process(const struct attempts *attempts, const struct progress_line *line)
{
    return lines_show_restart(progress_quote(&attempts->progress), line->text, PAUSE_MS,
                              pace_ms(attempts));
}

static bool confirms_suspicion(const struct attempts *attempts, enum turn turn)
{
    const struct suspicion *suspicion = &attempts->suspicion;
    bool is_new_run = suspicion->worded && suspicion->opening >= OPENING_RUN;
    if (turn == TURN_ON) /* only a run that was resumed counts on */
        return suspicion->opening == OPENING_CELL ||
               (suspicion->opening == OPENING_PROCESS && attempts->progress.interrupted) ||
               (suspicion->resumed && (is_new_run || suspicion->restated));
    return turn != TURN_NEXT_PASS || suspicion->worded || suspicion->changed;
}

/* Before training starts, a step or an epoch may be an argument, or part of a checkpoint's name. */
static bool is_mere_mention(const struct attempts *attempts, const struct progress_line *line)
{
    static struct regex mention = {
        .options = REGEX_NOCASE,
        .pattern =
            "Namespace\\(|\\b(?:load|resum|restor)(?:ed|ing) .{0,80}(?:checkpoint|ckpt|from)"};
    const struct progress *progress = &attempts->progress;
    return ((progress->steps < 0 && progress->epoch < 0) || attempts->suspicion.line) &&
           line->style != COUNTER_BAR && regex_test(&mention, line->text);
}

static void note_resumption(struct attempts *attempts)
{
    if (attempts->suspicion.line)
        attempts->suspicion.resumed = true;
    else
        attempts->progress.resumed = true;
}

static void weigh_turn(struct attempts *attempts, const struct progress_line *line,
                       int64_t line_number)
{
    struct progress *progress = &attempts->progress;
    enum turn turn = progress_turn(progress, line);
    bool starts_over = turn == TURN_BACK || turn == TURN_FIRST_EPOCH;
    if ((starts_over || progress->interrupted || attempts->suspicion.line) && turn != TURN_NONE &&
        is_other_process(attempts, line))
        suspect(attempts, OPENING_PROCESS, line_number);
    else if (starts_over)
        suspect(attempts, progress->interrupted ? OPENING_RUN : OPENING_STAGE, line_number);
    if (!attempts->suspicion.line || (turn == TURN_NONE && !attempts->suspicion.worded))
        return;
    if (turn == TURN_NONE && line->value > 1) /* a bar that is drawn again */
        return;
    if (!confirms_suspicion(attempts, turn)) {
        attempts->repeats_settings |= attempts->suspicion.restated > 0;
        adopt_stated(attempts);
        return;
    }
    attempts->suspicion.resumed |= turn == TURN_ON || (turn == TURN_FIRST_EPOCH && line->epoch > 1);
    /* A counter that merely falls may be one epoch's, so it says nothing of models left behind. */
    progress->interrupted |= turn == TURN_BACK && attempts->suspicion.opening == OPENING_STAGE;
    begin_attempt(attempts);
}

NOT_INLINE static enum progress_event
weigh_progress(struct attempts *attempts, const struct progress_line *line, int64_t line_number)
{
    if (line->activity == ACTIVITY_PREPARING)
        return PROGRESS_NONE;
    if (line->activity == ACTIVITY_LOADING_MODEL) {
        if (has_begun(attempts)) {
            suspect(attempts, OPENING_RUN, line_number);
            attempts->suspicion.worded = true;
        }
        return PROGRESS_NONE;
    }
    if (is_mere_mention(attempts, line)) {
        if (line->epoch > 0 && !str_has(line->text, "Namespace("))
            note_resumption(attempts);
        return PROGRESS_NONE;
    }
    if (line->activity == ACTIVITY_TRAINING)
        weigh_turn(attempts, line, line_number);
    else if (attempts->suspicion.worded)
        begin_attempt(attempts);
    else if (attempts->suspicion.line) /* an evaluation states its own batch */
        adopt_stated(attempts);
    if (attempts->updates++ == 0)
        attempts->first_step_ms = prefix_time_ms(line->text);
    return progress_follow(&attempts->progress, line, line_number);
}

enum progress_event attempts_add_progress(struct attempts *attempts,
                                          const struct progress_line *line, int64_t line_number)
{
    enum progress_event event = PROGRESS_NONE;
    if (line->activity == ACTIVITY_TRAINING && !attempts->suspicion.line &&
        attempts->progress.steps >= 0 &&
        progress_follow_routine(&attempts->progress, line, line_number, &event))
        attempts->updates++;
    else
        event = weigh_progress(attempts, line, line_number);
    attempts->current.raised &= event != PROGRESS_CONTINUED;
    return event;
}

void attempts_add_setting(struct attempts *attempts, const struct setting_rule *rule,
                          struct str value, int64_t line, bool after_failure)
{
    struct evidence *evidence = attempts->evidence;
    const char *name = rule->name ? rule->name : rule->rule.id;
    const struct setting *earlier = settings_find(&evidence->settings, name);
    bool resumes = same_name(name, "resumed");
    if (earlier && !resumes && !rule->at_start && !attempts->suspicion.line &&
        str_is(value, earlier->value))
        return; /* a library may name itself in every line */
    if ((resumes || (earlier && rule->at_start)) && has_begun(attempts) &&
        !attempts->repeats_settings) {
        suspect(attempts, OPENING_RUN, line);
        attempts->suspicion.restated += !settings_find(&attempts->stated, name);
        attempts->suspicion.changed |= earlier && !str_is(value, earlier->value);
    }
    if (resumes)
        note_resumption(attempts);
    struct origin at = {evidence->source, line};
    /* What is first said after a failure, as under a bug report's traceback, is about that run. */
    bool fills_gap = after_failure && !earlier && !attempts->suspicion.restated;
    if (attempts->suspicion.line && !fills_gap)
        settings_put(&attempts->stated_arena, &attempts->stated, name, value, at);
    else if (!earlier || !after_failure)
        settings_put(&evidence->arena, &evidence->settings, name, value, at);
}

static enum opening opening_of(const struct wording *wording)
{
    struct str facts = str_of(wording->facts);
    return str_has(facts, "starts_process") ? OPENING_PROCESS
           : str_has(facts, "starts_run")   ? OPENING_RUN
           : str_has(facts, "starts_trial") ? OPENING_TRIAL
           : str_has(facts, "next_cell")    ? OPENING_CELL
                                            : OPENING_STAGE;
}

static struct seen_sign see_sign(struct attempts *attempts, const struct wording *wording)
{
    for (size_t i = 0; i < attempts->signs_seen.count; i++)
        if (attempts->signs_seen.items[i].wording == wording)
            return attempts->signs_seen.items[i];
    struct seen_sign sign = {wording, opening_of(wording), .is_repeated = true};
    LIST_PUSH(attempts->scratch, attempts->signs_seen, sign);
    sign.is_repeated = false;
    return sign;
}

void attempts_add_boundary(struct attempts *attempts, const struct wording *wording,
                           struct sign_place place)
{
    int64_t line = place.line;
    struct seen_sign sign = see_sign(attempts, wording);
    enum opening opening = sign.opening;
    if (opening == OPENING_STAGE) { /* it ends a run, and starts none */
        attempts->progress.interrupted = true;
        return;
    }
    bool repeated = sign.is_repeated;
    if (place.rank > 0) /* every rank prints the banner, and some long after another has failed */
        return;
    /* Ranks start within seconds of each other. A later start follows one that got nowhere. */
    bool starts_again = opening == OPENING_PROCESS && repeated && attempts->start_ms &&
                        place.time_ms - attempts->start_ms > RANKS_START_WITHIN_MS;
    if (opening == OPENING_PROCESS)
        attempts->start_ms = place.time_ms;
    if (starts_again && attempts->suspicion.opening == OPENING_PROCESS)
        begin_attempt(attempts);
    if (!starts_again && !has_begun(attempts))
        return;
    /* A start-up line that is new to the log may be that of a second library in this process. */
    suspect(attempts,
            opening == OPENING_PROCESS && !repeated && !attempts->progress.interrupted ? OPENING_RUN
                                                                                       : opening,
            line);
    attempts->suspicion.worded = true;
    attempts->suspicion.repeated |= repeated;
}

static bool follows_long_pause(const struct attempts *attempts, struct str before)
{
    struct str step = progress_quote(&attempts->progress);
    for (int i = 0; attempts->first_step_ms && before.len && i < LINES_TO_A_STAMP; i++) {
        struct str line = lines_take_last(&before);
        if (prefix_time_ms(line))
            return lines_show_gap(step, line, LONG_PAUSE_MS, pace_ms(attempts));
    }
    return false;
}

static bool settle_suspicion(struct attempts *attempts)
{
    const struct suspicion *suspicion = &attempts->suspicion;
    bool is_new = suspicion->worded || suspicion->changed ||
                  suspicion->restated > !attempts->current.finished ||
                  suspicion->opening == OPENING_PROCESS;
    if (is_new)
        begin_attempt(attempts);
    else
        adopt_stated(attempts);
    return is_new;
}

bool attempts_meet_failure(struct attempts *attempts, struct str before, int64_t line)
{
    if (!attempts->progress.evaluating && follows_long_pause(attempts, before))
        suspect(attempts, OPENING_PROCESS, line);
    return settle_suspicion(attempts);
}

bool attempts_meet_traceback(struct attempts *attempts, struct str before, int64_t line)
{
    bool is_new = attempts_meet_failure(attempts, before, line);
    attempts->progress.interrupted = attempts->current.raised = true;
    attempts->traceback_line = line;
    return is_new;
}

void attempts_pass_traceback(struct attempts *attempts)
{
    if (attempts->traceback_line && attempts->suspicion.line >= attempts->traceback_line)
        adopt_stated(attempts);
}

struct position attempts_position(const struct attempts *attempts, struct arena *arena)
{
    const struct progress *progress = &attempts->progress;
    struct str quote = text_clip(progress_quote(progress), PROGRESS_QUOTE_BYTES - 1);
    bool shows_no_step =
        attempts->counts_from_0 && !progress->line && attempts->current.opening != OPENING_CELL;
    return (struct position){
        .attempt = attempts->evidence->attempt_count,
        .attempt_line = attempts->current.line,
        .process = attempts->process,
        .steps = shows_no_step ? 0 : progress_steps(progress),
        .epochs = progress_epochs(progress),
        .restarts = attempts->restarts,
        .evaluating = progress->evaluating,
        .at = {attempts->evidence->source, progress->line},
        .quote = progress->line ? arena_copy(arena, str_trim(quote)) : NULL,
    };
}

void attempts_close(struct attempts *attempts)
{
    const struct suspicion *suspicion = &attempts->suspicion;
    attempts->evidence->steps = attempts->progress.steps;
    if (suspicion->restated && (suspicion->repeated || suspicion->changed))
        begin_attempt(attempts);
    adopt_stated(attempts);
    record_attempt(attempts);
}
