/* What is a model, and what building, calling and changing one does. */
#include "analyzers/code/walk/walker.h"

enum { MOST_FORWARDS = 2 };

static bool is_layer_of_self(const struct walker *walker, const struct call *call)
{
    return walker->forwards && call->receiver && call->receiver == walker->now->self &&
           has(call->receiver, IS_MODEL);
}

bool calls_model(const struct walker *walker, const struct call *call)
{
    const struct value *callee = call->callee;
    if (callee && has(callee, IS_MODEL))
        return true;
    if (call->receiver && has(call->receiver, IS_MODEL) && str_is(call->name, "forward"))
        return true;
    if ((callee && (callee->sort != SORT_UNKNOWN || has(callee, IS_LOSS_FUNCTION))) ||
        !call->arguments.count || names_loss(call->name))
        return false;
    if (call->receiver && has(call->receiver, IS_MODEL) &&
        name_has(call->name, "forward*|encode|decode|features|embed*") &&
        !str_is(call->name, "encode"))
        return true;
    if (name_has(call->name, "build|create|get|load|make|init*|save|set|wrap|prepare|update|train|"
                             "eval*|from|to|add|register|reset|log|print|copy|apply"))
        return false;
    bool was_called = is_quoted(walker, call->node) && walker->now->site->calls_module &&
                      !node_enclosing(call->node, NODE_CALL);
    return names_model(call->name) || str_is(call->name, "forward") ||
           is_layer_of_self(walker, call) ||
           (was_called && (callee || (call->receiver && call->receiver->sort == SORT_OBJECT)));
}

static void note_model_call(struct walker *walker, const struct value *model)
{
    for (struct span *span = walker->span; span; span = span->parent) {
        span->feeds_model |=
            span->is_loop && span->node && (!model || model->loop_tick < span->tick);
        span->model_calls++;
    }
}

static struct value *new_output(struct walker *walker, const struct call *call,
                                const struct value *model)
{
    struct call inputs = *call;
    inputs.receiver = NULL;
    struct value *output = call_result(walker, &inputs, true);
    bool makes_graph = walker->gradients != GRADIENTS_OFF &&
                       !(model && has(model, IS_FROZEN | IS_KERAS)) &&
                       !walker->trail->uses_tensorflow;
    output->traits = (output->traits & ~(unsigned)IS_WHOLE) | IS_ON_DEVICE | IS_BULKY | IS_OUTPUT |
                     IS_LAYER | (makes_graph ? IS_GRAPHED : 0);
    output->owner = (struct value *)model;
    if (walker->forwards)
        return output;
    output->traits |= IS_MODEL_CALL | (walker->in_eval ? IS_IN_EVAL : 0);
    if (makes_graph && walker->gradients == GRADIENTS_ON && !walker->may_be_guarded)
        output->traits |= IS_UNGUARDED;
    note_model_call(walker, model);
    return output;
}

/* What forward() returned, tied to the call, and filled in where its layers were not at hand. */
static struct value *tie_to(struct walker *walker, struct value *result, struct value *output,
                            int depth)
{
    enum { MOST_DEPTH = 2, MOST_PARTS = 16 };
    if (result->sort == SORT_COLLECTION && depth < MOST_DEPTH &&
        result->slots.count <= MOST_PARTS) {
        struct value *copy = value_new(walker, SORT_COLLECTION, result->node);
        copy->traits |= result->traits & IS_OPEN;
        for (size_t i = 0; i < result->slots.count; i++)
            slot_add(walker, copy, result->slots.items[i]->name,
                     tie_to(walker, result->slots.items[i]->value, output, depth + 1));
        return copy;
    }
    if (result->sort != SORT_UNKNOWN || has(result, IS_CUT))
        return result;
    struct value *tied = value_from(walker, output->node, result);
    (has(result, IS_OUTPUT) || (depth && !has(result, IS_OPAQUE)) ? value_link : value_absorb)(
        walker, tied, output);
    tied->traits &= ~(unsigned)IS_WHOLE;
    return tied;
}

