/* What a handle is given: options and inputs. */
#include <errno.h>

#include "api/handle.h"
#include "parser/input/bytes/encoding.h"

enum { MOST_JOBS = 256 };

static const char *keep(struct whyoom *whyoom, const char *text)
{
    return arena_copy(&whyoom->arena, str_of(text));
}

static bool is_in_time(struct whyoom *whyoom, const char *what)
{
    if (whyoom->inputs_taken)
        handle_refuse(whyoom, "%s comes too late: the inputs have been read", what);
    return !whyoom->inputs_taken;
}

static int choose(const struct call *call, const char *choices)
{
    int index = str_choice(str_of(call->value), choices);
    if (index < 0)
        handle_refuse(call->whyoom, "--%s takes %s, not '%s'", call->name, choices,
                      (const char *)call->value);
    return MAX(index, 0);
}

static void set_jobs(struct whyoom *whyoom, const char *value)
{
    int64_t jobs = 0;
    if (str_to_int(str_of(value), &jobs) && jobs >= 1)
        whyoom->jobs = (size_t)MIN(jobs, MOST_JOBS);
    else
        handle_refuse(whyoom, "-j takes a number of threads, 1 or more, not '%s'", value);
}

static void set_encoding(struct whyoom *whyoom, const char *name)
{
    if (name[0] && encoding_unit_bytes(name) > 0)
        whyoom->batch.input.encoding = keep(whyoom, name);
    else
        handle_refuse(whyoom, "unknown encoding '%s'; 'iconv -l' lists those that are known", name);
}

static void add_rule_path(struct whyoom *whyoom, const char *path)
{
    LIST_PUSH(&whyoom->arena, whyoom->rule_paths, keep(whyoom, path));
    rules_free(whyoom->rules);
    whyoom->rules = NULL;
}

static void add_source(struct whyoom *whyoom, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        handle_refuse(whyoom, "--source %s: %s", path, strerror(errno));
    else if (!S_ISDIR(status.st_mode))
        handle_refuse(whyoom, "--source takes the folder that holds the code, not the file %s",
                      path);
    else
        LIST_PUSH(&whyoom->arena, whyoom->batch.code.folders, keep(whyoom, path));
}

static bool add_to_gate(struct gate *gate, struct str word)
{
    bool *const switches[] = {&gate->on_oom, &gate->on_new, &gate->on_growth};
    int index = str_choice(word, "oom|new|growth");
    if (index >= 0)
        return *switches[index] = true;
    struct str rule = str_cut(&word, '=');
    word.len -= str_ends(word, "%");
    if (str_is(rule, "peak"))
        return gate->on_peak = str_to_double(word, &gate->peak_percent);
    return str_is(rule, "headroom") &&
           (gate->on_headroom =
                str_to_double(word, &gate->headroom_percent) && gate->headroom_percent <= 100);
}

static void set_gate(struct whyoom *whyoom, const char *list)
{
    struct str rest = str_of(list);
    bool fit = true;
    do
        fit = add_to_gate(&whyoom->batch.gate, str_trim(str_cut(&rest, ',')));
    while (fit && rest.len);
    if (!fit)
        handle_refuse(
            whyoom, "--fail-on takes oom, new, growth, peak=PERCENT and headroom=PERCENT, not '%s'",
            list);
}

static void set_reading_option(const struct call *call)
{
    struct whyoom *whyoom = call->whyoom;
    struct str option = str_of(call->name);
    if (str_is(option, "group"))
        whyoom->batch.grouping = (enum grouping)choose(call, "auto|file|dir|all");
    else if (str_is(option, "redact"))
        whyoom->batch.redact = choose(call, "false|true");
    else if (str_is(option, "baseline"))
        whyoom->batch.baseline = keep(whyoom, call->value);
    else if (str_is(option, "jobs"))
        set_jobs(whyoom, call->value);
    else if (str_is(option, "encoding"))
        set_encoding(whyoom, call->value);
    else if (str_is(option, "good"))
        LIST_PUSH(&whyoom->arena, whyoom->batch.good, keep(whyoom, call->value));
    else if (str_is(option, "exclude"))
        LIST_PUSH(&whyoom->arena, whyoom->batch.input.excluded, keep(whyoom, call->value));
    else if (str_is(option, "fail-on"))
        set_gate(whyoom, call->value);
    else if (str_is(option, "source"))
        add_source(whyoom, call->value);
    else if (str_is(option, "no-source"))
        whyoom->batch.code.is_off = choose(call, "false|true");
    else if (str_is(option, "rules"))
        add_rule_path(whyoom, call->value);
    else
        handle_refuse(whyoom, "no option is called '%s'", call->name);
}

