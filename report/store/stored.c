/* Reading our own JSON reports back, to merge them or to compare with them. Each run is parsed,
 * sanitized again and dropped before the next: a whole fleet's tree would not fit in memory. */
#include "report/store/contents.h"

#include "base/search/regex.h"
#include "report/store/limits.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct reader {
    struct str whole;
    struct str rest;
    struct report *into;
    struct buf *error;
    bool has_schema;
    bool has_runs;
};

/* Keys that are worked out afresh for every report. */
static const char *const derived_keys[] = {"tool", "totals", "summary", "gate"};
static const char *const group_keys[] = {"signature", "status",  "headline",    "onset",
                                         "cause",     "example", "baseline",    "baseline_runs",
                                         "runs",      "group",   "gpu_seconds", "fix"};

bool report_is_stored(struct str head)
{
    /* A tool such as `jq -S` may have put the keys in any order, and one run may fill the head. */
    static struct regex opening = {
        .pattern = "(?s) \\A (?:" BYTE_ORDER_MARK ")? \\s*+ \\{ \\s*+ (?:"
                   "\"schema\" \\s*+ : \\s*+ (?: \\d .*? \"runs\" | .{1,80}? \"whyoom\" ) |"
                   "\"(?: tool | totals | groups | runs | problems | passed_over | baseline )\" "
                   "\\s*+ : .*?"
                   "\"(?: passed_over | baseline_runs | onset_confidence | unit_guessed | "
                   "possible-oom | holders )\" \\s*+ : )",
        .options = REGEX_SPACED};
    return memchr(head.ptr, '{', MIN(head.len, 64)) && regex_test(&opening, head);
}

static bool refuse(struct reader *reader, const char *reason)
{
    struct str before = str_slice(reader->whole, 0, reader->whole.len - reader->rest.len);
    buf_printf(reader->error, "damaged whyoom report: %s, at line %zu", reason,
               str_count(before, '\n') + 1);
    return false;
}

static bool refuse_syntax(struct reader *reader)
{
    return refuse(reader, str_ends(reader->whole, "}") ? "invalid JSON" : "cut short or not JSON");
}

static bool take(struct reader *reader, const char *punctuation)
{
    reader->rest = str_trim(reader->rest);
    bool found = str_starts(reader->rest, punctuation);
    reader->rest = str_from(reader->rest, found ? 1 : 0);
    return found;
}

/* NULL if no value follows; the reader is then at the fault. */
static cJSON *take_value(struct reader *reader)
{
    size_t used_bytes = 0;
    cJSON *value = json_parse(reader->rest, &used_bytes);
    reader->rest = str_from(reader->rest, used_bytes);
    return value;
}

static const char *fault_of_run(const cJSON *run)
{
    if (!json_string(run, "name") || !json_string(run, "headline"))
        return "a run lacks its \"name\" or \"headline\"";
    int status = status_of(run);
    if (status < 0)
        return "a run has no known \"status\"";
    bool died = status == STATUS_OOM || status == STATUS_POSSIBLE_OOM;
    if (died != (str_of(json_string(run, "signature")).len > 0))
        return "a run's \"signature\" does not go with its \"status\"";
    return NULL;
}

static bool read_runs(struct reader *reader)
{
    reader->has_runs = true;
    if (!take(reader, "["))
        return refuse(reader, "\"runs\" is not an array");
    if (take(reader, "]"))
        return true;
    do {
        cJSON *run = take_value(reader);
        if (!run)
            return refuse_syntax(reader);
        const char *fault = fault_of_run(run);
        if (!fault)
            report_add_run(reader->into, record_new(run, reader->into->redact));
        cJSON_Delete(run);
        if (fault)
            return refuse(reader, fault);
    } while (take(reader, ","));
    return take(reader, "]") || refuse_syntax(reader);
}

static bool read_schema(struct reader *reader, const cJSON *schema)
{
    double number = cJSON_GetNumberValue(schema);
    reader->has_schema = true;
    if (number > REPORT_SCHEMA) {
        buf_printf(reader->error,
                   "a report of schema %.15g, from a newer whyoom; this one reads schema %d",
                   number, REPORT_SCHEMA);
        return false;
    }
    return number == REPORT_SCHEMA || refuse(reader, "\"schema\" is not a known number");
}