static void run_hooks(struct walker *walker, struct value *output)
{
    struct call call = {.node = output->node};
    for (int i = 0; i < 3; i++)
        LIST_PUSH(walker->arena, call.arguments,
                  (struct argument){str_of(""),
                                    i ? value_from(walker, NULL, output)
                                      : value_new(walker, SORT_UNKNOWN, NULL),
                                    NULL});
    for (size_t i = 0; i < walker->hooks.count; i++)
        call_function(walker, walker->hooks.items[i], &call, NULL);
}

/* nn.Sequential(embedding, Block()): the job's own modules in it may keep something. */
static void run_parts(struct walker *walker, const struct value *container, struct value *output)
{
    enum { MOST_PARTS = 8 };
    struct call call = {.node = output->node};
    LIST_PUSH(walker->arena, call.arguments,
              (struct argument){str_of(""), value_from(walker, NULL, output), NULL});
    for (size_t i = 0; i < MIN(container->inputs.count, MOST_PARTS); i++)
        if (has(container->inputs.items[i], IS_MODEL))
            call_member(walker, container->inputs.items[i], "forward", &call);
}

struct value *run_model(struct walker *walker, const struct call *call, const struct site *site)
{
    bool by_method = call->receiver && has(call->receiver, IS_MODEL) &&
                     !(call->callee && has(call->callee, IS_MODEL));
    struct value *model = by_method ? call->receiver : call->callee;
    struct value *output = new_output(walker, call, model);
    struct value *forward =
        by_method || !model ? call->callee : find_member(walker, model, str_of("forward"));
    enum gradients gradients = walker->gradients;
    struct value *result = NULL;
    if (!has(output, IS_GRAPHED))
        walker->gradients = GRADIENTS_OFF;
    if (has(output, IS_MODEL_CALL))
        run_hooks(walker, output);
    if (site)
        result = enter_site(walker, site, call);
    else if (forward && forward->sort == SORT_FUNCTION && walker->forwards < MOST_FORWARDS)
        result = call_function(walker, forward, call, NULL);
    else if (model && str_is(model->text, "Sequential") && walker->forwards < MOST_FORWARDS)
        run_parts(walker, model, output);
    walker->gradients = gradients;
    return result ? tie_to(walker, result, output, 0) : output;
}

struct value *parameters_of(struct walker *walker, const struct node *node, struct value *model)
{
    struct value *parameters = value_new(walker, SORT_UNKNOWN, node);
    parameters->owner = model;
    parameters->tick = model->tick;
    parameters->traits |= IS_TENSOR | IS_ON_DEVICE | IS_BULKY | IS_CUT |
                          (has(model, IS_FROZEN) || !has(model, IS_BUILT) ? 0 : IS_GRAPHED);
    return parameters;
}

void freeze(struct walker *walker, struct value *part)
{
    struct value *model = has(part, IS_MODEL) ? part : part->owner;
    if (model)
        model->traits |= IS_FROZEN;
    /* Which model a part belongs to is not known. */
    walker->may_be_guarded |= !model || !has(model, IS_BUILT) || walker->now->self;
}

static void set_mode(struct walker *walker, const struct call *call)
{
    const struct argument *mode = argument_of(call, 0, "mode");
    walker->in_eval = str_is(call->name, "eval") ||
                      (mode && str_is(mode->value->text, "False") && !has(mode->value, IS_DEFAULT));
    for (struct span *span = walker->span; span && walker->in_eval && !walker->importing;
         span = span->parent)
        span->sets_eval = true;
}

static struct value *call_method(struct walker *walker, const struct call *call)
{
    struct value *model = call->receiver;
    const struct argument *first = argument_of(call, 0, "");
    if (str_is(call->name, "parameters"))
        return parameters_of(walker, call->node, model);
    if (is_one_of(call->name, "named_parameters|modules|children|named_children|named_modules")) {
        struct value *parts = value_new(walker, SORT_UNKNOWN, call->node);
        parts->owner = model;
        return parts;
    }
    if (str_is(call->name, "state_dict")) {
        struct value *weight = value_new(walker, SORT_UNKNOWN, call->node);
        weight->traits |= IS_ON_DEVICE;
        weight->owner = model;
        return value_list(walker, call->node, weight);
    }
    if (str_is(call->name, "generate")) {
        struct value *tokens = call_result(walker, call, false);
        tokens->traits |= IS_CUT;
        return tokens;
    }
    if (is_one_of(call->name, "eval|train"))
        set_mode(walker, call);
    else if (str_is(call->name, "freeze") ||
             (str_is(call->name, "requires_grad_") && first && !str_is(first->value->text, "True")))
        freeze(walker, model);
    else if (str_is(call->name, "cpu") ||
             (str_is(call->name, "to") && first && str_is(first->value->text, "cpu")))
        model->traits |= IS_CLEANED;
    else if (!is_one_of(call->name, "to|cuda|half|float|double|bfloat16|apply|requires_grad_"))
        return NULL;
    if (has(model, IS_CLEANED))
        note_release(walker);
    return model;
}

