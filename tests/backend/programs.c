/*
 * Random programs, run in the clear, on the engine and on the reference: the exact engine on the CPU.
 *
 * A program takes no care over ranges or noise. Whatever the library accepts must be right, and whatever it refuses it
 * must refuse on every engine. TFHEX_TEST_SEED chooses the first program, and TFHEX_TEST_PROGRAMS how many there are.
 */
#include "support.h"

#include <sodium.h>
#include <stdio.h>

enum { REGISTERS = 4, LENGTH = 48, SPACE = 16, TABLES = 3 };

/* Clear values wrap as the rows' do, so they are compared modulo twice the space. */
typedef struct operand {
    tfhex_batch *batch;
    uint64_t *values;
} operand;

typedef struct machine {
    size_t rows;
    const tfhex_ciphertext *input;
    const uint64_t *input_values;
    operand registers[REGISTERS];
    tfhex_stream *streams[2];
} machine;

/* One step: `out` may be `a` or `b`, and `result` gets the clear values that it should then hold. */
typedef struct step {
    const machine *on;
    tfhex_stream *stream;
    operand out, a, b;
    uint64_t *result;
    size_t rows;
} step;

/* Mostly small, and now and then large enough to exhaust the noise. */
static int64_t random_weight(void) {
    return random_below(12) ? (int64_t)random_below(4) - 1 : INT64_C(1) << random_below(20);
}

static tfhex_status reload(step s) {
    memcpy(s.result, s.on->input_values, s.rows * sizeof *s.result);
    return tfhex_batch_assign(s.stream, s.out.batch, s.on->input);
}

static tfhex_status add_or_subtract(step s) {
    const bool add = random_below(3);
    for (size_t i = 0; i < s.rows; i++)
        s.result[i] = add ? s.a.values[i] + s.b.values[i] : s.a.values[i] - s.b.values[i];
    return (add ? tfhex_add : tfhex_subtract)(s.stream, s.out.batch, s.a.batch, s.b.batch);
}

static tfhex_status with_constant(step s) {
    const bool add = random_below(2);
    const int64_t constant = random_weight();
    for (size_t i = 0; i < s.rows; i++)
        s.result[i] = add ? s.a.values[i] + (uint64_t)constant : s.a.values[i] * (uint64_t)constant;
    return (add ? tfhex_add_plain : tfhex_multiply_plain)(s.stream, s.out.batch, s.a.batch, &constant, 1);
}

/* A gather into every row, or a scatter into some. */
static tfhex_status linear_map(step s) {
    const bool update = random_below(2);
    const int64_t weight = random_weight();
    tfhex_term *terms = scratch(2 * s.rows, sizeof *terms);
    size_t count = 0;
    for (size_t i = 0; i < s.rows; i++) {
        s.result[i] = s.out.values[i];
        if (update && random_below(2))
            continue;
        const size_t first = random_below(s.rows), second = random_below(s.rows);
        terms[count++] = (tfhex_term){i, 1, s.a.batch, first};
        terms[count++] = (tfhex_term){i, weight, s.b.batch, second};
        s.result[i] = s.a.values[first] + (uint64_t)weight * s.b.values[second];
    }
    return update ? tfhex_linear_update(s.stream, s.out.batch, terms, count)
                  : tfhex_linear(s.stream, s.out.batch, s.rows, terms, count);
}

static const uint64_t *random_entries(void) { return random_values(SPACE, UINT64_C(2) << random_below(4)); }

/* If a value is outside a table that is not negacyclic and the call is accepted, this gives a value that none has. */
static uint64_t entry(const uint64_t *entries, uint64_t value) {
    return value % (2 * SPACE) < SPACE ? entries[value % SPACE] : 2 * SPACE - 1;
}

/* Enters at any of a lookup's stages. */
static tfhex_status look_up(step s) {
    const uint64_t *entries = random_entries(), stages = random_below(3);
    tfhex_batch *early = empty();
    if (stages > 0)
        OK(tfhex_keyswitch(s.stream, early, s.a.batch));
    if (stages > 1)
        OK(tfhex_modulus_switch(s.stream, early, early, TFHEX_ROUNDING_DEFAULT));
    for (size_t i = 0; i < s.rows; i++)
        s.result[i] = entry(entries, s.a.values[i]);
    return tfhex_lookup(s.stream, s.out.batch, stages ? early : s.a.batch, table_of(entries, SPACE));
}

