/* Calls of the job's own functions and classes. */
#include "analyzers/code/walk/walker.h"

enum { MOST_CALLS = 10, MOST_ARGUMENTS = 64 };

const struct argument *argument_of(const struct call *call, size_t position, const char *name)
{
    for (size_t i = 0; i < call->arguments.count; i++)
        if (*name && str_is(call->arguments.items[i].name, name))
            return &call->arguments.items[i];
    bool is_given =
        position < call->arguments.count && call->arguments.items[position].name.len == 0;
    return is_given ? &call->arguments.items[position] : NULL;
}

struct value *call_result(struct walker *walker, const struct call *call, bool passes_traits)
{
    void (*take)(struct walker *, struct value *, struct value *) =
        passes_traits ? value_absorb : value_link;
    struct value *result = value_new(walker, SORT_UNKNOWN, call->node);
    if (call->receiver && call->receiver->sort < SORT_SCOPE)
        take(walker, result, call->receiver);
    for (size_t i = 0; i < call->arguments.count; i++) {
        const struct argument *argument = &call->arguments.items[i];
        bool is_option = is_one_of(argument->name, "device|dtype|dim|size|batch_size");
        (is_option ? value_link : take)(walker, result, argument->value);
    }
    result->traits |= passes_traits ? 0 : IS_OPAQUE;
    return result;
}

static void add_argument(struct walker *walker, struct call *call, struct argument argument)
{
    name_value(walker, argument.value, argument.name);
    if (call->arguments.count < MOST_ARGUMENTS)
        LIST_PUSH(walker->arena, call->arguments, argument);
}

static void read_argument(struct walker *walker, struct call *call, const struct node *node)
{
    bool has_name = node->kind == NODE_KEYWORD;
    struct value *value = evaluate(walker, has_name ? node->first : node);
    if (node->kind != NODE_STARRED || value->sort != SORT_COLLECTION) {
        struct str name = has_name || str_is(node->name, "**") ? node->name : str_of("");
        add_argument(walker, call, (struct argument){name, value, has_name ? node->first : node});
        return;
    }
    for (size_t i = 0; i < MIN(value->slots.count, MOST_ARGUMENTS); i++)
        add_argument(
            walker, call,
            (struct argument){value->slots.items[i]->name, value->slots.items[i]->value, NULL});
}

static struct value *spare_arguments(struct walker *walker, const struct call *call,
                                     const struct node *star, size_t position)
{
    struct value *spare = value_new(walker, SORT_COLLECTION, star);
    bool wants_named = str_is(star->name, "**");
    for (size_t i = wants_named ? 0 : position; i < call->arguments.count; i++) {
        struct argument argument = call->arguments.items[i];
        bool is_taken = false;
        for (const struct node *parameter = star->parent->first; parameter;
             parameter = parameter->next)
            is_taken |=
                parameter->kind == NODE_KEYWORD && str_equal(parameter->name, argument.name);
        if ((argument.name.len > 0) == wants_named && !is_taken)
            slot_add(walker, spare, argument.name, argument.value);
    }
    return spare;
}

/* Where the caller is not at hand, or passes what cannot be seen, no default can be trusted. */
static struct value *missing_argument(struct walker *walker, const struct call *call,
                                      const struct node *parameter)
{
    bool may_be_given = !call->node || argument_of(call, SIZE_MAX, "**") ||
                        (call->node->last && call->node->last->kind == NODE_STARRED);
    struct value *value = parameter->first ? evaluate(walker, parameter->first)
                                           : value_new(walker, SORT_UNKNOWN, parameter);
    value->traits |= may_be_given && value->sort == SORT_LITERAL ? IS_DEFAULT : 0;
    return value;
}

/* A module whose caller is not at hand is taken to follow other layers. */
static struct value *input_of_layer(struct walker *walker, const struct node *parameter,
                                    struct value *value)
{
    if (!str_is(walker->now->function->node->name, "forward") || value->sort != SORT_UNKNOWN ||
        has(value, IS_GRAPHED) || walker->gradients != GRADIENTS_ON ||
        !has_caller_out_of_sight(walker->span))
        return value;
    value = value_from(walker, parameter, value);
    value->traits |= IS_GRAPHED | IS_ON_DEVICE | IS_BULKY;
    return value;
}

