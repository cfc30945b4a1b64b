/* The series of a log while they are being gathered: one for each label, device and rank. */
#ifndef WHYOOM_PARSER_LOG_GAUGE_CHANNELS_H
#define WHYOOM_PARSER_LOG_GAUGE_CHANNELS_H

#include "parser/evidence/evidence.h"
#include "parser/log/gauge/plan.h"

enum { CHANNEL_SHORTCUTS = 128 };

typedef LIST(struct channel *) channel_list;

struct channels {
    struct arena *scratch;
    struct evidence *evidence;
    bool swept;                /* see series.h */
    int64_t process;           /* as in struct position */
    LIST(channel_list) groups; /* by rank, after one for the lines that name none */
    bool has_series;
    bool has_new_sample; /* since its owner cleared this */
    struct channel *shortcuts[CHANNEL_SHORTCUTS];
};

struct sample_place {
    int64_t line;
    int64_t steps; /* -1: unknown */
    int rank;
};

void channels_add(struct channels *channels, const struct gauge_plan *plan,
                  const struct numbers *numbers, struct sample_place place);
void channels_mark_gap(struct channels *channels, int64_t line);
/* Readings from the line on are a new process's. Those of a few earlier ones are kept. */
void channels_end_process(struct channels *channels, int64_t line, bool had_failure);
/* Frees them either way. */
void channels_finish(struct channels *channels, bool publishes);

#endif
