/* Turns a log's messages into its failures: one record however often a failure is printed, and
 * what followed it. */
#ifndef WHYOOM_PARSER_LOG_STORY_OUTCOMES_H
#define WHYOOM_PARSER_LOG_STORY_OUTCOMES_H

#include "parser/log/message/message.h"
#include "parser/log/story/attempts.h"

struct outcomes {
    struct evidence *evidence;
    struct attempts *attempts;
    struct arena *scratch;
    uint32_t
        *latest_of_rank;  /* for each, 1 + the index of its latest failure; NULL: none has one */
    enum manner manner;   /* the gravest of the open failures */
    size_t first_open;    /* failures from here on have no known outcome yet */
    int64_t last_line;    /* of the latest message about them */
    int steps_since;      /* counter updates since then */
    int64_t handled_line; /* the program said here that it would carry on; 0: it did not */
    bool awaits_output;   /* after those words */
    int64_t finish_line;  /* of the latest words such as "Training complete" */
    int64_t excused_line; /* a look-alike here explains a kill nearby; 0: none */
};

/* `text` is the log's, in which the message lies. */
void outcomes_add_message(struct outcomes *outcomes, struct message *message, struct str text,
                          struct arena *scratch);
/* For a message that has no figures: one whose effect is past EFFECT_DETAIL. */
void outcomes_add_sign(struct outcomes *outcomes, const struct wording *wording,
                       struct sign_place place);
/* At the first line of any traceback, with the text before it. */
void outcomes_add_traceback(struct outcomes *outcomes, struct str before, int64_t line);
void outcomes_add_progress(struct outcomes *outcomes, enum progress_event event, int64_t line);
/* Any line that is not a message. */
void outcomes_add_line(struct outcomes *outcomes, int64_t line);

/* Whether there is a failure, and nothing of the same work has been seen since the latest. */
bool outcomes_stand_at_failure(const struct outcomes *outcomes);

static inline bool outcomes_pending(const struct outcomes *outcomes)
{
    return outcomes->first_open < outcomes->evidence->failures.count;
}

#endif
