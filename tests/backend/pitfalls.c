/* Ways in which TFHE libraries are known to have failed their users, where no other suite looks. */
#include "support.h"

#include "client/random.h"
#include "client/secret.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static const uint64_t next[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0};

static int end_party(void **state) {
    end_test(state);
    party_free(&us);
    return 0;
}

/* ---- Correlated noise ---- */

static void a_gate_takes_one_wire_twice(void **state) {
    static const uint64_t wanted[][2] = {
        [TFHEX_GATE_AND] = {0, 1}, [TFHEX_GATE_OR] = {0, 1},   [TFHEX_GATE_XOR] = {0, 0}, [TFHEX_GATE_NAND] = {1, 0},
        [TFHEX_GATE_NOR] = {1, 0}, [TFHEX_GATE_XNOR] = {1, 1}, [TFHEX_GATE_MUX] = {0, 1}};
    us = party_new("insecure-test");
    tfhex_batch *x = encrypt(TFHEX_LWE, (uint64_t[]){1, 0}, 2, 1), *y = empty();
    OK(tfhex_gate_apply(us.stream, x, TFHEX_GATE_NAND, x, x, NULL)); /* so that it has a lookup's noise */
    for (tfhex_gate gate = TFHEX_GATE_AND; gate <= TFHEX_GATE_MUX; gate++) {
        OK(tfhex_gate_apply(us.stream, y, gate, x, x, gate == TFHEX_GATE_MUX ? x : NULL));
        HOLDS(y, wanted[gate], 2);
    }
}

static void a_lookup_takes_one_row_twice(void **state) {
    us = party_new("insecure-test");
    tfhex_table *nand = NULL;
    OK(tfhex_table_new_pair(&nand, us.context, (uint64_t[]){1, 1, 1, 0}, 4, 2));
    tfhex_batch *x = encrypt(TFHEX_LWE, (uint64_t[]){0, 1}, 2, 1);
    OK(tfhex_lookup_pair(us.stream, x, x, x, keep_table(nand)));
    HOLDS(x, ((uint64_t[]){1, 0}), 2);

    /* The lookup's input is 2x + x: three times the noise, where independent wires would have the root of five. */
    const int64_t third = (int64_t)figure(us.params, "max_weight") / 3;
    for (int64_t weight = third; weight <= third + 1; weight++) {
        tfhex_batch *y = empty();
        OK(tfhex_linear(us.stream, y, 1, &(tfhex_term){0, weight, x, 1}, 1));
        OK(tfhex_batch_assume_range(y, 0, 1, 0, 1));
        assert_int_equal(tfhex_lookup_pair(us.stream, y, y, y, nand), weight == third ? TFHEX_OK : TFHEX_ERROR_NOISE);
        HOLDS(y, (uint64_t[]){weight == third}, 1);
    }
}

/* ---- Signs ---- */

static void negative_factors_wrap_as_words_do(void **state) {
    static const int64_t factors[] = {-1, -2, -255, -65537, INT32_MIN, INT32_MIN - INT64_C(1), -INT64_MAX, INT64_MIN};
    us = party_new("insecure-test");
    tfhex_batch *x = encrypt(TFHEX_LWE, next, COUNT(factors), 15);
    const size_t width = tfhex_batch_row_words(x);
    uint64_t *wanted = words_of(x);
    for (size_t i = 0; i < COUNT(factors) * width; i++)
        wanted[i] *= (uint64_t)factors[i / width];
    OK(tfhex_multiply_plain(us.stream, x, x, factors, COUNT(factors)));
    assert_true(memcmp(words_of(x), wanted, COUNT(factors) * width * sizeof *wanted) == 0);
}

/* ---- Large batches ---- */

static void look_up_rows(size_t rows) {
    const uint64_t *values = random_values(rows, 16);
    tfhex_batch *x = encrypt(TFHEX_LWE, values, rows, 15);
    OK(tfhex_lookup(us.stream, x, x, table_of(next, 16)));
    HOLDS(x, applied(next, values, rows), rows);
    end_test(NULL);
}

/* At 21,846 rows, three times the count passes 16 bits, and 96 KiB a row pass 31. */
static void wide_batches_are_right(void **state) {
    us = party_new(engine->gpu ? "insecure-test" : SMALL_SET(1, 1, 1, 128, 23, 1));
    look_up_rows(21846);
    if (at_full_size()) {
        look_up_rows(21845);
        look_up_rows(65537);
    }
}

