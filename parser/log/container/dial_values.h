/* The settings in the first block of a log, in whatever form it prints them: a command line, a
 * Namespace, a dict, YAML, a table of "Words: value", or the output of pip freeze. */
#ifndef WHYOOM_PARSER_LOG_CONTAINER_DIAL_VALUES_H
#define WHYOOM_PARSER_LOG_CONTAINER_DIAL_VALUES_H

#include "parser/evidence/evidence.h"
#include "parser/log/scan/blocks.h"
#include "parser/log/text/lines.h"
#include "rules/loader/rules.h"

enum { DIALS_MAX_VALUES = 512, DIALS_IDLE_BITS = 10 };

/* The lines that hold no setting under one set of rules. It starts zeroed. */
struct dial_memory {
    struct idle_line {
        uint64_t template_hash;
        bool sets_opener;
        struct line_part opener; /* its last key, which may name a brace on a later line */
    } idle_lines[1 << DIALS_IDLE_BITS];
};

void dial_values_read(const struct rules *rules, const struct log_block *head,
                      struct dial_memory *memory, struct evidence *evidence);

#endif
