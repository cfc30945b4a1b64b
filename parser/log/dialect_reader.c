#include "parser/log/dialect_reader.h"

#include "parser/log/gauge/memory_summary.h"
#include "parser/log/message/bfc_dump.h"
#include "parser/log/text/prefix.h"
#include "parser/log/text/template.h"
#include "parser/monitor/dialects.h"

enum { PREVIOUS_BYTES = 2048, PREFIX_BITS = 11 };

/* Kept for some templates, so that a table's lines need no pattern to find theirs. */
struct known_prefix {
    uint64_t template_hash;
    uint16_t bytes;
};

void dialects_add_triggers(struct triggers *triggers, struct arena *arena)
{
    static const struct dialect *const log_dialects[] = {&bfc_dump, &memory_summary, NULL};
    triggers_add_dialects(triggers, arena, log_dialects);
    triggers_add_dialects(triggers, arena, monitor_dialects);
}

void dialect_reader_open(struct dialect_reader *reader, const struct triggers *triggers,
                         struct arena *scratch, struct evidence *evidence)
{
    *reader = (struct dialect_reader){
        triggers, evidence, scratch,
        .states = arena_alloc(scratch, triggers->dialects.count, sizeof(void *))};
}

void dialect_reader_close(struct dialect_reader *reader)
{
    for (size_t i = 0; i < reader->triggers->dialects.count; i++)
        if (reader->states[i] && reader->triggers->dialects.items[i]->finish)
            reader->triggers->dialects.items[i]->finish(reader->states[i], reader->evidence);
}

void dialect_reader_start(struct dialect_reader *reader, uint32_t dialects)
{
    for (uint32_t left = dialects; left; left &= left - 1) {
        int index = __builtin_ctz(left);
        reader->states[index] = arena_alloc(
            reader->scratch, 1, reader->triggers->dialects.items[index]->state_bytes + 1);
    }
    if (!reader->prefixes)
        reader->prefixes = arena_alloc(reader->scratch, 1 << PREFIX_BITS, sizeof *reader->prefixes);
    reader->have_states |= dialects;
}

static inline size_t prefix_bytes(struct dialect_reader *reader, struct str raw, uint64_t hash)
{
    struct known_prefix *prefix = &reader->prefixes[template_index(hash, PREFIX_BITS)];
    if (prefix->template_hash != hash)
        *prefix = (struct known_prefix){hash, (uint16_t)(raw.len - prefix_peel(raw).text.len)};
    return MIN(prefix->bytes, raw.len);
}

static inline struct line line_at(const char *text, size_t start, size_t len, size_t prefix_bytes,
                                  uint64_t template_hash, int64_t number)
{
    size_t before_bytes = MIN(start, PREVIOUS_BYTES);
    return (struct line){.raw = {text + start, len},
                         .text = {text + start + prefix_bytes, len - prefix_bytes},
                         .before = {text + start - before_bytes, before_bytes},
                         .template_hash = template_hash,
                         .number = number};
}

bool dialect_reader_read(struct dialect_reader *reader, struct str text, size_t start,
                         int64_t line_number, uint64_t template_hash)
{
    struct str raw = {text.ptr + start, text.len - start};
    struct line line = line_at(text.ptr, start, raw.len, prefix_bytes(reader, raw, template_hash),
                               template_hash, line_number);
    bool taken = false;
    for (uint32_t left = reader->awake; left; left &= left - 1) {
        int index = __builtin_ctz(left);
        const struct dialect *dialect = reader->triggers->dialects.items[index];
        if (dialect->read_line(reader->states[index], &line, reader->evidence))
            taken |= dialect->is_monitor;
        else
            reader->awake &= ~(UINT32_C(1) << index);
    }
    return taken;
}

static inline bool repeats(const struct known_line *row, size_t limit)
{
    const struct known_line *next = row + 1;
    return next->template_hash == row->template_hash && next->len == row->len &&
           next->offset - row->offset - row->len <= strlen("\r\n") &&
           next->offset + next->len <= limit;
}

const struct known_line *dialect_reader_read_repeats(struct dialect_reader *reader,
                                                     const struct log_window *window,
                                                     const struct known_line *row, size_t limit)
{
    const struct known_line *last = LIST_LAST(window->found.lines);
    if (row == last || !repeats(row, limit) || reader->awake & (reader->awake - 1))
        return row;
    int index = __builtin_ctz(reader->awake);
    const struct dialect *dialect = reader->triggers->dialects.items[index];
    size_t prefix = prefix_bytes(reader, (struct str){window->bytes + row->offset, row->len},
                                 row->template_hash);
    for (; row < last && repeats(row, limit); row++) {
        struct line line = line_at(window->bytes, row[1].offset, row->len, prefix,
                                   row->template_hash, window_number_of(window, row + 1));
        if (!dialect->read_line(reader->states[index], &line, reader->evidence)) {
            reader->awake = 0;
            break;
        }
    }
    return row;
}
