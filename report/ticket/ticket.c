/* The report for an issue tracker, in any markup. Its first line is a title for the issue.
 * Each part of a batch may fill the ticket up to a share of the room that is left. Only the groups
 * may take it all. The last paragraph says what did not fit. */
#include "report/ticket/ticket.h"

#include "base/text.h"
#include "report/fleet/briefing.h"
#include "report/fleet/phrases.h"
#include "report/store/limits.h"
#include "report/text/terminal.h"
#include "report/ticket/ticket_run.h"

enum {
    CLOSING_BYTES = 768, /* kept free for the last paragraphs */
    DIAGNOSIS_BYTES = 4096,
    TITLE_NAME_COLUMNS = 60,
    LIST_PERCENT = 15,
    DETAILS_PERCENT = 80,
};

struct ticket {
    struct draft draft;
    struct overview *overview;
    const char *left_out;
    bool lacks_groups;
};

static void allow(struct ticket *ticket, size_t percent)
{
    struct draft *draft = &ticket->draft;
    size_t limit_bytes = draft->markup->limit_bytes - CLOSING_BYTES;
    draft->budget_bytes =
        draft->kept_bytes + (limit_bytes - MIN(draft->kept_bytes, limit_bytes)) * percent / 100;
}

static void leave_out(struct ticket *ticket, size_t count, const char *noun, const char *rest)
{
    struct arena *arena = ticket->draft.arena;
    if (count)
        ticket->left_out =
            arena_printf(arena, "%s%s%s%s", ticket->left_out, *ticket->left_out ? ", " : "",
                         count_of(arena, (int64_t)count, noun), rest);
}

static const char *title_of(struct arena *arena, const struct record *run)
{
    return arena_printf(arena, "%s: %s", elide(arena, run->name, TITLE_NAME_COLUMNS),
                        run->headline);
}

static void write_title(struct draft *draft, const char *title)
{
    enum { CUT_BYTES = 16 };
    for (size_t limit = TITLE_BYTES; draft->text.len == 0 || draft->text.len > TITLE_BYTES;
         limit -= CUT_BYTES) {
        struct str shown = text_clip(str_of(title), limit);
        buf_resize(&draft->text, 0);
        draft_raw(draft, draft->markup->headings[0]);
        draft->markup->prose(&draft->text, shown, false);
        draft_raw(draft, title[shown.len] ? "…\n" : "\n");
    }
}

static void write_group_table(struct ticket *ticket)
{
    struct draft *draft = &ticket->draft;
    const struct overview *overview = ticket->overview;
    size_t present = overview->groups.count;
    size_t count = present + overview->gone.count;
    size_t at = 0;
    if (count)
        draft_table(draft, (const char *const[]){
                               "Group", "Jobs", "GPU-hours", "Cause", "What happened", "Fix",
                               overview->report->baseline ? "Baseline" : NULL, NULL});
    for (; at < count; at++) {
        const struct group *group =
            at < present ? &overview->groups.items[at] : &overview->gone.items[at - present];
        draft_cell(draft, at < present ? arena_printf(draft->arena, "%zu", group->number) : "");
        draft_cell(draft, at < present ? arena_printf(draft->arena, "%zu", group->run_count)
                                       : arena_printf(draft->arena, "0 (was %zu)",
                                                      group->baseline_run_count));
        draft_cell(draft, gpu_hours(draft->arena, group->gpu_seconds));
        draft_cell(draft, overview_cause(ticket->overview, group));
        draft_cell(draft, overview_describe(ticket->overview, group));
        draft_cell(draft, at < present ? group->example->fix : "");
        if (group->novelty)
            draft_cell(draft, novelty_names[group->novelty]);
        draft_end_row(draft);
        if (!draft_keep(draft))
            break;
    }
    ticket->lacks_groups = at < present;
    leave_out(ticket, count - at, "row", " of the groups");
}

static void write_briefing(struct ticket *ticket, enum topic topic)
{
    struct draft *draft = &ticket->draft;
    struct briefing briefing = briefing_on(ticket->overview, topic);
    size_t at = 0;
    allow(ticket, LIST_PERCENT);
    if (briefing.lines.count) {
        draft_heading(draft, 1, briefing.title);
        draft_raw(draft, "\n");
    }
    for (; at < briefing.lines.count; at++) {
        const struct briefing_line *line = &briefing.lines.items[at];
        draft_raw(draft, draft->markup->bullet);
        if (*line->subject) {
            draft_code(draft, line->subject);
            draft_raw(draft, ": ");
        }
        draft_prose(draft, line->text);
        draft_raw(draft, "\n");
        if (!draft_keep(draft))
            break;
    }
    leave_out(ticket, briefing.lines.count - at, "line",
              arena_printf(draft->arena, " of \"%s\"", briefing.title));
}

static void write_problems(struct ticket *ticket)
{
    struct draft *draft = &ticket->draft;
    const struct report *report = ticket->overview->report;
    size_t at = 0;
    if (report->problems.count) {
        draft_heading(draft, 1, "Could not be read");
        draft_raw(draft, "\n");
    }
    for (; at < report->problems.count; at++) {
        draft_raw(draft, draft->markup->bullet);
        draft_code(draft, report->problems.items[at].source);
        draft_raw(draft, ": ");
        draft_prose(draft, report->problems.items[at].message);
        draft_raw(draft, "\n");
        if (!draft_keep(draft))
            break;
    }
    leave_out(ticket, report->problems.count - at, "problem", "");
}

