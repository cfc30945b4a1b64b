#include "parser/log/scan/blocks.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/thread.h"
#include "parser/log/text/clean.h"
#include "parser/log/text/lines.h"

enum {
    MOST_HELPERS = 3, /* more would only wait for their turn */
    BUFFER_BYTES =
        BLOCK_HEADROOM_BYTES + LOG_LINE_BYTES + LOG_BLOCK_BYTES + TEMPLATE_OVERREAD_BYTES,
    /* Most waits are over sooner than a sleeping thread can be woken. */
    YIELDS_BEFORE_SLEEP = 500,
    BLOCKS_BETWEEN_TUNINGS = 64,
    TUNING_SAMPLE_BYTES = 32 * 1024
};

struct block_worker {
    const struct triggers *triggers;
    struct block_reader *reader;
    pthread_t thread;
    struct arena arena;
    struct literals *literals; /* its own, to tune to the text that it meets */
    struct line_filter *filter;
    char *buffers[2]; /* used in turn */
    struct hits spare;
    struct log_block block;
    size_t block_count; /* of this log */
};

struct block_reader {
    block_taker *take;
    void *context;

    pthread_mutex_t reading; /* guards what follows */
    struct stream *stream;
    struct cleaner cleaner;
    struct buf unfinished_line;
    bool is_inside_line;
    size_t read_count;
    bool has_ended;

    pthread_mutex_t turn_lock; /* guards what follows */
    pthread_cond_t turn_passed;
    atomic_size_t taken_count;
    atomic_bool ran_short; /* of memory, so some turn will never come */
};

static void read_block(struct block_reader *reader, struct log_block *block)
{
    struct str carried = buf_str(&reader->unfinished_line);
    memcpy(block->text, carried.ptr, carried.len);
    size_t got = stream_read(reader->stream, block->text + carried.len, LOG_BLOCK_BYTES);
    struct str raw = {block->text, carried.len + got};
    reader->has_ended = block->is_last = got < LOG_BLOCK_BYTES;
    size_t whole = line_start(raw, raw.len);
    if (block->is_last || raw.len - whole > LOG_LINE_BYTES)
        whole = raw.len;
    buf_resize(&reader->unfinished_line, 0);
    buf_add(&reader->unfinished_line, str_from(raw, whole));
    block->len = clean_records(&reader->cleaner, block->text, whole);
    block->continues_line = reader->is_inside_line;
    if (block->len)
        reader->is_inside_line = !is_line_break(block->text[block->len - 1]);
}

/* Most runs read one log of one block: there is nothing to gain by filtering that. */
static void prepare_block(struct block_worker *worker, struct log_block *block, bool opens_log)
{
    bool is_first = opens_log && !worker->literals;
    const struct triggers *triggers = worker->triggers;
    if (!worker->literals)
        block->literals = worker->literals =
            literals_new(&worker->arena, triggers->texts.items, triggers->texts.count);
    block->len = clean_controls(block->text, block->len);
    struct str text = {block->text, block->len};
    memset(block->text + text.len, 0, TEMPLATE_OVERREAD_BYTES);
    if (text.len > 2 * (size_t)TUNING_SAMPLE_BYTES &&
        worker->block_count % BLOCKS_BETWEEN_TUNINGS == 0)
        literals_tune(worker->literals, str_from(text, text.len - TUNING_SAMPLE_BYTES));
    if (is_first || block->continues_line) {
        block->found.hits.list.count = block->found.lines.count = 0;
        if (is_first)
            triggers_search(triggers, worker->literals, text, 0, text.len, &worker->spare,
                            &block->found.hits);
        block->found.newlines = str_count(text, '\n');
        return;
    }
    if (!worker->filter)
        worker->filter = line_filter_new(triggers);
    block->found.lists_idle_lines |= opens_log;
    line_filter_search(worker->filter, worker->literals, text, &block->found);
}

static void hand_on_in_turn(struct block_reader *reader, struct log_block *block, size_t turn)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && reader->taken_count != turn; i++)
        sched_yield();
    pthread_mutex_lock(&reader->turn_lock);
    while (reader->taken_count != turn && !reader->ran_short)
        pthread_cond_wait(&reader->turn_passed, &reader->turn_lock);
    pthread_mutex_unlock(&reader->turn_lock);
    if (reader->ran_short)
        alloc_fail();
    reader->take(reader->context, block);
    pthread_mutex_lock(&reader->turn_lock);
    reader->taken_count++;
    pthread_mutex_unlock(&reader->turn_lock);
    pthread_cond_broadcast(&reader->turn_passed);
}

