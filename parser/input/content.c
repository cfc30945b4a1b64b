/* Hands an input that is no longer wrapped to the parser of its format. */
#include "parser/format.h"
#include "parser/input/bytes/encoding.h"
#include "parser/input/bytes/limits.h"
#include "parser/input/bytes/readahead.h"
#include "parser/input/item.h"
#include "parser/log/container/config.h"
#include "parser/source/checkout.h"

struct watched_stream {
    struct stream stream;
    struct stream *source;
    const struct input_options *options;
    bool is_live;
};

static size_t fill_watched(struct stream *stream, char *out, size_t capacity)
{
    struct watched_stream *watched = (struct watched_stream *)stream;
    const struct input_options *options = watched->options;
    /* A live source ends by itself, with all that has arrived. */
    if (options->stop && *options->stop && !watched->is_live && !watched->source->ended) {
        stream_fail(stream, "interrupted; the rest was not read");
        return 0;
    }
    size_t got = stream_pull(stream, watched->source, out, capacity);
    if (options->on_progress)
        options->on_progress(options->progress_context, 0, got);
    return got;
}

struct parsing {
    const struct format *format;
    const struct rules *rules;
    struct stream *input;
    struct evidence *evidence;
    atomic_size_t *held_bytes; /* NULL: it can be opened again */
};

static void hold_script(const struct parsing *parsing)
{
    const size_t most_bytes = (size_t)SOURCE_MAX_FILE_KIB * 1024;
    struct evidence *evidence = parsing->evidence;
    struct str name = str_of(evidence->source);
    if (!parsing->held_bytes ||
        !(str_ends(name, ".py") || str_ends(name, ".yaml") || str_ends(name, ".yml")))
        return;
    struct str text = stream_peek(parsing->input, most_bytes + 1);
    if (text.len <= most_bytes &&
        atomic_fetch_add(parsing->held_bytes, text.len) + text.len <= SOURCE_MAX_HELD_BYTES)
        evidence->script = (struct str){arena_copy(&evidence->arena, text), text.len};
}

static void run_parser(void *argument)
{
    const struct parsing *parsing = argument;
    struct evidence *evidence = parsing->evidence;
    struct arena scratch = {0};
    struct str config = {0};
    if (parsing->format->kind == SOURCE_LOG && config_has_name(evidence->source)) {
        config = stream_peek(parsing->input, CONFIG_MAX_BYTES);
        config.ptr = arena_copy(&scratch, config);
    }
    hold_script(parsing);

    format_parse(parsing->format, parsing->rules, parsing->input, evidence);
    if (config.len && config.len < CONFIG_MAX_BYTES)
        config_read(parsing->rules, config, evidence);
    arena_free(&scratch);
}

static void parse(const struct item *item, const struct format *format, struct stream *stream)
{
    const struct input_options *options = item->reading->options;
    /* `ended` says that all of it is in memory already. */
    size_t spare_threads = stream->ended ? 0 : pool_worker_count(item->reading->pool) - 1;
    /* The threads of a log's parser take turns at reading and unpacking. */
    bool overlap = spare_threads && format->kind != SOURCE_LOG;
    struct stream *ahead = overlap ? readahead_open(stream) : NULL;
    struct stream *source = ahead ? ahead : stream;
    struct watched_stream watched = {{.fill = fill_watched}, source, options, item->is_live};
    struct stream *input = &watched.stream;
    input->spare_threads = spare_threads - overlap;
    struct evidence *evidence = evidence_new(item->source);
    evidence->least_peers = options->rank_in_name ? options->rank_in_name(item->source) : 0;
    evidence->is_on_disk = item->file && !item->in_archive && strcmp(item->source, "stdin") != 0;
    struct parsing parsing = {format, options->rules, input, evidence,
                              item->named || item->in_archive ? options->held_bytes : NULL};
    bool done = alloc_try(run_parser, &parsing);
    stream_close(&watched.stream);
    stream_close(ahead);
    if (!done)
        alloc_fail();
    found_evidence(item, evidence);
}

static void load_report(const struct item *item, struct stream *stream)
{
    enum { BLOCK_BYTES = 64 * 1024 };
    const size_t limit_bytes = (size_t)INPUT_MAX_REPORT_MIB * SIZE_MIB;
    struct buf json = {0};
    size_t got = 0;
    do {
        got = stream_read(stream, buf_reserve(&json, BLOCK_BYTES), BLOCK_BYTES);
        buf_resize(&json, json.len + got);
    } while (got > 0 && json.len <= limit_bytes);
    if (json.len > limit_bytes)
        stream_fail(stream, "a stored report larger than the limit of %d MiB",
                    INPUT_MAX_REPORT_MIB);
    if (stream->error[0]) {
        found_problem(item, "%s", stream->error);
        buf_free(&json);
    } else {
        found_report(item, json);
    }
}

static void read_empty(const struct item *item, const struct stream *stream)
{
    if (stream->error[0])
        found_unreadable(item, stream->error);
    else if (item->named)
        found_evidence(item, evidence_new(item->source));
    else
        found_nothing_to_read(item);
}

/* The snapshot reader also bids on other pickles, so as to refuse them by name. That helps a user
 * who named one; in a folder it is only a saved model. */
static bool is_other_pickle(const struct format *format, struct str head)
{
    return format->kind == SOURCE_TRACE && str_starts(head, "\x80") &&
           format->bid(head) < BID_CERTAIN;
}

static void read_decoded(const struct item *item, struct stream *stream)
{
    const struct input_options *options = item->reading->options;
    struct str head = stream_peek(stream, FORMAT_HEAD_BYTES);
    if (head.len == 0) {
        read_empty(item, stream);
        return;
    }
    bool is_report = options->is_report && options->is_report(head);
    bool quotes = !item->named && options->is_rendered_report && options->is_rendered_report(head);
    const struct format *format = is_report || quotes ? NULL : format_detect(stream);
    if (format && (item->named || !is_other_pickle(format, head)))
        parse(item, format, stream);
    else if (is_report && item->named)
        load_report(item, stream);
    else if (stream->error[0])
        found_unreadable(item, stream->error);
    else
        found_nothing_to_read(item);
}

/* --encoding is for logs. A profiler writes UTF-8 or binary, whatever the console does. */
static bool is_trace(struct stream *stream)
{
    const struct format *format = format_detect(stream);
    return format && format->kind == SOURCE_TRACE;
}

/* A log that was rotated by truncation goes on at its old offset, behind a hole. */
static bool skip_hole(struct stream *stream)
{
    static const char zeros[4096];
    bool found = false;
    for (; str_equal(stream_peek(stream, sizeof zeros), (struct str){zeros, sizeof zeros});
         found = true)
        stream_skip(stream, sizeof zeros);
    return found;
}

void read_content(const struct item *item, struct stream *stream)
{
    if (skip_hole(stream) && stream_peek(stream, 1).len == 0 && !stream->error[0]) {
        found_nothing_to_read(item);
        return;
    }
    const char *encoding = item->reading->options->encoding;
    bool wide_file = encoding_looks_wide(stream_peek(stream, FORMAT_HEAD_BYTES));
    bool wide_encoding = encoding && encoding_unit_bytes(encoding) > 1;
    if (wide_file && !wide_encoding) {
        found_unreadable(item, "the text is UTF-16: pass --encoding UTF-16");
    } else if (encoding && wide_file == wide_encoding && !is_trace(stream)) {
        struct stream *decoded = encoding_open(stream, encoding);
        read_decoded(item, decoded);
        stream_close(decoded);
    } else {
        read_decoded(item, stream);
    }
}
