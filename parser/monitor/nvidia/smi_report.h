/* The full report of nvidia-smi -q. Its text and its XML hold the same tree under different names,
 * so each reader only finds the keys, in order, and this makes sense of them. */
#ifndef WHYOOM_PARSER_MONITOR_NVIDIA_SMI_REPORT_H
#define WHYOOM_PARSER_MONITOR_NVIDIA_SMI_REPORT_H

#include "parser/monitor/sample/idle_lines.h"
#include "parser/monitor/sample/recorder.h"

enum report_key {
    KEY_TIMESTAMP,
    KEY_DRIVER,
    KEY_GPU, /* its value is the bus id */
    KEY_PRODUCT,
    KEY_DRIVER_MODEL,
    KEY_MIG_DEVICE,
    KEY_INSTANCE_ID,
    KEY_MEMORY,       /* opens the figures of the frame buffer */
    KEY_OTHER_MEMORY, /* opens figures of the same names that are not wanted: BAR1 */
    KEY_TOTAL,
    KEY_RESERVED,
    KEY_USED,
    KEY_FREE,
    KEY_PID,
    KEY_PROCESS_TYPE,
    KEY_PROCESS_NAME,
    KEY_PROCESS_USED,
    KEY_PROCESS_PEAK,
    KEY_COUNT
};

/* Whose memory the next figures tell. */
enum report_owner { OWNER_NONE, OWNER_DEVICE, OWNER_INSTANCE };

/* A zeroed report is ready for recorder_use. */
struct smi_report {
    struct recorder recorder;
    int64_t time_ms;
    struct reading *device; /* NULL before the first */
    int index;              /* of that device; NO_DEVICE in a bare block */
    bool device_has_memory;
    bool saw_memory; /* of any device: -q -d UTILIZATION shows none */
    bool in_mig_device;
    enum report_owner owner;
    struct instance instance;
    struct process process;
    const char *process_type;
    struct idle_lines idle_lines;
};

void smi_report_add(struct smi_report *report, enum report_key key, struct str value, int64_t line);
/* A dialect's `finish`, for a state that starts with the report. */
void smi_report_finish(void *state, struct evidence *evidence);

#endif
