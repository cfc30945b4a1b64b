/* An import opens no file until the name that it binds is used. */
#include "analyzers/code/walk/walker.h"

struct value *run_script(struct walker *walker, const struct script *script,
                         const struct site *site)
{
    for (size_t i = 0; !site && i < walker->modules.count; i++)
        if (walker->modules.items[i].script == script)
            return walker->modules.items[i].scope;
    struct walker before = *walker;
    walker->importing += !site;
    struct activation top = {value_new(walker, SORT_SCOPE, script->outline), .site = site,
                             .branches = walker->branches};
    LIST_PUSH(walker->arena, walker->modules, (struct module){script, top.scope});
    span_open(walker, script->outline, false)->site = site;
    walker->span->source = top.scope;
    walker->now = &top;
    run_block(walker, script->outline);
    walker->now = before.now;
    walker->span = before.span;
    walker->importing = before.importing;
    return top.scope;
}

static struct str folder_of(struct str path)
{
    while (path.len && path.ptr[path.len - 1] != '/')
        path.len--;
    return path;
}

static struct str folder_above(struct str folder)
{
    return folder_of(str_slice(folder, 0, folder.len ? folder.len - 1 : 0));
}

static struct value *new_import(struct walker *walker, const struct node *node, struct str module,
                                struct str name)
{
    struct value *import = value_new(walker, SORT_IMPORT, node);
    bool needs_dot = module.len && !str_ends(module, ".") && name.len;
    import->text = str_of(arena_printf(walker->arena, "%.*s%s%.*s", (int)module.len, module.ptr,
                                       needs_dot ? "." : "", (int)name.len, name.ptr));
    return import;
}

void import_statement(struct walker *walker, const struct node *node)
{
    struct value *scope = walker->now->scope;
    for (const struct node *bound = node->first; bound; bound = bound->next) {
        if (str_is(bound->name, "*"))
            value_link(walker, scope, new_import(walker, node, node->name, str_of("")));
        else
            slot_add(walker, scope, bound->name,
                     new_import(walker, node, node->name, bound->first->name));
    }
}

static const struct script *read_module(struct walker *walker, const struct source_root *root,
                                        struct str folder, struct str dotted)
{
    static const char *const endings[] = {".py", "/__init__.py"};
    for (size_t i = dotted.len == 0; i < COUNT_OF(endings); i++) {
        char *path = arena_printf(walker->arena, "%.*s%.*s%s", (int)folder.len, folder.ptr,
                                  (int)dotted.len, dotted.ptr, endings[i] + !dotted.len);
        for (char *c = path + folder.len; c < path + folder.len + dotted.len; c++)
            *c = (char)(*c == '.' ? '/' : *c);
        const struct script *script = checkout_read(walker->checkout, root, str_of(path));
        if (script && script->outline)
            return script;
    }
    return NULL;
}

/* Python's path is not known, so each folder above the importing script and the first one is tried.
 */
static const struct script *find_module(struct walker *walker, const struct script *from,
                                        struct str dotted)
{
    struct str folder = folder_of(str_of(from->path));
    if (str_starts(dotted, ".")) {
        while (dotted = str_from(dotted, 1), str_starts(dotted, "."))
            folder = folder_above(folder);
        return read_module(walker, from->root, folder, dotted);
    }
    const struct script *first = walker->sites.items[0].statement->script;
    const struct script *found =
        read_module(walker, first->root, folder_of(str_of(first->path)), dotted);
    for (; !found && folder.len; folder = folder_above(folder))
        found = read_module(walker, from->root, folder, dotted);
    for (size_t i = 0; !found && i < walker->checkout->roots.count; i++) {
        const struct source_root *root = walker->checkout->roots.items[i];
        if (root == from->root || root->kind == ROOT_NAMED)
            found = read_module(walker, root, str_of(""), dotted);
    }
    return found ? found : read_module(walker, from->root, str_of("src/"), dotted);
}

static struct value *open_module(struct walker *walker, const struct node *node, struct str dotted)
{
    const struct script *script = find_module(walker, node->script, dotted);
    struct value *scope = script ? run_script(walker, script, NULL) : NULL;
    if (scope && str_ends(str_of(script->path), "__init__.py"))
        scope->text = str_of(".");
    return scope;
}

static struct value *find_import(struct walker *walker, struct value *import)
{
    struct str dotted = import->text;
    size_t name_at = dotted.len;
    while (name_at && dotted.ptr[name_at - 1] != '.')
        name_at--;
    bool keeps_dot = name_at < 2 || dotted.ptr[name_at - 2] == '.';
    struct value *own = open_module(walker, import->node, dotted);
    struct value *package =
        name_at ? open_module(walker, import->node, str_slice(dotted, 0, name_at - !keeps_dot))
                : NULL;
    struct value *member = package && name_at < dotted.len
                               ? find_member(walker, package, str_from(dotted, name_at))
                               : NULL;
    if (own && (!member || member->sort == SORT_IMPORT))
        return own;
    return member && !str_starts(member->text, ".") ? member : import;
}

struct value *resolve(struct walker *walker, struct value *value)
{
    enum { MOST_DEPTH = 400 };
    struct str dotted = value->text;
    if (value->sort != SORT_IMPORT || walker->depth > MOST_DEPTH ||
        is_one_of(str_cut(&dotted, '.'),
                  "torch|torchvision|tensorflow|keras|numpy|os|sys|math|time|json|yaml|"
                  "argparse|logging|random|collections|typing|tqdm|sklearn|copy"))
        return value;
    const char *key = arena_printf(walker->arena, "%s %.*s", value->node->script->path,
                                   (int)value->text.len, value->text.ptr);
    struct slot *known = slot_find(walker, walker->imports, str_of(key));
    if (known)
        return known->value;
    known = slot_add(walker, walker->imports, str_of(key), value); /* which ends any circle */
    walker->depth += 8;
    known->value = find_import(walker, value);
    walker->depth -= 8;
    return known->value;
}

struct value *import_member(struct walker *walker, const struct value *import, struct str name)
{
    if (import->text.len == 0)
        return NULL;
    return resolve(walker, new_import(walker, import->node, import->text, name));
}
