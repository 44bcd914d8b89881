/* Files that TFHE-rs wrote. They are not in this repository; node.js has the tests that need TFHE-rs itself. */
#include "support.h"

#include <stdio.h>
#include <unistd.h>

typedef struct file {
    uint8_t *bytes;
    size_t size;
} file;

static const char *folder(void) {
    const char *named = getenv("TFHEX_TEST_SAMPLES");
    return named ? named : DEFAULT_VECTORS "/../samples";
}

static file sample(const char *name) {
    enum { LARGEST = 1 << 20 };
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.bin", folder(), name);
    FILE *stream = fopen(path, "rb");
    file found = {.bytes = scratch(LARGEST, 1)};
    if (stream) {
        found.size = fread(found.bytes, 1, LARGEST, stream);
        (void)fclose(stream);
    }
    assert_in_range(found.size, 1, LARGEST - 1);
    return found;
}

/* What the latest calls below read or wrote. */
static tfhex_source *source;
static tfhex_sink *sink;
static tfhex_tfhe_rs_label *key, *label;
static tfhex_ciphertext *rows;

static tfhex_source *over(file bytes) {
    tfhex_source_free(source);
    OK(tfhex_source_from_memory(&source, bytes.bytes, bytes.size));
    return source;
}

static tfhex_status read_secret(tfhex_source *from) {
    party_free(&us);
    tfhex_tfhe_rs_label_free(key);
    return tfhex_tfhe_rs_secret_read(&us.secret, &key, from);
}

static tfhex_status read_rows(tfhex_source *from) {
    tfhex_tfhe_rs_label_free(label);
    tfhex_ciphertext_free(rows);
    return tfhex_tfhe_rs_ciphertext_read(&rows, &label, from, key);
}

static tfhex_status write_rows(const tfhex_ciphertext *ciphertext, tfhex_tfhe_rs_value value) {
    tfhex_sink_free(sink);
    OK(tfhex_sink_to_memory(&sink));
    return tfhex_tfhe_rs_ciphertext_write(sink, ciphertext, &value, key);
}

static file written(void) {
    const file copy = {scratch(tfhex_sink_size(sink), 1), tfhex_sink_size(sink)};
    memcpy(copy.bytes, tfhex_sink_bytes(sink), copy.size);
    return copy;
}

/* In base 4. */
static uint64_t number_in(const tfhex_ciphertext *ciphertext) {
    const size_t count = tfhex_ciphertext_rows(ciphertext);
    uint64_t *digits = scratch(count, sizeof *digits), number = 0;
    OK(tfhex_lwe_decrypt(digits, count, us.secret, ciphertext));
    for (size_t i = count; i-- > 0;)
        number = 4 * number + digits[i];
    return number;
}

static tfhex_tfhe_rs_value value_at(size_t index) {
    tfhex_tfhe_rs_value value;
    OK(tfhex_tfhe_rs_label_value(&value, label, index));
    return value;
}

static void ciphertexts_decrypt_and_are_written_back_the_same(void **state) {
    static const struct {
        const char *name, *written;
        size_t bits;
        uint64_t number;
    } cases[] = {{"default_FheBool_true", "FheBool", 1, 1},
                 {"default_FheUint8_180", "FheUint", 8, 180},
                 {"default_FheUint64_0123456789abcdef", "FheUint", 64, 0x0123456789abcdef},
                 {"default_CompressedFheUint8_180", "CompressedFheUint", 8, 180}};
    OK(read_secret(over(sample("default_client_key"))));
    assert_string_equal(tfhex_params_name(tfhex_secret_params(us.secret)), "4bit");
    for (size_t i = 0; i < COUNT(cases); i++) {
        const file original = sample(cases[i].name);
        OK(read_rows(over(original)));
        assert_string_equal(tfhex_tfhe_rs_label_name(label), cases[i].written);
        assert_int_equal(value_at(0).bits, cases[i].bits);
        assert_int_equal(tfhex_ciphertext_type(rows).bits, cases[i].bits);
        assert_int_equal(tfhex_ciphertext_type(rows).encoding, cases[i].bits > 1 ? TFHEX_UNSIGNED : TFHEX_WIRES);
        assert_int_equal(number_in(rows), cases[i].number);
        OK(write_rows(rows, value_at(0)));
        if (cases[i].written[0] == 'F') {
            assert_int_equal(written().size, original.size);
            assert_memory_equal(written().bytes, original.bytes, original.size);
        }
    }
}

