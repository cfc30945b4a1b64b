/* Counts the steps and epochs finished in one attempt, across epochs, nested bars and ranks. */
#ifndef WHYOOM_PARSER_LOG_PROGRESS_PROGRESS_H
#define WHYOOM_PARSER_LOG_PROGRESS_PROGRESS_H

#include "parser/log/progress/progress_line.h"

enum { PROGRESS_COUNTERS = 6, PROGRESS_QUOTE_BYTES = 200 };

struct counter {
    enum counter_style style; /* COUNTER_NONE: the slot is free */
    int rank;                 /* that moved it last; -1: unknown */
    int64_t total;
    int64_t value;
    int64_t epoch;
    int64_t earlier_steps; /* of earlier passes, less those of the run that was resumed */
    int64_t updates;
    int64_t line;
    uint64_t words_hash;
    bool about_to_end;
    bool restarts;  /* it starts again each epoch */
    bool confirmed; /* it is a real counter, not a stray "step 3" */
    bool is_aside;  /* a bar that opened in the midst of the training's own: an evaluation */
};

struct progress {
    struct counter counters[PROGRESS_COUNTERS];
    size_t counter_count;
    int64_t steps;       /* -1: no counter yet */
    int64_t first_epoch; /* -1: none yet */
    int64_t epoch;
    int64_t epoch_total; /* 0: unknown */
    bool epoch_finished;
    bool epochs_follow_error; /* their count began after it, and has not yet moved */
    bool resumed;             /* from a checkpoint, so the counters do not start at 0 */
    bool interrupted;         /* by an error: what follows may be another run */
    bool has_results;         /* some line had a loss */
    bool evaluating;
    /* The latest line. */
    bool on_bar;
    bool names_loss;
    int64_t line;
    char kept_quote[PROGRESS_QUOTE_BYTES];
    struct str quote;
};

/* How a line of training stands to the count so far. */
enum turn {
    TURN_NONE,       /* it repeats what is known, or comes from a rank that lags */
    TURN_ON,         /* a counter or the epoch moves on */
    TURN_NEXT_PASS,  /* a bar that had ended begins again */
    TURN_NEW,        /* a counter not seen before */
    TURN_BACK,       /* a counter starts over, or a new one follows an error */
    TURN_FIRST_EPOCH /* the epochs start over, or a second fit adds more */
};

enum progress_event {
    PROGRESS_NONE,
    PROGRESS_STARTED,  /* steps of a counter that is new, or began again */
    PROGRESS_CONTINUED /* the same counter moved on */
};

void progress_reset(struct progress *progress);
enum turn progress_turn(struct progress *progress, const struct progress_line *line);
/* After TURN_BACK or TURN_FIRST_EPOCH, reset the progress first. */
enum progress_event progress_follow(struct progress *progress, const struct progress_line *line,
                                    int64_t line_number);

/* A short cut for a training line that only repeats a known counter or moves it on, as most do.
 * False, with nothing changed, for any other. */
bool progress_follow_routine(struct progress *progress, const struct progress_line *line,
                             int64_t line_number, enum progress_event *event);

/* Whether its counters have reached their totals. */
bool progress_is_complete(const struct progress *progress);
/* The steps of the work in hand, which a bar that has ended is not; -1: unknown. */
int64_t progress_steps(const struct progress *progress);
int64_t progress_epochs(const struct progress *progress);

/* The latest line is borrowed until this is called. */
void progress_keep_quote(struct progress *progress);

static inline struct str progress_quote(const struct progress *progress)
{
    return str_slice(progress->quote, 0, PROGRESS_QUOTE_BYTES);
}

#endif
