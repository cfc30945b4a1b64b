#include "api/batch.h"

#include <errno.h>
#include <stdlib.h>

#include "analyzers/diagnose.h"
#include "analyzers/runs/siblings.h"
#include "api/good.h"
#include "parser/input/bytes/limits.h"
#include "report/json/run_json.h"
#include "report/patch.h"
#include "report/render.h"

/* Runs are diagnosed as their evidence lies in memory, so that slabs empty one after the other. An
 * archive's members were not read in the order of their names. */
struct turn {
    uintptr_t address;
    size_t run;
};

struct batch {
    const struct batch_options *options;
    struct report *report;
    struct pool *pool;
    struct arena arena;
    LIST(struct run_input) inputs;
    bool merged_any;
    struct source_options code;
    atomic_size_t held_bytes;
    struct runs runs;
    struct peers good;
    struct peers *siblings;  /* one for each run */
    struct record **records; /* one for each run */
    struct turn *turns;      /* one for each run */
};

static struct findings read_inputs(struct batch *batch)
{
    const struct batch_options *options = batch->options;
    struct input_options input = options->input;
    input.is_report = report_is_stored;
    input.is_rendered_report = report_is_rendered;
    input.rank_in_name = rank_in_name;
    input.held_bytes = options->code.is_off ? NULL : &batch->held_bytes;
    return input_read(&input, batch->pool, options->inputs.items, options->inputs.count);
}

static void merge_stored_report(struct batch *batch, struct finding *finding)
{
    struct buf error = {0};
    if (!report_merge(batch->report, buf_str(&finding->text), &error))
        report_add_problem(batch->report, finding->source, buf_str(&error).ptr);
    batch->merged_any = true;
    buf_free(&error);
    buf_free(&finding->text);
}

/* The evidence is freed with its run, which may come before the run that needs the script. */
static void hold_script(struct batch *batch, struct evidence *evidence)
{
    if (!evidence->script.len || evidence->failures.count ||
        batch->held_bytes > SOURCE_MAX_HELD_BYTES)
        return;
    LIST_PUSH(
        &batch->arena, batch->code.held,
        (struct held_script){arena_copy(&batch->arena, str_of(evidence->source)),
                             {arena_copy(&batch->arena, evidence->script), evidence->script.len}});
}

static void take_evidence(struct batch *batch, struct finding *finding)
{
    struct evidence *evidence = finding->evidence;
    struct run_input input = {evidence, finding->named, finding->root_bytes};
    hold_script(batch, evidence);
    if (batch->options->grouping == GROUP_AUTO)
        metrics_split_by_job(evidence);
    LIST_PUSH(NULL, batch->inputs, input);
    for (size_t i = 0; i < evidence->rows.count; i++) {
        input.evidence = evidence->rows.items[i];
        LIST_PUSH(NULL, batch->inputs, input);
    }
    evidence->rows.count = 0;
    finding->evidence = NULL;
}

/* Only once the runs are known: what is wrong with a file that merely quotes does not matter. */
static void report_problems(const struct batch *batch)
{
    for (size_t i = 0; i < batch->inputs.count; i++) {
        const struct evidence *evidence = batch->inputs.items[i].evidence;
        for (size_t p = 0; p < evidence->problems.count; p++)
            report_add_problem(batch->report, evidence->source, evidence->problems.items[p]);
    }
}

static void sort_out(struct batch *batch, struct finding *finding)
{
    switch (finding->kind) {
    case FINDING_EVIDENCE:
        take_evidence(batch, finding);
        break;
    case FINDING_REPORT:
        merge_stored_report(batch, finding);
        break;
    case FINDING_PROBLEM:
        report_add_problem(batch->report, finding->source, finding->text.ptr);
        break;
    case FINDING_PASSED_OVER:
        report_add_passed_over(batch->report, 1, finding->size_bytes);
        break;
    }
}

/* Runs on the workers, and frees the run's evidence. */
static void diagnose_run(struct batch *batch, size_t index)
{
    const struct run *run = &batch->runs.list.items[index];
    struct arena_room room;
    struct surroundings around = {
        &batch->code, batch->good.list.count ? batch->good : batch->siblings[index], &room};
    struct diagnosis *diagnosis =
        diagnose(batch->options->input.rules, &around, run->name, run->sources, run->source_count);
    batch->records[index] =
        record_new(run_json(&diagnosis->arena, diagnosis), batch->options->redact);
    record_keep_patch(batch->records[index], patch_of(diagnosis));
    diagnosis_free(diagnosis);
    for (size_t i = 0; i < run->source_count; i++)
        evidence_free(run->sources[i]);
}

