#include "analyzers/remedy/remedy_facts.h"

#include "analyzers/measure/ledger.h"
#include "analyzers/measure/request.h"

static void add_sizes(struct job *job)
{
    const struct ledger *ledger = &job->ledger;
    job->facts.requested = ledger->requested;
    job->facts.capacity = ledger->capacity;
    job->facts.allocated = ledger->rows[ROW_ALLOCATED];
    job->facts.cached = ledger->rows[ROW_CACHED];
    job->facts.outside = ledger->rows[ROW_OUTSIDE];
    job->facts.others = ledger->rows[ROW_OTHERS];
    job->facts.free = ledger->rows[ROW_FREE];
    job->facts.limit = job_amount(job, AMOUNT_LIMIT);
    job->facts.above_limit = figure_difference(ledger->capacity, job_amount(job, AMOUNT_LIMIT));
    job->facts.least_need = figure_or(job_need(job), job_amount(job, AMOUNT_NEEDED));
    if (job_amount(job, AMOUNT_PRIVATE_POOLS).bytes > 256 * SIZE_MIB)
        job->facts.graph_pools = job_amount(job, AMOUNT_PRIVATE_POOLS);
    double parameters = (double)job->facts.trainable_parameters;
    if (parameters > 0)
        job->facts.adam_state = figure_of(BASIS_GUESSED, parameters * 8);
}

static void add_comparisons(struct job *job)
{
    struct facts *facts = &job->facts;
    const struct ledger *ledger = &job->ledger;
    /* The driver never hands out its last few MiB. */
    const struct figure driver_slack = {BASIS_GUESSED, 20 * SIZE_MIB};
    struct figure room = ledger_room(job);
    double request_share = share_of(ledger->requested, ledger->capacity);
    bool was_short = share_of(ledger->requested, room) > 1 || (known(room) && room.bytes == 0);
    facts->request_small |= request_share < 0.02 ||
                            (known(ledger->requested) && ledger->requested.bytes <= 20 * SIZE_MIB &&
                             !(request_share > 0.1));
    facts->request_large |= request_share > 0.2;
    facts->request_over_usable |=
        share_of(ledger->requested, figure_sum(room, job_amount(job, AMOUNT_RESERVED))) > 1;
    facts->request_absurd |= request_share > 4 || ledger->requested.bytes > 512 * SIZE_GIB ||
                             request_is_square(job) ||
                             (!known(ledger->capacity) &&
                              share_of(ledger->requested, ledger->rows[ROW_ALLOCATED]) > 1000);
    facts->whole_dataset |= request_is_dataset(job);
    facts->cache_too_small |=
        was_short && (share_of(ledger->requested, figure_sum(room, ledger->rows[ROW_CACHED])) > 1 ||
                      share_of(ledger->rows[ROW_CACHED], job_amount(job, AMOUNT_RESERVED)) < 0.025);
    facts->alone_on_device |= share_of(ledger->rows[ROW_OTHERS], ledger->capacity) < 0.02;
    facts->siblings |= ledger->others_are_siblings;
    facts->free_exceeds_request |=
        share_of(figure_sum(ledger->requested, driver_slack), room) <= 1 &&
        job->facts.flushes_cache;
    facts->pool_full |= share_of(job_need(job), ledger->capacity) > 1;
}

/* Cards of 6 GiB and less drive a desktop and come one to a machine. Under 4, little fits at all.
 */
static void add_card_class(struct job *job)
{
    struct figure capacity = job->ledger.capacity;
    bool is_card = known(capacity) && job->failure.framework == FRAMEWORK_PYTORCH &&
                   job->failure.memory == MEMORY_GPU;
    job->facts.small_card |= is_card && capacity.bytes <= 6 * SIZE_GIB;
    job->facts.tiny_card |= is_card && capacity.bytes <= 3 * SIZE_GIB;
}

/* What the figures hint at where the frames say little. */
static void add_hints(struct job *job)
{
    struct facts *facts = &job->facts;
    const struct ledger *ledger = &job->ledger;
    double fill = share_of(ledger->rows[ROW_ALLOCATED], ledger->capacity);
    /* A step frees tensors as it goes, and so leaves a cache. Loading frees nothing, and only
     * loading goes on far past the card where the driver spills into RAM. */
    bool nothing_freed = share_of(ledger->rows[ROW_CACHED], ledger->rows[ROW_ALLOCATED]) < 0.001;
    facts->weights_fill |= job->facts.request_small && job->phase == PHASE_UNKNOWN &&
                           !job->facts.late && !job->facts.training &&
                           ((nothing_freed && fill > 0.9) || fill > 1.5);
    facts->request_sizable |= share_of(ledger->requested, ledger->capacity) > 0.1;
    /* [1,1,in,out] is a convolution's kernel. */
    struct str shape = str_of(job->failure.wording ? job->failure.shape : NULL);
    bool leads_with_batch =
        str_count(shape, ',') >= 3 && !str_starts(shape, "1,1,") && !job->facts.whole_dataset;
    facts->single_sample = leads_with_batch && str_starts(shape, "1,");
    facts->several_samples = leads_with_batch && !facts->single_sample;
}