/* These are the waves of an H100's fused kernels. */
static void widths_beside_every_wave_are_right(void **state) {
    static const size_t waves[] = {15, 30, 66, 132, 264, 528};
    static const char *const sets[] = {SMALL_SET(1, 5, 1, 2048, 23, 1),  SMALL_SET(1, 4, 4, 512, 23, 1),
                                       SMALL_SET(1, 4, 1, 8192, 15, 2),  SMALL_SET(5, 25, 1, 2048, 21, 1),
                                       SMALL_SET(3, 12, 1, 2048, 14, 2), SMALL_SET(2, 8, 1, 4096, 21, 1),
                                       SMALL_SET(4, 16, 1, 8192, 14, 2)};
    if (!engine->fused) {
        print_message("only the fused engine runs in waves\n");
        skip();
    }
    for (size_t i = 0; i < COUNT(sets); i++) {
        if (!engine_takes(sets[i]))
            continue;
        us = party_new(sets[i]);
        for (size_t j = 0; j < COUNT(waves); j++)
            for (size_t rows = waves[j] - 1; rows <= waves[j] + 1; rows++)
                look_up_rows(rows);
        party_free(&us);
    }
}

/* ---- Hidden state ---- */

enum { ROWS = 3, ROUNDS = 8 };

typedef struct tenant {
    party who;
    tfhex_batch *x;
    const tfhex_table *table;
    pthread_t thread;
    bool failed;
} tenant;

static void look_up_once(tenant *t) { t->failed |= tfhex_lookup(t->who.stream, t->x, t->x, t->table) != TFHEX_OK; }

static void *look_up_rounds(void *t) {
    for (size_t round = 0; round < ROUNDS; round++)
        look_up_once(t);
    return NULL;
}

/* Small shapes come before large ones, and two keys share a set. */
static void keys_and_sets_interleave(void **state) {
    static const char *const sets[] = {SMALL_SET(1, 4, 4, 512, 23, 1), SMALL_SET(1, 5, 1, 2048, 23, 1),
                                       SMALL_SET(1, 5, 1, 2048, 23, 1), SMALL_SET(3, 9, 1, 2048, 21, 1)};
    tenant tenants[COUNT(sets)];
    for (size_t i = 0; i < COUNT(sets); i++) {
        us = party_new(sets[i]);
        tenants[i] = (tenant){.who = us, .x = encrypt(TFHEX_LWE, next + i, ROWS, 15), .table = table_of(next, 16)};
    }
    for (size_t call = 0; call < (ROUNDS + 1) * COUNT(sets); call++)
        look_up_once(&tenants[call % COUNT(sets)]);
    for (size_t i = 0; i < COUNT(sets); i++)
        assert_int_equal(pthread_create(&tenants[i].thread, NULL, look_up_rounds, &tenants[i]), 0);
    for (size_t i = 0; i < COUNT(sets); i++)
        pthread_join(tenants[i].thread, NULL);
    for (size_t i = 0; i < COUNT(sets); i++) {
        us = tenants[i].who;
        assert_false(tenants[i].failed);
        HOLDS(tenants[i].x, next + i + 1, ROWS); /* 17 lookups add 1 modulo 16 */
        party_free(&us);
    }
}

/* ---- Ownership ---- */

/* Each stage changes the batch's kind or size, so its old memory is replaced. */
static void reusing_an_input_leaks_nothing(void **state) {
    us = party_new(SMALL_SET(1, 5, 1, 2048, 23, 1));
    tfhex_batch *x = encrypt(TFHEX_LWE, next, ROWS, 15), *tables = encrypt_tables(next, 16);
    size_t settled = 0;
    for (size_t round = 0; round < 16; round++) {
        OK(tfhex_keyswitch(us.stream, x, x));
        OK(tfhex_modulus_switch(us.stream, x, x, TFHEX_ROUNDING_DEFAULT));
        OK(tfhex_blind_rotate(us.stream, x, x, tables));
        OK(tfhex_sample_extract(us.stream, x, x, (size_t[]){0}, 1));
        OK(tfhex_batch_assume_range(x, 0, ROWS, 0, 15));
        OK(tfhex_stream_sync(us.stream));
        if (round == 7)
            settled = tfhex_context_peak_memory(us.context);
    }
    assert_int_equal(tfhex_context_peak_memory(us.context), settled);
    HOLDS(x, next, ROWS);
}

