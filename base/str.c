#include "base/str.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/lanes.h"

struct str str_trim(struct str text)
{
    size_t from = 0;
    size_t to = text.len;
    while (from < to && is_space(text.ptr[from]))
        from++;
    while (to > from && is_space(text.ptr[to - 1]))
        to--;
    return str_slice(text, from, to);
}

bool str_starts_nocase(struct str text, struct str prefix)
{
    if (prefix.len > text.len)
        return false;
    for (size_t i = 0; i < prefix.len; i++)
        if (to_lower(text.ptr[i]) != to_lower(prefix.ptr[i]))
            return false;
    return true;
}

bool str_is_nocase(struct str text, const char *word)
{
    size_t at = 0;
    while (at < text.len && word[at] && to_lower(text.ptr[at]) == to_lower(word[at]))
        at++;
    return at == text.len && !word[at];
}

static inline bool has_at(struct str text, size_t at, struct str needle)
{
    size_t same = 0;
    while (same < needle.len && text.ptr[at + same] == needle.ptr[same])
        same++;
    return same == needle.len;
}

size_t str_search(struct str text, struct str needle)
{
    if (needle.len == 0 || needle.len > text.len)
        return needle.len ? STR_NOT_FOUND : 0;
    size_t last_byte = needle.len - 1;
    size_t starts = text.len - last_byte;
    if (starts < sizeof(lanes)) {
        for (size_t at = 0; at < starts; at++)
            if (text.ptr[at] == needle.ptr[0] && has_at(text, at, needle))
                return at;
        return STR_NOT_FOUND;
    }
    for (size_t from = 0; from < starts; from += sizeof(lanes)) {
        size_t at = MIN(from, starts - sizeof(lanes)); /* the last round overlaps the one before */
        lanes ends_match =
            (lanes)((lanes_load(text.ptr + at) == (uint8_t)needle.ptr[0]) &
                    (lanes_load(text.ptr + at + last_byte) == (uint8_t)needle.ptr[last_byte]));
        for (uint32_t bits = lanes_mask(ends_match); bits; bits &= bits - 1)
            if (has_at(text, at + (size_t)__builtin_ctz(bits), needle))
                return at + (size_t)__builtin_ctz(bits);
    }
    return STR_NOT_FOUND;
}

/* Bit 0x20 is all that case changes. */
bool str_has_nocase(struct str text, const char *needle)
{
    struct str wanted = str_of(needle);
    if (wanted.len == 0 || wanted.len > text.len)
        return wanted.len == 0;
    size_t last_byte = wanted.len - 1;
    size_t starts = text.len - last_byte;
    for (size_t at = 0; starts < sizeof(lanes) && at < starts; at++)
        if ((text.ptr[at] | 0x20) == (needle[0] | 0x20) &&
            str_starts_nocase(str_from(text, at), wanted))
            return true;
    for (size_t from = 0; starts >= sizeof(lanes) && from < starts; from += sizeof(lanes)) {
        size_t at = MIN(from, starts - sizeof(lanes));
        lanes ends_match =
            (lanes)(((lanes_load(text.ptr + at) | 0x20) == (uint8_t)(needle[0] | 0x20)) &
                    ((lanes_load(text.ptr + at + last_byte) | 0x20) ==
                     (uint8_t)(needle[last_byte] | 0x20)));
        for (uint32_t bits = lanes_mask(ends_match); bits; bits &= bits - 1)
            if (str_starts_nocase(str_from(text, at + (size_t)__builtin_ctz(bits)), wanted))
                return true;
    }
    return false;
}

size_t str_count(struct str text, char byte)
{
    enum { ROUND_BYTES = 4 * sizeof(lanes), ROUNDS_BEFORE_OVERFLOW = 63 };
    const lanes wanted = (lanes){0} + (uint8_t)byte;
    const char *at = text.ptr;
    size_t left = text.len;
    size_t count = 0;
    while (left >= ROUND_BYTES) {
        lanes sums = {0};
        for (size_t rounds = MIN(left / ROUND_BYTES, ROUNDS_BEFORE_OVERFLOW); rounds > 0;
             rounds--) {
            sums -= (lanes)((lanes_load(at) == wanted) + (lanes_load(at + 16) == wanted) +
                            (lanes_load(at + 32) == wanted) + (lanes_load(at + 48) == wanted));
            at += ROUND_BYTES;
            left -= ROUND_BYTES;
        }
        count += lanes_sum(sums);
    }
    lanes sums = {0};
    for (; left >= sizeof(lanes); left -= sizeof(lanes), at += sizeof(lanes))
        sums -= (lanes)(lanes_load(at) == wanted);
    if (text.len >= sizeof(lanes)) {
        lanes last = (lanes)(lanes_load(at + left - sizeof(lanes)) == wanted);
        return count + lanes_sum(sums - (last ^ lanes_keep_first(last, sizeof(lanes) - left)));
    }
    for (size_t i = 0; i < left; i++)
        count += at[i] == byte;
    return count;
}

