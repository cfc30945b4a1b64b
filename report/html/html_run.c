/* One run on the HTML page: the verdict, then the figures beside the advice, then the evidence. */
#include "report/html/html.h"

#include "report/store/limits.h"

enum { CHARTS_OPEN = 1, CHARTS_SHOWN = 8 };

static void open_card(struct buf *out, const char *title, const char *cite)
{
    buf_puts(out, "<section class=card><div class=title>");
    html_element(out, "h3", title);
    html_element(out, "span class=cite", cite);
    buf_puts(out, "</div>\n");
}

static void write_verdict(struct buf *out, const struct view *view)
{
    if (view->verdict.count == 0)
        return;
    buf_puts(out, "<dl class=\"card verdict\">\n");
    for (size_t i = 0; i < view->verdict.count; i++) {
        const struct claim *claim = &view->verdict.items[i];
        html_element(out, "dt", claim->label);
        buf_puts(out, "<dd>");
        html_element(out, *claim->confidence ? "b class=answer" : "b", claim->value);
        if (*claim->confidence)
            html_fill(out, " <span class=pill>%s confidence</span>", claim->confidence);
        html_fill(out, " %s ", claim->text);
        html_element(out, "span class=cite", claim->cite);
        if (strcmp(claim->label, "Where") == 0)
            html_element(out, "code class=chip", view->code);
        buf_puts(out, "</dd>\n");
    }
    buf_puts(out, "</dl>\n");
}

static void write_claims(struct buf *out, const char *title, const claim_list *claims)
{
    if (claims->count == 0)
        return;
    open_card(out, title, "");
    buf_puts(out, "<ul>\n");
    for (size_t i = 0; i < claims->count; i++) {
        const struct claim *claim = &claims->items[i];
        buf_puts(out, "<li>");
        html_element(out, "b", claim->value);
        html_fill(out, "%s%s ", *claim->value && *claim->text ? ": " : "", claim->text);
        html_element(out, "span class=cite", claim->cite);
        buf_puts(out, "</li>\n");
    }
    buf_puts(out, "</ul></section>\n");
}

static void write_faults(struct buf *out, const struct view *view)
{
    for (size_t i = 0; i < view->faults.count; i++) {
        const struct shown_fault *fault = &view->faults.items[i];
        open_card(out, fault->kind, fault->cite);
        html_element(out, "p", fault->text);
        html_element(out, "pre class=code", fault->excerpt);
        buf_puts(out, "</section>\n");
    }
}

static void write_patch(struct buf *out, struct view *view)
{
    if (!*view->diff)
        return;
    open_card(out, view->diff_caption, "");
    buf_puts(out, "<pre class=code>");
    for (struct str rest = str_of(view->diff); rest.len;) {
        const char *line = arena_copy(&view->arena, str_cut(&rest, '\n'));
        bool is_heading = str_starts(str_of(line), "--- a/") ||
                          str_starts(str_of(line), "+++ b/") || *line == '@';
        html_element(out,
                     is_heading     ? "span class=cite"
                     : *line == '+' ? "ins"
                     : *line == '-' ? "del"
                                    : "span",
                     line);
        buf_putc(out, '\n');
    }
    buf_puts(out, "</pre></section>\n");
}

static const char *ledger_color(const struct share *share)
{
    static const char *const ids[] = {"allocated", "cached", "outside", "others", "free"};
    int index = str_index(str_of(share->label), ids, COUNT_OF(ids));
    return index < 0 ? "outside" : ids[index];
}

/* The device from left to right, and below it the request at the same scale. */
void html_ledger_bar(struct buf *out, const struct view *view)
{
    const struct share *shares = view->ledger.shares.items;
    double total = 0;
    for (size_t i = 0; i < view->ledger.shares.count; i++)
        total += shares[i].nested ? 0 : (double)shares[i].size.bytes;
    double scale = MAX(MAX(total, 1), (double)MAX(view->capacity.bytes, view->requested.bytes));
    buf_printf(out,
               "<div class=ledger role=img aria-label=\"The device's memory\" "
               "style=\"width:%.2f%%\">",
               100 * MAX(total, (double)view->capacity.bytes) / scale);
    for (size_t i = 0; i < view->ledger.shares.count; i++)
        if (shares[i].size.bytes && !shares[i].nested)
            buf_printf(out, "<i class=%s style=\"width:%.2f%%\"></i>", ledger_color(&shares[i]),
                       100 * (double)shares[i].size.bytes /
                           MAX(total, (double)view->capacity.bytes));
    buf_puts(out, "</div>\n");
    if (known(view->requested))
        buf_printf(out,
                   "<div class=request><i style=\"width:%.2f%%\"></i>"
                   "<span>%s asked for</span></div>\n",
                   100 * (double)view->requested.bytes / scale,
                   size_format(view->requested.bytes).text);
}

static void write_share(struct buf *out, struct arena *arena, const struct share *share,
                        bool in_ledger)
{
    buf_puts(out, share->nested ? "<tr class=nested><td class=holder>" : "<tr><td class=holder>");
    if (in_ledger && !share->nested)
        buf_printf(out, "<i class=\"key %s\"></i>", ledger_color(share));
    html_fill(out, "%s ", share->label);
    html_element(out, "span class=note", share->note);
    if (!in_ledger && share_fraction(share) >= 0)
        buf_printf(out, "<div class=meter><i style=\"width:%.2f%%\"></i></div>",
                   100 * share_fraction(share));
    buf_puts(out, "</td><td class=size>");
    html_element(out, "span class=basis", basis_name(share->size.basis));
    html_fill(out, " %s</td><td class=\"size note\">%s</td></tr>\n",
              known(share->size) ? size_format(share->size.bytes).text : "unknown",
              share_percent(arena, share));
}

