/* What the commands do with TFHE-rs's files: they treat each as one typed value, as TFHE-rs does. */
#include "cli/files/tfhe_rs.h"

#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/values/type.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static tfhex_type type_of(tfhex_tfhe_rs_value value) {
    static const tfhex_encoding encodings[] = {
        [TFHEX_TFHE_RS_BOOL] = TFHEX_WIRES, [TFHEX_TFHE_RS_UINT] = TFHEX_UNSIGNED, [TFHEX_TFHE_RS_INT] = TFHEX_SIGNED};
    return (tfhex_type){encodings[value.type], (uint32_t)least(value.bits, UINT32_MAX)};
}

static tfhex_tfhe_rs_value value_at(const contents *file, size_t index) {
    tfhex_tfhe_rs_value value;
    must(tfhex_tfhe_rs_label_value(&value, file->label, index));
    return value;
}

tfhex_status tfhe_rs_read(const arguments *args, contents *file, tfhex_source *source, const contents *key) {
    const char *usual = file->object == TFHEX_OBJECT_PUBLICKEY ? "default" : NULL;
    const char *set = args->given[PARAMS] ? args->given[PARAMS] : usual;
    tfhex_params *params = set ? params_named(set) : NULL;
    tfhex_status status = TFHEX_OK;
    if (file->object == TFHEX_OBJECT_SECRET)
        status = tfhex_tfhe_rs_secret_read(&file->secret, &file->label, source);
    else if (file->object == TFHEX_OBJECT_EVALKEY)
        status = tfhex_tfhe_rs_evalkey_read(&file->evalkey, &file->label, source, params);
    else if (file->object == TFHEX_OBJECT_PUBLICKEY && args->given[PUBLIC])
        status = tfhex_tfhe_rs_publickey_read(&file->publickey, &file->label, source, params);
    else if (key && key->label)
        status = tfhex_tfhe_rs_ciphertext_read(&file->ciphertext, &file->label, source, key->label);
    else
        status = tfhex_tfhe_rs_label_read(&file->label, source);
    tfhex_params_free(params);
    if (status == TFHEX_ERROR_PARAMS && file->object == TFHEX_OBJECT_EVALKEY && !set)
        fail("%s, with --params FILE", tfhex_last_error());
    if (status == TFHEX_OK && key && !key->label)
        fail("the ciphertext is from TFHE-rs, but the key is not; use the key that it was made with");
    return status;
}

tfhex_status tfhe_rs_write(tfhex_sink *sink, const contents *file) {
    static const tfhex_tfhe_rs_type types[] = {
        [TFHEX_WIRES] = TFHEX_TFHE_RS_BOOL, [TFHEX_UNSIGNED] = TFHEX_TFHE_RS_UINT, [TFHEX_SIGNED] = TFHEX_TFHE_RS_INT};
    const tfhex_type type = tfhex_ciphertext_type(file->ciphertext);
    const tfhex_tfhe_rs_value value = {types[type.encoding], type.bits, 0, tfhex_ciphertext_rows(file->ciphertext)};
    return tfhex_tfhe_rs_ciphertext_write(sink, file->ciphertext, &value, file->key);
}

void tfhe_rs_describe(const contents *file) {
    printf("type: %s\n", tfhex_tfhe_rs_label_name(file->label));
    for (size_t i = 0; i < tfhex_tfhe_rs_label_values(file->label); i++)
        printf("value: %s, %zu block%s\n", name_type(type_of(value_at(file, i)), true).text + strlen("an "),
               value_at(file, i).rows, value_at(file, i).rows == 1 ? "" : "s");
    const size_t size = tfhex_tfhe_rs_label_tag_size(file->label);
    printf("tag: %s", size ? "" : "none");
    for (size_t i = 0; i < size; i++)
        printf("%02x", tfhex_tfhe_rs_label_tag(file->label)[i]);
    putchar('\n');
}

/* ---- The client ---- */

