#include "analyzers/job/stack.h"

#include <string.h>

#include "parser/evidence/authorship.h"

/* The operation is the one in the last few frames that are not a module's call plumbing. */
enum { OPERATION_DEPTH = 3 };

static bool name_matches(struct str text, const char *pattern)
{
    const char *name = text.ptr;
    if (pattern[0] != '*' && pattern[0] != name[0])
        return false;
    struct str core = str_of(pattern);
    bool open_start = str_starts(core, "*");
    bool open_end = str_ends(core, "*");
    core = str_slice(core, open_start, core.len - open_end);
    for (size_t at = 0; at + core.len <= text.len && (open_start || at == 0); at++)
        if ((open_end || at + core.len == text.len) && memcmp(name + at, core.ptr, core.len) == 0)
            return true;
    return false;
}

/* An empty list asks for nothing. */
static inline bool any_matches(const char *text, struct strings list,
                               bool (*matches)(struct str, const char *))
{
    struct str subject = str_of(list.count ? text : NULL);
    for (size_t i = 0; i < list.count; i++)
        if (matches(subject, list.items[i]))
            return true;
    return list.count == 0;
}

bool frame_matches(const struct frame_rule *rule, const struct frame *frame)
{
    return any_matches(frame->function, rule->functions, name_matches) &&
           any_matches(frame->file, rule->files, path_has) &&
           any_matches(frame->code, rule->code, str_has);
}

/* Whether a frame of the `outer` phase keeps its phase over an inner frame's. */
static bool encloses(enum phase outer, enum phase inner)
{
    if (inner == PHASE_FORWARD) /* recomputation, evaluation and tracing all call forward() */
        return outer == PHASE_BACKWARD || outer == PHASE_EVAL || outer == PHASE_GENERATE ||
               outer == PHASE_COMPILE;
    if (inner == PHASE_DATA) /* a hook moves a layer's inputs */
        return outer == PHASE_FORWARD;
    if (inner == PHASE_LOAD)
        return outer == PHASE_CHECKPOINT || outer == PHASE_OPTIMIZER || outer == PHASE_DATA;
    return inner == PHASE_CHECKPOINT && outer == PHASE_LOAD; /* loading reads a state_dict() too */
}

struct reading {
    enum phase phase;
    enum phase weak_phase;
    const struct frame_rule *operation;
    bool trains;
};

static void read_phase(struct reading *reading, const struct frame_rule *rule)
{
    if (rule->weak)
        reading->weak_phase = rule->phase;
    else if (!encloses(reading->phase, rule->phase))
        reading->phase = rule->phase;
}

/* A search "evaluates" a configuration, and a unit test "tests" it, by training it. */
static bool trains_within_evaluation(const struct job *job, const struct reading *reading,
                                     const struct frame_rule *rule)
{
    return reading->phase == PHASE_EVAL && str_is(str_of(rule->facts), "training") &&
           !job->facts.no_grad;
}

static void read_frame(struct job *job, const struct frame *frame, bool innermost,
                       struct reading *reading)
{
    for (size_t i = 0; i < rules_count(job->rules, SECTION_FRAMES); i++) {
        const struct frame_rule *rule = rules_at(job->rules, SECTION_FRAMES, i);
        if (!frame_matches(rule, frame))
            continue;
        /* A model in training may call its own predict(). */
        if (rule->phase == PHASE_EVAL && reading->phase == PHASE_FORWARD && job->facts.training)
            continue;
        if (rule->phase)
            read_phase(reading, rule);
        else if (trains_within_evaluation(job, reading, rule))
            reading->phase = PHASE_UNKNOWN;
        if (rule->tensor && innermost)
            job->tensor_site = rule->tensor;
        if (rule->operation && innermost)
            reading->operation = rule;
        if (!reading->trains || !str_has(str_of(rule->facts), "stack=comfyui"))
            facts_state_words(&job->facts, WITNESS_FRAME, rule->facts);
    }
}

static size_t first_innermost(const struct failure *failure)
{
    size_t index = failure->frames.count;
    for (int depth = 0; index > 0 && depth < OPERATION_DEPTH; index--)
        depth += !path_has(str_of(failure->frames.items[index - 1].file), "torch/nn/");
    return index;
}

static void read_platform(struct job *job, const struct frame *frame)
{
    bool drive_letter = is_letter(frame->file[0]) && frame->file[1] == ':' && frame->file[2] &&
                        strchr("/\\", frame->file[2]);
    if (drive_letter || strstr(frame->file, "\\site-packages\\"))
        facts_state(&job->facts, WITNESS_FRAME, "os", "windows");
}

/* An image generator's extension may train a model, and is then no inference. */
static bool is_training(const struct job *job)
{
    for (size_t r = 0; r < rules_count(job->rules, SECTION_FRAMES); r++) {
        const struct frame_rule *rule = rules_at(job->rules, SECTION_FRAMES, r);
        bool updates = rule->phase == PHASE_BACKWARD || rule->phase == PHASE_OPTIMIZER;
        for (size_t i = 0; updates && i < job->failure.frames.count; i++)
            if (frame_matches(rule, &job->failure.frames.items[i]))
                return true;
    }
    return false;
}

void stack_read(struct job *job)
{
    const struct failure *failure = &job->failure;
    struct reading reading = {.trains = is_training(job)};
    size_t innermost = first_innermost(failure);
    for (size_t i = 0; i < failure->frames.count; i++) {
        const struct frame *frame = &failure->frames.items[i];
        read_frame(job, frame, i >= innermost, &reading);
        read_platform(job, frame);
        job->where = frame_author(str_of(frame->file)) == AUTHOR_USER ? frame : job->where;
    }
    if (failure->operation)
        read_frame(job, &(struct frame){.file = "<op>", .function = "", .code = failure->operation},
                   true, &reading);
    /* A trace's spans know nothing of evaluation, so its "forward" yields to the frames. */
    bool stated = failure->phase && !encloses(reading.phase, failure->phase);
    job->phase = stated ? failure->phase : reading.phase ? reading.phase : reading.weak_phase;
    bool in_model = job->phase == PHASE_UNKNOWN || job->phase == PHASE_FORWARD;
    if (in_model && failure->position.evaluating && !job->facts.training)
        job->phase = PHASE_EVAL;
    /* By custom, inference() is where a TensorFlow 1 script builds the model that it trains. */
    else if (job->phase == PHASE_EVAL && job->failure.framework == FRAMEWORK_TENSORFLOW &&
             job->facts.named_inference && !job->facts.keras)
        job->phase = PHASE_FORWARD;
    job->operation = reading.operation ? reading.operation->operation : failure->operation;
    job->facts.op = reading.operation ? reading.operation->rule.id : NULL;
}
