#include "parser/log/message/message.h"

#include <string.h>

#include "base/text.h"
#include "parser/log/message/message_parts.h"
#include "parser/log/message/passage.h"
#include "parser/log/text/limits.h"
#include "parser/log/text/lines.h"
#include "parser/log/text/prefix.h"

enum {
    NEARBY_BYTES = 512, /* literals this close may belong to one message */
    LEAD_IN_BYTES = 48, /* a literal, such as the error's class, may precede the pattern by this */
    FIELD_GAP_BYTES = 240, /* the most between one part of a message and the next */
    MOST_CANDIDATES = 32,
    EVERYDAY_MISSES = 256,
    LONGEST_MATCH_BYTES = 1024 /* of a wording with that many */
};

struct candidate {
    const struct wording *wording;
    size_t order;
    struct match match;
};

static struct str line_around(struct str text, size_t offset)
{
    size_t from = offset - MIN(offset, LOG_QUOTE_BYTES);
    struct str near = str_slice(text, from, offset + LOG_QUOTE_BYTES);
    return str_slice(near, line_start(near, offset - from), line_end(near, offset - from));
}

static void note_absence(const struct message_reader *reader, const struct passage *passage,
                         const struct candidate *candidate)
{
    struct wording_misses *misses = &reader->misses[candidate->order];
    if (++misses->count < EVERYDAY_MISSES || passage->len <= LONGEST_MATCH_BYTES)
        return;
    misses->writer = passage->writer;
    misses->absent_until =
        reader->bytes_before + passage->offsets[passage->len - LONGEST_MATCH_BYTES];
}

static bool are_known_absent(const struct message_reader *reader, const struct hit *hit,
                             const struct candidate *candidates, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct wording_misses *misses = &reader->misses[candidates[i].order];
        if (reader->bytes_before + hit->offset >= misses->absent_until ||
            misses->writer != passage_writer(reader->text, hit->offset))
            return false;
    }
    return true;
}

static bool match_at_focus(const struct message_reader *reader, const struct passage *passage,
                           struct candidate *candidate)
{
    const struct wording *wording = candidate->wording;
    struct match *match = &candidate->match;
    size_t from = 0;
    while (regex_find(wording->pattern, passage_text(passage), from, match)) {
        if (match->end > MAX(passage->focus, match->start))
            return match->start <= passage->focus + LEAD_IN_BYTES;
        from = MAX(match->end, from + 1);
    }
    if (from == 0 && reader->misses)
        note_absence(reader, passage, candidate);
    return false;
}

static bool fits_line(const struct wording *wording, struct str line)
{
    return !wording->line_pattern || regex_test(wording->line_pattern, prefix_peel(line).text);
}

/* Of the hits from this one up to an offset. */
static size_t gather_candidates(const struct message_reader *reader, const struct hit *hit,
                                size_t last_offset, struct candidate *candidates)
{
    const struct hit *end = reader->hits.items + reader->hits.count;
    size_t count = 0;
    for (const struct hit *near = hit; near < end && near->offset <= last_offset; near++) {
        const struct trigger *trigger = &reader->triggers->list.items[near->id];
        size_t at = 0;
        while (at < count && candidates[at].order != trigger->owner)
            at++;
        if (trigger->kind >= TRIGGER_WORDING && at == count && count < MOST_CANDIDATES) {
            candidates[count].order = trigger->owner;
            candidates[count++].wording = rules_at(reader->rules, SECTION_WORDINGS, trigger->owner);
        }
    }
    return count;
}

/* Of two that overlap the longer says more, and on a tie the later rule is the site's own. */
static bool is_better(const struct candidate *a, const struct candidate *b)
{
    if (a->match.end <= b->match.start || b->match.end <= a->match.start)
        return a->match.start < b->match.start;
    size_t a_len = a->match.end - a->match.start;
    size_t b_len = b->match.end - b->match.start;
    return a_len != b_len ? a_len > b_len : a->order > b->order;
}

/* Reads the optional parts, and returns where the last of them ends. */
static size_t read_fields(const struct candidate *best, struct arena *scratch,
                          struct failure *stated)
{
    const struct wording *wording = best->wording;
    struct str text = best->match.subject;
    struct match match;
    if (wording->fields.count && regex_find(wording->pattern, text, best->match.end, &match))
        text = str_slice(text, 0, match.start);
    /* For each field, where its next match is known not to start before. */
    size_t *absent_until = arena_alloc(scratch, wording->fields.count, sizeof *absent_until);
    for (size_t end = best->match.end;;) {
        struct match nearest = {.start = end + FIELD_GAP_BYTES};
        for (size_t i = 0; i < wording->fields.count; i++) {
            if (absent_until[i] >= nearest.start)
                continue;
            bool found = regex_find(wording->fields.items[i], text, end, &match);
            absent_until[i] = found ? match.start : SIZE_MAX;
            if (found && match.start < nearest.start && match.end > end)
                nearest = match;
        }
        if (nearest.end <= end)
            return end;
        message_parts_read(&nearest, wording, scratch, stated);
        end = nearest.end;
    }
}

