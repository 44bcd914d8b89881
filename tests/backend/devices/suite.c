/* The suite for contexts on several devices, and the helpers that its files share. */
#include "devices.h"

#include <sodium.h>
#include <stdio.h>

enum { TEXT_BYTES = 600, SPACE = 16, TABLES = 5 };

static const tfx_backend *originals[TFX_MAX_DEVICES];
static tfx_backend changed[TFX_MAX_DEVICES];

const char *repeated(size_t count) {
    char *text = scratch(TEXT_BYTES, 1);
    for (size_t i = 0; i < count; i++)
        (void)snprintf(text + strlen(text), TEXT_BYTES - strlen(text), "%s%s", i ? "," : "",
                       engine->gpu ? "cuda:0" : "cpu");
    return text;
}

void open_on(const char *devices, const char *more) {
    char options[TEXT_BYTES];
    (void)snprintf(options, sizeof options, "%s %s %s", engine->options, engine->gpu ? "" : "threads=1", more);
    party_close(&us);
    party_open(&us, devices, options);
}

tfx_backend *backend_of(size_t device) {
    const tfx_backend **backend = &us.context->list.at[device].device->backend;
    if (*backend != &changed[device]) {
        originals[device] = *backend;
        changed[device] = **backend;
        *backend = &changed[device];
    }
    return &changed[device];
}

size_t index_of(const tfx_device *device) { return (size_t)(device->backend - changed); }

const tfx_backend *real(const tfx_device *device) { return originals[index_of(device)]; }

static void absorb(uint64_t *hash, const tfhex_batch *batch, const uint64_t *values) {
    const tfhex_ciphertext *rows = download(batch);
    uint64_t key[2] = {*hash};
    crypto_shorthash((uint8_t *)hash, (const uint8_t *)tfhex_ciphertext_words(rows),
                     tfhex_ciphertext_word_count(rows) * sizeof(uint64_t), (const uint8_t *)key);
    HOLDS(batch, values, tfhex_batch_rows(batch));
}

/* Tables of one to four functions, in place, so that results are uneven and land on inputs of other shares. */
static void look_up_several(uint64_t *hash, tfhex_batch *x, const uint64_t *values, size_t rows) {
    const uint64_t *entries = random_values((size_t)TABLES * SPACE, SPACE);
    const tfhex_table **chosen = (const tfhex_table **)scratch(rows, sizeof(void *));
    tfhex_table *tables[TABLES];
    uint64_t *wanted = scratch(4 * rows, sizeof *wanted), *next = wanted;
    for (size_t t = 0; t < TABLES; t++) {
        OK(tfhex_table_new_many(&tables[t], us.context, entries + t * SPACE, (size_t)4 << t % 3, (size_t)1 << t % 3));
        keep_table(tables[t]);
    }
    for (size_t row = 0; row < rows; row++) {
        const size_t t = random_below(TABLES);
        chosen[row] = tables[t];
        for (size_t function = 0; function < (size_t)1 << t % 3; function++)
            *next++ = entries[t * SPACE + 4 * function + values[row]];
    }
    OK(tfhex_lookup_each(us.stream, x, x, chosen, rows));
    absorb(hash, x, wanted);
}

uint64_t look_up_every_way(size_t rows) {
    fix_randomness();
    seed_test_data(rows);
    const uint64_t *values = random_values(rows, 4), *entries = random_values(rows * SPACE, SPACE);
    const uint64_t *wanted = applied(entries, values, rows);
    const tfhex_table *table = table_of(entries, SPACE);
    const tfhex_ciphertext *input = download(encrypt(TFHEX_LWE, values, rows, 3));
    tfhex_batch *x = upload(input), *y = empty(), *tables = encrypt_tables(entries, rows * SPACE);
    uint64_t hash = 0, *own = scratch(rows, sizeof *own);
    for (size_t row = 0; row < rows; row++)
        own[row] = entries[row * SPACE + values[row]];

    OK(tfhex_lookup_encrypted(us.stream, y, x, tables));
    absorb(&hash, y, own);
    OK(tfhex_blind_rotate(us.stream, tables, x, tables));
    OK(tfhex_sample_extract(us.stream, y, tables, (size_t[]){0}, 1));
    absorb(&hash, y, own);
    for (int stages = 0; stages < 3; stages++) {
        OK(tfhex_batch_assign(us.stream, y, input));
        if (stages > 0)
            OK(tfhex_keyswitch(us.stream, y, y));
        if (stages > 1)
            OK(tfhex_modulus_switch(us.stream, y, y, TFHEX_ROUNDING_DEFAULT));
        OK(tfhex_lookup(us.stream, y, y, table));
        absorb(&hash, y, wanted);
    }
    OK(tfhex_batch_new(us.stream, &y, TFHEX_LWE, 4 * rows)); /* so that the results need no new storage */
    OK(tfhex_batch_assign(us.stream, keep_batch(y), input));
    look_up_several(&hash, y, values, rows);
    end_test(NULL);
    return hash;
}

#define ENTRY(name) TEST(name),

int devices_suite(void) {
    const struct CMUnitTest once[] = {NAME_CASES(ENTRY) MODEL_CASES(ENTRY)}, each[] = {SPLIT_CASES(ENTRY)};
    us = party_new(engine->gpu ? SMALL_SET(1, 6, 1, 2048, 23, 1) : SMALL_SET(1, 4, 1, 256, 23, 1));
    int failures = cmocka_run_group_tests_name("splitting", each, NULL, NULL);
    if (!engine->gpu && !engine->exact)
        failures += cmocka_run_group_tests_name("any list", once, NULL, NULL);
    party_free(&us);
    const struct CMUnitTest again[] = {TEST(a_list_gives_a_single_devices_results)};
    us = party_new(engine->gpu ? SMALL_SET(2, 40, 1, 2048, 23, 1) : SMALL_SET(2, 4, 1, 256, 23, 1));
    failures += cmocka_run_group_tests_name("multi-bit", again, NULL, NULL);
    party_free(&us);
    return failures;
}
