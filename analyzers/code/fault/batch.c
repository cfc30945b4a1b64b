/* Of the numbers that go by the name of a batch size, the one that the failing work came from. */
#include "analyzers/code/fault/finders.h"

enum { FEEDS_CRASH = 8, FEEDS_LOOP = 4, SUITS_PHASE = 2, IS_PASSED_ON = 1, MOST_CANDIDATES = 64 };

struct candidate {
    const struct value *value;
    int points;
};

struct candidates {
    LIST(struct candidate) list;
    int points; /* that the search in hand gives */
};

static unsigned credit(struct value *value, void *context)
{
    struct candidates *candidates = context;
    for (size_t i = 0; has(value, IS_BATCH_SIZE) && i < candidates->list.count; i++)
        if (candidates->list.items[i].value == value)
            candidates->list.items[i].points |= candidates->points;
    return has(value, IS_MODEL) || value->sort >= SORT_SCOPE ? WAY_NONE : WAY_INPUTS | WAY_ITEMS;
}

static void credit_sources(struct trail *trail, struct candidates *candidates,
                           const struct span *loop, int points)
{
    struct value all = {0};
    for (size_t i = 0; i < trail->values.count; i++) {
        struct value *value = trail->values.items[i];
        bool is_quoted =
            has(value, IS_AT_CRASH) && (value->span == trail->crash || has(value, IS_MODEL_CALL));
        if (loop ? value->span == loop : is_quoted)
            LIST_PUSH(trail->arena, all.inputs, value);
    }
    candidates->points = points;
    trail_visit(trail, &all, credit, candidates);
}

/* A mapping's own key may say whose batch it is: {"eval": {"batch_size": 8}}. */
static bool is_for_evaluation(const struct value *value)
{
    const struct node *pair = node_enclosing(value->node, NODE_PAIR);
    pair = pair ? node_enclosing(pair, NODE_PAIR) : NULL;
    return names_evaluation(value->label) ||
           (pair && pair->first && names_evaluation(pair->first->name));
}

const struct value *batch_find(struct trail *trail, bool in_evaluation)
{
    struct candidates candidates = {0};
    for (size_t i = 0; i < trail->values.count && candidates.list.count < MOST_CANDIDATES; i++) {
        const struct value *value = trail->values.items[i];
        if (has(value, IS_BATCH_SIZE) && !str_is(value->text, "0"))
            LIST_PUSH(trail->arena, candidates.list,
                      (struct candidate){
                          value, (is_for_evaluation(value) == in_evaluation ? SUITS_PHASE : 0) |
                                     (str_has(value->label, " ") ? IS_PASSED_ON : 0)});
    }

    credit_sources(trail, &candidates, NULL, FEEDS_CRASH);
    if (trail->crash_loop)
        credit_sources(trail, &candidates, trail->crash_loop, FEEDS_LOOP);
    struct candidate best = {NULL, 0};
    for (size_t i = 0; i < candidates.list.count; i++)
        best = candidates.list.items[i].points > best.points ? candidates.list.items[i] : best;
    return best.value;
}
