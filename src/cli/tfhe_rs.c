/* What the commands do with TFHE-rs's files: they treat each as one typed value, as TFHE-rs does. */
#include "cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A lookup of 12 bits takes about 4,000 bootstraps, and each further digit multiplies that. */
enum { MOST_LOOKUP_BITS = 12, MOST_BITS = 1 << 16 };

static const char *const type_names[] = {
    [TFHEX_TFHE_RS_BOOL] = "FheBool", [TFHEX_TFHE_RS_UINT] = "FheUint", [TFHEX_TFHE_RS_INT] = "FheInt"};

typedef struct type_name {
    char text[32];
} type_name;

static type_name name_of(tfhex_tfhe_rs_value value) {
    type_name name;
    (void)snprintf(name.text, sizeof name.text, "%s%.0zu", type_names[value.type],
                   value.type == TFHEX_TFHE_RS_BOOL ? 0 : value.bits);
    return name;
}

static tfhex_tfhe_rs_value value_at(const contents *file, size_t index) {
    tfhex_tfhe_rs_value value;
    must(tfhex_tfhe_rs_label_value(&value, file->label, index));
    return value;
}

static radix radix_of(const tfhex_params *params) {
    const double base = figure(params, "message_modulus");
    return (radix){.base = (uint64_t)base, .digit_bits = (unsigned)log2(base)};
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

void tfhe_rs_describe(const contents *file) {
    printf("type: %s\n", tfhex_tfhe_rs_label_name(file->label));
    for (size_t i = 0; i < tfhex_tfhe_rs_label_values(file->label); i++)
        printf("value: %s, %zu block%s\n", name_of(value_at(file, i)).text, value_at(file, i).rows,
               value_at(file, i).rows == 1 ? "" : "s");
    const size_t size = tfhex_tfhe_rs_label_tag_size(file->label);
    printf("tag: %s", size ? "" : "none");
    for (size_t i = 0; i < size; i++)
        printf("%02x", tfhex_tfhe_rs_label_tag(file->label)[i]);
    putchar('\n');
}

/* ---- The client ---- */

static tfhex_tfhe_rs_value type_named(const char *name, unsigned digit_bits) {
    for (size_t bits = 0; bits <= MOST_BITS; bits += digit_bits)
        for (unsigned type = 0; type < COUNT(type_names); type++) {
            const tfhex_tfhe_rs_value value = {type, bits ? bits : 1, 0, bits ? bits / digit_bits : 1};
            if ((type == TFHEX_TFHE_RS_BOOL) == !bits && strcmp(name, name_of(value).text) == 0)
                return value;
        }
    misuse("--type takes FheBool, or FheUint or FheInt with a multiple of %u bits, such as FheUint%u; not \"%s\"",
           digit_bits, 4 * digit_bits, name);
}

void tfhe_rs_encrypt(const arguments *args, const contents *key) {
    const radix on = radix_of(tfhex_secret_params(key->secret));
    const tfhex_tfhe_rs_value value = type_named(args->given[TYPE], on.digit_bits);
    const size_t bits = value.bits - (value.type == TFHEX_TFHE_RS_INT);
    const values list = read_values(args, bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX);
    if (list.count != 1)
        fail("a file of TFHE-rs holds one value, not %zu; encrypt each to a file of its own", list.count);
    uint64_t *digits = allocate(value.rows, sizeof *digits), rest = *list.items;
    for (size_t i = 0; i < value.rows; i++, rest /= on.base)
        digits[i] = rest % on.base;
    contents result = {TFHEX_FORMAT_TFHE_RS, TFHEX_OBJECT_CIPHERTEXT, .value = value, .key = key->label};
    must(tfhex_lwe_encrypt(&result.ciphertext, key->secret, digits, value.rows,
                           value.type == TFHEX_TFHE_RS_BOOL ? 1 : on.base - 1));
    save(args, &(output){OUT, result}, 1);
    contents_free(&result);
    free(digits);
    free(list.items);
}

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

/* Divides by 10, and returns the remainder. */
static unsigned divide(uint64_t *digits, size_t count, uint64_t base) {
    uint64_t rest = 0;
    while (count--) {
        rest = rest * base + digits[count];
        digits[count] = rest / 10;
        rest %= 10;
    }
    return (unsigned)rest;
}

/* Digits may hold carries. What passes the last is dropped, as TFHE-rs's integers wrap. */
static void print_number(uint64_t *digits, tfhex_tfhe_rs_value value, uint64_t base) {
    uint64_t carry = 0;
    for (size_t i = 0; i < value.rows; i++, carry /= base)
        digits[i] = (carry += digits[i]) % base;
    if (value.type == TFHEX_TFHE_RS_BOOL)
        digits[0] = digits[0] != 0;
    const bool negative = value.type == TFHEX_TFHE_RS_INT && digits[value.rows - 1] >= base / 2;
    carry = 1;
    for (size_t i = 0; negative && i < value.rows; i++, carry /= base)
        digits[i] = (carry += base - 1 - digits[i]) % base;
    char *text = allocate(value.bits + 1, 1), *first = text + value.bits;
    for (size_t count = value.rows; count;) {
        *--first = (char)('0' + divide(digits, count, base));
        while (count && !digits[count - 1])
            count--;
    }
    printf("%s%s\n", negative ? "-" : "", first);
    free(text);
}

void tfhe_rs_decrypt(const contents *key, const contents *in) {
    const size_t rows = tfhex_ciphertext_rows(in->ciphertext), count = tfhex_tfhe_rs_label_values(in->label);
    const size_t digits = count ? value_at(in, count - 1).first + value_at(in, count - 1).rows : 0;
    const uint64_t base = radix_of(tfhex_secret_params(key->secret)).base;
    uint64_t *clear = allocate(digits, sizeof *clear);
    if (tfhex_lwe_decrypt(clear, rows, key->secret, in->ciphertext) != TFHEX_OK)
        fail("%s. TFHE-rs's files name no key, so check that this is the right one", tfhex_last_error());
    check_noise(key, in, clear, rows);
    for (size_t i = digits; rows < digits && i-- > 0;) /* a packed list has two digits in a row */
        clear[i] = (i % 2 ? clear[i / 2] / base : clear[i / 2]) % base;
    for (size_t i = 0; i < count; i++)
        print_number(clear + value_at(in, i).first, value_at(in, i), base);
    free(clear);
}

/* ---- The server ---- */

static tfhex_tfhe_rs_value only_value(const contents *file) {
    if (!file->label)
        fail("one ciphertext is from TFHE-rs and the other is not; make both in one format");
    if (tfhex_tfhe_rs_label_values(file->label) != 1)
        fail("the list holds %zu values, but a result's file holds one; send a list for each",
             tfhex_tfhe_rs_label_values(file->label));
    return value_at(file, 0);
}

static radix radix_open(const arguments *args, const contents *key) {
    radix on = radix_of(tfhex_evalkey_params(key->evalkey));
    on.context = open_context(args, key->evalkey);
    must(tfhex_stream_new(&on.stream, on.context));
    working_on("computing");
    return on;
}

static tfhex_batch *upload(const radix *on, const contents *file) {
    tfhex_batch *batch = NULL;
    must(tfhex_tfhe_rs_upload(on->stream, &batch, file->ciphertext, file->label));
    return batch;
}

/* Saves the result, and frees it and `on`. */
static void finish(const arguments *args, radix on, tfhex_batch *digits, tfhex_tfhe_rs_value value,
                   const contents *key) {
    contents result = {TFHEX_FORMAT_TFHE_RS, TFHEX_OBJECT_CIPHERTEXT, .value = value, .key = key->label};
    must(tfhex_batch_download(on.stream, &result.ciphertext, digits));
    save(args, &(output){OUT, result}, 1);
    contents_free(&result);
    tfhex_batch_free(digits);
    tfhex_stream_free(on.stream);
    tfhex_context_free(on.context);
}

void tfhe_rs_add(const arguments *args, const contents *key, const contents *a, const contents *b) {
    const tfhex_tfhe_rs_value value = only_value(a), other = only_value(b);
    if (value.type != other.type || value.bits != other.bits)
        fail("an %s and an %s cannot be added; make both of one type", name_of(value).text, name_of(other).text);
    if (value.type == TFHEX_TFHE_RS_BOOL)
        fail("TFHE-rs has no sum of FheBool; encrypt integers");
    if (!key)
        fail("TFHE-rs takes a sum only once its carries are propagated; give the CompressedServerKey with --eval FILE");
    const radix on = radix_open(args, key);
    tfhex_batch *sum = upload(&on, a), *addend = upload(&on, b);
    radix_add(&on, sum, addend);
    tfhex_batch_free(addend);
    finish(args, on, sum, value, key);
}

void tfhe_rs_lookup(const arguments *args, const contents *key, const contents *in) {
    const tfhex_tfhe_rs_value value = only_value(in);
    if (value.bits > MOST_LOOKUP_BITS)
        fail("a table has an entry for every value of its type, so it takes up to %d bits, and not an %s",
             MOST_LOOKUP_BITS, name_of(value).text);
    const size_t count = (size_t)1 << value.bits;
    const values table = read_table(args->given[TABLE], count);
    if (table.count != count)
        fail("the table has %zu entries, but an %s can hold any of %zu values; give an entry for each", table.count,
             name_of(value).text, count);
    const radix on = radix_open(args, key);
    tfhex_batch *digits = upload(&on, in), *result = radix_look_up(&on, digits, &table);
    tfhex_batch_free(digits);
    finish(args, on, result, value, key);
    free(table.items);
}
