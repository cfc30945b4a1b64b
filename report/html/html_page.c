/* The HTML report: one page that loads nothing and runs nothing. */
#include "report/html/html.h"

#include <stdarg.h>
#include <string.h>

#include "report/fleet/phrases.h"
#include "report/html/assets.h"
#include "report/html/html_page.h"
#include "report/store/limits.h"

enum { OPEN_GROUPS = 3, LISTED_JOBS = 5000 };

static void write_escaped(struct buf *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            buf_printf(out, "&#%d;", *text);
        else
            buf_putc(out, *text);
    }
}

void html_fill(struct buf *out, const char *markup, ...)
{
    va_list texts;
    va_start(texts, markup);
    for (const char *slot; (slot = strstr(markup, "%s")); markup = slot + 2) {
        buf_add(out, (struct str){markup, (size_t)(slot - markup)});
        write_escaped(out, va_arg(texts, const char *));
    }
    buf_puts(out, markup);
    va_end(texts);
}

void html_element(struct buf *out, const char *tag, const char *text)
{
    if (!*text)
        return;
    buf_printf(out, "<%s>", tag);
    write_escaped(out, text);
    buf_printf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

static void write_result(struct buf *out, const struct record *run)
{
    buf_printf(out, "<span class=\"pill %s\">%s</span>", result_id(run), result_label(run));
}

static void write_head(struct buf *out, const char *title)
{
    buf_puts(out, "<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
                  "<meta http-equiv=Content-Security-Policy "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                  "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n");
    html_element(out, "title", title);
    buf_puts(out, "\n<style>\n");
    buf_puts(out, (const char *)html_style);
    buf_puts(out, "</style>\n</head>\n<body>\n<main>\n");
}

static void write_group_number(struct buf *out, const struct group *group)
{
    if (!group || !group->number)
        buf_puts(out, "<td></td>");
    else if (group->number > HTML_DETAILED_RUNS)
        buf_printf(out, "<td>%zu</td>", group->number);
    else
        buf_printf(out, "<td><a href=\"#group-%zu\">%zu</a></td>", group->number, group->number);
}

static void write_detail(struct buf *out, struct arena *arena, struct row row, bool is_open)
{
    buf_puts(out, "<details class=run");
    if (row.group)
        buf_printf(out, " id=group-%zu", row.group->number);
    buf_puts(out, is_open ? " open><summary><span class=over>" : "><summary><span class=over>");
    write_result(out, row.run);
    html_novelty(out, row.group);
    if (row.group)
        buf_printf(out, " <b>Group %zu, %s</b>", row.group->number,
                   count_of(arena, (int64_t)row.group->run_count, "job"));
    buf_puts(out, " ");
    html_element(out, "code", row.run->name);
    buf_puts(out, "</span>");
    html_element(out, "h2", row.run->headline);
    buf_puts(out, "</summary>\n");
    html_run(out, row.run);
    buf_puts(out, "</details>\n");
}

static void write_details(struct buf *out, struct overview *overview)
{
    row_list rows = overview_detailed(overview, false);
    for (size_t i = 0; i < MIN(rows.count, HTML_DETAILED_RUNS); i++)
        write_detail(out, &overview->arena, rows.items[i], i < OPEN_GROUPS);
    if (rows.count > HTML_DETAILED_RUNS)
        buf_printf(out, "<p class=note>Left out: %s. The JSON report has everything.</p>\n",
                   count_of(&overview->arena, (int64_t)(rows.count - HTML_DETAILED_RUNS),
                            "detailed report"));
}

static void write_row(struct buf *out, const struct row *row)
{
    struct arena scratch = {0};
    const struct record *run = row->run;
    bool is_healthy = run->status == STATUS_NO_OOM && !run->failed;
    buf_puts(out, "<tr><td class=name>");
    html_element(out, "b", job_label(&scratch, run));
    html_element(out, "div", run->name);
    buf_puts(out, "</td><td>");
    write_result(out, run);
    buf_puts(out, "</td>");
    write_group_number(out, row->group);
    html_fill(out, "<td class=\"tight extra\">%s</td><td class=\"note extra\">%s</td></tr>\n",
              run->cause,
              shows_as_failed(run)                  ? run->error
              : is_healthy && run->fill.limit_bytes ? fill_text(&scratch, run->fill)
                                                    : run->headline);
    arena_free(&scratch);
}

static void write_rows(struct buf *out, const struct overview *overview)
{
    if (overview->rows.count == 0)
        return;
    buf_puts(out, "<section class=card id=jobs><h3>Jobs</h3><table><tr><th>Job<th>Result<th>Group"
                  "<th class=extra>Cause<th class=extra>What happened</tr>\n");
    for (size_t i = 0; i < MIN(overview->rows.count, LISTED_JOBS); i++)
        write_row(out, &overview->rows.items[i]);
    buf_puts(out, "</table>");
    if (overview->rows.count > LISTED_JOBS)
        buf_printf(out, "<p class=note>%zu more are in the CSV and JSON reports.</p>",
                   overview->rows.count - LISTED_JOBS);
    buf_puts(out, "</section>\n");
}

static void write_problems(struct buf *out, const struct report *report)
{
    if (report->problems.count == 0)
        return;
    buf_puts(out, "<section class=\"card problems\"><h3>Could not be read</h3><ul>\n");
    for (size_t i = 0; i < report->problems.count; i++) {
        buf_puts(out, "<li>");
        html_element(out, "code", report->problems.items[i].source);
        html_fill(out, ": %s</li>\n", report->problems.items[i].message);
    }
    buf_puts(out, "</ul></section>\n");
}

static void write_batch(struct buf *out, struct overview *overview)
{
    write_head(out, overview_headline(overview));
    buf_puts(out, "<header>");
    html_element(out, "h1", overview_headline(overview));
    html_element(out, "p", overview_changes(overview));
    buf_puts(out, "</header>\n");
    html_summary(out, overview);
    write_problems(out, overview->report);
    write_details(out, overview);
    write_rows(out, overview);
}

static void write_single(struct buf *out, struct overview *overview)
{
    const struct row *row = &overview->rows.items[0];
    write_head(out, arena_printf(&overview->arena, "%s: %s", row->run->name, row->run->headline));
    buf_puts(out, "<header id=group-1><span class=over>");
    write_result(out, row->run);
    html_novelty(out, row->group);
    buf_puts(out, " ");
    html_element(out, "code", row->run->name);
    buf_puts(out, "</span>");
    html_element(out, "h1", row->run->headline);
    html_element(out, "p", overview_changes(overview));
    buf_puts(out, "</header>\n");
    html_briefing(out, overview, TOPIC_BREACHES);
    html_briefing(out, overview, TOPIC_UNCHECKED);
    write_problems(out, overview->report);
    html_run(out, row->run);
    if (overview->report->baseline)
        html_groups(out, overview);
}

void render_html(struct overview *overview, struct buf *out)
{
    if (overview_is_single(overview))
        write_single(out, overview);
    else
        write_batch(out, overview);
    buf_puts(out, "<footer>");
    html_element(out, "p", overview_passed_over(overview));
    buf_puts(out,
             "<p>Written by whyoom " WHYOOM_VERSION "</p></footer>\n</main>\n</body>\n</html>\n");
}
