/* What an operation on tensors keeps of its operands: their graph, their device and their size. */
#include "analyzers/code/walk/walker.h"

enum place { PLACE_UNKNOWN, PLACE_HOST, PLACE_DEVICE };

static enum place place_named_by(const struct argument *argument)
{
    if (!argument)
        return PLACE_UNKNOWN;
    struct str written = argument->node ? argument->node->text : str_of("");
    if (str_is(argument->value->text, "cpu") || argument->value->sort == SORT_FUNCTION)
        return PLACE_HOST;
    if (name_has(argument->value->text, "cuda|mps") ||
        name_has(written, "device|dev|cuda|gpu|rank"))
        return PLACE_DEVICE;
    return name_has(written, "cpu") ? PLACE_HOST : PLACE_UNKNOWN;
}

static struct value *change(struct value *value, unsigned lost, unsigned gained)
{
    value->traits = (value->traits & ~lost) | gained;
    return value;
}

static struct value *move(struct value *value, enum place place, struct str name)
{
    if (place == PLACE_HOST)
        return change(value, IS_ON_DEVICE, IS_MOVED | (has(value, IS_GRAPHED) ? 0 : IS_CLEANED));
    if (place == PLACE_UNKNOWN || has(value, IS_ON_DEVICE))
        return value;
    return change(value, 0, IS_MOVED | IS_ON_DEVICE | (names_small_data(name) ? 0 : IS_BULKY));
}

/* With no map_location, tensors go back to where they were saved from. */
static struct value *load_checkpoint(struct walker *walker, const struct call *call)
{
    bool is_torch = str_is(call->name, "load");
    const struct argument *where = argument_of(call, 1, is_torch ? "map_location" : "device");
    bool is_default =
        (!where || (str_is(where->value->text, "None") && !has(where->value, IS_DEFAULT))) &&
        !argument_of(call, SIZE_MAX, "**");
    struct value *checkpoint = call_result(walker, call, false);
    if ((is_torch && is_default) || place_named_by(where) == PLACE_DEVICE)
        checkpoint->traits |= IS_LOAD;
    return checkpoint;
}

static unsigned mark_weights(struct value *value, void *context)
{
    (void)context;
    value->traits |= IS_WEIGHTS;
    return value->sort <= SORT_COLLECTION && !has(value, IS_LOAD | IS_MODEL)
               ? WAY_INPUTS | WAY_SLOTS
               : WAY_NONE;
}

/* max(1) and its kin give values and indices. */
static struct value *values_and_indices(struct walker *walker, const struct call *call,
                                        struct value *values)
{
    struct value *pair = value_new(walker, SORT_COLLECTION, call->node);
    slot_add(walker, pair, str_of("values"), change(values, IS_BULKY, 0));
    slot_add(walker, pair, str_of("indices"),
             change(value_from(walker, call->node, values), IS_GRAPHED, IS_CUT));
    return pair;
}

/* buffer.add_(x) */
static void change_in_place(struct walker *walker, const struct call *call, struct value *result)
{
    const struct node *target = call->node;
    while (target->kind == NODE_CALL && target->first->kind == NODE_ATTRIBUTE &&
           str_ends(target->first->name, "_"))
        target = target->first->first;
    if (str_is(call->name, "detach_") || has(result, IS_GRAPHED))
        assign(walker, target, result,
               call->node->first->next ? call->node->first->next : call->node);
}

static struct value *reduce(struct walker *walker, const struct call *call, struct value *result,
                            size_t operands)
{
    bool along_axis = argument_of(call, operands, "dim") || argument_of(call, SIZE_MAX, "axis");
    const struct argument *second = argument_of(call, operands, "");
    bool is_elementwise = second && has(second->value, IS_GRAPHED | IS_ON_DEVICE);
    if (is_one_of(call->name, "topk|sort") ||
        (is_one_of(call->name, "max|min") && along_axis && !is_elementwise))
        return values_and_indices(walker, call, result);
    return along_axis && !names_loss(call->name) ? result : change(result, IS_BULKY | IS_WHOLE, 0);
}

