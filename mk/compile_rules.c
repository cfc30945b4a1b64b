/* usage: compile_rules FILE...
 * Loads the built-in rule files and prints them as C, so that a start has nothing to parse. A bad
 * rule, or a fact that nobody declares, fails the build. */
#include <stdio.h>

#include "rules/loader/schema.h"

static void print_text(const char *text)
{
    if (!text) {
        printf("NULL");
        return;
    }
    putchar('"');
    for (; *text; text++)
        if (*text >= ' ' && *text <= '~' && !strchr("\"\\?", *text))
            putchar(*text);
        else
            printf("\\%03o", (unsigned char)*text);
    putchar('"');
}

static void print_pattern(const struct regex *pattern)
{
    if (!pattern) {
        printf("NULL");
        return;
    }
    printf("&(struct regex){.options = %u, .pattern = ", pattern->options);
    print_text(pattern->pattern);
    putchar('}');
}

/* A list's items go between these two. C has no empty array, so each ends with a spare. */
static void open_list(const char *item_type)
{
    printf("{(%s[]){", item_type);
}

static void close_list(const char *spare, size_t count)
{
    printf("%s}, %zu}", spare, count);
}

static void print_strings(const struct strings *strings)
{
    open_list("const char *");
    for (size_t i = 0; i < strings->count; i++, putchar(','))
        print_text(strings->items[i]);
    close_list("NULL", strings->count);
}

static void print_patterns(const struct patterns *patterns)
{
    open_list("struct regex *");
    for (size_t i = 0; i < patterns->count; i++, putchar(','))
        print_pattern(patterns->items[i]);
    close_list("NULL", patterns->count);
}

static void print_choices(const struct choices *choices)
{
    open_list("struct choice");
    for (size_t i = 0; i < choices->count; i++) {
        const struct choice *choice = &choices->items[i];
        const char *texts[] = {choice->when, choice->text, choice->language};
        putchar('{');
        for (size_t t = 0; t < COUNT_OF(texts); t++, putchar(','))
            print_text(texts[t]);
        printf("%d},", choice->points);
    }
    close_list("{0}", choices->count);
}

static void print_by_cause(const double *numbers)
{
    putchar('{');
    for (size_t i = 0; i < CAUSE_COUNT; i++)
        printf("%a,", numbers[i]);
    putchar('}');
}

static void print_members(const struct key *keys, const void *owner);

static void print_levers(const struct levers *levers)
{
    open_list("struct lever");
    for (size_t i = 0; i < levers->count; i++) {
        putchar('{');
        print_members(lever_keys, &levers->items[i]);
        printf("},");
    }
    close_list("{0}", levers->count);
}

static void print_member(enum key_type type, const void *member)
{
    switch (type) {
    case KEY_TEXT:
    case KEY_CONDITION:
    case KEY_FACTS:
    case KEY_UNIT:
    case KEY_CURVES:
        print_text(*(const char *const *)member);
        break;
    case KEY_BOOL:
        printf("%d", *(const bool *)member);
        break;
    case KEY_INT:
    case KEY_WORD:
        printf("%d", *(const int *)member);
        break;
    case KEY_STRINGS:
    case KEY_LITERALS:
        print_strings(member);
        break;
    case KEY_PATTERN:
    case KEY_SQUEEZED_PATTERN:
        print_pattern(*(struct regex *const *)member);
        break;
    case KEY_SQUEEZED_PATTERNS:
        print_patterns(member);
        break;
    case KEY_CHOICES:
        print_choices(member);
        break;
    case KEY_CAUSE_POINTS:
    case KEY_CAUSE_ODDS:
        print_by_cause(member);
        break;
    case KEY_LEVERS:
        print_levers(member);
        break;
    }
}

/* What no file gave is zero, and is left out. For a list, that shows in its first word. */
static bool is_given(const struct key *key, const void *member)
{
    bool is_number = key->type == KEY_BOOL || key->type == KEY_INT || key->type == KEY_WORD ||
                     key->type == KEY_CAUSE_POINTS || key->type == KEY_CAUSE_ODDS;
    return is_number || *(const void *const *)member;
}

static void print_members(const struct key *keys, const void *owner)
{
    for (; keys->name; keys++) {
        const void *member = (const char *)owner + keys->offset;
        if (!is_given(keys, member))
            continue;
        printf("\n.%s = ", keys->member);
        print_member(keys->type, member);
        putchar(',');
    }
}

static void print_section(const struct rules *rules, enum section section)
{
    const struct section_schema *schema = &section_schemas[section];
    open_list("struct rule *");
    for (size_t i = 0; i < rules_count(rules, section); i++) {
        const struct rule *rule = rules_at(rules, section, i);
        printf("\n(struct rule *)&(const %s){.rule.minds_digits = %d,", schema->rule_type,
               rule->minds_digits);
        print_members(common_keys, rule);
        print_members(schema->keys, rule);
        printf("},");
    }
    close_list("NULL", rules_count(rules, section));
}

static void print_stack_keys(const struct rules *rules)
{
    open_list("struct setting_rule");
    for (size_t i = 0; i < rules->stack_keys.count; i++) {
        const struct setting_rule *setting = &rules->stack_keys.items[i];
        printf("\n{.literals = ");
        print_strings(&setting->literals);
        printf(", .name = ");
        print_text(setting->name);
        printf(", .key = ");
        print_text(setting->key);
        printf("},");
    }
    close_list("{.name = NULL}", rules->stack_keys.count);
}

static void print_rules(const struct rules *rules)
{
    puts("#include \"rules/loader/model.h\"\n"
         "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
         "#pragma GCC diagnostic ignored \"-Wmissing-field-initializers\"\n"
         "const struct rules built_in_rules = {.sections = {");
    for (enum section section = 0; section < SECTION_COUNT; section++, putchar(','))
        print_section(rules, section);
    printf("},\n.stack_keys = ");
    print_stack_keys(rules);
    puts("};");
}

struct request {
    char **paths;
    bool is_done;
};

static void compile(void *argument)
{
    struct request *request = argument;
    struct rules *rules = rules_new(NULL);
    struct buf error = {0};
    bool loads = true;
    for (char **path = request->paths; loads && *path; path++)
        loads = rules_add_path(rules, *path, &error);
    buf_add(&error, rules_warnings(rules));
    if (error.len)
        fprintf(stderr, "%s\n", error.ptr);
    else
        print_rules(rules);
    request->is_done = error.len == 0 && fflush(stdout) == 0;
    buf_free(&error);
    rules_free(rules);
}

int main(int argc, char **argv)
{
    struct request request = {.paths = argv + 1};
    return argc > 1 && alloc_try(compile, &request) && request.is_done ? 0 : 1;
}
