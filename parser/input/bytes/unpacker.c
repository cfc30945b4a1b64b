#include "parser/input/bytes/unpacker.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/size.h"
#include "parser/input/bytes/budget.h"

enum {
    BLOCK_BYTES = 64 * 1024,
    SIP_BYTES = 4 * 1024 /* on an error, libarchive disowns all that the same call had copied */
};

#ifdef __APPLE__
#define UTF8_LOCALE "en_US.UTF-8"
#else
#define UTF8_LOCALE "C.UTF-8"
#endif

struct unpacker {
    locale_t utf8; /* libarchive gives names in the thread's locale */
    struct archive *archive;
    enum magic magic;
    struct stream *source; /* NULL: it reads the volume */
    bool source_ended;
    bool skipped_damage;
    struct volume volume;
    int64_t offset;
    char *block;
    char error[200];
};

static la_ssize_t read_source(struct archive *archive, void *context, const void **block)
{
    (void)archive;
    struct unpacker *unpacker = context;
    *block = unpacker->block;
    size_t got = stream_read(unpacker->source, unpacker->block, BLOCK_BYTES);
    unpacker->source_ended = got == 0;
    return (la_ssize_t)got;
}

static la_ssize_t read_volume(struct archive *archive, void *context, const void **block)
{
    (void)archive;
    struct unpacker *unpacker = context;
    struct volume volume = unpacker->volume;
    int64_t offset = MIN(unpacker->offset, volume.size_bytes);
    /* Blocks end at fixed places, so that a member reads alike whatever was read before it. */
    size_t wanted = (size_t)MIN(volume.size_bytes - offset, BLOCK_BYTES - offset % BLOCK_BYTES);
    *block = volume.memory ? volume.memory + offset : unpacker->block;
    la_ssize_t got = volume.memory ? (la_ssize_t)wanted
                                   : pread(volume.descriptor, unpacker->block, wanted, offset);
    unpacker->offset = offset + MAX(got, 0);
    return got;
}

static la_int64_t seek_volume(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    (void)archive;
    struct unpacker *unpacker = context;
    int64_t size = unpacker->volume.size_bytes;
    int64_t base = whence == SEEK_END ? size : whence == SEEK_CUR ? unpacker->offset : 0;
    if (offset < -base || offset > size - base)
        return ARCHIVE_FATAL;
    unpacker->offset = base + offset;
    return unpacker->offset;
}

/* When the source broke off, its reason says more than libarchive's. */
static const char *reason(const struct unpacker *unpacker)
{
    if (unpacker->source && unpacker->source_ended && unpacker->source->error[0])
        return unpacker->source->error;
    const char *text = archive_error_string(unpacker->archive);
    return text ? text : "truncated or damaged";
}

static void fail(struct unpacker *unpacker, const char *why)
{
    snprintf(unpacker->error, sizeof unpacker->error, "%s", why);
}

/* False if libarchive was built without it, and so would run an external program. */
static bool support(const struct unpacker *unpacker, bool by_index)
{
    struct archive *archive = unpacker->archive;
    enum magic magic = unpacker->magic;
    if (magic == MAGIC_TAR)
        return archive_read_support_format_tar(archive) == ARCHIVE_OK;
    if (magic == MAGIC_7Z)
        return archive_read_support_format_7zip(archive) == ARCHIVE_OK;
    if (magic == MAGIC_ZIP)
        return (by_index ? archive_read_support_format_zip_seekable(archive)
                         : archive_read_support_format_zip_streamable(archive)) == ARCHIVE_OK;
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    return (magic == MAGIC_BZIP2 ? archive_read_support_filter_bzip2(archive)
            : magic == MAGIC_XZ  ? archive_read_support_filter_xz(archive)
                                 : archive_read_support_filter_zstd(archive)) == ARCHIVE_OK;
}

static struct unpacker *open_unpacker(struct unpacker initial, bool by_index)
{
    struct unpacker *unpacker = xmalloc(sizeof *unpacker);
    *unpacker = initial;
    unpacker->utf8 = newlocale(LC_CTYPE_MASK, UTF8_LOCALE, (locale_t)0);
    unpacker->block = xmalloc(BLOCK_BYTES);
    unpacker->archive = archive_read_new();
    if (!unpacker->archive)
        alloc_fail();
    if (by_index)
        archive_read_set_seek_callback(unpacker->archive, seek_volume);
    if (!support(unpacker, by_index))
        fail(unpacker, "libarchive was built without this format");
    else if (archive_read_open(unpacker->archive, unpacker, NULL,
                               unpacker->source ? read_source : read_volume, NULL) != ARCHIVE_OK)
        fail(unpacker, reason(unpacker));
    return unpacker;
}

