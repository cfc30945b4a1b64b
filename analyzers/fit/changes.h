/* What changed since a run of the same job that fitted. */
#ifndef WHYOOM_ANALYZERS_FIT_CHANGES_H
#define WHYOOM_ANALYZERS_FIT_CHANGES_H

#include "analyzers/fit/profile.h"

/* Sets the job's comparison and its facts. Without a peer, an earlier attempt of the log serves. */
void changes_find(struct job *job, const struct peers *peers);

/* How many of the settings that both state differ. */
int changes_count(const struct profile *a, const struct profile *b);

/* The change that this remedy undoes, or NULL. */
const struct change *change_undone_by(const struct job *job, const char *remedy_id);
/* The count that undoes such a change, or 0. */
int64_t change_good_count(const struct job *job, const char *remedy_id);

/* These give a sentence, or NULL: "batch_size up to 32 fitted; 64 and over died". */
const char *changes_border(const struct job *job, const struct peers *peers);
const char *changes_largest_batch(const struct job *job, const struct peers *peers);

#endif
