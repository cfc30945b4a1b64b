/* seff, `scontrol show job` and `kubectl describe pod`, for one job or for many. Each job's text is
 * read as a log, since a script may print it into its own, and rules/jobs.json knows the words. */
#include "base/search/regex.h"
#include "parser/job/job_formats.h"
#include "parser/job/pod.h"
#include "parser/log/log_formats.h"

#define OPENER                                                                                     \
    "(?:(?<scontrol>JobId=\\d+ )|(?<seff>Job ID: \\d+ *\\r?\\n(?=Array Job ID:|Cluster:))|Name: "  \
    "+\\S+ *\\r?\\n(?=Namespace:))"

static struct regex opener_at_start = {.pattern = "\\A" OPENER};

static enum bid bid_reports(struct str head)
{
    bool may_open = str_starts(head, "Job") || str_starts(head, "Name: ");
    return may_open && regex_test(&opener_at_start, head) ? BID_LIKELY : BID_NONE;
}

/* A requeued job prints the same opening line again. */
static struct str take_report(struct str *rest, struct str opener)
{
    static struct regex next_opener = {.pattern = "(?m)^" OPENER};
    struct match match = {.end = opener.len};
    bool found = true;
    do
        found = regex_find(&next_opener, *rest, match.end, &match);
    while (found && str_equal(match_group(&match, 0), opener));
    struct str report = str_slice(*rest, 0, found ? match.start : rest->len);
    *rest = str_from(*rest, report.len);
    return report;
}

static bool shows_a_log(const struct evidence *job)
{
    return job->steps >= 0 || job->series.count || job->devices.count ||
           evidence_setting(job, "job_error") ||
           (job->failures.count && job->failures.items[0]->memory == MEMORY_GPU);
}

static void read_report(struct table *table, struct evidence *job, const struct match *opener)
{
    struct table report = *table;
    report.rest = take_report(&table->rest, match_group(opener, 0));
    table->line += (int64_t)str_count(report.rest, '\n');
    struct stream *stream = stream_from_memory(report.rest, SIZE_MAX);
    job->lines = report.line;
    job->kind = SOURCE_LOG;
    log_parse_plain(table->rules, stream, job);
    stream_close(stream);
    const char *format = match_named(opener, "scontrol").len ? "scontrol"
                         : match_named(opener, "seff").len   ? "seff"
                                                             : NULL;
    if (!format)
        pod_read_description(&report, job);
    if (!format && job->steps < 0)
        job->series.count = 0; /* limits and requests are no readings */
    if (!shows_a_log(job)) {
        job->kind = SOURCE_JOB;
        job->format = format ? format : "kubectl describe";
    }
}

static void parse_reports(const struct rules *rules, struct stream *stream,
                          struct evidence *evidence)
{
    struct table table = {.rules = rules, .file = evidence, .format = "log"};
    evidence->format = table.format;
    if (!table_open(&table, stream)) {
        log_parse_plain(rules, stream, evidence);
        return;
    }
    struct match opener;
    for (struct evidence *job;
         regex_find(&opener_at_start, table.rest, 0, &opener) && (job = table_add_job(&table));)
        read_report(&table, job, &opener);
    table_close(&table, stream);
}

const struct format job_reports_format = {"job reports", SOURCE_LOG, bid_reports, parse_reports};
