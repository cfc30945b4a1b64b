/* RFC 4180, a row for each job. Columns are only ever added, at the end. */
#include <inttypes.h>

#include "report/table/tables.h"

/* Spreadsheets take the full-width signs too. */
static bool opens_formula(const char *text)
{
    text += strspn(text, " \"");
    struct str wide = {text, strnlen(text, 3)};
    return (*text && strchr("=+-@", *text)) || str_choice(wide, "＝|＋|－|＠") >= 0;
}

/* Where the locale parts cells at semicolons, one begins after each. */
static void write_text(struct buf *out, const char *text, char end)
{
    text = text ? text : "";
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
    buf_puts(out, quote);
    for (const char *c = text; *c; c++) {
        buf_puts(out, (c == text || c[-1] == ';') && opens_formula(c) ? "'" : "");
        buf_puts(out, *c == '"' ? "\"" : "");
        buf_putc(out, *c);
    }
    buf_puts(out, quote);
    buf_putc(out, end);
}

/* Empty if it is negative. */
static void write_number(struct buf *out, int64_t number)
{
    if (number >= 0)
        buf_printf(out, "%" PRId64, number);
    buf_putc(out, ',');
}

static void write_job(struct buf *out, const cJSON *job)
{
    static const char *const texts[] = {"id", "name", "user", "node", "started", "outcome"};
    static const char *const numbers[] = {"seconds", "gpus", "gpu_seconds", "memory_limit"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        write_text(out, json_string(job, texts[i]), ',');
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        write_number(out, json_int(job, numbers[i], -1));
}

static void write_row(struct buf *out, const struct row *row)
{
    const struct record *run = row->run;
    struct arena scratch = {0};
    const cJSON *json = record_json(&scratch, run);
    const cJSON *diagnosis = json_get(json, "diagnosis");
    int64_t gpu_peak = MAX(MAX(run->peaks_bytes[PEAK_ALLOCATED], run->peaks_bytes[PEAK_RESERVED]),
                           run->peaks_bytes[PEAK_USED]);
    write_text(out, run->name, ',');
    write_text(out, result_id(run), ',');
    write_job(out, json_get(json, "job"));
    write_number(out, gpu_peak ? gpu_peak : -1);
    write_number(out, run->peaks_bytes[PEAK_HOST] ? run->peaks_bytes[PEAK_HOST] : -1);
    write_number(out, json_int(diagnosis, "steps_finished", -1));
    const char *const texts[] = {
        run->group, run->signature, row->group ? novelty_names[row->group->novelty] : "",
        run->onset, run->cause,     json_string(diagnosis, "cause_confidence"),
        run->fix,   run->headline,  row->breaches};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        write_text(out, texts[i], ',');
    write_text(out, row->unchecked, '\r');
    buf_putc(out, '\n');
    arena_free(&scratch);
}

void render_csv(struct overview *overview, struct buf *out)
{
    buf_puts(out,
             CSV_OPENING "job_name,user,node,started,outcome,seconds,gpus,gpu_seconds,memory_limit,"
                         "gpu_peak,host_peak,steps_finished,group,signature,baseline,onset,cause,"
                         "confidence,fix,headline,"
                         "gate_failed,gate_unchecked\r\n");
    for (const struct row *row = overview->rows.items; row < LIST_END(overview->rows); row++)
        write_row(out, row);
}
