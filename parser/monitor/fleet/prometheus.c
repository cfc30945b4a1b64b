/* Prometheus's answer to a query for dcgm-exporter's metrics, or several in a row.
 *
 * {"status":"success","data":{"resultType":"matrix","result":[
 *  {"metric":{"__name__":"DCGM_FI_DEV_FB_USED","gpu":"0","pod":"sft-0"},
 *   "values":[[1767225600,"9120"],[1767225660,"9344"]]}]}}
 *
 * An instant query has "value":[1767225600,"9120"] instead. */
#include <inttypes.h>

#include "base/search/regex.h"
#include "parser/monitor/fleet/dcgm_labels.h"
#include "parser/monitor/fleet/fleet_formats.h"
#include "parser/monitor/sample/limits.h"
#include "parser/trace/codec/stream_window.h"

enum token { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_TEXT };

struct text {
    char bytes[MONITOR_NAME_BYTES + 1]; /* the rest of a longer one is dropped */
    size_t len;
};

struct answer {
    struct fleet fleet;
    struct stream_window window;
    int64_t line;
    int64_t depth;
    struct text text; /* of the latest token */
    struct text label_texts[LABEL_COUNT];
    struct labels labels; /* of the result in hand */
    int64_t labels_depth; /* of that result; 0: it has shown no labels */
};

static const struct tool tool = {"DCGM", "Prometheus query", "DCGM_FI_DEV_FB_USED"};

static struct str text_of(const struct text *text)
{
    return (struct str){text->bytes, text->len};
}

/* -1 at the end. */
static inline int peek(struct answer *answer)
{
    return stream_window_need(&answer->window, 1) ? (unsigned char)*answer->window.rest.at : -1;
}

static inline void take(struct answer *answer)
{
    char c = *answer->window.rest.at++;
    answer->line += c == '\n';
    if (answer->text.len < sizeof answer->text.bytes)
        answer->text.bytes[answer->text.len++] = c;
}

static inline bool is_separator(int c)
{
    return c == ',' || c == ':' || is_space((char)c);
}

static inline bool is_bracket(int c)
{
    return c == '[' || c == ']' || c == '{' || c == '}';
}

static enum token take_string(struct answer *answer)
{
    answer->window.rest.at++;
    for (int c = 0; (c = peek(answer)) != '"'; take(answer)) {
        answer->window.rest.at += c == '\\';
        if (peek(answer) < 0)
            return TOKEN_END;
    }
    answer->window.rest.at++;
    return TOKEN_TEXT;
}

static enum token next_token(struct answer *answer)
{
    int c = 0;
    while (is_separator(c = peek(answer)))
        take(answer);
    answer->text.len = 0;
    if (c == '"')
        return take_string(answer);
    if (is_bracket(c)) {
        take(answer);
        bool opens = c == '[' || c == '{';
        answer->depth += opens ? 1 : -1;
        return opens ? TOKEN_OPEN : TOKEN_CLOSE;
    }
    for (; c >= 0 && !is_separator(c) && !is_bracket(c); c = peek(answer))
        take(answer);
    return c < 0 ? TOKEN_END : TOKEN_TEXT;
}

static void read_labels(struct answer *answer)
{
    answer->labels = (struct labels){0};
    while (next_token(answer) == TOKEN_TEXT) {
        int label = dcgm_label(text_of(&answer->text));
        if (next_token(answer) != TOKEN_TEXT || label < 0)
            continue;
        answer->label_texts[label] = answer->text;
        answer->labels.values[label] = text_of(&answer->label_texts[label]);
    }
    answer->labels_depth = answer->depth;
}

