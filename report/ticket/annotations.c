/* GitHub Actions annotations: an error for each group, a warning for what may be or become one,
 * and a notice with the totals.
 *   ::error file=train.py,line=88,title=Out of memory%3A leak::train.log: GPU 0 ran out...%0A... */
#include "report/ticket/annotations.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "report/fleet/briefing.h"
#include "report/fleet/phrases.h"
#include "report/store/limits.h"
#include "report/view/run_view.h"

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTICE, SEVERITY_COUNT };
enum { MEMBERS_NAMED = 5 };

struct annotator {
    struct overview *overview;
    struct buf *out;
    size_t counts[SEVERITY_COUNT]; /* asked for, whether or not there was room */
};

/* Ends in an ellipsis if the escaped text would pass `limit_bytes`. */
static void write_escaped(struct buf *out, const char *text, const char *special,
                          size_t limit_bytes)
{
    enum { LAST_CHARACTER_BYTES = 8 };
    size_t start = out->len;
    for (; *text; text++) {
        bool starts_character = text_length((struct str){text, 1}) == 1;
        if (starts_character && out->len - start + LAST_CHARACTER_BYTES > limit_bytes) {
            buf_puts(out, "…");
            return;
        }
        if (strchr(special, *text))
            buf_printf(out, "%%%02X", (unsigned)*text);
        else
            buf_putc(out, *text);
    }
}

/* GitHub can place an annotation only in a file that is given relative to the repository.
 * A runner checks that out in .../work/NAME/NAME/. */
static const char *repository_path(const char *file)
{
    static const char *const workspaces[] = {"/work/", "/__w/", "/_work/"};
    struct str path = str_of(file);
    for (size_t i = 0; i < COUNT_OF(workspaces); i++) {
        size_t at = str_find(path, workspaces[i]);
        struct str rest = str_from(path, at == STR_NOT_FOUND ? at : at + strlen(workspaces[i]));
        struct str repository = str_cut(&rest, '/');
        if (str_equal(str_cut(&rest, '/'), repository) && rest.len)
            return rest.ptr;
    }
    if (strchr("/~<", *file) || strpbrk(file, ":\\ ") || str_has(path, "../"))
        return "";
    return str_starts(path, "./") ? file + 2 : file;
}

/* The last one of each severity is kept for saying that there are more. */
static bool has_room(struct annotator *annotator, enum severity severity)
{
    return ++annotator->counts[severity] < ANNOTATIONS_PER_SEVERITY;
}

static void annotate(struct annotator *annotator, enum severity severity, const struct view *view,
                     const char *title, const char *message)
{
    static const char *const commands[] = {"error", "warning", "notice"};
    static const char in_property[] = "%\n:,";
    struct buf *out = annotator->out;
    size_t start = out->len;
    const struct shown_fault *fault = view && view->faults.count ? view->faults.items : NULL;
    const char *file = fault ? repository_path(fault->path) : "";
    int64_t line = *file ? fault->line : view ? view->line : 0;
    file = *file || !view ? file : repository_path(view->file);
    buf_printf(out, "::%s ", commands[severity]);
    if (*file && line) {
        buf_puts(out, "file=");
        write_escaped(out, file, in_property, ANNOTATION_BYTES / 4);
        buf_printf(out, ",line=%" PRId64 ",", line);
    }
    buf_puts(out, "title=");
    write_escaped(out, title, in_property, TITLE_BYTES);
    buf_puts(out, "::");
    write_escaped(out, message, "%\n", ANNOTATION_BYTES - (out->len - start));
    buf_putc(out, '\n');
}

static void describe(struct buf *message, const struct view *view)
{
    buf_printf(message, "%s: %s", view->name, view->headline);
    for (size_t i = 0; i < view->verdict.count; i++) {
        const struct claim *claim = &view->verdict.items[i];
        buf_printf(message, "\n%s: %s", claim->label, claim->value);
        if (*claim->confidence)
            buf_printf(message, " (%s confidence)", claim->confidence);
        buf_printf(message, "%s%s", *claim->value && *claim->text ? ": " : "", claim->text);
    }
    for (size_t i = 0; i < view->faults.count; i++)
        buf_printf(message, "\n%s: %s: %s\n%s", view->faults.items[i].cite,
                   view->faults.items[i].kind, view->faults.items[i].text,
                   view->faults.items[i].excerpt);
    if (*view->ledger.title)
        buf_printf(message, "\n%s (%s)", view->ledger.title, view->ledger.cite);
    for (size_t i = 0; i < MIN(view->remedies.count, SCREEN_ADVICE); i++)
        buf_printf(message, "%s\n%zu. %s", i ? "" : "\nTry, in this order:", i + 1,
                   view->remedies.items[i].title);
}

