#include "parser/log/scan/line_filter.h"

#include <stdlib.h>

#include "parser/log/text/lines.h"

enum {
    TEMPLATE_BITS = 15,
    MOST_KEPT_HITS = 32768,
    ROUND_BYTES = 2048,
    MOST_LISTED_LINES = 32768, /* past that, no idle ones */
    /* Where hardly a line repeats, the next blocks are simply searched. */
    LEAST_SPARED_SHARE = 8,
    RESTING_BLOCKS = 7,
    SMALL_BLOCK_BYTES = 128 * 1024
};

/* Kept in the lowest bits of a template's hash. It is judged at its second sight, so that a log
 * whose lines are all different pays for no judging. */
enum verdict { VERDICT_NONE_YET, VERDICT_SEARCH, VERDICT_HITS_KEPT, VERDICT_ROUTINE, VERDICT_IDLE };
#define VERDICT_MASK UINT64_C(7)

struct line_filter {
    const struct triggers *triggers;
    struct arena arena;
    struct literals *zeroed; /* the triggers, with 0 for every digit */
    hit_list kept;           /* of the templates, with offsets in the line */
    hit_list spare;
    unsigned blocks_to_rest;

    uint64_t templates[1 << TEMPLATE_BITS];
    struct kept_range {
        uint16_t first, count;
    } kept_ranges[1 << TEMPLATE_BITS];
};

static void zero_digits(char *out, struct str text)
{
    for (size_t i = 0; i < text.len; i++)
        out[i] = (char)(is_digit(text.ptr[i]) ? '0' : text.ptr[i]);
}

struct line_filter *line_filter_new(const struct triggers *triggers)
{
    struct line_filter *filter = xcalloc(1, sizeof *filter);
    size_t count = triggers->texts.count;
    const char **texts = arena_alloc(&filter->arena, count, sizeof *texts);
    for (size_t id = 0; id < count; id++) {
        struct str text = str_of(triggers->texts.items[id]);
        char *copy = arena_copy(&filter->arena, text);
        zero_digits(copy, text);
        texts[id] = copy;
    }
    filter->triggers = triggers;
    filter->zeroed = literals_new(&filter->arena, texts, count);
    return filter;
}

void line_filter_free(struct line_filter *filter)
{
    if (!filter)
        return;
    free(filter->kept.items);
    free(filter->spare.items);
    arena_free(&filter->arena);
    free(filter);
}

static bool are_routine(const struct triggers *triggers, const hit_list *hits, size_t first)
{
    for (size_t i = first; i < hits->count; i++) {
        const struct trigger *trigger = &triggers->list.items[hits->items[i].id];
        if (trigger->has_digits || trigger->kind > TRIGGER_DIALECT)
            return false;
    }
    return true;
}

static enum verdict judge(struct line_filter *filter, struct str line, struct kept_range *range)
{
    char zeroed[TEMPLATE_LONGEST_BYTES];
    if (line.len > sizeof zeroed)
        return VERDICT_SEARCH;
    zero_digits(zeroed, line);
    size_t first = filter->kept.count;
    triggers_search(filter->triggers, filter->zeroed, (struct str){zeroed, line.len}, 0, line.len,
                    &filter->spare, &filter->kept);
    size_t count = filter->kept.count - first;
    bool is_routine = are_routine(filter->triggers, &filter->kept, first);
    if (is_routine || first + count > MOST_KEPT_HITS) {
        filter->kept.count = first;
        return count == 0 ? VERDICT_IDLE : is_routine ? VERDICT_ROUTINE : VERDICT_SEARCH;
    }
    *range = (struct kept_range){(uint16_t)first, (uint16_t)count};
    return VERDICT_HITS_KEPT;
}

static enum verdict verdict_on(struct line_filter *filter, const char *text, struct known_line line)
{
    size_t index = template_index(line.template_hash, TEMPLATE_BITS);
    uint64_t *entry = &filter->templates[index];
    uint64_t key = line.template_hash & ~VERDICT_MASK;
    if ((*entry & ~VERDICT_MASK) != key) {
        *entry = key;
        return VERDICT_SEARCH;
    }
    if (*entry == key)
        *entry |=
            judge(filter, (struct str){text + line.offset, line.len}, &filter->kept_ranges[index]);
    return (enum verdict)(*entry & VERDICT_MASK);
}

/* Lists the hits of a line's template, but for those whose digits the line lacks. */
static void add_kept_hits(const struct line_filter *filter, struct str text, struct known_line line,
                          hit_list *hits)
{
    const struct triggers *triggers = filter->triggers;
    struct kept_range range =
        filter->kept_ranges[template_index(line.template_hash, TEMPLATE_BITS)];
    for (size_t i = 0; i < range.count; i++) {
        struct hit hit = filter->kept.items[range.first + i];
        bool is_in_line = hit.offset < line.len; /* whatever a hash says */
        hit.offset += line.offset;
        if (is_in_line &&
            (!triggers->list.items[hit.id].has_digits ||
             str_starts_nocase(str_from(text, hit.offset), str_of(triggers->texts.items[hit.id]))))
            LIST_PUSH(NULL, *hits, hit);
    }
}

