#include "report/json/run_json.h"

#include "analyzers/job/setup.h"
#include "analyzers/job/submission.h"
#include "analyzers/job/survival.h"
#include "report/json/code_json.h"
#include "report/json/fit_json.h"
#include "report/json/run_parts.h"

enum { FAILURES_LISTED = 1024 };

static const char *const status_names[] = {"oom",     "possible-oom", "survived",
                                           "growing", "no-oom",       "unreadable"};
static const char *const confidence_names[] = {"low", "medium", "high"};
static const char *const role_names[] = {"cause", "copy", "survived", "later"};
static const char *const basis_names[] = {NULL, "stated", "derived", "guessed"};
static const char *const row_names[ROW_COUNT] = {"allocated", "cached", "outside", "others",
                                                 "free"};

void json_add_origin(cJSON *object, struct origin at)
{
    json_add_string(object, "source", at.source);
    json_add_line(object, "line", at.line);
}

static void add_failure(cJSON *failures, struct listed_failure listed)
{
    const struct failure *failure = listed.failure;
    cJSON *object = json_append_object(failures);
    json_add_origin(object, failure->at);
    json_add_bool(object, "fatal", !was_survived(failure));
    json_add_string(object, "certainty", failure->possible ? "possible" : "proven");
    json_add_index(object, "device", failure->device);
    json_add_index(object, "rank", listed.rank);
    json_add_string(object, "framework", framework_names[failure->framework]);
    json_add_string(object, "memory", memory_names[failure->memory]);
    cJSON *figures = json_add_object_if(object, "figures", true);
    cJSON *derived = json_add_array(object, "derived");
    for (int amount = 0; amount <= AMOUNT_FREE; amount++) {
        json_add_figure(figures, amount_names[amount], failure->amounts[amount]);
        if (failure->amounts[amount].basis > BASIS_STATED)
            json_add_string(derived, NULL, amount_names[amount]);
    }
    json_add_string(object, "role", role_names[listed.role]);
    json_add_string(object, "kind", failure->kind);
    json_add_int(object, "repeats", failure->repeats);
    json_add_string(object, "message", failure->message);
}

static void add_citations(cJSON *object, const char *key, const struct claim *claim)
{
    cJSON *list = json_add_array(object, key);
    for (size_t i = 0; i < claim->citations.count; i++) {
        const struct citation *citation = &claim->citations.items[i];
        cJSON *item = json_append_object(list);
        json_add_origin(item, citation->at);
        json_add_line(item, "end_line", citation->end_line);
        json_add_string(item, "text", citation->quote);
    }
}

static void add_remedies(cJSON *object, const struct advice_list *remedies)
{
    cJSON *list = json_add_array(object, "remedies");
    for (size_t i = 0; i < remedies->list.count; i++) {
        const struct advice *advice = &remedies->list.items[i];
        cJSON *item = json_append_object(list);
        json_add_string(item, "id", advice->id);
        json_add_string(item, "title", advice->title);
        json_add_string(item, "why", advice->why);
        json_add_string(item, "frees", advice->frees);
        json_add_figure(item, "frees_bytes", advice->frees_bytes);
        if (advice->enough)
            json_add_bool(item, "enough", advice->enough == ENOUGH_YES);
        else
            json_add_string(item, "enough", NULL);
        json_add_string(item, "cost", advice->cost);
        json_add_string(item, "snippet", advice->snippet);
        json_add_string(item, "language", advice->language);
        json_add_string(item, "link", advice->link);
        json_add_string(item, "setting", advice->setting);
        cJSON *stated = json_add_object_if(item, "stated", advice->stated.source != NULL);
        if (stated)
            json_add_origin(stated, advice->stated);
        cJSON *at = json_add_object_if(item, "at", advice->at.file != NULL);
        if (at)
            json_add_place(at, advice->at);
    }
}

static void add_ruled_out(cJSON *object, const struct advice_list *ruled_out)
{
    cJSON *list = json_add_array(object, "ruled_out");
    for (size_t i = 0; i < ruled_out->list.count; i++) {
        cJSON *item = json_append_object(list);
        json_add_string(item, "id", ruled_out->list.items[i].id);
        json_add_string(item, "title", ruled_out->list.items[i].title);
        json_add_string(item, "why", ruled_out->list.items[i].why);
    }
}

