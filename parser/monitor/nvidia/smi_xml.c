/* nvidia-smi -q -x. Tags are searched for, not parsed as a tree: a loop writes many documents into
 * one file, the last of them often cut short, and a log holds them among other text.
 *
 * <gpu id="00000000:01:00.0">
 *     <fb_memory_usage>
 *         <total>15360 MiB</total> */
#include "base/search/regex.h"
#include "parser/monitor/nvidia/nvidia_dialects.h"
#include "parser/monitor/nvidia/smi_report.h"

static const struct tool tool = {"nvidia-smi", "nvidia-smi XML", "nvidia-smi -q -x"};

static const char *const tag_names[KEY_COUNT] = {
    [KEY_TIMESTAMP] = "timestamp",
    [KEY_DRIVER] = "driver_version",
    [KEY_GPU] = "gpu",
    [KEY_PRODUCT] = "product_name",
    [KEY_DRIVER_MODEL] = "current_dm",
    [KEY_MIG_DEVICE] = "mig_device",
    [KEY_INSTANCE_ID] = "gpu_instance_id",
    [KEY_MEMORY] = "fb_memory_usage",
    [KEY_OTHER_MEMORY] = "bar1_memory_usage",
    [KEY_TOTAL] = "total",
    [KEY_RESERVED] = "reserved",
    [KEY_USED] = "used",
    [KEY_FREE] = "free",
    [KEY_PID] = "pid",
    [KEY_PROCESS_TYPE] = "type",
    [KEY_PROCESS_NAME] = "process_name",
    [KEY_PROCESS_USED] = "used_memory",
    [KEY_PROCESS_PEAK] = "max_memory_usage",
};

/* Returns whether a line of its template may hold a key: <bar1_memory_usage> has a digit. */
static bool read_elements(struct smi_report *report, const struct line *line)
{
    /* The value is the id of a <gpu>, or the text up to the next tag. */
    static struct regex element = {.pattern =
                                       "<(\\w++)(?|\\s+id\\s*=\\s*[\"']([^\"'<>]*)|>([^<]*+))"};
    bool may_tell = false;
    for (struct match match = {0}; regex_find(&element, line->text, match.end, &match);) {
        int key = str_index(match_group(&match, 1), tag_names, KEY_COUNT);
        if (key >= 0)
            smi_report_add(report, (enum report_key)key, str_trim(match_group(&match, 2)),
                           line->number);
        may_tell |= key >= 0 || str_starts(match_group(&match, 1), "bar");
    }
    return may_tell;
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    struct smi_report *report = state;
    recorder_use(&report->recorder, evidence, &tool);
    if (idle_lines_have(&report->idle_lines, line))
        return true;
    bool may_tell = read_elements(report, line);
    /* An empty list has its "None" on a line of its own. */
    struct str text = str_trim(line->text);
    bool goes_on =
        str_ends(text, ">") || str_has(text, "</") || str_is(text, "None") || str_is(text, "N/A");
    if (goes_on && !may_tell)
        idle_lines_add(&report->idle_lines, line);
    return goes_on;
}

static const char *const literals[] = {"<nvidia_smi_log", "<gpu id=", "<fb_memory_usage",
                                       "<process_info", NULL};

const struct dialect smi_xml_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct smi_report),
    .read_line = read_line,
    .finish = smi_report_finish,
    .is_monitor = true,
};
