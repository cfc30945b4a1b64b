#include "parser/log/scan/window.h"

#include <string.h>

/* Counts from the last place that was asked for, or from the end if that is nearer. */
static size_t newlines_before(struct log_window *window, size_t offset)
{
    struct str text = window_text(window);
    if (offset == window->counted_to)
        return window->counted_newlines;
    if (offset > window->counted_to + (text.len - window->counted_to) / 2) {
        window->counted_to = text.len;
        window->counted_newlines = window->found.newlines;
    }
    if (offset >= window->counted_to)
        window->counted_newlines += str_count(str_slice(text, window->counted_to, offset), '\n');
    else
        window->counted_newlines -= str_count(str_slice(text, offset, window->counted_to), '\n');
    window->counted_to = offset;
    return window->counted_newlines;
}

int64_t window_line_number(struct log_window *window, size_t offset)
{
    return window->dropped_newlines + (int64_t)newlines_before(window, offset) + 1;
}

/* Where one text lies in another. */
struct shift {
    uint32_t bytes;
    uint32_t newlines;
};

static void keep_unread(struct triggers_found *found, size_t cursor, struct shift drop)
{
    size_t hit = found->hits.count;
    while (hit > 0 && found->hits.items[hit - 1].offset >= cursor)
        hit--;
    found->hits.count -= hit;
    for (size_t i = 0; i < found->hits.count; i++) {
        found->hits.items[i] = found->hits.items[hit + i];
        found->hits.items[i].offset -= drop.bytes;
    }
    size_t line = found->lines.count;
    while (line > 0 && found->lines.items[line - 1].offset >= cursor)
        line--;
    found->lines.count -= line;
    for (size_t i = 0; i < found->lines.count; i++) {
        found->lines.items[i] = found->lines.items[line + i];
        found->lines.items[i].offset -= drop.bytes;
        found->lines.items[i].newlines_before -= drop.newlines;
    }
    found->newlines -= drop.newlines;
}

static void append_fresh(struct triggers_found *found, const struct triggers_found *fresh,
                         struct shift start)
{
    for (size_t i = 0; i < fresh->hits.count; i++) {
        struct hit hit = fresh->hits.items[i];
        hit.offset += start.bytes;
        LIST_PUSH(NULL, found->hits, hit);
    }
    LIST_RESERVE(found->lines, fresh->lines.count);
    struct known_line *added = LIST_END(found->lines);
    for (const struct known_line *line = fresh->lines.items, *end = LIST_END(fresh->lines);
         line < end; line++, added++) {
        *added = *line;
        added->offset = line->offset + start.bytes;
        added->newlines_before = line->newlines_before + start.newlines;
    }
    found->lines.count += fresh->lines.count;
    found->newlines += fresh->newlines;
}

static bool has_message_from(const struct log_window *window, const hit_list *hits, size_t offset)
{
    for (size_t i = hits->count; i > 0 && hits->items[i - 1].offset >= offset; i--)
        if (window->triggers->list.items[hits->items[i - 1].id].kind >= TRIGGER_WORDING)
            return true;
    return false;
}

/* Long history is for messages, and for a block too short to be the next one's. */
static size_t history_bytes_for(const struct log_window *window, const struct log_block *block)
{
    bool is_quiet = !has_message_from(window, &window->found.hits, window->cursor) &&
                    !has_message_from(window, &block->found.hits, 0) &&
                    block->len >= BLOCK_HEADROOM_BYTES && !block->continues_line;
    return is_quiet ? LOG_QUIET_HISTORY_BYTES : LOG_HISTORY_BYTES;
}

static void drop_old_history(struct log_window *window, size_t history_bytes)
{
    size_t bytes = window->cursor - MIN(window->cursor, history_bytes);
    size_t newlines = newlines_before(window, bytes);
    keep_unread(&window->found, window->cursor,
                (struct shift){(uint32_t)bytes, (uint32_t)newlines});
    window->bytes += bytes;
    window->len -= bytes;
    window->cursor -= bytes;
    window->dropped_bytes += (int64_t)bytes;
    window->dropped_newlines += (int64_t)newlines;
    window->counted_to = window->counted_newlines = 0;
}

void window_search(struct log_window *window, size_t from, size_t to, hit_list *hits)
{
    hits->count = 0;
    triggers_search(window->triggers, window->literals, window_text(window), from, to,
                    &window->spare, hits);
}

void window_search_again(struct log_window *window)
{
    window_search(window, window->cursor, window->len, &window->found.hits);
    window->found.lines.count = 0;
    window->counted_to = window->counted_newlines = 0;
}

void window_advance(struct log_window *window, struct log_block *block)
{
    if (window->bytes)
        drop_old_history(window, history_bytes_for(window, block));
    struct str kept = str_from(window_text(window), 0);
    append_fresh(&window->found, &block->found,
                 (struct shift){(uint32_t)kept.len, (uint32_t)window->found.newlines});
    window->bytes = memcpy(block->text - kept.len, kept.ptr, kept.len);
    window->len += block->len;
    window->literals = block->literals;
    window->at_end = block->is_last;
    if (block->continues_line)
        window_search_again(window);
    size_t held_back = window->at_end ? 0 : MIN(window->len, LOG_LOOKAHEAD_BYTES);
    window->limit = MAX(window->cursor, window->len - held_back);
}
