#include "parser/log/container/tracker_keys.h"

#include "base/alloc.h"
#include "base/str.h"

/* `gpu_count` and `memory.total` are the node's, not the job's. */
static const struct {
    const char *file;
    const char *key;
    const char *fact;
} keys[] = {
    {"wandb-metadata.json", ".host", "job_node"},
    {"wandb-metadata.json", ".program", "job_program"},
    {"wandb-metadata.json", ".startedAt", "job_started"},
    {"wandb-metadata.json", ".username", "job_user"},
    {"wandb-metadata.json", "slurm.job_id", "job_id"},
    {"wandb-metadata.json", "slurm.job_name", "job_name"},
    {"wandb-metadata.json", "slurm.job_user", "job_user"},
    {"wandb-metadata.json", "slurm.array_job_id", "job_array"},
    {"wandb-metadata.json", "slurm.array_task_id", "job_task"},
    {"wandb-metadata.json", "slurm.nnodes", "job_nodes"},
    {"wandb-metadata.json", "slurm.gpus_on_node", "job_node_gpus"},
    {"wandb-metadata.json", "slurm.mem_per_node", "job_node_memory"},
    {"wandb-summary.json", "._runtime", "job_time"},
    {"hydra.yaml", "job.name", "job_name"},
    {"hydra.yaml", "job.id", "job_raw_id"}, /* Slurm's only under submitit, so never shown */
};

const char *tracker_fact(const char *source, const char *key)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(key, keys[i].key) == 0 && str_ends(str_of(source), keys[i].file))
            return keys[i].fact;
    return NULL;
}
