/* Prints docs/rule-reference.md from the rule format's tables and the built-in rules. */
#include <stdio.h>

#include "rules/loader/facts.h"
#include "rules/loader/schema.h"

static const char *const type_names[] = {[KEY_TEXT] = "text",
                                         [KEY_CONDITION] = "condition",
                                         [KEY_FACTS] = "facts",
                                         [KEY_UNIT] = "unit",
                                         [KEY_BOOL] = "true or false",
                                         [KEY_INT] = "number",
                                         [KEY_WORD] = "",
                                         [KEY_STRINGS] = "texts",
                                         [KEY_LITERALS] = "texts",
                                         [KEY_PATTERN] = "pattern",
                                         [KEY_SQUEEZED_PATTERN] = "squeezed pattern",
                                         [KEY_SQUEEZED_PATTERNS] = "squeezed patterns",
                                         [KEY_CHOICES] = "choices",
                                         [KEY_CAUSE_POINTS] = "points by cause",
                                         [KEY_CAUSE_ODDS] = "numbers by cause",
                                         [KEY_CURVES] = "curves",
                                         [KEY_LEVERS] = "levers"};

static void print_code(const char *text)
{
    fputs("`` ", stdout);
    for (; *text && *text != '\n'; text++)
        printf(*text == '|' ? "\\%c" : "%c", *text);
    fputs(" `` ", stdout);
}

static void print_codes(struct strings texts)
{
    for (size_t i = 0; i < texts.count; i++)
        printf("`%s` ", texts.items[i]);
    fputs("| ", stdout);
}

static void print_keys(const struct key *keys)
{
    puts("| Key | Value | Meaning |\n|---|---|---|");
    for (; keys->name; keys++) {
        printf("| `%s`%s | %s", keys->name, keys->required ? " (required)" : "",
               type_names[keys->type]);
        for (size_t i = 0; i < keys->word_count; i++)
            if (keys->words[i])
                printf("`%s` ", keys->words[i]);
        printf(" | %s |\n", keys->meaning);
    }
}

static void print_wording(const void *rule)
{
    const struct wording *wording = rule;
    printf("%s%s | ", effect_names[wording->effect], wording->possible ? ", possible" : "");
    print_code(wording->rule.match.items[0]);
    fputs("| ", stdout);
}

static void print_frame(const void *rule)
{
    const struct frame_rule *frame = rule;
    printf("%s%s | %s | %s | ", frame->phase ? phase_names[frame->phase] : "",
           frame->weak ? ", weak" : "", frame->operation ? frame->operation : "",
           frame->facts ? frame->facts : "");
}

static void print_gauge(const void *rule)
{
    const struct gauge *gauge = rule;
    if (gauge->ignore)
        fputs("ignored | ", stdout);
    else
        printf("%s, %s, %s | ", quantity_names[gauge->quantity], window_names[gauge->window],
               gauge->unit ? gauge->unit : "bytes");
    print_codes(gauge->literals);
}

static void print_setting(const void *rule)
{
    const struct setting_rule *setting = rule;
    printf("`%s` | ", setting->name ? setting->name : setting->rule.id);
    print_code(setting->rule.match.items[0]);
    fputs("| ", stdout);
}

static void print_card(const void *rule)
{
    const struct card *card = rule;
    printf("%s | %s | ", card->rule.about, card->bf16 ? "yes" : "no");
}

static void print_cause(const void *rule)
{
    printf("%s | ", ((const struct rule *)rule)->about);
}

static void print_by_cause(const double *numbers)
{
    const char *separator = "";
    for (int cause = 0; cause < CAUSE_COUNT; cause++) {
        if (numbers[cause] != 0) {
            printf("%s%s %g", separator, cause_names[cause], numbers[cause]);
            separator = ", ";
        }
    }
    fputs(" | ", stdout);
}

static void print_remedy(const void *rule)
{
    const struct remedy *remedy = rule;
    printf("%s | ", remedy->name);
    print_by_cause(remedy->helps);
}

static void print_evidence(const void *rule)
{
    const struct evidence_rule *evidence = rule;
    printf("%s | ", evidence->rule.about);
    if (evidence->proves)
        printf("proves %s | ", cause_names[evidence->cause]);
    else
        print_by_cause(evidence->odds);
}

