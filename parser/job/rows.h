/* What the readers of schedulers' tables share. Each job of a table gets evidence of its own, whose
 * settings are the facts `job_*`. */
#ifndef WHYOOM_PARSER_JOB_ROWS_H
#define WHYOOM_PARSER_JOB_ROWS_H

#include "parser/evidence/file_format.h"

enum { TABLE_MAX_MIB = 64, TABLE_MAX_JOBS = 200000 };

struct table {
    const struct rules *rules;
    struct evidence *file; /* it serves for the first job */
    const char *format;
    struct buf tidied; /* empty unless the text needed it */
    struct str rest;
    int64_t line; /* the latest that was taken */
    size_t job_count;
};

/* The head as table_open would have it: without colour codes and no-break spaces, and
 * past a byte order mark, blank lines, a code fence and the command as it was typed. */
struct str table_head(struct str head, struct buf *scratch);
/* Whether a log was pasted after the table, so that it is better read as one. */
bool table_runs_into_log(struct str head);

/* False, with nothing consumed, if the input is over the limit. */
bool table_open(struct table *table, struct stream *stream);
/* The same, but such input is refused. */
bool table_open_or_refuse(struct table *table, struct stream *stream);
void table_close(struct table *table, struct stream *stream);
/* Without its line end. False at the end. */
bool table_next_line(struct table *table, struct str *line);

/* NULL, with a problem, past the limit. */
struct evidence *table_add_job(struct table *table);
/* An empty value states nothing. */
void job_state(const struct table *table, struct evidence *job, const char *fact, struct str value);
/* The kill that the wording of this id reports. */
void job_add_kill(const struct table *table, struct evidence *job, const char *wording_id,
                  struct str quote);

#endif
