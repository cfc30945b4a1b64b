/* {"cells": [{"outputs": [{"text": ["Epoch 1\n"]}, {"traceback": ["..."]}], "source": [...]}]} */
#include "parser/log/container/decoder.h"
#include "parser/log/text/escape.h"
#include "parser/source/checkout.h"

enum string_role { NOT_IN_STRING, IN_KEY, IN_OUTPUT, IN_CODE, IN_OTHER };
enum cell_key { CELL_OTHER, CELL_STREAM, CELL_RESULT, CELL_OUTPUTS, CELL_SOURCE, CELL_TYPE };

struct notebook {
    enum string_role role;
    char key_text[2 * sizeof(lanes)]; /* only the first half counts */
    size_t key_len;
    enum cell_key key; /* the latest that has ended */
    size_t depth;
    uint64_t arrays; /* a bit for each open container, innermost lowest */
    bool after_colon;
    size_t owed_newlines; /* of the file, held back until the text's own line ends */
    bool mid_line;
    bool in_code_cell;
    struct buf *code;
    size_t file_lines; /* that have ended */
    size_t code_lines;
};

struct notebook_stream {
    struct decoder decoder;
    struct notebook notebook;
};

/* What is left to decode, and where its text goes. There is room for all of it. */
struct flow {
    const char *at;
    const char *whole_until;
    const char *end;
    char *out;
};

static inline struct str flow_rest(const struct flow *flow)
{
    return (struct str){flow->at, (size_t)(flow->end - flow->at)};
}

/* Whether any piece that starts here is whole. */
static inline bool flow_has_piece(const struct flow *flow)
{
    return flow->at < flow->whole_until;
}

static inline enum cell_key key_named(struct str name)
{
    if (str_is(name, "text"))
        return CELL_STREAM;
    if (str_is(name, "text/plain") || str_is(name, "traceback") || str_is(name, "evalue"))
        return CELL_RESULT;
    return str_is(name, "outputs")     ? CELL_OUTPUTS
           : str_is(name, "source")    ? CELL_SOURCE
           : str_is(name, "cell_type") ? CELL_TYPE
                                       : CELL_OTHER;
}

static inline void end_line(struct notebook *notebook, struct flow *flow)
{
    if (notebook->mid_line)
        *flow->out++ = '\r';
    for (; notebook->owed_newlines; notebook->owed_newlines--)
        *flow->out++ = '\n';
    notebook->mid_line = false;
}

static inline bool has_room_for_code(const struct notebook *notebook)
{
    return notebook->code->len <= (size_t)SOURCE_MAX_FILE_KIB * 1024;
}

static inline void add_code(struct notebook *notebook, struct str code)
{
    if (!has_room_for_code(notebook))
        return;
    buf_add(notebook->code, code);
    notebook->code_lines += str_count(code, '\n');
}

/* Jupyter gives each line of a cell a line of the file, whose number the code then keeps. */
static inline void open_code(struct notebook *notebook)
{
    if (notebook->code->len && !str_ends(buf_str(notebook->code), "\n"))
        add_code(notebook, str_of("\n"));
    while (notebook->code_lines < notebook->file_lines && has_room_for_code(notebook))
        add_code(notebook, str_of("\n"));
    notebook->role = IN_CODE;
}

static inline void open_string(struct notebook *notebook)
{
    if (!(notebook->arrays & 1) && !notebook->after_colon) {
        notebook->role = IN_KEY;
        notebook->key_len = 0;
        return;
    }
    bool is_output = notebook->key == CELL_STREAM || notebook->key == CELL_RESULT;
    notebook->role = is_output ? IN_OUTPUT : IN_OTHER;
    if (notebook->key == CELL_SOURCE && notebook->in_code_cell && has_room_for_code(notebook))
        open_code(notebook);
}

static inline void close_key(struct notebook *notebook, struct flow *flow, struct str name)
{
    static const char prompt[] = "In [ ]:\r";
    notebook->key = key_named(name);
    memcpy(flow->out, prompt, sizeof prompt);
    flow->out += notebook->key == CELL_OUTPUTS ? strlen(prompt) : 0;
}

static inline void close_string(struct notebook *notebook, struct flow *flow)
{
    /* Only a stream's pieces carry their own line ends. */
    if (notebook->role == IN_OUTPUT && notebook->key != CELL_STREAM)
        end_line(notebook, flow);
    if (notebook->role == IN_KEY)
        close_key(notebook, flow, (struct str){notebook->key_text, notebook->key_len});
    notebook->role = NOT_IN_STRING;
}

static inline void skip_indent(struct flow *flow)
{
    if (flow_has_piece(flow))
        flow->at += __builtin_ctz(~lanes_mask((lanes)(lanes_load(flow->at) == ' ')));
}

/* A short key without escapes, and its colon, in one step: most of a notebook's lines open so. */
static inline bool read_plain_key(struct notebook *notebook, struct flow *flow)
{
    if (!flow_has_piece(flow))
        return false;
    size_t len = escape_free_bytes((struct str){flow->at, sizeof(lanes)}, false, NULL);
    if (len == sizeof(lanes) || memcmp(flow->at + len, "\": ", strlen("\": ")) != 0)
        return false;
    close_key(notebook, flow, (struct str){flow->at, len});
    flow->at += len + strlen("\": ");
    notebook->role = NOT_IN_STRING;
    notebook->after_colon = true;
    return true;
}

