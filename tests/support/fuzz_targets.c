#include "tests/support/fuzz_targets.h"

#include <stdlib.h>

#include "parser/format.h"
#include "parser/log/scan/line_filter.h"
#include "parser/trace/tensorflow/tensorflow_formats.h"
#include "parser/trace/torch/torch_formats.h"
#include "parser/trace/trace_formats.h"
#include "report/json/run_json.h"
#include "report/render.h"
#include "tests/support/analyze.h"

/* Rendering costs more than parsing, so the input's length picks one format, and --redact. */
static bool wants_redaction(struct str input)
{
    return input.len / REPORT_FORMAT_COUNT % 4 == 0;
}

/* For a step that costs far more than the rest. */
static bool takes_dear_step(struct str input)
{
    enum { ONE_IN = 61 };
    return str_hash(STR_HASH_START, input) % ONE_IN == 0;
}

static bool renders_report(struct report *report, struct str input)
{
    enum report_format format = (enum report_format)(input.len % REPORT_FORMAT_COUNT);
    struct buf out = {0};
    report_render(report, format, (struct report_style){.verbose = true}, &out);
    cJSON *parsed = format == REPORT_JSON ? cJSON_Parse(out.ptr) : NULL;
    bool valid = (format != REPORT_JSON || parsed) && !str_has(buf_str(&out), "\033");
    cJSON_Delete(parsed);
    buf_free(&out);
    report_free(report);
    return valid;
}

bool fuzz_renders_seldom;

/* Deletes the run. */
static bool renders(cJSON *run, struct str input)
{
    enum { ONE_IN = 7 };
    if (fuzz_renders_seldom && str_hash(STR_HASH_START, input) % ONE_IN != 0) {
        cJSON_Delete(run);
        return true;
    }
    struct report *report = report_new(wants_redaction(input));
    report_add_run(report, record_new(run, wants_redaction(input)));
    cJSON_Delete(run);
    return renders_report(report, input);
}

/* Logs, monitors and JSON traces: the seeds decide which parser is reached. */
static bool run_detected(struct str input)
{
    return renders(analyze_bytes(test_rules(), input, SIZE_MAX), input);
}

/* Past the bid, so that damage to the first bytes reaches the parser too. */
static bool run_format(const struct format *format, struct str input)
{
    struct evidence *evidence = evidence_new("input");
    struct stream *stream = stream_from_memory(input, SIZE_MAX);
    format_parse(format, test_rules(), stream, evidence);
    stream_close(stream);
    return renders(analyze_evidence(test_rules(), NULL, evidence), input);
}

static bool accounts_for(const struct triggers_found *found, const struct triggers *triggers,
                         struct hit hit)
{
    for (size_t i = 0; i < found->hits.count; i++)
        if (memcmp(&found->hits.items[i], &hit, sizeof hit) == 0)
            return true;
    for (size_t i = 0; i < found->lines.count; i++)
        if (found->lines.items[i].has_unlisted_hits &&
            hit.offset - found->lines.items[i].offset < found->lines.items[i].len)
            return triggers->list.items[hit.id].kind <= TRIGGER_DIALECT;
    return false;
}

/* Only long logs are filtered. Having learnt the input with other digits, it may lose no hit. */
static bool run_skim(struct str input)
{
    /* They last from input to input, as they do from log to log. */
    static struct arena lasting;
    static struct triggers triggers;
    static struct literals *literals;
    static struct line_filter *filter;
    if (!filter) {
        triggers_build(&triggers, &lasting, test_rules());
        literals = literals_new(&lasting, triggers.texts.items, triggers.texts.count);
        filter = line_filter_new(&triggers);
    }
    struct arena arena = {0};
    struct triggers_found found = {0};
    hit_list all = {0};
    char *bytes = arena_alloc(&arena, input.len + TEMPLATE_OVERREAD_BYTES, 1);
    struct str text = {bytes, input.len};
    if (takes_dear_step(input))
        literals_tune(literals, input);
    for (int shift = 2; shift >= 0; shift--) {
        for (size_t i = 0; i < input.len; i++)
            bytes[i] = (char)(is_digit(input.ptr[i]) ? '0' + (input.ptr[i] - '0' + shift) % 10
                                                     : input.ptr[i]);
        line_filter_search(filter, literals, text, &found);
    }
    hit_list spare = {0};
    triggers_search(&triggers, literals, text, 0, text.len, &spare, &all);
    free(spare.items);
    bool valid = found.newlines == str_count(text, '\n');
    for (size_t i = 0; i < all.count; i++)
        valid &= accounts_for(&found, &triggers, all.items[i]);
    free(all.items);
    free(found.hits.items);
    free(found.lines.items);
    arena_free(&arena);
    return valid;
}

static bool run_pickle(struct str input)
{
    return run_format(&torch_snapshot_format, input);
}

static bool run_protobuf(struct str input)
{
    return run_format(&tf_xplane_format, input);
}

/* Most are loaded alone. Some go on top of the built-in rules, and are then used. */
static bool run_rules(struct str input)
{
    static const char log[] = "tick 1: footprint=1000\n  File \"a.py\", line 1, in forward\n"
                              "ACME-E42: quota of 8 GiB exceeded\n"
                              "CUDA out of memory. Tried to allocate 2.00 GiB\n";
    bool is_used = takes_dear_step(input);
    struct rules *rules = rules_new(&built_in_rules);
    struct buf text = {0};
    bool valid = true;
    if (!rules_add_text(rules, "input", input, &text))
        valid = text.len > 0;
    else if (is_used)
        valid = renders(analyze_bytes(rules, str_of(log), SIZE_MAX), input) &&
                rules_explain(rules, "reduce-batch", &text);
    buf_free(&text);
    rules_free(rules);
    return valid;
}

static bool run_report(struct str input)
{
    struct report *report = report_new(wants_redaction(input));
    struct buf error = {0};
    bool accepted =
        report_merge(report, input, &error) && report_set_baseline(report, input, &error);
    bool valid = renders_report(report, input) && (accepted || error.len > 0);
    buf_free(&error);
    return valid;
}

/* The input is a script, and a config file too. A traceback quotes each line that says "frame". */
static bool run_source(struct str input)
{
    enum { MOST_FRAMES = 4 };
    struct held_script held[] = {{"conf/run.yaml", input}, {"train.py", input}};
    struct source_options code = {.held = {held, COUNT_OF(held), COUNT_OF(held)}};
    struct evidence *log = parse_bytes(
        test_rules(), "log", str_of("CUDA out of memory. Tried to allocate 2.00 GiB"), SIZE_MAX);
    struct failure *failure = log->failures.items[0];
    struct str rest = input;
    for (int64_t number = 1; rest.len && failure->frames.count < MOST_FRAMES; number++) {
        struct str line = str_cut(&rest, '\n');
        if (str_has(line, "frame"))
            LIST_PUSH(&log->arena, failure->frames,
                      (struct frame){"train.py", "", arena_copy(&log->arena, line), number});
    }
    return renders(analyze_evidence(test_rules(), &code, log), input);
}

const struct fuzz_target *fuzz_target_named(struct str name)
{
    static const struct fuzz_target targets[] = {
        {"log", run_detected},  {"monitors", run_detected}, {"trace", run_detected},
        {"pickle", run_pickle}, {"protobuf", run_protobuf}, {"rules", run_rules},
        {"report", run_report}, {"skim", run_skim},         {"source", run_source},
    };
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (str_is(name, targets[i].name))
            return &targets[i];
    return NULL;
}
