#include "parser/log/text/clean.h"

#include "base/lanes.h"
#include "base/search/processor.h"
#include "base/search/regex.h"
#include "parser/log/text/escape.h"
#include "parser/log/text/lines.h"

enum { STRIDE_BYTES = 64 };

/* Up to the closing quote if `to_quote`. `out` may be the text itself, or lie before it. */
static size_t unescape(struct str text, bool to_quote, char *out)
{
    size_t len = 0;
    for (size_t at = 0; at < text.len && !(to_quote && text.ptr[at] == '"');) {
        if (text.ptr[at] != '\\') {
            size_t run_bytes = 1 + escape_free_bytes(str_from(text, at + 1), false, NULL);
            memmove(out + len, text.ptr + at, run_bytes);
            len += run_bytes;
            at += run_bytes;
            continue;
        }
        struct unescaped piece = escape_decode(str_from(text, at));
        memcpy(out + len, piece.bytes, piece.len);
        len += piece.len;
        at += piece.used_bytes;
    }
    return len;
}

/* Elsewhere a backslash is left alone: it is most likely part of a Windows path. */
static bool holds_escaped_text(struct str line)
{
    static struct regex json = {.pattern = "^\\s*\"|\\{\\s*\""};
    static struct regex escape = {
        .pattern = "\\\\(?:n(?: +File |\\||\\w+Error|Traceback)|(?:x1b|u001[bB])\\[)"};
    return memchr(line.ptr, '\\', line.len) &&
           ((memchr(line.ptr, '"', line.len) && regex_test(&json, line)) ||
            regex_test(&escape, line));
}

/* Docker: {"log":"text\n","stream":"stderr",...}, continued in the next record if \n is missing.
 * journald: {..."MESSAGE":"text",...} */
static size_t unwrap_record(struct cleaner *cleaner, struct str line, char *out)
{
    static struct regex envelope = {.pattern = "^\\{.{0,2000}?\"(?:(log)|MESSAGE)\" ?: ?\""};
    struct match match;
    if (line.ptr[0] != '{' || !regex_find(&envelope, line, 0, &match)) {
        if (holds_escaped_text(line))
            return unescape(line, false, out);
        memmove(out, line.ptr, line.len);
        return line.len;
    }
    bool may_continue = match_group(&match, 1).len && str_has(line, "\"stream\"");
    cleaner->owed_newlines += str_ends(line, "\n");
    size_t len = unescape(str_from(line, match.end), true, out);
    if (!may_continue || (len && out[len - 1] == '\r'))
        for (; cleaner->owed_newlines && len < line.len; cleaner->owed_newlines--)
            out[len++] = '\n';
    return len;
}

/* How many bytes of whole records precede the first with a backslash. */
static size_t plain_record_bytes(struct str text)
{
    const char *backslash = memchr(text.ptr, '\\', text.len);
    if (!backslash)
        return text.len;
    size_t start = line_start(text, (size_t)(backslash - text.ptr));
    while (start && text.ptr[start - 1] == '\r')
        start = line_start(text, start - 1);
    return start;
}

static size_t unwrap_json(struct cleaner *cleaner, char *text, size_t len, bool has_envelopes)
{
    size_t kept = 0;
    for (size_t at = 0; at < len;) {
        size_t plain_bytes =
            has_envelopes ? 0 : plain_record_bytes((struct str){text + at, len - at});
        if (kept != at)
            memmove(text + kept, text + at, plain_bytes);
        kept += plain_bytes;
        at += plain_bytes;
        if (at == len)
            break;
        const char *newline = memchr(text + at, '\n', len - at);
        size_t line_len = newline ? (size_t)(newline - text) + 1 - at : len - at;
        kept += unwrap_record(cleaner, (struct str){text + at, line_len}, text + kept);
        at += line_len;
    }
    return kept;
}

/* The length of the terminal control sequence that opens `text`. It never takes in a line break. */
static inline size_t control_sequence_length(struct str text)
{
    enum { LONGEST_BYTES = 4096 };
    text = str_slice(text, 0, LONGEST_BYTES);
    size_t at = 2;
    if (text.len < at)
        return 1;
    if (text.ptr[1] == '[') {
        while (at < text.len && text.ptr[at] >= '0' && text.ptr[at] <= '?')
            at++;
        /* Jenkins keeps its own data in the log. */
        if (at != strlen("\033[8") || text.ptr[2] != '8' || !str_starts(str_from(text, at), "mha:"))
            return at + (at < text.len && is_letter(text.ptr[at]));
    } else if (text.ptr[1] != ']') {
        return str_starts(text, "\033(B") ? 3 : text.ptr[1] == '\\' ? 2 : 1;
    }
    while (at < text.len && (unsigned char)text.ptr[at] >= ' ')
        at++;
    return at + (at < text.len && text.ptr[at] == '\a');
}

static lanes suspects_at(const char *text)
{
    lanes bytes = lanes_load(text);
    return (lanes)((bytes == '\033') | ((bytes & 0xF7) == 0) | (bytes == 0xA0));
}

#ifdef AVX2
/* The three controls are the bytes that their own low four bits look up. */
AVX2 static inline __m256i suspects_in_32(const char *text)
{
    const __m256i controls = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 0, 0, 0, 0, 0, 0, 0, '\b', 0, 0, '\033', 0, 0, 0, 0));
    __m256i bytes = load_32(text);
    return _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(controls, bytes)) |
           _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\xA0'));
}