/* What the user can change: a Trainer's arguments, code of their own, or only an application's
 * options. */
static void add_kind_of_job(struct job *job)
{
    struct facts *facts = &job->facts;
    facts->no_code |=
        word_is(job->facts.stack, "vllm|sglang|comfyui|llama.cpp|sd.cpp") && !facts->vllm_in_python;
    facts->image_generation |= word_is(job->facts.stack, "comfyui");
    facts->inference |= job->facts.no_code || job->phase == PHASE_GENERATE;
    /* Hand-written loops print the Trainer's banner too, so frames without it outweigh that. */
    facts->trainer |= word_is(job->facts.stack, "hf") && !job->failure.frames.count;
    facts->transformers |= job->facts.trainer;
    facts->training |= word_is(job->facts.script, "training") && !job->facts.inference;
    facts->training |=
        word_is(job->facts.stack, "hf") && !job->facts.inference && job->phase != PHASE_EVAL;
    facts->likely_inference |= word_is(job->facts.script, "inference") && !job->facts.training;

    facts->shares_engine |= facts->training && word_is(facts->stack, "vllm|sglang");

    /* Only 2.1 misspells "capacity". */
    struct str version = str_of(facts->torch_version);
    str_cut(&version, '.');
    struct str minor = str_cut(&version, '.');
    facts->torch_before_2_3 |= job->facts.torch_before_2_1 || str_is(minor, "1") ||
                               str_is(minor, "2") ||
                               str_has(str_of(job->failure.message), "capacty");
}

/* Halves until it is under the ceiling, so that batch x accumulation stays what it was. */
static void add_batches(struct job *job)
{
    int64_t batch = job->facts.batch;
    int64_t ceiling = ledger_batch_ceiling(job);
    int64_t next = batch / 2;
    while (ceiling && next > ceiling)
        next /= 2;
    job->facts.next_batch = next;
    if (next > 0)
        job->facts.next_accumulation = MIN(MAX(job->facts.accumulation, 1), INT32_MAX) *
                                       MIN((batch + next - 1) / next, INT32_MAX);
    job->facts.next_eval_batch = job->facts.eval_batch / 2;
    job->facts.next_token_budget = job->facts.token_budget / 2;
    job->facts.next_length = job->facts.sequence_length / 2;
    job->facts.next_image_size = job->facts.image_size * 3 / 4 / 32 * 32;
}

/* A share of the device to give an inference server, in the direction that its message calls for.
 */
static void add_serving_budget(struct job *job)
{
    double now = 0.9;
    job->facts.advised = job->failure.advised;
    /* Beside a trainer the share is anything from 0.3 up, so a guess could move it the wrong way.
     */
    if (!str_to_double(str_of(job->facts.memory_utilization), &now) && job->facts.shares_engine)
        return;
    double free_share = share_of(job->ledger.rows[ROW_FREE], job->ledger.capacity);
    int lower =
        (int)(100 * (word_is(job->facts.budget, "lower") && free_share < now ? free_share - 0.02
                                                                             : MIN(now, 1) - 0.1) +
              0.01);
    if (lower >= 10)
        job->facts.lower_share = arena_printf(job->arena, "0.%02d", lower);
    job->facts.higher_share = now < 0.85 ? "0.90" : now < 0.945 ? "0.95" : NULL;
    if (job->facts.shares_engine && now < 0.8)
        job->facts.higher_share = arena_printf(job->arena, "%.2f", now + 0.1);
}

void remedy_facts_add_growth(struct facts *facts, const struct diagnosis *run,
                             const struct growth *growth)
{
    facts->flat |= growth->deciding.direction == TREND_FLAT;
    if (growth->deciding.direction != TREND_GROWING)
        return;
    if (!growth->deciding.series->unit_guessed)
        facts->growth = (struct figure){BASIS_DERIVED, growth->deciding.rise_bytes};
    facts->growing = true;
    const struct holder *fastest = NULL;
    for (size_t i = 0; run->holdings_source && i < run->holdings_source->holdings.sites.count;
         i++) {
        const struct holder *site = &run->holdings_source->holdings.sites.items[i];
        fastest = site->bytes_per_step > (fastest ? fastest->bytes_per_step : 0) ? site : fastest;
    }
    facts->leak_site = fastest ? fastest->name : NULL;
}

void remedy_facts_add(struct job *job)
{
    struct facts *facts = &job->facts;
    facts->early |= job->timing == TIMING_EARLY;
    facts->late |= job->timing == TIMING_LATE;
    facts->rebuilt |= job->failure.position.restarts >= 2;
    if (!facts->gpus && (job->failure.rank > 0 || job->failure.device > 0))
        facts->gpus = "many";
    add_kind_of_job(job);
    add_sizes(job);
    add_comparisons(job);
    add_card_class(job);
    add_hints(job);
    add_batches(job);
    add_serving_budget(job);
    if (job->growth)
        remedy_facts_add_growth(facts, job->run, job->growth);
}