static bool builds_model(const struct call *call)
{
    struct str path = call->callee ? call->callee->text : str_of("");
    bool is_capital = call->name.len && call->name.ptr[0] != to_lower(call->name.ptr[0]);
    if (is_one_of(call->name, "from_pretrained|from_config"))
        return !name_has(call->node->first->text,
                         "tokenizer|processor|extractor|scheduler|pipeline") &&
               !name_ends_with(call->node->first->first->text, "config");
    if (str_starts(path, "torch.nn."))
        return is_capital && !name_has(call->name, "parameter|list|dict");
    if (str_starts(path, "torchvision.models.") || is_one_of(path, "torch.hub.load|torch.jit.load"))
        return true;
    return str_is(call->name, "Sequential") ||
           (names_model(call->name) &&
            (is_capital || name_has(call->name, "build|create|get|load|make")));
}

static struct value *build(struct walker *walker, const struct call *call)
{
    struct value *model = call_result(walker, call, false);
    struct str path = call->callee ? call->callee->text : str_of("");
    model->text = call->name;
    model->traits |= names_loss(call->name) ? IS_LOSS_FUNCTION : IS_MODEL | IS_BUILT;
    model->traits |= name_has(path, "keras") ? IS_KERAS : 0;
    return model;
}

static struct value *wrap(struct walker *walker, const struct call *call)
{
    if (call->arguments.count == 1 || !str_is(call->name, "prepare"))
        return call->arguments.items[0].value;
    struct value *all = value_new(walker, SORT_COLLECTION, call->node);
    for (size_t i = 0; i < call->arguments.count; i++)
        slot_add(walker, all, str_of(""), call->arguments.items[i].value);
    return all;
}

struct value *call_on_model(struct walker *walker, const struct call *call)
{
    struct value *receiver = call->receiver;
    const struct argument *first = argument_of(call, 0, "");
    if (receiver && !first && str_is(call->name, "eval"))
        set_mode(walker, call);
    bool is_unknown = receiver && receiver->sort == SORT_UNKNOWN && !has(receiver, PASSED_ON);
    if (is_unknown &&
        ((is_one_of(call->name, "eval|parameters|named_parameters") && !first) ||
         (str_is(call->name, "train") && !first && !name_has(call->node->text, "trainer")) ||
         names_model(node_last_name(call->node->first->first))))
        receiver->traits |= IS_MODEL;
    struct value *result =
        receiver && has(receiver, IS_MODEL | IS_LOSS_FUNCTION) ? call_method(walker, call) : NULL;
    if (result)
        return result;
    if (first && is_one_of(call->name, "DataParallel|DistributedDataParallel|DDP|FSDP|prepare|get_"
                                       "peft_model|unwrap_model|convert_sync_batchnorm"))
        return wrap(walker, call);
    if (first && has(first->value, IS_MODEL) && str_is(call->name, "compile"))
        return first->value;
    if (first && first->value->sort == SORT_FUNCTION && str_is(call->name, "register_forward_hook"))
        LIST_PUSH(walker->arena, walker->hooks, first->value);
    else if (str_is(call->name, "remove") && !first)
        walker->hooks.count = 0;
    else if (is_one_of(call->name, "clear_session|empty_cache|reset_default_graph"))
        note_release(walker);
    walker->trail->checkpointing |=
        is_one_of(call->name, "gradient_checkpointing_enable|enable_gradient_checkpointing") &&
        walker->branches == 0;
    bool is_copy = first && has(first->value, IS_MODEL) && str_is(call->name, "deepcopy");
    return is_copy || builds_model(call) ? build(walker, call) : NULL;
}
