/* Ciphertexts in our format: the outline (kind, number of rows and type), then the words, then the bounds. */
#include "format/native/ciphertext.h"

#include "base/memory.h"
#include "objects/type.h"

#include <inttypes.h>

typedef struct stored_rows {
    uint64_t kind, count;
} stored_rows;

typedef struct stored_type {
    uint32_t encoding, bits;
} stored_type;

tfhex_status tfx_outline_write(tfx_writer *writer, const tfhex_ciphertext *ciphertext) {
    const stored_rows rows = {ciphertext->kind, ciphertext->rows};
    const stored_type type = {ciphertext->type.encoding, ciphertext->type.bits};
    TRY(WRITE_PART(writer, "rows", rows));
    return type.encoding == TFHEX_UNTYPED ? TFHEX_OK : WRITE_PART(writer, "type", type);
}

static tfhex_status write_parts(tfx_writer *writer, const void *object) {
    const tfhex_ciphertext *ciphertext = object;
    TRY(tfx_outline_write(writer, ciphertext));
    if (kind_in(ciphertext->kind, TFX_LISTS))
        TRY(tfx_list_words_write(writer, ciphertext));
    else
        TRY(tfx_rows_write(writer, ciphertext->words, &ciphertext->masks, layout_of(ciphertext)));
    return tfx_bounds_write(writer, ciphertext->bounds, ciphertext->rows);
}

static tfhex_status write_fresh_parts(tfx_writer *writer, const void *object) {
    const tfx_fresh_rows *rows = object;
    TRY(tfx_outline_write(writer, &rows->outline));
    TRY(tfx_bodies_write(writer, rows->bodies, &rows->outline.masks.seed, layout_of(&rows->outline)));
    return tfx_equal_bounds_write(writer, rows->bounds, rows->outline.rows);
}

tfhex_status tfx_fresh_rows_write(tfhex_sink *sink, const tfx_fresh_rows *rows) {
    return tfx_object_write(sink, TFHEX_OBJECT_CIPHERTEXT, &rows->outline.owner, write_fresh_parts, rows);
}

static tfhex_status read_type(tfx_reader *reader, tfhex_ciphertext *ciphertext) {
    stored_type type;
    TRY(READ_PART(reader, "type", type));
    REQUIRE(type.encoding <= TFHEX_WIRES, TFHEX_ERROR_VERSION,
            "the input has values of encoding %" PRIu32 ", which is newer than tfhex %s; upgrade tfhex", type.encoding,
            tfhex_version());
    if (type.encoding == TFHEX_UNTYPED)
        return MALFORMED("its type has no encoding");
    ciphertext->type = (tfhex_type){(tfhex_encoding)type.encoding, type.bits};
    return stored_figures(tfx_check_type(&reader->owner.params, ciphertext->type, ciphertext->kind, ciphertext->rows));
}

tfhex_status tfx_outline_read(tfx_reader *reader, tfhex_ciphertext *ciphertext) {
    stored_rows rows;
    TRY(READ_PART(reader, "rows", rows));
    REQUIRE(rows.kind <= INT32_MAX && kind_in((tfhex_kind)rows.kind, TFX_CIPHERTEXT), TFHEX_ERROR_VERSION,
            "the input has rows of kind %" PRIu64 ", which is newer than tfhex %s; upgrade tfhex", rows.kind,
            tfhex_version());
    *ciphertext = (tfhex_ciphertext){.owner = reader->owner, .kind = (tfhex_kind)rows.kind, .rows = rows.count};
    return tfx_part_is(reader, "type") ? read_type(reader, ciphertext) : TFHEX_OK;
}

static tfhex_status read_parts(tfx_reader *reader, void *object) {
    tfhex_ciphertext *ciphertext = object;
    TRY(tfx_outline_read(reader, ciphertext));
    const size_t bounds = size_product(ciphertext->rows, sizeof *ciphertext->bounds);
    const bool list = kind_in(ciphertext->kind, TFX_LISTS);
    const size_t words =
        list ? size_product(ciphertext->rows, sizeof(uint64_t)) : tfx_layout_bytes(layout_of(ciphertext));
    tfx_source_foresee(reader->source, size_sum(words, bounds));
    if (list)
        TRY(tfx_list_words_read(reader, ciphertext));
    else
        TRY(tfx_rows_read(reader, &ciphertext->words, &ciphertext->masks, layout_of(ciphertext)));
    return tfx_bounds_read(reader, &ciphertext->bounds, ciphertext->kind, ciphertext->rows);
}

tfhex_status tfhex_ciphertext_write(tfhex_sink *sink, const tfhex_ciphertext *ciphertext) {
    REQUIRE_GIVEN(ciphertext);
    return tfx_object_write(sink, TFHEX_OBJECT_CIPHERTEXT, &ciphertext->owner, write_parts, ciphertext);
}

tfhex_status tfhex_ciphertext_read(tfhex_ciphertext **ciphertext, tfhex_source *source) {
    CLEAR_OUTPUT(ciphertext);
    tfhex_ciphertext *made = NULL;
    TRY(ALLOCATE(made, 1));
    const tfhex_status status = tfx_object_read(source, TFHEX_OBJECT_CIPHERTEXT, read_parts, made);
    if (status == TFHEX_OK)
        *ciphertext = made;
    else
        tfhex_ciphertext_free(made);
    return status;
}
