/* rebuild-in-loop: each round of a loop builds a model, and the earlier ones stay. */
#include "analyzers/code/fault/finders.h"

static bool is_built_within(const struct value *model, const struct span *loop)
{
    return model && has(model, IS_BUILT) && !has(model, IS_CLEANED) && model->tick > loop->tick &&
           span_holds(loop, model->span);
}

struct search {
    const struct span *loop;
    const struct value *model;
};

/* The model itself, an object that has it, or its state_dict(). */
static unsigned seek_model(struct value *value, void *context)
{
    struct search *search = context;
    bool is_weight = value->sort == SORT_UNKNOWN && value->node &&
                     str_is(node_last_name(value->node), "state_dict");
    const struct value *model = is_weight ? value->owner : value;
    if (!search->model && is_built_within(model, search->loop))
        search->model = model;
    return value->sort == SORT_COLLECTION || (value->sort == SORT_OBJECT && !has(value, IS_MODEL))
               ? WAY_SLOTS
               : WAY_NONE;
}

static bool is_called_after(const struct trail *trail, const struct value *model, size_t readings)
{
    for (size_t i = readings; i < trail->readings.count; i++) {
        const struct reading *reading = &trail->readings.items[i];
        const struct node *parent = reading->node->parent;
        bool is_saved = parent->kind == NODE_ATTRIBUTE &&
                        is_one_of(parent->name, "state_dict|to|cuda|cpu|eval");
        if (reading->value == model && !is_saved && parent->kind != NODE_ASSIGN)
            return true;
    }
    return false;
}

static struct edits mend_kept_model(struct inquiry *inquiry, const struct store *store,
                                    const struct value *model)
{
    struct edits edits = {.arena = inquiry->arena};
    for (const struct node *node = store->node; node; node = node_following(node, store->node)) {
        const struct value *value = trail_value_of(inquiry->trail, node, store->readings);
        bool is_stored = node == store->node || node->parent->kind == NODE_SEQUENCE ||
                         node->parent->kind == NODE_PAIR || node->parent->kind == NODE_KEYWORD;
        if (value == model && is_stored && !edits.list.count)
            edit_append_call(&edits, node, ".cpu()");
        const struct node *statement = node_statement(node);
        const struct node *name = node->kind == NODE_NAME ? node
                                  : statement->kind == NODE_ASSIGN && statement->last == node
                                      ? statement->first
                                      : NULL;
        bool is_record = name && value && value != model && is_stored &&
                         (value->sort == SORT_OBJECT || str_is(value->text, "record"));
        for (size_t i = 0; is_record && i < value->slots.count; i++)
            if (value->slots.items[i]->value == model && !edits.list.count)
                edit_add_after(&edits, statement,
                               arena_printf(edits.arena, "%s.%s.cpu()",
                                            arena_copy(edits.arena, name->text),
                                            arena_copy(edits.arena, value->slots.items[i]->name)));
    }
    if (edits.list.count == 0)
        mend_stored(inquiry, &edits, store, store->node, IS_ON_DEVICE, ".cpu()");
    else
        edits.is_unsafe |= has(model, IS_KERAS) || inquiry->trail->uses_tensorflow ||
                           is_called_after(inquiry->trail, model, store->readings);
    return edits;
}

/* The innermost loop over trials that the span is or lies in; or NULL. */
static const struct span *trials_round(const struct span *span)
{
    while (span &&
           !(span->is_loop && span->at_crash && !span->in_forward && (span->node || span->tries)))
        span = span->parent;
    return span;
}

static void find_kept_model(struct inquiry *inquiry, const struct store *store)
{
    const struct span *loop = trials_round(store->span);
    if (!loop || store->is_chain || !outlives_rounds(store, loop) ||
        !(loop->trains || loop->model_calls))
        return;
    struct search search = {loop, NULL};
    trail_visit(inquiry->trail, store->value, seek_model, &search);
    if (search.model)
        accuse(inquiry,
               (struct suspect){
                   FAULT_REBUILD_IN_LOOP, store->node,
                   arena_printf(inquiry->arena,
                                "each round builds a model, and %s keeps them all on the GPU",
                                quote(inquiry, store->target)),
                   true, mend_kept_model(inquiry, store, search.model)});
}

/* model = train_fold(...): the name holds the last round's model until the call returns. */
static bool overlaps_next(const struct trail *trail, const struct span *loop,
                          const struct node *statement)
{
    const struct value *result = statement->kind == NODE_ASSIGN
                                     ? trail_value_of(trail, statement->last, trail->readings.count)
                                     : NULL;
    return result && trail->crash != loop &&
           span_statement(loop, trail->crash, NULL) == statement &&
           statement->first->kind == NODE_NAME &&
           (has(result, IS_MODEL) || names_model(statement->first->name));
}

static void find_unreleased_model(struct inquiry *inquiry, const struct value *model)
{
    const struct span *loop = trials_round(model->span);
    bool is_released = false;
    for (const struct span *span = loop; span; span = span->parent)
        is_released |= span->is_loop && span->releases;
    const struct node *statement =
        loop && !is_released && model->node
            ? span_statement(loop->node ? loop : model->span, model->span, model->node)
            : NULL;
    if (!statement || !is_built_within(model, loop))
        return;
    const char *text =
        has(model, IS_KERAS)
            ? "each round builds a model, and Keras keeps them all until clear_session()"
        : overlaps_next(inquiry->trail, loop, statement)
            ? "the last round's model is still on the GPU while the next is built and run"
            : NULL;
    if (text)
        accuse(inquiry, (struct suspect){FAULT_REBUILD_IN_LOOP, statement, text, .is_heavy = true});
}

void find_rebuilds(struct inquiry *inquiry)
{
    const struct trail *trail = inquiry->trail;
    size_t before = inquiry->suspects.count;
    for (size_t i = 0; i < trail->stores.count && inquiry->suspects.count == before; i++)
        find_kept_model(inquiry, &trail->stores.items[i]);
    for (size_t i = 0; i < trail->values.count && inquiry->suspects.count == before; i++)
        if (has(trail->values.items[i], IS_BUILT))
            find_unreleased_model(inquiry, trail->values.items[i]);
}
