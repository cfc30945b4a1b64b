#include "rules/loader/stack_keys.h"

#include <string.h>

#include "rules/loader/facts.h"
#include "rules/loader/schema.h"

/* Shorter keys are common words, and would have every other line read. */
enum { SHORTEST_KEY_BYTES = 7 };

static char *respell(struct arena *arena, const char *text, char from, char to)
{
    char *copy = arena_copy(arena, str_of(text));
    for (char *c = copy; (c = strchr(c, from)) != NULL;)
        *c++ = to;
    return copy;
}

const char *stack_key_name(struct arena *arena, const char *setting)
{
    const char *name = setting + strspn(setting, "-");
    while (str_count(str_of(name), '.') > 1)
        name = strchr(name, '.') + 1;
    return respell(arena, name, '-', '_');
}

const char *stack_sign_name(struct arena *arena, const struct stack_rule *stack)
{
    return arena_printf(arena, "uses_%s", stack->rule.id);
}

static bool is_listed(const struct rules *rules, const char *name)
{
    for (size_t i = 0; i < rules->stack_keys.count; i++)
        if (same_name(rules->stack_keys.items[i].name, name))
            return true;
    return fact_find(str_of(name)) != NULL; /* a rule of its own reads it */
}

static void add_key(struct rules *rules, const char *setting)
{
    struct arena *arena = &rules->arena;
    if (!setting)
        return;
    const char *name = stack_key_name(arena, setting);
    const char *key = strchr(name, '.') ? strchr(name, '.') + 1 : name;
    if (strlen(key) < SHORTEST_KEY_BYTES || is_listed(rules, name))
        return;
    const char **spellings = arena_alloc(arena, 2, sizeof *spellings);
    spellings[0] = key;
    spellings[1] = respell(arena, key, '_', '-');
    LIST_PUSH(arena, rules->stack_keys,
              (struct setting_rule){
                  .literals = {spellings, strchr(key, '_') ? 2 : 1}, .name = name, .key = key});
}

void stack_keys_make(struct rules *rules)
{
    rules->stack_keys.count = rules->stack_keys.capacity = 0;
    for (size_t i = 0; i < rules_count(rules, SECTION_STACKS); i++) {
        const struct stack_rule *stack = rules_at(rules, SECTION_STACKS, i);
        LIST_PUSH(&rules->arena, rules->stack_keys,
                  (struct setting_rule){.literals = stack->literals,
                                        .name = stack_sign_name(&rules->arena, stack)});
        for (const struct lever *lever = stack->levers.items; lever < LIST_END(stack->levers);
             lever++) {
            add_key(rules, lever->setting);
            add_key(rules, lever->with);
            add_key(rules, lever->partner);
        }
    }
}
