#include "parser/job/rows.h"

#include "base/text.h"
#include "parser/log/text/clean.h"
#include "parser/log/text/limits.h"
#include "rules/loader/model.h"

static struct str table_start(struct str text)
{
    static struct regex preamble = {
        .pattern =
            "\\A(?:\\xEF\\xBB\\xBF)?(?:(?:[ \\t]*+|```\\w*+|"
            "(?:[^\\n]{0,120}[$#%>] )?(?:sacct|seff|scontrol|kubectl) [^\\n]*+)\\r?\\n){0,20}+"};
    struct match match;
    return regex_find(&preamble, text, 0, &match) ? str_from(text, match.end) : text;
}

/* A table that went through a terminal or a web page shows it from its first lines. */
static struct str tidy(struct str text, struct buf *copy)
{
    enum { OPENING_BYTES = 256, LONGEST_LINE_BYTES = 4096 };
    struct str opening = str_slice(text, 0, OPENING_BYTES);
    bool ends_lines_with_cr = text.len &&
                              !memchr(text.ptr, '\n', MIN(text.len, LONGEST_LINE_BYTES)) &&
                              str_has(str_slice(text, 0, LONGEST_LINE_BYTES), "\r");
    if (!ends_lines_with_cr && !str_has(opening, "\033") && !str_has(opening, "\xC2\xA0"))
        return text;
    buf_add(copy, text);
    for (size_t i = 0; ends_lines_with_cr && i < copy->len; i++)
        if (copy->ptr[i] == '\r')
            copy->ptr[i] = '\n';
    buf_resize(copy, clean_controls(copy->ptr, copy->len));
    return buf_str(copy);
}

struct str table_head(struct str head, struct buf *scratch)
{
    return table_start(tidy(head, scratch));
}

bool table_runs_into_log(struct str head)
{
    static struct regex log = {.pattern = "Traceback \\(|[Ee]rror: |out of memory"};
    return regex_test(&log, head);
}

bool table_open(struct table *table, struct stream *stream)
{
    const size_t limit_bytes = (size_t)TABLE_MAX_MIB * SIZE_MIB;
    struct str text = stream_peek(stream, limit_bytes + 1);
    if (text.len > limit_bytes)
        return false;
    text = tidy(text, &table->tidied);
    table->rest = table_start(text);
    table->line = (int64_t)str_count(str_slice(text, 0, text.len - table->rest.len), '\n');
    return true;
}

void table_close(struct table *table, struct stream *stream)
{
    buf_free(&table->tidied);
    stream_drain(stream);
}

bool table_open_or_refuse(struct table *table, struct stream *stream)
{
    bool fits = table_open(table, stream);
    if (!fits)
        evidence_problem(table->file, "a table of jobs larger than the limit of %d MiB",
                         TABLE_MAX_MIB);
    return fits;
}

bool table_next_line(struct table *table, struct str *line)
{
    if (table->rest.len == 0)
        return false;
    *line = str_cut(&table->rest, '\n');
    line->len -= str_ends(*line, "\r");
    table->line++;
    return true;
}

struct evidence *table_add_job(struct table *table)
{
    struct evidence *job = table->file;
    if (table->job_count == TABLE_MAX_JOBS) {
        evidence_problem(job, "more than %d jobs: the rest are left out", TABLE_MAX_JOBS);
        return NULL;
    }
    if (table->job_count++) {
        job = evidence_new(table->file->source);
        LIST_PUSH(&table->file->arena, table->file->rows, job);
        job->is_row = table->file->is_row = true;
    }
    job->kind = SOURCE_JOB;
    job->format = table->format;
    return job;
}

void job_state(const struct table *table, struct evidence *job, const char *fact, struct str value)
{
    if (value.len)
        evidence_set(job, fact, value, table->line);
}

void job_add_kill(const struct table *table, struct evidence *job, const char *wording_id,
                  struct str quote)
{
    if (job->failures.count)
        return;
    struct failure *failure = evidence_add_failure(job, table->line);
    failure->wording = rules_find(table->rules, SECTION_WORDINGS, wording_id);
    failure->kind = wording_id;
    failure->memory = MEMORY_HOST;
    failure->framework = failure->wording->framework;
    failure->message = arena_copy(&job->arena, text_clip(str_trim(quote), LOG_QUOTE_BYTES));
}
