#include "parser/log/message/passage.h"

#include "base/alloc.h"
#include "base/lanes.h"
#include "parser/log/text/lines.h"
#include "parser/log/text/prefix.h"

/* A line this long may have been cut inside a number. */
enum { SHORTEST_WRAPPED_BYTES = 40 };

/* "[0;31m": what a paste leaves of a colour code. Returns its length, or 0. */
static size_t colour_remnant_length(struct str text)
{
    size_t at = 1;
    while (at < text.len && (is_digit(text.ptr[at]) || text.ptr[at] == ';'))
        at++;
    return at > 1 && at < text.len && text.ptr[at] == 'm' ? at + 1 : 0;
}

/* Returns the new length, which the caller keeps in a register. */
static size_t add_byte(struct passage *passage, size_t len, char c, size_t offset)
{
    passage->offsets[len] = (uint32_t)offset;
    passage->bytes[len] = c;
    return len + 1;
}

/* A bit for each of the next 16 bytes, or of as many as there are. */
struct byte_kinds {
    uint32_t kept;
    uint32_t spaces;
    uint32_t digits;
    uint32_t brackets;
};

static struct byte_kinds kinds_of(struct str text)
{
    lanes bytes = (lanes){0} + 0x7F;
    if (text.len >= sizeof bytes)
        bytes = lanes_load(text.ptr);
    else
        memcpy(&bytes, text.ptr, text.len);
    /* Bytes 1 to 7 stay: PyTorch 2.3 writes the device's number as one. */
    return (struct byte_kinds){
        .kept = lanes_mask((lanes)((bytes <= '\a') | ((lanes)(bytes - '!') <= '~' - '!'))),
        .spaces = lanes_mask((lanes)((bytes == ' ') | ((lanes)(bytes - '\t') <= '\r' - '\t'))),
        .digits = lanes_mask((lanes)((lanes)(bytes - '0') < 10)),
        .brackets = lanes_mask((lanes)(bytes == '['))};
}

/* How many bytes precede the first remnant of a colour code, among the next 16. */
static size_t bytes_before_remnant(struct str text, uint32_t brackets)
{
    for (; brackets; brackets &= brackets - 1)
        if (colour_remnant_length(str_from(text, (size_t)__builtin_ctz(brackets))))
            return (size_t)__builtin_ctz(brackets);
    return sizeof(lanes);
}

static void add_line(struct passage *passage, struct str line, size_t offset, bool separated)
{
    size_t len = passage->len;
    while (line.len && len < PASSAGE_BYTES) {
        struct byte_kinds kinds = kinds_of(line);
        size_t count = bytes_before_remnant(line, kinds.brackets);
        uint32_t within = (1U << count) - 1;
        uint32_t kept = kinds.kept & within;
        /* A space sends a carry through the dropped bytes, to the next that is kept. */
        uint32_t after_space = (~kept & 0xFFFF) + ((kinds.spaces & within) | separated);
        uint32_t numbers = after_space & kinds.digits;
        for (; kept & numbers; kept &= kept - 1) {
            size_t at = (size_t)__builtin_ctz(kept);
            if (numbers >> at & 1 && len && is_digit(passage->bytes[len - 1]))
                len = add_byte(passage, len, ' ', offset + at);
            len = add_byte(passage, len, line.ptr[at], offset + at);
        }
        for (; kept; kept &= kept - 1)
            len = add_byte(passage, len, line.ptr[__builtin_ctz(kept)],
                           offset + (size_t)__builtin_ctz(kept));
        separated = after_space >> sizeof(lanes);
        count += count < sizeof(lanes) ? colour_remnant_length(str_from(line, count)) : 0;
        line = str_from(line, count);
        offset += count;
    }
    passage->len = MIN(len, PASSAGE_BYTES);
}

static size_t start_for(size_t literal_offset)
{
    return literal_offset - MIN(literal_offset, PASSAGE_BEFORE_BYTES);
}

int64_t passage_writer(struct str text, size_t literal_offset)
{
    size_t from = start_for(literal_offset);
    struct str near = str_slice(text, from, literal_offset + PASSAGE_AFTER_BYTES);
    size_t at = literal_offset - from;
    return prefix_peel(str_slice(near, line_start(near, at), line_end(near, at))).writer;
}

static void find_focus(struct passage *passage, size_t literal_offset)
{
    size_t focus = 0;
    for (size_t step = PASSAGE_BYTES; step > 0; step /= 2)
        while (focus + step <= passage->len && passage->offsets[focus + step - 1] < literal_offset)
            focus += step;
    passage->focus = focus;
}

void passage_build(struct passage *passage, struct str text, size_t literal_offset, bool is_short)
{
    struct str rest =
        is_short ? str_slice(text, literal_offset - MIN(literal_offset, PASSAGE_SHORT_BYTES),
                             literal_offset + (size_t)2 * PASSAGE_SHORT_BYTES)
                 : str_slice(text, start_for(literal_offset), literal_offset + PASSAGE_AFTER_BYTES);
    int64_t writer = passage->writer = passage_writer(text, literal_offset);
    size_t previous_len = 0;
    passage->len = 0;
    while (rest.len && passage->len < PASSAGE_BYTES) {
        struct str line = lines_take_first(&rest);
        struct peeled peeled = prefix_peel(line);
        if (writer >= 0 && peeled.writer >= 0 && peeled.writer != writer)
            continue;
        bool may_continue = previous_len >= SHORTEST_WRAPPED_BYTES && line.len <= previous_len;
        peeled.text.len -= str_ends(peeled.text, "\\"); /* an editor's mark of a wrapped line */
        add_line(passage, peeled.text, (size_t)(peeled.text.ptr - text.ptr), !may_continue);
        previous_len = line.len;
    }
    find_focus(passage, literal_offset);
}

void passage_build_of_line(struct passage *passage, struct str text, struct str line,
                           size_t literal_offset)
{
    struct str words = prefix_peel(line).text;
    size_t start = (size_t)(words.ptr - text.ptr);
    size_t from = MAX(start, literal_offset - MIN(literal_offset, PASSAGE_SHORT_BYTES));
    size_t to = MIN(start + words.len, literal_offset + (size_t)2 * PASSAGE_SHORT_BYTES);
    passage->len = 0;
    add_line(passage, str_slice(text, from, to), from, true);
    find_focus(passage, literal_offset);
}