static tfhex_status look_up_each(step s) {
    const uint64_t *entries[TABLES];
    const tfhex_table *tables[TABLES], **chosen = (const tfhex_table **)scratch(s.rows, sizeof(void *));
    for (size_t t = 0; t < TABLES; t++) {
        entries[t] = random_entries();
        tables[t] = table_of(entries[t], SPACE);
    }
    for (size_t i = 0; i < s.rows; i++) {
        const size_t t = random_below(TABLES);
        chosen[i] = tables[t];
        s.result[i] = entry(entries[t], s.a.values[i]);
    }
    return tfhex_lookup_each(s.stream, s.out.batch, s.a.batch, chosen, s.rows);
}

static tfhex_status look_up_pair(step s) {
    const uint64_t *entries = random_entries();
    tfhex_table *table = NULL;
    OK(tfhex_table_new_pair(&table, us.context, entries, SPACE, 4));
    for (size_t i = 0; i < s.rows; i++)
        s.result[i] = entry(entries, s.a.values[i] * 4 + s.b.values[i]);
    return tfhex_lookup_pair(s.stream, s.out.batch, s.a.batch, s.b.batch, keep_table(table));
}

static tfhex_status look_up_negacyclic(step s) {
    const uint64_t *entries = random_values(SPACE, 4);
    tfhex_table *table = NULL;
    OK(tfhex_table_new_with(&table, us.context, (const int64_t *)entries, SPACE, 1, SPACE, SPACE,
                            TFHEX_TABLE_NEGACYCLIC));
    for (size_t i = 0; i < s.rows; i++)
        s.result[i] = s.a.values[i] & SPACE ? 0 - entries[s.a.values[i] % SPACE] : entries[s.a.values[i] % SPACE];
    return tfhex_lookup(s.stream, s.out.batch, s.a.batch, keep_table(table));
}

static tfhex_status (*const operations[])(step) = {
    reload,  reload,  add_or_subtract, with_constant, linear_map,
    look_up, look_up, look_up_each,    look_up_pair,  look_up_negacyclic};

/* Hashes of what a run showed. `meaning` has the statuses and bounds, which no engine may change. */
typedef struct transcript {
    uint64_t meaning[2], bytes[2];
    size_t decrypted, refused;
} transcript;

static void absorb(uint64_t hash[2], const void *data, size_t size) {
    const uint64_t before[2] = {hash[0], hash[1]};
    crypto_generichash((uint8_t *)hash, sizeof before, data, size, (const uint8_t *)before, sizeof before);
}

/* Decryption too may refuse, but not because a value has left its range. */
static void inspect(transcript *seen, operand x, size_t rows) {
    const tfhex_ciphertext *ciphertext = download(x.batch);
    bool wide = false;
    for (size_t i = 0; i < rows; i++) {
        const tfhex_bounds bounds = bounds_of(x.batch, i);
        wide |= (uint64_t)bounds.max - (uint64_t)bounds.min >= (uint64_t)2 * SPACE;
        absorb(seen->meaning, &bounds, sizeof bounds);
    }
    absorb(seen->bytes, tfhex_ciphertext_words(ciphertext), tfhex_ciphertext_word_count(ciphertext) * sizeof(uint64_t));
    uint64_t *values = scratch(rows, sizeof *values);
    const tfhex_status status = tfhex_lwe_decrypt(values, rows, us.secret, ciphertext);
    if (status == TFHEX_ERROR_NOISE || (status == TFHEX_ERROR_RANGE && wide))
        return;
    OK(status);
    assert_memory_equal(values, x.values, rows * sizeof *values);
    seen->decrypted++;
}

