/*
 * Recognising an object by its first bytes, in our format or in TFHE-rs's, so that the wrong file gets a message that
 * says what it is.
 */
#include "format/native/heading.h"

#include "base/magic.h"

#include <sodium.h>
#include <stdbool.h>
#include <string.h>

static const uint8_t MAGIC[] = TFX_MAGIC;
enum { MAGIC_SIZE = sizeof MAGIC - 1 };

static const char *const object_names[] = {
    [TFHEX_OBJECT_SECRET] = "a secret key",     [TFHEX_OBJECT_EVALKEY] = "an evaluation key",
    [TFHEX_OBJECT_CIPHERTEXT] = "a ciphertext", [TFHEX_OBJECT_PUBLICKEY] = "a public key",
    [TFHEX_OBJECT_GRAPH] = "a graph",
};

static bool is_known(uint32_t object) {
    return object < sizeof object_names / sizeof *object_names && object_names[object];
}

tfx_checksum tfx_checksum_of(const void *bytes, size_t size) {
    tfx_checksum checksum;
    crypto_generichash(checksum.bytes, sizeof checksum.bytes, bytes, size, NULL, 0);
    return checksum;
}

tfx_heading tfx_heading_for(tfhex_object object) {
    tfx_heading heading = {.version = TFX_FORMAT_VERSION, .object = object};
    memcpy(heading.magic, MAGIC, MAGIC_SIZE);
    heading.checksum = tfx_checksum_of(&heading, offsetof(tfx_heading, checksum));
    return heading;
}

static tfhex_status look(tfhex_source *source, const uint8_t **bytes, size_t size) {
    size_t count = 0;
    TRY(tfx_source_look(source, bytes, &count, size));
    REQUIRE(count == size, TFHEX_ERROR_TRUNCATED,
            "the input is cut short: it ends %zu bytes into a heading; copy it again", count);
    return TFHEX_OK;
}

static tfhex_status peek_ours(tfhex_object *object, tfhex_source *source) {
    const uint8_t *bytes = NULL;
    tfx_heading heading;
    TRY(look(source, &bytes, sizeof heading));
    memcpy(&heading, bytes, sizeof heading);
    const tfx_checksum checksum = tfx_checksum_of(&heading, offsetof(tfx_heading, checksum));
    REQUIRE(memcmp(&checksum, &heading.checksum, sizeof checksum) == 0 && heading.version, TFHEX_ERROR_DAMAGED,
            "the input is damaged: its heading does not match its checksum; copy it again, as binary data");
    REQUIRE(heading.version <= TFX_FORMAT_VERSION, TFHEX_ERROR_VERSION,
            "the input is in format %u, newer than the format %d of tfhex %s; upgrade tfhex", heading.version,
            TFX_FORMAT_VERSION, tfhex_version());
    *object = is_known(heading.object) ? (tfhex_object)heading.object : TFHEX_OBJECT_OTHER;
    return TFHEX_OK;
}

static tfhex_status foreign(void) {
    return FAIL(TFHEX_ERROR_FOREIGN, "the input is foreign: it is not a key or ciphertext from tfhex, nor from "
                                     "TFHE-rs's safe_serialize; check that it is the right file");
}

/* Steps over a short string with a 64-bit length at `*offset`. */
static tfhex_status look_at_string(tfhex_source *source, const uint8_t **text, size_t *length, size_t *offset) {
    enum { LONGEST = 200 };
    const uint8_t *bytes = NULL;
    TRY(look(source, &bytes, *offset + sizeof(uint64_t)));
    uint64_t stated = 0;
    memcpy(&stated, bytes + *offset, sizeof stated);
    if (stated > LONGEST)
        return foreign();
    *length = stated;
    *offset += sizeof stated + stated;
    TRY(look(source, &bytes, *offset));
    *text = bytes + *offset - stated;
    return TFHEX_OK;
}

