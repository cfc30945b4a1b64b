#include "report/ticket/ticket_run.h"

#include "report/fleet/phrases.h"
#include "report/view/run_view.h"

enum { PLOTS_SHOWN = 4, QUOTES_SHOWN = 12, SOURCES_SHOWN = 12 };

struct writer {
    struct draft *draft;
    const struct view *view;
    int level;
    size_t left_out;
};

static void end_part(struct writer *writer)
{
    writer->left_out += !draft_keep(writer->draft);
}

/* - **Cause: leak** (high confidence): tensors are kept (`train.log:12`) */
static void write_claim(struct draft *draft, const struct claim *claim)
{
    const char *lead = joined(draft->arena, claim->label, ": ", claim->value);
    draft_raw(draft, draft->markup->bullet);
    draft_bold(draft, lead);
    if (*claim->confidence) {
        draft_raw(draft, " ");
        draft_prose(draft, arena_printf(draft->arena, "(%s confidence)", claim->confidence));
    }
    draft_raw(draft, *lead && *claim->text ? ": " : "");
    draft_prose(draft, claim->text);
    draft_cite(draft, claim->cite);
    draft_raw(draft, "\n");
}

static void write_claims(struct writer *writer, const char *title, const claim_list *claims)
{
    if (claims->count == 0)
        return;
    draft_heading(writer->draft, writer->level, title);
    draft_raw(writer->draft, "\n");
    for (size_t i = 0; i < claims->count; i++)
        write_claim(writer->draft, &claims->items[i]);
    if (claims == &writer->view->verdict)
        draft_block(writer->draft, writer->view->code, "python");
    end_part(writer);
}

static void write_caption(struct draft *draft, const char *title, const char *cite)
{
    draft_raw(draft, "\n");
    draft_bold(draft, title);
    draft_cite(draft, cite);
    draft_raw(draft, "\n");
}

static void write_faults(struct writer *writer)
{
    for (size_t i = 0; i < writer->view->faults.count; i++) {
        const struct shown_fault *fault = &writer->view->faults.items[i];
        draft_raw(writer->draft, "\n");
        write_claim(writer->draft,
                    &(struct claim){"Fault", fault->kind, "", fault->text, fault->cite});
        draft_block(writer->draft, fault->excerpt, "text");
        end_part(writer);
    }
}

static void write_patch(struct writer *writer)
{
    if (!*writer->view->diff)
        return;
    write_caption(writer->draft, writer->view->diff_caption, "");
    draft_raw(writer->draft, "\n");
    draft_block(writer->draft, writer->view->diff, "diff");
    end_part(writer);
}

static void write_share(struct draft *draft, const struct share *share)
{
    const char *basis = basis_name(share->size.basis);
    const char *percent = share_percent(draft->arena, share);
    draft_cell(draft, arena_printf(draft->arena, "%s%s", share->nested ? "↳ " : "", share->label));
    draft_cell(draft, !known(share->size)
                          ? "unknown"
                          : arena_printf(draft->arena, *basis ? "%s (%s)" : "%s%s",
                                         size_format(share->size.bytes).text, basis));
    draft_cell(draft, *percent == '<' ? "under 1%" : percent);
    draft_cell(draft, share->note);
    draft_end_row(draft);
}

static void write_breakdown(struct writer *writer, const struct breakdown *breakdown,
                            const char *subject)
{
    if (!*breakdown->title)
        return;
    write_caption(writer->draft, breakdown->title, breakdown->cite);
    if (breakdown->shares.count)
        draft_table(writer->draft, (const char *const[]){subject, "Size", "Share", "Note", NULL});
    for (size_t i = 0; i < breakdown->shares.count; i++)
        write_share(writer->draft, &breakdown->shares.items[i]);
    end_part(writer);
}

static void write_plots(struct writer *writer)
{
    struct draft *draft = writer->draft;
    for (size_t i = 0; i < MIN(writer->view->plots.count, PLOTS_SHOWN); i++) {
        const struct plot *plot = &writer->view->plots.items[i];
        write_caption(draft, plot->title, plot->cite);
        draft_raw(draft, "\n");
        draft_code(draft, plot_sparkline(draft->arena, plot));
        draft_raw(draft, "\n");
        draft_paragraph(draft, writer->view->verdict.count ? "" : plot->trend);
        end_part(writer);
    }
}