/* Stops at the first suspect, or some way before the end. */
AVX2 static size_t clean_opening_bytes(const char *text, size_t len)
{
    size_t at = 0;
    for (; at + 2 * sizeof(__m256i) <= len; at += 2 * sizeof(__m256i)) {
        __m256i first = suspects_in_32(text + at);
        __m256i second = suspects_in_32(text + at + sizeof first);
        if (_mm256_movemask_epi8(first | second))
            return at + (size_t)__builtin_ctzll((uint32_t)_mm256_movemask_epi8(first) |
                                                (uint64_t)_mm256_movemask_epi8(second) << 32);
    }
    return at;
}
#endif

/* The next ESC, NUL, backspace, or last byte of a no-break space. */
static size_t next_suspect(const char *text, size_t at, size_t len)
{
    for (; at + sizeof(lanes) <= len; at += sizeof(lanes)) {
        lanes suspects = suspects_at(text + at);
        if (lanes_any(suspects))
            return at + lanes_first(suspects);
#ifdef AVX2
        if (processor_has_avx2())
            at += clean_opening_bytes(text + at + sizeof(lanes), len - at - sizeof(lanes));
#endif
    }
    while (at < len && text[at] && !strchr("\033\b\xA0", text[at]))
        at++;
    return at;
}

/* A0 also ends other characters, and those stay. Returns the new length of the text before it. */
static size_t put_space_for_a0(char *text, size_t kept)
{
    unsigned char before = kept ? (unsigned char)text[kept - 1] : 0;
    kept -= before == 0xC2;
    text[kept] = before == 0xC2 || before < 0x80 ? ' ' : '\xA0';
    return kept + 1;
}

/* A colour code, or another sequence as short and plain. 0 for any other. */
static inline size_t short_sequence_length(const char *text)
{
    lanes bytes = lanes_load(text);
    size_t end = (size_t)__builtin_ctz(~(lanes_mask((lanes)((bytes & 0xF0) == '0')) | 3));
    bool is_plain =
        text[0] == '\033' && text[1] == '[' && end < sizeof bytes && is_letter(text[end]);
    bool may_be_jenkins = end == strlen("\033[8") && text[2] == '8';
    return is_plain && !may_be_jenkins ? end + 1 : 0;
}

static inline uint64_t suspects_in_stride(const char *text)
{
    return lanes_mask(suspects_at(text)) | lanes_mask(suspects_at(text + 16)) << 16 |
           (uint64_t)(lanes_mask(suspects_at(text + 32)) | lanes_mask(suspects_at(text + 48)) << 16)
               << 32;
}

/* Where colour codes come thick, none waits for the length of the one before, and the text between
 * them moves a whole stride at a time. So `*kept` must lie a stride before `at`. Returns where it
 * stopped. */
static size_t pass_colour_codes(char *text, size_t len, size_t at, size_t *kept)
{
    enum { PATIENCE_STRIDES = 4 };
    char *out = text + *kept;
    int plain_strides = 0;
    for (size_t stride = at;
         plain_strides++ < PATIENCE_STRIDES && stride + 3 * (size_t)STRIDE_BYTES <= len;
         stride += STRIDE_BYTES) {
        for (uint64_t suspects = suspects_in_stride(text + stride); suspects;
             suspects &= suspects - 1) {
            size_t suspect = stride + (size_t)__builtin_ctzll(suspects);
            size_t code_bytes = short_sequence_length(text + suspect);
            out = (char *)memcpy(out, text + at, STRIDE_BYTES) + (suspect - at);
            at = suspect + code_bytes;
            plain_strides = 0;
            if (!code_bytes) {
                *kept = (size_t)(out - text);
                return at;
            }
        }
        size_t end = MAX(at, stride + STRIDE_BYTES);
        out = (char *)memcpy(out, text + at, STRIDE_BYTES) + (end - at);
        at = end;
    }
    *kept = (size_t)(out - text);
    return at;
}

size_t clean_controls(char *text, size_t len)
{
    size_t kept = 0;
    for (size_t at = 0;;) {
        if (at - kept >= STRIDE_BYTES)
            at = pass_colour_codes(text, len, at, &kept);
        size_t suspect = next_suspect(text, at, len);
        if (kept != at)
            memmove(text + kept, text + at, suspect - at);
        kept += suspect - at;
        if (suspect == len)
            return kept;
        at = suspect + 1;
        if (text[suspect] == '\033') {
            at = suspect + control_sequence_length((struct str){text + suspect, len - suspect});
        } else if (text[suspect] == '\xA0') {
            kept = put_space_for_a0(text, kept);
        } else {
            char control = text[suspect];
            while (at + sizeof(lanes) <= len &&
                   !lanes_any((lanes)(lanes_load(text + at) != (uint8_t)control)))
                at += sizeof(lanes);
            while (at < len && text[at] == control)
                at++;
            /* Keras backs over its progress bar with a run of these. */
            if (control == '\b' && at - suspect > 1)
                text[kept++] = '\r';
        }
    }
}

size_t clean_records(struct cleaner *cleaner, char *text, size_t len)
{
    static struct regex journal = {.pattern = "\"MESSAGE\" ?:"};
    static struct regex docker = {.pattern = "\"log\" ?:"};
    struct str all = {text, len};
    if (len == 0)
        return 0;
    /* Without an escape there can only be journald's records, which fill a log from end to end. */
    enum { SAMPLE_BYTES = 16 * 1024 };
    bool has_escapes = memchr(text, '\\', len);
    struct str sample = has_escapes ? all : str_slice(all, 0, text[0] == '{' ? SAMPLE_BYTES : 0);
    bool has_envelopes = memchr(sample.ptr, '"', sample.len) &&
                         (regex_test(&journal, sample) || regex_test(&docker, sample));
    return has_escapes || has_envelopes ? unwrap_json(cleaner, text, len, has_envelopes) : len;
}
