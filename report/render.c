#include "report/render.h"

#include <string.h>

#include "base/search/regex.h"
#include "report/fleet/briefing.h"
#include "report/html/html_page.h"
#include "report/json/document.h"
#include "report/redact/sanitize.h"
#include "report/table/tables.h"
#include "report/text/text_report.h"
#include "report/ticket/annotations.h"
#include "report/ticket/ticket.h"

/* Whether what follows `before` does. The runner skips Unicode's blanks too. */
static bool opens_line(struct str before)
{
    while (before.len && (before.ptr[before.len - 1] == ' ' || before.ptr[before.len - 1] & 0x80))
        before.len--;
    return before.len == 0 || str_ends(before, "\n");
}

/* People print reports in CI jobs, where the runner obeys "::command" at the start of a line and
 * "##[command]" or "##vso[command]" anywhere. One blank spoils each, and moves nothing. */
static void defuse_commands(struct buf *out, size_t from, bool lines_are_ours)
{
    struct str text = buf_str(out);
    for (size_t at = from, found; (found = str_find(str_from(text, at), "##")) != STR_NOT_FOUND;) {
        at += found + 1;
        if (str_starts(str_from(text, at), "#[") || str_starts(str_from(text, at), "#vso["))
            out->ptr[at] = ' ';
    }
    for (size_t at = from, found;
         !lines_are_ours && (found = str_find(str_from(text, at), "::")) != STR_NOT_FOUND;) {
        at += found + 1;
        if (opens_line(str_slice(text, from, at - 1)))
            out->ptr[at] = ' ';
    }
}

static bool is_patch_unmasked(const struct record *run)
{
    struct arena scratch = {0};
    bool spared = sanitize_spared_patch(record_json(&scratch, run), run->patch);
    arena_free(&scratch);
    return spared;
}

struct patch report_patch(struct report *report)
{
    struct patch patch = {"", "no run died out of memory"};
    report_sort(report);
    for (size_t i = report->runs.count; i--;) {
        const struct record *run = report->runs.items[i];
        if (run->patch && report->redact && !is_patch_unmasked(run))
            patch.why_none = *patch.text ? "" : "its lines hold names that --redact masks";
        else if (run->patch)
            patch = (struct patch){run->patch, ""};
        else if (*run->cause && !*patch.text)
            patch.why_none = run->why_no_patch
                                 ? run->why_no_patch
                                 : "a stored report holds none: give the log, and the code";
    }
    return patch;
}

void report_render(struct report *report, enum report_format format, struct report_style style,
                   struct buf *out)
{
    if (format == REPORT_PATCH) {
        buf_puts(out, report_patch(report).text);
        return;
    }
    struct overview overview;
    size_t from = out->len;
    overview_build(&overview, report);
    if (format == REPORT_JSON)
        render_json(&overview, style.pool, style.outlet, out);
    else if (format == REPORT_MARKDOWN || format == REPORT_JIRA)
        render_ticket(&overview, format == REPORT_JIRA ? &jira_markup : &markdown_markup, out);
    else if (format == REPORT_HTML)
        render_html(&overview, out);
    else if (format == REPORT_CSV)
        render_csv(&overview, out);
    else if (format == REPORT_JUNIT)
        render_junit(&overview, out);
    else if (format == REPORT_GITHUB)
        render_annotations(&overview, out);
    else
        render_text(&overview, style, out);
    if (format != REPORT_JSON) /* whose strings are escaped as they are printed */
        defuse_commands(out, from, format == REPORT_GITHUB);
    arena_free(&overview.arena);
}

void report_list_problems(struct report *report, struct buf *out)
{
    size_t from = out->len;
    report_sort(report);
    for (size_t i = 0; i < report->problems.count; i++)
        buf_printf(out, "whyoom: %s: %s\n", report->problems.items[i].source,
                   report->problems.items[i].message);
    defuse_commands(out, from, false);
}

bool report_list_gate(struct report *report, struct buf *out)
{
    static const enum topic topics[] = {TOPIC_UNCHECKED, TOPIC_BREACHES};
    struct overview overview;
    size_t from = out->len;
    overview_build(&overview, report);
    for (size_t t = 0; t < COUNT_OF(topics); t++) {
        struct briefing briefing = briefing_on(&overview, topics[t]);
        for (const struct briefing_line *line = briefing.lines.items;
             line < LIST_END(briefing.lines); line++)
            buf_printf(out, "whyoom: %s: %s%s%s\n",
                       topics[t] == TOPIC_BREACHES ? "failed the gate" : "not checked",
                       line->subject, *line->subject ? ": " : "", line->text);
    }
    defuse_commands(out, from, false);
    bool held = overview.breaches.list.count == 0;
    arena_free(&overview.arena);
    return held;
}

bool report_is_rendered(struct str head)
{
    enum { OPENING_BYTES = 1024 };
    static struct regex opening = {
        .pattern = "\\A(?:\\xEF\\xBB\\xBF)?(?:\\e\\[[\\d;]*m)*(?:"
                   "(?:\\# |h\\d\\. )?(?:\\d+ of |None of |Memory is growing in \\d+ of )\\d+ "
                   "(?:run|job)s?(?: died out| may have died|\\s)|"
                   "(?:.++\\n){1,4}\\r?\\n(?:  |- \\*\\*|\\* "
                   "\\*|\\e\\[[\\d;]*m)+(?:Onset|Growth)\\b.*(?:confidence\\)|rose )|"
                   "(?:[^:\\n]*+:)+?\\s(?:\\e\\[[\\d;]*m)*No out-of-memory failure|"
                   "::(?:error|warning|notice) [^\\n]*title=whyoom|"
                   "<!DOCTYPE html>\\s<html lang=en>\\s<head>\\s<meta charset=utf-8>|"
                   "\\Q" CSV_OPENING "\\E|\\Q" JUNIT_OPENING "\\E)"};
    return regex_test(&opening, str_slice(head, 0, OPENING_BYTES));
}
