#include "report/text/text_run.h"

#include <string.h>

#include "report/store/limits.h"
#include "report/view/run_view.h"

enum {
    INDENT = 2,
    VERDICT_COLUMN = 10,
    LONGEST_LABEL_COLUMNS = 26, /* longer ones follow their figures */
    SIZE_COLUMNS = 12,
    BAR_COLUMNS = 10,
    LEAST_KIND_PERCENT = 1, /* of a kind of memory that a crash names without -v */
};

enum ink ink_of_result(const struct record *run)
{
    return run->status == STATUS_OOM                      ? INK_RED
           : run->status == STATUS_NO_OOM && !run->failed ? INK_GREEN
                                                          : INK_YELLOW;
}

static size_t shown(const struct terminal *terminal, size_t count, size_t on_screen)
{
    return terminal->style.verbose ? count : MIN(count, on_screen);
}

/* A crash's figures stand close together, so that its advice is on the same screen. */
static bool is_compact(const struct terminal *terminal, const struct view *view)
{
    return !terminal->style.verbose && view->status <= STATUS_POSSIBLE_OOM;
}

static const char *left_out_hint(struct terminal *terminal, size_t count)
{
    return count ? arena_printf(terminal->arena, " (%zu more with -v)", count) : "";
}

static void write_heading(struct terminal *terminal, const char *title, size_t left_out)
{
    terminal_tab(terminal, INDENT);
    terminal_flow(terminal, INK_BOLD, title);
    terminal_flow(terminal, INK_DIM, left_out_hint(terminal, left_out));
}

static void open_section(struct terminal *terminal, const char *title, size_t left_out)
{
    terminal_end_line(terminal);
    write_heading(terminal, title, left_out);
    terminal_end_line(terminal);
}

static void write_claim(struct terminal *terminal, const struct claim *claim, enum ink value_ink)
{
    terminal_flow(terminal, value_ink, claim->value);
    if (*claim->confidence)
        terminal_flow(terminal, INK_PLAIN,
                      arena_printf(terminal->arena, " (%s confidence)", claim->confidence));
    if (*claim->value && *claim->text)
        terminal_flow(terminal, INK_PLAIN, ": ");
    terminal_flow(terminal, INK_PLAIN, claim->text);
}

static void write_code(struct terminal *terminal, const char *code)
{
    size_t column = terminal->column + INDENT;
    if (column + columns_of(str_of(code)) > TEXT_COLUMNS) {
        terminal_end_line(terminal);
        column = VERDICT_COLUMN + INDENT;
    }
    terminal_tab(terminal, column);
    terminal_flow(terminal, INK_CYAN,
                  terminal->style.verbose ? code
                                          : elide(terminal->arena, code, TEXT_COLUMNS - column));
}

static void write_verdict(struct terminal *terminal, const struct view *view)
{
    if (view->verdict.count)
        terminal_end_line(terminal);
    for (size_t i = 0; i < view->verdict.count; i++) {
        const struct claim *claim = &view->verdict.items[i];
        terminal_tab(terminal, INDENT);
        terminal_put(terminal, INK_PLAIN, claim->label);
        terminal_tab(terminal, VERDICT_COLUMN);
        write_claim(terminal, claim, INK_BOLD);
        if (*view->code && strcmp(claim->label, "Where") == 0)
            write_code(terminal, view->code);
        terminal_cite(terminal, claim->cite, CITE_SHORT);
    }
}

static void write_faults(struct terminal *terminal, const struct view *view)
{
    enum { SCREEN_FAULTS = 2 };
    for (size_t i = 0; i < shown(terminal, view->faults.count, SCREEN_FAULTS); i++) {
        const struct shown_fault *fault = &view->faults.items[i];
        terminal_end_line(terminal);
        terminal_tab(terminal, INDENT);
        terminal_flow(terminal, INK_BOLD, arena_printf(terminal->arena, "%s: ", fault->cite));
        terminal_flow(terminal, fault->is_heavy ? INK_RED : INK_YELLOW, fault->kind);
        terminal_flow(terminal, INK_PLAIN, arena_printf(terminal->arena, ": %s", fault->text));
        terminal_end_line(terminal);
        terminal_snippet(terminal, fault->excerpt, 2 * INDENT);
    }
}

