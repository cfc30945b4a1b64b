/* The terminal report. A batch has its totals, its groups, and then one row a run. */
#include "report/text/text_report.h"

#include "report/fleet/briefing.h"
#include "report/fleet/phrases.h"
#include "report/store/limits.h"
#include "report/text/text_run.h"

enum { INDENT = 2 };

static void write_rule(struct terminal *terminal, const char *title)
{
    terminal_end_line(terminal);
    terminal_put(terminal, INK_DIM, *title ? "── " : "");
    terminal_put(terminal, INK_BOLD, elide(terminal->arena, title, TEXT_COLUMNS - 6));
    terminal_put(terminal, INK_DIM, *title ? " " : "");
    while (terminal->column < TEXT_COLUMNS)
        terminal_put(terminal, INK_DIM, "─");
    terminal_end_line(terminal);
}

/*   #1   12 jobs, 212 GPU-hours, new: leak
 *        rl/ppo.py: GPU 0 ran out of memory after 1412 steps
 *        Fix: Store numbers, not tensors, across steps */
static void write_group_row(struct terminal *terminal, struct overview *overview,
                            const struct group *group)
{
    enum { TEXT_COLUMN = 7 };
    static const enum ink inks[NOVELTY_COUNT] = {INK_PLAIN, INK_RED, INK_PLAIN, INK_GREEN};
    struct arena *arena = terminal->arena;
    const char *hours = gpu_hours(arena, group->gpu_seconds);
    size_t count = group->number ? group->run_count : group->baseline_run_count;
    terminal_tab(terminal, INDENT);
    if (group->number)
        terminal_put(terminal, INK_BOLD, arena_printf(arena, "#%zu ", group->number));
    terminal_tab(terminal, TEXT_COLUMN);
    terminal_put(terminal, INK_PLAIN, count_of(arena, (int64_t)count, "job"));
    terminal_put(terminal, INK_PLAIN, *hours ? arena_printf(arena, ", %s GPU-hours", hours) : "");
    terminal_put(terminal, INK_PLAIN, group->novelty ? ", " : "");
    terminal_put(terminal, inks[group->novelty], novelty_names[group->novelty]);
    terminal_put(terminal, INK_PLAIN, *group->example->cause ? ": " : "");
    terminal_flow(terminal, INK_BOLD, overview_cause(overview, group));
    terminal_end_line(terminal);
    terminal_paragraph(terminal, TEXT_COLUMN, INK_PLAIN, overview_describe(overview, group));
    if (group->number && *group->example->fix)
        terminal_paragraph(terminal, TEXT_COLUMN, INK_CYAN,
                           arena_printf(arena, "Fix: %s", group->example->fix));
}

static void write_briefing(struct terminal *terminal, struct overview *overview, enum topic topic)
{
    struct briefing briefing = briefing_on(overview, topic);
    if (briefing.lines.count == 0)
        return;
    terminal_end_line(terminal);
    terminal_paragraph(terminal, 0, topic == TOPIC_BREACHES ? INK_RED : INK_BOLD, briefing.title);
    for (const struct briefing_line *line = briefing.lines.items; line < LIST_END(briefing.lines);
         line++) {
        terminal_tab(terminal, INDENT);
        terminal_put(terminal, INK_PLAIN, "-");
        terminal_paragraph(terminal, 2 * INDENT, INK_PLAIN,
                           joined(terminal->arena, line->subject, ": ", line->text));
    }
}

static void write_group_table(struct terminal *terminal, struct overview *overview)
{
    if (overview->groups.count + overview->gone.count)
        terminal_end_line(terminal);
    for (size_t i = 0; i < overview->groups.count; i++)
        write_group_row(terminal, overview, &overview->groups.items[i]);
    for (size_t i = 0; i < overview->gone.count; i++)
        write_group_row(terminal, overview, &overview->gone.items[i]);
}

static const char *group_title(struct arena *arena, const struct group *group)
{
    return arena_printf(arena, "#%zu, %s%s%s, signature %s", group->number,
                        count_of(arena, (int64_t)group->run_count, "job"),
                        group->novelty ? ", " : "", novelty_names[group->novelty],
                        group->example->signature);
}

static void write_details(struct terminal *terminal, struct overview *overview)
{
    row_list rows = overview_detailed(overview, terminal->style.verbose);
    for (size_t i = 0; i < rows.count; i++) {
        struct row row = rows.items[i];
        write_rule(terminal,
                   row.group ? group_title(terminal->arena, row.group) : result_label(row.run));
        text_run(terminal, row.run, i >= SCREEN_GROUPS && !terminal->style.verbose);
    }
}

/* Any part of a path may be what tells two jobs apart, so a long one gets a line of its own. */
static void write_row_name(struct terminal *terminal, const char *name, size_t column)
{
    size_t width = columns_of(str_of(name));
    if (column + width > TEXT_COLUMNS)
        column = terminal->column + INDENT;
    if (column + width > TEXT_COLUMNS) {
        terminal_end_line(terminal);
        column = 2 * INDENT;
    }
    terminal_tab(terminal, column);
    terminal_flow(terminal, INK_PLAIN,
                  terminal->style.verbose ? name
                                          : elide(terminal->arena, name, TEXT_COLUMNS - column));
    terminal_end_line(terminal);
}