static void write_breakdown(struct buf *out, struct view *view, const struct breakdown *breakdown)
{
    bool is_ledger = breakdown == &view->ledger;
    if (!*breakdown->title)
        return;
    open_card(out, breakdown->title, breakdown->cite);
    if (is_ledger && breakdown->shares.count)
        html_ledger_bar(out, view);
    buf_puts(out, "<table class=shares>\n");
    for (size_t i = 0; i < breakdown->shares.count; i++)
        write_share(out, &view->arena, &breakdown->shares.items[i], is_ledger);
    buf_puts(out, "</table></section>\n");
}

static void write_plots(struct buf *out, const struct view *view, size_t from, size_t to)
{
    for (size_t i = from; i < MIN(view->plots.count, to); i++) {
        const struct plot *plot = &view->plots.items[i];
        open_card(out, plot->title, plot->cite);
        html_chart(out, plot);
        html_element(out, "p class=note", plot->trend);
        html_element(out, "p class=note", plot->good ? plot->good->title : "");
        buf_puts(out, "</section>\n");
    }
}

static void write_remedy(struct buf *out, const struct advice *remedy)
{
    buf_puts(out, "<li>");
    html_element(out, "b", remedy->title);
    buf_puts(out, *remedy->at ? " " : "");
    html_element(out, "span class=cite", remedy->at);
    html_element(out, "p", remedy->why);
    html_element(out, "pre", remedy->snippet);
    html_element(out, "p class=note", remedy->terms);
    if (*remedy->link)
        html_fill(out, "<p><a rel=noreferrer href=\"%s\">%s</a></p>", remedy->link, remedy->link);
    buf_puts(out, "</li>\n");
}

static void write_remedies(struct buf *out, const struct view *view)
{
    size_t count = view->remedies.count;
    if (count == 0)
        return;
    open_card(out, "Try, in this order", "");
    buf_puts(out, "<ol class=remedies>\n");
    for (size_t i = 0; i < count; i++) {
        if (i == SCREEN_ADVICE)
            buf_printf(out,
                       "</ol><details><summary>%zu more</summary><ol class=remedies start=%zu>\n",
                       count - i, i + 1);
        write_remedy(out, &view->remedies.items[i]);
    }
    buf_puts(out, count > SCREEN_ADVICE ? "</ol></details></section>\n" : "</ol></section>\n");
}

static void write_evidence(struct buf *out, const struct view *view)
{
    if (view->evidence.count == 0)
        return;
    buf_puts(out, "<details class=card><summary>Evidence</summary>\n");
    for (size_t i = 0; i < view->evidence.count; i++) {
        const struct claim *quote = &view->evidence.items[i];
        buf_puts(out, "<div class=title>");
        html_element(out, "span", quote->label);
        html_element(out, "span class=cite", quote->cite);
        buf_puts(out, "</div>");
        html_element(out, "pre", quote->text);
        buf_puts(out, "\n");
    }
    buf_puts(out, "</details>\n");
}

static void write_background(struct buf *out, const struct view *view)
{
    for (size_t i = 0; i < view->settings.count; i++) {
        buf_puts(out, i ? "" : "<p class=note>Seen:");
        html_fill(out, " <code class=chip>%s ", view->settings.items[i].label);
        html_element(out, "b", view->settings.items[i].value);
        buf_puts(out, i + 1 == view->settings.count ? "</code></p>\n" : "</code>");
    }
    for (size_t i = 0; i < view->sources.count; i++) {
        buf_puts(out, i ? ", " : "<p class=note>Read: ");
        html_element(out, "code", view->sources.items[i].value);
        html_fill(out, i + 1 == view->sources.count ? " (%s)</p>\n" : " (%s)",
                  view->sources.items[i].text);
    }
}

void html_run(struct buf *out, const struct record *record)
{
    struct view view;
    view_build(&view, record);
    write_verdict(out, &view);
    write_faults(out, &view);
    buf_puts(out, "<div class=columns><div>");
    write_breakdown(out, &view, &view.ledger);
    write_plots(out, &view, 0, CHARTS_OPEN);
    write_claims(out, "Findings", &view.findings);
    write_claims(out, view.good_title, &view.changes);
    write_breakdown(out, &view, &view.holders);
    write_breakdown(out, &view, &view.categories);
    write_breakdown(out, &view, &view.devices);
    buf_puts(out, "</div><div>");
    write_patch(out, &view);
    write_remedies(out, &view);
    write_claims(out, "Will not help", &view.ruled_out);
    write_claims(out, "Notes", &view.notes);
    buf_puts(out, "</div></div>\n");
    if (view.plots.count > CHARTS_OPEN) {
        buf_puts(out, "<details class=card><summary>More charts</summary>\n");
        write_plots(out, &view, CHARTS_OPEN, CHARTS_SHOWN);
        buf_puts(out, "</details>\n");
    }
    write_evidence(out, &view);
    write_background(out, &view);
    arena_free(&view.arena);
}
