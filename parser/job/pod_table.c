/* `kubectl get pods`. Cells are cut at the headings, since some hold blanks.
 *
 *   NAME      READY   STATUS             RESTARTS      AGE   IP         NODE
 *   embed-0   0/1     CrashLoopBackOff   4 (51s ago)   22m   10.0.2.8   node04 */
#include "base/search/regex.h"
#include "parser/job/job_formats.h"
#include "parser/job/rows.h"

static bool is_heading(struct str text)
{
    static struct regex heading = {.pattern = "\\A(?:NAMESPACE +)?NAME +READY +STATUS +RESTARTS"};
    return str_starts(text, "NAME") && regex_test(&heading, text);
}

static enum bid bid_pods(struct str head)
{
    bool is_alone = is_heading(head) && !table_runs_into_log(head) && !str_has(head, "\nName: ");
    return is_alone ? BID_CERTAIN : BID_NONE;
}

/* The title includes the blanks after it. */
static struct str cell_under(struct str heading, const char *title, struct str line)
{
    struct str rest = str_from(line, str_find(heading, title));
    return str_word(&rest);
}

static void read_row(struct table *table, struct str heading, struct str line)
{
    struct str name = cell_under(heading, "NAME ", line);
    struct str status = cell_under(heading, "STATUS ", line);
    struct str node = cell_under(heading, "NODE  ", line);
    bool is_row = str_has(cell_under(heading, "READY ", line), "/");
    struct evidence *job = is_row && !str_is(status, "Pending") ? table_add_job(table) : NULL;
    if (!job)
        return;
    job_state(table, job, "job_pod", path_tail(name, 1));
    job_state(table, job, "job_node", str_starts(node, "<") ? str_of("") : node);
    job_state(table, job, "job_state", status);
    if (str_ends(status, "OOMKilled"))
        job_add_kill(table, job, "kubernetes-oom", line);
}

static void parse_pods(const struct rules *rules, struct stream *stream, struct evidence *evidence)
{
    struct table table = {.rules = rules, .file = evidence, .format = pod_table_format.name};
    struct str heading = {0};
    if (!table_open_or_refuse(&table, stream))
        return;
    for (struct str line; table_next_line(&table, &line);) {
        if (is_heading(line))
            heading = line;
        else
            read_row(&table, heading, line);
    }
    evidence->lines = table.line;
    table_close(&table, stream);
}

const struct format pod_table_format = {"kubectl get", SOURCE_JOB, bid_pods, parse_pods};
