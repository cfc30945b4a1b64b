/* sacct, in any choice of columns: aligned under dashes, or with -P; with -n, by the look of its
 * cells.
 *
 *   JobID           JobName      State ExitCode     MaxRSS
 *   ------------ ---------- ---------- -------- ----------
 *   4711_3       finetune-+ OUT_OF_ME+    0:125
 *   4711_3.bat+       batch OUT_OF_ME+    0:125  67012344K */
#include "base/search/regex.h"
#include "parser/job/job_formats.h"
#include "parser/job/rows.h"

enum { MOST_COLUMNS = 256 };

enum field {
    ID,
    RAW_ID,
    NAME,
    USER,
    NODE,
    START,
    TIME,
    RESOURCES,
    NODES,
    CPUS,
    OUTPUT,
    ERRORS,
    STATE,
    MEMORY,
    PEAK,
    FIELD_COUNT
};

static const struct {
    const char *headings; /* a long one is cut with no mark */
    const char *fact;
} fields[FIELD_COUNT] = {
    [ID] = {"JobID", "job_id"},
    [RAW_ID] = {"JobIDRaw", "job_raw_id"},
    [NAME] = {"JobName", "job_name"},
    [USER] = {"User", "job_user"},
    [NODE] = {"NodeList", "job_node"},
    [START] = {"Start", "job_started"},
    [TIME] = {"Elapsed|ElapsedRaw", "job_time"},
    [RESOURCES] = {"AllocTRES|ReqTRES", "job_resources"},
    [NODES] = {"NNodes|AllocNodes", "job_nodes"},
    [CPUS] = {"AllocCPUS|NCPUS", "job_cpus"},
    [OUTPUT] = {"StdOut", "job_output"},
    [ERRORS] = {"StdErr", "job_errors"},
    [STATE] = {"State", "job_state"},
    [MEMORY] = {"ReqMem", NULL},
    [PEAK] = {"MaxRSS", NULL},
};

struct sacct {
    struct table table;
    char delimiter;    /* '\0': aligned */
    struct str dashes; /* empty unless it is aligned under a heading */
    bool has_heading;
    int field_of[MOST_COLUMNS]; /* -1: not wanted */
    struct evidence *job;
    struct str job_id;
    int64_t peak_bytes;
};

#define STATES                                                                                     \
    "(?:COMPLETED|FAILED|TIMEOUT|NODE_FAIL|OUT_OF_ME|CANCELLED|PREEMPTED|RUNNING|PENDING|"         \
    "REQUEUED)"

static bool is_heading(struct str line)
{
    static struct regex heading = {.pattern = "^(?=.*\\bJobID(?:Raw)?\\b)(?=.*\\b(?:State|Elapsed|"
                                              "MaxRSS|ExitCode)\\b)[\\w |,;\\t]+\\r?$"};
    return str_has(line, "JobID") && regex_test(&heading, line);
}

static enum bid bid_sacct(struct str head)
{
    static struct regex bare_row = {.pattern = "^ *[1-9]\\d*(?:_\\d+)?(?=[ |]).*[ |]" STATES
                                               ".*[ |]\\d+:\\d+(?:[ |\\r]|$)"};
    struct str rest = head;
    struct str first = str_cut(&rest, '\n');
    bool opens = is_heading(first) || (str_has(first, ":") && is_digit(str_trim(first).ptr[0]) &&
                                       regex_test(&bare_row, first));
    return opens && !table_runs_into_log(rest) ? BID_CERTAIN : BID_NONE;
}

/* Cells may be empty or hold blanks, so aligned ones are cut where the dashes are. */
static size_t cut_cells(const struct sacct *sacct, struct str line, struct str *cells)
{
    size_t count = 0;
    for (struct str rest = sacct->dashes.len ? sacct->dashes : line;
         rest.len && count < MOST_COLUMNS; count++) {
        cells[count] = sacct->delimiter ? str_cut(&rest, sacct->delimiter) : str_word(&rest);
        if (sacct->dashes.len) {
            size_t from = sacct->dashes.len - rest.len - cells[count].len;
            cells[count] = str_slice(line, from, from + cells[count].len);
        }
        cells[count] = str_trim(cells[count]);
    }
    return count;
}

static void read_heading(struct sacct *sacct, struct str line)
{
    struct str cells[MOST_COLUMNS];
    sacct->dashes = str_of("");
    if (str_starts(str_trim(sacct->table.rest), "--"))
        table_next_line(&sacct->table, &sacct->dashes);
    size_t count = cut_cells(sacct, line, cells);
    for (size_t i = 0; i < MOST_COLUMNS; i++) {
        sacct->field_of[i] = -1;
        for (int field = 0; i < count && field < FIELD_COUNT; field++)
            if (str_choice(cells[i], fields[field].headings) >= 0)
                sacct->field_of[i] = field;
    }
    sacct->has_heading = true;
}

