/* What is taken from a handle: reports, explanations and messages. */
#include "analyzers/rule_examples.h"
#include "api/handle.h"
#include "base/text.h"

const char *whyoom_version(void)
{
    return WHYOOM_VERSION;
}

static const char *answer_of(void (*work)(void *call), struct whyoom *whyoom, const char *name)
{
    if (whyoom)
        buf_free(&whyoom->answer);
    bool done = handle_call(work, (struct call){.whyoom = whyoom, .name = name});
    return done && whyoom ? buf_str(&whyoom->answer).ptr : NULL;
}

static bool have_rules(struct whyoom *whyoom)
{
    if (whyoom->rules)
        return true;
    struct rules *rules = rules_new(&built_in_rules);
    bool fit = true;
    for (size_t i = 0; fit && i < whyoom->rule_paths.count; i++)
        fit = rules_add_path(rules, whyoom->rule_paths.items[i], &whyoom->error);
    if (fit && site_examples_hold(rules, &whyoom->error))
        whyoom->rules = rules;
    else
        rules_free(rules);
    return whyoom->rules != NULL;
}

static void list_warnings(void *argument)
{
    struct whyoom *whyoom = ((struct call *)argument)->whyoom;
    if (have_rules(whyoom))
        text_add_printable(&whyoom->answer, rules_warnings(whyoom->rules), true);
}

const char *whyoom_load_rules(struct whyoom *whyoom)
{
    return answer_of(list_warnings, whyoom, NULL);
}

static struct pool *pool_of(struct whyoom *whyoom)
{
    if (!whyoom->pool)
        whyoom->pool = pool_new(MAX(whyoom->jobs, 1));
    return whyoom->pool;
}

static bool have_report(struct whyoom *whyoom)
{
    const struct batch_options *batch = &whyoom->batch;
    if ((batch->gate.on_new || batch->gate.on_peak) && !batch->baseline) {
        handle_refuse(whyoom, "--fail-on %s needs --baseline", batch->gate.on_new ? "new" : "peak");
    } else if (!whyoom->report && have_rules(whyoom)) {
        whyoom->batch.input.rules = whyoom->rules;
        whyoom->batch.input.stop = &whyoom->stop;
        whyoom->inputs_taken = true;
        whyoom->report = batch_run(&whyoom->batch, pool_of(whyoom));
    }
    return whyoom->report != NULL;
}

static void render(void *argument)
{
    const struct call *call = argument;
    struct whyoom *whyoom = call->whyoom;
    int format = str_choice(str_of(call->name), WHYOOM_FORMATS); /* in the order of its enum */
    if (format < 0) {
        handle_refuse(whyoom, "no format is called '%s'", str_of(call->name).ptr);
    } else if (have_report(whyoom)) {
        struct report_style style = whyoom->style;
        style.pool = pool_of(whyoom);
        report_render(whyoom->report, (enum report_format)format, style, &whyoom->answer);
    }
}

const char *whyoom_report(struct whyoom *whyoom, const char *format)
{
    return answer_of(render, whyoom, format);
}

static void render_to_outlet(void *argument)
{
    struct whyoom *whyoom = ((struct call *)argument)->whyoom;
    render(argument);
    outlet_drain(whyoom->style.outlet, &whyoom->answer);
    if (whyoom->style.outlet->has_failed)
        handle_refuse(whyoom, "the report could not be written");
}

bool whyoom_write_report(struct whyoom *whyoom, const char *format, whyoom_writer *write,
                         void *context)
{
    if (!whyoom)
        return false;
    struct outlet outlet = {.write = write, .context = context};
    whyoom->style.outlet = &outlet;
    bool written = answer_of(render_to_outlet, whyoom, format) != NULL;
    whyoom->style.outlet = NULL;
    return written;
}

static void list_problems(void *argument)
{
    struct whyoom *whyoom = ((struct call *)argument)->whyoom;
    if (have_report(whyoom))
        report_list_problems(whyoom->report, &whyoom->answer);
}

const char *whyoom_problems(struct whyoom *whyoom)
{
    return answer_of(list_problems, whyoom, NULL);
}

static void list_gate(void *argument)
{
    struct whyoom *whyoom = ((struct call *)argument)->whyoom;
    if (have_report(whyoom))
        whyoom->gate_is_broken = !report_list_gate(whyoom->report, &whyoom->answer);
}

const char *whyoom_gate(struct whyoom *whyoom, bool *broken)
{
    const char *lines = answer_of(list_gate, whyoom, NULL);
    *broken = lines && whyoom->gate_is_broken;
    return lines;
}

static void explain_patch(void *argument)
{
    struct whyoom *whyoom = ((struct call *)argument)->whyoom;
    if (have_report(whyoom))
        buf_puts(&whyoom->answer, report_patch(whyoom->report).why_none);
}

const char *whyoom_why_no_patch(struct whyoom *whyoom)
{
    return answer_of(explain_patch, whyoom, NULL);
}

bool whyoom_found_oom(const struct whyoom *whyoom)
{
    return whyoom && whyoom->report && report_has_oom(whyoom->report);
}

static void explain(void *argument)
{
    const struct call *call = argument;
    struct whyoom *whyoom = call->whyoom;
    if (have_rules(whyoom) && !rules_explain(whyoom->rules, call->name, &whyoom->answer))
        handle_refuse(whyoom, "no cause or remedy has the id '%s'; 'whyoom --explain' lists them",
                      call->name);
}

const char *whyoom_explain(struct whyoom *whyoom, const char *id)
{
    return answer_of(explain, whyoom, id);
}

/* For the calls that have no handle. */
struct lone_call {
    struct str text;
    struct buf printable;
    bool is_report;
};

static void recognize_report(void *argument)
{
    struct lone_call *call = argument;
    call->is_report = report_is_stored(call->text);
}

bool whyoom_is_report(const void *head, size_t size)
{
    struct lone_call call = {.text = {head, size}};
    return alloc_try(recognize_report, &call) && call.is_report;
}

static void make_printable(void *argument)
{
    struct lone_call *call = argument;
    buf_puts(&call->printable, "");
    text_add_printable(&call->printable, call->text, true);
}

char *whyoom_printable(const char *text)
{
    struct lone_call call = {.text = str_of(text)};
    if (!alloc_try(make_printable, &call))
        buf_free(&call.printable);
    return call.printable.ptr;
}
