/*
 * Secret keys in our format: their bits, their origin if they came from a seed, and an imported dedicated secret. Bits
 * pass only through guarded memory.
 */
#include "client/lists.h"
#include "format/native/lists.h"

static size_t packed_size(size_t bits) { return (bits + 7) / 8; }

/* The lowest bits of `count` words, eight to a byte, lowest first. */
static tfhex_status write_bits(tfx_writer *writer, const char *tag, const uint64_t *bits, size_t count) {
    uint8_t *packed = NULL;
    TRY(ALLOCATE_GUARDED(packed, packed_size(count)));
    for (size_t i = 0; i < count; i++)
        packed[i / 8] |= (uint8_t)(bits[i] << i % 8);
    const tfhex_status status = tfx_part_write(writer, tag, packed, packed_size(count));
    tfx_guarded_free(packed);
    return status;
}

/* `*bits` is for tfx_guarded_free, even on failure. */
static tfhex_status read_bits(tfx_reader *reader, const char *tag, uint64_t **bits, size_t count) {
    TRY(tfx_part_claim(reader, tag, packed_size(count), count * (sizeof **bits + sizeof(double))));
    TRY(ALLOCATE_GUARDED(*bits, count));
    const uint8_t *packed = (const uint8_t *)*bits;
    TRY(tfx_part_read(reader, tag, *bits, packed_size(count)));
    for (size_t i = count; i-- > 0;) /* from the end, so that no byte is overwritten before its last use */
        (*bits)[i] = packed[i / 8] >> i % 8 & 1;
    return TFHEX_OK;
}

static tfhex_status write_parts(tfx_writer *writer, const void *object) {
    const tfhex_secret *secret = object;
    TRY(write_bits(writer, "bits", secret->large, key_bits(&secret->owner.params)));
    if (secret->origin)
        TRY(WRITE_PART(writer, "origin", *secret->origin));
    if (secret->dedicated) {
        TRY(tfx_public_write(writer, dedicated_list(secret), secret->dedicated_noise));
        TRY(write_bits(writer, "bits", secret->dedicated, secret->dedicated_dimension));
    }
    return TFHEX_OK;
}

static tfhex_status read_dedicated(tfx_reader *reader, tfhex_secret *secret) {
    tfx_list list;
    tfx_distribution noise;
    TRY(tfx_public_read(reader, &list, &noise));
    uint64_t *bits = NULL;
    tfhex_status status = read_bits(reader, "bits", &bits, list.size);
    if (status == TFHEX_OK)
        status = tfx_secret_set_dedicated(secret, bits, list.size, noise);
    tfx_guarded_free(bits);
    return status;
}

static tfhex_status read_parts(tfx_reader *reader, void *object) {
    tfhex_secret **made = (tfhex_secret **)object;
    uint64_t *bits = NULL;
    tfhex_status status = read_bits(reader, "bits", &bits, key_bits(&reader->owner.params));
    if (status == TFHEX_OK)
        status = tfx_secret_from_bits(made, &reader->owner.params, bits);
    tfx_guarded_free(bits);
    TRY(status);
    tfhex_secret *secret = *made;
    if (memcmp(reader->owner.key_id, TFX_IMPORTED_ID, strlen(TFX_IMPORTED_ID)) == 0)
        secret->owner = reader->owner;
    if (memcmp(secret->owner.key_id, reader->owner.key_id, TFX_KEY_ID_SIZE) != 0)
        return MALFORMED("its key id is not that of its key");
    if (tfx_part_is(reader, "origin")) {
        TRY(ALLOCATE_GUARDED(secret->origin, 1));
        TRY(READ_PART(reader, "origin", *secret->origin));
    }
    return tfx_part_is(reader, "list") ? read_dedicated(reader, secret) : TFHEX_OK;
}

tfhex_status tfhex_secret_write(tfhex_sink *sink, const tfhex_secret *secret) {
    REQUIRE_GIVEN(secret);
    return tfx_object_write(sink, TFHEX_OBJECT_SECRET, &secret->owner, write_parts, secret);
}

tfhex_status tfhex_secret_read(tfhex_secret **secret, tfhex_source *source) {
    CLEAR_OUTPUT(secret);
    tfhex_secret *made = NULL;
    const tfhex_status status = tfx_object_read(source, TFHEX_OBJECT_SECRET, read_parts, (void *)&made);
    if (status == TFHEX_OK)
        *secret = made;
    else
        tfhex_secret_free(made);
    return status;
}