/* Only some results are inspected at once, so that work on the two streams overlaps. */
static transcript run(machine on, uint64_t seed) {
    transcript seen = {0};
    seed_test_data(seed);
    on.streams[0] = us.stream;
    OK(tfhex_stream_new(&on.streams[1], us.context));
    for (size_t i = 0; i < REGISTERS; i++)
        on.registers[i] = (operand){upload(on.input), (uint64_t *)on.input_values};
    for (size_t i = 0; i < LENGTH; i++) {
        operand *out = &on.registers[random_below(REGISTERS)];
        step s = {.on = &on, .out = *out, .result = scratch(on.rows, sizeof *s.result), .rows = on.rows};
        s.stream = on.streams[random_below(2)];
        s.a = on.registers[random_below(REGISTERS)];
        s.b = on.registers[random_below(REGISTERS)];
        const tfhex_status status = operations[random_below(COUNT(operations))](s);
        absorb(seen.meaning, &status, sizeof status);
        if (status == TFHEX_ERROR_RANGE || status == TFHEX_ERROR_NOISE) {
            seen.refused++;
        } else {
            OK(status);
            out->values = s.result;
        }
        if (random_below(2))
            inspect(&seen, *out, on.rows);
    }
    for (size_t i = 0; i < REGISTERS; i++)
        inspect(&seen, on.registers[i], on.rows);
    tfhex_stream_free(on.streams[1]);
    return seen;
}

static transcript run_on(party who, machine on, uint64_t seed) {
    us = who;
    return run(on, seed);
}

/* `again` is a second context of the engine, with another number of threads. */
static void check_set(const char *set, size_t widest) {
    if (!engine_takes(set))
        skip();
    party ours = party_new(set), again = ours, reference = ours;
    char options[64];
    (void)snprintf(options, sizeof options, "%s threads=3", engine->options);
    party_open(&again, engine->device, options);
    party_open(&reference, "cpu", "engine=exact");
    const uint64_t first = setting("TFHEX_TEST_SEED", 1), count = setting("TFHEX_TEST_PROGRAMS", 3);
    size_t decrypted = 0, refused = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        us = ours;
        seed_test_data(~seed);
        machine on = {.rows = random_width(engine->gpu ? widest : 6)};
        print_message("program %llu, on %zu rows\n", (unsigned long long)seed, on.rows);
        on.input_values = random_values(on.rows, 4);
        on.input = download(encrypt(TFHEX_LWE, on.input_values, on.rows, 3));
        const transcript got = run_on(ours, on, seed), repeated = run_on(again, on, seed);
        const transcript wanted = run_on(reference, on, seed);
        assert_memory_equal(got.meaning, wanted.meaning, sizeof got.meaning);
        assert_memory_equal(got.bytes, repeated.bytes, sizeof got.bytes);
        if (engine->exact)
            assert_memory_equal(got.bytes, wanted.bytes, sizeof got.bytes);
        decrypted += got.decrypted;
        refused += got.refused;
        end_test(NULL);
    }
    print_message("%llu programs of %d steps: %zu batches decrypted, %zu steps refused\n", (unsigned long long)count,
                  LENGTH, decrypted, refused);
    assert_true(decrypted >= count && refused < count * LENGTH / 2);
    party_close(&again);
    party_close(&reference);
    party_free(&ours);
    us = ours;
}

static void classic(void **state) { check_set(SMALL_SET(1, 5, 1, 2048, 23, 1), 600); }

static void four_masks(void **state) { check_set(SMALL_SET(1, 4, 4, 512, 23, 1), 300); }

static void multi_bit(void **state) { check_set(SMALL_SET(3, 9, 1, 2048, 22, 1), 150); }

static void two_levels(void **state) { check_set(SMALL_SET(1, 3, 1, 8192, 15, 2), 20); }

int programs_suite(void) {
    const struct CMUnitTest tests[] = {TEST(classic), TEST(four_masks), TEST(multi_bit)};
    const struct CMUnitTest slow_tests[] = {TEST(two_levels)};
    fix_randomness();
    return cmocka_run_group_tests_name("programs", tests, NULL, NULL) +
           (at_full_size() ? cmocka_run_group_tests_name("other shapes", slow_tests, NULL, NULL) : 0);
}
