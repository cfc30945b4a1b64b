/* `kubectl get pods -o json`: a Pod, or a List of them, which is parsed a pod at a time. */
#include "base/json.h"
#include "base/search/regex.h"
#include "parser/job/job_formats.h"
#include "parser/job/pod.h"

static enum bid bid_pod_json(struct str head)
{
    /* A tool may have put the keys in any order, and one pod's status may fill the head. */
    static struct regex opening = {
        .options = REGEX_SPACED,
        .pattern = "(?s) \\A \\s*+ \\{ \\s*+ (?: (?: \"(?:apiVersion|kind|items)\" .{0,200}? )? "
                   "\"kind\" \\s*:\\s* \"Pod(?:List)?\" |"
                   "\"(?:apiVersion|kind|items|metadata|spec|status)\" \\s*:.*? "
                   "\"containerStatuses\" \\s*:\\s* \\[ )"};
    return str_starts(str_trim(head), "{") && regex_test(&opening, head) ? BID_CERTAIN : BID_NONE;
}

static const cJSON *limits_of(const cJSON *containers, struct str name)
{
    for (const cJSON *spec = containers ? containers->child : NULL; spec; spec = spec->next)
        if (str_equal(str_of(json_string(spec, "name")), name))
            return json_get(json_get(spec, "resources"), "limits");
    return NULL;
}

static struct container container_of(struct arena *arena, const cJSON *status, const cJSON *specs)
{
    const cJSON *limits = limits_of(specs, str_of(json_string(status, "name")));
    const cJSON *end = json_get(json_get(status, "state"), "terminated");
    end = end ? end : json_get(json_get(status, "lastState"), "terminated");
    struct container container = {
        .reason = str_of(json_string(end, "reason")),
        .exit_code =
            str_of(end ? arena_printf(arena, "%d", (int)json_int(end, "exitCode", 0)) : NULL),
        .started = str_of(json_string(end, "startedAt")),
        .finished = str_of(json_string(end, "finishedAt")),
        .runs = json_get(json_get(status, "state"), "running") != NULL,
        .memory_limit = str_of(json_string(limits, "memory")),
    };
    for (const cJSON *limit = limits ? limits->child : NULL; limit; limit = limit->next)
        if (str_ends(str_of(limit->string), "/gpu"))
            container.gpus = str_of(cJSON_GetStringValue(limit));
    return container;
}

static struct container main_container(struct arena *arena, const cJSON *pod)
{
    static const char *const lists[][2] = {{"containerStatuses", "containers"},
                                           {"initContainerStatuses", "initContainers"}};
    enum { MOST_CONTAINERS = 64 };
    struct container best = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const cJSON *statuses = json_get(json_get(pod, "status"), lists[i][0]);
        const cJSON *status = statuses ? statuses->child : NULL;
        for (int count = 0; status && count < MOST_CONTAINERS; status = status->next, count++) {
            struct container other =
                container_of(arena, status, json_get(json_get(pod, "spec"), lists[i][1]));
            container_prefer(&best, &other);
        }
    }
    return best;
}

static void read_pod(struct table *table, const cJSON *pod)
{
    const cJSON *status = json_get(pod, "status");
    struct str kind = str_of(json_string(pod, "kind"));
    struct arena scratch = {0};
    struct container container = main_container(&scratch, pod);
    bool is_waiting =
        str_is(str_of(json_string(status, "phase")), "Pending") && !container.reason.len;
    struct evidence *job =
        (kind.len == 0 || str_is(kind, "Pod")) && !is_waiting ? table_add_job(table) : NULL;
    if (job) {
        struct str message = str_of(json_string(status, "message"));
        job_state(table, job, "job_pod", str_of(json_string(json_get(pod, "metadata"), "name")));
        job_state(table, job, "job_node", str_of(json_string(json_get(pod, "spec"), "nodeName")));
        job_state(table, job, "job_state", str_of(json_string(status, "phase")));
        container_state(table, job, &container);
        if (str_is(container.reason, "OOMKilled") || str_has(message, "low on resource: memory"))
            job_add_kill(table, job, "kubernetes-oom",
                         message.len ? message : str_of("\"reason\": \"OOMKilled\""));
    }
    arena_free(&scratch);
}

static void advance(struct table *table, size_t bytes)
{
    table->line += (int64_t)str_count(str_slice(table->rest, 0, bytes), '\n');
    table->rest = str_from(table->rest, bytes);
}

/* False after the last one. */
static bool read_next_pod(struct table *table)
{
    static struct regex comma = {.pattern = "\\A\\s*+,\\s*+"};
    struct match match;
    size_t used_bytes = 0;
    cJSON *pod = json_parse(table->rest, &used_bytes);
    if (!pod) {
        evidence_problem(table->file, "kubectl's JSON is cut short or damaged");
        return false;
    }
    read_pod(table, pod);
    cJSON_Delete(pod);
    advance(table, used_bytes);
    bool has_more = regex_find(&comma, table->rest, 0, &match);
    advance(table, has_more ? match.end : 0);
    return has_more;
}

static void parse_pod_json(const struct rules *rules, struct stream *stream,
                           struct evidence *evidence)
{
    static struct regex list = {.pattern = "\\A[^[]{0,400}?\"items\"\\s*+:\\s*+\\[\\s*+"};
    struct table table = {.rules = rules, .file = evidence, .format = pod_json_format.name};
    struct match match;
    if (!table_open_or_refuse(&table, stream))
        return;
    table.line++;
    advance(&table, regex_find(&list, table.rest, 0, &match) ? match.end : 0);
    for (bool has_more = !str_starts(table.rest, "]"); has_more;)
        has_more = read_next_pod(&table);
    table_close(&table, stream);
}

const struct format pod_json_format = {"kubectl JSON", SOURCE_JOB, bid_pod_json, parse_pod_json};
