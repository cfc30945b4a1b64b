/* One run in the words that every format shows: its JSON, read once and worded once.
 * A stored run may have been edited, so any key may be missing or of another type. In a view no
 * string is NULL (unknown is empty), and every string and list is bounded (see limits.h). */
#ifndef WHYOOM_REPORT_VIEW_RUN_VIEW_H
#define WHYOOM_REPORT_VIEW_RUN_VIEW_H

#include "base/list.h"
#include "report/store/record.h"

/* A cite reads "train.log:12-1840". */
struct claim {
    const char *label; /* "Onset" */
    const char *value; /* "gradual" */
    const char *confidence;
    const char *text;
    const char *cite;
};

typedef LIST(struct claim) claim_list;

/* A part of some memory. */
struct share {
    const char *label;
    const char *note;
    struct figure size;
    int64_t whole_bytes; /* what it is a part of; 0 if unknown */
    bool nested;         /* a part of the last share that is not */
    bool minor;          /* one screen leaves it out */
};

struct breakdown {
    const char *title; /* empty if the run has no such breakdown */
    const char *cite;
    LIST(struct share) shares;
};

struct plot_point {
    double x;
    int64_t low_bytes;
    int64_t high_bytes;
};

struct plot {
    const char *title; /* "Allocated on GPU 0, steps 0 to 1400" */
    const char *axis;
    const char *cite;
    const char *trend; /* a sentence */
    bool growing;
    const struct plot_point *failure; /* NULL unless the run died of this memory */
    struct figure capacity;
    int64_t peak_bytes;             /* of the points; at least 0 */
    LIST(struct plot_point) points; /* at least two */
    const struct plot *good;        /* the same in a run that fitted; or NULL */
};

struct advice {
    const char *title;
    const char *why;
    const char *at;   /* where to edit */
    const char *gain; /* "about 13.00 GiB: enough" */
    const char *cost;
    const char *terms; /* "Frees about 13.00 GiB. Cost: some speed." */
    const char *snippet;
    const char *language;
    const char *link; /* http or https, and safe in any format as it is */
};

/* As a compiler shows an error. */
struct shown_fault {
    const char *kind;
    const char *path; /* with its root */
    int64_t line;
    const char *cite;
    const char *text;
    const char *excerpt; /* the line, a caret, and the mended line */
    bool is_heavy;
};

struct view {
    struct arena arena;
    enum status status;
    const char *name;
    const char *headline;
    claim_list verdict;
    const char *file; /* the user's own innermost frame */
    int64_t line;     /* 0 if unknown */
    const char *code;
    LIST(struct shown_fault) faults;
    const char *diff;
    const char *diff_caption;
    size_t input_count; /* of the sources; the rest is code */
    struct breakdown ledger;
    struct figure requested;
    struct figure capacity;
    claim_list findings;
    const char *good_title; /* "Since a.log, which fitted" */
    claim_list changes;
    LIST(struct plot) plots; /* the most telling first */
    struct breakdown devices;
    struct breakdown holders;
    struct breakdown categories;
    LIST(struct advice) remedies;
    claim_list ruled_out; /* value: what; text: why not */
    claim_list weighing;
    claim_list notes;
    claim_list evidence; /* label: what it shows; text: the quote */
    claim_list settings; /* label, value and cite */
    claim_list sources;  /* value: the name; text: "log, 1900 lines" */
};

/* Free the view's arena afterwards. */
void view_build(struct view *view, const struct record *record);

/* "stated" figures need no mark. */
const char *basis_name(enum basis basis);
/* From 0 to 1; negative if unknown. */
double share_fraction(const struct share *share);
/* "95%", "<1%", or empty. */
const char *share_percent(struct arena *arena, const struct share *share);
/* "▁▂▃▅▇  9.40 GiB to 22.61 GiB" */
const char *plot_sparkline(struct arena *arena, const struct plot *plot);

#endif
