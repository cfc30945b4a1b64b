/* What TensorFlow's formats share: its allocators, and the events that they report. */
#ifndef WHYOOM_PARSER_TRACE_TENSORFLOW_TF_ALLOCATOR_H
#define WHYOOM_PARSER_TRACE_TENSORFLOW_TF_ALLOCATOR_H

#include "parser/trace/replay/recording.h"

/* The totals are those after the event. */
struct tf_event {
    int64_t time;
    bool frees;
    int64_t bytes;
    int64_t address;
    int64_t allocated_bytes;
    int64_t stack_bytes;
    int64_t available_bytes;
    struct str operation;
    struct str shape;
    int64_t step; /* only a memory profile states it */
};

/* The pool of an allocator such as GPU_0_bfc. False past a limit. */
bool tf_pool(struct recording *recording, struct str allocator, size_t *index);
/* "gradient_tape/dense/MatMul [128,2048]" */
struct maker tf_maker(struct recording *recording, struct str operation, struct str shape);
void tf_add_event(struct recording *recording, size_t pool, const struct tf_event *event);
/* Says that a profile is empty, and how to record one that is not. */
void tf_note_no_events(struct evidence *evidence);

#endif
