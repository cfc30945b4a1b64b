/* Reads a line in full, and writes what that came to into its recipe. */
#ifndef WHYOOM_PARSER_LOG_LINE_LEARNING_H
#define WHYOOM_PARSER_LOG_LINE_LEARNING_H

#include "parser/log/line_reader.h"

/* Its hits too, unless the recipe knows them. */
void learn_line(struct line_reader *reader, struct recipe *recipe, const struct picked_line *line);
/* Only its counter and readings, for a line with no sign that no monitor took. */
void learn_text(struct line_reader *reader, struct recipe *recipe, const struct picked_line *line);

/* Also true where there are too many literals to try. */
bool line_holds_message(struct line_reader *reader, struct hit_range hits);

#endif
