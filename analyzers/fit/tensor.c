#include "analyzers/fit/tensor.h"

#include <math.h>

#include "analyzers/measure/request.h"

#define SEGMENT_BYTES (20 * SIZE_MIB)

struct guess {
    const char *role;
    double elements;
    const char *factors;
};

struct guesses {
    struct arena *arena;
    LIST(struct guess) list;
};

static void add(struct guesses *guesses, const char *role, double elements, const char *factors)
{
    if (elements > 0)
        LIST_PUSH(guesses->arena, guesses->list, (struct guess){role, elements, factors});
}

/* "151,936" */
static const char *grouped(struct arena *arena, double count)
{
    return count < 10000 || count > 1e15 ? arena_printf(arena, "%.0f", count)
           : count < 1e6
               ? arena_printf(arena, "%.0f,%03.0f", floor(count / 1000), fmod(count, 1000))
               : arena_printf(arena, "%.0f,%03.0f,%03.0f", floor(count / 1e6),
                              fmod(floor(count / 1000), 1000), fmod(count, 1000));
}

static void add_activations(struct guesses *guesses, const struct model_shape *shape, double shares,
                            double batch, double length)
{
    struct arena *arena = guesses->arena;
    double tokens = batch * length;
    double words = shape->vocabulary / shares;
    double width = shape->intermediate / shares;
    const char *of_tokens = arena_printf(arena, "%.0f x %.0f tokens", batch, length);
    add(guesses, "logits", tokens * words,
        arena_printf(arena, "%s x %s words", of_tokens, grouped(arena, words)));
    add(guesses, "logits", tokens > 0 ? batch * (length - 1) * words : 0,
        arena_printf(arena, "%.0f x %.0f tokens x %s words", batch, length - 1,
                     grouped(arena, words)));
    add(guesses, "attention-scores", tokens * length * shape->heads / shares,
        arena_printf(arena, "%.0f x %.0f heads x %.0f x %.0f", batch, shape->heads / shares, length,
                     length));
    add(guesses, "mlp", tokens * width,
        arena_printf(arena, "%s x %s", of_tokens, grouped(arena, width)));
    add(guesses, "mlp", tokens * width * 2,
        arena_printf(arena, "%s x 2 x %s", of_tokens, grouped(arena, width)));
    add(guesses, "kv-cache", tokens * shape->kv_heads * shape->head_size / shares,
        arena_printf(arena, "%s x %d heads x %d", of_tokens, shape->kv_heads, shape->head_size));
}

static void add_weights(struct guesses *guesses, const struct model_shape *shape, double shares)
{
    const double rows[] = {shape->intermediate, 2.0 * shape->intermediate, shape->vocabulary,
                           (double)shape->heads * shape->head_size,
                           (shape->heads + 2.0 * shape->kv_heads) * shape->head_size};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        add(guesses, "weight", rows[i] / shares * shape->hidden,
            arena_printf(guesses->arena, "%s x %d", grouped(guesses->arena, rows[i] / shares),
                         shape->hidden));
}

static struct guesses list_guesses(const struct job *job, const struct model_shape *shape)
{
    const struct facts *facts = &job->facts;
    struct guesses guesses = {job->arena, {0}};
    double shares = (double)MAX(facts->tensor_parallel, 1);
    int64_t length = facts->sequence_length ? facts->sequence_length : facts->length_limit;
    bool is_server = word_is(facts->stack, "vllm|sglang");
    if (is_server)
        add_activations(&guesses, shape, shares, 1,
                        (double)(facts->token_budget ? facts->token_budget : length));
    else
        add_activations(&guesses, shape, shares,
                        (double)(job->phase == PHASE_EVAL && facts->eval_batch ? facts->eval_batch
                                                                               : facts->batch),
                        (double)length);
    add_weights(&guesses, shape, shares);
    double tokens =
        facts->kv_tokens ? (double)facts->kv_tokens : (double)facts->kv_blocks * TOKENS_A_BLOCK;
    double heads = fmax(1, shape->kv_heads / shares);
    add(&guesses, "kv-cache", 2 * tokens * heads * shape->head_size,
        arena_printf(job->arena, "2 x %s tokens x %.0f heads x %d", grouped(job->arena, tokens),
                     heads, shape->head_size));
    return guesses;
}

/* PyTorch rounds a request up to 2 MiB, and prints it with two decimals. */
static bool prints_as(double bytes, int64_t requested)
{
    double asked = ceil(bytes / (2 * SIZE_MIB)) * (2 * SIZE_MIB);
    double unit = (double)(asked > SIZE_GIB ? SIZE_GIB : SIZE_MIB);
    return round(asked / unit * 100) == round((double)requested / unit * 100);
}

static struct tensor named(struct arena *arena, const char *role, double elements,
                           const char *factors, const char *type)
{
    static const char *const nouns[] = {"the logits",
                                        "the attention scores",
                                        "a weight, or its gradient or state",
                                        "the MLP's activations",
                                        "one layer's KV cache",
                                        "a feature map"};
    int noun = str_choice(str_of(role), "logits|attention-scores|weight|mlp|kv-cache|feature-map");
    return (struct tensor){role, elements,
                           arena_printf(arena, "%s: %s%s%s", nouns[MAX(noun, 0)], factors,
                                        type ? " in " : "", type ? type : "")};
}