static int field_by_look(struct str cell, size_t column)
{
    static struct regex state = {.pattern = "^" STATES};
    return column == 0                ? ID
           : regex_test(&state, cell) ? STATE
           : str_has(cell, "cpu=")    ? RESOURCES
                                      : -1;
}

/* Up to Slurm 20.11 it ends in n, for a node, or c, for a CPU. */
static void state_memory(struct sacct *sacct, struct str size)
{
    const char *fact = str_ends(size, "n")   ? "job_node_memory"
                       : str_ends(size, "c") ? "job_cpu_memory"
                                             : "job_memory";
    size.len -= str_ends(size, "n") || str_ends(size, "c");
    job_state(&sacct->table, sacct->job, fact, size);
}

static void open_job(struct sacct *sacct, struct str *values)
{
    bool is_waiting = str_has(values[ID], "[") || str_starts(values[STATE], "PENDING");
    sacct->job = is_waiting ? NULL : table_add_job(&sacct->table);
    sacct->job_id = values[ID];
    sacct->peak_bytes = 0;
    if (!sacct->job)
        return;
    if (!str_ends(values[ID], "+")) /* 4711+0 is the first part of a mixed job */
        values[ID] = str_cut(&values[ID], '+');
    for (int field = 0; field < FIELD_COUNT; field++)
        if (fields[field].fact && str_choice(values[field], "None assigned|Unknown|None") < 0)
            job_state(&sacct->table, sacct->job, fields[field].fact, values[field]);
    state_memory(sacct, values[MEMORY]);
}

static bool is_step(const struct sacct *sacct, const struct str *values)
{
    struct str id = values[ID];
    bool is_cut = str_ends(id, "+");
    if (str_has(id, ".") || (str_has(id, "+") && !is_cut && !str_ends(id, "+0")))
        return true;
    id.len -= is_cut;
    return is_cut && str_equal(id, str_slice(sacct->job_id, 0, id.len)) &&
           (sacct->job_id.len == id.len || str_choice(values[NAME], "batch|extern") >= 0);
}

/* Slurm may mark the step that only stands by, though the job went well. */
static bool shows_kill(const struct sacct *sacct, const struct str *values)
{
    const struct setting *state = evidence_setting(sacct->job, "job_state");
    bool is_bystander =
        str_has(values[ID], ".e") && state && str_is(str_of(state->value), "COMPLETED");
    return str_starts(values[STATE], "OUT_OF_ME") && !is_bystander;
}

static void read_row(struct sacct *sacct, struct str line)
{
    struct str cells[MOST_COLUMNS];
    struct str values[FIELD_COUNT] = {0};
    size_t count = cut_cells(sacct, line, cells);
    for (size_t i = 0; i < count; i++) {
        int field = sacct->has_heading ? sacct->field_of[i] : field_by_look(cells[i], i);
        if (field >= 0 && values[field].len == 0)
            values[field] = cells[i];
    }
    values[ID] = values[ID].len ? values[ID] : values[RAW_ID];
    if (values[ID].len == 0 || !is_digit(values[ID].ptr[0]))
        return;
    if (!is_step(sacct, values) || sacct->table.job_count == 0)
        open_job(sacct, values);
    if (!sacct->job)
        return;
    struct figure peak = size_parse(values[PEAK], 1);
    if (peak.bytes > sacct->peak_bytes) {
        sacct->peak_bytes = peak.bytes;
        job_state(&sacct->table, sacct->job, "job_memory_peak", values[PEAK]);
    }
    if (shows_kill(sacct, values))
        job_add_kill(&sacct->table, sacct->job, "slurm-oom", line);
}

static char delimiter_of(struct str line)
{
    for (const char *mark = is_heading(line) ? "|,;\t" : "|"; *mark; mark++)
        if (str_count(line, *mark))
            return *mark;
    return '\0';
}

static void parse_sacct(const struct rules *rules, struct stream *stream, struct evidence *evidence)
{
    struct sacct sacct = {.table = {.rules = rules, .file = evidence, .format = sacct_format.name}};
    if (!table_open_or_refuse(&sacct.table, stream))
        return;
    struct str line = sacct.table.rest;
    sacct.delimiter = delimiter_of(str_cut(&line, '\n'));
    while (table_next_line(&sacct.table, &line)) {
        if (is_heading(line))
            read_heading(&sacct, line);
        else
            read_row(&sacct, line);
    }
    evidence->lines = sacct.table.line;
    table_close(&sacct.table, stream);
}

const struct format sacct_format = {"sacct", SOURCE_JOB, bid_sacct, parse_sacct};
