/* eval-with-grad: the model call that failed builds a graph which nothing uses. */
#include "analyzers/code/fault/finders.h"

/* Code that is not at hand may take the graph to a backward pass. */
static bool lets_graph_go(const struct trail *trail, const struct span *loop)
{
    for (size_t i = (size_t)loop->tick; i < trail->values.count; i++) {
        const struct value *value = trail->values.items[i];
        bool is_unseen =
            has(value, IS_OPAQUE) && value->node && value->node->kind == NODE_CALL &&
            !name_has(node_last_name(value->node), "print|isinstance|log|info|save*|write|format");
        for (size_t input = 0; is_unseen && input < value->inputs.count; input++)
            if (has(value->inputs.items[input], IS_GRAPHED) &&
                span_holds(loop, value->inputs.items[input]->span))
                return true;
    }
    for (size_t i = 0; loop->parent->trains && i < trail->stores.count; i++)
        if ((trail->stores.items[i].traits & IS_GRAPHED) && !trail->stores.items[i].is_chain &&
            span_holds(loop, trail->stores.items[i].span))
            return true;
    return has_caller_out_of_sight(loop);
}

static bool is_evaluation(const struct trail *trail, const struct span *span,
                          const struct value *call, bool has_loop)
{
    if (span->is_loop)
        return span->feeds_model && span->node &&
               (goes_through_data(span) || has(call, IS_IN_EVAL) || !lets_graph_go(trail, span));
    if (span->sets_eval && has(call, IS_IN_EVAL))
        return true;
    if (has_caller_out_of_sight(span))
        return false;
    struct str name =
        span->node && span->node->kind == NODE_FUNCTION ? span->node->name : str_of("");
    return !span->parent || names_evaluation(name) ||
           (has_loop && name_has(name, "sample|encode|extract|embed|score|generate"));
}

/* The innermost work round the call that is an evaluation, and wants no gradients; or NULL. */
static const struct span *evaluation_round(const struct trail *trail, const struct value *call)
{
    bool has_loop = false;
    for (const struct span *span = call->span; span && !span->uses_gradients; span = span->parent) {
        has_loop |= span->feeds_model && span->node;
        if (is_evaluation(trail, span, call, has_loop))
            return span;
    }
    return NULL;
}

/* if step % 100 == 0: model.eval(); model(x) */
static bool interrupts_training(const struct trail *trail, const struct value *call)
{
    for (size_t i = 0; has(call, IS_IN_EVAL) && call->owner && i < trail->values.count; i++) {
        const struct value *other = trail->values.items[i];
        if (has(other, IS_MODEL_CALL) && other->owner == call->owner && other->backward_in &&
            !has(other, IS_IN_EVAL))
            return span_call(call->span)->sets_eval;
    }
    return false;
}

/* Whether any call of this function, or any walk of this loop, makes a graph that is used. */
static bool serves_training(const struct trail *trail, const struct node *node)
{
    for (size_t i = 0; i < trail->values.count; i++) {
        const struct value *value = trail->values.items[i];
        for (const struct span *span = has(value, IS_MODEL_CALL) ? value->span : NULL; span;
             span = span->parent)
            if (span->node == node && (value->backward_in || span->uses_gradients))
                return true;
    }
    return false;
}

static struct edits mend(struct inquiry *inquiry, const struct span *region,
                         const struct value *call)
{
    struct edits edits = {.arena = inquiry->arena};
    const struct span *function = region ? span_call((struct span *)region) : NULL;
    const struct node *place = node_statement(call->node);
    bool is_defined = function && function->node && function->node->kind == NODE_FUNCTION;
    if (is_defined && !serves_training(inquiry->trail, function->node)) {
        edit_add_before(&edits, place = function->node, "@torch.no_grad()");
    } else {
        /* A function that trains as well is guarded where it is called to evaluate. */
        if (is_defined && !function->uses_gradients)
            place = function->statement;
        else if (region && region->is_loop && region->model_calls > 1)
            place = node_statement(region->node);
        else if (function && function->node)
            place = span_statement(function, call->span, call->node);
        edits.is_unsafe = !place;
        if (place)
            edit_enclose(&edits, place, "with torch.no_grad():");
    }
    if (place)
        edit_import_torch(&edits, place->script);
    return edits;
}

void find_needless_gradients(struct inquiry *inquiry)
{
    const struct value *call = inquiry->model_call;
    if (!call || !has(call, IS_UNGUARDED) || call->backward_in || inquiry->trail->is_partial)
        return;
    const struct span *region = evaluation_round(inquiry->trail, call);
    if (!region && !interrupts_training(inquiry->trail, call))
        return;
    /* The place to show is in the innermost loop, or else in the evaluation's own function. */
    const struct span *shown = call->span;
    while (region && shown != region && shown->parent->parent &&
           !(shown->feeds_model && shown->node) && !shown->sets_eval)
        shown = shown->parent;
    const struct node *statement = span_statement(shown, call->span, call->node);
    accuse(inquiry, (struct suspect){FAULT_EVAL_WITH_GRAD,
                                     !statement || node_holds(statement, call->node) ? call->node
                                                                                     : statement,
                                     "gradients are on here, so every activation is saved for a "
                                     "backward pass that never comes",
                                     true, mend(inquiry, region, call)});
}