static void diagnose_if_it_has_siblings(void *context, size_t turn)
{
    struct batch *batch = context;
    size_t index = batch->turns[turn].run;
    if (batch->siblings[index].list.count)
        diagnose_run(batch, index);
}

static void diagnose_if_it_is_left(void *context, size_t turn)
{
    struct batch *batch = context;
    size_t index = batch->turns[turn].run;
    if (!batch->records[index])
        diagnose_run(batch, index);
}

static int compare_turns(const void *left, const void *right)
{
    const struct turn *a = left;
    const struct turn *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static struct turn *order_turns(struct arena *arena, const struct runs *runs)
{
    struct turn *turns = arena_take(arena, runs->list.count, sizeof *turns);
    for (size_t i = 0; i < runs->list.count; i++)
        turns[i] = (struct turn){(uintptr_t)runs->list.items[i].sources[0], i};
    list_sort(turns, runs->list.count, sizeof *turns, compare_turns);
    return turns;
}

static void diagnose_runs(struct batch *batch)
{
    size_t count = batch->runs.list.count;
    batch->records = arena_alloc(&batch->arena, count, sizeof(struct record *));
    batch->siblings =
        siblings_find(&batch->arena, batch->options->input.rules, batch->pool, &batch->runs);
    batch->turns = order_turns(&batch->arena, &batch->runs);
    /* First, while the evidence that they borrow is still there. */
    pool_for_each(batch->pool, count, diagnose_if_it_has_siblings, batch);
    pool_for_each(batch->pool, count, diagnose_if_it_is_left, batch);
    for (size_t i = 0; i < count; i++)
        report_add_run(batch->report, batch->records[i]);
    for (size_t i = 0; i < batch->runs.left_out.count; i++) {
        const struct evidence *left_out = batch->runs.left_out.items[i];
        if (!left_out->is_row)
            report_add_passed_over(batch->report, 1, left_out->size_bytes);
        evidence_free(batch->runs.left_out.items[i]);
    }
}

/* A CI job whose artifacts went missing must not look like one that had no crash. */
static void note_if_nothing_was_read(const struct batch *batch)
{
    if (batch->runs.list.count > 0 || batch->merged_any || report_problem_count(batch->report) > 0)
        return;
    for (size_t i = 0; i < batch->options->inputs.count; i++) {
        const char *path = batch->options->inputs.items[i].name;
        report_add_problem(batch->report, str_is(str_of(path), "-") ? "stdin" : path,
                           "is empty, or holds no log, monitor output or trace");
    }
}

static void load_baseline(struct report *report, const char *path)
{
    struct buf json = {0};
    struct buf error = {0};
    buf_puts(&error, "cannot serve as the baseline: ");
    bool is_read = buf_read_file(&json, path, (size_t)INPUT_MAX_REPORT_MIB * SIZE_MIB);
    if (!is_read)
        buf_puts(&error, strerror(errno));
    if (!is_read || !report_set_baseline(report, buf_str(&json), &error))
        report_add_problem(report, path, error.ptr);
    buf_free(&error);
    buf_free(&json);
}

struct report *batch_run(const struct batch_options *options, struct pool *pool)
{
    struct batch batch = {.options = options,
                          .report = report_new(options->redact),
                          .pool = pool,
                          .code = options->code};
    struct findings findings = read_inputs(&batch);
    LIST_RESERVE(batch.inputs, findings.count);
    for (size_t i = 0; i < findings.count; i++)
        sort_out(&batch, &findings.items[i]);
    findings_free(&findings);
    batch.runs = runs_assemble(options->input.rules, pool, batch.inputs.items, batch.inputs.count,
                               options->grouping);
    report_problems(&batch);
    free(batch.inputs.items);
    note_if_nothing_was_read(&batch);
    batch.good = good_runs_read(&batch.arena, options, pool, batch.report);
    diagnose_runs(&batch);

    runs_free(&batch.runs);
    arena_free(&batch.arena);
    if (options->baseline)
        load_baseline(batch.report, options->baseline);
    report_set_gate(batch.report, options->gate);
    return batch.report;
}
