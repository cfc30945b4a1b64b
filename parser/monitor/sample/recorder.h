/* Turns one tool's samples into evidence: devices, their processes, series and settings.
 * A device's reading stays open, to be filled in any order, until its next one or the end.
 * Memory does not grow with the number of samples. A zeroed recorder is ready for recorder_use. */
#ifndef WHYOOM_PARSER_MONITOR_SAMPLE_RECORDER_H
#define WHYOOM_PARSER_MONITOR_SAMPLE_RECORDER_H

#include "parser/evidence/evidence.h"
#include "parser/monitor/sample/limits.h"

enum { NO_DEVICE = -1 }; /* the index of processes whose device is not named */

struct tool {
    const char *label;  /* of its series: "nvidia-smi" */
    const char *format; /* of a file that holds its output: "nvidia-smi table" */
    /* The command that shows bytes, for output that lacks them. */
    const char *advice;
};

/* One device in one sample. */
struct reading {
    int64_t line;
    int64_t time_ms;  /* 0: unknown */
    const char *name; /* from recorder_name; NULL: unknown */
    struct figure capacity;
    struct figure used;
    struct figure free;
    struct figure driver_reserved;
    bool unified;
    bool has_percent;
    double percent; /* used, of the capacity */
};

/* Readings that do not say which GPU they are of. A monitor prints one row a GPU, round after
 * round; read as one device, they would look like wild swings. The first rows of a block are held
 * back until the length of a round shows. */
struct interleave {
    struct reading held[4 * MONITOR_MAX_INTERLEAVED];
    size_t held_count;
    size_t gpus; /* rows to a round; 0: not known yet */
    size_t next_gpu;
    int64_t blocks;
};

struct recorder {
    struct evidence *evidence;
    const struct tool *tool;
    LIST(struct track *) tracks;
    LIST(const char *) names;
    size_t latest_name;
    LIST(uint64_t) identities;
    const char *driver;
    const char *os; /* "windows" or "wsl" where the output shows it */
    bool has_noted_no_memory;
    struct process largest_ended;
    int64_t largest_ended_line;
    struct reading dropped; /* stands in for a device past the limit */
    struct interleave unnamed;
};

/* Call before anything else, on every line if that is easier. */
static inline void recorder_use(struct recorder *recorder, struct evidence *evidence,
                                const struct tool *tool)
{
    recorder->evidence = evidence;
    recorder->tool = tool;
}

/* A copy that lives in the evidence, made once for each distinct text. NULL for an empty one. */
const char *recorder_name(struct recorder *recorder, struct str text);
/* Numbers the devices that are known by a bus id or UUID, in the order of their appearance. */
int recorder_index_of(struct recorder *recorder, struct str identity);

/* Records the device's open reading, if it has one, and opens the next. */
NEVER_NULL struct reading *recorder_begin(struct recorder *recorder, int index, int64_t line,
                                          int64_t time_ms);
/* The same for a row that names no device. It must be filled in before any other call. */
NEVER_NULL struct reading *recorder_begin_unnamed(struct recorder *recorder, int64_t line,
                                                  int64_t time_ms);
/* Ends a block of such rows, as a repeated header does: the next is of GPU 0. */
void recorder_end_block(struct recorder *recorder);
/* The device's open reading, or NULL. */
struct reading *recorder_current(struct recorder *recorder, int index);

/* These add to the device's open reading. A process opens one where there is none. */
void recorder_add_process(struct recorder *recorder, int index, int64_t line, int64_t time_ms,
                          struct process process);
void recorder_add_instance(struct recorder *recorder, int index, struct instance instance);
/* Whether the open reading has the process. In a bare list, a repeat marks the next sample. */
bool recorder_lists(const struct recorder *recorder, int index, int64_t pid);

/* A process from the driver's accounting, with its true peak. The largest is told in a note. */
void recorder_add_ended(struct recorder *recorder, int64_t line, int64_t pid, struct figure peak);

/* Says that the tool ran but printed no memory figure, and how to get one. */
void recorder_note_no_memory(struct recorder *recorder, int64_t line);

/* The version of the driver, as a setting. */
void recorder_set_driver(struct recorder *recorder, struct str version, int64_t line);

/* Records every open reading. */
void recorder_flush(struct recorder *recorder);
/* Flushes, and adds settings and notes. It serves as a dialect's `finish` where the recorder is the
 * first member of the state. */
void recorder_finish(void *state, struct evidence *evidence);

#endif
