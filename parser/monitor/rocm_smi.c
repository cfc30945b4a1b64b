/* rocm-smi: its concise table, its lines of one fact each, and the same facts as JSON or CSV. */
#include "base/search/regex.h"
#include "parser/monitor/dialects.h"
#include "parser/monitor/sample/fields.h"
#include "parser/monitor/sample/idle_lines.h"
#include "parser/monitor/sample/members.h"
#include "parser/monitor/sample/recorder.h"

enum form { FORM_NONE, FORM_CONCISE, FORM_JSON, FORM_CSV, FORM_PROCESSES };
enum fact { FACT_CAPACITY, FACT_USED, FACT_PERCENT, FACT_NAME, FACT_COUNT };

struct rocm {
    struct recorder recorder;
    enum form form;
    int card;                      /* whose JSON object is open */
    size_t csv_places[FACT_COUNT]; /* from 1; 0: absent */
    struct idle_lines idle_members;
};

static const struct tool tool = {"rocm-smi", "rocm-smi", "rocm-smi --showmeminfo vram"};

/* Keys match whole: "VIS_VRAM Total Memory (B)" is only the window that the CPU can see. */
static int fact_of(struct str key)
{
    static const char *const keys[FACT_COUNT] = {
        [FACT_CAPACITY] = "VRAM Total Memory (B)",
        [FACT_USED] = "VRAM Total Used Memory (B)",
        [FACT_PERCENT] = "GPU Memory Allocated (VRAM%)",
        [FACT_NAME] = "Card Series",
    };
    for (int fact = 0; fact < FACT_COUNT; fact++)
        if (str_is_nocase(str_trim(key), keys[fact]))
            return fact;
    return -1;
}

static bool has_fact(const struct reading *reading, int fact)
{
    return (fact == FACT_CAPACITY && known(reading->capacity)) ||
           (fact == FACT_USED && known(reading->used)) ||
           (fact == FACT_PERCENT && reading->has_percent);
}

/* Facts are grouped by topic, not by GPU: a sample ends where one comes a second time. */
static void add_fact(struct rocm *rocm, int index, int fact, struct str value, int64_t line)
{
    if (index < 0 || fact < 0)
        return;
    struct reading *reading = recorder_current(&rocm->recorder, index);
    if (!reading || has_fact(reading, fact))
        reading = recorder_begin(&rocm->recorder, index, line, 0);
    if (fact == FACT_CAPACITY) {
        reading->capacity = size_parse(value, 1);
    } else if (fact == FACT_USED) {
        reading->used = size_parse(value, 1);
        reading->line = line;
    } else if (fact == FACT_PERCENT) {
        reading->has_percent =
            str_to_double(str_trim(value), &reading->percent) && reading->percent <= 100;
    } else {
        reading->name = recorder_name(&rocm->recorder, value);
    }
}

/* GPU[0]   : VRAM Total Used Memory (B): 19853647872 */
static bool read_facts(struct rocm *rocm, struct str text, int64_t line)
{
    static struct regex fact = {
        .pattern = "GPU\\[(\\d+)\\]\\s*+:([^:]{1,80}+):\\s*+(\\d++(?!\\S)|.{0,99})"};
    struct match match = {0};
    if (!str_has(text, "["))
        return false;
    while (regex_find(&fact, text, match.end, &match))
        add_fact(rocm, field_index(match_group(&match, 1)), fact_of(match_group(&match, 2)),
                 match_group(&match, 3), line);
    return match.end > 0;
}

static int card_index(struct str word)
{
    return str_starts(word, "card") ? field_index(str_from(word, 4)) : -1;
}

/* {"card0": {"VRAM Total Memory (B)": "12868124672", ...}, "system": {...}}
 * False if it names no card and no fact. */
static bool read_json(struct rocm *rocm, struct str text, int64_t line)
{
    bool tells = false;
    for (struct member member; members_next(&text, &member);) {
        int fact = fact_of(member.key);
        tells |= fact >= 0 || str_starts(member.key, "card");
        if (member.value.len == 0 && card_index(member.key) >= 0)
            rocm->card = card_index(member.key);
        else
            add_fact(rocm, rocm->card, fact, member.value, line);
    }
    return tells;
}

/* device,VRAM Total Memory (B),VRAM Total Used Memory (B) */
static void read_csv_header(struct rocm *rocm, struct str text)
{
    for (int fact = 0; fact < FACT_COUNT; fact++)
        rocm->csv_places[fact] = 0;
    for (size_t place = 1; text.len; place++) {
        int fact = fact_of(str_cut(&text, ','));
        if (fact >= 0)
            rocm->csv_places[fact] = place;
    }
}

