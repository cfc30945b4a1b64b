/* Borrowed slices of bytes. They may hold NULs and are not terminated. Case means ASCII case. */
#ifndef WHYOOM_BASE_STR_H
#define WHYOOM_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct str {
    const char *ptr;
    size_t len;
};

#define STR_NOT_FOUND SIZE_MAX

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

/* Bytes [from, to), both clamped to the slice. */
static inline struct str str_slice(struct str text, size_t from, size_t to)
{
    to = to < text.len ? to : text.len;
    from = from < to ? from : to;
    return (struct str){text.ptr ? text.ptr + from : "", to - from};
}

static inline struct str str_from(struct str text, size_t from)
{
    return str_slice(text, from, text.len);
}

/* NULL gives the empty slice. */
static inline struct str str_of(const char *text)
{
    return text ? (struct str){text, strlen(text)} : (struct str){"", 0};
}

/* The offset past the digits, if any, that start at `at`. */
static inline size_t str_skip_digits(struct str text, size_t at)
{
    while (at < text.len && is_digit(text.ptr[at]))
        at++;
    return at;
}

static inline bool str_has_digit(struct str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (is_digit(text.ptr[i]))
            return true;
    return false;
}

static inline bool str_equal(struct str a, struct str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(struct str text, const char *word)
{
    /* Most words differ at once, and need not be measured. */
    return text.len && word && text.ptr[0] != word[0] ? false : str_equal(text, str_of(word));
}

/* Names are short and differ early, where a call to strcmp costs more than it saves. */
static inline bool same_name(const char *a, const char *b)
{
    for (; *a == *b; a++, b++)
        if (!*a)
            return true;
    return false;
}

/* The same for str_is. */
static inline bool str_is_name(struct str text, const char *name)
{
    for (size_t i = 0; i < text.len; i++)
        if (!name[i] || text.ptr[i] != name[i])
            return false;
    return !name[text.len];
}

static inline bool str_starts(struct str text, const char *prefix)
{
    size_t len = strlen(prefix);
    return text.len >= len && (len == 0 || memcmp(text.ptr, prefix, len) == 0);
}

static inline bool str_ends(struct str text, const char *suffix)
{
    size_t len = strlen(suffix);
    return text.len >= len && (len == 0 || memcmp(text.ptr + text.len - len, suffix, len) == 0);
}

bool str_starts_nocase(struct str text, struct str prefix);
bool str_is_nocase(struct str text, const char *word);
struct str str_trim(struct str text);

/* The offset of the first occurrence, or STR_NOT_FOUND. */
size_t str_search(struct str text, struct str needle);

/* Inline, so that the compiler measures a literal. */
static inline size_t str_find(struct str text, const char *needle)
{
    return str_search(text, str_of(needle));
}

static inline bool str_has(struct str text, const char *needle)
{
    return str_find(text, needle) != STR_NOT_FOUND;
}

bool str_has_nocase(struct str text, const char *needle);
size_t str_count(struct str text, char byte);

/* "b/c" for "a/b/c" and 2. */
struct str path_tail(struct str path, int components);

/* Removes from *rest and returns what precedes the separator, or all of it if there is none. */
struct str str_cut(struct str *rest, char separator);
/* Removes from *rest and returns the next run of non-space bytes; empty at the end. */
struct str str_word(struct str *rest);

/* True if the whole slice is decimal digits, with optional thousands commas, that fit. */
bool str_to_int(struct str text, int64_t *value);
/* True if the whole slice is an unsigned decimal such as 12, 1,340.5, 542. or 1.2e+09. */
bool str_to_double(struct str text, double *value);

/* FNV-1a, continuing from `hash`. Stored signatures depend on it, so it must never change. */
#define STR_HASH_START UINT64_C(14695981039346656037)
uint64_t str_hash(uint64_t hash, struct str text);
/* Of the letters alone: equal for texts that differ only in figures, padding or punctuation. */
uint64_t str_hash_letters(uint64_t hash, struct str text);

/* The position of `word` in "a|b|c", or -1. */
int str_choice(struct str word, const char *choices);
/* The index of `word` among `count` names (NULL ones are skipped), or -1. */
int str_index(struct str word, const char *const *names, size_t count);

#endif
