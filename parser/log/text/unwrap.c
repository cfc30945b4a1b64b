#include "parser/log/text/unwrap.h"

#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "parser/log/text/lines.h"
#include "parser/log/text/prefix.h"

enum { NARROWEST = 30, WIDEST_TERMINAL = 132, WIDEST = 256, SHAPE_BYTES = 48 };

struct width_tally {
    uint32_t lines;
    uint32_t shapes_cut; /* lines of different wording that end inside a word */
    uint64_t last_shape;
};

static bool is_word_part(char c)
{
    return (c >= 'a' && c <= 'z') || is_digit(c) || c == '_' || c == '/' || c == '.';
}

/* A point at the end of a line is far more often a sentence's, and "memory" a message's end. */
static bool ends_inside_word(struct str line)
{
    return is_word_part(line.ptr[line.len - 1]) && !str_ends(line, ".") &&
           !str_ends(line, " memory");
}

/* Equal for lines that differ only in their figures, such as those of a training loop. */
static uint64_t shape_of(struct str line)
{
    return str_hash_letters(STR_HASH_START, str_from(line, line.len - MIN(line.len, SHAPE_BYTES)));
}

static size_t tally_widths(struct str text, struct width_tally *tallies)
{
    size_t wider = 0;
    struct str line = lines_take_first(&text);
    while (line.len) {
        struct str next = lines_take_first(&text);
        size_t width = line.len > 4 * WIDEST ? line.len : text_length(line);
        wider += width > WIDEST;
        if (width >= NARROWEST && width <= WIDEST) {
            struct width_tally *tally = &tallies[width];
            tally->lines++;
            uint64_t shape = ends_inside_word(line) ? shape_of(line) : tally->last_shape;
            struct str rest = shape != tally->last_shape ? prefix_peel(next).text : str_of("");
            if (rest.len && is_word_part(rest.ptr[0]) && shape_of(next) != shape) {
                tally->shapes_cut++;
                tally->last_shape = shape;
            }
        }
        line = next;
    }
    return wider;
}

/* At the true width many lines end, inside words, and hardly any line is longer. */
size_t unwrap_width(struct str text)
{
    struct width_tally tallies[WIDEST + 1] = {0};
    size_t wider = tally_widths(text, tallies);
    for (size_t width = WIDEST; width >= NARROWEST; width--) {
        const struct width_tally *tally = &tallies[width];
        if (tally->shapes_cut >= (wider ? 3 : 1) &&
            (tally->lines >= 2 || width <= WIDEST_TERMINAL) && tally->lines > 2 * wider)
            return width;
        wider += tally->lines;
    }
    return 0;
}

/* Where the line that follows the break at `end` starts; `end` if a blank line or nothing does. */
static size_t next_line_start(struct str text, size_t end)
{
    size_t start = end + (str_starts(str_from(text, end), "\r\n") ? 2 : 1);
    return start < text.len && !is_line_break(text.ptr[start]) ? start : end;
}

/* Joins the line at `start` with its continuations, and returns where the last of them ended. */
static size_t join_line(char *text, size_t len, size_t start, size_t width)
{
    struct str all = {text, len};
    size_t end = line_end(all, start);
    size_t kept = end;
    size_t newlines = 0;
    bool prefixed = false;
    for (bool full = text_length(str_slice(all, start, end)) == width; full;) {
        size_t next = next_line_start(all, end);
        if (next == end)
            break;
        if (kept == end)
            prefixed = prefix_peel(str_slice(all, start, end)).text.ptr != text + start;
        newlines += text[next - 1] == '\n';
        end = line_end(all, next);
        struct str line = str_slice(all, next, end);
        full = text_length(line) == width;
        /* A CI system may have stamped each piece after the cut. */
        line = prefixed ? prefix_peel(line).text : line;
        memmove(text + kept, line.ptr, line.len);
        kept += line.len;
    }
    memset(text + kept, '\r', end - kept);
    memset(text + kept, '\n', newlines);
    return end;
}

void unwrap_lines(char *text, size_t len, size_t width)
{
    for (size_t start = 0; start < len;)
        start = join_line(text, len, start, width) + 1;
}
