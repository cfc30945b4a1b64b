#include "base/search/literals.h"

#include "base/lanes.h"
#include "base/search/literals_filter.h"

enum { LONG_BYTES = 2 * GRAM_BYTES - 1, WORD_BYTES = 8, TALLY_BITS = 14 };

/* Eight bytes of text match when (text & care) == want. */
struct word_test {
    uint64_t want;
    uint64_t care;
};

struct literal {
    struct str text;
    struct word_test first;
    struct word_test last;
};

/* A literal that holds `gram`, `shift` bytes from its start. */
struct entry {
    uint32_t gram;
    uint32_t id;
    uint32_t shift;
    uint32_t next; /* in its bucket; 0 ends it */
};

struct literals {
    struct filter filter;
    uint32_t buckets[1 << GRAM_WORD_BITS];
    struct entry *entries;
    uint32_t entry_count;
    struct literal *items;
    size_t count;
    bool lacks_stems; /* the filter cannot hold them all: every offset is a candidate */
};

static uint64_t word_at(const void *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return word;
}

static struct word_test word_test_of(struct str text)
{
    char padded[sizeof(lanes)] = "";
    size_t len = MIN(text.len, WORD_BYTES);
    memcpy(padded, text.ptr, len);
    lanes bytes = lanes_load(padded);
    lanes letters = (lanes)((lanes)((bytes | 0x20) - 'a') < 26);
    lanes care = lanes_keep_first(~(letters & 0x20), len);
    lanes want = bytes & care;
    return (struct word_test){word_at(&want), word_at(&care)};
}

/* A stem as a gram with one byte 0, which no folded gram has. */
static inline uint32_t stem_at(const char *text)
{
    const uint8_t *bytes = (const uint8_t *)text;
    return (uint32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16) | FOLD_CASE >> 8;
}

static size_t tally_index(uint32_t gram)
{
    return gram * GRAM_MULTIPLIER >> (32 - TALLY_BITS);
}

static void add_entry(struct literals *literals, uint32_t gram, uint32_t id, size_t shift)
{
    uint32_t *bucket = &literals->buckets[gram_word(gram)];
    literals->entries[++literals->entry_count] = (struct entry){gram, id, (uint32_t)shift, *bucket};
    *bucket = literals->entry_count;
}

/* Where the seven bytes start whose grams have the lowest tallies. */
static size_t rarest_window(const uint16_t *tallies, struct str text)
{
    size_t best = 0;
    unsigned fewest = UINT32_MAX;
    for (size_t start = 0; tallies && fewest && start + LONG_BYTES <= text.len; start++) {
        unsigned count = 0;
        for (size_t i = 0; i < GRAM_BYTES; i++)
            count += tallies[tally_index(gram_at(text.ptr + start + i))];
        best = count < fewest ? start : best;
        fewest = MIN(fewest, count);
    }
    return best;
}

static void add_long(struct literals *literals, uint32_t id, size_t window)
{
    for (size_t shift = window; shift < window + GRAM_BYTES; shift++) {
        uint32_t gram = gram_at(literals->items[id].text.ptr + shift);
        literals->filter.grams[gram_word(gram)] |= gram_bits(gram);
        add_entry(literals, gram, id, shift);
    }
}

/* Where the three bytes with the lowest tally start. */
static size_t rarest_stem(const uint16_t *tallies, struct str text)
{
    size_t best = 0;
    for (size_t start = 1; tallies && start + STEM_BYTES <= text.len; start++)
        if (tallies[tally_index(stem_at(text.ptr + start))] <
            tallies[tally_index(stem_at(text.ptr + best))])
            best = start;
    return best;
}

/* False if the filter is full. */
static bool add_stem(struct filter *filter, const char *bytes)
{
    if (filter->stem_count == MOST_STEMS)
        return false;
    uint8_t group = (uint8_t)(1U << filter->stem_count % STEM_GROUPS);
    for (size_t i = 0; i < STEM_BYTES; i++) {
        uint8_t folded = (uint8_t)bytes[i] | 0x20;
        filter->stems[filter->stem_count][i] = folded;
        filter->low_nibbles[i][folded & 0x0F] |= group;
        filter->high_nibbles[i][folded >> 4] |= group;
        filter->high_nibbles[i][(folded ^ 0x20) >> 4] |= group;
    }
    filter->stem_count++;
    return true;
}

static void add_short(struct literals *literals, uint32_t id, size_t shift)
{
    const char *stem = literals->items[id].text.ptr + shift;
    add_entry(literals, stem_at(stem), id, shift);
    literals->lacks_stems |= !add_stem(&literals->filter, stem);
}

static void add_all(struct literals *literals, const uint16_t *tallies)
{
    for (uint32_t id = 0; id < literals->count; id++) {
        struct str text = literals->items[id].text;
        if (text.len >= LONG_BYTES)
            add_long(literals, id, rarest_window(tallies, text));
        else
            add_short(literals, id, rarest_stem(tallies, text));
    }
}

struct literals *literals_new(struct arena *arena, const char *const *texts, size_t count)
{
    struct literals *literals = arena_alloc(arena, 1, sizeof *literals);
    literals->entries = arena_take(arena, count * GRAM_BYTES + 1, sizeof *literals->entries);
    literals->items = arena_take(arena, count, sizeof *literals->items);
    literals->count = count;
    for (size_t id = 0; id < count; id++) {
        struct str text = str_of(texts[id]);
        struct str last = str_from(text, text.len - MIN(text.len, WORD_BYTES));
        literals->items[id] = (struct literal){text, word_test_of(text), word_test_of(last)};
    }
    add_all(literals, NULL);
    return literals;
}