/* A cite that the heading above has given is not repeated. */
static void write_bullets(struct terminal *terminal, const claim_list *claims, size_t count,
                          const char *cite_above)
{
    for (size_t i = 0; i < count; i++) {
        const struct claim *claim = &claims->items[i];
        terminal_tab(terminal, INDENT);
        terminal_put(terminal, INK_PLAIN, "-");
        terminal_tab(terminal, 2 * INDENT);
        write_claim(terminal, claim, INK_PLAIN);
        terminal_cite(terminal, strcmp(claim->cite, cite_above) == 0 ? "" : claim->cite,
                      CITE_SHORT);
    }
}

static void write_list(struct terminal *terminal, const char *title, const claim_list *claims,
                       size_t on_screen)
{
    size_t count = shown(terminal, claims->count, on_screen);
    if (count)
        open_section(terminal, title, claims->count - count);
    write_bullets(terminal, claims, count, "");
}

/*     cached     296.96 MiB*   1% ▍  reserved 22.90 GiB in all
 * Without columns for the label, it goes before the note. The line is left open. */
static void write_share(struct terminal *terminal, const struct share *share, size_t label_columns)
{
    static const char *const marks[] = {" ", " ", "*", "?"};
    terminal_tab(terminal, share->nested ? 3 * INDENT : 2 * INDENT);
    terminal_put(terminal, INK_PLAIN, label_columns ? share->label : "");
    terminal_tab(terminal, label_columns ? 2 * INDENT + label_columns : INDENT);
    terminal_put(terminal, INK_PLAIN,
                 arena_printf(terminal->arena, "%*s%s", SIZE_COLUMNS,
                              known(share->size) ? size_format(share->size.bytes).text : "unknown",
                              marks[share->size.basis]));
    size_t note_column = terminal->column + 1;
    if (share->whole_bytes) {
        terminal_put(terminal, INK_DIM,
                     arena_printf(terminal->arena, "%4s ", share_percent(terminal->arena, share)));
        size_t bar_columns = terminal->style.color ? BAR_COLUMNS : 0;
        note_column = terminal->column + bar_columns + 1;
        terminal_bar(terminal, strcmp(share->label, "free") == 0 ? INK_GREEN : INK_CYAN,
                     share_fraction(share), bar_columns);
    }
    terminal_tab(terminal, note_column);
    if (label_columns == 0)
        terminal_flow(terminal, INK_PLAIN,
                      arena_printf(terminal->arena, *share->note ? "%s, " : "%s", share->label));
    terminal_flow(terminal, INK_DIM, share->note);
}

static bool is_shown(const struct terminal *terminal, const struct share *share)
{
    return terminal->style.verbose || !share->minor;
}

static void write_shares(struct terminal *terminal, const struct breakdown *breakdown)
{
    static const char *const legends[2][2] = {{"", "? = guessed"},
                                              {"* = derived", "* = derived, ? = guessed"}};
    const struct share *shares = breakdown->shares.items;
    size_t label_columns = 0;
    bool has_basis[BASIS_GUESSED + 1] = {false};
    for (size_t i = 0; i < breakdown->shares.count; i++) {
        if (!is_shown(terminal, &shares[i]))
            continue;
        size_t width = columns_of(str_of(shares[i].label)) + (shares[i].nested ? INDENT : 0);
        label_columns = MAX(label_columns, width);
        has_basis[shares[i].size.basis] = true;
    }
    for (size_t i = 0; i < breakdown->shares.count; i++) {
        if (!is_shown(terminal, &shares[i]))
            continue;
        if (terminal->column)
            terminal_end_line(terminal);
        write_share(terminal, &shares[i],
                    label_columns > LONGEST_LABEL_COLUMNS ? 0 : label_columns);
    }
    if (terminal->column)
        terminal_cite(terminal, legends[has_basis[BASIS_DERIVED]][has_basis[BASIS_GUESSED]],
                      CITE_WHOLE);
}

static void write_ledger(struct terminal *terminal, const struct view *view)
{
    if (*view->ledger.title) {
        write_heading(terminal, view->ledger.title, 0);
        terminal_cite(terminal, view->ledger.cite, CITE_WHOLE);
        write_shares(terminal, &view->ledger);
    }
    write_bullets(terminal, &view->findings, view->findings.count, view->ledger.cite);
}