/* The files name no key. Under another one a phase is random, so it seldom lies as near a value as noise leaves it. */
static void check_noise(const contents *key, const contents *in, const uint64_t *clear, size_t rows) {
    const double deviations = 20;
    uint64_t *phases = allocate(rows, sizeof *phases);
    must(tfhex_decrypt_phases(phases, rows, key->secret, in->ciphertext));
    bool near = true;
    for (size_t row = 0; row < rows; row++) {
        tfhex_bounds bounds;
        must(tfhex_ciphertext_bounds(&bounds, in->ciphertext, row));
        const int64_t error = (int64_t)(phases[row] - clear[row] * ((UINT64_C(1) << 63) / bounds.space));
        near &= fabs((double)error) <= deviations * bounds.noise * 0x1p64;
    }
    explicit_bzero(phases, rows * sizeof *phases);
    free(phases);
    if (!near)
        fail("the ciphertext is noisier than it says, so it is under another key, or damaged");
}

/* Digits may hold carries. What passes the last is dropped, as TFHE-rs's integers wrap. */
static void print_digits(const uint64_t *digits, tfhex_tfhe_rs_value value, bool hexadecimal) {
    const tfhex_type type = type_of(value);
    const size_t width = value.bits / value.rows;
    uint64_t *words = allocate(value_words(type), sizeof *words), carry = 0, latest = 0;
    for (size_t bit = 0; bit < 64 * value_words(type); bit++, carry >>= 1) {
        if (bit < type.bits && bit % width == 0)
            carry += value.type == TFHEX_TFHE_RS_BOOL ? *digits != 0 : digits[bit / width];
        latest = bit < type.bits ? carry & 1 : type.encoding == TFHEX_SIGNED && latest;
        words[bit / 64] |= latest << bit % 64;
    }
    print_value(words, type, hexadecimal);
    free(words);
}

void tfhe_rs_decrypt(const contents *key, const contents *in, bool hexadecimal) {
    const size_t rows = tfhex_ciphertext_rows(in->ciphertext), count = tfhex_tfhe_rs_label_values(in->label);
    const size_t digits = count ? value_at(in, count - 1).first + value_at(in, count - 1).rows : 0;
    const uint64_t base = (uint64_t)figure(tfhex_secret_params(key->secret), "message_modulus");
    uint64_t *clear = allocate(digits, sizeof *clear);
    if (tfhex_lwe_decrypt(clear, rows, key->secret, in->ciphertext) != TFHEX_OK)
        fail("%s. TFHE-rs's files name no key, so check that this is the right one", tfhex_last_error());
    check_noise(key, in, clear, rows);
    for (size_t i = digits; rows < digits && i-- > 0;) /* a packed list has two digits in a row */
        clear[i] = (i % 2 ? clear[i / 2] / base : clear[i / 2]) % base;
    for (size_t i = 0; i < count; i++)
        print_digits(clear + value_at(in, i).first, value_at(in, i), hexadecimal);
    free(clear);
}

/* ---- The server ---- */

tfhex_type tfhe_rs_type(const contents *file) {
    if (tfhex_tfhe_rs_label_values(file->label) != 1)
        fail("the list holds %zu values, but a result's file holds one; send a list for each",
             tfhex_tfhe_rs_label_values(file->label));
    const tfhex_ciphertext *rows = file->ciphertext;
    if (rows && tfhex_ciphertext_kind(rows) == TFHEX_LWE && !has_type(tfhex_ciphertext_type(rows)))
        fail("an FheBool that may hold more than 1, or an integer of over %d bits, cannot be computed on",
             TFHEX_TYPE_MAX_BITS);
    return type_of(value_at(file, 0));
}

void tfhe_rs_unpack(contents *file, tfhex_stream *stream) {
    if (tfhex_ciphertext_kind(file->ciphertext) != TFHEX_COMPACT)
        return;
    tfhex_batch *digits = NULL;
    must(tfhex_tfhe_rs_upload(stream, &digits, file->ciphertext, file->label));
    tfhex_ciphertext_free(file->ciphertext);
    must(tfhex_batch_download(stream, &file->ciphertext, digits));
    tfhex_batch_free(digits);
}
