#include "parser/log/log_formats.h"

#include "base/lanes.h"
#include "base/search/regex.h"
#include "parser/log/container/decoder.h"
#include "parser/log/scanner.h"

/* Control bytes that no terminal's output has. NULs count once a run. */
static lanes strays_after(const char *before)
{
    lanes bytes = lanes_load(before + 1);
    return (lanes)((bytes < ' ') & ((lanes)(bytes - '\b') > '\r' - '\b') & (bytes != '\033') &
                   ((bytes | lanes_load(before)) != 0));
}

/* Most text has none but LF, which is quicker to tell than to count. */
static bool has_controls(struct str text)
{
    lanes found = {0};
    for (size_t at = 0; at + sizeof(lanes) <= text.len; at += sizeof(lanes)) {
        lanes bytes = lanes_load(text.ptr + at);
        found |= (lanes)((bytes < ' ') & (bytes != '\n'));
    }
    return lanes_any(found);
}

/* From the second byte on. */
static size_t count_strays(struct str text)
{
    size_t count = 0;
    size_t at = 1;
    for (; at + sizeof(lanes) <= text.len; at += sizeof(lanes))
        count += lanes_sum(strays_after(text.ptr + at - 1) & 1);
    char padded[1 + sizeof(lanes)] = "";
    struct str last = str_from(text, at - 1);
    memcpy(padded, last.ptr, last.len);
    return count + lanes_sum(lanes_keep_first(strays_after(padded), last.len - (last.len > 0)) & 1);
}

/* Logs hold the odd control byte and long runs of NULs; binary files hold both all over. */
static enum bid bid_text(struct str head)
{
    enum { SAMPLE_BYTES = 4096, STRAYS_ALLOWED = 16 };
    size_t start = 0;
    while (start < head.len && head.ptr[start] == '\0')
        start++;
    struct str sample = str_slice(head, start, start + SAMPLE_BYTES);
    size_t odd = has_controls(sample) ? count_strays(sample) : 0;
    bool only_nuls = head.len > 0 && sample.len == 0;
    return !only_nuls && odd <= STRAYS_ALLOWED + sample.len / 25 ? BID_FALLBACK : BID_NONE;
}

/* Spares most files a pattern. */
static bool opens_with(struct str head, const char *bracket)
{
    return str_starts(str_trim(str_from(head, str_starts(head, "\xEF\xBB\xBF") ? 3 : 0)), bracket);
}

static enum bid bid_notebook(struct str head)
{
    static struct regex opening = {
        .pattern = "(?s)^(?:\\xEF\\xBB\\xBF)?\\s*\\{\\s*\"(?:cells|metadata|nbformat\\w*)\"\\s*:"
                   "(?:.*?\"cell_type\"|\\s*\\[\\s*\\{)"};
    return opens_with(head, "{") && regex_test(&opening, head) ? BID_CERTAIN : BID_NONE;
}

static enum bid bid_junit(struct str head)
{
    static struct regex opening = {
        .pattern = "^(?:\\xEF\\xBB\\xBF)?\\s*(?:<[?!][^>]*>\\s*)*<test(?:suite|case)"};
    return opens_with(head, "<") && regex_test(&opening, head) ? BID_CERTAIN : BID_NONE;
}

static void scan_contained(const struct rules *rules, struct stream *text,
                           struct evidence *evidence)
{
    log_scan(rules, text, false, evidence);
    if (text->error[0])
        evidence_problem(evidence, "%s", text->error);
    stream_close(text);
}

static void parse_notebook(const struct rules *rules, struct stream *stream,
                           struct evidence *evidence)
{
    evidence_set(evidence, "notebook", str_of("true"), 0);
    struct buf code = {0};
    scan_contained(rules, notebook_text(stream, &code), evidence);
    if (evidence->failures.count)
        evidence->script = (struct str){arena_copy(&evidence->arena, buf_str(&code)), code.len};
    buf_free(&code);
}

static void parse_junit(const struct rules *rules, struct stream *stream, struct evidence *evidence)
{
    scan_contained(rules, junit_text(stream), evidence);
}

void log_parse_plain(const struct rules *rules, struct stream *stream, struct evidence *evidence)
{
    /* Every rank prints the same settings. */
    enum { RANKS_READ = 64 };
    bool reads_dials =
        !str_ends(str_of(evidence->source), ".py") && evidence->least_peers < RANKS_READ;
    log_scan(rules, stream, reads_dials, evidence);
}

static const struct format plain = {"log", SOURCE_LOG, bid_text, log_parse_plain};
static const struct format notebook = {"notebook", SOURCE_LOG, bid_notebook, parse_notebook};
static const struct format junit = {"JUnit XML", SOURCE_LOG, bid_junit, parse_junit};

const struct format *const log_formats[] = {&notebook, &junit, &plain, NULL};