static void bind_parameters(struct walker *walker, const struct call *call,
                            const struct node *parameters)
{
    struct activation *now = walker->now;
    const struct node *parameter = parameters->first;
    if (parameter && now->self && parameter->kind == NODE_KEYWORD) {
        slot_add(walker, now->scope, parameter->name, now->self);
        parameter = parameter->next;
    }
    for (size_t position = 0; parameter; parameter = parameter->next, position++) {
        if (parameter->kind == NODE_STARRED) {
            slot_add(walker, now->scope, parameter->first->name,
                     spare_arguments(walker, call, parameter, position));
            position = MOST_ARGUMENTS;
            continue;
        }
        const struct argument *given =
            argument_of(call, position, arena_copy(walker->arena, parameter->name));
        struct value *value = given ? given->value : missing_argument(walker, call, parameter);
        value = position == 0 ? input_of_layer(walker, parameter, value) : value;
        name_value(walker, value, parameter->name);
        slot_add(walker, now->scope, parameter->name, value)->is_argument = true;
    }
}

static void apply_decorators(struct walker *walker, const struct node *function)
{
    for (const struct node *decorator = function->first->first; decorator;
         decorator = decorator->next) {
        struct str name = node_last_name(decorator);
        if (is_one_of(name, "no_grad|inference_mode"))
            walker->gradients = GRADIENTS_OFF;
        else if (str_is(name, "enable_grad"))
            walker->gradients = GRADIENTS_ON;
        else if (name_has(name, "grad|eval*|infer*|nograd"))
            walker->gradients = MAX(walker->gradients, GRADIENTS_UNSURE);
        walker->autocast |= str_is(name, "autocast");
    }
}

static bool is_running(const struct walker *walker, const struct node *function)
{
    for (const struct span *span = walker->span; span; span = span->parent)
        if (span->node == function)
            return true;
    return false;
}

static bool may_enter(struct walker *walker, const struct node *function)
{
    bool is_spent = walker->trail->steps > TRAIL_MAX_STEPS;
    walker->trail->is_partial |= is_spent;
    return !is_spent && walker->calls < MOST_CALLS && !is_running(walker, function);
}

/* A partial() has the arguments that it adds as its slots. */
static struct call with_partial(struct walker *walker, const struct value *function,
                                const struct call *call)
{
    struct call whole = {.node = call->node};
    for (int named = 0; named <= 1; named++) {
        for (size_t i = 0; i < function->slots.count; i++)
            if ((function->slots.items[i]->name.len > 0) == named)
                add_argument(walker, &whole,
                             (struct argument){function->slots.items[i]->name,
                                               function->slots.items[i]->value, NULL});
        for (size_t i = 0; !named && i < call->arguments.count; i++)
            add_argument(walker, &whole, call->arguments.items[i]);
    }
    return whole;
}

static void run_body(struct walker *walker, const struct node *node, const struct call *call)
{
    enum gradients gradients = walker->gradients;
    bool autocast = walker->autocast;
    if (node->kind == NODE_LAMBDA) {
        bind_parameters(walker, call, node->first);
        walker->now->result = evaluate(walker, node->last);
        return;
    }
    bind_parameters(walker, call, node->first->next);
    apply_decorators(walker, node);
    run_block(walker, node->last);
    if (node->first->first)
        walker->gradients = gradients;
    walker->autocast = autocast;
}

struct value *call_function(struct walker *walker, struct value *function, const struct call *call,
                            const struct site *site)
{
    if (!site && !may_enter(walker, function->node))
        return call_result(walker, call, false);
    struct activation *caller = walker->now;
    struct span *outer = walker->span;
    int calls = walker->calls;
    bool is_forward = str_is(function->node->name, "forward");
    walker->forwards += is_forward;
    walker->calls = site ? 0 : calls + 1;
    span_open(walker, function->node, false)->site = site;
    struct activation now = {value_new(walker, SORT_SCOPE, function->node),
                             function,
                             function->self,
                             .site = site,
                             .statement = function->node,
                             .branches = walker->branches};
    now.scope->owner = function->owner;
    walker->span->source = now.scope;
    walker->now = &now;
    struct call whole = function->slots.count ? with_partial(walker, function, call) : *call;
    run_body(walker, function->node, &whole);
    walker->now = caller;
    walker->span = outer;
    walker->calls = calls;
    walker->forwards -= is_forward;
    return now.result ? now.result : call_result(walker, call, false);
}

struct value *call_member(struct walker *walker, struct value *object, const char *name,
                          const struct call *call)
{
    struct value *method =
        object->sort == SORT_OBJECT ? find_member(walker, object, str_of(name)) : NULL;
    return method && method->sort == SORT_FUNCTION ? call_function(walker, method, call, NULL)
                                                   : NULL;
}