static bool read_problems(struct reader *reader, const cJSON *problems)
{
    if (!cJSON_IsArray(problems))
        return refuse(reader, "\"problems\" is not an array");
    for (cJSON *problem = problems->child; problem; problem = problem->next) {
        if (!json_string(problem, "source") || !json_string(problem, "message"))
            return refuse(reader, "a problem lacks its \"source\" or \"message\"");
        report_keep_problem(reader->into, problem);
    }
    return true;
}

static bool read_groups(struct reader *reader, const cJSON *groups)
{
    if (!cJSON_IsArray(groups))
        return refuse(reader, "\"groups\" is not an array");
    for (const cJSON *group = groups->child; group; group = group->next) {
        enum { LONGEST_SIGNATURE = 64 };
        struct str signature = str_of(json_string(group, "signature"));
        if (signature.len == 0 || signature.len > LONGEST_SIGNATURE)
            return refuse(reader, "a group lacks a usable \"signature\"");
        struct str key = str_of(json_string(group, "group"));
        key = key.len && key.len <= LONGEST_SIGNATURE ? key : signature;
        for (cJSON *member = group->child; member; member = member->next)
            if (str_index(str_of(member->string), group_keys, COUNT_OF(group_keys)) < 0)
                report_keep_extra(reader->into, key.ptr, member);
    }
    return true;
}

static bool use_member(struct reader *reader, cJSON *member)
{
    struct str key = str_of(member->string);
    if (str_is(key, "schema"))
        return read_schema(reader, member);
    if (str_is(key, "problems"))
        return read_problems(reader, member);
    if (str_is(key, "groups"))
        return read_groups(reader, member);
    if (str_is(key, "passed_over"))
        report_add_passed_over(reader->into, json_int(member, "files", 0),
                               json_int(member, "bytes", 0));
    else if (str_index(key, derived_keys, COUNT_OF(derived_keys)) < 0)
        report_keep_extra(reader->into, "", member);
    return true;
}

static bool read_value_of(struct reader *reader, const char *key)
{
    if (str_is(str_of(key), "runs"))
        return read_runs(reader);
    cJSON *value = take_value(reader);
    if (!value)
        return refuse_syntax(reader);
    cJSON *holder = cJSON_CreateObject();
    /* The key is copied: a constant one counts as ours, and is never sanitized. */
    if (!cJSON_AddItemToObject(holder, key, value))
        alloc_fail();
    bool fit = use_member(reader, value);
    cJSON_Delete(holder);
    return fit;
}

static bool read_document(struct reader *reader)
{
    if (!take(reader, "{")) {
        buf_puts(reader->error, "not a whyoom JSON report");
        return false;
    }
    do {
        cJSON *key = take_value(reader);
        bool fit = cJSON_IsString(key) && take(reader, ":")
                       ? read_value_of(reader, key->valuestring)
                       : refuse_syntax(reader);
        cJSON_Delete(key);
        if (!fit)
            return false;
    } while (take(reader, ","));
    if (!take(reader, "}"))
        return refuse_syntax(reader);
    if (reader->rest.len)
        return refuse(reader, "more follows its end (keep each report in a file of its own)");
    if (!reader->has_schema || !reader->has_runs)
        buf_puts(reader->error, "not a whyoom JSON report: it lacks \"schema\" or \"runs\"");
    return reader->has_schema && reader->has_runs;
}

/* NULL, with the reason in `error`, unless all of it is fit. */
static struct report *read_stored(struct str json, bool redact, struct buf *error)
{
    json = str_from(json, str_starts(json, BYTE_ORDER_MARK) ? sizeof BYTE_ORDER_MARK - 1 : 0);
    json = str_trim(json);
    struct reader reader = {json, json, report_new(redact), error, false, false};
    if (read_document(&reader))
        return reader.into;
    report_free(reader.into);
    return NULL;
}

bool report_merge(struct report *report, struct str json, struct buf *error)
{
    uint64_t hash = str_hash(STR_HASH_START, json);
    for (size_t i = 0; i < report->shards.count; i++)
        if (report->shards.items[i] == hash)
            return true;
    struct report *stored = read_stored(json, report->redact, error);
    if (!stored)
        return false;
    LIST_PUSH(&report->arena, report->shards, hash);
    for (size_t i = 0; i < stored->runs.count; i++)
        stored->runs.items[i]->shard = (int)report->shards.count;
    report_absorb(report, stored);
    return true;
}

bool report_set_baseline(struct report *report, struct str json, struct buf *error)
{
    struct report *stored = read_stored(json, report->redact, error);
    if (!stored)
        return false;
    report_free(report->baseline);
    report_sort(stored);
    report->baseline = stored;
    return true;
}
