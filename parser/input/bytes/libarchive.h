/* With the libraries that it needs in turn, a shared libarchive takes longer to load than a paste
 * takes to diagnose. So a build that defines WHYOOM_LIBARCHIVE, its file's name, opens it only when
 * an archive comes. */
#ifndef WHYOOM_PARSER_INPUT_BYTES_LIBARCHIVE_H
#define WHYOOM_PARSER_INPUT_BYTES_LIBARCHIVE_H

#include <archive.h>
#include <archive_entry.h>

#ifdef WHYOOM_LIBARCHIVE
/* NULL once it is loaded, or else why it cannot be. It comes before any LIBARCHIVE(name). */
const char *libarchive_load(void);
void *libarchive_find(const char *name);
#define LIBARCHIVE(name) (__extension__(__typeof__(name) *) libarchive_find(#name))
#else
#define libarchive_load() NULL
#define LIBARCHIVE(name) name
#endif

#endif