static void add_ledger(cJSON *diagnosis, const struct ledger *ledger, struct origin at)
{
    cJSON *object = json_add_object_if(diagnosis, "ledger", ledger->title != NULL);
    if (!object)
        return;
    json_add_string(object, "title", ledger->title);
    json_add_origin(object, at);
    json_add_figure(object, "requested", ledger->requested);
    json_add_figure(object, "capacity", ledger->capacity);
    json_add_ledger_parts(object, ledger->parts);
    cJSON *rows = json_add_array(object, "rows");
    for (int row = 0; row < ROW_COUNT; row++) {
        if (!known(ledger->rows[row]))
            continue;
        cJSON *item = json_append_object(rows);
        json_add_string(item, "id", row_names[row]);
        json_add_figure(item, "bytes", ledger->rows[row]);
        json_add_string(item, "basis", basis_names[ledger->rows[row].basis]);
        json_add_string(item, "note", ledger->notes[row]);
    }
}

static void add_claims(cJSON *object, const struct verdict *verdict)
{
    json_add_string(object, "onset", verdict->gradual ? "gradual" : "immediate");
    json_add_string(object, "onset_confidence", confidence_names[verdict->onset_claim.confidence]);
    json_add_string(object, "onset_reason", verdict->onset_claim.reason);
    add_citations(object, "onset_evidence", &verdict->onset_claim);
    json_add_string(object, "cause", cause_names[verdict->cause]);
    json_add_string(object, "cause_confidence", confidence_names[verdict->cause_claim.confidence]);
    json_add_string(object, "cause_reason", verdict->cause_claim.reason);
    add_citations(object, "cause_evidence", &verdict->cause_claim);
    cJSON *runner_up = json_add_object_if(object, "runner_up", verdict->runner_up_reason != NULL);
    if (runner_up) {
        json_add_string(runner_up, "cause", cause_names[verdict->runner_up]);
        json_add_string(runner_up, "reason", verdict->runner_up_reason);
    }
    json_add_string(object, "settle", verdict->settle);
}

static void add_attempt(cJSON *diagnosis, const struct verdict *verdict, const char *source)
{
    cJSON *object = json_add_object_if(diagnosis, "attempt", verdict->attempts != NULL);
    if (!object)
        return;
    json_add_int(object, "number", verdict->attempt);
    json_add_int(object, "of", verdict->attempt_count);
    json_add_string(object, "text", verdict->attempts);
    json_add_origin(object, (struct origin){source, MAX(verdict->attempt_line, 1)});
}

static void add_verdict(cJSON *root, const struct diagnosis *run)
{
    const struct verdict *verdict = run->verdict;
    cJSON *object = json_add_object_if(root, "diagnosis", verdict != NULL);
    if (!verdict)
        return;
    add_claims(object, verdict);
    json_add_weighing(object, &verdict->weighing);
    json_add_string(object, "phase", phase_names[verdict->phase]);
    json_add_index(object, "steps_finished", verdict->steps);
    add_attempt(object, verdict, run->own_source->source);
    json_add_string(object, "operation", verdict->operation);
    cJSON *where = json_add_object_if(object, "where", verdict->where != NULL);
    if (verdict->where) {
        json_add_string(where, "file", verdict->where->file);
        json_add_line(where, "line", verdict->where->line);
        json_add_string(where, "function", verdict->where->function);
        json_add_string(where, "code", verdict->where->code[0] ? verdict->where->code : NULL);
    }
    add_ledger(object, &verdict->ledger, run->failures.items[0].failure->at);
    cJSON *findings = json_add_array(object, "findings");
    for (size_t i = 0; i < verdict->findings.count; i++) {
        cJSON *item = json_append_object(findings);
        json_add_string(item, "text", verdict->findings.items[i].text);
        json_add_origin(item, verdict->findings.items[i].at);
    }
    add_remedies(object, &verdict->remedies);
    add_ruled_out(object, &verdict->ruled_out);
    json_add_code(object, verdict);
    json_add_fit(object, verdict);
}

