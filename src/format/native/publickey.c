/* Public keys in our format: the shape of their lists, their noise, and one GLWE row of two polynomials. */
#include "format/native/lists.h"

static tfx_row_layout layout_of(const tfhex_publickey *key) {
    return (tfx_row_layout){1, 2 * (size_t)key->list.size, key->list.size};
}

static tfhex_status write_parts(tfx_writer *writer, const void *object) {
    const tfhex_publickey *key = object;
    TRY(tfx_public_write(writer, key->list, key->noise));
    return tfx_rows_write(writer, key->words, &key->masks, layout_of(key));
}

static tfhex_status read_parts(tfx_reader *reader, void *object) {
    tfhex_publickey *key = object;
    key->owner = reader->owner;
    TRY(tfx_public_read(reader, &key->list, &key->noise));
    return tfx_rows_read(reader, &key->words, &key->masks, layout_of(key));
}

tfhex_status tfhex_publickey_write(tfhex_sink *sink, const tfhex_publickey *key) {
    REQUIRE_GIVEN(key);
    return tfx_object_write(sink, TFHEX_OBJECT_PUBLICKEY, &key->owner, write_parts, key);
}

tfhex_status tfhex_publickey_read(tfhex_publickey **key, tfhex_source *source) {
    CLEAR_OUTPUT(key);
    tfhex_publickey *made = NULL;
    TRY(ALLOCATE(made, 1));
    const tfhex_status status = tfx_object_read(source, TFHEX_OBJECT_PUBLICKEY, read_parts, made);
    if (status == TFHEX_OK)
        *key = made;
    else
        tfhex_publickey_free(made);
    return status;
}
