#include "parser/trace/allocator/workload.h"

#include <stdlib.h>

static void lifetimes_free(struct lifetimes *lifetimes)
{
    free(lifetimes->all.items);
    free(lifetimes->first.items);
    table_free(&lifetimes->open);
}

void workload_free(struct workload *workload)
{
    lifetimes_free(&workload->blocks);
    lifetimes_free(&workload->segments);
    free(workload->operations.items);
}

static uint32_t add_lifetime(struct lifetimes *lifetimes, struct lifetime lifetime)
{
    LIST_PUSH(NULL, lifetimes->all, lifetime);
    return (uint32_t)lifetimes->all.count - 1;
}

uint32_t lifetimes_open(struct lifetimes *lifetimes, struct lifetime lifetime)
{
    uint32_t index = add_lifetime(lifetimes, lifetime);
    table_put(&lifetimes->open, lifetime.address)->id = index;
    return index;
}

void workload_undo_allocation(struct workload *workload, struct lifetime block)
{
    struct lifetimes *blocks = &workload->blocks;
    struct entry *open = table_find(&blocks->open, block.address);
    uint32_t index = open ? open->id : add_lifetime(blocks, block);
    blocks->all.items[index] = block;
    if (open)
        table_remove(&blocks->open, open);
    else
        workload->lost_count++;
    workload->allocation_count++;
    workload->earliest_allocation = index;
    LIST_PUSH(NULL, workload->operations, (struct operation){OPERATION_ALLOCATE, index});
}

void workload_undo_release(struct workload *workload, struct lifetime block)
{
    uint32_t index = lifetimes_open(&workload->blocks, block);
    workload->release_count++;
    LIST_PUSH(NULL, workload->operations, (struct operation){OPERATION_RELEASE, index});
}

/* The driver's addresses are in no order and decide ties, so the request that caused the segment
 * keeps its address. Whether that request needs a segment is still for the model to find. */
void workload_undo_new_segment(struct workload *workload, uint64_t address)
{
    struct entry *open = table_find(&workload->segments.open, address);
    if (open)
        table_remove(&workload->segments.open, open);
    if (!workload->allocation_count)
        return;
    struct lifetime *block = &workload->blocks.all.items[workload->earliest_allocation];
    if (!block->request.segment_address)
        block->request.segment_address = address;
}

void workload_undo_emptying(struct workload *workload)
{
    LIST_PUSH(NULL, workload->operations, (struct operation){.kind = OPERATION_EMPTY_CACHE});
}

void workload_undo_failure(struct workload *workload, struct allocator_request request)
{
    workload->failed_request = request;
    workload->operations_after_failure = workload->operations.count;
}

static int compare_keys(const void *a, const void *b)
{
    const struct entry *left = a;
    const struct entry *right = b;
    return (left->key > right->key) - (left->key < right->key);
}

/* Sorts the table's entries where they lie, which is the end of it as a table. */
static void list_first(struct lifetimes *lifetimes)
{
    struct table *open = &lifetimes->open;
    size_t count = 0;
    for (size_t i = 0; i < open->capacity; i++)
        if (open->entries[i].used)
            open->entries[count++] = open->entries[i];
    list_sort(open->entries, count, sizeof *open->entries, compare_keys);
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(NULL, lifetimes->first, open->entries[i].id);
    table_free(open);
}

void workload_finish(struct workload *workload)
{
    list_first(&workload->blocks);
    list_first(&workload->segments);
}