void literals_tune(struct literals *literals, struct str sample)
{
    uint16_t tallies[1 << TALLY_BITS] = {0};
    sample = str_slice(sample, 0, UINT16_MAX / 2);
    for (size_t at = 0; at + GRAM_BYTES <= sample.len; at++) {
        tallies[tally_index(gram_at(sample.ptr + at))]++;
        tallies[tally_index(stem_at(sample.ptr + at))]++;
    }
    *literals = (struct literals){
        .entries = literals->entries, .items = literals->items, .count = literals->count};
    add_all(literals, tallies);
}

/* Candidates come almost in order, so a hit sinks only a place or two. */
static inline void add_hit(hit_list *hits, struct hit hit)
{
    LIST_PUSH(NULL, *hits, hit);
    struct hit *at = LIST_LAST(*hits);
    for (; at > hits->items &&
           (at[-1].offset > hit.offset || (at[-1].offset == hit.offset && at[-1].id > hit.id));
         at--)
        at[0] = at[-1];
    *at = hit;
}

static inline bool passes(struct word_test test, const char *text)
{
    return (word_at(text) & test.care) == test.want;
}

static inline bool is_at(const struct literal *literal, struct str text, size_t offset)
{
    size_t len = literal->text.len;
    size_t span = MAX(len, WORD_BYTES);
    const char *at = text.ptr + offset;
    if (offset + span > text.len)
        return str_starts_nocase(str_from(text, offset), literal->text);
    bool ends_match = passes(literal->first, at) && passes(literal->last, at + span - WORD_BYTES);
    return ends_match &&
           (len <= 2 * WORD_BYTES || str_starts_nocase((struct str){at, len}, literal->text));
}

static inline void try_gram(const struct literals *literals, uint32_t gram, struct str text,
                            size_t offset, hit_list *hits)
{
    for (uint32_t at = literals->buckets[gram_word(gram)]; at;) {
        const struct entry *entry = &literals->entries[at];
        if (entry->gram == gram && entry->shift <= offset &&
            is_at(&literals->items[entry->id], text, offset - entry->shift))
            add_hit(hits, (struct hit){(uint32_t)(offset - entry->shift), entry->id});
        at = entry->next;
    }
}

static inline void try_block(const struct literals *literals, struct candidates found,
                             struct str text, size_t start, hit_list *hits)
{
    for (uint32_t bits = found.stems; bits; bits &= bits - 1) {
        size_t offset = start + (size_t)__builtin_ctz(bits);
        try_gram(literals, stem_at(text.ptr + offset), text, offset, hits);
    }
    for (uint32_t bits = found.grams; bits; bits &= bits - 1) {
        size_t offset = start + (size_t)__builtin_ctz(bits) * GRAM_BYTES;
        try_gram(literals, gram_at(text.ptr + offset), text, offset, hits);
    }
}

/* The last few bytes are filtered in a padded copy. */
static void scan_tail(const struct literals *literals, filter_function *filter, struct str text,
                      size_t start, hit_list *hits)
{
    char padded[2 * FILTER_BLOCK_BYTES + FILTER_OVERREAD_BYTES] = "";
    struct candidates found[2];
    memcpy(padded, text.ptr + start, text.len - start);
    filter(&literals->filter, padded, COUNT_OF(found), found);
    for (size_t i = 0; start + STEM_BYTES <= text.len; i++, start += FILTER_BLOCK_BYTES) {
        size_t left = MIN(text.len - start, FILTER_BLOCK_BYTES + STEM_BYTES - 1);
        found[i].grams &= (1U << left / GRAM_BYTES) - 1;
        found[i].stems &= (uint32_t)((UINT64_C(1) << (left - STEM_BYTES + 1)) - 1);
        try_block(literals, found[i], text, start, hits);
    }
}

/* Returns how many bytes it covered. */
static size_t scan_blocks(const struct literals *literals, filter_function *filter, struct str text,
                          hit_list *hits)
{
    size_t blocks = (text.len - MIN(text.len, FILTER_OVERREAD_BYTES)) / FILTER_BLOCK_BYTES;
    for (size_t done = 0; done < blocks; done += FILTER_BLOCKS_A_ROUND) {
        struct candidates found[FILTER_BLOCKS_A_ROUND];
        uint64_t summary = filter(&literals->filter, text.ptr + done * FILTER_BLOCK_BYTES,
                                  MIN(blocks - done, FILTER_BLOCKS_A_ROUND), found);
        for (; summary; summary &= summary - 1) {
            size_t block = (size_t)__builtin_ctzll(summary);
            try_block(literals, found[block], text, (done + block) * FILTER_BLOCK_BYTES, hits);
        }
    }
    return blocks * FILTER_BLOCK_BYTES;
}

void literals_scan(const struct literals *literals, enum literals_engine engine, struct str text,
                   hit_list *hits)
{
    hits->count = 0;

    filter_function *filter = engine == LITERALS_FASTEST ? filter_fastest() : filter_portable;
    if (!literals->lacks_stems && text.len) {
        scan_tail(literals, filter, text, scan_blocks(literals, filter, text, hits), hits);
        return;
    }
    for (size_t offset = 0; offset + STEM_BYTES <= text.len; offset++) {
        bool has_gram = offset % GRAM_BYTES == 0 && offset + GRAM_BYTES <= text.len;
        try_block(literals, (struct candidates){has_gram, true}, text, offset, hits);
    }
}
