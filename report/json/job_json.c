#include "report/json/run_parts.h"

static void add_neighbour(cJSON *job, const struct verdict *verdict)
{
    bool blames =
        verdict && verdict->cause == CAUSE_OTHER_PROCESS && !verdict->ledger.others_are_siblings;
    const struct process *other = blames ? verdict->ledger.largest_other : NULL;
    cJSON *object = json_add_object_if(job, "neighbour", other != NULL);
    if (!other)
        return;
    json_add_index(object, "pid", MIN(other->pid, SIZE_LARGEST_BYTES));
    json_add_string(object, "name", other->name);
}

void json_add_job(cJSON *run, const struct diagnosis *diagnosis)
{
    static const char *const outcomes[] = {NULL, "finished", "failed", "oom"};
    const struct submission *job = &diagnosis->submission;
    cJSON *object = json_add_object_if(run, "job", true);
    json_add_string(object, "id", job->id);
    json_add_string(object, "name", job->name);
    json_add_string(object, "node", job->node);
    json_add_string(object, "user", job->user);
    json_add_string(object, "program", job->program);
    json_add_string(object, "started", job->started);
    json_add_index(object, "seconds", job->seconds);
    json_add_index(object, "gpus", job->gpus);
    json_add_index(object, "gpu_seconds", job->gpu_seconds);
    json_add_figure(object, "memory_limit", job->memory_limit);
    json_add_figure(object, "memory_peak", job->memory_peak);
    json_add_string(object, "outcome", outcomes[job->outcome]);
    json_add_string(object, "error", job->error);
    add_neighbour(object, diagnosis->verdict);
}
