#include "parser/monitor/nvidia/smi_cells.h"

#include "base/search/regex.h"
#include "parser/monitor/sample/clock.h"
#include "parser/monitor/sample/fields.h"

/* Pieces of patterns that allow for a line break (\v, see cells.h) at any point. */
#define NUMBER "\\d (?:\\v?\\d)*"
#define NOT_AVAILABLE "N\\v?/\\v?A"
#define MEBIBYTES NUMBER "\\s? M\\v?(?:i\\v?)?B"
#define ID "(?:" NUMBER "|" NOT_AVAILABLE ")"

enum { LONGEST_MEMORY_BYTES = 40 }; /* "100% 1048576MiB / 1048576MiB", wrapped */

static int64_t group_number(const struct match *match, int number)
{
    struct cell room;
    return field_number(cell_squeeze(&room, match_group(match, number)));
}

static int group_index(const struct match *match, int number)
{
    struct cell room;
    return field_index(cell_squeeze(&room, match_group(match, number)));
}

static struct figure group_size(const struct match *match, int number)
{
    struct cell room;
    return field_size(cell_squeeze(&room, match_group(match, number)), 0, false);
}

static const char *group_name(struct smi_cells *table, const struct match *match, int number)
{
    struct cell room;
    return recorder_name(&table->recorder, cell_words(&room, match_group(match, number)));
}

/* Tue Oct 29 19:01:23 2024 | NVIDIA-SMI 550.54.15   Driver Version: 550.54.15   CUDA Version: 12.4
 *                          | NVIDIA-SMI 610.62      KMD Version: 610.62   CUDA UMD Version: 13.3 */
static bool read_banner(struct smi_cells *table, struct str squeezed)
{
    static struct regex banner = {.pattern = "NVIDIA-SMI\\d[^:]*+(?::([\\d.]+))?"};
    struct match match;
    if (!regex_find(&banner, squeezed, 0, &match))
        return false;
    recorder_end_block(&table->recorder);
    recorder_flush(&table->recorder);
    recorder_set_driver(&table->recorder, match_group(&match, 1), table->line);
    struct cell room;
    table->time_ms = clock_find_ms(cell_words(&room, cell_text(&table->before)));
    table->box = BOX_DEVICES;
    table->device = NULL;
    return true;
}

static bool read_heading(struct smi_cells *table, struct str squeezed)
{
    if (str_ends(squeezed, "Disp.A"))
        table->box = BOX_DEVICES;
    else if (str_starts(squeezed, "MIGdevices:"))
        table->box = BOX_MIG;
    else if (str_starts(squeezed, "Processes:") || str_starts(squeezed, "Computeprocesses:"))
        table->box = BOX_PROCESSES;
    else
        return str_ends(squeezed, "Memory-Usage") || str_starts(squeezed, "Norunning");
    table->device = NULL;
    return true;
}

/*    0  NVIDIA L40S          On  |   00000000:4A:00.0 Off
 *    0. Tesla M2090              | 0000:02:00.0  Off            before driver 304
 *    0  Orin (nvgpu)         N/A | N/A              N/A         Jetson */
static bool read_device(struct smi_cells *table, struct str squeezed)
{
    static struct regex bus = {.pattern = "^(?: [\\dA-Fx*]{4,8} : [\\dA-Fx*]{2} : [\\dA-Fx*]{2} \\."
                                          "   | N/AN/A$ )",
                               .options = REGEX_SPACED | REGEX_NOCASE};
    static struct regex device = {
        .pattern = "(?s) ^(" NUMBER ") \\v?\\.? \\s ([A-Za-z].*?) (?: \\s (?: O\\v?n | O\\v?f\\v?f"
                   "|" NOT_AVAILABLE "| (W\\v?D\\v?D\\v?M | T\\v?C\\v?C | M\\v?C\\v?D\\v?M) ))?$",
        .options = REGEX_SPACED};
    struct match match;
    if (!regex_test(&bus, squeezed) || !regex_find(&device, cell_text(&table->before), 0, &match))
        return false;
    int index = group_index(&match, 1);
    if (index < 0)
        return false;
    /* The same GPU again, with no banner between: the time is that of an earlier sample. */
    if (recorder_current(&table->recorder, index))
        table->time_ms = 0;
    table->box = BOX_DEVICES;
    table->device = recorder_begin(&table->recorder, index, table->line, table->time_ms);
    table->device->name = group_name(table, &match, 2);
    if (match_group(&match, 3).len)
        table->recorder.os = "windows";
    return true;
}

/*  0    2   0   0  |   11091MiB / 40448MiB       GPU, GPU instance, compute instance, MIG device
 *                  |       0MiB / 24739MiB       BAR1, which is no memory */
static void read_instance(struct smi_cells *table, struct figure used, struct figure capacity)
{
    static struct regex ids = {.pattern = "^(" NUMBER ") \\s (" NUMBER ") \\s" ID "\\s" ID "$",
                               .options = REGEX_SPACED};
    struct match match;
    if (regex_find(&ids, cell_text(&table->before), 0, &match))
        recorder_add_instance(&table->recorder, group_index(&match, 1),
                              (struct instance){group_index(&match, 2), capacity, used});
}

