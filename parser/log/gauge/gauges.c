#include "parser/log/gauge/gauges.h"

#include <string.h>

#include "parser/log/gauge/table.h"
#include "parser/log/gauge/unlabelled.h"
#include "parser/log/text/prefix.h"

enum { ROW_MISSES_ALLOWED = 3 };

struct gauges {
    struct channels channels;
    struct channels swept_channels;
    struct prints prints;
    struct gauge_wants wants;
    int misses;
    struct gauge_table own_table;
    struct loose_figures loose;
};

struct gauges *gauges_new(struct arena *scratch, const struct rules *rules,
                          const struct triggers *triggers, struct evidence *evidence)
{
    struct gauges *gauges = arena_alloc(scratch, 1, sizeof *gauges);
    struct prints *prints = &gauges->prints;
    prints->scratch = scratch;
    prints->rules = rules;
    prints->triggers = triggers;
    prints->channels = &gauges->channels;
    prints->swept_channels = &gauges->swept_channels;
    struct channels *all[] = {prints->channels, prints->swept_channels, &gauges->loose.channels};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        all[i]->scratch = scratch;
        all[i]->evidence = evidence;
    }
    gauges->swept_channels.swept = true;
    gauges->wants.figures = true;
    return gauges;
}

static void count_row(struct gauges *gauges, const struct print_layout *layout)
{
    gauges->misses = layout->row == ROW_FITS ? 0 : gauges->misses + 1;
    if (gauges->misses > ROW_MISSES_ALLOWED)
        gauges->wants.rows = NULL;
}

static void read_row(struct gauges *gauges, const struct gauge_line *line)
{
    line->layout->row =
        prints_read_row(&gauges->prints, line, gauges->wants.rows) ? ROW_FITS : ROW_MISSES;
    count_row(gauges, line->layout);
}

/* "GPU_mem  box_loss" heads a table; "gpu_mem_mb: 12" and "gpu_mem 3.2" are prints. */
static bool ends_heading(struct str line, size_t at)
{
    struct str after = str_from(line, at);
    struct str next = str_trim(after);
    return next.len == 0 ||
           (next.ptr > after.ptr && !is_digit(next.ptr[0]) && !strchr(":=", next.ptr[0]));
}

static void read_one_print(struct gauges *gauges, const struct gauge_line *print,
                           bool is_whole_line)
{
    enum { MOST_HITS = 48 };
    const struct triggers *triggers = gauges->prints.triggers;
    struct gauge_line line = *print;
    line.hits.count = MIN(line.hits.count, MOST_HITS);
    size_t first = STR_NOT_FOUND;
    size_t last = 0;
    for (size_t i = 0; i < line.hits.count; i++) {
        struct hit hit = line.hits.items[i];
        const struct gauge *rule = prints_rule_of(&gauges->prints, hit);
        size_t at = hit.offset - line.offset;
        /* "param" and "frame" hold no RAM. */
        bool in_word = at > 0 && at + 1 < line.text.len && is_letter(line.text.ptr[at - 1]) &&
                       line.text.ptr[at] == 'r' && line.text.ptr[at + 1] == 'a';
        bool is_word = triggers->list.items[hit.id].kind == TRIGGER_MEMORY_WORD && !in_word;
        if (rule && rule->in_rows &&
            ends_heading(line.text, at + strlen(triggers->texts.items[hit.id]))) {
            gauges->wants.rows = rule;
            gauges->misses = 0;
            line.layout->print_count += 2;
        } else if (is_word || (rule && !rule->in_rows)) {
            first = MIN(first, at);
            last = at;
        }
    }

    bool has_words = first != STR_NOT_FOUND;
    if (has_words && prints_read(&gauges->prints, &line, first, last))
        return;
    if (has_words && is_whole_line)
        gauge_table_open(&gauges->own_table, prefix_peel(line.text).text);
    else if (!has_words && gauges->wants.rows)
        read_row(gauges, &line);
}

/* The index of the next hit with the first one's words, or the count of hits. */
static size_t next_print(const struct triggers *triggers, const struct gauge_line *line)
{
    enum { WORDS_BYTES = 16 };
    const struct hit *first = line->hits.items;
    const struct hit *end = first + line->hits.count;
    while (first + 1 < end && triggers->list.items[first->id].kind == TRIGGER_COUNTER)
        first++;
    struct str words =
        str_slice(str_from(line->text, first->offset - line->offset), 0, WORDS_BYTES);
    size_t len = 0;
    while (len < words.len && !is_digit(words.ptr[len]))
        len++;
    const struct hit *next = first + 1;
    while (next < end &&
           (next->offset == first->offset || next->id != first->id ||
            !str_equal(str_slice(str_from(line->text, next->offset - line->offset), 0, len),
                       str_slice(words, 0, len))))
        next++;
    return (size_t)(next - line->hits.items);
}

