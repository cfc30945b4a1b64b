/* Cuts a log into blocks of whole lines, cleans each, finds its triggers, and hands it on.
 *
 * Several threads share a long log. Each hands on the next block if that is ready, and else reads
 * and prepares another. So the taker runs on any thread, but on one at a time, and gets the same
 * blocks in order for any number. */
#ifndef WHYOOM_PARSER_LOG_SCAN_BLOCKS_H
#define WHYOOM_PARSER_LOG_SCAN_BLOCKS_H

#include "parser/input/bytes/stream.h"
#include "parser/log/scan/line_filter.h"
#include "parser/log/text/limits.h"

enum { BLOCK_HEADROOM_BYTES = LOG_HISTORY_BYTES + LOG_LOOKAHEAD_BYTES };

/* The taker may write to the text, and to BLOCK_HEADROOM_BYTES before it. The text stays until the
 * taker has returned from the next block. */
struct log_block {
    char *text;
    size_t len;
    struct triggers_found found;
    const struct literals *literals; /* to search it with */
    bool continues_line; /* so a literal may lie across its start: it has not been searched */
    bool is_last;
};

/* Returns whether it wants most lines, even those without a hit. */
typedef bool block_taker(void *context, struct log_block *block);

/* The calling thread's buffers, search and filter, which serve log after log. */
struct block_worker *block_worker_new(const struct triggers *triggers);
void block_worker_free(struct block_worker *worker);

void blocks_read(struct stream *stream, struct block_worker *worker, block_taker *take,
                 void *context);

#endif