static inline void pass_newline(struct notebook *notebook, struct flow *flow)
{
    notebook->file_lines++;
    if (notebook->mid_line)
        notebook->owed_newlines++;
    else
        *flow->out++ = '\n';
    skip_indent(flow);
}

static inline void read_bracket(struct notebook *notebook, struct flow *flow, char c)
{
    if (c == '{' || c == '[') {
        notebook->arrays = notebook->arrays << 1 | (c == '[');
        notebook->depth++;
    } else if (notebook->depth) {
        notebook->arrays >>= 1;
        notebook->depth--;
    }
    if (c == '}')
        end_line(notebook, flow);
}

/* Up to the next string that is no short key. */
static inline void read_structure(struct notebook *notebook, struct flow *flow)
{
    if (!notebook->mid_line)
        end_line(notebook, flow);
    do {
        char c = *flow->at++;
        if (c == '"') {
            open_string(notebook);
            notebook->after_colon = false;
            if (notebook->role != IN_KEY || !read_plain_key(notebook, flow))
                return;
        } else if (c == '\n') {
            pass_newline(notebook, flow);
        } else if (!is_space(c)) {
            if ((c | 0x20) == '{' || (c | 0x20) == '}')
                read_bracket(notebook, flow, c);
            notebook->after_colon = c == ':';
        }
    } while (flow_has_piece(flow));
}

/* These two leave what they take where the text would go. */
static inline struct str take_plain_run(struct flow *flow)
{
    size_t len = escape_free_bytes(flow_rest(flow), true, flow->out);
    flow->at += len;
    return (struct str){flow->out, len};
}

static inline struct str take_escape(struct flow *flow)
{
    struct unescaped piece = escape_decode(flow_rest(flow));
    flow->at += piece.used_bytes;
    return (struct str){memcpy(flow->out, piece.bytes, sizeof piece.bytes), piece.len};
}

/* Of a picture, or of HTML. It stops before the closing quote, or an escape that may be cut off. */
static inline void pass_other_text(struct flow *flow)
{
    const char *quote = memchr(flow->at, '"', flow_rest(flow).len);
    const char *stop = quote ? quote : flow->end;
    while (stop > flow->at && stop[-1] == '\\')
        stop--;
    flow->at = stop;
}

/* The lines of an output, which are most of a long notebook. */
static inline void read_output(struct notebook *notebook, struct flow *flow)
{
    do {
        size_t len = take_plain_run(flow).len;
        flow->out += len;
        if (len)
            notebook->mid_line = flow->out[-1] != '\r';
        if (!flow_has_piece(flow) && len)
            return;
        if (*flow->at == '\\') {
            len = take_escape(flow).len;
            flow->out += len;
            notebook->mid_line = !len || flow->out[-1] != '\r';
        }
        if (flow->at < flow->end && *flow->at == '"') {
            flow->at++;
            close_string(notebook, flow);
            return;
        }
    } while (flow_has_piece(flow));
}

static inline void read_string(struct notebook *notebook, struct flow *flow)
{
    if (notebook->role == IN_OTHER && notebook->key != CELL_TYPE && *flow->at != '\\' &&
        *flow->at != '"') {
        pass_other_text(flow);
        if (!flow_has_piece(flow))
            return;
    }
    bool is_escape = *flow->at == '\\';
    struct str piece = is_escape ? take_escape(flow) : take_plain_run(flow);
    if (notebook->role == IN_KEY) {
        memcpy(notebook->key_text + notebook->key_len, piece.ptr, sizeof(lanes));
        notebook->key_len = MIN(notebook->key_len + piece.len, sizeof(lanes));
    } else if (notebook->role == IN_CODE) {
        add_code(notebook, piece);
    } else if (notebook->key == CELL_TYPE && !is_escape && piece.len) {
        notebook->in_code_cell = str_is(piece, "code");
    }
    if (flow->at < flow->end && *flow->at == '"') {
        flow->at++;
        close_string(notebook, flow);
    }
}

static size_t decode(struct decoder *decoder, struct str input, struct buf *text)
{
    /* A copy, which the text that is written cannot be taken to overwrite. */
    struct notebook copy = ((struct notebook_stream *)decoder)->notebook;
    struct notebook *notebook = &copy;
    /* No byte gives more than two. Copies run some way past what they keep. */
    char *room = buf_reserve(text, 2 * input.len + notebook->owed_newlines + DECODER_PIECE_BYTES);
    struct flow flow = {input.ptr, input.ptr + input.len - MIN(input.len, DECODER_PIECE_BYTES),
                        input.ptr + input.len, room};
    do {
        if (notebook->role == NOT_IN_STRING)
            read_structure(notebook, &flow);
        else if (notebook->role == IN_OUTPUT)
            read_output(notebook, &flow);
        else
            read_string(notebook, &flow);
    } while (flow_has_piece(&flow));
    ((struct notebook_stream *)decoder)->notebook = copy;
    buf_resize(text, text->len + (size_t)(flow.out - room));
    return (size_t)(flow.at - input.ptr);
}

static const char *check_end(const struct decoder *decoder)
{
    return ((const struct notebook_stream *)decoder)->notebook.depth ? "the notebook is cut short"
                                                                     : NULL;
}

struct stream *notebook_text(struct stream *file, struct buf *code)
{
    struct stream *text = decoder_new(file, sizeof(struct notebook_stream), decode);
    ((struct notebook_stream *)text)->notebook.code = code;
    ((struct decoder *)text)->check_end = check_end;
    return text;
}
