#include "parser/monitor/nvidia/smi_report.h"

#include "parser/monitor/sample/clock.h"
#include "parser/monitor/sample/fields.h"

/* No index is printed, and the minor number is not one: GPUs count in order of appearance. */
static void open_device(struct smi_report *report, struct str bus_id, int64_t line)
{
    recorder_end_block(&report->recorder);
    report->index = recorder_index_of(&report->recorder, bus_id);
    report->device = recorder_begin(&report->recorder, report->index, line, report->time_ms);
    report->device_has_memory = false;
    report->in_mig_device = false;
    report->owner = OWNER_NONE;
}

/* A GPU's MIG devices come before its own figures, each with a heading of the same name. */
static void open_memory(struct smi_report *report, int64_t line)
{
    report->owner = report->in_mig_device ? OWNER_INSTANCE : OWNER_DEVICE;
    report->in_mig_device = false;
    if (report->owner == OWNER_INSTANCE)
        return;
    if (!report->device || report->device_has_memory) { /* no GPU line above, as after grep */
        report->index = NO_DEVICE;
        report->device = recorder_begin_unnamed(&report->recorder, line, report->time_ms);
    }
    report->device_has_memory = true;
    report->saw_memory = true;
}

static void read_device_figure(struct reading *device, enum report_key key, struct figure figure,
                               int64_t line)
{
    if (key == KEY_TOTAL) {
        device->capacity = figure;
    } else if (key == KEY_RESERVED) {
        device->driver_reserved = figure;
    } else if (key == KEY_USED) {
        device->used = figure;
        device->line = line;
    } else {
        device->free = figure;
    }
}

static void read_figure(struct smi_report *report, enum report_key key, struct str value,
                        int64_t line)
{
    struct figure figure = size_parse(value, 0);
    if (report->owner == OWNER_DEVICE) {
        read_device_figure(report->device, key, figure, line);
    } else if (report->owner == OWNER_INSTANCE && key == KEY_TOTAL) {
        report->instance.capacity = figure;
    } else if (report->owner == OWNER_INSTANCE && key == KEY_USED && report->device) {
        report->instance.used = figure;
        recorder_add_instance(&report->recorder, report->index, report->instance);
    }
    if (key == KEY_FREE)
        report->owner = OWNER_NONE;
}

static void read_process_field(struct smi_report *report, enum report_key key, struct str value,
                               int64_t line)
{
    struct recorder *recorder = &report->recorder;
    struct process *process = &report->process;
    if (key == KEY_PID) {
        *process = (struct process){.pid = field_number(value)};
        report->process_type = NULL;
    } else if (key == KEY_PROCESS_TYPE) {
        report->process_type = recorder_name(recorder, value);
    } else if (key == KEY_PROCESS_NAME) {
        process->name = recorder_name(recorder, value);
    } else if (key == KEY_PROCESS_PEAK) {
        recorder_add_ended(recorder, line, process->pid, size_parse(value, 0));
    } else if (process->pid > 0) {
        process->used = size_parse(value, 0);
        process->graphics = field_is_graphics(str_of(report->process_type), process->used);
        recorder_add_process(recorder, report->device ? report->index : NO_DEVICE, line,
                             report->time_ms, *process);
        process->pid = -1;
    }
}

void smi_report_add(struct smi_report *report, enum report_key key, struct str value, int64_t line)
{
    struct recorder *recorder = &report->recorder;
    switch (key) {
    case KEY_TIMESTAMP:
        report->time_ms = clock_find_ms(value);
        break;
    case KEY_DRIVER:
        recorder_set_driver(recorder, value, line);
        break;
    case KEY_GPU:
        open_device(report, value, line);
        break;
    case KEY_PRODUCT:
        if (report->device && !report->device->name)
            report->device->name = recorder_name(recorder, value);
        break;
    case KEY_DRIVER_MODEL:
        if (!recorder->os && (str_is(value, "WDDM") || str_is(value, "TCC")))
            recorder->os = "windows";
        break;
    case KEY_MIG_DEVICE:
        report->in_mig_device = true;
        report->instance = (struct instance){.id = -1};
        break;
    case KEY_INSTANCE_ID:
        report->instance.id = field_index(value);
        break;
    case KEY_MEMORY:
        open_memory(report, line);
        break;
    case KEY_OTHER_MEMORY:
        report->owner = OWNER_NONE;
        break;
    default:
        if (key <= KEY_FREE)
            read_figure(report, key, value, line);
        else
            read_process_field(report, key, value, line);
    }
}

void smi_report_finish(void *state, struct evidence *evidence)
{
    struct smi_report *report = state;
    if (report->device && !report->saw_memory)
        recorder_note_no_memory(&report->recorder, report->device->line);
    recorder_finish(&report->recorder, evidence);
}
