/* The ends of a recording's steps, one after the other, by the best kind of mark that it has. */
#ifndef WHYOOM_PARSER_TRACE_REPLAY_STEPS_H
#define WHYOOM_PARSER_TRACE_REPLAY_STEPS_H

#include "parser/trace/replay/survey.h"

struct steps {
    const struct recording *recording;
    struct playback marks;
    enum mark_kind kind;
    int64_t finished;    /* so far; -1: the recording shows no steps */
    int64_t marks_left;  /* of that kind */
    int64_t last_number; /* of the latest step that ended */
    int64_t allocations; /* since then; the caller counts them */
    int64_t fewest_allocations;
};

/* Infers marks if the recording has too few. Free the playback of `marks` afterwards. */
void steps_start(struct steps *steps, struct recording *recording, const struct survey *survey);
/* Moves past the next step that ended before the change at this time and index, and whose end the
 * changes cover. False if there is none. */
bool steps_next(struct steps *steps, int64_t time, int64_t index);

#endif