struct unpacker *unpacker_from_stream(enum magic magic, struct stream *source)
{
    return open_unpacker((struct unpacker){.magic = magic, .source = source}, false);
}

struct unpacker *unpacker_from_volume(enum magic magic, struct volume volume, bool by_index)
{
    return open_unpacker((struct unpacker){.magic = magic, .volume = volume}, by_index);
}

void unpacker_close(struct unpacker *unpacker)
{
    archive_read_free(unpacker->archive);
    if (unpacker->utf8)
        freelocale(unpacker->utf8);
    free(unpacker->block);
    free(unpacker);
}

static struct member describe(struct archive_entry *entry)
{
    const char *name = archive_entry_pathname(entry);
    return (struct member){
        .name = name ? name : "",
        .size_bytes = archive_entry_size_is_set(entry) ? MAX(archive_entry_size(entry), 0) : -1,
        .is_folder = archive_entry_filetype(entry) == AE_IFDIR,
        /* zip calls what it read from a pipe a pipe. */
        .is_file = archive_entry_filetype(entry) == AE_IFREG ||
                   (archive_entry_filetype(entry) == AE_IFIFO && archive_entry_size(entry) > 0),
        .is_sparse = archive_entry_sparse_count(entry) > 0,
        .is_encrypted = archive_entry_is_encrypted(entry) > 0,
    };
}

bool unpacker_next(struct unpacker *unpacker, struct member *member)
{
    if (unpacker->error[0])
        return false;
    struct archive_entry *entry = NULL;
    locale_t before = uselocale(unpacker->utf8);
    int status = archive_read_next_header(unpacker->archive, &entry);
    /* After a bad tar header, each call moves on by one block. */
    for (; status == ARCHIVE_RETRY; unpacker->skipped_damage = true)
        status = archive_read_next_header(unpacker->archive, &entry);
    bool found = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    if (found)
        *member = describe(entry);
    else if (status != ARCHIVE_EOF)
        fail(unpacker, reason(unpacker));
    uselocale(before);
    return found;
}

bool unpacker_skipped_damage(const struct unpacker *unpacker)
{
    return unpacker->skipped_damage;
}

const char *unpacker_error(const struct unpacker *unpacker)
{
    return unpacker->error[0] ? unpacker->error : NULL;
}

struct content_stream {
    struct stream stream;
    struct unpacker *unpacker;
    int64_t start_offset; /* in the volume */
    int64_t given_bytes;
};

static void fail_content(struct content_stream *content, const char *why)
{
    struct str text = str_trim(str_of(why));
    stream_fail(&content->stream, "%s data unreadable after %s: %.*s",
                magic_name(content->unpacker->magic), size_format(content->given_bytes).text,
                (int)text.len, text.ptr);
}

static size_t fill_content(struct stream *stream, char *out, size_t capacity)
{
    struct content_stream *content = (struct content_stream *)stream;
    struct unpacker *unpacker = content->unpacker;
    /* A zip's budget goes by the size of the whole, which must not shelter one member. */
    if (unpacker->magic == MAGIC_ZIP && !unpacker->source &&
        content->given_bytes > budget_allowance(unpacker->offset - content->start_offset)) {
        stream_fail(stream, "%s", budget_size_message().text);
        return 0;
    }
    la_ssize_t got = archive_read_data(unpacker->archive, out, MIN(capacity, SIP_BYTES));
    if (got < 0) {
        fail_content(content, reason(unpacker));
        return 0;
    }
    content->given_bytes += got;
    return (size_t)got;
}

struct stream *unpacker_content(struct unpacker *unpacker)
{
    struct content_stream *content = xmalloc(sizeof *content);
    *content = (struct content_stream){
        .stream = {.fill = fill_content, .destroy = stream_free},
        .unpacker = unpacker,
        .start_offset = unpacker->offset,
    };
    return &content->stream;
}

static void destroy_with_unpacker(struct stream *stream)
{
    unpacker_close(((struct content_stream *)stream)->unpacker);
    free(stream);
}

struct stream *unpacker_decompress(enum magic magic, struct stream *source)
{
    struct unpacker *unpacker = unpacker_from_stream(magic, source);
    struct stream *stream = unpacker_content(unpacker);
    stream->destroy = destroy_with_unpacker;
    struct member only;
    stream->ended = !unpacker_next(unpacker, &only);
    if (unpacker_error(unpacker))
        fail_content((struct content_stream *)stream, unpacker_error(unpacker));
    return stream;
}
