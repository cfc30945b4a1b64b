/* Finds hundreds of literals at once, in any ASCII case, at about the speed of memory.
 *
 * A literal of seven bytes or more always covers four bytes that start at a multiple of four, so
 * one hash probe for every four bytes of text finds them all. The few shorter ones are found by
 * three of their bytes. Both filters only name candidates, which are then compared in full. */
#ifndef WHYOOM_BASE_SEARCH_LITERALS_H
#define WHYOOM_BASE_SEARCH_LITERALS_H

#include "base/list.h"

/* The engines give the same hits. */
enum literals_engine { LITERALS_FASTEST, LITERALS_PORTABLE };

struct hit {
    uint32_t offset;
    uint32_t id; /* the literal's index */
};

typedef LIST(struct hit) hit_list; /* on the heap */

struct literals;

/* Each text is at least three bytes long, and is borrowed. */
struct literals *literals_new(struct arena *arena, const char *const *texts, size_t count);

/* Makes the search faster in text that is like the sample. The hits stay the same. */
void literals_tune(struct literals *literals, struct str sample);

/* Replaces `hits` with every occurrence in `text`, ordered by offset and then id. */
void literals_scan(const struct literals *literals, enum literals_engine engine, struct str text,
                   hit_list *hits);

#endif
