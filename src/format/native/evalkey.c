/* Evaluation keys in our format. */
#include "base/memory.h"
#include "format/native/lists.h"

static tfx_layout keyswitch_layout(tfx_keyswitch shape) {
    return (tfx_layout){keyswitch_digits(shape), shape.width, shape.width - shape.body};
}

static tfx_layout bootstrap_layout(const tfhex_params *params) {
    return tfx_layout_of(params, TFHEX_GGSW, bootstrap_key_ggsws(params));
}

typedef struct stored_cast {
    uint32_t dimension, base_log, levels, destination;
} stored_cast;

static tfhex_status write_cast(tfx_writer *writer, const tfhex_evalkey *key) {
    const tfx_cast cast = key->cast;
    const stored_cast stored = {cast.dimension, cast.gadget.base_log, cast.gadget.levels, cast.destination};
    TRY(WRITE_PART(writer, "cast", stored));
    return tfx_rows_write(writer, key->cast_key, &key->cast_masks,
                          keyswitch_layout(tfx_cast_keyswitch(&key->owner.params, cast)));
}

static tfhex_status read_cast(tfx_reader *reader, tfhex_evalkey *key) {
    stored_cast stored;
    TRY(READ_PART(reader, "cast", stored));
    key->cast = (tfx_cast){stored.dimension, {stored.base_log, stored.levels}, (tfhex_kind)stored.destination};
    TRY(stored_figures(tfx_check_cast(&key->owner.params, key->cast)));
    return tfx_rows_read(reader, &key->cast_key, &key->cast_masks,
                         keyswitch_layout(tfx_cast_keyswitch(&key->owner.params, key->cast)));
}

static tfhex_status write_packing(tfx_writer *writer, const tfhex_evalkey *key) {
    const tfx_packing packing = key->packing;
    const uint32_t gadget[] = {packing.gadget.base_log, packing.gadget.levels};
    TRY(WRITE_PART(writer, "packing", gadget));
    TRY(tfx_list_write(writer, packing.list));
    TRY(tfx_noise_write(writer, packing.noise));
    return tfx_rows_write(writer, key->packing_key, &key->packing_masks,
                          keyswitch_layout(tfx_packing_keyswitch(&key->owner.params, packing)));
}

static tfhex_status read_packing(tfx_reader *reader, tfhex_evalkey *key) {
    tfx_packing *packing = &key->packing;
    uint32_t gadget[2];
    TRY(READ_PART(reader, "packing", gadget));
    packing->gadget = (tfx_gadget){gadget[0], gadget[1]};
    TRY(tfx_list_read(reader, &packing->list));
    TRY(tfx_noise_read(reader, &packing->noise));
    TRY(stored_figures(tfx_check_packing(&key->owner.params, *packing)));
    return tfx_rows_read(reader, &key->packing_key, &key->packing_masks,
                         keyswitch_layout(tfx_packing_keyswitch(&key->owner.params, *packing)));
}

static tfhex_status write_parts(tfx_writer *writer, const void *object) {
    const tfhex_evalkey *key = object;
    const tfhex_params *params = &key->owner.params;
    TRY(tfx_rows_write(writer, key->keyswitch, &key->keyswitch_masks, keyswitch_layout(tfx_lookup_keyswitch(params))));
    TRY(tfx_rows_write(writer, key->bootstrap, &key->bootstrap_masks, bootstrap_layout(params)));
    if (key->cast_key)
        TRY(write_cast(writer, key));
    if (key->packing_key)
        TRY(write_packing(writer, key));
    return TFHEX_OK;
}

static tfhex_status read_parts(tfx_reader *reader, void *object) {
    tfhex_evalkey *key = object;
    const tfhex_params *params = &reader->owner.params;
    const tfx_layout keyswitch = keyswitch_layout(tfx_lookup_keyswitch(params)), bootstrap = bootstrap_layout(params);
    key->owner = reader->owner;
    tfx_source_foresee(reader->source, size_sum(tfx_layout_bytes(keyswitch), tfx_layout_bytes(bootstrap)));
    TRY(tfx_rows_read(reader, &key->keyswitch, &key->keyswitch_masks, keyswitch));
    TRY(tfx_rows_read(reader, &key->bootstrap, &key->bootstrap_masks, bootstrap));
    if (tfx_part_is(reader, "cast"))
        TRY(read_cast(reader, key));
    if (tfx_part_is(reader, "packing"))
        TRY(read_packing(reader, key));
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
