#include "report/store/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/slab.h"
#include "parser/evidence/authorship.h"
#include "report/redact/sanitize.h"
#include "report/store/json_pack.h"
#include "report/store/json_print.h"

enum { USUAL_PACKED_BYTES = 4096 };

const char *const status_ids[] = {"oom",      "possible-oom", "growing",
                                  "survived", "unreadable",   "no-oom"};
const char *const status_labels[] = {"out of memory",   "possible OOM", "growing",
                                     "survived an OOM", "unreadable",   "no OOM"};

int status_of(const cJSON *run)
{
    return str_index(str_of(json_string(run, "status")), status_ids, STATUS_COUNT);
}

static const cJSON *first_of(const cJSON *object, const char *key)
{
    const cJSON *array = json_get(object, key);
    return cJSON_IsArray(array) ? array->child : NULL;
}

double fill_share(struct fill fill)
{
    return fill.limit_bytes ? (double)fill.peak_bytes / (double)fill.limit_bytes : 0;
}

static void add_peak(struct record *record, enum peak peak, struct figure size, struct figure limit)
{
    struct fill fill = {size.bytes, limit.bytes, peak == PEAK_HOST};
    record->peaks_bytes[peak] = MAX(record->peaks_bytes[peak], size.bytes);
    record->fill = fill_share(fill) > fill_share(record->fill) ? fill : record->fill;
}

/* From the JSON, so that a baseline of any release has them. */
static void measure(struct record *record, const cJSON *run)
{
    const cJSON *job = json_get(run, "job");
    struct figure ram = json_figure(job, "memory_limit");
    struct figure card = {0};
    add_peak(record, PEAK_HOST, json_figure(job, "memory_peak"), ram);
    for (const cJSON *device = first_of(run, "devices"); device; device = device->next) {
        card = json_figure(device, "capacity");
        add_peak(record, PEAK_USED, json_figure(device, "peak_used"), card);
    }
    for (const cJSON *series = first_of(run, "series"); series; series = series->next) {
        int quantity = str_choice(str_of(json_string(series, "quantity")), "allocated|reserved");
        struct figure capacity = json_figure(series, "capacity");
        record->has_curve |= cJSON_GetArrayItem(json_get(series, "points"), 1) != NULL;
        if (cJSON_IsTrue(json_get(series, "relative")))
            continue;
        if (str_is(str_of(json_string(series, "memory")), "host"))
            add_peak(record, PEAK_HOST, json_figure(series, "peak"), figure_or(capacity, ram));
        else
            add_peak(record, quantity < 0 ? PEAK_USED : (enum peak)quantity,
                     json_figure(series, "peak"), figure_or(capacity, card));
    }
}

/* A process id means something on one node only, and a bare "python" nowhere. */
static void describe_neighbour(struct buf *out, const cJSON *job)
{
    const cJSON *neighbour = json_get(job, "neighbour");
    struct str name = str_of(json_string(neighbour, "name"));
    const char *node = json_string(job, "node");
    int64_t pid = json_int(neighbour, "pid", -1);
    if (name.len && !str_starts(path_file_name(name), "python"))
        buf_add(out, name);
    else if (pid >= 0)
        buf_printf(out, "process %" PRId64 "%s%s", pid, node ? " on " : "", node ? node : "");
}

static struct record *record_with_texts(const cJSON *run, struct str json, struct str neighbour)
{
    const cJSON *diagnosis = json_get(run, "diagnosis");
    const cJSON *where = json_get(diagnosis, "where");
    const cJSON *job = json_get(run, "job");
    struct str signature = str_of(json_string(run, "signature"));
    struct str group = str_of(signature.len ? json_string(run, "group") : NULL);
#define AT(member) offsetof(struct record, member)
    const struct {
        size_t offset;
        struct str text;
    } texts[] = {
        {AT(name), str_of(json_string(run, "name"))},
        {AT(signature), signature},
        {AT(group), group.len ? group : signature},
        {AT(headline), str_of(json_string(run, "headline"))},
        {AT(onset), str_of(json_string(diagnosis, "onset"))},
        {AT(cause), str_of(json_string(diagnosis, "cause"))},
        {AT(file), path_file_name(str_of(json_string(where, "file")))},
        {AT(function), str_of(json_string(where, "function"))},
        {AT(program), path_tail(str_of(json_string(job, "program")), 2)},
        {AT(fix), str_of(json_string(first_of(diagnosis, "remedies"), "title"))},
        {AT(job_id), str_of(json_string(job, "id"))},
        {AT(job_name), str_of(json_string(job, "name"))},
        {AT(node), str_of(json_string(job, "node"))},
        {AT(neighbour), neighbour},
        {AT(error), str_of(json_string(job, "error"))},
        {AT(packed_json), json},
    };
#undef AT
    size_t size_bytes = sizeof(struct record);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        size_bytes += texts[i].text.len + 1;
    struct record *record = memset(slab_take(size_bytes), 0, sizeof *record);
    char *next = record->storage;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *(const char **)((char *)record + texts[i].offset) =
            memcpy(next, texts[i].text.ptr, texts[i].text.len + 1);
        next += texts[i].text.len + 1;
    }
    return record;
}

static struct record *record_of(const cJSON *run, struct str json)
{
    const cJSON *job = json_get(run, "job");
    struct buf neighbour = {0};
    describe_neighbour(&neighbour, job);
    struct record *record = record_with_texts(run, json, buf_str(&neighbour));
    buf_free(&neighbour);
    int status = status_of(run);
    record->status = status < 0 ? STATUS_UNREADABLE : (enum status)status;
    record->certainty = str_choice(
        str_of(json_string(json_get(run, "diagnosis"), "cause_confidence")), "low|medium|high");
    record->failed = str_is(str_of(json_string(job, "outcome")), "failed");
    record->gpu_seconds = MAX(json_int(job, "gpu_seconds", -1), -1);
    measure(record, run);
    return record;
}

bool shows_as_failed(const struct record *run)
{
    return run->failed && run->status != STATUS_POSSIBLE_OOM && run->status != STATUS_UNREADABLE;
}

const char *result_id(const struct record *run)
{
    return shows_as_failed(run) ? "failed" : status_ids[run->status];
}

const char *result_label(const struct record *run)
{
    return shows_as_failed(run) ? "failed otherwise" : status_labels[run->status];
}

struct record *record_new(cJSON *run, bool redact)
{
    struct buf json = {0};
    sanitize_json(run, redact);
    buf_reserve(&json, USUAL_PACKED_BYTES);
    json_pack(&json, run);
    struct record *record = record_of(run, buf_str(&json));
    buf_free(&json);
    return record;
}

void record_free(struct record *record)
{
    free(record->patch);
    slab_give_back(record);
}

void record_print(struct buf *out, const struct record *record)
{
    json_print_packed(out, record->packed_json, RECORD_DEPTH);
}

cJSON *record_json(struct arena *arena, const struct record *record)
{
    return json_unpack_object(arena, record->packed_json);
}

int record_compare(const struct record *a, const struct record *b)
{
    int order = strcmp(a->name, b->name);
    if (order)
        return order;
    struct buf texts[2] = {0};
    record_print(&texts[0], a);
    record_print(&texts[1], b);
    order = strcmp(texts[0].ptr, texts[1].ptr);
    buf_free(&texts[0]);
    buf_free(&texts[1]);
    return order;
}

void record_keep_patch(struct record *record, struct patch patch)
{
    record->patch = *patch.text ? xstrdup(patch.text) : NULL;
    record->why_no_patch = patch.why_none;
}