static void annotate_run(struct annotator *annotator, struct row row)
{
    struct arena *arena = &annotator->overview->arena;
    const struct record *run = row.run;
    enum severity severity = run->status == STATUS_OOM ? SEVERITY_ERROR : SEVERITY_WARNING;
    if (!has_room(annotator, severity))
        return;
    struct view view;
    struct buf message = {0};
    view_build(&view, run);
    describe(&message, &view);
    const char *title = arena_printf(arena, "whyoom: %s%s%s", status_labels[run->status],
                                     *run->cause ? ", " : "", run->cause);
    if (row.group && row.group->run_count > 1) {
        title = arena_printf(arena, "%s, %zu jobs", title, row.group->run_count);
        buf_printf(&message, "\nJobs: %s",
                   overview_members(annotator->overview, row.group, MEMBERS_NAMED));
    }
    if (row.group && row.group->novelty)
        title = arena_printf(arena, "%s (%s)", title, novelty_names[row.group->novelty]);
    annotate(annotator, severity, &view, title, message.ptr);
    buf_free(&message);
    arena_free(&view.arena);
}

static void annotate_totals(struct annotator *annotator)
{
    struct overview *overview = annotator->overview;
    struct buf message = {0};
    const char *lines[] = {overview_cost(overview), overview_tally(overview),
                           overview_changes(overview), overview_passed_over(overview)};
    buf_puts(&message, overview_headline(overview));
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        buf_printf(&message, "%s%s", *lines[i] ? "\n" : "", lines[i]);
    for (size_t i = 0; i < overview->gone.count; i++)
        buf_printf(&message, "\nGroup %s is gone: %s", overview->gone.items[i].example->signature,
                   overview->gone.items[i].example->headline);
    annotate(annotator, SEVERITY_NOTICE, NULL, "whyoom", message.ptr);
    buf_free(&message);
}

/* One for each list, since a step has few. */
static void annotate_briefing(struct annotator *annotator, enum topic topic, enum severity severity)
{
    struct briefing briefing = briefing_on(annotator->overview, topic);
    struct buf message = {0};
    for (const struct briefing_line *line = briefing.lines.items; line < LIST_END(briefing.lines);
         line++)
        buf_printf(&message, "%s%s%s%s", message.len ? "\n" : "", line->subject,
                   *line->subject ? ": " : "", line->text);
    if (message.len && has_room(annotator, severity))
        annotate(annotator, severity, NULL,
                 arena_printf(&annotator->overview->arena, "whyoom: %s", briefing.title),
                 message.ptr);
    buf_free(&message);
}

void render_annotations(struct overview *overview, struct buf *out)
{
    struct annotator annotator = {overview, out, {0}};
    struct arena *arena = &overview->arena;
    const struct report *report = overview->report;
    annotate_briefing(&annotator, TOPIC_BREACHES, SEVERITY_ERROR);
    annotate_briefing(&annotator, TOPIC_UNCHECKED, SEVERITY_WARNING);
    /* When there is no room for all, the new ones matter most. */
    for (enum novelty novelty = 0; novelty < NOVELTY_GONE; novelty++)
        for (size_t i = 0; i < overview->groups.count; i++)
            if (overview->groups.items[i].novelty == novelty)
                annotate_run(&annotator, (struct row){overview->groups.items[i].example,
                                                      .group = &overview->groups.items[i]});
    for (size_t i = 0; i < overview->rows.count; i++) {
        enum status status = overview->rows.items[i].run->status;
        if (status == STATUS_GROWING || status == STATUS_SURVIVED)
            annotate_run(&annotator, overview->rows.items[i]);
    }
    for (size_t i = 0; i < report->problems.count; i++)
        if (has_room(&annotator, SEVERITY_WARNING))
            annotate(&annotator, SEVERITY_WARNING, NULL, "whyoom: could not be read",
                     arena_printf(arena, "%s: %s", report->problems.items[i].source,
                                  report->problems.items[i].message));
    for (enum severity severity = 0; severity < SEVERITY_NOTICE; severity++)
        if (annotator.counts[severity] >= ANNOTATIONS_PER_SEVERITY)
            annotate(&annotator, severity, NULL, "whyoom",
                     arena_printf(arena, "%zu more left out: see the full report",
                                  annotator.counts[severity] - ANNOTATIONS_PER_SEVERITY + 1));
    annotate_totals(&annotator);
}