static void write_remedies(struct writer *writer)
{
    struct draft *draft = writer->draft;
    const struct markup *markup = draft->markup;
    for (size_t i = 0; i < writer->view->remedies.count; i++) {
        const struct advice *remedy = &writer->view->remedies.items[i];
        if (i == 0) {
            draft_heading(draft, writer->level, "Try, in this order");
            draft_raw(draft, "\n");
        }
        draft_raw(draft, markup->task);
        draft_bold(draft, remedy->title);
        draft_cite(draft, remedy->at);
        draft_raw(draft, *remedy->why ? ": " : "");
        draft_prose(draft, remedy->why);
        draft_raw(draft, *remedy->terms ? markup->line_break : "");
        draft_prose(draft, remedy->terms);
        if (*remedy->link)
            buf_printf(&draft->text, " %s%s%s", markup->link[0], remedy->link, markup->link[1]);
        draft_raw(draft, "\n");
        draft_block(draft, remedy->snippet, remedy->language);
        end_part(writer);
    }
}

static void write_evidence(struct writer *writer)
{
    struct draft *draft = writer->draft;
    const claim_list *evidence = &writer->view->evidence;
    if (evidence->count == 0)
        return;
    buf_printf(&draft->text, "\n%sEvidence%s\n", draft->markup->fold[0], draft->markup->fold[1]);
    for (size_t i = 0; i < MIN(evidence->count, QUOTES_SHOWN); i++) {
        const struct claim *quote = &evidence->items[i];
        draft_raw(draft, draft->markup->bullet);
        draft_prose(draft, quote->label);
        draft_cite(draft, quote->cite);
        draft_raw(draft, "\n");
        draft_block(draft, quote->text, "text");
    }
    if (evidence->count > QUOTES_SHOWN)
        buf_printf(&draft->text, "%s%zu more in the JSON report\n", draft->markup->bullet,
                   evidence->count - QUOTES_SHOWN);
    draft_raw(draft, draft->markup->fold[2]);
    end_part(writer);
}

static void write_settings(struct writer *writer)
{
    struct draft *draft = writer->draft;
    const claim_list *settings = &writer->view->settings;
    for (size_t i = 0; i < settings->count; i++) {
        draft_raw(draft, i ? ", " : "\nVersions and settings seen: ");
        draft_code(draft, arena_printf(draft->arena, "%s %s", settings->items[i].label,
                                       settings->items[i].value));
        draft_raw(draft, i + 1 == settings->count ? "\n" : "");
    }
    end_part(writer);
}

static void write_sources(struct writer *writer)
{
    struct draft *draft = writer->draft;
    const claim_list *sources = &writer->view->sources;
    size_t shown = MIN(sources->count, SOURCES_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        draft_raw(draft, i ? ", " : "\nRead: ");
        draft_code(draft, sources->items[i].value);
        draft_raw(draft, " ");
        draft_prose(draft, arena_printf(draft->arena, "(%s)", sources->items[i].text));
    }
    if (shown < sources->count)
        buf_printf(&draft->text, " and %zu more", sources->count - shown);
    draft_raw(draft, shown ? "\n" : "");
    end_part(writer);
}

size_t ticket_run(struct draft *draft, const struct record *record, int level)
{
    struct view view;
    view_build(&view, record);
    struct writer writer = {draft, &view, level, 0};
    write_claims(&writer, "", &view.verdict);
    write_faults(&writer);
    write_breakdown(&writer, &view.ledger, "Memory");
    write_claims(&writer, "", &view.findings);
    write_plots(&writer);
    write_claims(&writer, view.good_title, &view.changes);
    write_remedies(&writer);
    write_patch(&writer);
    write_claims(&writer, "Will not help", &view.ruled_out);
    write_breakdown(&writer, &view.holders, "Holder");
    write_breakdown(&writer, &view.categories, "Kind");
    write_breakdown(&writer, &view.devices, "Holder");
    write_claims(&writer, "Notes", &view.notes);
    write_evidence(&writer);
    write_settings(&writer);
    write_sources(&writer);
    arena_free(&view.arena);
    return writer.left_out;
}
