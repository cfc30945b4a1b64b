#include "parser/log/gauge/numbers.h"

#include "base/alloc.h"
#include "base/lanes.h"

enum { NUMBERS_BEFORE = 1, NUMBERS_AFTER = 5, LEAD_BYTES = 72, TAIL_BYTES = 200 };

static size_t next_digit(struct str text, size_t at)
{
    for (; at + sizeof(lanes) <= text.len; at += sizeof(lanes)) {
        lanes digits = (lanes)((lanes)(lanes_load(text.ptr + at) - '0') < 10);
        if (lanes_any(digits))
            return at + lanes_first(digits);
    }
    while (at < text.len && !is_digit(text.ptr[at]))
        at++;
    return at;
}

/* 12, 1,340, 0.25 or 1.2e+09 */
static size_t number_end(struct str text, size_t start)
{
    size_t end = str_skip_digits(text, start);
    bool may_group = end - start <= 3;
    while (may_group && end < text.len && text.ptr[end] == ',' &&
           str_skip_digits(text, end + 1) == end + 4)
        end += 4;
    if (end + 1 >= text.len || text.ptr[end] != '.' || !is_digit(text.ptr[end + 1]))
        return end;
    end = str_skip_digits(text, end + 1);
    bool has_exponent = end + 2 < text.len && to_lower(text.ptr[end]) == 'e' &&
                        text.ptr[end + 1] == '+' && is_digit(text.ptr[end + 2]);
    return has_exponent ? str_skip_digits(text, end + 2) : end;
}

static uint64_t mix(uint64_t shape, uint64_t word)
{
    shape = (shape ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return shape ^ shape >> 29;
}

static uint64_t mix_gap(uint64_t shape, const char *gap, size_t len)
{
    uint64_t word = 0;
    if (len < sizeof word) {
        for (size_t i = 0; i < len; i++)
            word = word << 8 | (unsigned char)gap[i];
        return mix(shape, word << 8 | len);
    }
    for (size_t at = 0; at + sizeof word < len; at += sizeof word) {
        memcpy(&word, gap + at, sizeof word);
        shape = mix(shape, word);
    }
    memcpy(&word, gap + len - sizeof word, sizeof word);
    return mix(shape, word + len);
}

/* Back over the word's own label, the number before it, and that number's label. */
static size_t stretch_start(struct str line, size_t at)
{
    size_t earliest = at - MIN(at, LEAD_BYTES);
    for (int passed = 0;; passed++) {
        while (at > earliest && !is_digit(line.ptr[at - 1]))
            at--;
        if (passed == NUMBERS_BEFORE)
            return at;
        while (at > earliest &&
               (is_digit(line.ptr[at - 1]) || line.ptr[at - 1] == '.' || line.ptr[at - 1] == ','))
            at--;
    }
}

void numbers_around(struct numbers *numbers, struct str line, size_t first_word, size_t last_word)
{
    size_t from = stretch_start(line, first_word);
    struct str text = str_slice(line, from, last_word + TAIL_BYTES);
    uint64_t shape = 1;
    size_t count = 0;
    size_t after = 0;
    for (size_t at = 0;;) {
        size_t start = next_digit(text, at);
        shape = mix_gap(shape, text.ptr + at, start - at);
        if (start == text.len || count == MOST_NUMBERS || after == NUMBERS_AFTER) {
            text.len = start;
            break;
        }
        at = number_end(text, start);
        numbers->starts[count] = (uint32_t)start;
        numbers->ends[count++] = (uint32_t)at;
        after += from + start > last_word;
    }
    numbers->text = text;
    numbers->shape = shape;
    numbers->count = count;
}

double numbers_value(const struct numbers *numbers, size_t index)
{
    enum { EXACT_DIGITS = 18 };
    struct str number = str_slice(numbers->text, numbers->starts[index], numbers->ends[index]);
    int64_t digits = 0;
    int64_t divisor = 0;
    for (size_t i = 0; i < number.len; i++) {
        if (i == EXACT_DIGITS || number.ptr[i] == '+') {
            double value = 0;
            return str_to_double(number, &value) ? value : -1;
        }
        if (is_digit(number.ptr[i])) {
            digits = digits * 10 + (number.ptr[i] - '0');
            divisor *= 10;
        } else if (number.ptr[i] == '.') {
            divisor = 1;
        }
    }
    return divisor ? (double)digits / (double)divisor : (double)digits;
}