static void set_option(void *argument)
{
    const struct call *call = argument;
    if (str_is(str_of(call->name), "verbose"))
        call->whyoom->style.verbose = choose(call, "false|true");
    else if (str_is(str_of(call->name), "color"))
        call->whyoom->style.color = choose(call, "false|true");
    else if (is_in_time(call->whyoom, call->name))
        set_reading_option(call);
}

bool whyoom_set(struct whyoom *whyoom, const char *option, const char *value)
{
    return handle_call(set_option, (struct call){whyoom, str_of(option).ptr, str_of(value).ptr, 0});
}

static void add_input(void *argument)
{
    const struct call *call = argument;
    struct whyoom *whyoom = call->whyoom;
    if (!is_in_time(whyoom, "an input"))
        return;
    struct named_input input = {.name = keep(whyoom, call->name)};
    if (call->value)
        input.bytes = stream_from_memory((struct str){call->value, call->size}, SIZE_MAX);
    LIST_PUSH(&whyoom->arena, whyoom->batch.inputs, input);
}

bool whyoom_add_path(struct whyoom *whyoom, const char *path)
{
    return handle_call(add_input, (struct call){whyoom, path, NULL, 0});
}

bool whyoom_add_bytes(struct whyoom *whyoom, const char *name, const void *bytes, size_t size)
{
    return handle_call(add_input, (struct call){whyoom, name, size ? bytes : "", size});
}

struct reader_stream {
    struct stream stream;
    whyoom_reader *read;
    void *context;
};

static size_t fill_from_reader(struct stream *stream, char *out, size_t capacity)
{
    const struct reader_stream *reader = (struct reader_stream *)stream;
    ptrdiff_t got = reader->read(reader->context, out, capacity);
    if (got < 0)
        stream_fail(stream, "%s", strerror(errno));
    return (size_t)MAX(got, 0);
}

static void add_reader(void *argument)
{
    const struct call *call = argument;
    struct whyoom *whyoom = call->whyoom;
    struct reader_stream *reader = arena_alloc(&whyoom->arena, 1, sizeof *reader);
    *reader = *(const struct reader_stream *)call->value;
    if (is_in_time(whyoom, "an input"))
        LIST_PUSH(&whyoom->arena, whyoom->batch.inputs,
                  (struct named_input){keep(whyoom, call->name), &reader->stream, true});
}

bool whyoom_add_reader(struct whyoom *whyoom, const char *name, whyoom_reader *read, void *context)
{
    struct reader_stream reader = {{.fill = fill_from_reader}, read, context};
    return handle_call(add_reader, (struct call){whyoom, name, &reader, 0});
}

void whyoom_stop(struct whyoom *whyoom)
{
    if (whyoom)
        whyoom->stop = true;
}

static void ignore_file(void *argument)
{
    const struct call *call = argument;
    LIST_PUSH(&call->whyoom->arena, call->whyoom->batch.input.ignored,
              *(const struct stat *)call->value);
}

bool whyoom_ignore_file(struct whyoom *whyoom, const struct stat *file)
{
    return handle_call(ignore_file, (struct call){whyoom, NULL, file, 0});
}

void whyoom_on_progress(struct whyoom *whyoom, whyoom_progress *progress, void *context)
{
    if (!whyoom)
        return;
    whyoom->batch.input.on_progress = progress;
    whyoom->batch.input.progress_context = context;
}
