/* Private to this folder: the steps of overview_build. */
#ifndef WHYOOM_REPORT_FLEET_OVERVIEW_PARTS_H
#define WHYOOM_REPORT_FLEET_OVERVIEW_PARTS_H

#include "report/fleet/overview.h"

/* Marks the groups new or known, and lists those that are gone. */
void novelty_mark(struct overview *overview, group_list earlier);
/* These need the rows. */
void suspects_find(struct overview *overview);
void closest_find(struct overview *overview);
void gate_apply(struct overview *overview);
/* For each row, the same job in the baseline, or NULL. */
const struct record **counterparts_find(struct overview *overview);

/* For finding equal texts by sorting. */
struct labelled {
    struct str label;
    size_t index;
};

void labelled_sort(struct labelled *items, size_t count);
/* The end of the run of equal labels that begins at `first`. */
size_t labelled_end(const struct labelled *items, size_t count, size_t first);

#endif
