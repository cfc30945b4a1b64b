#include "analyzers/code/code.h"

#include <inttypes.h>

#include "analyzers/code/fault/faults.h"
#include "analyzers/code/locate.h"
#include "analyzers/code/walk/walk.h"
#include "analyzers/fit/changes.h"
#include "base/text.h"

enum { FAULTS_LISTED = 4, CODE_BYTES = 200 };

static struct code_place place_of(const struct node *node)
{
    return (struct code_place){node->script->root->folder, node->script->path, node->line};
}

static struct str first_line(struct str text)
{
    return text_clip(str_trim(str_cut(&text, '\n')), CODE_BYTES);
}

static struct mend mend_of(struct edits *edits, int line)
{
    if (!edits_hold(edits))
        return (struct mend){0};
    bool is_notebook = edits->script->is_notebook;
    return (struct mend){edits_mended(edits, line), is_notebook ? NULL : edits_diff(edits),
                         edits->script->root->folder};
}

static void list_fault(struct job *job, struct suspect *suspect)
{
    const struct node *node = suspect->node;
    LIST_PUSH(job->arena, job->code.faults,
              (struct fault){.kind = suspect->kind,
                             .at = place_of(node),
                             .code = arena_copy(job->arena,
                                                first_line(script_lines(node->script, node->text))),
                             .mark = arena_copy(job->arena, first_line(node->text)),
                             .text = suspect->text,
                             .is_heavy = suspect->is_heavy,
                             .mend = mend_of(&suspect->edits, node->line)});
}

static void state_fault(struct job *job, const struct fault *fault)
{
    struct facts *facts = &job->facts;
    bool is_kept = fault->kind == FAULT_KEPT_GRAPH || fault->kind == FAULT_KEPT_ON_DEVICE;
    const char *place = arena_printf(job->arena, "%s:%" PRId64, fault->at.file, fault->at.line);
    const char **fact = is_kept ? (fault->is_heavy ? &facts->code_keeps : &facts->code_keeps_little)
                        : fault->kind == FAULT_EVAL_WITH_GRAD  ? &facts->code_has_gradients
                        : fault->kind == FAULT_LOAD_TO_DEVICE  ? &facts->code_loads
                        : fault->kind == FAULT_REBUILD_IN_LOOP ? &facts->code_rebuilds
                                                               : &facts->code_takes_all;
    *fact = *fact ? *fact : place;
    facts->whole_dataset |= fault->kind == FAULT_WHOLE_DATASET;
}

static void state_work(struct job *job, const struct inquiry *inquiry)
{
    const struct trail *trail = inquiry->trail;
    const struct value *call = inquiry->model_call;
    struct facts *facts = &job->facts;
    const struct span *loop = trail->crash_loop;
    bool is_guarded = trail->guarded && call && !has(call, IS_GRAPHED);
    bool evaluates =
        facts->code_has_gradients || (call && !has(call, IS_GRAPHED) &&
                                      trail->spans.items[0]->trains && !(loop && loop->trains));
    if (evaluates && (job->phase == PHASE_FORWARD || job->phase == PHASE_UNKNOWN))
        job->phase = PHASE_EVAL;
    facts->no_grad |= is_guarded;
    facts->needs_gradients = call && call->backward_in;
    facts->half_precision |= trail->autocast;
    facts->checkpointing |= trail->checkpointing;
    facts->loop_is_clean = loop && loop->node && (loop->trains || loop->feeds_model) &&
                           !trail->is_partial && !facts->code_keeps && !facts->code_rebuilds;
}

/* What the log states wins. A default of 1 is no proof that the batch cannot be lowered. */
static void state_batch(struct job *job, struct trail *trail)
{
    const struct value *literal = batch_find(trail, job->phase == PHASE_EVAL);
    int64_t *stated = job->phase == PHASE_EVAL ? &job->facts.eval_batch : &job->facts.batch;
    int64_t size = 0;
    if (!literal || !str_to_int(literal->text, &size))
        return;
    job->code.batch = literal->node;
    job->code.batch_is_default = has(literal, IS_DEFAULT);
    if (!*stated && (size > 1 || !has(literal, IS_DEFAULT)))
        *stated = size;
    job->code.batch_size = size == *stated ? size : 0;
    job->facts.batch_in_code = *stated > 1;
}

