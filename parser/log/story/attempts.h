/* Cuts a log into its attempts, and keeps the counters, settings and series of each apart.
 *
 * A sign of a new attempt is only a suspicion: a slow rank repeats the banner, and a loop may print
 * its settings. What comes next decides. If the same counter moves on, the sign is forgotten. */
#ifndef WHYOOM_PARSER_LOG_STORY_ATTEMPTS_H
#define WHYOOM_PARSER_LOG_STORY_ATTEMPTS_H

#include "parser/log/gauge/gauges.h"
#include "parser/log/progress/progress.h"

/* The signs seen since the last step. */
struct suspicion {
    int64_t line; /* of the first; 0: none */
    enum opening opening;
    bool worded;   /* a wording gave it */
    bool repeated; /* and not for the first time in this log */
    int restated;  /* start-up settings that were stated again */
    bool changed;  /* one of them with another value */
    bool resumed;
};

struct sign_place {
    int64_t line;
    int rank;        /* -1: unknown */
    int64_t time_ms; /* 0: unknown */
};

struct seen_sign {
    const struct wording *wording;
    enum opening opening;
    bool is_repeated;
};

struct attempts {
    struct evidence *evidence;
    struct gauges *gauges;
    struct arena *scratch;
    struct progress progress;
    struct attempt current;
    int64_t process;
    int64_t restarts;
    size_t first_failure;  /* of the current attempt */
    bool counts_from_0;    /* an earlier attempt has shown that this job prints its steps */
    bool repeats_settings; /* its loop prints them, so they are no sign */
    int64_t first_step_ms;
    int64_t updates;
    int64_t start_ms; /* of the latest line that a process prints as it starts; 0: unknown */
    int64_t traceback_line;
    struct suspicion suspicion;
    struct settings stated; /* since the suspicion arose */
    struct arena stated_arena;
    LIST(struct seen_sign) signs_seen;
};

void attempts_open(struct attempts *attempts, struct arena *scratch, struct evidence *evidence,
                   struct gauges *gauges);
void attempts_close(struct attempts *attempts);

enum progress_event attempts_add_progress(struct attempts *attempts,
                                          const struct progress_line *line, int64_t line_number);
/* `after_failure`: nothing has shown yet that the run went on. */
void attempts_add_setting(struct attempts *attempts, const struct setting_rule *rule,
                          struct str value, int64_t line, bool after_failure);
/* A wording whose effect is `boundary`. */
void attempts_add_boundary(struct attempts *attempts, const struct wording *wording,
                           struct sign_place place);
/* Call before a new failure is recorded, with the log's text before it. True if it is the first
 * sign of life of a new attempt. */
bool attempts_meet_failure(struct attempts *attempts, struct str before, int64_t line);

/* The same at the first line of any traceback. */
bool attempts_meet_traceback(struct attempts *attempts, struct str before, int64_t line);
/* Forgets the signs since then: they were its code and its variables. */
void attempts_pass_traceback(struct attempts *attempts);

struct position attempts_position(const struct attempts *attempts, struct arena *arena);

#endif
