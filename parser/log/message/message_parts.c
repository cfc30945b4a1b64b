#include "parser/log/message/message_parts.h"

#include "parser/log/text/limits.h"

static void read_text(const struct match *match, const char *group, struct arena *arena,
                      const char **out)
{
    struct str text = match_named(match, group);
    if (text.len && !*out)
        *out = arena_copy(arena, text);
}

static void read_device(const struct match *match, struct failure *failure)
{
    struct str text = match_named(match, "device");
    int64_t index = 0;
    if (failure->device >= 0 || text.len == 0)
        return;
    if (str_to_int(text, &index))
        failure->device = index <= INT16_MAX ? (int)index : -1;
    else if (text.len == 1 && text.ptr[0] <= '\a') /* written as a raw byte */
        failure->device = (unsigned char)text.ptr[0];
}

static void read_process(const struct match *match, int64_t unit_bytes, struct arena *arena,
                         struct failure *failure)
{
    struct str size = match_named(match, "process");
    struct process process = {.pid = -1, .used = size_parse(size, unit_bytes)};
    str_to_int(match_named(match, "pid"), &process.pid);
    if (size.len && failure->processes.count < LOG_MAX_PROCESSES)
        LIST_PUSH(arena, failure->processes, process);
}

void message_parts_read(const struct match *match, const struct wording *wording,
                        struct arena *arena, struct failure *failure)
{
    if (match->group_count == 1)
        return;
    int64_t unit_bytes = rule_unit_bytes(wording->unit);
    for (int amount = 0; amount < AMOUNT_COUNT; amount++)
        failure->amounts[amount] =
            figure_or(failure->amounts[amount],
                      size_parse(match_named(match, amount_names[amount]), unit_bytes));
    read_device(match, failure);
    read_process(match, unit_bytes, arena, failure);
    read_text(match, "op", arena, &failure->operation);
    read_text(match, "shape", arena, &failure->shape);
    read_text(match, "type", arena, &failure->element_type);
    read_text(match, "advised", arena, &failure->advised);
    if (!failure->allocations)
        str_to_int(match_named(match, "allocations"), &failure->allocations);
    if (match_named(match, "host").len)
        failure->memory = MEMORY_HOST;
}

/* "float", "half", "uint8", "complex64"; 0 if the name says nothing of the size. */
static int64_t element_bytes(struct str type)
{
    static const char *const plain_names[] = {"bool", "half", "float", "double"};
    int64_t bits = 0;
    size_t digits_at = type.len;
    while (digits_at > 0 && is_digit(type.ptr[digits_at - 1]))
        digits_at--;
    if (str_to_int(str_from(type, digits_at), &bits))
        return bits / 8;
    int index = str_index(type, plain_names, COUNT_OF(plain_names));
    return index < 0 ? 0 : INT64_C(1) << index;
}

static struct figure tensor_size(const struct failure *failure)
{
    /* Old TensorFlow names no type; nearly all of its tensors are float. */
    double bytes = failure->element_type ? (double)element_bytes(str_of(failure->element_type)) : 4;
    if (!failure->shape || bytes == 0)
        return (struct figure){0};
    for (struct str rest = str_of(failure->shape); rest.len;) {
        double dimension = 0;
        if (!str_to_double(str_cut(&rest, ','), &dimension))
            return (struct figure){0};
        bytes *= dimension;
    }
    return figure_of(failure->element_type ? BASIS_DERIVED : BASIS_GUESSED, bytes);
}

void message_parts_complete(struct failure *failure)
{
    struct figure *amounts = failure->amounts;
    amounts[AMOUNT_REQUESTED] = figure_or(amounts[AMOUNT_REQUESTED], tensor_size(failure));
    amounts[AMOUNT_RESERVED] = figure_or(
        amounts[AMOUNT_RESERVED], figure_sum(amounts[AMOUNT_ALLOCATED], amounts[AMOUNT_CACHED]));
    amounts[AMOUNT_CACHED] =
        figure_or(amounts[AMOUNT_CACHED],
                  figure_difference(amounts[AMOUNT_RESERVED], amounts[AMOUNT_ALLOCATED]));
    /* TensorFlow's capacity is its allocator's limit, so all of it that is not in use is free. */
    if (failure->framework == FRAMEWORK_TENSORFLOW)
        amounts[AMOUNT_FREE] =
            figure_or(amounts[AMOUNT_FREE],
                      figure_difference(amounts[AMOUNT_CAPACITY], amounts[AMOUNT_ALLOCATED]));
}