static struct value *create(struct walker *walker, const struct call *call, struct value *result)
{
    const struct argument *data = argument_of(call, 0, "data");
    bool copies =
        is_one_of(call->name, "tensor|as_tensor|from_numpy") || str_ends(call->name, "Tensor");
    bool follows = str_ends(call->name, "_like") || str_starts(call->name, "new_");
    if (str_is(call->name, "as_tensor") && has(result, IS_GRAPHED))
        return result;
    change(result,
           IS_GRAPHED | IS_OUTPUT | (follows ? 0 : IS_ON_DEVICE | IS_BULKY) |
               (copies ? 0 : IS_WHOLE),
           IS_CUT | IS_TENSOR);
    if (name_has(call->name, "rand*|normal|multinomial"))
        value_is_drawn(walker, result);
    move(result, place_named_by(argument_of(call, SIZE_MAX, "device")),
         data && data->node ? data->node->text : str_of(""));
    return copies ? result : change(result, IS_MOVED, 0);
}

/* A data set of the job's own may hand out what it keeps on the device. */
static struct value *load_batches(struct walker *walker, const struct call *call,
                                  struct value *loader)
{
    const struct argument *data = argument_of(call, 0, "dataset");
    bool is_on_device =
        data && data->value->sort == SORT_OBJECT && (traits_within(data->value) & IS_ON_DEVICE);
    struct value *sample =
        is_on_device ? call_member(walker, data->value, "__getitem__", &(struct call){0}) : NULL;
    if (!sample)
        return loader;
    loader = value_from(walker, call->node, loader);
    value_link(walker, loader, sample);
    return loader;
}

static struct value *operate(struct walker *walker, const struct call *call, bool is_method)
{
    struct str name = call->name;
    struct value *result = is_method && is_one_of(name, "to|type_as|type|view_as|expand_as")
                               ? value_from(walker, call->node, call->receiver)
                               : call_result(walker, call, true);
    result->traits |= is_method && !has(result, IS_GRAPHED | IS_ON_DEVICE)
                          ? call->receiver->traits & IS_OPAQUE
                          : 0;
    if (is_one_of(name, "item|tolist|numpy|size|dim|numel|nelement|is_tensor"))
        return change(value_cut(walker, call->node, result), 0, IS_CLEANED);
    if (is_one_of(name, "detach|detach_"))
        change(result, IS_GRAPHED, IS_CUT | IS_CLEANED);
    else if (is_method && is_one_of(name, "cpu|cuda|to"))
        return move(result,
                    str_is(name, "cpu")    ? PLACE_HOST
                    : str_is(name, "cuda") ? PLACE_DEVICE
                                           : place_named_by(argument_of(call, 0, "device")),
                    call->node->first->first->text);
    else if (is_one_of(name, "argmax|argmin|argsort|eq|ne|gt|lt|ge|le|long|int|bool|byte|nonzero|"
                             "any|all|isnan|isfinite|multinomial|sample|unique|bincount"))
        return change(result, IS_GRAPHED | IS_BULKY, IS_CUT);
    else if (is_one_of(name,
                       "sum|mean|norm|std|var|max|min|amax|amin|topk|sort|median|dot|logsumexp") ||
             names_loss(name))
        return reduce(walker, call, result, !is_method);
    else if (name_has(name, "tensor|zeros|ones|empty|full|rand*|arange|eye|linspace|numpy") &&
             !name_has(name, "dataset"))
        return create(walker, call, result);
    else if (is_one_of(name, "cat|concat|concatenate|stack|vstack|hstack"))
        return change(result, 0, IS_JOINED);
    else if (str_is(name, "DataLoader"))
        return load_batches(walker, call, change(result, IS_WHOLE, 0));
    else if (is_one_of(name, "split|chunk|batch|narrow|index_select"))
        return change(result, IS_WHOLE, 0);
    else if (str_is(name, "Parameter"))
        return change(result, 0, IS_CUT | IS_GRAPHED);
    if (is_method && str_ends(name, "_") && !str_is(name, "requires_grad_"))
        change_in_place(walker, call, result);
    return result;
}

