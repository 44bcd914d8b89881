/*
 * Evaluation keys in our format: each key that is present, in the order of the roles.
 *
 * A key is the part that its role names, with the role's figures; for a packed destination, that list's shape and
 * noise; and its rows. The lookup's keyswitch key and the bootstrap key are only rows, since the set describes them.
 */
#include "base/memory.h"
#include "format/native/lists.h"

static tfhex_status write_spec(tfx_writer *writer, const tfx_role_traits *traits, const tfx_key_spec *spec) {
    uint32_t figures[TFX_MAX_FIGURES] = {0};
    for (size_t i = 0; i < traits->figure_count; i++)
        memcpy(&figures[i], (const char *)spec + traits->figures[i], sizeof *figures);
    TRY(tfx_part_write(writer, traits->tag, figures, traits->figure_count * sizeof *figures));
    if (traits->destination != TFHEX_PACKED)
        return TFHEX_OK;
    TRY(tfx_list_write(writer, spec->list));
    return tfx_noise_write(writer, spec->noise);
}

/* `spec` comes with what the set gives, and the input adds the rest. */
static tfhex_status read_spec(tfx_reader *reader, const tfx_role_traits *traits, tfx_key_spec *spec) {
    uint32_t figures[TFX_MAX_FIGURES];
    TRY(tfx_part_read(reader, traits->tag, figures, traits->figure_count * sizeof *figures));
    for (size_t i = 0; i < traits->figure_count; i++)
        memcpy((char *)spec + traits->figures[i], &figures[i], sizeof *figures);
    if (traits->destination == TFHEX_PACKED) {
        TRY(tfx_list_read(reader, &spec->list));
        TRY(tfx_noise_read(reader, &spec->noise));
    }
    return traits->check ? stored_figures(traits->check(&reader->owner.params, *spec)) : TFHEX_OK;
}

static tfhex_status write_parts(tfx_writer *writer, const void *object) {
    const tfhex_evalkey *evalkey = object;
    for (tfx_role role = 0; role < TFX_ROLES; role++) {
        const tfx_key *key = &evalkey->keys[role];
        if (!key->words)
            continue;
        if (tfx_roles[role].tag)
            TRY(write_spec(writer, &tfx_roles[role], &key->spec));
        TRY(tfx_rows_write(writer, key->words, &key->masks, tfx_key_layout(&evalkey->owner.params, key->spec)));
    }
    return TFHEX_OK;
}

static tfhex_status read_key(tfx_reader *reader, tfx_role role, tfx_key *key) {
    const tfhex_params *params = &reader->owner.params;
    const tfx_role_traits *traits = &tfx_roles[role];
    if (traits->check && tfx_part_is(reader, traits->tag))
        key->spec = tfx_blank_key(params, role);
    else if (!key->spec.dimension)
        return TFHEX_OK;
    if (traits->tag)
        TRY(read_spec(reader, traits, &key->spec));
    return tfx_rows_read(reader, &key->words, &key->masks, tfx_key_layout(params, key->spec));
}

static tfhex_status read_parts(tfx_reader *reader, void *object) {
    tfhex_evalkey *evalkey = object;
    const tfhex_params *params = &reader->owner.params;
    evalkey->owner = reader->owner;
    size_t required = 0;
    for (tfx_role role = 0; role < TFX_ROLES; role++) {
        evalkey->keys[role].spec = tfx_required_key(params, role);
        required = size_sum(required, tfx_layout_bytes(tfx_key_layout(params, evalkey->keys[role].spec)));
    }
    tfx_source_foresee(reader->source, required);
    for (tfx_role role = 0; role < TFX_ROLES; role++)
        TRY(read_key(reader, role, &evalkey->keys[role]));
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
