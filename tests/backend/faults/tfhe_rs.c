/* A script for TFHE-rs's sample files. */
#include "faults.h"

#ifdef TFHEX_HAS_TFHE_RS
#include "base/error.h"

#include <stdio.h>
#include <unistd.h>

static const char *sample(const char *name) {
    static char path[4096];
    const char *named = getenv("TFHEX_TEST_SAMPLES");
    (void)snprintf(path, sizeof path, "%s/%s.bin", named ? named : DEFAULT_VECTORS "/../samples", name);
    return path;
}

static tfhex_source *source;
static tfhex_sink *sink;

/* A step takes a new source each time. */
#define FROM(name, call)                                                                                               \
    (tfhex_source_free(source), tfhex_source_from_path(&source, sample(name)) ? TFHEX_ERROR_MEMORY : (call))

static tfhex_status write_byte(const tfhex_ciphertext *rows, const tfhex_tfhe_rs_label *label,
                               const tfhex_tfhe_rs_label *key) {
    tfhex_tfhe_rs_value value;
    tfhex_sink_free(sink);
    TRY(tfhex_sink_to_memory(&sink));
    TRY(tfhex_tfhe_rs_label_value(&value, label, 0));
    return tfhex_tfhe_rs_ciphertext_write(sink, rows, &value, key);
}

static void read_samples(void) {
    static const char *const names[] = {"default_FheUint8_180", "default_CompressedFheUint8_180",
                                        "pke_packed_list_180_true_minus3"};
    source = NULL;
    sink = NULL;
    for (size_t i = 0; i < COUNT(names); i++) {
        const bool list = i == 2;
        tfhex_secret *secret = NULL;
        tfhex_publickey *public_key = NULL;
        tfhex_ciphertext *rows = NULL;
        tfhex_tfhe_rs_label *key = NULL, *label = NULL;
        MAKES(secret,
              FROM(list ? "pke_client_key" : "default_client_key", tfhex_tfhe_rs_secret_read(&secret, &key, source)));
        MAKES(label, FROM(names[i], tfhex_tfhe_rs_label_read(&label, source)));
        tfhex_tfhe_rs_label_free(label);
        label = NULL;
        MAKES(rows, FROM(names[i], tfhex_tfhe_rs_ciphertext_read(&rows, &label, source, key)));
        if (list) {
            MAKES(public_key, FROM("pke_public_key", tfhex_tfhe_rs_publickey_read(&public_key, NULL, source,
                                                                                  tfhex_secret_params(secret))));
        } else {
            uint64_t digits[4] = {0};
            STEP(tfhex_lwe_decrypt(digits, 4, secret, rows));
            assert_int_equal(digits[0] + 4 * digits[1] + 16 * digits[2] + 64 * digits[3], 180);
            STEP(write_byte(rows, label, key));
        }
        tfhex_secret_free(secret);
        tfhex_publickey_free(public_key);
        tfhex_ciphertext_free(rows);
        tfhex_tfhe_rs_label_free(key);
        tfhex_tfhe_rs_label_free(label);
    }
    tfhex_source_free(source);
    tfhex_sink_free(sink);
}

/* This seed begins with a tiny client key, and its server key with a cast key. */
static tfhex_status read_both_keys(party *keys) {
    party_free(keys);
    tfhex_source_free(source);
    TRY(tfhex_source_from_path(&source, FUZZ_SEEDS "/tfhe_rs/cast"));
    TRY(tfhex_tfhe_rs_secret_read(&keys->secret, NULL, source));
    return tfhex_tfhe_rs_evalkey_read(&keys->key, NULL, source, tfhex_secret_params(keys->secret));
}

static void read_a_server_key(void) {
    party keys = {0};
    source = NULL;
    STEP(read_both_keys(&keys));
    assert_true(tfhex_evalkey_has(keys.key, TFHEX_PART_CAST_SMALL));
    party_free(&keys);
    tfhex_source_free(source);
}
#endif

void tfhe_rs_files_survive_each_failure(void **state) {
#ifdef TFHEX_HAS_TFHE_RS
    fail_each_allocation("a server key of TFHE-rs", read_a_server_key);
    if (access(sample("default_client_key"), R_OK) == 0) {
        fail_each_allocation("TFHE-rs's files", read_samples);
        return;
    }
#endif
    print_message("this needs TFHEX_TFHE_RS, and TFHE-rs's samples in TFHEX_TEST_SAMPLES\n");
    skip();
}
