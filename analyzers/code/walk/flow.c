/* Statements: branches, loops, blocks and definitions. */
#include "analyzers/code/walk/walker.h"

static bool holds_site(const struct walker *walker, const struct node *node)
{
    const struct site *site = walker->now->site;
    return site && node_holds(node, site->statement);
}

/* Only an argument is trusted: a variable may have another value in the next round. */
static const struct value *constant_of(struct walker *walker, const struct node *node)
{
    const struct slot *slot =
        node->kind == NODE_NAME ? look_up(walker, walker->now->scope, node->name) : NULL;
    return slot && slot->is_argument && !has(slot->value, IS_DEFAULT) && !slot->value->loop_tick
               ? slot->value
               : NULL;
}

int truth_of(struct walker *walker, const struct node *condition)
{
    if (condition->kind == NODE_COMPARISON && str_is(condition->name, "not")) {
        int truth = truth_of(walker, condition->first);
        return truth < 0 ? truth : !truth;
    }
    /* A GPU ran out of memory, so there is one. */
    if (str_is(condition->text, "torch.cuda.is_available()"))
        return 1;
    bool compares = condition->kind == NODE_COMPARISON;
    if (compares && str_is(condition->first->text, "__name__"))
        return walker->importing == 0;
    const struct value *value = constant_of(walker, compares ? condition->first : condition);
    if (!value || value->sort != SORT_LITERAL)
        return -1;
    if (!compares)
        return is_one_of(value->text, "None|False") ? 0 : str_is(value->text, "True") ? 1 : -1;
    bool is_literal = condition->last->kind == NODE_STRING || str_is(condition->last->text, "None");
    int choice = str_choice(condition->name, "==|is|!=|is not");
    return choice < 0 || !is_literal
               ? -1
               : str_equal(value->text, condition->last->name) == (choice < 2);
}

typedef LIST(struct change) change_list;

/* Takes back what a branch did to the slots, and keeps the most telling outcome for each. */
static void take_back(struct walker *walker, size_t from, change_list *outcomes, bool wins)
{
    for (size_t c = from; c < walker->changes.count; c++) {
        struct slot *slot = walker->changes.items[c].slot;
        size_t i = 0;
        while (i < outcomes->count && outcomes->items[i].slot != slot)
            i++;
        walker->trail->steps += (int)(i / 64);
        if (i == outcomes->count)
            LIST_PUSH(walker->arena, *outcomes, (struct change){slot, *slot});
        else if (wins || value_choose(outcomes->items[i].before.value, slot->value) == slot->value)
            outcomes->items[i].before = *slot;
    }
    while (walker->changes.count > from) {
        struct change change = walker->changes.items[--walker->changes.count];
        *change.slot = change.before;
    }
}

static void run_branch(struct walker *walker, const struct node *block)
{
    enum gradients gradients = walker->gradients;
    walker->branches++;
    run_block(walker, block);
    walker->branches--;
    walker->gradients = walker->gradients == gradients ? gradients : GRADIENTS_UNSURE;
}

static void run_expression(struct walker *walker, const struct node *node)
{
    evaluate(walker, node);
}

/* Every branch that may run is walked, each from the same start. */
static void run_if(struct walker *walker, const struct node *node)
{
    change_list outcomes = {0};
    bool is_open = false;
    bool is_settled = false;
    for (const struct node *part = node->first; part; part = part->next) {
        int truth = part->kind == NODE_BLOCK ? 1 : truth_of(walker, part);
        if (part->kind != NODE_BLOCK) {
            run_quoted_statement(walker, part, run_expression);
            part = part->next;
        }
        if ((truth == 0 || is_settled) && !holds_site(walker, part))
            continue;
        is_open |= truth < 0;
        is_settled |= truth == 1;
        size_t from = walker->changes.count;
        (is_open ? run_branch : run_block)(walker, part);
        take_back(walker, from, &outcomes, holds_site(walker, part));
    }
    for (size_t i = 0; i < outcomes.count; i++) {
        struct change outcome = outcomes.items[i];
        LIST_PUSH(walker->arena, walker->changes, (struct change){outcome.slot, *outcome.slot});
        *outcome.slot = outcome.before;
    }
}

static void vary(struct value *value, int loop_tick, int depth)
{
    enum { MOST_DEPTH = 3, MOST_PARTS = 8 };
    value->loop_tick = MAX(value->loop_tick, loop_tick);
    value->traits &= ~(unsigned)IS_WHOLE;
    for (size_t i = 0; value->sort == SORT_COLLECTION && depth < MOST_DEPTH &&
                       i < MIN(value->slots.count, MOST_PARTS);
         i++)
        vary(value->slots.items[i]->value, loop_tick, depth + 1);
}

struct span *loop_begin(struct walker *walker, const struct node *loop)
{
    struct value *source = evaluate(walker, loop->first->next);
    struct value *iterator = call_member(walker, source, "__iter__", &(struct call){.node = loop});
    source = iterator ? iterator : source;
    struct span *span = span_open(walker, loop, true);
    struct value *item = value_item(walker, loop->first, source);
    if (item->sort == SORT_PLAIN || item->sort == SORT_LITERAL)
        item = value_from(walker, loop->first, item);
    span->source = source;
    vary(item, span->tick, 0);
    assign(walker, loop->first, item, NULL);
    return span;
}

static void begin_loop(struct walker *walker, const struct node *heading)
{
    const struct node *loop = heading->parent;
    if (loop->kind == NODE_FOR) {
        loop_begin(walker, loop);
    } else {
        span_open(walker, loop, true);
        evaluate(walker, heading);
    }
}

