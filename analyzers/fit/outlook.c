#include "analyzers/fit/outlook.h"

#include <math.h>

#include "analyzers/measure/ledger.h"

/* The state may take this much of a card, if a step is to have room beside it. */
#define STATE_SHARE 0.75
/* Of all parameters, at rank 16. */
#define ADAPTER_SHARE 0.005

enum step { STEP_8_BIT_ADAM = 1, STEP_16_BITS = 2, STEP_ADAPTERS = 4, STEP_4_BITS = 8 };

static double floor_after(struct plan plan, unsigned steps)
{
    if (steps & STEP_16_BITS && plan.weight_bytes == 4) {
        plan.weight_bytes = plan.gradient_bytes = 2;
        plan.optimizer_bytes = fmin(plan.optimizer_bytes, 4);
    }
    if (steps & STEP_8_BIT_ADAM)
        plan.optimizer_bytes = fmin(plan.optimizer_bytes, BYTES_OF_8_BIT_ADAM);
    if (steps & STEP_ADAPTERS && plan.trained > ADAPTER_SHARE * plan.parameters)
        plan.trained = plan.adapters = ADAPTER_SHARE * plan.parameters;
    if (steps & STEP_4_BITS)
        plan.quantized_bytes = BYTES_IN_4_BITS;
    return plan_floor(&plan);
}

static struct figure saving(const struct plan *plan, double floor_bytes)
{
    double bytes = plan_floor(plan) - floor_bytes;
    return bytes > 0 ? figure_of(BASIS_DERIVED, bytes) : (struct figure){0};
}

static const char *smallest_gpu(const struct job *job, double floor_bytes)
{
    const struct gpu_rule *best = NULL;
    for (size_t i = 0; i < rules_count(job->rules, SECTION_GPUS); i++) {
        const struct gpu_rule *gpu = rules_at(job->rules, SECTION_GPUS, i);
        if (floor_bytes <= STATE_SHARE * gpu->mib * (double)SIZE_MIB &&
            (!best || gpu->mib < best->mib))
            best = gpu;
    }
    return best ? best->rule.about : NULL;
}

void outlook_add_facts(struct job *job, const struct model *model)
{
    struct facts *facts = &job->facts;
    const struct plan *plan = &model->plan;
    struct figure rest = job->ledger.parts[PART_REST];
    bool is_step =
        job->phase == PHASE_FORWARD || job->phase == PHASE_BACKWARD || job->phase == PHASE_EVAL;
    if (known(rest) && is_step && !facts->growing)
        facts->half_activations =
            figure_of(BASIS_GUESSED, (double)figure_sum(rest, job->ledger.requested).bytes / 2);
    if (!known(facts->floor) || model->may_be_quantized)
        return;
    struct plan sharded = *plan;
    sharded.shards = (double)MAX(MAX(facts->world_size, facts->gpu_count), 1);
    sharded.stage = 3;
    facts->optimizer_saving = saving(plan, floor_after(*plan, STEP_8_BIT_ADAM));
    facts->trained_state = saving(plan, floor_after(*plan, STEP_ADAPTERS));
    facts->precision_saving =
        saving(plan, floor_after(*plan, plan->weight_bytes == 4          ? STEP_16_BITS
                                        : plan->trained > plan->adapters ? 0
                                                                         : STEP_4_BITS));
    facts->sharding_saving = sharded.shards > 1 && plan->layer_shares == 1
                                 ? saving(plan, plan_floor(&sharded))
                                 : (struct figure){0};
    facts->fitting_gpu = smallest_gpu(job, (double)facts->floor.bytes);
}

/* The request is only the least that was missing. So a remedy is enough only where all that is
 * missing is known: a floor beyond the device, or a leak that was measured. */
