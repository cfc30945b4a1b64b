#include "analyzers/job/submission.h"

#include "parser/evidence/authorship.h"

enum { MOST_COUNT = 1000000, MOST_SECONDS = 1000000000 };

bool is_fact_of_submission(const char *name)
{
    return str_starts(str_of(name), "job_");
}

/* A table, then a tracker's files and the script, then the rank that died, then the other logs. */
static int trust_of(const struct diagnosis *run, const struct evidence *source)
{
    if (source->kind == SOURCE_JOB || source->kind == SOURCE_CONFIG)
        return source->kind == SOURCE_JOB ? 4 + (source == run->own_source) : 3;
    return run->own_source && source->rank == run->own_source->rank
               ? 1 + (source == run->own_source)
               : 0;
}

/* A script that prints its own record does so as it starts. */
static bool is_stale(const struct evidence *source, const char *name)
{
    const struct setting *state = source->kind == SOURCE_LOG && word_is(name, "job_time")
                                      ? evidence_setting(source, "job_state")
                                      : NULL;
    return state && word_is(state->value, "RUNNING");
}

/* A table cuts a long value, and marks that with a plus. */
static const char *stated(const struct diagnosis *run, const char *name)
{
    const char *best = NULL;
    int best_trust = INT32_MIN;
    for (size_t i = 0; i < run->source_count; i++) {
        const struct setting *setting = evidence_setting(run->sources[i], name);
        if (!setting || is_stale(run->sources[i], name))
            continue;
        struct str value = str_of(setting->value);
        bool is_task = word_is(name, "job_id") && str_has(value, "_");
        int trust = trust_of(run, run->sources[i]) + 8 * is_task - 16 * str_ends(value, "+");
        if (trust > best_trust) {
            best = setting->value;
            best_trust = trust;
        }
    }
    return best;
}

static const char *either(const char *preferred, const char *fallback)
{
    return preferred ? preferred : fallback;
}

/* "billing=8,cpu=8,gres/gpu:a100=2,gres/gpu=2,mem=64G,node=1". A cut one loses its last figure. */
static struct str resource(const struct diagnosis *run, const char *key)
{
    for (struct str rest = str_of(stated(run, "job_resources")); rest.len;) {
        struct str value = str_cut(&rest, ',');
        if (str_is(str_cut(&value, '='), key) && !str_ends(value, "+"))
            return value;
    }
    return str_of("");
}

static int64_t count_in(struct str text)
{
    int64_t count = 0;
    return str_to_int(text, &count) && count <= MOST_COUNT ? count : -1;
}

static int64_t count_stated(const struct diagnosis *run, const char *resource_key, const char *name)
{
    int64_t count = count_in(resource(run, resource_key));
    return count >= 0 ? count : count_in(str_of(stated(run, name)));
}

/* "2405.7", "02:10:44" or "1-02:10:44" */
static int64_t seconds_in(struct str text)
{
    double part = 0;
    double hours = str_has(text, "-") && str_to_double(str_cut(&text, '-'), &part) ? 24 * part : 0;
    double seconds = text.len ? 0 : -1;
    while (text.len && seconds >= 0)
        seconds = str_to_double(str_cut(&text, ':'), &part) ? 60 * seconds + part : -1;
    return seconds >= 0 && seconds + 3600 * hours < MOST_SECONDS ? (int64_t)(seconds + 3600 * hours)
                                                                 : -1;
}

/* To Slurm, 0 is all of the node. */
static struct figure limit_in(struct str text, double factor)
{
    struct figure size = size_parse(text, SIZE_MIB);
    return size.bytes && factor > 0 ? figure_of(BASIS_STATED, (double)size.bytes * factor)
                                    : (struct figure){0};
}

/* "node[01-04]" are several, but how many is then not read. */
static int64_t node_count(const struct diagnosis *run)
{
    int64_t nodes = count_stated(run, "node", "job_nodes");
    return nodes > 0 ? nodes : strpbrk(str_of(run->submission.node).ptr, "[,") ? -1 : 1;
}

