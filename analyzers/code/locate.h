/* Finds a traceback's frames in the code: by the end of the path, and by the quoted line. */
#ifndef WHYOOM_ANALYZERS_CODE_LOCATE_H
#define WHYOOM_ANALYZERS_CODE_LOCATE_H

#include "analyzers/code/trail/trail.h"
#include "parser/evidence/evidence.h"
#include "parser/source/checkout.h"

struct location {
    site_list sites;
    /* A file that has the frame's name and not its line, or that does not parse; or NULL. */
    const struct script *stranger;
};

struct location locate_frames(struct checkout *checkout, const struct failure *failure,
                              const struct evidence *log);

#endif