void outlook_judge(const struct job *job, const struct remedy *remedy, struct advice *advice)
{
    const struct facts *facts = &job->facts;
    double frees = facts_number(facts, str_of(remedy->frees_about));
    if (!(frees > 0))
        return;
    advice->frees_bytes = figure_of(BASIS_DERIVED, frees);
    double capacity = (double)job->ledger.capacity.bytes;
    bool shrinks_state = word_is(remedy->frees_about,
                                 "optimizer_saving|trained_state|precision_saving|sharding_saving");
    if (facts->floor_exceeds && shrinks_state) {
        /* Each of these has a form that frees more than its usual one. */
        double most = word_is(remedy->frees_about, "optimizer_saving")
                          ? (double)job->run->footprint.optimizer.bytes
                      : word_is(remedy->frees_about, "trained_state") ? frees
                                                                      : INFINITY;
        advice->enough = (double)facts->floor.bytes - frees <= STATE_SHARE * capacity ? ENOUGH_YES
                         : (double)facts->floor.bytes - most > capacity ? ENOUGH_NOT_ALONE
                                                                        : ENOUGH_UNKNOWN;
    } else if (word_is(remedy->frees_about, "growth") && facts->growth_is_live &&
               facts->growth_cover >= 1) {
        advice->enough = ENOUGH_YES;
    } else if (word_is(remedy->frees_about, "others") &&
               (double)figure_sum(ledger_room(job), facts->cached).bytes + frees <
                   (double)facts->requested.bytes &&
               known(ledger_room(job)) && known(facts->cached) &&
               word_is(remedy->rule.id, "free-gpu")) {
        advice->enough = ENOUGH_NOT_ALONE;
    }
}

static const char *add_part(const struct job *job, const char *list, const char *name,
                            struct figure size)
{
    return known(size) ? arena_printf(job->arena, "%s%s%s %s", list, *list ? ", " : "", name,
                                      job_size(job, size))
                       : list;
}

const char *outlook_of_floor(const struct job *job, const struct model *model)
{
    const struct footprint *footprint = &job->run->footprint;
    if (!known(footprint->floor) || (model->may_be_quantized && !footprint->floor_exceeds) ||
        known(job->facts.weights_loaded))
        return NULL;
    const char *parts = add_part(job,
                                 add_part(job, add_part(job, "", "weights", footprint->weights),
                                          "gradients", footprint->gradients),
                                 "optimizer", footprint->optimizer);
    bool is_weights_alone = !known(footprint->gradients) && !known(footprint->optimizer);
    return arena_printf(job->arena, "%s needs at least %s on each device (%s)%s.",
                        footprint->name ? footprint->name : "The model",
                        job_size(job, footprint->floor),
                        model->may_be_quantized ? "even in 4 bits"
                        : is_weights_alone      ? "its weights"
                                                : parts,
                        footprint->floor_exceeds ? ": no batch size will help" : "");
}

/* From the cheapest. Quantised weights cannot be trained, so they come only with adapters. */
static const char *cheapest_steps(const struct job *job, const struct plan *plan)
{
    static const struct {
        unsigned steps;
        const char *text;
    } sets[] = {{STEP_8_BIT_ADAM, "An 8-bit optimizer"},
                {STEP_16_BITS, "Loading in 16 bits"},
                {STEP_8_BIT_ADAM | STEP_16_BITS, "An 8-bit optimizer with 16-bit weights"},
                {STEP_ADAPTERS, "LoRA"},
                {STEP_ADAPTERS | STEP_16_BITS, "LoRA on 16-bit weights"},
                {STEP_ADAPTERS | STEP_16_BITS | STEP_4_BITS, "LoRA on 4-bit weights"}};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        double floor_bytes = floor_after(*plan, sets[i].steps);
        bool only_quantizes = sets[i].steps & STEP_4_BITS && plan->trained <= plan->adapters;
        if (floor_bytes <= STATE_SHARE * (double)job->ledger.capacity.bytes)
            return arena_printf(job->arena, "%s brings that to %s. ",
                                only_quantizes ? "Loading in 4 bits" : sets[i].text,
                                size_format((int64_t)floor_bytes).text);
    }
    return "";
}