/* How far a block has been skimmed. */
struct pass {
    struct str text;
    const struct literals *literals;
    struct triggers_found *found;
    uint32_t line_start;
    uint32_t newlines;
    size_t unsearched; /* the start of the latest run of lines that need a search; SIZE_MAX: none */
    size_t searched_bytes;
};

static void search_up_to(struct line_filter *filter, struct pass *pass, size_t end)
{
    if (pass->unsearched < end) {
        triggers_search(filter->triggers, pass->literals, pass->text, pass->unsearched, end,
                        &filter->spare, &pass->found->hits);
        pass->searched_bytes += end - pass->unsearched;
    }
    pass->unsearched = SIZE_MAX;
}

/* For a line that is new, or follows a new one, or has hits to list. */
NOT_INLINE static enum verdict weigh_line(struct line_filter *filter, struct pass *pass,
                                          const struct known_line *line)
{
    enum verdict verdict = verdict_on(filter, pass->text.ptr, *line);
    if (verdict == VERDICT_SEARCH)
        pass->unsearched = MIN(pass->unsearched, line->offset);
    else
        search_up_to(filter, pass, line->offset);
    if (verdict == VERDICT_HITS_KEPT)
        add_kept_hits(filter, pass->text, *line, &pass->found->hits);
    return verdict;
}

/* Each line is written to the end of the list, and kept there or not without a branch. */
static void pass_lines(struct line_filter *filter, struct pass *pass, const uint32_t *ends,
                       const uint64_t *hashes, size_t count)
{
    struct triggers_found *found = pass->found;
    LIST_RESERVE(found->lines, count + 1);
    struct known_line *line = found->lines.items + found->lines.count;
    bool lists_idle = found->lists_idle_lines && found->lines.count < MOST_LISTED_LINES;
    uint32_t listed =
        1U << VERDICT_HITS_KEPT | 1U << VERDICT_ROUTINE | (uint32_t)lists_idle << VERDICT_IDLE;
    const char *text = pass->text.ptr;
    uint32_t start = pass->line_start;
    uint32_t newlines = pass->newlines;
    for (size_t i = 0; i < count; newlines += text[ends[i]] == '\n', start = ends[i++] + 1) {
        if (ends[i] == start)
            continue;
        uint64_t hash = hashes[i];
        *line = (struct known_line){hash, start, ends[i] - start, newlines, false};
        uint64_t verdict =
            filter->templates[template_index(hash, TEMPLATE_BITS)] ^ (hash & ~VERDICT_MASK);
        if (verdict < VERDICT_ROUTINE || verdict > VERDICT_IDLE || pass->unsearched != SIZE_MAX)
            verdict = weigh_line(filter, pass, line);
        line->has_unlisted_hits = verdict == VERDICT_ROUTINE;
        line += listed >> verdict & 1;
    }
    found->lines.count = (size_t)(line - found->lines.items);
    pass->line_start = start;
    pass->newlines = newlines;
}

/* Returns how many bytes needed no search. */
static size_t skim(struct line_filter *filter, const struct literals *literals, struct str text,
                   struct triggers_found *found)
{
    template_function *find_templates = templates_fastest();
    struct pass pass = {text, literals, found, .unsearched = SIZE_MAX};
    uint32_t ends[ROUND_BYTES + 2];
    uint64_t hashes[ROUND_BYTES];
    for (size_t from = 0; from < text.len; from += ROUND_BYTES) {
        size_t count = lines_find_breaks(text.ptr, from, MIN(from + ROUND_BYTES, text.len), ends);
        find_templates(text.ptr, pass.line_start, ends, count, hashes);
        pass_lines(filter, &pass, ends, hashes, count);
    }
    pass.unsearched = MIN(pass.unsearched, pass.line_start);
    search_up_to(filter, &pass, text.len);
    found->newlines = pass.newlines;
    return text.len - pass.searched_bytes;
}

void line_filter_search(struct line_filter *filter, const struct literals *literals,
                        struct str text, struct triggers_found *found)
{
    found->hits.count = found->lines.count = 0;
    if (filter->blocks_to_rest > 0) {
        filter->blocks_to_rest--;
        triggers_search(filter->triggers, literals, text, 0, text.len, &filter->spare,
                        &found->hits);
        found->newlines = str_count(text, '\n');
    } else if (skim(filter, literals, text, found) < text.len / LEAST_SPARED_SHARE &&
               text.len > SMALL_BLOCK_BYTES) {
        filter->blocks_to_rest = RESTING_BLOCKS;
    }
}
