/* What the cells of nvidia-smi's table mean. Each is known by its text and by the cell before it,
 * never by its line or column, so every driver's layout and any wrapping come to the same thing. */
#ifndef WHYOOM_PARSER_MONITOR_NVIDIA_SMI_CELLS_H
#define WHYOOM_PARSER_MONITOR_NVIDIA_SMI_CELLS_H

#include "parser/monitor/sample/cells.h"
#include "parser/monitor/sample/recorder.h"

enum box { BOX_NONE, BOX_DEVICES, BOX_MIG, BOX_PROCESSES };

/* A zeroed one is ready for recorder_use. */
struct smi_cells {
    struct recorder recorder;
    struct cell before;
    enum box box;
    struct reading *device; /* whose memory cell is still to come, or NULL */
    int64_t time_ms;
    int64_t line; /* the caller keeps this up to date */
};

/* Records what the next cell says. False if it is of no kind that tells of this table. */
bool smi_cells_read(struct smi_cells *table, const struct cell *cell);

#endif
