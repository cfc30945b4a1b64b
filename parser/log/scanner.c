#include "parser/log/scanner.h"

#include "parser/log/line_reader.h"
#include "parser/log/message/ending.h"
#include "parser/log/text/limits.h"
#include "parser/log/text/template.h"
#include "parser/log/text/unwrap.h"

struct scanner {
    struct line_reader reader;
    template_function *find_templates;
    size_t next_hit;
    size_t next_known;
    size_t awake_lines; /* of this block: those that were wanted even without a hit */
    int64_t first_time_ms;
    struct dial_memory *dials; /* NULL: they have been read, or are not wanted */
};

static size_t wrap_width_near(struct str text, size_t offset)
{
    enum { SAMPLE_BYTES = 8192 };
    return unwrap_width(str_slice(text, offset - MIN(offset, SAMPLE_BYTES), offset + SAMPLE_BYTES));
}

/* Only text near a failure is tested for wrapping: there a wrong join costs least, and a missed one
 * most. */
static bool unwrap_near_failure(struct log_window *window)
{
    enum { APART_BYTES = 16384 };
    size_t first = SIZE_MAX;
    size_t last = 0;
    for (size_t i = 0; i < window->found.hits.count; i++) {
        struct hit hit = window->found.hits.items[i];
        if (window->triggers->list.items[hit.id].kind == TRIGGER_FAILURE) {
            first = MIN(first, hit.offset);
            last = hit.offset;
        }
    }
    struct str text = window_text(window);
    size_t width = first <= last ? wrap_width_near(text, first) : 0;
    if (width == 0 && first < last && last - first > APART_BYTES)
        width = wrap_width_near(text, last);
    if (width == 0)
        return false;
    unwrap_lines(window->bytes, window->cursor, width);
    unwrap_lines(window->bytes + window->cursor, text.len - window->cursor, width);
    return true;
}

/* A line too long to take whole is cut at a space. */
static size_t piece_end(struct str text, size_t start, size_t known_unbroken_to)
{
    enum { SPACE_WITHIN_BYTES = 1024 };
    size_t most = start + LOG_LINE_BYTES;
    size_t end = line_end(str_slice(text, 0, most), MIN(known_unbroken_to, most));
    for (size_t at = end; end == most && at > most - SPACE_WITHIN_BYTES; at--)
        if (str_ends(str_slice(text, 0, at), " "))
            return at;
    return end;
}

static inline void take_hits(struct scanner *scanner, struct picked_line *line)
{
    static const struct hit no_hits[1];
    const struct log_window *window = &scanner->reader.window;
    const hit_list *hits = &window->found.hits;
    size_t first = scanner->next_hit;
    for (; scanner->next_hit < hits->count; scanner->next_hit++) {
        struct hit hit = hits->items[scanner->next_hit];
        if (hit.offset >= line->end)
            break;
        if (window->triggers->list.items[hit.id].has_digits)
            line->digit_hits_hash =
                template_mix(line->digit_hits_hash,
                             (uint64_t)hit.id << 32 | (uint32_t)(hit.offset - line->start));
    }
    size_t count = scanner->next_hit - first;
    line->hits = (struct hit_range){count ? &hits->items[first] : no_hits, count};
}

NOT_INLINE static void read_repeated_rows(struct scanner *scanner)
{
    struct log_window *window = &scanner->reader.window;
    const struct triggers_found *found = &window->found;
    size_t limit = window->limit;
    if (scanner->next_hit < found->hits.count)
        limit = MIN(limit, found->hits.items[scanner->next_hit].offset);
    const struct known_line *first = &found->lines.items[scanner->next_known - 1];
    const struct known_line *last =
        dialect_reader_read_repeats(&scanner->reader.dialects, window, first, limit);
    scanner->next_known += (size_t)(last - first);
    scanner->awake_lines += (size_t)(last - first);
    window_pass_line(window, last->offset + last->len, window_number_of(window, last));
}

static inline void read_known_line(struct scanner *scanner)
{
    struct log_window *window = &scanner->reader.window;
    const struct known_line *known = &window->found.lines.items[scanner->next_known++];
    struct picked_line line = {known->offset, known->offset + known->len,
                               window_number_of(window, known),
                               .template_hash = known->template_hash, .follows_template = true};
    if (!known->has_unlisted_hits)
        take_hits(scanner, &line);
    bool is_wanted =
        known->has_unlisted_hits || line.hits.count || line_reader_awake(&scanner->reader);
    if (is_wanted && line_reader_read(&scanner->reader, &line))
        read_repeated_rows(scanner);
    else
        window_pass_line(window, line.end, line.number);
}