/* ---- Randomness ---- */

/* The parent has drawn a key before, so any generator that it keeps is running. */
static void a_forked_child_draws_its_own_key(void **state) {
    tfhex_params *params = params_from("insecure-test");
    tfhex_secret *before = NULL, *after = NULL;
    int channel[2];
    assert_int_equal(pipe(channel), 0);
    OK(tfhex_secret_generate(&before, params));
    const pid_t child = fork();
    const tfhex_status status = tfhex_secret_generate(&after, params);
    uint64_t theirs[128];
    if (child == 0)
        _exit(status != TFHEX_OK || write(channel[1], after->large, sizeof theirs) != sizeof theirs);
    OK(status);
    close(channel[1]);
    assert_int_equal(read(channel[0], theirs, sizeof theirs), sizeof theirs);
    close(channel[0]);
    waitpid(child, NULL, 0);
    assert_memory_not_equal(after->large, theirs, sizeof theirs);
    tfhex_secret_free(before);
    tfhex_secret_free(after);
    tfhex_params_free(params);
}

/* A stand-in for the system's generator gives these words. */
static const uint64_t *given;

static void give_bytes(void *const bytes, const size_t count) { memcpy(bytes, given, count); }

static void every_key_bit_comes_from_the_system(void **state) {
    static randombytes_implementation known = {.buf = give_bytes};
    tfhex_params *params = params_from("4bit");
    tfhex_secret *secret = NULL;
    given = random_words(key_bits(params));
    randombytes_set_implementation(&known);
    const tfhex_status status = tfhex_secret_generate(&secret, params);
    randombytes_set_implementation(&randombytes_sysrandom_implementation);
    OK(status);
    for (size_t i = 0; i < key_bits(params); i++)
        assert_int_equal(secret->large[i], given[i] & 1);
    tfhex_secret_free(secret);
    tfhex_params_free(params);
}

/* Files publish the masks' seed. If it gave the noise too, the key would follow by linear algebra. */
static void the_seed_of_the_masks_does_not_give_the_noise(void **state) {
    enum { SIZE = 2048 };
    tfhex_params *params = params_from("insecure-test");
    tfhex_secret *secret = NULL;
    OK(tfhex_secret_from_seed(&secret, params, (uint8_t[32]){1}, 32));
    for (int repeatable = 0; repeatable < 2; repeatable++) {
        uint64_t *row = scratch((size_t)2 * SIZE, sizeof *row), *noise = scratch(SIZE, sizeof *noise);
        uint64_t *guess = scratch(SIZE, sizeof *guess);
        tfx_masks masks;
        OK((repeatable ? tfx_encrypt_key_rows : tfx_encrypt_in_place)(secret, TFHEX_GLWE, row, 1, &masks));
        OK(tfx_phases(secret, TFHEX_GLWE, noise, row, 1));
        tfx_add_noise(guess, SIZE, params->glwe_noise, &masks.seed, 0, random_words((size_t)TFX_WORDS_A_SAMPLE * SIZE));
        assert_memory_not_equal(noise, guess, SIZE * sizeof *noise);
    }
    tfhex_secret_free(secret);
    tfhex_params_free(params);
}

#define PARTY_TEST(function) cmocka_unit_test_teardown(function, end_party)

int pitfalls_suite(void) {
    const struct CMUnitTest on_engines[] = {
        PARTY_TEST(a_gate_takes_one_wire_twice),        PARTY_TEST(a_lookup_takes_one_row_twice),
        PARTY_TEST(negative_factors_wrap_as_words_do),  PARTY_TEST(wide_batches_are_right),
        PARTY_TEST(widths_beside_every_wave_are_right), PARTY_TEST(keys_and_sets_interleave),
        PARTY_TEST(reusing_an_input_leaks_nothing),
    };
    const struct CMUnitTest on_the_host[] = {
        TEST(a_forked_child_draws_its_own_key),
        TEST(every_key_bit_comes_from_the_system),
        TEST(the_seed_of_the_masks_does_not_give_the_noise),
    };
    return cmocka_run_group_tests_name("pitfalls of engines", on_engines, NULL, NULL) +
           (engine->gpu ? 0 : cmocka_run_group_tests_name("pitfalls of randomness", on_the_host, NULL, NULL));
}