/* A role of NULL is any. Gives more than 1 if tensors of several roles match. */
static int match(const struct job *job, const struct guesses *guesses, const char *role,
                 int element_bytes, struct tensor *found)
{
    int count = 0;
    for (size_t i = 0; i < guesses->list.count; i++) {
        const struct guess *guess = &guesses->list.items[i];
        if ((role && !word_is(guess->role, role)) ||
            !prints_as(guess->elements * element_bytes, job->ledger.requested.bytes))
            continue;
        if (count && word_is(guess->role, found->role))
            continue;
        if (count++ == 0)
            *found = named(job->arena, guess->role, guess->elements, guess->factors,
                           element_bytes == 4 ? "fp32" : "16 bits");
    }
    return count;
}

static bool ends_in(const struct job *job, const char *code)
{
    enum { LAST_FRAMES = 3 };
    const struct failure *failure = &job->failure;
    for (size_t i = failure->frames.count - MIN(failure->frames.count, LAST_FRAMES);
         i < failure->frames.count; i++)
        if (strstr(failure->frames.items[i].code, code))
            return true;
    return false;
}

/* From logits.float() on, a language model's loss is in fp32 whatever else is set. */
static bool is_in_fp32_loss(const struct job *job)
{
    const struct failure *failure = &job->failure;
    bool is_language_model = job->facts.causal_lm || job->run->footprint.kv_per_token.bytes > 0 ||
                             word_is(job->facts.toolkit, "trl|trl-grpo|llama-factory|axolotl");
    bool converts = is_language_model && failure->frames.count &&
                    str_is(str_of(LIST_LAST(failure->frames)->function), "_convert_to_fp32");
    return failure->frames.count &&
           (strstr(LIST_LAST(failure->frames)->code, "logits.float()") || converts ||
            (job->facts.causal_lm && ends_in(job, "cross_entropy")));
}

static struct tensor name_by_product(const struct job *job, const struct model *model)
{
    struct guesses guesses = list_guesses(job, &model->shape);
    const char *site = is_in_fp32_loss(job) ? "logits" : job->tensor_site;
    struct tensor in_own_type = {0};
    struct tensor in_other = {0};
    struct tensor weight = {0};
    int own_bytes = is_in_fp32_loss(job) ? 4
                    : job->facts.half_precision && !word_is(site, "weight")
                        ? 2
                        : (int)model->plan.weight_bytes;
    if (!site && job->phase != PHASE_BACKWARD)
        return in_own_type;
    /* Autocast copies a layer's weight at the very line that makes its output. */
    bool may_be_copy =
        (word_is(site, "mlp") || (word_is(site, "logits") && ends_in(job, "linear("))) &&
        match(job, &guesses, "weight", 2, &weight);
    int own = match(job, &guesses, site, own_bytes, &in_own_type);
    int other = match(job, &guesses, site, 6 - own_bytes, &in_other);
    bool is_settled =
        site && (model->type_is_stated || job->facts.half_precision || is_in_fp32_loss(job));
    if (may_be_copy || own > 1 || other > 1 || (own && other && !is_settled))
        return (struct tensor){0};
    return own ? in_own_type : in_other;
}

static struct tensor name_by_frame(const struct job *job, const struct model *model)
{
    double elements = floor((double)job->ledger.requested.bytes / 4);
    double words = model->shape.vocabulary;
    if (!is_in_fp32_loss(job))
        return (struct tensor){0};
    return named(
        job->arena, "logits", elements,
        words > 0
            ? arena_printf(job->arena, "about %s tokens x %s words",
                           grouped(job->arena, round(elements / words)), grouped(job->arena, words))
            : arena_printf(job->arena, "tokens x vocabulary, %.2f billion in all,", elements / 1e9),
        "fp32");
}

/* TensorFlow and XLA print the shape, and the node's name gives the role. */
static struct tensor name_by_shape(const struct job *job)
{
    static struct regex weight = {.pattern =
                                      "Adam|RMSprop|Momentum|Initializer|kernel|BackpropFilter|[Rr]"
                                      "andom_?[Uu]niform|[Tt]runcated_?[Nn]ormal"};
    static struct regex scores = {.pattern = "(?i)att(?:ention|n).*(?:softmax|matmul|einsum)"};
    static struct regex map = {.pattern = "(?i)conv|pool|batch_?norm"};
    struct str node = str_of(job->failure.operation);
    struct str shape = str_of(job->failure.shape);
    double sizes[2] = {0, 0};
    double elements = 1;
    size_t rank = 0;
    for (int64_t size = 0; shape.len && str_to_int(str_cut(&shape, ','), &size); rank++) {
        elements *= (double)size;
        sizes[rank % 2] = (double)size;
    }
    const char *role =
        regex_test(&weight, node) || request_is_weights(job)              ? "weight"
        : regex_test(&scores, node) && rank >= 3 && sizes[0] == sizes[1]  ? "attention-scores"
        : regex_test(&map, node) && rank >= 4 && !request_is_dataset(job) ? "feature-map"
                                                                          : NULL;
    if (!role || shape.len || !(elements > 1 && elements < (double)SIZE_LARGEST_BYTES))
        return (struct tensor){0};
    return named(job->arena, role, elements, arena_printf(job->arena, "[%s]", job->failure.shape),
                 job->failure.element_type);
}

struct tensor tensor_name(const struct job *job, const struct model *model)
{
    if (job->failure.shape && job->failure.wording)
        return name_by_shape(job);
    /* A small request is that of a segment, and stands for any tensor within it. */
    if (job->failure.framework != FRAMEWORK_PYTORCH || job->ledger.requested.bytes <= SEGMENT_BYTES)
        return (struct tensor){0};
    struct tensor tensor = name_by_product(job, model);
    return tensor.role ? tensor : name_by_frame(job, model);
}