/* Whole or not at all, except for the first, which is worth having in part. */
static bool write_diagnosis(struct ticket *ticket, const struct row *row, bool is_first)
{
    struct draft *draft = &ticket->draft;
    const struct group *group = row->group;
    size_t start = draft->kept_bytes;
    if (start + DIAGNOSIS_BYTES > draft->budget_bytes)
        return false;
    if (group) {
        draft_heading(draft, 1,
                      arena_printf(draft->arena, "Group %zu, %s%s%s: %s", group->number,
                                   count_of(draft->arena, (int64_t)group->run_count, "job"),
                                   group->novelty ? ", " : "", novelty_names[group->novelty],
                                   row->run->headline));
        draft_raw(draft, "\nDiagnosed from ");
        draft_code(draft, row->run->name);
        draft_raw(draft, "; signature ");
        draft_code(draft, row->run->signature);
        draft_raw(draft, ".\n");
    } else {
        draft_heading(draft, 1, title_of(draft->arena, row->run));
    }
    if (!draft_keep(draft))
        return false;
    size_t parts_left_out = ticket_run(draft, row->run, 2);
    if (parts_left_out && !is_first) {
        draft->kept_bytes = start;
        buf_resize(&draft->text, start);
        return false;
    }
    leave_out(ticket, parts_left_out, "part", " of the first diagnosis");
    return true;
}

static void write_diagnoses(struct ticket *ticket)
{
    row_list rows = overview_detailed(ticket->overview, false);
    size_t at = 0;
    while (at < rows.count && write_diagnosis(ticket, &rows.items[at], at == 0))
        at++;
    leave_out(ticket, rows.count - at, "detailed report", "");
}

static void write_rows(struct ticket *ticket)
{
    struct draft *draft = &ticket->draft;
    const struct overview *overview = ticket->overview;
    size_t at = 0;
    size_t count = ticket->lacks_groups ? 0 : overview->rows.count;
    if (count) {
        draft_heading(draft, 1, "Jobs");
        draft_table(draft,
                    (const char *const[]){"Run", "Job", "Result", "Group", "Onset", "Cause", NULL});
    }
    for (; at < count; at++) {
        const struct row *row = &overview->rows.items[at];
        draft_code_cell(draft, row->run->name);
        draft_cell(draft, job_label(draft->arena, row->run));
        draft_cell(draft, result_label(row->run));
        draft_cell(draft, row->group ? arena_printf(draft->arena, "%zu", row->group->number) : "");
        draft_cell(draft, row->run->onset);
        draft_cell(draft, shows_as_failed(row->run) ? row->run->error : row->run->cause);
        draft_end_row(draft);
        if (!draft_keep(draft))
            break;
    }
    leave_out(ticket, overview->rows.count - at, "row", " of the jobs");
}

static void write_batch(struct ticket *ticket)
{
    struct draft *draft = &ticket->draft;
    write_title(draft, overview_headline(ticket->overview));
    draft_paragraph(draft, overview_cost(ticket->overview));
    draft_paragraph(draft, overview_tally(ticket->overview));
    draft_paragraph(draft, overview_changes(ticket->overview));
    draft_paragraph(draft, overview_passed_over(ticket->overview));
    allow(ticket, 100);
    draft_keep(draft);
    write_briefing(ticket, TOPIC_BREACHES);
    allow(ticket, 100);
    write_group_table(ticket);
    for (enum topic topic = TOPIC_SUSPECTS; topic < TOPIC_COUNT; topic++)
        write_briefing(ticket, topic);
    allow(ticket, LIST_PERCENT);
    write_problems(ticket);
    allow(ticket, DETAILS_PERCENT);
    write_diagnoses(ticket);
    allow(ticket, 100);
    write_rows(ticket);
}

static void write_single(struct ticket *ticket)
{
    struct draft *draft = &ticket->draft;
    const struct record *run = ticket->overview->rows.items[0].run;
    write_title(draft, title_of(draft->arena, run));
    allow(ticket, DETAILS_PERCENT);
    draft_keep(draft);
    leave_out(ticket, ticket_run(draft, run, 1), "part", " of the diagnosis");
    allow(ticket, 100);
    draft_paragraph(draft, overview_passed_over(ticket->overview));
    draft_paragraph(draft, overview_changes(ticket->overview));
    draft_keep(draft);
    if (ticket->overview->report->baseline)
        write_group_table(ticket);
    write_briefing(ticket, TOPIC_BREACHES);
    write_briefing(ticket, TOPIC_UNCHECKED);
    allow(ticket, 100);
    write_problems(ticket);
}

void render_ticket(struct overview *overview, const struct markup *markup, struct buf *out)
{
    struct ticket ticket = {{.markup = markup, .arena = &overview->arena}, overview, "", false};
    if (overview_is_single(overview))
        write_single(&ticket);
    else
        write_batch(&ticket);
    if (*ticket.left_out)
        draft_paragraph(&ticket.draft,
                        arena_printf(&overview->arena,
                                     "Left out to fit the tracker's size limit: %s. The JSON "
                                     "report has everything.",
                                     ticket.left_out));
    draft_paragraph(&ticket.draft, "Written by whyoom " WHYOOM_VERSION);
    buf_add(out, buf_str(&ticket.draft.text));
    buf_free(&ticket.draft.text);
}
