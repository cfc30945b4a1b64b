#include "parser/log/scan/blocks.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/search/regex.h"
#include "base/thread.h"
#include "parser/log/text/clean.h"
#include "parser/log/text/lines.h"

enum {
    MOST_HELPERS = 3, /* more would only wait */
    SLOT_COUNT = 6,
    READ_ALIGNMENT_BYTES = 64,
    BUFFER_BYTES = BLOCK_HEADROOM_BYTES + READ_ALIGNMENT_BYTES + LOG_LINE_BYTES + LOG_BLOCK_BYTES +
                   TEMPLATE_OVERREAD_BYTES,
    /* Most waits are over sooner than a sleeping thread can be woken. */
    YIELDS_BEFORE_SLEEP = 500,
    BLOCKS_BETWEEN_TUNINGS = 256,
    TUNING_SAMPLE_BYTES = 32 * 1024
};

/* What one thread searches blocks with. */
struct searcher {
    struct block_reader *reader;
    pthread_t thread;
    struct arena arena;
    struct literals *literals; /* its own, to tune to the text that it meets */
    struct line_filter *filter;
    size_t block_count; /* of this log */
};

struct slot {
    struct log_block block;
    char *buffer;
    enum { SLOT_FREE, SLOT_FILLING, SLOT_READY, SLOT_TAKEN } state;
    size_t turn;
};

struct block_worker {
    const struct triggers *triggers;
    struct literals *literals; /* never tuned, so any thread may use it */
    bool has_read_a_log;
    hit_list spare;
    struct searcher own;
    struct slot slots[SLOT_COUNT];
};

struct block_reader {
    struct block_worker *worker;
    block_taker *take;
    void *context;
    atomic_bool lists_idle_lines;
    atomic_bool pattern_gave_up; /* on whichever thread */
    struct searcher *helpers;
    size_t helper_count;

    /* These belong to the thread that is reading. */
    struct stream *stream;
    struct cleaner cleaner;
    struct buf unfinished_line;
    bool is_inside_line;

    pthread_mutex_t lock; /* guards what follows, and the slots' states */
    pthread_cond_t changed;
    atomic_size_t change_count;
    size_t read_count;
    size_t taken_count;
    bool is_reading;
    bool is_taking;
    bool has_ended;
    bool ran_short; /* of memory, so some block will never be ready */
};

static void read_block(struct block_reader *reader, char *room, struct log_block *block)
{
    struct str carried = buf_str(&reader->unfinished_line);
    /* Some processors copy a file four times slower to a place just past the start of a page. */
    block->text =
        room + (READ_ALIGNMENT_BYTES - (uintptr_t)(room + carried.len) % READ_ALIGNMENT_BYTES);
    memcpy(block->text, carried.ptr, carried.len);
    size_t got = stream_read(reader->stream, block->text + carried.len, LOG_BLOCK_BYTES);
    struct str raw = {block->text, carried.len + got};
    block->is_last = got < LOG_BLOCK_BYTES;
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

static void filter_block(struct searcher *searcher, struct log_block *block)
{
    const struct block_worker *worker = searcher->reader->worker;
    const struct triggers *triggers = worker->triggers;
    struct str text = {block->text, block->len};
    if (text.len > 2 * (size_t)TUNING_SAMPLE_BYTES &&
        searcher->block_count++ % BLOCKS_BETWEEN_TUNINGS == 0) {
        if (!searcher->literals)
            searcher->literals =
                literals_new(&searcher->arena, triggers->texts.items, triggers->texts.count);
        literals_tune(searcher->literals, str_from(text, text.len - TUNING_SAMPLE_BYTES));
    }
    if (!searcher->filter)
        searcher->filter = line_filter_new(triggers);
    block->found.lists_idle_lines = searcher->reader->lists_idle_lines;
    line_filter_search(searcher->filter, searcher->literals ? searcher->literals : worker->literals,
                       text, &block->found);
}

/* Most runs read one log of one block: there is nothing to gain by filtering that. */
static void prepare_block(struct searcher *searcher, struct slot *slot)
{
    struct block_worker *worker = searcher->reader->worker;
    struct log_block *block = &slot->block;
    bool is_lone = slot->turn == 0 && block->is_last && !worker->has_read_a_log;
    block->literals = worker->literals;
    block->len = clean_controls(block->text, block->len);
    struct str text = {block->text, block->len};
    memset(block->text + text.len, 0, TEMPLATE_OVERREAD_BYTES);
    if (!is_lone && !block->continues_line) {
        filter_block(searcher, block);
        return;
    }
    block->found.hits.count = block->found.lines.count = 0;
    if (is_lone)
        triggers_search(worker->triggers, worker->literals, text, 0, text.len, &worker->spare,
                        &block->found.hits);
    block->found.newlines = str_count(text, '\n');
}

/* The first in this state; NULL if there is none. A ready one counts only in its turn. */
static struct slot *find_slot(const struct block_reader *reader, unsigned state)
{
    for (struct slot *slot = reader->worker->slots; slot < reader->worker->slots + SLOT_COUNT;
         slot++)
        if (slot->state == state && (state != SLOT_READY || slot->turn == reader->taken_count))
            return slot;
    return NULL;
}

static void announce_change(struct block_reader *reader)
{
    reader->change_count++;
    pthread_cond_broadcast(&reader->changed);
}

static void *work(void *argument);

/* A helper that cannot be started is not missed. */
static void start_helpers(struct block_reader *reader)
{
    while (reader->helper_count < MIN(reader->stream->spare_threads, MOST_HELPERS)) {
        struct searcher *helper = &reader->helpers[reader->helper_count];
        *helper = (struct searcher){.reader = reader};
        if (!thread_start(&helper->thread, work, helper))
            return;
        reader->helper_count++;
    }
}

/* These three are called with the lock held, and let go of it while they work or wait. */
static void fill_slot(struct searcher *searcher, struct slot *slot)
{
    struct block_reader *reader = searcher->reader;
    slot->state = SLOT_FILLING;
    slot->turn = reader->read_count++;
    reader->is_reading = true;
    pthread_mutex_unlock(&reader->lock);
    if (!slot->buffer)
        slot->buffer = xmalloc(BUFFER_BYTES);
    read_block(reader, slot->buffer + BLOCK_HEADROOM_BYTES, &slot->block);
    pthread_mutex_lock(&reader->lock);
    reader->is_reading = false;
    reader->has_ended = slot->block.is_last;
    announce_change(reader);
    pthread_mutex_unlock(&reader->lock);
    if (slot->turn == 0 && !slot->block.is_last)
        start_helpers(reader);
    prepare_block(searcher, slot);
    pthread_mutex_lock(&reader->lock);
    slot->state = SLOT_READY;
}

static void take_slot(struct block_reader *reader, struct slot *slot)
{
    reader->is_taking = true;
    pthread_mutex_unlock(&reader->lock);
    reader->lists_idle_lines = reader->take(reader->context, &slot->block);
    pthread_mutex_lock(&reader->lock);
    struct slot *previous = find_slot(reader, SLOT_TAKEN);
    if (previous)
        previous->state = SLOT_FREE;
    slot->state = SLOT_TAKEN;
    reader->taken_count++;
    reader->is_taking = false;
    announce_change(reader);
}

static void wait_for_change(struct block_reader *reader)
{
    size_t seen = reader->change_count;
    pthread_mutex_unlock(&reader->lock);
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && reader->change_count == seen; i++)
        sched_yield();
    pthread_mutex_lock(&reader->lock);
    if (reader->change_count == seen)
        pthread_cond_wait(&reader->changed, &reader->lock);
}