/* card0,68702699520,10960896 */
static bool read_csv_row(struct rocm *rocm, struct str text, int64_t line)
{
    int index = card_index(str_trim(str_cut(&text, ',')));
    for (size_t place = 2; text.len; place++) {
        struct str cell = str_cut(&text, ',');
        for (int fact = 0; fact < FACT_COUNT; fact++)
            if (rocm->csv_places[fact] == place)
                add_fact(rocm, index, fact, cell, line);
    }
    return index >= 0;
}

/* GPU  Temp   AvgPwr  SCLK    MCLK     Fan  Perf  PwrCap  VRAM%  GPU%      the middle varies
 * 0    31.0c  43.0W   800Mhz  1600Mhz  0%   auto  300.0W   97%   100% */
static bool read_concise_row(struct rocm *rocm, struct str text, int64_t line)
{
    static struct regex row = {.pattern = "^\\s*+(\\d+)\\s.*\\s(\\d+)%\\s+(?:\\d+%|N/A)\\s*$"};
    static struct regex second_row = {.pattern = "\\((?:Edge|Junction|DID|Mem,)|^\\s+0x\\w+\\s*$"};
    struct match match;
    if (!regex_find(&row, text, 0, &match))
        return regex_test(&second_row, text);
    add_fact(rocm, field_index(match_group(&match, 1)), FACT_PERCENT, match_group(&match, 2), line);
    return true;
}

/* PID    PROCESS NAME   GPU(s)  VRAM USED     SDMA USED   CU OCCUPANCY     --showpids
 * 1372   python3        1       19783208960   0           UNKNOWN          GPU(s) is a count */
static bool read_process(struct rocm *rocm, struct str text, int64_t line)
{
    static struct regex row = {
        .pattern = "^\\s*+(\\d+)\\s+(\\S.{0,40}?)\\s+\\d+\\s+(\\d+)\\s+\\w+\\s+\\w+\\s*$"};
    struct match match;
    if (!regex_find(&row, text, 0, &match))
        return false;
    recorder_add_process(
        &rocm->recorder, NO_DEVICE, line, 0,
        (struct process){.pid = field_number(match_group(&match, 1)),
                         .name = recorder_name(&rocm->recorder, match_group(&match, 2)),
                         .used = size_parse(match_group(&match, 3), 1)});
    return true;
}

static bool read_opening(struct rocm *rocm, struct str text, int64_t line)
{
    static struct regex card = {.pattern = "\"card\\d+\"\\s*:"};
    if (str_has(text, "card") && regex_test(&card, text)) {
        rocm->form = FORM_JSON;
        read_json(rocm, text, line);
    } else if (str_starts(str_trim(text), "device,")) {
        rocm->form = FORM_CSV;
        read_csv_header(rocm, text);
    } else if (str_has(text, "VRAM%") && str_ends(str_trim(text), "GPU%")) {
        rocm->form = FORM_CONCISE;
    } else if (str_has(text, "PROCESS NAME") && str_has(text, "VRAM USED")) {
        rocm->form = FORM_PROCESSES;
        recorder_begin(&rocm->recorder, NO_DEVICE, line, 0);
    } else {
        return false;
    }
    return true;
}

static bool read_body(struct rocm *rocm, const struct line *whole)
{
    struct str text = whole->text;
    int64_t line = whole->number;
    switch (rocm->form) {
    case FORM_CONCISE:
        return str_starts(str_trim(text), "====") || read_concise_row(rocm, text, line);
    case FORM_JSON:
        if (!members_continue(text))
            return false;
        if (!read_json(rocm, text, line))
            idle_lines_add(&rocm->idle_members, whole);
        return true;
    case FORM_CSV:
        return read_csv_row(rocm, text, line);
    case FORM_PROCESSES:
        return read_process(rocm, text, line);
    default:
        return false;
    }
}

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    struct rocm *rocm = state;
    if (rocm->form == FORM_JSON && idle_lines_have(&rocm->idle_members, line))
        return true;
    recorder_use(&rocm->recorder, evidence, &tool);
    if (read_facts(rocm, line->raw, line->number) || read_opening(rocm, line->text, line->number) ||
        read_body(rocm, line))
        return true;
    rocm->form = FORM_NONE;
    return false;
}

static const char *const literals[] = {"VRAM%  GPU%",  "VRAM% GPU%", "VRAM Total ",
                                       "(VRAM%)",      "\"card0\"",  "\"card1\"",
                                       "Card Series:", "SDMA USED",  NULL};

const struct dialect rocm_smi_dialect = {
    .literals = literals,
    .state_bytes = sizeof(struct rocm),
    .read_line = read_line,
    .finish = recorder_finish,
    .is_monitor = true,
};
