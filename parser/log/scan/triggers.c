#include "parser/log/scan/triggers.h"

#include "parser/log/scan/counter_hints.h"
#include "parser/log/scan/split_literals.h"

static const char *const memory_words[] = {"mem", "alloc",  "rss",     "ram",
                                           "gpu", "cached", "reserved"};

enum { USUAL_TRIGGERS = 2048 };
enum { COUNTER_ID }; /* the first trigger */

static void add(struct triggers *triggers, struct arena *arena, const char *text,
                enum trigger_kind kind, size_t owner)
{
    LIST_PUSH(arena, triggers->texts, text);
    LIST_PUSH(arena, triggers->list,
              (struct trigger){.kind = kind,
                               .owner = owner,
                               .text_hash = (uint8_t)str_hash(STR_HASH_START, str_of(text)),
                               .has_digits = str_has_digit(str_of(text))});
}

static void add_all(struct triggers *triggers, struct arena *arena, struct strings literals,
                    enum trigger_kind kind, size_t owner)
{
    for (size_t i = 0; i < literals.count; i++)
        add(triggers, arena, literals.items[i], kind, owner);
}

static void mark_half(struct trigger *trigger, struct str whole, size_t offset_in_whole)
{
    trigger->whole = whole;
    trigger->offset_in_whole = offset_in_whole;
    trigger->has_digits = str_has_digit(whole);
}

/* See split_literals.h. */
static void add_failure_literals(struct triggers *triggers, struct arena *arena,
                                 struct strings literals, size_t owner)
{
    enum { SHORTEST_HALF_BYTES = 9 };
    for (size_t i = 0; i < literals.count; i++) {
        struct str text = str_of(literals.items[i]);
        size_t half = text.len / 2;
        if (half < SHORTEST_HALF_BYTES) {
            add(triggers, arena, text.ptr, TRIGGER_FAILURE, owner);
            continue;
        }
        add(triggers, arena, arena_copy(arena, str_slice(text, 0, half)), TRIGGER_FAILURE, owner);
        mark_half(LIST_LAST(triggers->list), text, 0);
        add(triggers, arena, text.ptr + half, TRIGGER_FAILURE, owner);
        mark_half(LIST_LAST(triggers->list), text, half);
    }
}

static void add_rules(struct triggers *triggers, struct arena *arena, const struct rules *rules)
{
    for (size_t i = 0; i < rules_count(rules, SECTION_WORDINGS); i++) {
        const struct wording *wording = rules_at(rules, SECTION_WORDINGS, i);
        if (wording->effect <= EFFECT_CAUGHT)
            add_failure_literals(triggers, arena, wording->literals, i);
        else
            add_all(triggers, arena, wording->literals, TRIGGER_WORDING, i);
    }
    for (size_t i = 0; i < rules_count(rules, SECTION_GAUGES); i++) {
        const struct gauge *gauge = rules_at(rules, SECTION_GAUGES, i);
        add_all(triggers, arena, gauge->literals, TRIGGER_GAUGE, i);
    }
    for (size_t i = 0; rules_setting(rules, i); i++)
        add_all(triggers, arena, rules_setting(rules, i)->literals, TRIGGER_SETTING, i);
}

void triggers_add_dialects(struct triggers *triggers, struct arena *arena,
                           const struct dialect *const *dialects)
{
    for (; *dialects; dialects++) {
        for (const char *const *literal = (*dialects)->literals; *literal; literal++)
            add(triggers, arena, *literal, TRIGGER_DIALECT, triggers->dialects.count);
        LIST_PUSH(arena, triggers->dialects, *dialects);
    }
}

void triggers_build(struct triggers *triggers, struct arena *arena, const struct rules *rules)
{
    LIST_START(arena, triggers->texts, USUAL_TRIGGERS);
    LIST_START(arena, triggers->list, USUAL_TRIGGERS);
    add(triggers, arena, "images/sec", TRIGGER_COUNTER, 0);
    for (size_t i = 0; i < COUNT_OF(memory_words); i++)
        add(triggers, arena, memory_words[i], TRIGGER_MEMORY_WORD, 0);
    add(triggers, arena, "Traceback (most", TRIGGER_TRACEBACK, 0);
    add_rules(triggers, arena, rules);
}

void triggers_search(const struct triggers *triggers, const struct literals *literals,
                     struct str text, size_t from, size_t to, hit_list *spare, hit_list *hits)
{
    struct str stretch = str_slice(text, from, to);
    literals_scan(literals, LITERALS_FASTEST, stretch, spare);
    size_t hint = counter_hint_find(stretch, 0);
    for (size_t i = 0; i <= spare->count; i++) {
        struct hit hit = i < spare->count ? spare->items[i] : (struct hit){UINT32_MAX, 0};
        for (; hint < MIN(hit.offset, stretch.len); hint = counter_hint_next(stretch, hint))
            LIST_PUSH(NULL, *hits, (struct hit){(uint32_t)(from + hint), COUNTER_ID});
        if (i < spare->count &&
            !half_is_stray(&triggers->list.items[hit.id], text, from + hit.offset))
            LIST_PUSH(NULL, *hits, (struct hit){(uint32_t)(from + hit.offset), hit.id});
    }
}
