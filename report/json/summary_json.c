#include "report/json/summary_json.h"

#include "report/store/json_print.h"

static void write_member(struct buf *out, const char *key, const cJSON *value)
{
    buf_printf(out, ",\n  \"%s\": ", key);
    json_print(out, value, 1);
}

static cJSON *summary_of(struct overview *overview)
{
    cJSON *summary = json_new_object(&overview->arena);
    json_add_index(summary, "gpu_seconds", overview->gpu_seconds);
    json_add_int(summary, "failed", (int64_t)overview->failed_count);
    cJSON *suspects = json_add_array(summary, "suspects");
    for (size_t i = 0; i < overview->suspects.count; i++) {
        const struct suspect *suspect = &overview->suspects.items[i];
        cJSON *item = json_append_object(suspects);
        json_add_string(item, "kind", suspect->kind);
        json_add_string(item, "name", suspect->name);
        json_add_int(item, "lost", (int64_t)suspect->lost_count);
    }
    cJSON *closest = json_add_array(summary, "closest");
    for (size_t i = 0; i < overview->closest.count; i++) {
        const struct record *run = overview->closest.items[i];
        cJSON *item = json_append_object(closest);
        json_add_string(item, "run", run->name);
        json_add_string(item, "memory", run->fill.is_host ? "host" : "gpu");
        json_add_int(item, "peak", run->fill.peak_bytes);
        json_add_int(item, "limit", run->fill.limit_bytes);
    }
    return summary;
}

static void add_findings(cJSON *gate, const char *key, const struct gate_findings *findings)
{
    cJSON *list = json_add_array(gate, key);
    for (size_t i = 0; i < findings->list.count; i++) {
        cJSON *item = json_append_object(list);
        json_add_string(item, "rule", findings->list.items[i].rule);
        json_add_string(item, "run", findings->list.items[i].run->name);
        json_add_string(item, "text", findings->list.items[i].text);
    }
}

void summary_json(struct overview *overview, struct buf *out)
{
    const struct gate *asked = &overview->report->gate;
    write_member(out, "summary", summary_of(overview));
    if (!asked->on_oom && !asked->on_new && !asked->on_growth && !asked->on_peak &&
        !asked->on_headroom)
        return;
    cJSON *gate = json_new_object(&overview->arena);
    add_findings(gate, "breaches", &overview->breaches);
    add_findings(gate, "unchecked", &overview->unchecked);
    write_member(out, "gate", gate);
}