static void lock_eagerly(pthread_mutex_t *lock)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (pthread_mutex_trylock(lock) == 0)
            return;
        sched_yield();
    }
    pthread_mutex_lock(lock);
}

/* False when there is none after it. */
static bool work_on_one_block(struct block_worker *worker)
{
    struct block_reader *reader = worker->reader;
    struct log_block *block = &worker->block;
    char **buffer = &worker->buffers[worker->block_count % COUNT_OF(worker->buffers)];
    if (!*buffer)
        *buffer = xmalloc(BUFFER_BYTES);
    block->text = *buffer + BLOCK_HEADROOM_BYTES;
    lock_eagerly(&reader->reading);
    size_t turn = reader->read_count++;
    bool has_block = !reader->has_ended;
    alloc_holding(&reader->reading);
    if (has_block)
        read_block(reader, block);
    alloc_holding(NULL);
    pthread_mutex_unlock(&reader->reading);
    if (!has_block)
        return false;
    prepare_block(worker, block, turn == 0);
    hand_on_in_turn(reader, block, turn);
    worker->block_count++;
    return !block->is_last;
}

static void work_on_blocks(void *worker)
{
    while (work_on_one_block(worker))
        continue;
}

static void *work(void *worker)
{
    struct block_reader *reader = ((struct block_worker *)worker)->reader;
    if (!alloc_try(work_on_blocks, worker)) {
        pthread_mutex_lock(&reader->turn_lock);
        reader->ran_short = true;
        pthread_mutex_unlock(&reader->turn_lock);
        pthread_cond_broadcast(&reader->turn_passed);
    }
    return NULL;
}

struct block_worker *block_worker_new(const struct triggers *triggers)
{
    struct block_worker *worker = xcalloc(1, sizeof *worker);
    worker->triggers = triggers;
    return worker;
}

static void empty_worker(struct block_worker *worker)
{
    free(worker->spare.list.items);
    free(worker->buffers[0]);
    free(worker->buffers[1]);
    free(worker->block.found.hits.list.items);
    free(worker->block.found.lines.items);
    line_filter_free(worker->filter);
    arena_free(&worker->arena);
}

void block_worker_free(struct block_worker *worker)
{
    empty_worker(worker);
    free(worker);
}

/* A helper that cannot be started is not missed. */
static void work_together(struct block_worker *own, size_t helper_count)
{
    struct block_worker helpers[MOST_HELPERS];
    size_t started = 0;
    for (; started < MIN(helper_count, MOST_HELPERS); started++) {
        helpers[started] = (struct block_worker){.triggers = own->triggers, .reader = own->reader};
        if (!thread_start(&helpers[started].thread, work, &helpers[started]))
            break;
    }
    work(own);
    for (size_t i = 0; i < started; i++)
        pthread_join(helpers[i].thread, NULL);
    for (size_t i = 0; i < started; i++)
        empty_worker(&helpers[i]);
}

void blocks_read(struct stream *stream, struct block_worker *worker, block_taker *take,
                 void *context)
{
    static const char mark[] = "\xEF\xBB\xBF";
    if (str_is(stream_peek(stream, strlen(mark)), mark))
        stream_skip(stream, strlen(mark));
    struct block_reader reader = {.take = take, .context = context, .stream = stream};
    pthread_mutex_init(&reader.reading, NULL);
    pthread_mutex_init(&reader.turn_lock, NULL);
    pthread_cond_init(&reader.turn_passed, NULL);
    worker->reader = &reader;
    worker->block_count = 0;
    if (work_on_one_block(worker))
        work_together(worker, stream->spare_threads);
    worker->reader = NULL;
    pthread_cond_destroy(&reader.turn_passed);
    pthread_mutex_destroy(&reader.turn_lock);
    pthread_mutex_destroy(&reader.reading);
    buf_free(&reader.unfinished_line);
    if (reader.ran_short)
        alloc_fail();
}