const char *outlook_of_way_out(const struct job *job, const struct model *model)
{
    if (!job->facts.floor_exceeds || model->may_be_quantized)
        return NULL;
    struct plan whole = model->plan;
    whole.layer_shares = whole.shards = 1;
    whole.stage = 0;
    double cards = ceil(plan_floor(&whole) / (STATE_SHARE * (double)job->ledger.capacity.bytes));
    const char *gpu = job->facts.fitting_gpu;
    return arena_printf(job->arena, "%sAs it is, it takes %s%s%.0f cards like this one, sharded.",
                        cheapest_steps(job, &model->plan), gpu ? gpu : "", gpu ? ", or " : "",
                        cards);
}

/* What a layer keeps for the backward pass varies with its code: the ends hold those that were
 * measured. */
const char *outlook_of_activations(const struct job *job, const struct model *model)
{
    const struct facts *facts = &job->facts;
    const struct model_shape *shape = &model->shape;
    double tokens = (double)facts->batch *
                    (double)(facts->sequence_length ? facts->sequence_length : facts->length_limit);
    if (tokens == 0 || !shape->layers || !shape->intermediate || !facts->training ||
        facts->floor_exceeds || facts->checkpointing || job->request.role ||
        model->plan.layer_shares > 1 ||
        (job->phase != PHASE_FORWARD && job->phase != PHASE_BACKWARD))
        return NULL;
    double scale =
        tokens * shape->layers * (model->plan.weight_bytes == 4 && !facts->half_precision ? 2 : 1);
    double keys = 4.0 * shape->kv_heads * shape->head_size;
    struct figure least =
        figure_of(BASIS_GUESSED, scale * (12.0 * shape->hidden + keys + 4.0 * shape->intermediate));
    struct figure most = figure_of(
        BASIS_GUESSED, scale * (28.0 * shape->hidden + keys + 10.0 * shape->intermediate));
    return !known(most)
               ? NULL
               : arena_printf(
                     job->arena,
                     "At %.0f tokens a step, the layers keep about %s to %s of activations.",
                     tokens, job_size(job, least), job_size(job, most));
}

const char *outlook_of_server(const struct job *job)
{
    /* The activations' peak and what lies outside PyTorch take up to this, where they are not
     * logged. */
    const double overhead_bytes = 3.0 * SIZE_GIB;
    const struct facts *facts = &job->facts;
    const struct footprint *footprint = &job->run->footprint;
    double share = 0.9;
    double token_bytes = (double)footprint->kv_per_token.bytes;
    if (!word_is(facts->stack, "vllm|sglang") || facts->floor_exceeds || facts->shares_engine ||
        token_bytes == 0)
        return NULL;
    str_to_double(str_of(facts->memory_utilization), &share);
    double left_bytes = fmin(share, 1) * (double)job->ledger.capacity.bytes -
                        (double)job->ledger.rows[ROW_OTHERS].bytes -
                        (double)footprint->weights.bytes - overhead_bytes;
    bool is_stated = known(facts->kv_room) && !known(job->ledger.requested);
    double tokens = floor((is_stated                   ? (double)facts->kv_room.bytes
                           : known(footprint->weights) ? left_bytes
                                                       : 0) /
                          token_bytes / TOKENS_A_BLOCK) *
                    TOKENS_A_BLOCK;
    double length = (double)(facts->length_limit ? facts->length_limit : facts->sequence_length);
    if (tokens <= 0)
        return NULL;
    const char *fit =
        length > 0 && tokens >= length
            ? arena_printf(job->arena, "%.0f sequence%s of %.0f", floor(tokens / length),
                           tokens < 2 * length ? "" : "s", length)
            : "that is the longest context, for one sequence";
    return arena_printf(job->arena, "At %s a token, the cache has room for about %.0f tokens: %s.",
                        job_size(job, footprint->kv_per_token), tokens, fit);
}
