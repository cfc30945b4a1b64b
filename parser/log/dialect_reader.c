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

static size_t prefix_bytes(struct dialect_reader *reader, struct str raw, uint64_t hash)
{
    struct known_prefix *prefix = &reader->prefixes[template_index(hash, PREFIX_BITS)];
    if (prefix->template_hash != hash)
        *prefix = (struct known_prefix){hash, (uint16_t)(raw.len - prefix_peel(raw).text.len)};
    return prefix->bytes;
}

bool dialect_reader_read(struct dialect_reader *reader, struct str text, size_t start,
                         int64_t line_number, uint64_t template_hash)
{
    struct str raw = str_from(text, start);
    struct line line = {.raw = raw,
                        .text = str_from(raw, prefix_bytes(reader, raw, template_hash)),
                        .before = str_slice(text, start - MIN(start, PREVIOUS_BYTES), start),
                        .template_hash = template_hash,
                        .number = line_number};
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
