/* Evaluation keys in our format. */
#include "core/memory.h"
#include "files/rows.h"

static tfx_layout keyswitch_layout(const tfhex_params *params) {
    return tfx_layout_of(params, TFHEX_LWE_SMALL, keyswitch_key_rows(params));
}

static tfx_layout bootstrap_layout(const tfhex_params *params) {
    return tfx_layout_of(params, TFHEX_GGSW, bootstrap_key_ggsws(params));
}

static tfhex_status write_parts(tfx_writer *writer, const void *object) {
    const tfhex_evalkey *key = object;
    const tfhex_params *params = &key->owner.params;
    TRY(tfx_rows_write(writer, key->keyswitch, &key->keyswitch_masks, keyswitch_layout(params)));
    TRY(tfx_rows_write(writer, key->bootstrap, &key->bootstrap_masks, bootstrap_layout(params)));
    return TFHEX_OK;
}

static tfhex_status read_parts(tfx_reader *reader, void *object) {
    tfhex_evalkey *key = object;
    const tfhex_params *params = &reader->owner.params;
    key->owner = reader->owner;
    TRY(tfx_rows_read(reader, &key->keyswitch, &key->keyswitch_masks, keyswitch_layout(params)));
    TRY(tfx_rows_read(reader, &key->bootstrap, &key->bootstrap_masks, bootstrap_layout(params)));
    return TFHEX_OK;
}

tfhex_status tfhex_evalkey_write(tfhex_sink *sink, const tfhex_evalkey *key) {
    REQUIRE_GIVEN(key);
    return tfx_object_write(sink, TFHEX_OBJECT_EVALKEY, &key->owner, write_parts, key);
}

tfhex_status tfhex_evalkey_read(tfhex_evalkey **key, tfhex_source *source) {
    CLEAR_OUTPUT(key);
    tfhex_evalkey *made = NULL;
    TRY(ALLOCATE(made, 1));
    const tfhex_status status = tfx_object_read(source, TFHEX_OBJECT_EVALKEY, read_parts, made);
    if (status == TFHEX_OK)
        *key = made;
    else
        tfhex_evalkey_free(made);
    return status;
}
