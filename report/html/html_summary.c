/* The first screen of a batch: what it cost, what to mend, and what to watch. */
#include "report/fleet/phrases.h"
#include "report/html/html.h"
#include "report/store/limits.h"

enum { MEMBERS_NAMED = 3, SNIPPET_LINES = 2 };

void html_novelty(struct buf *out, const struct group *group)
{
    if (group && group->novelty)
        buf_printf(out, " <span class=\"pill %s\">%s</span>", novelty_names[group->novelty],
                   novelty_names[group->novelty]);
}

static void write_tile(struct buf *out, const char *tone, size_t count, const char *label)
{
    if (count)
        buf_printf(out, "<div class=\"card %s\"><b>%zu</b> %s</div>", tone, count, label);
}

static void write_tiles(struct buf *out, struct overview *overview)
{
    const struct row *rows = overview->rows.items;
    buf_puts(out, "<div class=tiles>");
    if (overview->gpu_seconds >= 0)
        html_fill(out, "<div class=\"card oom\" title=\"%s\"><b>%s</b> GPU-hours lost</div>",
                  overview_cost(overview), gpu_hours(&overview->arena, overview->gpu_seconds));
    write_tile(out, "new", overview->novelty_counts[NOVELTY_NEW], "new since the baseline");
    for (size_t i = 0, first = 0; i < overview->rows.count; i++) {
        if (i + 1 < overview->rows.count && result_id(rows[i + 1].run) == result_id(rows[i].run))
            continue;
        write_tile(out, result_id(rows[i].run), i + 1 - first, result_label(rows[i].run));
        first = i + 1;
    }
    buf_puts(out, "</div>\n");
}

/* Memory over time or, where the job printed none, the device as it failed. */
static void write_picture(struct buf *out, const struct view *view, struct fill fill)
{
    buf_puts(out, "<div class=thumb>");
    if (view->plots.count)
        html_thumbnail(out, view->plots.items);
    else if (view->ledger.shares.count)
        html_ledger_bar(out, view);
    else if (fill.limit_bytes)
        buf_printf(out,
                   "<div class=ledger role=img aria-label=\"Its peak\"><i class=allocated "
                   "style=\"width:%.0f%%\"></i></div>"
                   "<div class=request><span>its limit was %s</span></div>",
                   100 * MIN(fill_share(fill), 1), size_format(fill.limit_bytes).text);
    buf_puts(out, "</div>");
}

static void write_fix(struct buf *out, struct view *view)
{
    if (view->remedies.count == 0)
        return;
    const struct advice *fix = view->remedies.items;
    buf_puts(out, "<p class=fix>");
    html_element(out, "b", fix->title);
    buf_puts(out, " ");
    html_element(out, "span class=cite", fix->at);
    buf_puts(out, "</p>");
    if (str_count(str_trim(str_of(fix->snippet)), '\n') < SNIPPET_LINES)
        html_element(out, "pre", fix->snippet);
}

static void write_group(struct buf *out, struct overview *overview, const struct group *group)
{
    struct arena *arena = &overview->arena;
    const char *hours = gpu_hours(arena, group->gpu_seconds);
    bool is_detailed = group->number && group->number <= HTML_DETAILED_RUNS;
    buf_puts(out, "<li><div class=cost>");
    html_element(out, "b",
                 count_of(arena,
                          (int64_t)(group->number ? group->run_count : group->baseline_run_count),
                          "job"));
    html_element(out, "p class=note", *hours ? arena_printf(arena, "%s GPU-hours", hours) : "");
    html_novelty(out, group);
    buf_puts(out, "</div><div><p>");
    html_element(out,
                 is_detailed ? arena_printf(arena, "a href=#group-%zu", group->number) : "span",
                 overview_cause(overview, group));
    html_fill(out, " %s</p>", overview_describe(overview, group));
    if (is_detailed) {
        struct view view;
        view_build(&view, group->example);
        write_fix(out, &view);
        html_element(out, "p class=cite", overview_members(overview, group, MEMBERS_NAMED));
        buf_puts(out, "</div>");
        write_picture(out, &view, group->example->fill);
        arena_free(&view.arena);
    } else {
        html_element(out, "p class=fix", group->number ? group->example->fix : "");
        buf_puts(out, "</div>");
    }
    buf_puts(out, "</li>\n");
}

void html_groups(struct buf *out, struct overview *overview)
{
    if (overview->groups.count + overview->gone.count == 0)
        return;
    buf_puts(out,
             "<section class=card><h3>What to mend, the dearest first</h3><ol class=groups>\n");
    for (size_t i = 0; i < overview->groups.count; i++)
        write_group(out, overview, &overview->groups.items[i]);
    for (size_t i = 0; i < overview->gone.count; i++)
        write_group(out, overview, &overview->gone.items[i]);
    buf_puts(out, "</ol></section>\n");
}

void html_briefing(struct buf *out, struct overview *overview, enum topic topic)
{
    struct briefing briefing = briefing_on(overview, topic);
    if (briefing.lines.count == 0)
        return;
    buf_printf(out, "<section class=\"card briefing%s\"><h3>%s</h3><ul>\n",
               topic == TOPIC_BREACHES ? " breaches" : "", briefing.title);
    for (const struct briefing_line *line = briefing.lines.items; line < LIST_END(briefing.lines);
         line++) {
        buf_puts(out, "<li>");
        html_element(out, "code", line->subject);
        html_element(out, "div", line->text);
        buf_puts(out, "</li>\n");
    }
    buf_puts(out, "</ul></section>\n");
}

void html_summary(struct buf *out, struct overview *overview)
{
    write_tiles(out, overview);
    html_briefing(out, overview, TOPIC_BREACHES);
    buf_puts(out, "<div class=\"columns summary\"><div>");
    html_groups(out, overview);
    buf_puts(out, "</div><div>");
    for (enum topic topic = TOPIC_SUSPECTS; topic < TOPIC_COUNT; topic++)
        html_briefing(out, overview, topic);
    buf_puts(out, "</div></div>\n");
}