static void list_what_was_read(struct job *job, const struct checkout *checkout,
                               const struct location *location)
{
    const struct script *stranger = location->stranger;
    for (size_t i = 0; location->sites.count && i < checkout->scripts.count; i++)
        LIST_PUSH(job->arena, job->code.read,
                  (struct code_place){checkout->scripts.items[i]->root->folder,
                                      checkout->scripts.items[i]->path, 0});
    if (stranger)
        job->code.note =
            arena_printf(job->arena,
                         stranger->outline ? "%s%s has changed since the run: it lacks the "
                                             "traceback's line, so nothing is claimed from it"
                                           : "%s%s does not parse, so nothing is claimed from it",
                         stranger->root->folder, stranger->path);
    else if (checkout->refusal)
        job->code.note = checkout->refusal;
    else if (checkout->options->folders.count && !location->sites.count)
        job->code.note = job->failure.frames.count
                             ? "No file of the traceback was found beneath --source"
                             : "The log has no traceback to look up in --source";
}

static bool one_step_is_large(const struct job *job)
{
    enum { FIRST_STEPS = 2 };
    const double large_share = 0.05;
    int64_t steps = job->failure.position.steps;
    return steps <= FIRST_STEPS && share_of(job_amount(job, AMOUNT_REQUESTED),
                                            job_amount(job, AMOUNT_CAPACITY)) > large_share;
}

void code_read(struct job *job, const struct source_options *options)
{
    if (!options || options->is_off)
        return;
    struct checkout checkout = {job->arena, options, .refusal = NULL};
    struct location location = locate_frames(&checkout, &job->failure, job->run->own_source);
    struct trail *trail = location.sites.count && job->failure.memory == MEMORY_GPU
                              ? walk_code(&checkout, location.sites)
                              : NULL;
    list_what_was_read(job, &checkout, &location);
    for (size_t i = 0; i < location.sites.count; i++)
        trail = location.sites.items[i].statement->script == location.stranger ? NULL : trail;
    if (!trail || !trail->crash)
        return;
    struct inquiry inquiry = faults_find(trail, one_step_is_large(job));
    for (size_t i = 0; i < inquiry.suspects.count && job->code.faults.count < FAULTS_LISTED; i++) {
        if (inquiry.suspects.items[i].node->script == location.stranger)
            continue;
        list_fault(job, &inquiry.suspects.items[i]);
        state_fault(job, LIST_LAST(job->code.faults));
    }
    state_work(job, &inquiry);
    state_batch(job, trail);
}

/* Halving a batch hides a leak, and does nothing for a model that is too large. */
static bool batch_is_to_blame(const struct verdict *verdict)
{
    const double *probabilities = verdict->weighing.probabilities;
    return probabilities[CAUSE_LEAK] + probabilities[CAUSE_EVAL_WITH_GRAD] +
               probabilities[CAUSE_MODEL_TOO_LARGE] <
           0.5;
}

static void place_batch(const struct job *job, const struct verdict *verdict, struct advice *advice)
{
    const struct node *literal = job->code.batch;
    int64_t next = job->phase == PHASE_EVAL ? job->facts.next_eval_batch : job->facts.next_batch;
    int64_t fitted = change_good_count(job, advice->id);
    next = fitted && fitted < job->code.batch_size ? fitted : next;
    advice->at = place_of(literal);
    if (!job->code.batch_size || !next)
        return;
    struct edits edits = {.arena = job->arena};
    edit_replace(&edits, literal->script, literal->name,
                 arena_printf(job->arena, "%" PRId64, next));
    struct mend mend = mend_of(&edits, literal->line);
    advice->changes = arena_printf(
        job->arena, "the batch from %" PRId64 " to %" PRId64 "%s", job->code.batch_size, next,
        job->code.batch_is_default ? " (a default: a value given at launch still wins)" : "");
    advice->mend = batch_is_to_blame(verdict) ? mend : (struct mend){0};
    if (!advice->setting || fitted) {
        advice->snippet = mend.lines;
        advice->language = literal->script->outline->kind == NODE_BLOCK ? "python" : "yaml";
    }
}

void code_advise(const struct job *job, struct verdict *verdict)
{
    verdict->code = job->code;
    for (size_t i = 0; i < verdict->remedies.list.count; i++) {
        struct advice *advice = &verdict->remedies.list.items[i];
        const struct fault *fault = job_fault_for(job, advice->id);
        if (fault) {
            advice->at = fault->at;
            advice->mend = fault->mend;
            advice->snippet = fault->mend.lines ? fault->mend.lines : advice->snippet;
        } else if (job->code.batch && !advice->at.file &&
                   word_is(advice->id, "reduce-batch|reduce-eval-batch")) {
            place_batch(job, verdict, advice);
        }
    }
}