static void find_template(const struct scanner *scanner, struct picked_line *line)
{
    uint32_t end = (uint32_t)line->end;
    scanner->find_templates(scanner->reader.window.bytes, (uint32_t)line->start, &end, 1,
                            &line->template_hash);
    /* In a short log, a recipe pays only for a line that the filter has seen before. */
    line->follows_template =
        !scanner->reader.recipes.span_logs && line->end - line->start <= TEMPLATE_LONGEST_BYTES;
}

NOT_INLINE static void read_line_at(struct scanner *scanner, size_t target)
{
    struct log_window *window = &scanner->reader.window;
    struct str text = window_text(window);
    struct picked_line line = {.start = window->cursor};
    if (target > line.start)
        line.start += line_start(str_from(text, line.start), target - line.start);
    line.end = piece_end(text, line.start, target);
    take_hits(scanner, &line);
    line.number = window_line_number(window, line.start);
    if (line.end > line.start) {
        find_template(scanner, &line);
        line_reader_read(&scanner->reader, &line);
    }
    window_pass_line(window, line.end, line.number);
}

static void read_next_line(struct scanner *scanner)
{
    const struct log_window *window = &scanner->reader.window;
    const struct triggers_found *found = &window->found;
    bool is_awake = line_reader_awake(&scanner->reader);
    size_t target = is_awake ? window->cursor : window->limit;
    scanner->awake_lines += is_awake;
    if (scanner->next_hit < found->hits.count)
        target = MIN(target, found->hits.items[scanner->next_hit].offset);
    /* One byte before a line can only be a break. */
    if (scanner->next_known < found->lines.count &&
        found->lines.items[scanner->next_known].offset <= target + 1)
        read_known_line(scanner);
    else
        read_line_at(scanner, target);
}

static void read_ending(struct scanner *scanner)
{
    struct line_reader *reader = &scanner->reader;
    struct log_window *window = &reader->window;
    struct str text = window_text(window);
    reader->evidence->lines =
        window_line_number(window, text.len) - (text.len == 0 || str_ends(text, "\n"));
    if (reader->attempts.current.raised)
        ending_state_error(reader->evidence, text, reader->outcomes.finish_line);
    if (reader->evidence->failures.count)
        ending_state_time(
            reader->evidence,
            window->dropped_bytes ? scanner->first_time_ms : ending_first_time_ms(text), text);
}

static bool read_block(void *context, struct log_block *block)
{
    struct scanner *scanner = context;
    struct log_window *window = &scanner->reader.window;
    if (scanner->dials)
        dial_values_read(scanner->reader.rules, block, scanner->dials, scanner->reader.evidence);
    scanner->dials = NULL;
    if (!block->is_last && scanner->reader.recipes.span_logs)
        scanner->reader.recipes = recipes_new(&scanner->reader.scratch, false);
    window_advance(window, block);
    if (unwrap_near_failure(window))
        window_search_again(window);
    scanner->next_hit = scanner->next_known = scanner->awake_lines = 0;
    while (window->cursor < window->limit)
        read_next_line(scanner);
    progress_keep_quote(&scanner->reader.attempts.progress);
    if (!window->at_end && window->dropped_bytes == 0)
        scanner->first_time_ms = ending_first_time_ms(window_text(window));
    if (window->at_end)
        read_ending(scanner);

    return scanner->awake_lines > block->found.newlines / 4;
}

void log_scan(const struct rules *rules, struct stream *stream, bool reads_dials,
              struct evidence *evidence)
{
    struct log_cache *cache = log_cache_take(rules);
    struct scanner scanner = {.find_templates = templates_fastest(),
                              .dials = reads_dials ? &cache->dials : NULL};
    struct arena_room room;
    line_reader_open(&scanner.reader, rules, cache, &room, evidence);
    blocks_read(stream, cache->worker, read_block, &scanner);
    line_reader_close(&scanner.reader);
    log_cache_put_back(cache);
}
