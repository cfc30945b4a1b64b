/* The sorted index that keeps grouping within n log n, and the chains of leaders. */
#include <string.h>

#include "analyzers/runs/pieces.h"

static int compare_text(struct str a, struct str b)
{
    int order = a.len && b.len ? memcmp(a.ptr, b.ptr, MIN(a.len, b.len)) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

static int compare_key(const struct key *key, struct str folder, struct str label)
{
    int order = compare_text(key->folder, folder);
    return order ? order : compare_text(key->label, label);
}

static int compare_entries(const void *left, const void *right)
{
    const struct key *a = left;
    const struct key *b = right;
    int order = compare_key(a, b->folder, b->label);
    return order ? order : (a->piece > b->piece) - (a->piece < b->piece);
}

void keys_add(struct arena *arena, key_list *keys, struct str folder, struct str label,
              struct piece *piece)
{
    LIST_PUSH(arena, *keys, (struct key){folder, label, piece});
}

void keys_sort(key_list *keys)
{
    LIST_SORT(*keys, compare_entries);
}

/* The number of entries that are before the key or, with `or_equal`, not after it. */
static size_t count_before(const key_list *keys, struct str folder, struct str label, bool or_equal)
{
    size_t low = 0;
    size_t high = keys->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_key(&keys->items[middle], folder, label) < (or_equal ? 1 : 0))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t keys_position(const key_list *keys, struct str folder, struct str label)
{
    return count_before(keys, folder, label, false);
}

struct key_range keys_find(const key_list *keys, struct str folder, struct str label)
{
    size_t first = count_before(keys, folder, label, false);
    size_t count = count_before(keys, folder, label, true) - first;
    return (struct key_range){count ? &keys->items[first] : NULL, count};
}

bool keys_next_range(const key_list *keys, struct key_range *range)
{
    size_t first = range->items ? (size_t)(range->items - keys->items) + range->count : 0;
    if (first == keys->count)
        return false;
    struct key *items = &keys->items[first];
    size_t count = 1;
    while (first + count < keys->count &&
           compare_key(&items[count], items->folder, items->label) == 0)
        count++;
    *range = (struct key_range){items, count};
    return true;
}

struct piece *piece_root(struct piece *piece)
{
    while (piece && piece->leader != piece) {
        piece->leader = piece->leader ? piece->leader->leader : NULL;
        piece = piece->leader;
    }
    return piece;
}

void pieces_unite(struct piece *one, struct piece *other)
{
    if (!one->leader || !other->leader)
        return;
    one = piece_root(one);
    other = piece_root(other);
    int order = (int)one->evidence->kind - (int)other->evidence->kind;
    struct piece *leader = order < 0 || (order == 0 && one < other) ? one : other;
    leader->is_job = one->is_job || other->is_job;
    one->leader = other->leader = leader;
}

void pieces_join_all(struct key_range range)
{
    for (size_t i = 0; i < range.count; i++)
        range.items[i].piece->leader = range.items->piece;
}

struct str piece_fact(const struct piece *piece, const char *fact)
{
    const struct setting *setting = evidence_setting(piece->evidence, fact);
    return str_of(setting ? setting->value : NULL);
}