static void read_resources(struct diagnosis *run)
{
    struct submission *job = &run->submission;
    int64_t nodes = node_count(run);
    int64_t node_gpus = count_in(str_of(stated(run, "job_node_gpus")));
    double share = 1 / (double)nodes;
    job->gpus = count_stated(run, "gres/gpu", "job_gpus");
    if (job->gpus < 0 && node_gpus >= 0 && nodes > 0)
        job->gpus = node_gpus * nodes;
    const struct figure limits[] = {
        limit_in(resource(run, "mem"), share),
        limit_in(str_of(stated(run, "job_memory")), share),
        limit_in(str_of(stated(run, "job_node_memory")), 1),
        limit_in(str_of(stated(run, "job_cpu_memory")),
                 share * (double)MAX(count_stated(run, "cpu", "job_cpus"), 0)),
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        job->memory_limit = figure_or(job->memory_limit, limits[i]);
    job->memory_peak = size_parse(str_of(stated(run, "job_memory_peak")), 1);
}

static size_t count_facts(const struct diagnosis *run)
{
    size_t count = 0;
    for (size_t s = 0; s < run->source_count; s++)
        for (size_t i = 0; i < run->sources[s]->settings.count; i++)
            count += is_fact_of_submission(run->sources[s]->settings.items[i].name);
    return count;
}

void submission_read(struct diagnosis *run)
{
    struct submission *job = &run->submission;
    *job = (struct submission){.seconds = -1, .gpus = -1, .gpu_seconds = -1};
    /* Most logs state nothing but the id in their name. */
    job->id = stated(run, "job_id");
    job->scheduler = job->id ? "slurm" : NULL;
    if (count_facts(run) == (job->id != NULL))
        return;
    const char *array = stated(run, "job_array");
    const char *task = stated(run, "job_task");
    const char *slurm_id =
        array && task ? arena_printf(&run->arena, "%s_%s", array, task) : job->id;
    const char *pod = stated(run, "job_pod");
    job->scheduler = slurm_id ? "slurm" : pod ? "kubernetes" : NULL;
    job->id = either(slurm_id, either(pod, stated(run, "job_tracker")));
    if (run->sources[0]->kind == SOURCE_MONITOR)
        job->id = either(job->id, stated(run, "job_label"));
    job->name = stated(run, "job_name");
    job->user = stated(run, "job_user");
    job->node = stated(run, "job_node");
    job->program = stated(run, "job_program");
    job->started = stated(run, "job_started");
    job->seconds = seconds_in(str_of(stated(run, "job_time")));
    read_resources(run);
}

void submission_add_facts(struct job *job)
{
    const struct submission *submission = &job->run->submission;
    struct figure limit = submission->memory_limit;
    if (job->facts.ram && !job->facts.shared_memory)
        limit = figure_or(limit, job_amount(job, AMOUNT_LIMIT));
    job->facts.scheduler = either(job->facts.scheduler, submission->scheduler);
    /* It goes into a command. */
    if (submission->id && submission->id[strspn(submission->id, "0123456789_")] == '\0')
        job->facts.slurm_id = submission->id;
    job->facts.ram_limit = limit;
    job->facts.next_ram_gib = (limit.bytes + limit.bytes / 2 + SIZE_GIB - 1) / SIZE_GIB;
}

/* What a later attempt went on from is no ending. */
static const struct setting *ending_of(const struct evidence *source, const char *name)
{
    const struct setting *sign =
        source->kind == SOURCE_CONFIG ? NULL : evidence_setting(source, name);
    bool is_past = sign && source->kind == SOURCE_LOG && source->attempts.count &&
                   sign->at.line < LIST_LAST(source->attempts)->line;
    if (sign && word_is(name, "job_state") &&
        !word_is(sign->value,
                 "FAILED|TIMEOUT|NODE_FAIL|BOOT_FAIL|DEADLINE|Error|Failed|CrashLoopBackOff|"
                 "Evicted|DeadlineExceeded|Init:Error|Init:CrashLoopBackOff"))
        return NULL;
    return is_past ? NULL : sign;
}

static const struct setting *bad_ending(const struct diagnosis *run)
{
    static const char *const most_telling_first[] = {"job_error", "job_stop", "job_state"};
    for (size_t n = 0; n < COUNT_OF(most_telling_first); n++) {
        for (size_t i = 0; i < run->source_count; i++) {
            const struct setting *sign = ending_of(run->sources[i], most_telling_first[n]);
            if (sign)
                return sign;
        }
    }
    return NULL;
}

/* A table that has the job still running, or cancelled, knows better than a bar that reached its
 * end. */
static bool has_finished(const struct diagnosis *run)
{
    const char *state = stated(run, "job_state");
    for (size_t i = 0; i < run->source_count; i++) {
        const struct evidence *source = run->sources[i];
        bool is_denied = source->kind == SOURCE_JOB && state;
        if (is_denied || word_is(state, "COMPLETED"))
            return word_is(state, "COMPLETED|Completed|Succeeded");
    }
    for (size_t i = 0; i < run->source_count; i++)
        if (run->sources[i]->attempts.count && LIST_LAST(run->sources[i]->attempts)->finished)
            return true;
    return false;
}

static const char *program_in(const struct failure *failure)
{
    for (size_t i = 0; i < failure->frames.count; i++)
        if (frame_author(str_of(failure->frames.items[i].file)) == AUTHOR_USER)
            return failure->frames.items[i].file;
    return NULL;
}

/* Where nothing states them, the log's timestamps and its ranks give the least that they can be. */
static int64_t gpu_seconds_lost(const struct job *job)
{
    const struct submission *submission = &job->run->submission;
    int64_t seconds = submission->seconds >= 0
                          ? submission->seconds
                          : seconds_in(str_of(stated(job->run, "job_logged_time")));
    int64_t seen = MAX(MIN(job->facts.world_size, MOST_COUNT), job->failure.rank + 1);
    int64_t gpus = submission->gpus >= 0               ? submission->gpus
                   : job->failure.memory == MEMORY_GPU ? MAX(seen, 1)
                                                       : -1;
    return seconds >= 0 && gpus >= 0 ? seconds * MIN(gpus, MOST_COUNT) : -1;
}

void submission_conclude(struct diagnosis *run, const struct job *job)
{
    struct submission *submission = &run->submission;
    const struct setting *bad = bad_ending(run);
    if (job)
        submission->program = either(program_in(&job->failure), submission->program);
    if (job && run->status <= STATUS_POSSIBLE_OOM)
        submission->gpu_seconds = gpu_seconds_lost(job);
    if (run->status == STATUS_OOM) {
        submission->outcome = OUTCOME_OOM;
    } else if (bad) {
        submission->outcome = OUTCOME_FAILED;
        submission->error = bad->value;
    } else if (run->status != STATUS_POSSIBLE_OOM && has_finished(run)) {
        submission->outcome = OUTCOME_FINISHED;
    }
}
