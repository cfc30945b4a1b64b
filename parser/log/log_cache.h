/* What a thread keeps from one log to the next. Making it costs more than reading a small log, and
 * a folder's logs print the same few lines. Nothing in it may change what is read from a log, since
 * which thread meets which is a matter of chance. */
#ifndef WHYOOM_PARSER_LOG_LOG_CACHE_H
#define WHYOOM_PARSER_LOG_LOG_CACHE_H

#include "parser/log/container/dial_values.h"
#include "parser/log/recipe.h"

struct log_cache {
    size_t rules_edition;
    struct arena arena;
    struct triggers triggers;
    struct block_worker *worker;
    struct recipes recipes; /* of logs of one block */
    struct dial_memory dials;
    struct triggers_found found; /* empty lists, which a reader takes and gives back */
};

/* The calling thread's, or a new one. It is lost if memory runs out before it is put back, and
 * freed when the thread ends. */
struct log_cache *log_cache_take(const struct rules *rules);
void log_cache_put_back(struct log_cache *cache);

#endif