/* A traceback or a CI script that shows the words, as in: if "out of memory" in str(e): */
static bool is_source_code(struct str line, struct str before)
{
    static struct regex statement = {
        .pattern =
            "^[\\s\\x80-\\xFF>$+-]*\\d*[\\s\\x80-\\xFF]*(?:#(?!#)|(?:(?:el)?if|raise|except|assert|"
            "echo|grep|with|return|or|and) |print\\(|log\\w*\\.\\w+\\(|\\w+ = )"};
    return regex_test(&statement, prefix_peel(line).text) && before.len < LOG_QUOTE_BYTES / 4;
}

/* The message on one line, from the start of the line on which it begins to the end of its last. */
static const char *quote(const struct message_reader *reader, const struct message *message)
{
    enum { CONTEXT_BYTES = 100 };
    struct str text = reader->text;
    struct str first = prefix_peel(line_around(text, message->start)).text;
    size_t from = MIN((size_t)(first.ptr - text.ptr), message->start);
    from = message->start - from > CONTEXT_BYTES ? message->start : from;
    size_t to = line_end(str_slice(text, 0, message->end + CONTEXT_BYTES), message->end);
    size_t sentence_end = str_find(str_slice(text, message->end, to), ". ");
    if (to - message->end == CONTEXT_BYTES)
        to = message->end + (sentence_end == STR_NOT_FOUND ? 0 : sentence_end + 1);
    struct str rest = str_slice(text, from, to);
    struct buf joined = {0};
    while (rest.len && joined.len < LOG_QUOTE_BYTES) {
        struct str line = lines_take_first(&rest);
        buf_puts(&joined, joined.len ? " " : "");
        buf_add(&joined, str_trim(prefix_peel(line).text));
    }
    const char *copy = arena_copy(reader->scratch, text_clip(buf_str(&joined), LOG_QUOTE_BYTES));
    buf_free(&joined);
    return copy;
}

static bool fill_message(const struct message_reader *reader, const struct passage *passage,
                         const struct candidate *best, struct message *message)
{
    static struct regex exception = {.pattern = "Error|Exception|terminate called"};
    const struct wording *wording = best->wording;
    struct failure *stated = &message->stated;
    *stated = (struct failure){
        .kind = wording->rule.id,
        .wording = wording,
        .framework = wording->framework,
        .memory = wording->memory,
        .phase = wording->phase,
        .possible = wording->possible,
        .device = -1,
    };
    message->wording = wording;
    message_parts_read(&best->match, wording, reader->scratch, stated);
    message->start = passage->offsets[best->match.start];
    message->end = passage->offsets[read_fields(best, reader->scratch, stated) - 1] + 1;
    message_parts_complete(stated);

    struct str line = line_around(reader->text, message->start);
    struct str before =
        str_slice(reader->text, (size_t)(line.ptr - reader->text.ptr), message->start);
    if (!known(stated->amounts[AMOUNT_REQUESTED]) && is_source_code(line, before))
        return false;
    stated->rank = prefix_peel(line).rank;
    stated->time_ms = prefix_time_ms(line);
    stated->message = quote(reader, message);
    stated->raised =
        wording->effect == EFFECT_FAILURE && regex_test(&exception, str_of(stated->message));
    return true;
}

/* Nearly every log has these, and ours are a few words long. A site's may be longer. */
static bool are_brief_signs(const struct candidate *candidates, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (candidates[i].wording->rule.examples_file ||
            (candidates[i].wording->effect != EFFECT_FINISHED &&
             candidates[i].wording->effect != EFFECT_BOUNDARY))
            return false;
    return true;
}

static bool read_best(const struct message_reader *reader, const struct passage *passage,
                      struct str line, struct candidate *candidates, size_t count,
                      struct message *message)
{
    const struct candidate *best = NULL;
    for (size_t i = 0; i < count; i++)
        if (match_at_focus(reader, passage, &candidates[i]) &&
            (!best || is_better(&candidates[i], best)) && fits_line(candidates[i].wording, line))
            best = &candidates[i];
    return best && fill_message(reader, passage, best, message);
}

/* Such a sign that is whole in its line needs no other, and so holds for its template in any log.
 */
NOT_INLINE static bool read_lone_sign(const struct message_reader *reader, const struct hit *hit,
                                      struct str line, struct message *message)
{
    struct candidate candidates[MOST_CANDIDATES];
    size_t start = (size_t)(line.ptr - reader->text.ptr);
    size_t count = gather_candidates(reader, hit, start + line.len, candidates);
    if (!are_brief_signs(candidates, count))
        return false;
    struct message_reader alone = *reader;
    struct passage passage;
    alone.misses = NULL;
    passage_build_of_line(&passage, reader->text, line, hit->offset);
    return read_best(&alone, &passage, line, candidates, count, message);
}

NOT_INLINE static bool read_among_lines(const struct message_reader *reader, const struct hit *hit,
                                        struct str line, struct message *message)
{
    struct candidate candidates[MOST_CANDIDATES];
    size_t count = gather_candidates(reader, hit, hit->offset + NEARBY_BYTES, candidates);
    if (reader->misses && are_known_absent(reader, hit, candidates, count))
        return false;
    struct passage passage;
    passage_build(&passage, reader->text, hit->offset, are_brief_signs(candidates, count));
    return read_best(reader, &passage, line, candidates, count, message);
}

bool message_read(const struct message_reader *reader, const struct hit *hit,
                  struct message *message)
{
    struct str line = line_around(reader->text, hit->offset);
    message->is_of_one_line = read_lone_sign(reader, hit, line, message);
    return message->is_of_one_line || read_among_lines(reader, hit, line, message);
}