/* A list of pairs, or one pair. */
static void read_values(struct answer *answer, enum metric metric)
{
    struct subject subject = dcgm_subject(&answer->labels);
    struct meter *meter = NULL;
    bool is_first = true;
    int64_t depth = answer->depth;
    for (enum token token; answer->depth >= depth && (token = next_token(answer)) != TOKEN_END;) {
        if (token != TOKEN_TEXT)
            continue;
        int64_t time_ms = fleet_time_ms(fleet_number(text_of(&answer->text)));
        if (next_token(answer) != TOKEN_TEXT)
            continue;
        struct measurement measurement = {metric, dcgm_bytes(text_of(&answer->text)), answer->line,
                                          time_ms};
        meter = is_first ? fleet_meter_from(&answer->fleet, &subject, measurement) : meter;
        is_first = false;
        fleet_measure(&answer->fleet, meter, measurement);
    }
}

static void read_member(struct answer *answer, struct evidence *evidence)
{
    int key = str_choice(text_of(&answer->text), "metric|values|value");
    if (key < 0 || next_token(answer) != TOKEN_OPEN)
        return;
    struct str name = answer->labels.values[LABEL_METRIC];
    if (key == 0)
        read_labels(answer);
    else if (!answer->labels_depth)
        evidence_problem(evidence,
                         "\"values\" come before their \"metric\": sort the keys with jq -S");
    else if (dcgm_metric(name) >= 0)
        read_values(answer, (enum metric)dcgm_metric(name));
    else if (name.len == 0)
        evidence_note(evidence, answer->line,
                      "A series without `__name__` has no known unit, and is left out. Query the "
                      "metric with no arithmetic or aggregation.");
}

/* A byte order mark, a comment, a fence or the command. */
static size_t preamble_length(struct str head)
{
    static struct regex preamble = {
        .pattern = "\\A(?:\\xEF\\xBB\\xBF)?(?:\\s*+(?:```|#|//|\\$ )[^\\r\\n]*+){0,3}\\s*+"};
    struct match match;
    bool has_any = head.len && !is_letter(head.ptr[0]) && !is_digit(head.ptr[0]);
    return has_any && regex_find(&preamble, head, 0, &match) ? match.end : 0;
}

static void parse(const struct rules *rules, struct stream *stream, struct evidence *evidence)
{
    (void)rules;
    struct answer answer = {.window = stream_window_open(stream), .line = 1};
    fleet_use(&answer.fleet, evidence, &tool);
    for (size_t left = preamble_length(stream_peek(stream, FORMAT_HEAD_BYTES));
         left && peek(&answer) >= 0; left--)
        take(&answer);
    int64_t stray_line = 0;
    for (enum token token; (token = next_token(&answer)) != TOKEN_END;) {
        if (answer.depth < answer.labels_depth)
            answer.labels_depth = 0;
        if (token == TOKEN_TEXT && answer.depth > 0)
            read_member(&answer, evidence);
        else if (token == TOKEN_TEXT && !stray_line && !str_starts(text_of(&answer.text), "```"))
            stray_line = answer.line;
    }
    if (stray_line)
        evidence_problem(evidence, "text outside the JSON, from line %" PRId64 ", is not read",
                         stray_line);
    else if (answer.depth != 0)
        evidence_problem(evidence, "the JSON is cut short: what came before is read");
    evidence->lines = answer.line;
    stream_window_close(&answer.window);
    fleet_finish(&answer.fleet, evidence);
}

/* A tool may have reordered the keys, or taken the results out of their envelope. */
static enum bid bid(struct str head)
{
    static struct regex opening = {
        .pattern =
            "\\A [[{] (?: [\\s{:,[]++ | \"(?:status|success|data|result|isPartial)\" | false )*+"
            "(?: \"resultType\" \\s*+:\\s*+ \"(?:matrix|vector)\" |"
            "\"metric\" \\s*+:\\s*+ \\{ [^{}]*+ \\} \\s*+,\\s*+ \"values?\" \\s*+:\\s*+ \\[ |"
            "\"values?\" [\\s:[]++ \\d{10} [\\d.]*+ ,\\s*+ \" )",
        .options = REGEX_SPACED};
    struct str json = str_from(head, preamble_length(head));
    return (str_starts(json, "{") || str_starts(json, "[")) && regex_test(&opening, json)
               ? BID_CERTAIN
               : BID_NONE;
}

const struct format prometheus_format = {"Prometheus query", SOURCE_MONITOR, bid, parse};