static void print_stack(const void *rule)
{
    const struct stack_rule *stack = rule;
    printf("%s | ", stack->rule.about);
    for (size_t i = 0; i < stack->levers.count; i++)
        printf("`%s` ", stack->levers.items[i].setting);
    fputs("| ", stdout);
}

static void print_dial(const void *rule)
{
    const struct dial *dial = rule;
    for (size_t i = 0; i < dial->keys.count; i++)
        printf("`%s` ", dial->keys.items[i]);
    printf("| %d | ", dial->points);
}

static void print_model(const void *rule)
{
    const struct model_shape *model = rule;
    printf("%d | %d | %d | ", model->layers, model->hidden, model->vocabulary);
}

static void print_gpu(const void *rule)
{
    const struct gpu_rule *gpu = rule;
    printf("%s | %d | ", gpu->rule.about, gpu->mib);
}

static void print_layout(const void *rule)
{
    const struct layout *layout = rule;
    printf("%s | `%.60s` | ", layout->rule.about, layout->rule.match.items[0]);
}

static const struct {
    const char *header;
    void (*print)(const void *rule);
} tables[SECTION_COUNT] = {
    [SECTION_WORDINGS] = {"Effect | Example |\n|---|---|---|", print_wording},
    [SECTION_FRAMES] = {"Phase | Operation | Facts |\n|---|---|---|---|", print_frame},
    [SECTION_GAUGES] = {"Reading | Literals |\n|---|---|---|", print_gauge},
    [SECTION_SETTINGS] = {"Fact | Example |\n|---|---|---|", print_setting},
    [SECTION_CARDS] = {"Cards | bf16 |\n|---|---|---|", print_card},
    [SECTION_CAUSES] = {"Meaning |\n|---|---|", print_cause},
    [SECTION_REMEDIES] = {"Name | Helps |\n|---|---|---|", print_remedy},
    [SECTION_EVIDENCE] = {"Meaning | Log-odds |\n|---|---|---|", print_evidence},
    [SECTION_STACKS] = {"Stack | Settings |\n|---|---|---|", print_stack},
    [SECTION_DIALS] = {"Keys | Points |\n|---|---|---|", print_dial},
    [SECTION_MODELS] = {"Layers | Hidden | Vocabulary |\n|---|---|---|---|", print_model},
    [SECTION_GPUS] = {"Card | MiB |\n|---|---|---|", print_gpu},
    [SECTION_LAYOUTS] = {"What | Example |\n|---|---|---|", print_layout},
};

static void print_facts(void)
{
    static const char *const types[] = {
        [FACT_FLAG] = "`true`", [FACT_COUNT] = "a number", [FACT_RATIO] = "a ratio",
        [FACT_SIZE] = "a size", [FACT_TEXT] = "text",      [FACT_WORD] = ""};
    puts("\n## facts");
    for (const struct fact *fact = fact_table; fact->name; fact++) {
        if (fact->type == FACT_TOPIC) {
            printf("\n| %s | Value | Meaning |\n|---|---|---|\n", fact->name);
            continue;
        }
        printf("| `%s` | %s", fact->name, types[fact->type]);
        for (struct str rest = str_of(fact->words); rest.len;) {
            struct str word = str_cut(&rest, '|');
            printf("`%.*s` ", (int)word.len, word.ptr);
        }
        printf(" | %s |\n", fact->meaning);
    }
}

int main(void)
{
    struct rules *rules = rules_new(&built_in_rules);
    puts("# Rule reference\n\nGenerated from `rules/` by `make reference`. [rules.md](rules.md) "
         "explains the kinds of value.\n"
         "Every rule has these keys:\n");
    print_keys(common_keys);
    for (int section = 0; section < SECTION_COUNT; section++) {
        printf("\n## %s\n\n", section_schemas[section].name);
        print_keys(section_schemas[section].keys);
        printf("\n| Built in | %s\n", tables[section].header);
        for (size_t i = 0; i < rules_count(rules, (enum section)section); i++) {
            const struct rule *rule = rules_at(rules, (enum section)section, i);
            printf("| `%s` | ", rule->id);
            tables[section].print(rule);
            putchar('\n');
        }
    }
    puts("\n## levers\n");
    print_keys(lever_keys);
    print_facts();
    rules_free(rules);
    return 0;
}
