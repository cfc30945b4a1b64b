#include "analyzers/fit/model.h"

#include <math.h>

#include "base/search/regex.h"
#include "parser/evidence/authorship.h"

enum { LARGEST_SIZE = 1 << 24 };

static bool mentions(const char *text, const char *word)
{
    return text && str_has_nocase(str_of(text), word);
}

static bool is_on(const char *text)
{
    return text && !word_is(text, "off");
}

static bool is_in_word(char c)
{
    return is_letter(c) || is_digit(c);
}

/* Dashes and underscores come and go: "Llama3_8B" is llama-3-8b. A name does not begin or end
 * within a word or a number, so gpt2 is not in "distilgpt2", nor phi-2 in "phi-2.5". */
static bool opens_with(struct str name, const char *id)
{
    size_t at = 0;
    for (; *id; id++) {
        while (at < name.len && (name.ptr[at] == '-' || name.ptr[at] == '_'))
            at++;
        if (*id != '-' && *id != '_' && (at == name.len || to_lower(name.ptr[at++]) != *id))
            return false;
    }
    return at == name.len ||
           !(is_in_word(name.ptr[at]) ||
             (name.ptr[at] == '.' && at + 1 < name.len && is_digit(name.ptr[at + 1])));
}

/* The longest name that the run's holds. Of a teacher and a student, the first counts. */
static const struct model_shape *find_named(const struct rules *rules, const char *stated)
{
    const struct model_shape *best = NULL;
    for (struct str rest = str_of(stated), name; !best && (name = str_word(&rest)).len;) {
        for (size_t at = 0; at < name.len; at++) {
            for (size_t i = 0; (at == 0 || !is_in_word(name.ptr[at - 1])) &&
                               i < rules_count(rules, SECTION_MODELS);
                 i++) {
                const struct model_shape *model = rules_at(rules, SECTION_MODELS, i);
                if (to_lower(name.ptr[at]) == model->rule.id[0] &&
                    opens_with(str_from(name, at), model->rule.id) &&
                    (!best || strlen(model->rule.id) > strlen(best->rule.id)))
                    best = model;
            }
        }
    }
    return best && !mentions(stated, "tiny-") && !mentions(stated, "random") ? best : NULL;
}

static int size_of(int64_t count)
{
    return count < LARGEST_SIZE ? (int)count : 0;
}

/* What a config leaves out takes its cheapest reading. */
static struct model_shape shape_of_config(const struct facts *facts)
{
    bool is_gated = mentions(facts->activation, "silu") || mentions(facts->activation, "swi") ||
                    mentions(facts->activation, "gelu_pytorch_tanh");
    return (struct model_shape){
        .layers = size_of(facts->layers),
        .hidden = size_of(facts->hidden_size),
        .intermediate = size_of(facts->expert_size ? facts->expert_size : facts->intermediate_size),
        .heads = size_of(facts->attention_heads),
        .kv_heads = size_of(facts->kv_heads),
        .head_size = size_of(facts->head_size),
        .vocabulary = size_of(facts->vocabulary),
        .mlp_matrices = is_gated ? 3 : 2,
        .experts = size_of(facts->experts),
        .tied = !word_is(facts->tied, "off"),
    };
}

static bool is_complete(const struct model_shape *shape)
{
    return shape->layers && shape->hidden && shape->intermediate && shape->heads &&
           shape->vocabulary;
}

static void read_shape(struct model *model, const struct rules *rules, const struct facts *facts)
{
    struct model_shape *shape = &model->shape;
    const struct model_shape *named = find_named(rules, facts->model_name);
    *shape = shape_of_config(facts);
    bool agrees = named && (!shape->hidden || shape->hidden == named->hidden) &&
                  (!shape->layers || shape->layers == named->layers);
    if (agrees) {
        int vocabulary = shape->vocabulary >= named->vocabulary * 0.9 ? shape->vocabulary : 0;
        *shape = *named;
        shape->vocabulary = vocabulary ? vocabulary : shape->vocabulary;
    }
    struct str name = str_of(facts->model_name);
    model->name =
        is_on(facts->model_name) ? arena_copy(facts->arena, path_file_name(str_word(&name))) : NULL;
    if (agrees && find_named(rules, model->name) != named)
        model->name = named->rule.id; /* the path ends in a checkpoint's or a snapshot's folder */
    shape->kv_heads = shape->kv_heads ? shape->kv_heads : shape->heads;
    shape->head_size =
        shape->head_size || !shape->heads ? shape->head_size : shape->hidden / shape->heads;
    shape->mlp_matrices = shape->mlp_matrices ? shape->mlp_matrices : 3;
}

