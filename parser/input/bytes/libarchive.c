#include "parser/input/bytes/libarchive.h"

#ifdef WHYOOM_LIBARCHIVE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static void *library;
static char fault[160];

static void load(void)
{
    library = dlopen(WHYOOM_LIBARCHIVE, RTLD_NOW);
    if (!library)
        snprintf(fault, sizeof fault, "libarchive cannot be loaded: %s", dlerror());
}

const char *libarchive_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return library ? NULL : fault;
}

void *libarchive_find(const char *name)
{
    return dlsym(library, name);
}
#endif