static struct value *apply_loss(struct walker *walker, const struct call *call)
{
    struct call operands = *call;
    operands.receiver = NULL;
    struct value *loss = change(call_result(walker, &operands, true), IS_BULKY | IS_WHOLE, 0);
    /* Its operands may have come from code that is not at hand. */
    bool is_on_host = false;
    for (size_t i = 0; i < call->arguments.count; i++)
        is_on_host |= call->arguments.items[i].value->sort == SORT_PLAIN ||
                      has(call->arguments.items[i].value, IS_CLEANED);
    bool is_guessed = walker->gradients == GRADIENTS_ON && !is_on_host && !has(loss, IS_OUTPUT) &&
                      !walker->trail->uses_tensorflow && !is_from(call, "sklearn|numpy");
    return change(loss, 0, is_guessed ? IS_GRAPHED | IS_ON_DEVICE : 0);
}

/* DataLoader(data, 64), data.batch(64), data.split(size), range(0, len(data), size) */
static void name_batch_argument(struct walker *walker, const struct call *call)
{
    int choice = str_choice(call->name, "batch|split|DataLoader|range");
    size_t position = choice < 2 ? is_from(call, "torch") : (size_t)choice - 1;
    const struct argument *size = choice < 0 ? NULL : argument_of(call, position, "");
    bool is_step =
        choice != 3 || (size && size->node && name_has(size->node->text, "batch*|bs|chunk*"));
    if (size && is_step && !walker->forwards)
        name_value(walker, size->value, str_of("batch_size"));
}

struct value *call_on_tensor(struct walker *walker, const struct call *call)
{
    const struct value *receiver = call->receiver;
    const struct argument *first = argument_of(call, 0, "");
    struct str path = call->callee ? call->callee->text : str_of("");
    name_batch_argument(walker, call);
    if (str_is(path, "torch.device") && first)
        return first->value;
    if (str_is(path, "torch.load") || str_is(path, "safetensors.torch.load_file"))
        return load_checkpoint(walker, call);
    if (name_has(call->name, "load") && name_has(call->name, "state") && first)
        trail_visit(walker->trail, first->value, mark_weights, NULL);
    if (str_starts(path, "torch.optim") || str_starts(call->name, "clip_grad"))
        return NULL;
    if (is_from(call, "torch|tensorflow|einops"))
        return operate(walker, call, false);
    if ((call->callee && has(call->callee, IS_LOSS_FUNCTION)) ||
        (names_loss(call->name) && call->arguments.count &&
         !name_has(call->name,
                   "log|print|update|plot|add|write|save|record|reset|build|create|make")))
        return apply_loss(walker, call);
    if (is_from(call, "numpy|math") ||
        (!receiver && is_one_of(call->name, "float|int|len|str|round|bool|range|trange"))) {
        struct value *operands = call_result(walker, call, true);
        return change(value_cut(walker, call->node, operands), 0,
                      (receiver ? operands->traits & IS_WHOLE : 0) |
                          (has(operands, IS_GRAPHED | IS_ON_DEVICE) ? IS_CLEANED : 0));
    }
    if (!receiver || receiver->sort > SORT_COLLECTION || has(receiver, IS_MODEL))
        return NULL;
    bool is_tensor =
        has(receiver, PASSED_ON) ||
        is_one_of(call->name, "to|cuda|cpu|item|detach|numpy|tolist|float|view|reshape|unsqueeze|"
                              "squeeze|mean|sum|mul_|add_|lerp_|split");
    return is_tensor ? operate(walker, call, true) : NULL;
}
