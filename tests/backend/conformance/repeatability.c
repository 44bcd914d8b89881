/* Which results are the same bytes as on the reference: the exact engine, on one thread of the CPU. */
#include "cases.h"

typedef struct inputs {
    const tfhex_ciphertext *lwe, *glwe, *ggsw;
    const uint64_t *entries;
} inputs;

static inputs make_inputs(size_t rows) {
    return (inputs){download(encrypt(TFHEX_LWE, random_values(rows, 16), rows, 15)),
                    download(encrypt(TFHEX_GLWE, random_values(us.size, 16), us.size, 15)),
                    download(encrypt(TFHEX_GGSW, (uint64_t[]){1}, 1, 1)), random_values(16, 16)};
}

typedef tfhex_batch *computation(inputs given);

static void assert_same_as_reference(computation *compute, inputs given) {
    const tfhex_batch *ours = compute(given);
    const size_t bytes = tfhex_batch_rows(ours) * tfhex_batch_row_words(ours) * sizeof(uint64_t);
    const uint64_t *words = words_of(ours);
    const party engine_under_test = us;
    party_open(&us, "cpu", "engine=exact threads=1");
    const uint64_t *reference = words_of(compute(given));
    party_close(&us);
    us = engine_under_test;
    assert_true(memcmp(words, reference, bytes) == 0);
}

static tfhex_batch *keyswitched(inputs given) {
    tfhex_batch *x = upload(given.lwe);
    OK(tfhex_multiply_plain(us.stream, x, x, (int64_t[]){-3}, 1));
    OK(tfhex_keyswitch(us.stream, x, x));
    return x;
}

static tfhex_batch *switched(inputs given, tfhex_rounding rounding) {
    tfhex_batch *x = keyswitched(given);
    OK(tfhex_modulus_switch(us.stream, x, x, rounding));
    return x;
}

static tfhex_batch *standard(inputs given) { return switched(given, TFHEX_ROUNDING_STANDARD); }

static tfhex_batch *centred(inputs given) { return switched(given, TFHEX_ROUNDING_CENTRED); }

static tfhex_batch *as_the_set_says(inputs given) { return switched(given, TFHEX_ROUNDING_DEFAULT); }

static tfhex_batch *looked_up(inputs given) {
    tfhex_batch *x = upload(given.lwe);
    OK(tfhex_lookup(us.stream, x, x, table_of(given.entries, 16)));
    return x;
}

static tfhex_batch *multiplied(inputs given) {
    tfhex_batch *x = upload(given.glwe);
    OK(tfhex_external_product(us.stream, x, upload(given.ggsw), x));
    return x;
}

void integer_stages_match_the_reference(void **state) {
    const inputs given = make_inputs(131);
    assert_same_as_reference(keyswitched, given);
    assert_same_as_reference(standard, given);
    assert_same_as_reference(centred, given);
    assert_same_as_reference(as_the_set_says, given);
    const size_t bytes = 131 * tfhex_params_row_words(us.params, TFHEX_LWE_SWITCHED) * sizeof(uint64_t);
    assert_true(memcmp(words_of(standard(given)), words_of(centred(given)), bytes) != 0);
}

/* Every engine repeats itself. The exact engine also agrees across devices and batch sizes. */
void results_repeat(void **state) {
    inputs given = make_inputs(7);
    const size_t width = tfhex_params_row_words(us.params, TFHEX_LWE);
    const uint64_t *first = words_of(looked_up(given));
    assert_true(memcmp(first, words_of(looked_up(given)), 7 * width * sizeof *first) == 0);
    if (!engine->exact)
        return;
    assert_same_as_reference(looked_up, given);
    assert_same_as_reference(multiplied, given);
    tfhex_batch *alone = upload(given.lwe);
    OK(tfhex_linear(us.stream, alone, 1, &(tfhex_term){0, 1, alone, 6}, 1));
    given.lwe = download(alone);
    assert_true(memcmp(first + 6 * width, words_of(looked_up(given)), width * sizeof *first) == 0);
}
