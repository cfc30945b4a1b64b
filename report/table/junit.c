/* JUnit XML, a test case for each job: `failure` for memory and the gate, `error` for anything
 * else. */
#include "report/fleet/phrases.h"
#include "report/html/html.h"
#include "report/store/limits.h"
#include "report/table/tables.h"
#include "report/text/text_run.h"

struct suite {
    struct buf cases;
    size_t failures;
    size_t errors;
};

static void open_case(struct buf *out, const char *kind, const char *name)
{
    html_fill(out, "<testcase classname=\"whyoom.%s\" name=\"%s\">", kind, name);
}

static void write_verdict(struct buf *out, const char *tag, const char *type, const char *message,
                          const char *body)
{
    html_fill(out, "<%s type=\"%s\" message=\"%s\">%s</%s>", tag, type, message, body, tag);
}

static void write_crash(struct suite *suite, struct arena *arena, const struct record *run)
{
    struct buf text = {0};
    struct terminal terminal = {.out = &text, .arena = arena, .folder = str_of("")};
    text_run(&terminal, run, suite->failures > HTML_DETAILED_RUNS);
    write_verdict(&suite->cases, "failure", run->cause, run->headline, buf_str(&text).ptr);
    buf_free(&text);
}

static void write_job(struct suite *suite, const struct row *row)
{
    struct arena scratch = {0};
    const struct record *run = row->run;

    open_case(&suite->cases, "jobs", run_label(&scratch, run));
    suite->failures += row->group || row->breaches;
    if (row->group) {
        write_crash(suite, &scratch, run);
    } else if (row->breaches) {
        write_verdict(&suite->cases, "failure", "gate", row->breaches, row->breaches);
    } else if (run->failed || run->status == STATUS_UNREADABLE) {
        suite->errors++;
        write_verdict(&suite->cases, "error", result_id(run), run->headline, run->headline);
    }
    html_element(&suite->cases, "system-out",
                 row->unchecked
                     ? arena_printf(&scratch, "Not checked by the gate: %s", row->unchecked)
                 : run->status == STATUS_NO_OOM ? ""
                                                : run->headline);
    buf_puts(&suite->cases, "</testcase>\n");
    arena_free(&scratch);
}

/* U+FFFE and U+FFFF are valid UTF-8, and no characters of XML. */
static void replace_noncharacters(char *text)
{
    for (; (text = strstr(text, "\xEF\xBF")); text += 2)
        if (text[2] == '\xBE' || text[2] == '\xBF')
            text[2] = '\xBD';
}

void render_junit(struct overview *overview, struct buf *out)
{
    const struct report *report = overview->report;
    struct suite suite = {.errors = report->problems.count};
    size_t from = out->len;
    for (size_t i = 0; i < overview->rows.count; i++)
        write_job(&suite, &overview->rows.items[i]);
    for (size_t i = 0; i < report->problems.count; i++) {
        const struct problem *problem = &report->problems.items[i];
        open_case(&suite.cases, "inputs", problem->source);
        write_verdict(&suite.cases, "error", "unreadable", problem->message, problem->message);
        buf_puts(&suite.cases, "</testcase>\n");
    }
    const char *counts =
        arena_printf(&overview->arena, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
                     overview->rows.count + report->problems.count, suite.failures, suite.errors);
    buf_printf(out, JUNIT_OPENING "%s<testsuite name=\"whyoom\"%s", counts, counts);
    buf_add(out, buf_str(&suite.cases));
    buf_puts(out, "</testsuite>\n</testsuites>\n");
    replace_noncharacters(out->ptr + from);
    buf_free(&suite.cases);
}
