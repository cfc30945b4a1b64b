/* What schedulers say of their jobs. */
#ifndef WHYOOM_PARSER_JOB_JOB_FORMATS_H
#define WHYOOM_PARSER_JOB_JOB_FORMATS_H

#include "parser/evidence/file_format.h"

extern const struct format sacct_format;
extern const struct format job_reports_format;
extern const struct format pod_table_format;
extern const struct format pod_json_format;

/* Ends with NULL. They bid on what table_head leaves. */
extern const struct format *const job_formats[];

#endif
