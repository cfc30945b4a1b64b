#include "analyzers/job/setup.h"

const struct setting *setup_next_setting(const struct diagnosis *run, const struct evidence *source,
                                         size_t *place)
{
    const struct settings *own =
        source == run->own_source ? run->failures.items[0].failure->settings : NULL;
    if (own && *place < own->count)
        return &own->items[(*place)++];
    /* Of a later attempt, only what it says of the platform holds for the one that died. */
    for (size_t first = own ? own->count : 0; *place < first + source->settings.count;) {
        const struct setting *setting = &source->settings.items[(*place)++ - first];
        if (!own || !fact_is_per_attempt(setting->name))
            return setting;
    }
    return NULL;
}

void setup_add_settings(struct facts *facts, const struct diagnosis *run, const char *own_source)
{
    for (size_t s = 0; s < run->source_count; s++) {
        const struct evidence *source = run->sources[s];
        enum witness witness = source->source == own_source ? WITNESS_OWN_LOG : WITNESS_OTHER_FILE;
        size_t place = 0;
        for (const struct setting *setting; (setting = setup_next_setting(run, source, &place));)
            facts_state(facts, witness, setting->name, setting->value);
    }
}

/* A name in the log wins over the capacity, which shifts with the driver. */
static const struct card *find_card(const struct rules *rules, const char *name,
                                    struct figure capacity)
{
    const struct card *by_capacity = NULL;
    int64_t capacity_mib = capacity.bytes / SIZE_MIB;
    for (size_t i = 0; i < rules_count(rules, SECTION_CARDS); i++) {
        const struct card *card = rules_at(rules, SECTION_CARDS, i);
        if (name && regex_test(card->pattern, str_of(name)))
            return card;
        if (known(capacity) && capacity_mib >= card->from_mib && capacity_mib < card->to_mib)
            by_capacity = card;
    }
    return by_capacity;
}

/* fp16 runs on every card, so it is the advice unless the card is known to do better. */
static void infer_precision(struct facts *facts, const struct rules *rules, struct figure capacity)
{
    const struct card *card = find_card(rules, facts->gpu_model, capacity);
    facts->bf16 |= (card && card->bf16) || word_is(facts->backend, "tpu");
    facts->half_type = facts->bf16 ? "bfloat16" : "float16";
    facts->half_flag = facts->bf16 ? "bf16" : "fp16";
}

static void infer_shell(struct facts *facts)
{
    bool powershell = word_is(facts->shell, "powershell") && !facts->notebook;
    if (powershell && !facts->os)
        facts->os = "windows";
    facts->set_env = facts->notebook                 ? "%env "
                     : powershell                    ? "$env:"
                     : word_is(facts->os, "windows") ? "set "
                                                     : "export ";
    facts->quote = powershell ? "\"" : "";
}

static void infer_scale(struct facts *facts)
{
    if (!facts->gpus && (facts->world_size > 1 || facts->gpu_count))
        facts->gpus = MAX(facts->world_size, facts->gpu_count) > 1 ? "many" : "1";
    facts->deepspeed |= facts->zero_stage > 0;
    facts->sharded |= facts->zero_stage == 3;
}

static void infer_ggml_stack(struct facts *facts)
{
    if (!facts->ggml)
        return;
    facts->weights_in_one_buffer = !facts->in_vae;
    if (word_is(facts->stack, "sd.cpp"))
        facts->image_generation = true;
    else
        facts_state(facts, WITNESS_MESSAGE, "stack", "llama.cpp");
}

void setup_infer(struct facts *facts, const struct rules *rules, struct figure capacity)
{
    struct str version = str_of(facts->torch_version);
    facts->torch_before_2_1 |= str_starts(version, "1.") || str_starts(version, "2.0");
    infer_precision(facts, rules, capacity);
    infer_ggml_stack(facts);
    infer_shell(facts);
    infer_scale(facts);
}