static void write_breakdown(struct terminal *terminal, const struct breakdown *breakdown,
                            bool compact)
{
    if (!*breakdown->title)
        return;
    size_t left_out = 0;
    for (size_t i = 0; i < breakdown->shares.count; i++)
        left_out += !is_shown(terminal, &breakdown->shares.items[i]);
    if (!compact)
        terminal_end_line(terminal);
    write_heading(terminal, breakdown->title, left_out);
    terminal_cite(terminal, breakdown->cite, CITE_SHORT);
    write_shares(terminal, breakdown);
}

/*   By kind: activations 98%, other 1% */
static void write_kinds_in_brief(struct terminal *terminal, const struct breakdown *kinds)
{
    const char *list = "";
    for (size_t i = 0; i < kinds->shares.count; i++) {
        const struct share *kind = &kinds->shares.items[i];
        if (100 * share_fraction(kind) >= LEAST_KIND_PERCENT)
            list = arena_printf(terminal->arena, "%s%s %s %s", list, *list ? "," : "", kind->label,
                                share_percent(terminal->arena, kind));
    }
    if (!*list)
        return;
    write_heading(terminal, "By kind:", 0);
    terminal->margin = 2 * INDENT;
    terminal_flow(terminal, INK_PLAIN, list);
    terminal_end_line(terminal);
}

static void write_plots(struct terminal *terminal, const struct view *view)
{
    for (size_t i = 0; i < shown(terminal, view->plots.count, 1); i++) {
        const struct plot *plot = &view->plots.items[i];
        if (!is_compact(terminal, view))
            terminal_end_line(terminal);
        write_heading(terminal, plot->title, 0);
        terminal_cite(terminal, plot->cite, CITE_SHORT);
        terminal_paragraph(terminal, 2 * INDENT, INK_PLAIN, plot_sparkline(terminal->arena, plot));
        if (plot->good)
            terminal_paragraph(terminal, 2 * INDENT, INK_DIM,
                               arena_printf(terminal->arena, "%s, fitted",
                                            plot_sparkline(terminal->arena, plot->good)));
        /* A verdict has told the trend already. */
        if (terminal->style.verbose || view->verdict.count == 0)
            terminal_paragraph(terminal, 2 * INDENT, INK_PLAIN, plot->trend);
    }
}

static void write_figures(struct terminal *terminal, const struct view *view)
{
    bool compact = is_compact(terminal, view);
    bool has_measurements = view->plots.count || *view->holders.title || *view->devices.title;
    if (*view->ledger.title || view->findings.count || (compact && has_measurements))
        terminal_end_line(terminal);
    write_ledger(terminal, view);
    write_plots(terminal, view);
    write_breakdown(terminal, &view->holders, compact);
    if (compact)
        write_kinds_in_brief(terminal, &view->categories);
    else
        write_breakdown(terminal, &view->categories, false);
    write_breakdown(terminal, &view->devices, compact);
}

static void write_remedy(struct terminal *terminal, const struct advice *remedy, bool in_full)
{
    enum { TEXT_COLUMN = 5 };
    terminal_tab(terminal, TEXT_COLUMN);
    terminal_flow(terminal, INK_BOLD, *remedy->title ? remedy->title : "?");
    if (!in_full && *remedy->gain)
        terminal_flow(terminal, INK_DIM,
                      arena_printf(terminal->arena, " (frees %s)", remedy->gain));
    else if (!in_full && *remedy->cost)
        terminal_flow(terminal, INK_DIM,
                      arena_printf(terminal->arena, " (cost: %s)", remedy->cost));
    terminal_cite(terminal, remedy->at, CITE_WHOLE);
    if (in_full) {
        terminal_paragraph(terminal, TEXT_COLUMN, INK_PLAIN, remedy->why);
        terminal_paragraph(terminal, TEXT_COLUMN, INK_DIM, remedy->terms);
    }
    terminal_snippet(terminal, remedy->snippet, TEXT_COLUMN + INDENT);
    terminal_snippet(terminal, remedy->link, TEXT_COLUMN);
}

static void write_remedies(struct terminal *terminal, const struct view *view, size_t on_screen)
{
    size_t count = shown(terminal, view->remedies.count, on_screen);
    if (count)
        open_section(terminal, on_screen == 1 ? "Try first" : "Try, in this order",
                     view->remedies.count - count);
    for (size_t i = 0; i < count; i++) {
        terminal_tab(terminal, INDENT);
        terminal_put(terminal, INK_BOLD, arena_printf(terminal->arena, "%zu. ", i + 1));
        write_remedy(terminal, &view->remedies.items[i], i == 0 || terminal->style.verbose);
    }
    if (*view->diff && on_screen > 1)
        terminal_paragraph(terminal, INDENT, INK_DIM,
                           "-o fix.patch writes the first edit as a diff.");
}

