/* Finds a file whose frame gives too little of its path: "train.py", run from within src/. */
#include <dirent.h>
#include <sys/stat.h>

#include "parser/source/checkout.h"

enum { MOST_DEPTH = 3, MOST_FOUND = 8 };

struct search {
    struct checkout *checkout;
    const struct source_root *root;
    struct str file_name;
    source_place_list found;
};

/* No name with a dot is taken for a folder, which spares a call for nearly every file. */
static void search_folder(struct search *search, const char *folder, int depth)
{
    struct checkout *checkout = search->checkout;
    const char *prefix = *search->root->folder ? search->root->folder : "./";
    struct stat status;
    const char *whole = arena_printf(checkout->arena, "%s%s", prefix, folder);
    DIR *listing = lstat(whole, &status) == 0 && S_ISDIR(status.st_mode) ? opendir(whole) : NULL;
    if (!listing)
        return;
    for (const struct dirent *entry;
         checkout->listed++ < SOURCE_MAX_LISTED && (entry = readdir(listing));) {
        bool is_wanted = str_is(search->file_name, entry->d_name);
        if (!is_wanted && (depth == MOST_DEPTH || strchr(entry->d_name, '.')))
            continue;
        const char *path =
            arena_printf(checkout->arena, "%s%s%s", folder, depth ? "/" : "", entry->d_name);
        if (is_wanted)
            LIST_PUSH(checkout->arena, search->found, (struct source_place){search->root, path});
        else
            search_folder(search, path, depth + 1);
    }
    closedir(listing);
}

/* A held script's root is the folder that it shares with the log. */
static void search_held(struct search *search, const char *log_source)
{
    struct checkout *checkout = search->checkout;
    for (size_t i = 0; i < checkout->options->held.count; i++) {
        const char *source = checkout->options->held.items[i].source;
        const char *slash = strrchr(source, '/');
        if (!str_is(search->file_name, slash ? slash + 1 : source))
            continue;
        size_t shared = 0;
        for (size_t at = 0; source[at] && source[at] == log_source[at]; at++)
            shared = source[at] == '/' ? at + 1 : shared;
        if (shared == 0 && slash)
            shared = (size_t)(slash + 1 - source);
        LIST_PUSH(checkout->arena, search->found,
                  (struct source_place){
                      checkout_add_root(checkout, ROOT_HELD, (struct str){source, shared}),
                      source + shared});
    }
}

/* The nearest to the log first, then the least deep. */
static int compare_places(const void *left, const void *right)
{
    const struct source_place *a = left;
    const struct source_place *b = right;
    int order = (int)strlen(b->root->folder) - (int)strlen(a->root->folder);
    if (order == 0)
        order = (int)str_count(str_of(a->path), '/') - (int)str_count(str_of(b->path), '/');
    order = order ? order : strcmp(a->path, b->path);
    return order ? order : strcmp(a->root->folder, b->root->folder);
}

source_place_list checkout_search(struct checkout *checkout, struct str file_name,
                                  const char *log_source)
{
    struct search search = {.checkout = checkout, .file_name = file_name};
    for (size_t i = 0; i < checkout->roots.count; i++) {
        search.root = checkout->roots.items[i];
        if (search.root->kind == ROOT_NAMED)
            search_folder(&search, "", 0);
    }
    /* What a search that was cut short has found depends on the order of the disk. */
    if (checkout->listed > SOURCE_MAX_LISTED)
        search.found.count = 0;
    search_held(&search, log_source);
    LIST_SORT(search.found, compare_places);
    search.found.count = MIN(search.found.count, MOST_FOUND);
    return search.found;
}

const struct script *checkout_only_file(struct checkout *checkout, const struct source_root *root,
                                        const char *folder, const char *endings)
{
    const char *path = arena_printf(checkout->arena, "%s%s.", root->folder, folder);
    DIR *listing = root->kind == ROOT_HELD ? NULL : opendir(path);
    const char *found = NULL;
    int count = 0;
    for (const struct dirent *entry; listing && count < 2 && (entry = readdir(listing));) {
        const char *dot = strrchr(entry->d_name, '.');
        count += checkout->listed++ >= SOURCE_MAX_LISTED ? 2 : 0;
        if (dot && entry->d_name[0] != '.' && str_choice(str_of(dot), endings) >= 0 && count++ == 0)
            found = arena_printf(checkout->arena, "%s%s", folder, entry->d_name);
    }
    if (listing)
        closedir(listing);
    return count == 1 ? checkout_read(checkout, root, str_of(found)) : NULL;
}