static void run_loop(struct walker *walker, const struct node *node)
{
    struct span *outer = walker->span;
    run_quoted_statement(walker, node->kind == NODE_FOR ? node->first->next : node->first,
                         begin_loop);
    run_block(walker, node->last);
    walker->now->has_returned = false;
    walker->span = outer;
}

static void enter_context(struct walker *walker, const struct node *item)
{
    bool was_guarded = walker->may_be_guarded;
    enum gradients gradients = walker->gradients;
    struct value *context = evaluate(walker, item);
    call_member(walker, context, "__enter__", &(struct call){.node = item});
    if (has(context, IS_GUARD)) {
        walker->may_be_guarded = was_guarded;
        walker->gradients = str_is(context->text, "off")  ? GRADIENTS_OFF
                            : str_is(context->text, "on") ? GRADIENTS_ON
                                                          : GRADIENTS_UNSURE;
    } else if (context->sort != SORT_COLLECTION &&
               name_has(node_last_name(item), "grad|eval*|inference")) {
        walker->gradients = MAX(gradients, GRADIENTS_UNSURE);
    }
    walker->autocast |= str_has(item->text, "autocast") && !str_has(item->text, "enabled");
}

static void run_with(struct walker *walker, const struct node *node)
{
    enum gradients gradients = walker->gradients;
    bool autocast = walker->autocast;
    size_t hooks = walker->hooks.count;
    for (const struct node *item = node->first; item != node->last; item = item->next) {
        if (item->kind != NODE_SEQUENCE)
            run_quoted_statement(walker, item, enter_context);
        for (const struct node *part = item->kind == NODE_SEQUENCE ? item->first : NULL; part;
             part = part->next)
            enter_context(walker, part);
    }
    run_block(walker, node->last);
    walker->gradients = gradients;
    walker->autocast = autocast;
    walker->hooks.count = MIN(hooks, walker->hooks.count);
}

static void bind_definition(struct walker *walker, const struct node *node, struct value *value)
{
    struct value *scope = walker->now->scope;
    value->owner = scope->sort == SORT_CLASS ? scope->owner : scope;
    if (scope->sort == SORT_CLASS && value->sort == SORT_FUNCTION)
        value_link(walker, value, scope);
    if (!str_has(node->first->text, ".setter"))
        slot_add(walker, scope, node->name, value);
}

static void define_class(struct walker *walker, const struct node *node)
{
    struct value *class = value_new(walker, SORT_CLASS, node);
    struct value *scope = walker->now->scope;
    bind_definition(walker, node, class);
    /* A base is looked for only if a member is, so that few files are opened. */
    for (const struct node *base = node->first->next->first; base; base = base->next) {
        const struct slot *slot =
            base->kind == NODE_NAME ? look_up(walker, scope, base->name) : NULL;
        if (base->kind != NODE_KEYWORD)
            value_link(walker, class, slot ? slot->value : evaluate(walker, base));
    }
    walker->now->scope = class;
    run_block(walker, node->last);
    walker->now->scope = scope;
}

static void declare_global(struct walker *walker, const struct node *names)
{
    struct value *scope = walker->now->scope;
    for (const struct node *name = names; name && scope->owner; name = node_following(name, names))
        if (name->kind == NODE_NAME)
            slot_add(walker, scope, name->name, value_new(walker, SORT_UNKNOWN, NULL))->is_global =
                true;
}

static void run_return(struct walker *walker, const struct node *node)
{
    struct activation *now = walker->now;
    if (node->first)
        now->result = value_choose(now->result, evaluate(walker, node->first));
    now->has_returned = walker->branches == now->branches;
}

static void run_simple(struct walker *walker, const struct node *node)
{
    if (node->kind == NODE_ASSIGN)
        assign_statement(walker, node);
    else if (node->kind == NODE_RETURN)
        run_return(walker, node);
    else if (node->kind == NODE_DELETE)
        delete_target(walker, node->first);
    else if (node->kind == NODE_GLOBAL)
        declare_global(walker, node->first);
    else if (node->kind == NODE_IMPORT)
        import_statement(walker, node);
    else
        evaluate(walker, node);
}

static void run_statement(struct walker *walker, const struct node *node)
{
    switch (node->kind) {
    case NODE_BLOCK:
        run_block(walker, node);
        break;
    case NODE_IF:
        run_if(walker, node);
        break;
    case NODE_FOR:
    case NODE_WHILE:
        run_loop(walker, node);
        break;
    case NODE_WITH:
        run_with(walker, node);
        break;
    case NODE_HANDLER:
        if (holds_site(walker, node) || !str_starts(node->text, "except"))
            run_branch(walker, node->last);
        break;
    case NODE_FUNCTION:
        bind_definition(walker, node, value_new(walker, SORT_FUNCTION, node));
        break;
    case NODE_CLASS:
        define_class(walker, node);
        break;
    default:
        run_quoted_statement(walker, node, run_simple);
    }
}

void run_block(struct walker *walker, const struct node *block)
{
    walker->depth++;
    for (const struct node *node = block->first; node; node = node->next) {
        bool is_spent = walker->trail->steps > 2 * TRAIL_MAX_STEPS;
        walker->trail->is_partial |= is_spent;
        if (is_spent || (walker->now->has_returned && !holds_site(walker, node)))
            continue;
        walker->now->statement = node;
        run_statement(walker, node);
    }
    walker->depth--;
}