static void a_list_and_its_public_key_are_read(void **state) {
    OK(read_secret(over(sample("pke_client_key"))));
    OK(read_rows(over(sample("pke_packed_list_180_true_minus3"))));
    assert_int_equal(tfhex_tfhe_rs_label_values(label), 3);
    assert_true(value_at(1).type == TFHEX_TFHE_RS_BOOL && value_at(1).first == 4);
    assert_true(value_at(2).type == TFHEX_TFHE_RS_INT && value_at(2).bits == 8);
    uint64_t pairs[5];
    OK(tfhex_lwe_decrypt(pairs, COUNT(pairs), us.secret, rows));
    assert_memory_equal(pairs, ((uint64_t[]){180 % 16, 180 / 16, 1 + 4 * 1, 15, 3}), sizeof pairs);

    tfhex_publickey *public = NULL;
    tfhex_ciphertext *made = NULL;
    OK(tfhex_tfhe_rs_publickey_read(&public, NULL, over(sample("pke_public_key")), tfhex_secret_params(us.secret)));
    OK(tfhex_public_encrypt(&made, public, (uint64_t[]){0, 1, 3, 2}, 4, 3));
    assert_int_equal(number_in(keep_ciphertext(made)), 180);
    tfhex_publickey_free(public);
}

static void a_client_key_survives_our_format(void **state) {
    OK(read_secret(over(sample("pke_client_key"))));
    OK(read_rows(over(sample("pke_packed_list_180_true_minus3"))));
    const uint64_t before = number_in(rows);
    tfhex_sink_free(sink);
    OK(tfhex_sink_to_memory(&sink));
    OK(tfhex_secret_write(sink, us.secret));
    tfhex_secret_free(us.secret);
    OK(tfhex_secret_read(&us.secret, over(written())));
    assert_int_equal(number_in(rows), before);
}

static void every_cut_is_noticed(void **state) {
    const file secret = sample("pke_client_key"), compressed = sample("default_CompressedFheUint8_180"),
               list = sample("pke_packed_list_180_true_minus3"), whole = sample("default_FheBool_true");
    for (size_t size = 0; size < secret.size; size += size < 200 || size + 200 > secret.size ? 1 : 211)
        REFUSED(TRUNCATED, "cut short", read_secret(over((file){secret.bytes, size})));
    OK(read_secret(over(secret)));
    for (const file *cut = (file[]){compressed, list, whole, {0}}; cut->size; cut++)
        for (size_t size = 0; size < cut->size; size++)
            REFUSED(TRUNCATED, "cut short", read_rows(over((file){cut->bytes, size})));
}

static file changed(const char *name, size_t offset, uint8_t byte) {
    const file copy = sample(name);
    copy.bytes[offset] = byte;
    return copy;
}