static void add_warning(cJSON *root, const struct warning *warning)
{
    cJSON *object = json_add_object_if(root, "warning", warning != NULL);
    if (!warning)
        return;
    json_add_string(object, "reason", warning->claim.reason);
    add_citations(object, "evidence", &warning->claim);
    json_add_index(object, "steps_left", warning->steps_left);
    json_add_index(object, "seconds_left", warning->seconds_left);
    add_remedies(object, &warning->remedies);
}

static void add_ranks(cJSON *root, const struct ranks *ranks)
{
    static const char *const patterns[] = {NULL, "alike", "one-holds-more", "one-grows"};
    cJSON *object = json_add_object_if(root, "ranks", ranks->failed >= 2 || ranks->measured >= 2);
    if (!object)
        return;
    json_add_index(object, "first", ranks->first_count ? ranks->first[0] : -1);
    json_add_int(object, "followed", MAX((int64_t)ranks->failed - 1, 0));
    json_add_index(object, "unbalanced",
                   ranks->pattern == RANKS_ONE_HOLDS_MORE ? ranks->standout : -1);
    cJSON *earliest = json_add_array(object, "earliest");
    for (size_t i = 0; i < ranks->first_count; i++)
        json_add_int(earliest, NULL, ranks->first[i]);
    json_add_int(object, "measured", (int64_t)ranks->measured);
    json_add_string(object, "pattern", patterns[ranks->pattern]);
    json_add_index(object, "standout", ranks->standout);
}

static void add_sources(cJSON *root, const struct diagnosis *run)
{
    cJSON *list = json_add_array(root, "sources");
    for (size_t i = 0; i < run->source_count; i++) {
        cJSON *item = json_append_object(list);
        json_add_string(item, "name", run->sources[i]->source);
        json_add_string(item, "format", run->sources[i]->format);
        json_add_line(item, "lines", run->sources[i]->lines);
        json_add_int(item, "bytes", run->sources[i]->size_bytes);
    }
}

/* Each rank's log repeats the settings and notes of the others. */
static bool is_listed(const cJSON *list, const char *key, const char *value)
{
    for (const cJSON *item = list->child; item; item = item->next)
        if (str_is(str_of(json_string(item, key)), value))
            return true;
    return false;
}

static void add_settings_and_notes(cJSON *root, const struct diagnosis *run)
{
    cJSON *settings = json_add_array(root, "settings");
    cJSON *notes = json_add_array(root, "notes");
    for (size_t s = 0; s < run->source_count; s++) {
        const struct evidence *source = run->sources[s];
        size_t place = 0;
        for (const struct setting *setting; (setting = setup_next_setting(run, source, &place));) {
            if (is_fact_of_submission(setting->name) || is_listed(settings, "name", setting->name))
                continue;
            cJSON *item = json_append_object(settings);
            json_add_string(item, "name", setting->name);
            json_add_string(item, "value", setting->value);
            json_add_origin(item, setting->at);
        }
        for (size_t i = 0;
             i < source->notes.count && cJSON_GetArraySize(notes) < 2 * EVIDENCE_MAX_REMARKS; i++) {
            if (is_listed(notes, "text", source->notes.items[i].text))
                continue;
            cJSON *item = json_append_object(notes);
            json_add_string(item, "text", source->notes.items[i].text);
            json_add_origin(item, (struct origin){source->source, source->notes.items[i].line});
        }
    }
}

cJSON *run_json(struct arena *arena, const struct diagnosis *diagnosis)
{
    cJSON *root = json_new_object(arena);
    json_add_string(root, "name", diagnosis->name);
    json_add_string(root, "status", status_names[diagnosis->status]);
    json_add_string(root, "headline", diagnosis->headline);
    json_add_string(root, "signature", diagnosis->signature);
    json_add_string(root, "group", diagnosis->group);
    json_add_job(root, diagnosis);
    add_sources(root, diagnosis);
    cJSON *failures = json_add_array(root, "failures");
    for (size_t i = 0; i < MIN(diagnosis->failures.count, FAILURES_LISTED); i++)
        add_failure(failures, diagnosis->failures.items[i]);
    add_verdict(root, diagnosis);
    add_warning(root, diagnosis->warning);
    add_ranks(root, &diagnosis->ranks);
    json_add_model(root, diagnosis);
    run_json_add_measurements(root, diagnosis);
    add_settings_and_notes(root, diagnosis);
    json_add_replay(root, &diagnosis->replay);
    return root;
}
