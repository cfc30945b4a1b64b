#include "report/fleet/overview_parts.h"

static int compare_labelled(const void *left, const void *right)
{
    const struct labelled *a = left;
    const struct labelled *b = right;
    int order = memcmp(a->label.ptr, b->label.ptr, MIN(a->label.len, b->label.len));
    order = order ? order : (a->label.len > b->label.len) - (a->label.len < b->label.len);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

void labelled_sort(struct labelled *items, size_t count)
{
    list_sort(items, count, sizeof *items, compare_labelled);
}

size_t labelled_end(const struct labelled *items, size_t count, size_t first)
{
    size_t end = first + 1;
    while (end < count && str_equal(items[end].label, items[first].label))
        end++;
    return end;
}
