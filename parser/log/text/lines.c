#include "parser/log/text/lines.h"

#include "base/lanes.h"
#include "base/search/processor.h"

static lanes breaks_at(const char *text)
{
    lanes bytes = lanes_load(text);
    return (lanes)((bytes == '\n') | (bytes == '\r'));
}

size_t line_end(struct str text, size_t from)
{
    for (; from + sizeof(lanes) <= text.len; from += sizeof(lanes)) {
        lanes breaks = breaks_at(text.ptr + from);
        if (lanes_any(breaks))
            return from + lanes_first(breaks);
    }
    while (from < text.len && !is_line_break(text.ptr[from]))
        from++;
    return from;
}

size_t line_start(struct str text, size_t from)
{
    for (; from >= sizeof(lanes); from -= sizeof(lanes)) {
        lanes breaks = breaks_at(text.ptr + from - sizeof(lanes));
        if (lanes_any(breaks))
            return from - sizeof(lanes) + lanes_last(breaks) + 1;
    }
    while (from > 0 && !is_line_break(text.ptr[from - 1]))
        from--;
    return from;
}

static inline uint64_t breaks_in_stride(const char *text)
{
    return lanes_mask(breaks_at(text)) | lanes_mask(breaks_at(text + 16)) << 16 |
           (uint64_t)(lanes_mask(breaks_at(text + 32)) | lanes_mask(breaks_at(text + 48)) << 16)
               << 32;
}

/* Two offsets are written whether there are two or not: a branch on that would be a guess. */
static inline size_t add_offsets(uint32_t *offsets, size_t base, uint64_t bits)
{
    const uint64_t top = UINT64_C(1) << 63;
    uint64_t rest = bits & (bits - 1);
    offsets[0] = (uint32_t)base + (uint32_t)__builtin_ctzll(bits | top);
    offsets[1] = (uint32_t)base + (uint32_t)__builtin_ctzll(rest | top);
    size_t count = (size_t)(bits != 0) + (size_t)(rest != 0);
    for (rest &= rest - 1; rest; rest &= rest - 1)
        offsets[count++] = (uint32_t)base + (uint32_t)__builtin_ctzll(rest);
    return count;
}

#ifdef AVX2
/* A break is the byte that its own low four bits look up. */
AVX2 static inline uint64_t breaks_in_32(const char *text)
{
    const __m256i breaks = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(-1, 0, 0, 0, 0, 0, 0, 0, 0, 0, '\n', 0, 0, '\r', 0, 0));
    __m256i bytes = load_32(text);
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(breaks, bytes)));
}

/* As add_offsets, with instructions that make no exception for 0. */
AVX2 static size_t find_in_strides(const char *text, size_t from, size_t to, uint32_t *offsets)
{
    uint32_t *next = offsets;
    for (; from + LINES_STRIDE_BYTES <= to; from += LINES_STRIDE_BYTES) {
        uint64_t bits = breaks_in_32(text + from) | breaks_in_32(text + from + 32) << 32;
        size_t count = (size_t)__builtin_popcountll(bits);
        next[0] = (uint32_t)(from + _tzcnt_u64(bits));
        next[1] = (uint32_t)(from + _tzcnt_u64(bits = _blsr_u64(bits)));
        for (size_t i = 2; i < count; i++)
            next[i] = (uint32_t)(from + _tzcnt_u64(bits = _blsr_u64(bits)));
        next += count;
    }
    return (size_t)(next - offsets);
}
#endif

size_t lines_find_breaks(const char *text, size_t from, size_t to, uint32_t *offsets)
{
    size_t count = 0;
#ifdef AVX2
    if (processor_has_avx2()) {
        count = find_in_strides(text, from, to, offsets);
        from = to - (to - from) % LINES_STRIDE_BYTES;
    }
#endif
    for (; from + LINES_STRIDE_BYTES <= to; from += LINES_STRIDE_BYTES)
        count += add_offsets(offsets + count, from, breaks_in_stride(text + from));
    uint64_t within = (UINT64_C(1) << (to - from)) - 1;
    return count + add_offsets(offsets + count, from, breaks_in_stride(text + from) & within);
}

struct str lines_take_first(struct str *rest)
{
    size_t start = 0;
    while (start < rest->len && is_line_break(rest->ptr[start]))
        start++;
    size_t end = line_end(*rest, start);
    struct str line = str_slice(*rest, start, end);
    *rest = str_from(*rest, end);
    return line;
}

struct str lines_take_last(struct str *rest)
{
    size_t end = rest->len;
    while (end > 0 && is_line_break(rest->ptr[end - 1]))
        end--;
    size_t start = line_start(*rest, end);
    struct str line = str_slice(*rest, start, end);
    *rest = str_slice(*rest, 0, start);
    return line;
}

bool line_marks_gap(struct str line)
{
    line = str_trim(line);
    return str_is(line, "...") || str_is(line, "[...]") || str_is(line, "\xE2\x80\xA6");
}