/* In an FheUint, the name ends at byte 57, the count of blocks is at 69, and the first block's words at 93. */
static void other_versions_types_and_sizes_are_refused(void **state) {
    const char *const name = "default_FheUint8_180";
    const size_t degree = 93 + 2049 * 8 + 28 + 4, noise_level = degree + 12;
    OK(read_secret(over(sample("default_client_key"))));
    REFUSED(VERSION, "versions 0.4 and 0.1", read_rows(over(changed(name, 10, '4'))));
    REFUSED(VERSION, "version 1 where 1.7 has 2", read_rows(over(changed(name, 57, 1))));
    REFUSED(UNSUPPORTED, "FheUins", read_rows(over(changed(name, 56, 's'))));
    REFUSED(TRUNCATED, "cut short", read_rows(over(changed(name, 69 + 7, 0x7f))));
    REFUSED(FOREIGN, "a secret key", read_rows(over(sample("default_client_key"))));
    OK(tfhex_source_set_limit(over(sample("default_CompressedFheUint8_180")), 60000));
    REFUSED(LIMIT, "limit of 60000", read_rows(source));
    assert_true(!rows && !label);

    OK(read_rows(over(changed(name, degree, 6))));
    REFUSED(RANGE, "carry", write_rows(rows, value_at(0)));
    OK(read_rows(over(changed(name, noise_level, 2))));
    REFUSED(NOISE, "refresh it", write_rows(rows, value_at(0)));
    assert_int_equal(tfhex_sink_size(sink), 0);
    REFUSED(RANGE, "0 to 1", write_rows(rows, (tfhex_tfhe_rs_value){TFHEX_TFHE_RS_BOOL, 1, 1, 1}));
    REFUSED(ARGUMENT, "16 bits", write_rows(rows, (tfhex_tfhe_rs_value){TFHEX_TFHE_RS_UINT, 16, 0, 4}));
    REFUSED(ARGUMENT, "from row 1", write_rows(rows, (tfhex_tfhe_rs_value){TFHEX_TFHE_RS_UINT, 8, 1, 4}));

    tfhex_secret *own = NULL;
    tfhex_ciphertext *foreign = NULL;
    OK(tfhex_secret_generate(&own, tfhex_secret_params(us.secret)));
    OK(tfhex_lwe_encrypt(&foreign, own, (uint64_t[]){1}, 1, 1));
    REFUSED(KEY, "different keys", write_rows(keep_ciphertext(foreign), (tfhex_tfhe_rs_value){.bits = 1, .rows = 1}));
    tfhex_secret_free(own);

    const size_t size = 31458; /* the client key ends with a key of 918 words, and an empty tag */
    REFUSED(UNSUPPORTED, "re-randomisation", read_secret(over(changed("default_client_key", size - 7386, 1))));
    REFUSED(DAMAGED, "not binary", read_secret(over(changed("default_client_key", 200, 2))));
}

/* Every pair of digits makes a lookup of the greatest weight that TFHE-rs allows. */
static void each_kind_of_key_computes(void **state) {
    static const char *const names[] = {"default_client_key", "ks32_client_key", "gpu_g2_2_2_client_key",
                                        "gpu_g3_2_2_client_key", "gpu_g4_2_2_client_key"};
    for (size_t i = 0; i < COUNT(names); i++) {
        OK(read_secret(over(sample(names[i]))));
        if (!at_full_size() || !engine_takes_params(tfhex_secret_params(us.secret)))
            continue;
        OK(tfhex_evalkey_generate(&us.key, us.secret));
        party_open(&us, engine->device, engine->options);
        uint64_t digits[2][16], products[16];
        tfhex_batch *operands[2];
        for (uint64_t x = 0; x < 16; x++)
            products[x] = (digits[0][x] = x / 4) * (digits[1][x] = x % 4) % 4;
        for (size_t j = 0; j < 2; j++) {
            OK(write_rows(download(encrypt(TFHEX_LWE, digits[j], 16, 3)),
                          (tfhex_tfhe_rs_value){TFHEX_TFHE_RS_UINT, 32, 0, 16}));
            OK(read_rows(over(written())));
            operands[j] = upload(rows);
        }
        tfhex_table *table = NULL;
        OK(tfhex_table_new_pair(&table, us.context, products, 16, 4));
        OK(tfhex_lookup_pair(us.stream, operands[0], operands[0], operands[1], keep_table(table)));
        HOLDS(operands[0], products, 16);
        OK(write_rows(download(operands[0]), value_at(0)));
    }
    if (!at_full_size()) {
        print_message("these keys were only read; set TFHEX_TEST_LARGE=1 to compute with them on the CPU\n");
        skip();
    }
}

int tfhe_rs_suite(void) {
    if (access(folder(), R_OK) != 0)
        return skipped("TFHE-rs's sample files are not here; name their folder in TFHEX_TEST_SAMPLES");
    const struct CMUnitTest tests[] = {
        TEST(ciphertexts_decrypt_and_are_written_back_the_same),
        TEST(a_list_and_its_public_key_are_read),
        TEST(a_client_key_survives_our_format),
        TEST(every_cut_is_noticed),
        TEST(other_versions_types_and_sizes_are_refused),
        TEST(each_kind_of_key_computes),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    party_free(&us);
    tfhex_source_free(source);
    tfhex_sink_free(sink);
    tfhex_tfhe_rs_label_free(key);
    tfhex_tfhe_rs_label_free(label);
    tfhex_ciphertext_free(rows);
    return failures;
}