static void write_evidence(struct terminal *terminal, const struct view *view)
{
    if (view->evidence.count)
        open_section(terminal, "Evidence", 0);
    for (size_t i = 0; i < view->evidence.count; i++) {
        const struct claim *quote = &view->evidence.items[i];
        terminal_tab(terminal, 2 * INDENT);
        terminal_flow(terminal, INK_PLAIN, quote->label);
        terminal_cite(terminal, quote->cite, CITE_WHOLE);
        terminal_paragraph(terminal, 3 * INDENT, INK_DIM, quote->text);
    }
    if (view->settings.count)
        open_section(terminal, "Versions and settings seen", 0);
    for (size_t i = 0; i < view->settings.count; i++) {
        const struct claim *setting = &view->settings.items[i];
        terminal_tab(terminal, 2 * INDENT);
        terminal_flow(terminal, INK_PLAIN,
                      arena_printf(terminal->arena, "%s: %s", setting->label, setting->value));
        terminal_cite(terminal, setting->cite, CITE_WHOLE);
    }
}

static void write_sources(struct terminal *terminal, const struct view *view)
{
    size_t count = shown(terminal, view->sources.count, SCREEN_ROWS);
    if (count)
        terminal_end_line(terminal);
    for (size_t i = 0; i < count; i++) {
        const struct claim *source = &view->sources.items[i];
        terminal_tab(terminal, INDENT);
        terminal_put(terminal, INK_DIM, i ? "" : "Read");
        terminal_paragraph(
            terminal, INDENT + sizeof "Read", INK_DIM,
            arena_printf(
                terminal->arena, "%s (%s)%s", source->value, source->text,
                left_out_hint(terminal, i + 1 == count ? view->sources.count - count : 0)));
    }
}

static void write_details(struct terminal *terminal, const struct view *view)
{
    write_figures(terminal, view);
    write_list(terminal, view->good_title, &view->changes, SCREEN_ADVICE);
    write_remedies(terminal, view, SCREEN_ADVICE);
    write_list(terminal, "Will not help", &view->ruled_out, SCREEN_ADVICE);
    write_list(terminal, "Notes", &view->notes,
               is_compact(terminal, view) ? SCREEN_ADVICE : SCREEN_ROWS);
    if (terminal->style.verbose) {
        write_list(terminal, "The odds", &view->weighing, 0);
        write_evidence(terminal, view);
    }
    if (terminal->style.verbose || view->status > STATUS_POSSIBLE_OOM)
        write_sources(terminal, view);
}

/* The folder, with its slash, that holds all of a run's sources. */
static struct str common_folder(const claim_list *sources, size_t count)
{
    struct str folder = str_of(sources->count ? sources->items[0].value : "");
    for (size_t i = 0; i < count; i++)
        while (folder.len && (!str_ends(folder, "/") ||
                              strncmp(sources->items[i].value, folder.ptr, folder.len) != 0))
            folder.len--;
    return folder;
}

void text_run(struct terminal *terminal, const struct record *record, bool brief)
{
    struct view view;
    view_build(&view, record);
    terminal->margin = 0;
    terminal->folder = common_folder(&view.sources, view.input_count);
    if (view.input_count == 1 && strcmp(view.sources.items[0].value, view.name) == 0)
        terminal->only_file = str_of(view.name);
    terminal_flow(terminal, INK_BOLD, arena_printf(terminal->arena, "%s: ", view.name));
    size_t width = columns_of(str_of(view.headline));
    if (terminal->column + width > TEXT_COLUMNS &&
        (width <= TEXT_COLUMNS || terminal->column > TEXT_COLUMNS / 2))
        terminal_end_line(terminal);
    terminal_flow(terminal, ink_of_result(record), view.headline);
    terminal_end_line(terminal);
    write_verdict(terminal, &view);
    write_faults(terminal, &view);
    if (brief)
        write_remedies(terminal, &view, 1);
    else
        write_details(terminal, &view);
    terminal->folder = terminal->only_file = str_of("");
    arena_free(&view.arena);
}