struct str str_cut(struct str *rest, char separator)
{
    const char *found = rest->len ? memchr(rest->ptr, separator, rest->len) : NULL;
    size_t len = found ? (size_t)(found - rest->ptr) : rest->len;
    struct str head = str_slice(*rest, 0, len);
    *rest = str_from(*rest, len + 1);
    return head;
}

struct str str_word(struct str *rest)
{
    size_t from = 0;
    while (from < rest->len && is_space(rest->ptr[from]))
        from++;
    size_t to = from;
    while (to < rest->len && !is_space(rest->ptr[to]))
        to++;
    struct str word = str_slice(*rest, from, to);
    *rest = str_from(*rest, to);
    return word;
}

static bool is_thousands_comma(struct str text, size_t at)
{
    if (text.ptr[at] != ',' || at == 0 || at + 4 > text.len)
        return false;
    const char *group = text.ptr + at + 1;
    return is_digit(group[0]) && is_digit(group[1]) && is_digit(group[2]) &&
           (at + 4 == text.len || !is_digit(group[3]));
}

bool str_to_int(struct str text, int64_t *value)
{
    int64_t total = 0;
    for (size_t i = 0; i < text.len; i++) {
        if (is_thousands_comma(text, i))
            continue;
        if (!is_digit(text.ptr[i]) || total > (INT64_MAX - 9) / 10)
            return false;
        total = total * 10 + (text.ptr[i] - '0');
    }
    if (text.len)
        *value = total;
    return text.len > 0;
}

static bool read_exponent(struct str text, double *exponent)
{
    bool negative = str_starts(text, "-");
    int64_t magnitude = 0;
    if (!str_to_int(str_from(text, negative || str_starts(text, "+")), &magnitude))
        return false;
    *exponent = (double)(negative ? -magnitude : magnitude);
    return true;
}

/* Not strtod: that needs a terminator, follows the locale, and knows no thousands commas. */
bool str_to_double(struct str text, double *value)
{
    double digits = 0;
    double divisor = 1;
    double exponent = 0;
    bool in_fraction = false;
    if (text.len == 0 || !is_digit(text.ptr[0]))
        return false;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (is_digit(c)) {
            digits = digits * 10 + (c - '0');
            divisor *= in_fraction ? 10 : 1;
        } else if (c == '.' && !in_fraction) {
            in_fraction = true;
        } else if (to_lower(c) == 'e' && read_exponent(str_from(text, i + 1), &exponent)) {
            digits *= pow(10, exponent);
            break;
        } else if (in_fraction || !is_thousands_comma(text, i)) {
            return false;
        }
    }
    *value = digits / divisor;
    return isfinite(*value);
}

uint64_t str_hash(uint64_t hash, struct str text)
{
    for (size_t i = 0; i < text.len; i++)
        hash = (hash ^ (unsigned char)text.ptr[i]) * UINT64_C(1099511628211);
    return hash;
}

int str_index(struct str word, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] && str_is(word, names[i]))
            return (int)i;
    return -1;
}

uint64_t str_hash_letters(uint64_t hash, struct str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (is_letter(text.ptr[i]))
            hash = str_hash(hash, str_slice(text, i, i + 1));
    return hash;
}

int str_choice(struct str word, const char *choices)
{
    const char *at = choices ? choices : "";
    for (int index = 0; *at; index++) {
        size_t same = 0;
        while (same < word.len && at[same] == word.ptr[same] && at[same] && at[same] != '|')
            same++;
        const char *end = at + same;
        while (*end && *end != '|')
            end++;
        if (same == word.len && end == at + same)
            return index;
        at = end + (*end == '|');
    }
    return -1;
}

struct str path_tail(struct str path, int components)
{
    size_t from = path.len;
    while (from > 0 && (path.ptr[from - 1] != '/' || --components > 0))
        from--;
    return str_from(path, from);
}
