/* gpustat --json. Figures are in MiB.
 *
 * {"query_time": "2023-07-20T17:26:13.104", "gpus": [{"index": 0, "name": "NVIDIA A10",
 *   "memory.used": 8000, "memory.total": 23028,
 *   "processes": [{"command": "python", "gpu_memory_usage": 4000, "pid": 48448}]}]} */
#include "parser/monitor/dialects.h"
#include "parser/monitor/sample/clock.h"
#include "parser/monitor/sample/fields.h"
#include "parser/monitor/sample/members.h"
#include "parser/monitor/sample/recorder.h"

struct gpustat_json {
    struct recorder recorder;
    int64_t time_ms;
    bool in_gpus;
    int index;
    struct reading *device; /* NULL before a document's first */
    struct process process;
};

static const struct tool tool = {"gpustat", "gpustat JSON", "gpustat --json"};

/* A process's pid is its last member. */
static void read_device_member(struct gpustat_json *json, struct member member, int64_t line)
{
    struct recorder *recorder = &json->recorder;
    if (str_is(member.key, "name")) {
        json->device->name = recorder_name(recorder, member.value);
    } else if (str_is(member.key, "memory.used")) {
        json->device->used = size_parse(member.value, SIZE_MIB);
        json->device->line = line;
    } else if (str_is(member.key, "memory.total")) {
        json->device->capacity = size_parse(member.value, SIZE_MIB);
    } else if (str_is(member.key, "command")) {
        json->process.name = recorder_name(recorder, member.value);
        json->process.graphics = field_names_display(member.value);
    } else if (str_is(member.key, "gpu_memory_usage")) {
        json->process.used = size_parse(member.value, SIZE_MIB);
    } else if (str_is(member.key, "pid")) {
        json->process.pid = field_number(member.value);
        recorder_add_process(recorder, json->index, line, json->time_ms, json->process);
        json->process = (struct process){0};
    }
}

static void read_member(struct gpustat_json *json, struct member member, int64_t line)
{
    if (str_is(member.key, "query_time")) {
        json->time_ms = clock_find_ms(member.value);
        json->device = NULL;
    } else if (str_is(member.key, "gpus")) {
        json->in_gpus = true;
    } else if (str_is(member.key, "index") && json->in_gpus && field_index(member.value) >= 0) {
        json->index = field_index(member.value);
        json->device = recorder_begin(&json->recorder, json->index, line, json->time_ms);
    } else if (json->device) {
        read_device_member(json, member, line);
    }
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    struct gpustat_json *json = state;
    recorder_use(&json->recorder, evidence, &tool);
    if (!members_continue(line->text) && !str_has(line->text, "\"query_time\"")) {
        json->in_gpus = false;
        return false;
    }
    struct str rest = line->text;
    for (struct member member; members_next(&rest, &member);)
        read_member(json, member, line->number);
    return true;
}

static const char *const literals[] = {"\"query_time\"", NULL};

const struct dialect gpustat_json_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct gpustat_json),
    .read_line = read_line,
    .finish = recorder_finish,
    .is_monitor = true,
};