static double attention_parameters(const struct model_shape *shape)
{
    return 2.0 * shape->hidden * shape->head_size * ((double)shape->heads + shape->kv_heads);
}

/* Norms, biases and tables of positions are left out, so it is never too high. */
static void count_parameters(struct plan *plan, const struct model_shape *shape,
                             const struct facts *facts)
{
    double layer = attention_parameters(shape) + (double)shape->mlp_matrices * shape->hidden *
                                                     shape->intermediate * MAX(shape->experts, 1);
    plan->unquantized = (double)shape->vocabulary * shape->hidden * (shape->tied ? 1 : 2);
    if (is_complete(shape) && !facts->latent_rank)
        plan->parameters =
            plan->unquantized + layer * ((double)shape->layers + shape->encoder_layers) +
            1e6 * shape->vision_millions +
            (shape->encoder_layers ? shape->layers * attention_parameters(shape) : 0);
    /* A count that is printed may be of packed or sharded tensors, and so too low. */
    double adapters = facts->lora ? (double)facts->trainable_parameters : 0;
    plan->parameters =
        fmax(plan->parameters,
             fmax((double)facts->all_parameters, (double)facts->trainable_parameters) - adapters);
    plan->unquantized = fmin(plan->unquantized, plan->parameters);
}

static void read_type(struct model *model, const struct facts *facts)
{
    static struct regex packed = {
        .pattern = "(?i)awq|gptq|4.?bit|int4|fp4|nf4|gpt-oss|gguf|\\bq4|w4a|bnb"};
    static struct regex eight = {.pattern = "(?i)8.?bit|fp8|int8|w8a|^8$"};
    struct plan *plan = &model->plan;
    struct str how = str_of(is_on(facts->quantization) ? facts->quantization : NULL);
    bool is_half = mentions(facts->weights_type, "16") || mentions(facts->weights_type, "half");
    /* DeepSpeed and FSDP cast the weights to the type that they compute in. */
    bool is_cast =
        facts->half_precision && (facts->deepspeed || facts->sharded || is_on(facts->sharding));
    plan->weight_bytes = mentions(facts->weights_type, "32") && !is_half && !is_cast ? 4 : 2;
    model->type_is_stated = is_half || plan->weight_bytes == 4;
    if (regex_test(&eight, how) || (!how.len && regex_test(&eight, str_of(facts->model_name))))
        plan->quantized_bytes = 1;
    else if (how.len || facts->quantized || regex_test(&packed, str_of(facts->model_name)))
        plan->quantized_bytes = BYTES_IN_4_BITS;
    model->may_be_quantized = !facts->quantization && !facts->weights_type &&
                              !facts->trainable_parameters && !facts->tuning;
}

static double optimizer_bytes(const struct facts *facts, double state_bytes)
{
    const char *name = facts->optimizer;
    if (mentions(name, "paged") || mentions(name, "galore") || mentions(name, "apollo") ||
        mentions(name, "lomo") || mentions(name, "4bit") || mentions(name, "badam") ||
        !(facts->adam || mentions(name, "adam")))
        return 0;
    return facts->optimizer_8bit || mentions(name, "8bit") ? BYTES_OF_8_BIT_ADAM : state_bytes;
}

static void read_training(struct plan *plan, const struct facts *facts)
{
    bool has_adapters = facts->lora || facts->lora_rank ||
                        (is_on(facts->tuning) && !mentions(facts->tuning, "full"));
    bool is_full =
        !has_adapters && plan->quantized_bytes == 0 &&
        (mentions(facts->tuning, "full") || (word_is(facts->tuning, "off") && facts->training));
    if (facts->no_code || word_is(facts->stack, "vllm|sglang"))
        return;
    plan->trained = facts->trainable_parameters ? (double)facts->trainable_parameters
                    : is_full                   ? plan->parameters
                                                : 0;
    plan->adapters = has_adapters && plan->trained < plan->parameters / 2 ? plan->trained : 0;
    plan->gradient_bytes = mentions(facts->optimizer, "lomo") ? 0 : plan->weight_bytes;
    bool has_master_copy = facts->deepspeed && facts->half_precision;
    plan->optimizer_bytes = optimizer_bytes(facts, has_master_copy ? 12 : 2 * plan->weight_bytes);
}

