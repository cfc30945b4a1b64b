#include "report/store/contents.h"

#include <stdlib.h>
#include <string.h>

#include "report/redact/sanitize.h"
#include "report/store/json_print.h"

struct report *report_new(bool redact)
{
    struct report *report = xcalloc(1, sizeof *report);
    report->redact = redact;
    return report;
}

void report_free(struct report *report)
{
    if (!report)
        return;
    for (size_t i = 0; i < report->runs.count; i++)
        record_free(report->runs.items[i]);
    report_free(report->baseline);
    arena_free(&report->arena);
    free(report);
}

void report_add_run(struct report *report, struct record *record)
{
    LIST_PUSH(&report->arena, report->runs, record);
    report->is_sorted = false;
}

static const char *keep(struct report *report, const char *text)
{
    return arena_copy(&report->arena, str_of(text));
}

static void push_problem(struct report *report, struct problem problem)
{
    report->is_sorted = false;
    LIST_PUSH(&report->arena, report->problems,
              (struct problem){keep(report, problem.source), keep(report, problem.message),
                               keep(report, problem.json)});
}

static void push_extra(struct report *report, struct extra extra)
{
    report->is_sorted = false;
    LIST_PUSH(&report->arena, report->extras,
              (struct extra){keep(report, extra.group), keep(report, extra.key),
                             keep(report, extra.json)});
}

void report_keep_problem(struct report *report, cJSON *problem)
{
    struct buf json = {0};
    sanitize_json(problem, report->redact);
    json_print(&json, problem, RECORD_DEPTH);
    push_problem(report, (struct problem){json_string(problem, "source"),
                                          json_string(problem, "message"), json.ptr});
    buf_free(&json);
}

void report_keep_extra(struct report *report, const char *group, cJSON *member)
{
    struct buf json = {0};
    sanitize_json(member, report->redact);
    json_print(&json, member, *group ? RECORD_DEPTH + 1 : 1);
    push_extra(report, (struct extra){group, member->string, json.ptr});
    buf_free(&json);
}

void report_add_problem(struct report *report, const char *source, const char *message)
{
    struct arena scratch = {0};
    cJSON *problem = json_new_object(&scratch);
    json_add_string(problem, "source", str_of(source).ptr);
    json_add_string(problem, "message", str_of(message).ptr);
    report_keep_problem(report, problem);
    arena_free(&scratch);
}

static int64_t add_clamped(int64_t total, int64_t amount)
{
    return total + MAX(0, MIN(amount, SIZE_LARGEST_BYTES - total));
}

void report_add_passed_over(struct report *report, int64_t files, int64_t size_bytes)
{
    report->passed_over_files = add_clamped(report->passed_over_files, files);
    report->passed_over_bytes = add_clamped(report->passed_over_bytes, size_bytes);
}

void report_absorb(struct report *report, struct report *other)
{
    for (size_t i = 0; i < other->runs.count; i++)
        report_add_run(report, other->runs.items[i]);
    for (size_t i = 0; i < other->problems.count; i++)
        push_problem(report, other->problems.items[i]);
    for (size_t i = 0; i < other->extras.count; i++)
        push_extra(report, other->extras.items[i]);
    report_add_passed_over(report, other->passed_over_files, other->passed_over_bytes);
    other->runs.count = 0;
    report_free(other);
}

static int compare_runs(const void *left, const void *right)
{
    const struct record *a = *(struct record *const *)left;
    const struct record *b = *(struct record *const *)right;
    int order = record_compare(a, b);
    return order ? order : a->shard - b->shard;
}

static int compare_problems(const void *left, const void *right)
{
    const struct problem *a = left;
    const struct problem *b = right;
    int order = strcmp(a->source, b->source);
    return order ? order : strcmp(a->json, b->json);
}

static int compare_extras(const void *left, const void *right)
{
    const struct extra *a = left;
    const struct extra *b = right;
    int order = strcmp(a->group, b->group);
    order = order ? order : strcmp(a->key, b->key);
    return order ? order : strcmp(a->json, b->json);
}

/* Within one shard, two runs may well look alike once they are masked. */
static void drop_repeated_runs(struct report *report)
{
    size_t kept = 0;
    for (size_t i = 0; i < report->runs.count; i++) {
        struct record *run = report->runs.items[i];
        const struct record *last = kept ? report->runs.items[kept - 1] : NULL;
        if (last && last->shard != run->shard && record_compare(last, run) == 0)
            record_free(run);
        else
            report->runs.items[kept++] = run;
    }
    report->runs.count = kept;
}

void report_sort(struct report *report)
{
    if (report->is_sorted)
        return;
    report->is_sorted = true;
    LIST_SORT(report->runs, compare_runs);
    LIST_SORT(report->problems, compare_problems);
    LIST_SORT(report->extras, compare_extras);
    drop_repeated_runs(report);
}

void report_set_gate(struct report *report, struct gate gate)
{
    report->gate = gate;
}

bool report_has_oom(const struct report *report)
{
    for (size_t i = 0; i < report->runs.count; i++)
        if (report->runs.items[i]->status == STATUS_OOM)
            return true;
    return false;
}

size_t report_problem_count(const struct report *report)
{
    return report->problems.count;
}

void report_visit_runs(struct report *report, void (*visit)(void *context, const cJSON *run),
                       void *context)
{
    report_sort(report);
    for (size_t i = 0; i < report->runs.count; i++) {
        struct arena scratch = {0};
        visit(context, record_json(&scratch, report->runs.items[i]));
        arena_free(&scratch);
    }
}

void report_take_problems(struct report *report, const struct report *other)
{
    for (size_t i = 0; i < other->problems.count; i++)
        report_add_problem(report, other->problems.items[i].source,
                           other->problems.items[i].message);
}
