/* The text of nvidia-smi -q. Keys are searched for, so indentation and line breaks may be lost.
 *
 * GPU 00000000:08:00.0
 *     FB Memory Usage
 *         Total                             : 24564 MiB
 *         Used                              : 2136 MiB
 *     Processes
 *         Process ID                        : 21180
 *             Used GPU Memory               : 2296 MiB */
#include "base/search/regex.h"
#include "parser/monitor/nvidia/nvidia_dialects.h"
#include "parser/monitor/nvidia/smi_report.h"

static const struct tool tool = {"nvidia-smi", "nvidia-smi -q", "nvidia-smi -q -d MEMORY,PIDS"};

static const char *const key_names[KEY_COUNT] = {
    [KEY_TIMESTAMP] = "Timestamp",
    [KEY_DRIVER] = "Driver Version",
    [KEY_GPU] = "GPU",
    [KEY_PRODUCT] = "Product Name",
    [KEY_DRIVER_MODEL] = "Current",
    [KEY_MIG_DEVICE] = "MIG Device",
    [KEY_INSTANCE_ID] = "GPU Instance ID",
    [KEY_MEMORY] = "FB Memory Usage",
    [KEY_OTHER_MEMORY] = "BAR1 Memory",
    [KEY_TOTAL] = "Total",
    [KEY_RESERVED] = "Reserved",
    [KEY_USED] = "Used",
    [KEY_FREE] = "Free",
    [KEY_PID] = "Process ID",
    [KEY_PROCESS_TYPE] = "Type",
    [KEY_PROCESS_NAME] = "Name",
    [KEY_PROCESS_USED] = "Used GPU Memory",
    [KEY_PROCESS_PEAK] = "Max memory usage",
};

/* Each branch gives the key as group 1 and its value as group 2. */
static struct regex entry = {
    .pattern = "(?<!\\S)(?|(FB Memory Usage|BAR1 Memory|MIG Device\\b)"
               "|(GPU) ([[:xdigit:]]{4,8}:[[:xdigit:]]{1,2}:[[:xdigit:]]{1,2}\\.\\d)"
               "|(Total|Reserved|Used|Free|Used GPU Memory|Max memory usage)"
               "\\s++:\\s*+(\\d+ Mi?B|N/A|Not \\w+|Insufficient)"
               "|(Driver Version|Current|GPU Instance ID|Process ID|Type)\\s++:\\s*+(\\S+)"
               "|(?<!Latest )(Timestamp)\\s++:\\s*+(.{0,23}\\d)"
               "|(Product Name|Name)\\s++: ?((?:(?! Product Brand| Used GPU Memory).)*+))"};

/* A heading is a few words that start with a capital, and a pair has a space before its colon. */
static bool is_report_line(struct str text)
{
    static struct regex shape = {.pattern = "^\\s*+(?:=+NVSMI LOG|\\w[\\w ./()+-]{0,80}\\s:(?: |$)"
                                            "|[A-Zv](?:[A-Za-z ()/]|(?<=[A-Z])\\d){2,48}$)"};
    return regex_test(&shape, text);
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    /* The kernel and the driver's errors name GPUs by bus id too, but never alone on a line. */
    static struct regex mention = {.pattern = "GPU 0000\\S*+(?<=:)|\\S GPU 0000\\S*+\\s*$"};
    static struct regex telling_digit = {.pattern = "GPU \\d|BAR\\d Memory"};
    struct smi_report *report = state;
    recorder_use(&report->recorder, evidence, &tool);
    if (idle_lines_have(&report->idle_lines, line))
        return true;
    if (regex_test(&mention, line->text))
        return false;
    struct match match = {0};
    while (regex_find(&entry, line->text, match.end, &match)) {
        int key = str_index(match_group(&match, 1), key_names, KEY_COUNT);
        smi_report_add(report, (enum report_key)key, match_group(&match, 2), line->number);
    }
    if (match.end > 0)
        return true;
    bool goes_on = is_report_line(line->text);
    if (goes_on && !regex_test(&telling_digit, line->text))
        idle_lines_add(&report->idle_lines, line);
    return goes_on;
}

static const char *const literals[] = {
    "NVSMI LOG", "Attached GPUs", "GPU 00000000:", "FB Memory Usage", "Process ID  ", NULL};

const struct dialect smi_query_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct smi_report),
    .read_line = read_line,
    .finish = smi_report_finish,
    .is_monitor = true,
};