static bool is_module_class(struct walker *walker, struct value *class)
{
    return find_member(walker, class, str_of("forward")) ||
           name_has(class->node->first->next->text, "module|sequential|model");
}

struct value *instantiate(struct walker *walker, struct value *class, const struct call *call,
                          const struct site *site)
{
    struct value *object = value_new(walker, SORT_OBJECT, call->node);
    object->owner = class;
    class->self = object;
    struct str bases = class->node->first->next->text;
    if (is_module_class(walker, class) && !name_has(bases, "data|base|function"))
        object->traits |= names_loss(class->node->name) ? IS_LOSS_FUNCTION : IS_MODEL | IS_BUILT;
    struct value *init = find_member(walker, object, str_of("__init__"));
    if (init && init->sort == SORT_FUNCTION)
        call_function(walker, init, call, site);
    /* A dataclass, or a class whose own base is not at hand. */
    const struct node *field = class->node->last->first;
    for (size_t i = 0; i < call->arguments.count; i++, field = field ? field->next : NULL) {
        struct argument argument = call->arguments.items[i];
        while (field && field->kind != NODE_NAME && field->kind != NODE_ASSIGN)
            field = field->next;
        if (field && !argument.name.len)
            argument.name = field->kind == NODE_NAME ? field->name : field->first->name;
        value_link(walker, object, argument.value);
        name_value(walker, argument.value, init ? str_of("") : argument.name);
        if (!init && argument.name.len)
            slot_add(walker, object, argument.name, argument.value);
    }
    return object;
}

/* super() gives an object of a class that has only the bases of this one. */
static struct value *call_super(struct walker *walker, const struct node *node)
{
    const struct activation *now = walker->now;
    struct value *proxy = value_new(walker, SORT_OBJECT, node);
    proxy->owner = value_new(walker, SORT_CLASS, node);
    if (now->function && now->function->inputs.count)
        proxy->owner->inputs = now->function->inputs.items[0]->inputs;
    proxy->self = now->self;
    return proxy;
}

static struct value *call_own(struct walker *walker, const struct call *call)
{
    struct value *callee = call->callee;
    if (callee && callee->sort == SORT_OBJECT) {
        callee = find_member(walker, call->callee, str_of("__call__"));
        callee = callee ? callee : find_member(walker, call->callee, str_of("forward"));
    }
    if (callee && callee->sort == SORT_CLASS)
        return instantiate(walker, callee, call, NULL);
    return callee && callee->sort == SORT_FUNCTION ? call_function(walker, callee, call, NULL)
                                                   : NULL;
}

static struct value *call_library(struct walker *walker, const struct call *call)
{
    static struct value *(*const libraries[])(struct walker *, const struct call *) = {
        call_on_gradients, call_on_settings, call_on_model, call_on_collection, call_on_tensor};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        struct value *result = libraries[i](walker, call);
        if (result)
            return result;
    }
    return call_result(walker, call, false);
}

/* The call that could not get its memory was making a tensor, whatever else is known of it. */
static struct value *note_failed_call(struct walker *walker, const struct call *call,
                                      struct value *result)
{
    const struct span *loop = innermost_loop(walker);
    if (!loop || !is_quoted(walker, call->node) || !walker->now->site->is_innermost ||
        !has(result, IS_OPAQUE) || walker->forwards || call->node->parent->kind != NODE_ASSIGN ||
        has(result, IS_MODEL | IS_LOAD))
        return result;
    result->traits |= IS_ON_DEVICE | IS_BULKY | IS_OUTPUT;
    walker->span->feeds_model |= walker->span->is_loop && result->loop_tick >= loop->tick;
    return result;
}

struct value *evaluate_call(struct walker *walker, const struct node *node)
{
    struct call call = {node, node_last_name(node), NULL, NULL, {0}};
    if (str_is(node->first->text, "super"))
        return call_super(walker, node);
    if (node->first->kind == NODE_ATTRIBUTE) {
        call.receiver = evaluate(walker, node->first->first);
        call.callee = find_member(walker, call.receiver, call.name);
    } else {
        call.callee = evaluate(walker, node->first);
    }
    for (const struct node *argument = node->first->next; argument; argument = argument->next)
        read_argument(walker, &call, argument);
    const struct site *site = site_reached_by(walker, &call);
    if (calls_model(walker, &call))
        return run_model(walker, &call, site);
    if (site)
        return enter_site(walker, site, &call);
    struct value *result = call_own(walker, &call);
    return note_failed_call(walker, &call, result ? result : call_library(walker, &call));
}