/* N/A   53C    P0    305W /  350W |   11948MiB /  46068MiB
 *  30%  41 C   P0     Off /  Off  |  17%   42MB /  255MB         the oldest drivers */
static bool read_memory(struct smi_cells *table, struct str squeezed)
{
    static struct regex pair = {.pattern = "^(?:\\d+%)?(\\d+Mi?B)/(\\d+Mi?B)$"};
    static struct regex sensors = {.pattern = "\\dC\\sP\\d"};
    struct match match;
    if (!regex_find(&pair, squeezed, 0, &match))
        return false;
    struct figure used = group_size(&match, 1);
    struct figure capacity = group_size(&match, 2);
    struct reading *device = table->device;
    if (table->box == BOX_MIG && !regex_test(&sensors, cell_text(&table->before))) {
        read_instance(table, used, capacity);
        return true;
    }
    if (!device && !regex_test(&sensors, cell_text(&table->before)))
        return false;
    if (!device) /* no device row above, as grep leaves it */
        device = recorder_begin_unnamed(&table->recorder, table->line, 0);
    device->line = table->line;
    device->used = used;
    device->capacity = capacity;
    table->device = NULL;
    return true;
}

/* A GPU that shares the host's RAM, such as GB10 or Orin, has no figure of its own. */
static bool read_unified(struct smi_cells *table, struct str squeezed)
{
    if (!table->device || !str_is(squeezed, "NotSupported"))
        return false;
    table->device->unified = true;
    table->device = NULL;
    return true;
}

/*    0   N/A  N/A   3794277      C   python        11942MiB      GPU, GI, CI, PID, type
 *    0      3665      C   python                    2065MiB      before driver 450
 *    0      3665  python                            2065MiB      before driver 346 */
static bool read_process(struct smi_cells *table, struct str text)
{
    static struct regex row = {
        .pattern = "(?s) ^(" NUMBER ") \\v?\\.? \\s (?:" ID "\\s" ID "\\s)? (" NUMBER ") \\s"
                   "(?: ([CGM] (?:\\v?\\+\\v?[CG])*) \\s | (?=\\D) ) (?: (.*?) \\s )??"
                   "(" MEBIBYTES "|" NOT_AVAILABLE ")$",
        .options = REGEX_SPACED};
    struct match match;
    if (!regex_find(&row, text, 0, &match))
        return false;
    struct cell room;
    struct str type = cell_squeeze(&room, match_group(&match, 3));
    int index = group_index(&match, 1);
    /* Without a type, the row could be any table's: amd-smi's ends in N/A too. */
    bool is_ours = type.len || (table->box == BOX_PROCESSES && known(group_size(&match, 5)));
    if (index < 0 || !is_ours)
        return false;
    struct process process = {.pid = group_number(&match, 2),
                              .name = group_name(table, &match, 4),
                              .used = group_size(&match, 5)};
    process.graphics = field_is_graphics(type, process.used);
    recorder_end_block(&table->recorder);
    /* With no table around them, as in a loop over grep, rows follow each other without end. */
    const struct reading *device = recorder_current(&table->recorder, index);
    if (device && !device->name && !known(device->used) &&
        recorder_lists(&table->recorder, index, process.pid))
        recorder_begin(&table->recorder, index, table->line, 0);
    recorder_add_process(&table->recorder, index, table->line, 0, process);
    return true;
}

/* Most cells are of no kind, and a few of their bytes spare them the patterns. */
static bool read_text(struct smi_cells *table, struct str text)
{
    char first = text.ptr[0];
    char last = text.ptr[text.len - 1];
    bool has_figure = is_digit(first) && (last == 'B' || last == 'A');
    bool may_be_memory = has_figure && last == 'B' && text.len < LONGEST_MEMORY_BYTES;
    struct cell room;
    if ((may_be_memory && read_memory(table, cell_squeeze(&room, text))) ||
        (has_figure && read_process(table, text)))
        return true;
    bool has_colon = memchr(text.ptr, ':', text.len);
    bool may_open_with_no = first == 'N' && !str_starts(text, "N/");
    bool may_be_banner = memchr(text.ptr, 'V', text.len) && memchr(text.ptr, 'S', text.len);
    if (!has_colon && !may_open_with_no && last != 'A' && last != 'e' && !may_be_banner)
        return false;
    struct str squeezed = cell_squeeze(&room, text);
    return ((has_colon || str_is(squeezed, "N/AN/A")) && read_device(table, squeezed)) ||
           read_unified(table, squeezed) || read_heading(table, squeezed) ||
           (str_has(squeezed, "-SMI") && read_banner(table, squeezed));
}

bool smi_cells_read(struct smi_cells *table, const struct cell *cell)
{
    struct str text = cell_text(cell);
    bool is_known = text.len && read_text(table, text);
    cell_copy(&table->before, cell);
    return is_known;
}
