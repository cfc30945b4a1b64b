/* The JSON report. Runs and problems are sanitized already, and are only joined. */
#include "report/json/document.h"

#include <inttypes.h>
#include <string.h>

#include "report/json/summary_json.h"
#include "report/store/json_print.h"
#include "report/store/limits.h"

/* The workers print a round of slices at a time, which is then written. */
enum { SLICE_RUNS = 32, ROUND_SLICES = 16 };

struct round {
    const struct report *report;
    size_t first_run;
    struct buf slices[ROUND_SLICES];
};

static void open_element(struct buf *out, size_t index)
{
    buf_puts(out, index ? ",\n    " : "\n    ");
}

static void close_array(struct buf *out, size_t count)
{
    buf_puts(out, count ? "\n  ]" : "]");
}

static size_t first_extra(const struct report *report, const char *group)
{
    size_t low = 0;
    for (size_t high = report->extras.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(report->extras.items[middle].group, group) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Where shards disagree about a key, the value that sorts first stands. */
static void write_extras(const struct report *report, const char *group, struct buf *out)
{
    const struct extra *extras = report->extras.items;
    size_t first = first_extra(report, group);
    for (size_t i = first; i < report->extras.count; i++) {
        if (strcmp(extras[i].group, group) != 0)
            break;
        if (i > first && strcmp(extras[i].key, extras[i - 1].key) == 0)
            continue;
        buf_puts(out, *group ? ",\n      " : ",\n  ");
        json_print_string(out, extras[i].key);
        buf_printf(out, ": %s", extras[i].json);
    }
}

static void write_group_text(struct buf *out, const char *key, const char *text)
{
    buf_printf(out, "\n      \"%s\": ", key);
    json_print_string(out, *text ? text : NULL);
    buf_putc(out, ',');
}

static void write_group(const struct report *report, const struct group *group, struct buf *out)
{
    const struct record *example = group->example;
    buf_putc(out, '{');
    write_group_text(out, "signature", example->signature);
    write_group_text(out, "group", example->group);
    write_group_text(out, "status", status_ids[example->status]);
    write_group_text(out, "headline", example->headline);
    write_group_text(out, "onset", example->onset);
    write_group_text(out, "cause", example->cause);
    write_group_text(out, "fix", example->fix);
    if (group->gpu_seconds >= 0)
        buf_printf(out, "\n      \"gpu_seconds\": %" PRId64 ",", group->gpu_seconds);
    else
        write_group_text(out, "gpu_seconds", "");
    write_group_text(out, "example", example->name);
    write_group_text(out, "baseline", novelty_names[group->novelty]);
    if (report->baseline)
        buf_printf(out, "\n      \"baseline_runs\": %zu,", group->baseline_run_count);
    else
        write_group_text(out, "baseline_runs", "");
    buf_puts(out, "\n      \"runs\": [");
    for (size_t i = 0; i < group->run_count; i++) {
        buf_puts(out, i ? ", " : "");
        json_print_string(out, group->runs[i]->name);
    }
    buf_putc(out, ']');
    write_extras(report, example->group, out);
    buf_puts(out, "\n    }");
}

static void write_groups(const struct overview *overview, struct buf *out)
{
    size_t present = overview->groups.count;
    buf_puts(out, ",\n  \"groups\": [");
    for (size_t i = 0; i < present + overview->gone.count; i++) {
        open_element(out, i);
        write_group(overview->report,
                    i < present ? &overview->groups.items[i] : &overview->gone.items[i - present],
                    out);
    }
    close_array(out, present + overview->gone.count);
}

static void write_totals(const struct overview *overview, struct buf *out)
{
    const struct report *report = overview->report;
    buf_printf(out, ",\n  \"totals\": {\"runs\": %zu", report->runs.count);
    for (enum status status = 0; status < STATUS_COUNT; status++)
        buf_printf(out, ", \"%s\": %zu", status_ids[status], overview->status_counts[status]);
    buf_printf(out, ", \"groups\": %zu, \"problems\": %zu}", overview->groups.count,
               report->problems.count);
    buf_printf(out, ",\n  \"passed_over\": {\"files\": %" PRId64 ", \"bytes\": %" PRId64 "}",
               report->passed_over_files, report->passed_over_bytes);
}

static void print_slice(void *context, size_t index)
{
    struct round *round = context;
    struct buf text = round->slices[index]; /* its neighbours are other threads' */
    size_t first = round->first_run + index * SLICE_RUNS;
    for (size_t i = first; i < MIN(first + SLICE_RUNS, round->report->runs.count); i++) {
        open_element(&text, i);
        record_print(&text, round->report->runs.items[i]);
    }
    round->slices[index] = text;
}

static void write_runs(const struct report *report, struct pool *pool, struct outlet *outlet,
                       struct buf *out)
{
    struct round round = {.report = report};
    buf_puts(out, ",\n  \"runs\": [");
    for (; round.first_run < report->runs.count;
         round.first_run += (size_t)ROUND_SLICES * SLICE_RUNS) {
        size_t count =
            MIN((report->runs.count - round.first_run - 1) / SLICE_RUNS + 1, ROUND_SLICES);
        pool_for_each(pool, count, print_slice, &round);
        for (size_t i = 0; i < count; i++) {
            if (outlet) {
                outlet_drain(outlet, out);
                outlet_drain(outlet, &round.slices[i]);
            }
            buf_add(out, buf_str(&round.slices[i]));
            buf_resize(&round.slices[i], 0);
        }
    }
    for (size_t i = 0; i < ROUND_SLICES; i++)
        buf_free(&round.slices[i]);
    close_array(out, report->runs.count);
}

void render_json(struct overview *overview, struct pool *pool, struct outlet *outlet,
                 struct buf *out)
{
    const struct report *report = overview->report;
    buf_printf(out, "{\n  \"schema\": %d,\n  \"tool\": {\"name\": \"whyoom\", \"version\": \"%s\"}",
               REPORT_SCHEMA, WHYOOM_VERSION);
    write_totals(overview, out);
    summary_json(overview, out);
    write_runs(report, pool, outlet, out);
    write_groups(overview, out);
    buf_puts(out, ",\n  \"problems\": [");
    for (size_t i = 0; i < report->problems.count; i++) {
        open_element(out, i);
        buf_puts(out, report->problems.items[i].json);
    }
    close_array(out, report->problems.count);
    write_extras(report, "", out);
    buf_puts(out, "\n}\n");
}
