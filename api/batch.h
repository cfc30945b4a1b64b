/* From inputs to a filled report: read, group into runs, diagnose. */
#ifndef WHYOOM_API_BATCH_H
#define WHYOOM_API_BATCH_H

#include <sys/stat.h>

#include "analyzers/runs/runs.h"
#include "parser/input/input.h"
#include "parser/source/checkout.h"
#include "report/store/report.h"

struct batch_options {
    LIST(struct named_input) inputs;
    struct input_options input; /* but for the tests of names and heads */
    enum grouping grouping;
    const char *baseline;
    LIST(const char *) good;
    struct source_options code; /* but for what is held */
    struct gate gate;
    bool redact;
};

/* What could not be read is among the report's problems. */
struct report *batch_run(const struct batch_options *options, struct pool *pool);

#endif
