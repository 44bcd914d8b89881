/*
 * Writes LWE rows as an FheBool, FheUint or FheInt, in the layout that ciphertext.c reads.
 *
 * TFHE-rs's conformance check passes only blocks that look fresh: one digit with no carry, and the noise level 1. Every
 * block is written so, and a row whose bounds would make that untrue is refused before anything is written.
 */
#include "format/sink.h"
#include "format/tfhe_rs/label.h"
#include "params/noise.h"

#include <inttypes.h>

/* A buffer for the small fields between two arrays. The longest run of them, between two blocks, has 92 bytes. */
typedef struct fields {
    uint8_t bytes[128];
    size_t size;
} fields;

static void put(fields *out, uint64_t value, size_t size) {
    memcpy(out->bytes + out->size, &value, size);
    out->size += size;
}

/* Appends 32-bit versions and branches, one for each of `digits`. */
static void put_marks(fields *out, const char *digits) {
    for (; *digits; digits++)
        put(out, (uint64_t)(*digits - '0'), sizeof(uint32_t));
}

static void put_number(fields *out, uint64_t value) {
    put_marks(out, "0");
    put(out, value, sizeof value);
}

static void put_string(fields *out, const char *text) {
    put(out, strlen(text), sizeof(uint64_t));
    for (; *text; text++)
        put(out, (uint8_t)*text, 1);
}

/* Writes the fields so far, and then an array. */
static tfhex_status write_array(tfhex_sink *sink, fields *out, const void *items, size_t count, size_t size) {
    put(out, count, sizeof(uint64_t));
    TRY(tfx_sink_write(sink, out->bytes, out->size));
    out->size = 0;
    return count ? tfx_sink_write(sink, items, count * size) : TFHEX_OK;
}

/* The largest digit of a fresh value of that type. */
static uint64_t degree_of(const tfhex_tfhe_rs_value *value, const tfhex_params *params) {
    return value->type == TFHEX_TFHE_RS_BOOL ? 1 : params->message_modulus - 1;
}

static tfhex_status write_value(tfhex_sink *sink, const tfhex_ciphertext *ciphertext, const tfhex_tfhe_rs_value *value,
                                const tfhex_tfhe_rs_label *key) {
    static const char *const names[] = {[TFHEX_TFHE_RS_BOOL] = TFX_RS_MODULE "FheBool",
                                        [TFHEX_TFHE_RS_UINT] = TFX_RS_MODULE "FheUint",
                                        [TFHEX_TFHE_RS_INT] = TFX_RS_MODULE "FheInt"};
    const tfhex_params *params = &key->owner.params;
    const size_t width = tfhex_params_row_words(params, TFHEX_LWE);
    fields out = {0};
    put_string(&out, TFX_RS_HEADING);
    put_marks(&out, "0");
    put_string(&out, TFX_RS_SCHEME);
    put_string(&out, names[value->type]);
    put_marks(&out, "200");
    if (value->type != TFHEX_TFHE_RS_BOOL)
        put(&out, value->rows, sizeof(uint64_t));
    for (size_t row = value->first; row < value->first + value->rows; row++) {
        put_marks(&out, "10");
        TRY(write_array(sink, &out, ciphertext->words + row * width, width, sizeof(uint64_t)));
        put_marks(&out, "00000"); /* a version, and the 128-bit modulus 0, which is that of a whole word */
        put(&out, 64, sizeof(uint64_t));
        put_number(&out, degree_of(value, params));
        put_number(&out, 1); /* noise_level */
        put_number(&out, params->message_modulus);
        put_number(&out, params->carry_modulus);
        put_marks(&out, key->ks32 ? "01" : "0000");
    }
    put_marks(&out, "0");
    TRY(write_array(sink, &out, key->tag, key->tag_size, 1));
    put_marks(&out, "0");
    return write_array(sink, &out, NULL, 0, 1); /* metadata for re-randomisation */
}

static tfhex_status check_row(const tfhex_params *params, tfhex_bounds bounds, uint64_t degree, size_t row) {
    REQUIRE(bounds.space == tfhex_params_space(params), TFHEX_ERROR_RANGE,
            "row %zu is in the message space %" PRIu64 ", but TFHE-rs takes only the set's own; look it up into that",
            row, bounds.space);
    REQUIRE(bounds.min >= 0 && (uint64_t)bounds.max <= degree, TFHEX_ERROR_RANGE,
            "row %zu can reach %" PRId64 ", but TFHE-rs takes only digits from 0 to %" PRIu64
            " here; take the digit and its carry apart with lookups",
            row, bounds.min < 0 ? bounds.min : bounds.max, degree);
    /* The slack is for a fresh encryption added to a result, and for a set whose noise was inferred. */
    const double level = bounds.noise / sqrt(tfx_bootstrap_variance(params));
    REQUIRE(level <= 1.001, TFHEX_ERROR_NOISE,
            "row %zu has %.3g times the noise of a lookup's result, which is the most that TFHE-rs takes; refresh it "
            "with a lookup",
            row, level);
    return TFHEX_OK;
}

static tfhex_status check_value(const tfhex_ciphertext *ciphertext, const tfhex_tfhe_rs_value *value) {
    const tfhex_params *params = &ciphertext->owner.params;
    REQUIRE((unsigned)value->type <= TFHEX_TFHE_RS_INT, TFHEX_ERROR_ARGUMENT, "%d is no tfhex_tfhe_rs_type",
            (int)value->type);
    REQUIRE(value->rows && value->rows <= ciphertext->rows && value->first <= ciphertext->rows - value->rows,
            TFHEX_ERROR_ARGUMENT, "a value cannot be %zu rows from row %zu on in a ciphertext of %zu", value->rows,
            value->first, ciphertext->rows);
    REQUIRE(value->bits == rs_value(value->type, 0, value->rows, params->message_modulus).bits &&
                (value->type != TFHEX_TFHE_RS_BOOL || value->rows == 1),
            TFHEX_ERROR_ARGUMENT,
            "%zu rows do not make that type with %zu bits: an FheBool is one bit in one row, and other rows hold %u",
            value->rows, value->bits, floor_log2(params->message_modulus));
    for (size_t row = value->first; row < value->first + value->rows; row++)
        TRY(check_row(params, ciphertext->bounds[row], degree_of(value, params), row));
    return TFHEX_OK;
}

tfhex_status tfhex_tfhe_rs_ciphertext_write(tfhex_sink *sink, const tfhex_ciphertext *ciphertext,
                                            const tfhex_tfhe_rs_value *value, const tfhex_tfhe_rs_label *key) {
    REQUIRE_GIVEN(sink);
    REQUIRE_GIVEN(ciphertext);
    REQUIRE_GIVEN(value);
    TRY(tfx_rs_check_key(key));
    TRY(tfx_check_owner(&ciphertext->owner, "the ciphertext", &key->owner, "the TFHE-rs key"));
    TRY(tfx_check_kind(ciphertext->kind, TFX_LWE, "ciphertext"));
    TRY(check_value(ciphertext, value));
    return tfx_sink_done(sink, write_value(sink, ciphertext, value, key));
}