static void write_row_notes(struct terminal *terminal, const struct record *run, size_t column)
{
    bool name_says_it = !*run->job_name && !*run->node && strstr(run->name, run->job_id);
    terminal_paragraph(terminal, column, INK_DIM,
                       name_says_it ? "" : job_label(terminal->arena, run));
    if (shows_as_failed(run))
        terminal_paragraph(terminal, column, INK_PLAIN,
                           elide(terminal->arena, run->error, 2 * (TEXT_COLUMNS - column)));
}

/*   oom           #1    leak               artifacts.zip/job-7/train.log */
static void write_rows(struct terminal *terminal, const struct overview *overview)
{
    enum { LONGEST_CAUSE = 18 };
    size_t status_columns = 0;
    size_t cause_columns = 0;
    for (size_t i = 0; i < overview->rows.count; i++) {
        const struct record *run = overview->rows.items[i].run;
        status_columns = MAX(status_columns, str_of(result_id(run)).len);
        cause_columns = MAX(cause_columns, MIN(columns_of(str_of(run->cause)), LONGEST_CAUSE));
        if (run->status == STATUS_NO_OOM && !run->failed) /* and so are all the rest */
            break;
    }
    size_t group_column = INDENT + status_columns + 2;
    size_t number_columns =
        str_of(arena_printf(terminal->arena, "#%zu ", overview->groups.count)).len;
    size_t cause_column = group_column + (overview->groups.count ? number_columns : 0);
    size_t name_column = cause_column + (cause_columns ? cause_columns + 2 : 0);

    write_rule(terminal, "Jobs");
    for (size_t i = 0; i < overview->rows.count; i++) {
        const struct row *row = &overview->rows.items[i];
        terminal_tab(terminal, INDENT);
        terminal_put(terminal, ink_of_result(row->run), result_id(row->run));
        if (row->group) {
            terminal_tab(terminal, group_column);
            terminal_put(terminal, INK_PLAIN,
                         arena_printf(terminal->arena, "#%zu", row->group->number));
        }
        if (*row->run->cause)
            terminal_tab(terminal, cause_column);
        terminal_put(terminal, INK_PLAIN, elide(terminal->arena, row->run->cause, LONGEST_CAUSE));
        write_row_name(terminal, row->run->name, name_column);
        write_row_notes(terminal, row->run, name_column);
    }
}

static void write_problems(struct terminal *terminal, const struct report *report)
{
    if (report->problems.count)
        write_rule(terminal, "Problems");
    for (size_t i = 0; i < report->problems.count; i++) {
        const struct problem *problem = &report->problems.items[i];
        terminal_tab(terminal, INDENT);
        terminal_put(terminal, INK_YELLOW, "-");
        terminal_paragraph(
            terminal, 2 * INDENT, INK_PLAIN,
            arena_printf(terminal->arena, "%s: %s", problem->source, problem->message));
    }
}

static void write_batch(struct terminal *terminal, struct overview *overview)
{
    const struct row *worst = overview->rows.items;
    terminal_paragraph(terminal, 0, worst ? ink_of_result(worst->run) : INK_YELLOW,
                       overview_headline(overview));
    terminal_paragraph(terminal, 0, INK_BOLD, overview_cost(overview));
    terminal_paragraph(terminal, 0, INK_PLAIN, overview_tally(overview));
    terminal_paragraph(terminal, 0, INK_PLAIN, overview_changes(overview));
    terminal_paragraph(terminal, 0, INK_DIM, overview_passed_over(overview));
    write_briefing(terminal, overview, TOPIC_BREACHES);
    write_group_table(terminal, overview);
    for (enum topic topic = TOPIC_SUSPECTS; topic < TOPIC_COUNT; topic++)
        write_briefing(terminal, overview, topic);
    write_details(terminal, overview);
    if (overview->rows.count)
        write_rows(terminal, overview);
}

static void write_single(struct terminal *terminal, struct overview *overview)
{
    text_run(terminal, overview->rows.items[0].run, false);
    if (overview->report->passed_over_files)
        terminal_end_line(terminal);
    terminal_paragraph(terminal, INDENT, INK_DIM, overview_passed_over(overview));
    if (overview->report->baseline) {
        write_rule(terminal, overview_changes(overview));
        write_group_table(terminal, overview);
    }
    write_briefing(terminal, overview, TOPIC_BREACHES);
    write_briefing(terminal, overview, TOPIC_UNCHECKED);
}

void render_text(struct overview *overview, struct report_style style, struct buf *out)
{
    struct terminal terminal = {
        .out = out, .arena = &overview->arena, .style = style, .folder = str_of("")};
    if (overview_is_single(overview))
        write_single(&terminal, overview);
    else
        write_batch(&terminal, overview);
    write_problems(&terminal, overview->report);
}
