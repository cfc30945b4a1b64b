/* What nvidia-smi prints in place of a sample. It is no OOM, but it explains an empty report. */
#include "parser/monitor/nvidia/nvidia_dialects.h"

static const char *const literals[] = {"NVIDIA-SMI has failed", "Failed to initialize NVML",
                                       "No devices were found",
                                       "Unable to determine the device handle", NULL};

static bool read_line(void *state, const struct line *line, struct evidence *evidence)
{
    (void)state;
    for (const char *const *message = literals; *message; message++)
        if (str_has(line->text, *message))
            evidence_note(
                evidence, line->number,
                "nvidia-smi could not read the GPU (\"%s\"), so it gave no memory figure. "
                "Check the driver, and that the job or container was given a GPU; then "
                "run it again.",
                *message);
    return false;
}

const struct dialect smi_error_dialect = {
    .literals = literals,
    .state_bytes = 1,
    .read_line = read_line,
};