/* False if no line of its template has any. */
static bool read_loose_figures(struct gauges *gauges, struct str line, int64_t number,
                               int64_t steps, bool may_have_any)
{
    /* Labelled readings, where there are any, are the better evidence. */
    gauges->loose.closed |= gauges->channels.has_series;
    if (!gauges->loose.closed && loose_figures_count_line(&gauges->loose, number) && may_have_any &&
        !gauges->channels.has_new_sample) {
        struct peeled peeled = prefix_peel(line);
        may_have_any = loose_figures_read(&gauges->loose, peeled.text,
                                          (struct sample_place){number, steps, peeled.rank});
    }
    gauges->wants.figures = !gauges->loose.closed;
    return may_have_any;
}

/* True if the line was a row of the program's own table. */
static bool read_own_row(struct gauges *gauges, const struct gauge_line *line)
{
    struct peeled peeled = prefix_peel(line->text);
    return gauge_table_read(
        &gauges->own_table,
        peeled.rank < 0 && is_digit(line->text.ptr[0]) ? line->text : peeled.text,
        &gauges->channels, (struct sample_place){line->number, line->steps, peeled.rank});
}

static void read_prints(struct gauges *gauges, const struct gauge_line *line)
{
    enum { FLATTENED_BYTES = 300 };
    struct gauge_line rest = *line;
    /* A log that a web page flattened has print after print on one line. */
    for (size_t next; line->text.len > FLATTENED_BYTES && rest.hits.count &&
                      (next = next_print(gauges->prints.triggers, &rest)) < rest.hits.count;) {

        struct gauge_line print = rest;
        print.hits.count = next;
        print.text.len = rest.hits.items[next].offset - rest.offset;
        read_one_print(gauges, &print, false);
        size_t cut = print.text.len;
        while (cut > rest.hits.items[next - 1].offset - rest.offset &&
               !is_digit(rest.text.ptr[cut - 1]))
            cut--;
        rest = (struct gauge_line){str_from(rest.text, cut),
                                   rest.offset + cut,
                                   {rest.hits.items + next, rest.hits.count - next},
                                   rest.number,
                                   rest.steps,
                                   rest.layout};
    }
    read_one_print(gauges, &rest, rest.offset == line->offset);
}

void gauges_read(struct gauges *gauges, const struct gauge_line *line)
{
    gauges->channels.has_new_sample = false;
    if (!gauges->wants.text || !read_own_row(gauges, line))
        read_prints(gauges, line);
    if (gauges->wants.figures)
        line->layout->may_hold_loose_figures =
            read_loose_figures(gauges, line->text, line->number, line->steps, true);
    gauges->wants.text = gauges->own_table.column_count > 0;
}

const struct gauge_wants *gauges_wants(const struct gauges *gauges)
{
    return &gauges->wants;
}

bool gauges_can_replay(const struct gauges *gauges, const struct print_layout *layout)
{
    return prints_can_replay(&gauges->prints, layout);
}

void gauges_replay(struct gauges *gauges, struct print_layout *layout, struct str line,
                   int64_t number, int64_t steps)
{
    gauges->channels.has_new_sample = false;
    if (layout->print_count)
        prints_replay(&gauges->prints, layout, line.ptr, number, steps);
    if (gauges->wants.figures)
        read_loose_figures(gauges, line, number, steps, layout->may_hold_loose_figures);
    if (layout->row != ROW_NONE)
        count_row(gauges, layout);
}

void gauges_end_process(struct gauges *gauges, int64_t line, bool had_failure)
{
    channels_end_process(&gauges->channels, line, had_failure);
    gauges->loose.channels.process = gauges->channels.process;
}

void gauges_mark_gap(struct gauges *gauges, int64_t line)
{
    channels_mark_gap(&gauges->channels, line);
    channels_mark_gap(&gauges->loose.channels, line);
}

void gauges_finish(struct gauges *gauges)
{
    channels_finish(&gauges->channels, true);
    loose_figures_finish(&gauges->loose);
    channels_finish(&gauges->swept_channels, true);
}
