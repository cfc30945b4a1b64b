/* Takes one wrapping off an input, and starts over with what is inside. */
#include "parser/input/bytes/gzip.h"
#include "parser/input/bytes/limits.h"
#include "parser/input/item.h"

static void read_compressed(struct item *item, enum magic magic, struct stream *stream)
{
    struct stream *expanded =
        magic == MAGIC_GZIP ? gzip_open(stream) : unpacker_decompress(magic, stream);
    struct stream *metered = budget_meter(item->budget, expanded);
    item->file = NULL;
    read_layers(item, metered);
    stream_close(metered);
}

void read_layers(const struct item *item, struct stream *stream)
{
    enum magic magic = magic_of(stream);
    if (magic == MAGIC_NONE) {
        read_content(item, stream);
        return;
    }
    if (magic == MAGIC_BINARY) {
        found_nothing_to_read(item);
        return;
    }
    struct item inside = *item;
    inside.joint = item->budget->joint;
    if (++inside.layers > INPUT_MAX_LAYERS) {
        item->budget->refusals++;
        found_problem(&inside, "nested deeper than the limit of %d archives and compressions",
                      INPUT_MAX_LAYERS);
    } else if (magic == MAGIC_ZIP || magic == MAGIC_TAR || magic == MAGIC_7Z) {
        read_archive(&inside, magic, stream);
    } else {
        read_compressed(&inside, magic, stream);
    }
}
