#include "parser/input/bytes/magic.h"

enum { HEAD_BYTES = 4096 };

struct mark {
    enum magic magic;
    size_t offset;
    struct str bytes;
};

#define MARK(magic, offset, literal)                                                               \
    {                                                                                              \
        magic, offset,                                                                             \
        {                                                                                          \
            literal, sizeof(literal) - 1                                                           \
        }                                                                                          \
    }

/* tar comes first, because it opens with a member's name, which may look like anything. */
static const struct mark marks[] = {
    MARK(MAGIC_TAR, 257, "ustar\0"),
    MARK(MAGIC_TAR, 257, "ustar  \0"),
    MARK(MAGIC_GZIP, 0, "\x1f\x8b\x08"),
    MARK(MAGIC_BZIP2, 4, "1AY&SY"),
    MARK(MAGIC_BZIP2, 4, "\x17rE8P\x90"), /* empty */
    MARK(MAGIC_XZ, 0, "\3757zXZ\0"),
    MARK(MAGIC_ZSTD, 0, "\x28\xb5\x2f\xfd"),
    MARK(MAGIC_ZSTD, 0, "P*M\x18"), /* as pzstd writes it */
    MARK(MAGIC_ZIP, 0, "PK\3\4"),
    MARK(MAGIC_ZIP, 0, "PK\5\6"), /* empty */
    MARK(MAGIC_7Z, 0, "7z\xbc\xaf\x27\x1c"),
    MARK(MAGIC_BINARY, 4, "\0\0\0\0{\""), /* safetensors: a length, then a long JSON header */
    MARK(MAGIC_BINARY, 0, "\x80\x02\x8a\x0al\xfc\x9c"), /* torch.save before 1.6 */
    MARK(MAGIC_BINARY, 0, "\x89HDF\r\n"),
    MARK(MAGIC_BINARY, 0, "\x93NUMPY"),
    MARK(MAGIC_BINARY, 0, "GGUF\2\0"),
    MARK(MAGIC_BINARY, 0, "GGUF\3\0"),
    MARK(MAGIC_BINARY, 0, "PAR1\x15"),
    MARK(MAGIC_BINARY, 0, "SQLite format 3\0"),
    MARK(MAGIC_BINARY, 0, "\177ELF"),
    MARK(MAGIC_BINARY, 0, "\x89PNG\r\n"),
    MARK(MAGIC_BINARY, 0, "\xff\xd8\xff"), /* JPEG */
    MARK(MAGIC_BINARY, 0, "%PDF-"),
    MARK(MAGIC_BINARY, 0, "\0\5\x16\7"), /* the "._" files that macOS adds to archives */
};

/* torch.save writes a zip that holds bits of text among its tensors. Its first member is
 * "model/data.pkl" or, in TorchScript, any name with the extra field "FB" that aligns tensors. */
static bool is_checkpoint(struct str zip)
{
    enum { NAME_LENGTH_AT = 26, NAME_AT = 30 };
    if (zip.len < NAME_AT)
        return false;
    const unsigned char *lengths = (const unsigned char *)zip.ptr + NAME_LENGTH_AT;
    size_t extra_at = NAME_AT + lengths[0] + 256U * lengths[1];
    struct str name = str_slice(zip, NAME_AT, extra_at);
    struct str extra = str_slice(zip, extra_at, extra_at + lengths[2]);
    return str_ends(name, "/data.pkl") || str_starts(extra, "FB");
}

enum magic magic_of(struct stream *stream)
{
    struct str head = stream_peek(stream, HEAD_BYTES);
    for (const struct mark *mark = marks; mark < marks + COUNT_OF(marks); mark++) {
        if (mark->offset >= head.len || head.ptr[mark->offset] != mark->bytes.ptr[0] ||
            !str_equal(str_slice(head, mark->offset, mark->offset + mark->bytes.len), mark->bytes))
            continue;
        bool checkpoint = mark->magic == MAGIC_ZIP && is_checkpoint(head);
        return checkpoint ? MAGIC_BINARY : mark->magic;
    }
    return MAGIC_NONE;
}

const char *magic_name(enum magic magic)
{
    static const char *const names[] = {
        [MAGIC_NONE] = "plain",  [MAGIC_BINARY] = "binary", [MAGIC_GZIP] = "gzip",
        [MAGIC_BZIP2] = "bzip2", [MAGIC_XZ] = "xz",         [MAGIC_ZSTD] = "zstd",
        [MAGIC_ZIP] = "zip",     [MAGIC_TAR] = "tar",       [MAGIC_7Z] = "7z",
    };
    return names[magic];
}
