/* Private to this folder: the handle, and the one way in which a call uses it. */
#ifndef WHYOOM_API_HANDLE_H
#define WHYOOM_API_HANDLE_H

#include "api/batch.h"
#include "api/whyoom.h"
#include "report/render.h"

struct whyoom {
    struct arena arena;
    struct batch_options batch;
    struct report_style style;
    size_t jobs;
    atomic_bool stop;
    LIST(const char *) rule_paths;
    struct rules *rules;   /* NULL until they are loaded */
    struct pool *pool;     /* NULL between calls */
    bool inputs_taken;     /* their streams have been handed over */
    struct report *report; /* NULL until then */
    bool gate_is_broken;
    struct buf answer;
    struct buf error;
    bool ran_short; /* of memory */
};

/* The arguments of a call. */
struct call {
    struct whyoom *whyoom;
    const char *name;
    const void *value;
    size_t size;
};

/* Does the work where a failed allocation can be caught. False if that happens, or if the work
 * calls handle_refuse. */
bool handle_call(void (*work)(void *call), struct call call);
PRINTF_LIKE(2, 3) void handle_refuse(struct whyoom *whyoom, const char *format, ...);

#endif