static void read_sharing(struct model *model, const struct facts *facts)
{
    struct plan *plan = &model->plan;
    bool is_sharded =
        facts->deepspeed || facts->sharded || facts->zero_stage ||
        (is_on(facts->sharding) && !word_is(facts->sharding, "ddp|auto|MULTI_GPU|NO"));
    bool is_mapped = facts->device_map
                         ? is_on(facts->device_map) && !mentions(facts->device_map, "cuda")
                         : facts->dispatched;
    bool may_be_parallel = !facts->tensor_parallel &&
                           (word_is(facts->toolkit, "megatron|verl") ||
                            (word_is(facts->stack, "vllm|sglang") && word_is(facts->gpus, "many")));
    plan->layer_shares =
        (double)MAX(facts->tensor_parallel, 1) * (double)MAX(facts->pipeline_parallel, 1);
    plan->shards = is_sharded ? (double)MAX(facts->world_size, facts->gpu_count) : 1;
    plan->stage = !is_sharded                                  ? 0
                  : facts->zero_stage                          ? (int)MIN(facts->zero_stage, 3)
                  : mentions(facts->sharding, "shard_grad_op") ? 2
                                                               : 3;
    model->is_spread = is_mapped || may_be_parallel || facts->offloaded || is_on(facts->offload) ||
                       plan->shards == 0;
    plan->shards = fmax(plan->shards, 1);
}

struct model model_read(const struct rules *rules, const struct facts *facts)
{
    struct model model = {0};
    read_shape(&model, rules, facts);
    count_parameters(&model.plan, &model.shape, facts);
    read_type(&model, facts);
    read_training(&model.plan, facts);
    read_sharing(&model, facts);
    return model;
}

static double share_from_stage(const struct plan *plan, int stage)
{
    return 1 / (plan->layer_shares * (plan->stage >= stage ? plan->shards : 1));
}

double plan_weights(const struct plan *plan)
{
    double own =
        plan->quantized_bytes > 0
            ? plan->unquantized * 2 + (plan->parameters - plan->unquantized) * plan->quantized_bytes
            : plan->parameters * plan->weight_bytes;
    return (own + plan->adapters * plan->weight_bytes) * share_from_stage(plan, 3);
}

/* From stage 2 on they are freed as they come. */
double plan_gradients(const struct plan *plan)
{
    return plan->stage >= 2 ? 0 : plan->trained * plan->gradient_bytes * share_from_stage(plan, 2);
}

double plan_optimizer(const struct plan *plan)
{
    return plan->trained * plan->optimizer_bytes * share_from_stage(plan, 1);
}

double plan_floor(const struct plan *plan)
{
    return plan_weights(plan) + plan_gradients(plan) + plan_optimizer(plan);
}

double model_kv_per_token(const struct model *model, const struct facts *facts)
{
    const struct model_shape *shape = &model->shape;
    double element_bytes = mentions(facts->kv_type, "8") ? 1 : 2;
    double layers = shape->layers / (double)MAX(facts->pipeline_parallel, 1);
    double tokens =
        facts->kv_tokens ? (double)facts->kv_tokens : (double)facts->kv_blocks * TOKENS_A_BLOCK;
    if (facts->latent_rank && layers > 0)
        return layers * (double)(facts->latent_rank + facts->rope_size) * element_bytes;
    if (layers > 0 && shape->head_size && !shape->encoder_layers && !mentions(model->name, "bert"))
        return 2 * layers * fmax(1, shape->kv_heads / (double)MAX(facts->tensor_parallel, 1)) *
               shape->head_size * element_bytes;
    if (known(facts->kv_needed) && facts->length_limit)
        return (double)facts->kv_needed.bytes / (double)facts->length_limit;
    return tokens > 0 ? (double)facts->kv_room.bytes / tokens : 0;
}
