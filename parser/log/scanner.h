/* Reads a log in one pass: finds literals and counters first, and looks only at the lines with one.
 */
#ifndef WHYOOM_PARSER_LOG_SCANNER_H
#define WHYOOM_PARSER_LOG_SCANNER_H

#include "parser/evidence/evidence.h"
#include "parser/input/bytes/stream.h"
#include "rules/loader/rules.h"

/* With `reads_dials`, the settings in its first block too: see dial_values.h. */
void log_scan(const struct rules *rules, struct stream *stream, bool reads_dials,
              struct evidence *evidence);

#endif
