#include "parser/format.h"

#include "base/search/regex.h"
#include "parser/job/job_formats.h"
#include "parser/job/rows.h"
#include "parser/log/log_formats.h"
#include "parser/monitor/dialects.h"
#include "parser/trace/trace_formats.h"

struct best_bid {
    const struct format *format;
    enum bid bid;
};

static void take_bids(struct best_bid *best, const struct format *const *formats, struct str head)
{
    for (; *formats; formats++) {
        enum bid bid = (*formats)->bid(head);
        if (bid > best->bid)
            *best = (struct best_bid){*formats, bid};
    }
}

const struct format *format_detect(struct stream *stream)
{
    struct str head = stream_peek(stream, FORMAT_HEAD_BYTES);
    struct best_bid best = {NULL, BID_NONE};
    struct buf scratch = {0};
    take_bids(&best, log_formats, head);
    take_bids(&best, monitor_formats, head);
    take_bids(&best, trace_formats, head);
    take_bids(&best, job_formats, table_head(head, &scratch));
    buf_free(&scratch);
    return best.format;
}

void format_parse(const struct format *format, const struct rules *rules, struct stream *stream,
                  struct evidence *evidence)
{
    evidence->format = format->name;
    evidence->kind = format->kind;
    format->parse(rules, stream, evidence);
    evidence->size_bytes = stream->consumed_bytes;
    if (stream->error[0])
        evidence_problem(evidence, "%s", stream->error);
    if (regex_take_gave_up())
        evidence_problem(evidence, "a pattern passed the limit of %d steps, and was skipped there",
                         REGEX_MAX_EFFORT);
}