/* The heading is a version, a 32-bit mode, another version, and the name of a type. Its reader judges the versions. */
static tfhex_status peek_tfhe_rs(tfhex_object *object, tfhex_source *source) {
    static const struct {
        const char *word;
        tfhex_object object;
    } words[] = {{"ClientKey", TFHEX_OBJECT_SECRET},  {"PrivateKey", TFHEX_OBJECT_SECRET},
                 {"ServerKey", TFHEX_OBJECT_EVALKEY}, {"PublicKey", TFHEX_OBJECT_PUBLICKEY},
                 {"Fhe", TFHEX_OBJECT_CIPHERTEXT},    {"Ciphertext", TFHEX_OBJECT_CIPHERTEXT}};
    const uint8_t *text = NULL;
    size_t length = 0, offset = 0;
    TRY(look_at_string(source, &text, &length, &offset));
    if (text[1] != '.')
        return foreign();
    offset += sizeof(uint32_t);
    TRY(look_at_string(source, &text, &length, &offset));
    TRY(look_at_string(source, &text, &length, &offset));
    *object = TFHEX_OBJECT_OTHER;
    for (size_t i = 0; i < sizeof words / sizeof *words && *object == TFHEX_OBJECT_OTHER; i++)
        if (memmem(text, length, words[i].word, strlen(words[i].word)))
            *object = words[i].object;
    return TFHEX_OK;
}

static tfhex_status peek(tfhex_format *format, tfhex_object *object, tfhex_source *source) {
    static const uint8_t TFHE_RS[MAGIC_SIZE] = {3}; /* the length of a version such as 0.5 */
    REQUIRE(sodium_init() >= 0, TFHEX_ERROR_UNAVAILABLE, "libsodium cannot start");
    const uint8_t *bytes = NULL;
    size_t count = 0, wrong = 0;
    TRY(tfx_source_look(source, &bytes, &count, MAGIC_SIZE));
    *format = count && memcmp(bytes, TFHE_RS, count) == 0 ? TFHEX_FORMAT_TFHE_RS : TFHEX_FORMAT_TFHEX;
    *object = TFHEX_OBJECT_NONE;
    if (!count)
        return tfx_source_may_end(source);
    if (*format == TFHEX_FORMAT_TFHE_RS)
        return peek_tfhe_rs(object, source);
    for (size_t i = 0; i < count; i++)
        wrong += bytes[i] != MAGIC[i];
    /* Nearly our magic is a damaged file of ours, and the checksum will say so. */
    return wrong <= count / 4 ? peek_ours(object, source) : foreign();
}

tfhex_status tfhex_source_peek(tfhex_format *format, tfhex_object *object, tfhex_source *source) {
    REQUIRE_GIVEN(format);
    REQUIRE_GIVEN(object);
    REQUIRE_GIVEN(source);
    tfhex_format found_format = TFHEX_FORMAT_TFHEX;
    tfhex_object found = TFHEX_OBJECT_NONE;
    const tfhex_status status = peek(&found_format, &found, source);
    if (status != TFHEX_OK)
        return tfx_source_done(source, status);
    *format = found_format;
    *object = found;
    return TFHEX_OK;
}

tfhex_status tfx_source_expect(tfhex_source *source, tfhex_format format, tfhex_object object) {
    tfhex_format found_format = format;
    tfhex_object found = object;
    TRY(peek(&found_format, &found, source));
    const bool ours = found_format == TFHEX_FORMAT_TFHEX;
    REQUIRE(found != TFHEX_OBJECT_NONE, TFHEX_ERROR_TRUNCATED, "the input is empty or cut short where %s should begin",
            object_names[object]);
    REQUIRE(found != TFHEX_OBJECT_OTHER || !ours, TFHEX_ERROR_VERSION,
            "the input holds a kind of object that is newer than tfhex %s; upgrade tfhex", tfhex_version());
    REQUIRE(found == object, TFHEX_ERROR_FOREIGN, "the input holds %s, not %s; check that it is the right file",
            is_known(found) ? object_names[found] : "another of TFHE-rs's objects", object_names[object]);
    REQUIRE(found_format == format, TFHEX_ERROR_FOREIGN, "the input is in %s format; read it with the calls of %s",
            ours ? "tfhex's own" : "TFHE-rs's", ours ? "tfhex/files.h" : "tfhex/tfhe_rs.h");
    return TFHEX_OK;
}