static void work_on_blocks(void *argument)
{
    struct searcher *searcher = argument;
    struct block_reader *reader = searcher->reader;
    pthread_mutex_lock(&reader->lock);
    while (!reader->ran_short &&
           !(reader->has_ended && reader->taken_count == reader->read_count)) {
        struct slot *ready = reader->is_taking ? NULL : find_slot(reader, SLOT_READY);
        struct slot *empty =
            reader->is_reading || reader->has_ended ? NULL : find_slot(reader, SLOT_FREE);
        if (ready)
            take_slot(reader, ready);
        else if (empty)
            fill_slot(searcher, empty);
        else
            wait_for_change(reader);
    }
    pthread_mutex_unlock(&reader->lock);
    if (regex_take_gave_up())
        reader->pattern_gave_up = true;
}

static void *work(void *argument)
{
    struct searcher *searcher = argument;
    struct block_reader *reader = searcher->reader;
    if (!alloc_try(work_on_blocks, searcher)) {
        pthread_mutex_lock(&reader->lock);
        reader->ran_short = true;
        announce_change(reader);
        pthread_mutex_unlock(&reader->lock);
    }
    return NULL;
}

struct block_worker *block_worker_new(const struct triggers *triggers)
{
    struct block_worker *worker = xcalloc(1, sizeof *worker);
    worker->triggers = triggers;
    worker->literals =
        literals_new(&worker->own.arena, triggers->texts.items, triggers->texts.count);
    return worker;
}

static void empty_searcher(struct searcher *searcher)
{
    line_filter_free(searcher->filter);
    arena_free(&searcher->arena);
}

void block_worker_free(struct block_worker *worker)
{
    for (struct slot *slot = worker->slots; slot < worker->slots + SLOT_COUNT; slot++) {
        free(slot->buffer);
        free(slot->block.found.hits.items);
        free(slot->block.found.lines.items);
    }
    free(worker->spare.items);
    empty_searcher(&worker->own);
    free(worker);
}

void blocks_read(struct stream *stream, struct block_worker *worker, block_taker *take,
                 void *context)
{
    static const char mark[] = "\xEF\xBB\xBF";
    if (str_is(stream_peek(stream, strlen(mark)), mark))
        stream_skip(stream, strlen(mark));
    struct searcher helpers[MOST_HELPERS];
    struct block_reader reader = {.worker = worker,
                                  .helpers = helpers,
                                  .take = take,
                                  .context = context,
                                  .lists_idle_lines = true,
                                  .stream = stream};
    pthread_mutex_init(&reader.lock, NULL);
    pthread_cond_init(&reader.changed, NULL);
    for (size_t i = 0; i < SLOT_COUNT; i++)
        worker->slots[i].state = SLOT_FREE;
    worker->own.reader = &reader;
    worker->own.block_count = 0;
    work(&worker->own);
    for (size_t i = 0; i < reader.helper_count; i++) {
        pthread_join(helpers[i].thread, NULL);
        empty_searcher(&helpers[i]);
    }
    worker->own.reader = NULL;
    worker->has_read_a_log = true;
    pthread_cond_destroy(&reader.changed);
    pthread_mutex_destroy(&reader.lock);
    buf_free(&reader.unfinished_line);
    if (reader.pattern_gave_up)
        regex_set_gave_up();
    if (reader.ran_short)
        alloc_fail();
}
