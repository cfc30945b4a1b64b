#include "rules/loader/dials.h"

enum { KEY_BYTES = 64 };

/* "Batch Size (device)" is "batch_size_device". */
static struct str normalize(struct str key, char *out)
{
    size_t len = 0;
    for (size_t i = 0; i < key.len && len + 1 < KEY_BYTES; i++) {
        if (is_letter(key.ptr[i]) || is_digit(key.ptr[i]))
            out[len++] = to_lower(key.ptr[i]);
        else if (len && out[len - 1] != '_')
            out[len++] = '_';
    }
    return (struct str){out, len - (len && out[len - 1] == '_')};
}

static bool fits(struct str key, struct str pattern)
{
    bool open_start = str_starts(pattern, "*");
    bool open_end = str_ends(pattern, "*");
    struct str core = str_slice(pattern, open_start, pattern.len - open_end);
    for (size_t at = 0; at + core.len <= key.len && (open_start || at == 0); at++)
        if ((open_end || at + core.len == key.len) && key.ptr[at] == core.ptr[0] &&
            memcmp(key.ptr + at, core.ptr, core.len) == 0)
            return true;
    return false;
}

static bool names(const char *pattern, struct str group, struct str key)
{
    struct str own = str_of(pattern);
    struct str first = str_cut(&own, '.');
    return own.len ? fits(group, first) && fits(key, own) : first.len > 1 && fits(key, first);
}

static void mark_bytes(bool *marks, struct str text)
{
    for (size_t i = 0; i < text.len; i++)
        marks[(uint8_t)text.ptr[i]] = true;
}

/* Its place in the section, from 1; 0 if there is none. */
static size_t search(const struct rules *rules, struct str group, struct str key)
{
    char texts[2][KEY_BYTES];
    group = normalize(group, texts[0]);
    key = normalize(key, texts[1]);
    bool is_spelt[UINT8_MAX + 1] = {['*'] = true, ['.'] = true};
    mark_bytes(is_spelt, group);
    mark_bytes(is_spelt, key);
    for (size_t i = 0; key.len && i < rules_count(rules, SECTION_DIALS); i++) {
        const struct dial *dial = rules_at(rules, SECTION_DIALS, i);
        for (size_t k = 0; k < dial->keys.count; k++) {
            /* Most patterns soon have a letter that the key lacks. */
            const char *unspelt = dial->keys.items[k];
            while (is_spelt[(uint8_t)*unspelt])
                unspelt++;
            if (!*unspelt && names(dial->keys.items[k], group, key))
                return i + 1;
        }
    }
    return 0;
}

/* A folder's logs state the same few keys. */
const struct dial *dial_of(const struct rules *rules, struct str group, struct str key)
{
    const uint64_t place_mask = UINT16_MAX;
    uint64_t hash = str_hash(str_hash(STR_HASH_START + rules->edition, group) + group.len, key);
    atomic_uint_least64_t *slot = &rules->known_dials[hash % RULES_KNOWN_DIALS];
    uint64_t known = atomic_load_explicit(slot, memory_order_relaxed);
    if ((known ^ hash) & ~place_mask) {
        known = (hash & ~place_mask) | search(rules, group, key);
        atomic_store_explicit(slot, known, memory_order_relaxed);
    }
    return known & place_mask ? rules_at(rules, SECTION_DIALS, (known & place_mask) - 1) : NULL;
}
