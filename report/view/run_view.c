#include "report/view/view_parts.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/search/regex.h"
#include "base/text.h"
#include "report/fleet/phrases.h"
#include "report/store/limits.h"
#include "rules/loader/vocabulary.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE };

const cJSON *view_first(const cJSON *object, const char *key)
{
    const cJSON *array = json_get(object, key);
    return cJSON_IsArray(array) ? array->child : NULL;
}

const char *view_text(struct view *view, const cJSON *object, const char *key)
{
    struct str whole = str_of(json_string(object, key));
    struct str shown = text_clip(whole, SHOWN_TEXT_BYTES);
    if (shown.len == whole.len)
        return arena_copy(&view->arena, whole);
    return arena_printf(&view->arena, "%.*s…", (int)shown.len, shown.ptr);
}

const char *view_join(struct view *view, const char *first, const char *separator,
                      const char *second)
{
    return joined(&view->arena, first, separator, second);
}

const char *view_size(struct view *view, const char *before, struct figure size, const char *after)
{
    if (!known(size))
        return "";
    return arena_printf(&view->arena, "%s%s%s", before, size_format(size.bytes).text, after);
}

const char *view_cite(struct view *view, const cJSON *object)
{
    const char *source = view_text(view, object, "source");
    int64_t line = json_int(object, "line", 0);
    int64_t end_line = json_int(object, "end_line", 0);
    if (!*source || line <= 0)
        return source;
    if (end_line > line)
        return arena_printf(&view->arena, "%s:%" PRId64 "-%" PRId64, source, line, end_line);
    return arena_printf(&view->arena, "%s:%" PRId64, source, line);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

/* A claim without a value or a text says nothing, and is dropped. */
static void add_claim(struct view *view, claim_list *claims, struct claim claim)
{
    claim = (struct claim){or_empty(claim.label), or_empty(claim.value), or_empty(claim.confidence),
                           or_empty(claim.text), or_empty(claim.cite)};
    if (*claim.value || *claim.text)
        LIST_PUSH(&view->arena, *claims, claim);
}

static void add_sentences(struct view *view, claim_list *claims, const cJSON *first)
{
    for (const cJSON *item = first; item; item = item->next)
        add_claim(
            view, claims,
            (struct claim){.text = view_text(view, item, "text"), .cite = view_cite(view, item)});
}

/* From the members "onset", "onset_confidence", "onset_reason" and "onset_evidence". */
static void add_judgement(struct view *view, const cJSON *diagnosis, const char *label,
                          const char *key)
{
    add_claim(view, &view->verdict,
              (struct claim){
                  label, view_text(view, diagnosis, key),
                  view_text(view, diagnosis, view_join(view, key, "_", "confidence")),
                  view_text(view, diagnosis, view_join(view, key, "_", "reason")),
                  view_cite(view, view_first(diagnosis, view_join(view, key, "_", "evidence")))});
}

static void add_where(struct view *view, const cJSON *diagnosis)
{
    const cJSON *where = json_get(diagnosis, "where");
    view->file = view_text(view, where, "file");
    view->line = MAX(json_int(where, "line", 0), 0);
    view->code = view_text(view, where, "code");
    const char *place = view->line && *view->file
                            ? arena_printf(&view->arena, "%s:%" PRId64, view->file, view->line)
                            : view->file;
    place = view_join(view, place, " in ", view_text(view, where, "function"));
    const char *operation = view_text(view, diagnosis, "operation");
    if (*operation)
        operation = view_join(view, "failing operation", ": ", operation);
    add_claim(view, &view->verdict,
              (struct claim){"Where", .text = view_join(view, place, "; ", operation)});
}

static const char *room_of(struct arena *arena, const cJSON *warning)
{
    int64_t steps = json_int(warning, "steps_left", -1);
    int64_t seconds = json_int(warning, "seconds_left", -1);
    if (steps >= 0)
        return count_of(arena, steps, "more step");
    if (seconds >= 3 * HOUR)
        return count_of(arena, seconds / HOUR, "more hour");
    return seconds < 0 ? NULL : count_of(arena, (seconds + MINUTE / 2) / MINUTE, "more minute");
}

static void add_warning(struct view *view, const cJSON *warning)
{
    add_claim(view, &view->verdict,
              (struct claim){"Growth", .text = view_text(view, warning, "reason"),
                             .cite = view_cite(view, view_first(warning, "evidence"))});
    const char *room = room_of(&view->arena, warning);
    if (room)
        add_claim(view, &view->verdict,
                  (struct claim){
                      "Room", .text = arena_printf(&view->arena, "about %s at this rate", room)});
}

static const char *duration_of(struct arena *arena, int64_t seconds)
{
    if (seconds >= HOUR)
        return arena_printf(arena, "%" PRId64 " h %02d min", seconds / HOUR,
                            (int)(seconds % HOUR / MINUTE));
    if (seconds >= MINUTE)
        return arena_printf(arena, "%d min", (int)(seconds / MINUTE));
    return seconds < 0 ? "" : arena_printf(arena, "%d s", (int)seconds);
}

/* "4711 sft of user1 on node02; 2 h 10 min, 2 GPUs, 64.00 GiB of RAM" */
static void add_job(struct view *view, const cJSON *job)
{
    struct arena *arena = &view->arena;
    int64_t gpus = json_int(job, "gpus", 0);
    const char *who =
        view_join(view, view_text(view, job, "id"), " ", view_text(view, job, "name"));
    const char *had = view_join(view, duration_of(arena, json_int(job, "seconds", -1)), ", ",
                                gpus > 0 ? count_of(arena, gpus, "GPU") : "");
    had = view_join(view, had, ", ",
                    view_size(view, "", json_figure(job, "memory_limit"), " of RAM"));
    who = view_join(view, view_join(view, who, " of ", view_text(view, job, "user")), " on ",
                    view_text(view, job, "node"));
    add_claim(view, &view->verdict, (struct claim){"Job", .text = view_join(view, who, "; ", had)});
}

static void add_verdict(struct view *view, const cJSON *diagnosis)
{
    const cJSON *runner_up = json_get(diagnosis, "runner_up");
    add_judgement(view, diagnosis, "Onset", "onset");
    add_judgement(view, diagnosis, "Cause", "cause");
    add_claim(view, &view->verdict,
              (struct claim){"Or", view_text(view, runner_up, "cause"),
                             .text = view_text(view, runner_up, "reason")});
    add_claim(view, &view->verdict,
              (struct claim){"Check", .text = view_text(view, diagnosis, "settle")});
    add_where(view, diagnosis);
    const cJSON *attempt = json_get(diagnosis, "attempt");
    add_claim(view, &view->verdict,
              (struct claim){"When", .text = view_text(view, attempt, "text"),
                             .cite = view_cite(view, attempt)});
}

static const char *web_link(struct view *view, const cJSON *remedy)
{
    static struct regex safe = {.pattern = "\\Ahttps?://[\\w][\\w.~:/?#@&+,;=%-]*+\\z"};
    const char *link = view_text(view, remedy, "link");
    return *link && regex_test(&safe, str_of(link)) ? link : "";
}

/* "about 13.00 GiB: not enough alone"; empty without a figure. */
static const char *gain_of(struct view *view, const cJSON *remedy)
{
    const cJSON *enough = json_get(remedy, "enough");
    return view_size(view, "about ", json_figure(remedy, "frees_bytes"),
                     !enough                ? ""
                     : cJSON_IsTrue(enough) ? ": enough"
                                            : ": not enough alone");
}

static void add_remedies(struct view *view, const cJSON *first)
{
    for (const cJSON *remedy = first; remedy; remedy = remedy->next) {
        const char *title = view_text(view, remedy, "title");
        const char *gain = gain_of(view, remedy);
        const char *frees = *gain ? gain : view_text(view, remedy, "frees");
        const char *cost = view_text(view, remedy, "cost");
        const char *cite = view_cite(view, json_get(remedy, "stated"));
        frees = *frees ? arena_printf(&view->arena, "Frees %s.", frees) : "";
        const char *costs = *cost ? arena_printf(&view->arena, "Cost: %s.", cost) : "";
        LIST_PUSH(&view->arena, view->remedies,
                  (struct advice){.title = *title ? title : view_text(view, remedy, "id"),
                                  .why = view_join(
                                      view, view_text(view, remedy, "why"), " ",
                                      *cite ? arena_printf(&view->arena, "(set at %s)", cite) : ""),
                                  .at = *cite ? "" : view_place(view, json_get(remedy, "at")),
                                  .gain = gain,
                                  .cost = cost,
                                  .terms = view_join(view, frees, " ", costs),
                                  .snippet = view_text(view, remedy, "snippet"),
                                  .language = view_text(view, remedy, "language"),
                                  .link = web_link(view, remedy)});
    }
}

static void add_changes(struct view *view, const cJSON *diagnosis)
{
    const cJSON *good = json_get(diagnosis, "good");
    view->good_title =
        arena_printf(&view->arena, "Since %s, which fitted%s", view_text(view, good, "name"),
                     view_size(view, " with a peak of ", json_figure(good, "peak"), ""));
    for (const cJSON *change = view_first(diagnosis, "changes"); change; change = change->next)
        add_claim(view, &view->changes,
                  (struct claim){.value = view_text(view, change, "setting"),
                                 .text = view_join(view, view_text(view, change, "good"), " → ",
                                                   view_text(view, change, "bad")),
                                 .cite = view_cite(view, change)});
    if (good && !view->changes.count)
        add_claim(view, &view->changes,
                  (struct claim){
                      .text = "no setting that both state, and that bears on memory, differs"});
}

static void add_failures(struct view *view, const cJSON *run)
{
    static const char *const roles[] = {"cause", "copy", "survived", "later"};
    static const char *const labels[] = {"The failure", "A copy", "Survived", "A later failure"};
    for (const cJSON *failure = view_first(run, "failures"); failure; failure = failure->next) {
        int role = str_index(str_of(json_string(failure, "role")), roles, COUNT_OF(roles));
        const char *label = role < 0 ? "A failure" : labels[role];
        int64_t rank = json_int(failure, "rank", -1);
        int64_t repeats = json_int(failure, "repeats", 0);
        if (rank >= 0)
            label = arena_printf(&view->arena, "%s, on rank %" PRId64, label, rank);
        if (repeats > 0)
            label = view_join(view, label, ", repeated ", count_of(&view->arena, repeats, "time"));
        add_claim(view, &view->evidence,
                  (struct claim){label, .text = view_text(view, failure, "message"),
                                 .cite = view_cite(view, failure)});
    }
}

static bool is_quoted(const struct view *view, const char *cite)
{
    for (size_t i = 0; i < view->evidence.count; i++)
        if (strcmp(view->evidence.items[i].cite, cite) == 0)
            return true;
    return false;
}

static void add_quotes(struct view *view, const cJSON *first, const char *label)
{
    for (const cJSON *quote = first; quote; quote = quote->next) {
        const char *cite = view_cite(view, quote);
        if (!is_quoted(view, cite))
            add_claim(view, &view->evidence,
                      (struct claim){label, .text = view_text(view, quote, "text"), .cite = cite});
    }
}

/* "leak +1.5, input-spike -2.0" */
static const char *by_cause(struct view *view, const cJSON *numbers, bool as_percent)
{
    const char *text = "";
    for (const cJSON *item = numbers ? numbers->child : NULL; item; item = item->next) {
        double number = cJSON_GetNumberValue(item);
        if (str_index(str_of(item->string), cause_names, CAUSE_COUNT) >= 0 &&
            fabs(number) >= (as_percent ? 0.01 : 0.05))
            text = view_join(
                view, text, ", ",
                as_percent ? arena_printf(&view->arena, "%s %.0f%%", item->string, number * 100)
                           : arena_printf(&view->arena, "%s %+.1f", item->string, number));
    }
    return text;
}

static void add_weighing(struct view *view, const cJSON *diagnosis)
{
    for (const cJSON *piece = view_first(diagnosis, "weighing"); piece; piece = piece->next) {
        const char *proves = view_text(view, piece, "proves");
        add_claim(
            view, &view->weighing,
            (struct claim){
                .value = view_text(view, piece, "id"),
                .text = *proves ? arena_printf(&view->arena, "proves %s, at strength %.2f", proves,
                                               cJSON_GetNumberValue(json_get(piece, "strength")))
                                : by_cause(view, json_get(piece, "adds"), false)});
    }
    if (view->weighing.count)
        add_claim(
            view, &view->weighing,
            (struct claim){.value = "In all",
                           .text = by_cause(view, json_get(diagnosis, "probabilities"), true)});
}

static void add_background(struct view *view, const cJSON *run)
{
    for (const cJSON *setting = view_first(run, "settings"); setting; setting = setting->next)
        add_claim(view, &view->settings,
                  (struct claim){view_text(view, setting, "name"),
                                 view_text(view, setting, "value"),
                                 .cite = view_cite(view, setting)});
    for (const cJSON *source = view_first(run, "sources"); source; source = source->next) {
        int64_t lines = json_int(source, "lines", -1);
        struct figure size = json_figure(source, "bytes");
        if (view->status == STATUS_UNREADABLE && size.bytes == 0)
            continue;
        const char *extent =
            lines >= 0 ? count_of(&view->arena, lines, "line") : view_size(view, "", size, "");
        add_claim(view, &view->sources,
                  (struct claim){
                      .value = view_text(view, source, "name"),
                      .text = view_join(view, view_text(view, source, "format"), ", ", extent)});
    }
}

/* Cuts every list to SHOWN_ITEMS, so that no later step need count. */
static void prune(cJSON *value)
{
    size_t count = 0;
    for (cJSON *item = value->child, *next = NULL; item; item = next) {
        next = item->next;
        if (++count > SHOWN_ITEMS)
            cJSON_DetachItemViaPointer(value, item);
        else
            prune(item);
    }
}

void view_build(struct view *view, const struct record *record)
{
    struct arena scratch = {0};
    cJSON *run = record_json(&scratch, record);
    prune(run);
    const cJSON *diagnosis = json_get(run, "diagnosis");
    const cJSON *warning = json_get(run, "warning");
    *view = (struct view){.status = record->status};
    view->name = view_text(view, run, "name");
    view->headline = view_text(view, run, "headline");
    add_verdict(view, diagnosis);
    add_warning(view, warning);
    add_job(view, json_get(run, "job"));
    view_add_breakdowns(view, run);
    view_add_plots(view, run);
    add_sentences(view, &view->findings, view_first(diagnosis, "findings"));
    add_sentences(view, &view->notes, view_first(run, "notes"));
    add_remedies(view,
                 view_first(view_first(warning, "remedies") ? warning : diagnosis, "remedies"));
    for (const cJSON *item = view_first(diagnosis, "ruled_out"); item; item = item->next)
        add_claim(view, &view->ruled_out,
                  (struct claim){.value = view_text(view, item, "title"),
                                 .text = view_text(view, item, "why")});
    add_changes(view, diagnosis);
    add_failures(view, run);
    add_quotes(view, view_first(diagnosis, "onset_evidence"), "Onset");
    add_quotes(view, view_first(diagnosis, "cause_evidence"), "Cause");
    add_quotes(view, view_first(warning, "evidence"), "Growth");
    add_weighing(view, diagnosis);
    add_background(view, run);
    view->input_count = view->sources.count;
    view_add_code(view, diagnosis);
    arena_free(&scratch);
}
