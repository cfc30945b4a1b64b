/* Goes through the job's code as it would have run, along the traceback and into the helpers that
 * it calls, with a sketch of each value in place of the value. Where the code leaves doubt, the
 * walk takes the harmless reading: a false accusation costs more than a miss. */
#ifndef WHYOOM_ANALYZERS_CODE_WALK_WALK_H
#define WHYOOM_ANALYZERS_CODE_WALK_WALK_H

#include "analyzers/code/trail/trail.h"
#include "parser/source/checkout.h"

struct trail *walk_code(struct checkout *checkout, site_list sites);

#endif
