/* Puts an operand into each of the forms in which a caller may give it. */
#include "integers.h"

#include "params/params.h"

static tfhex_batch *encrypted(clear values) {
    tfhex_ciphertext *ciphertext = NULL;
    tfhex_batch *batch = NULL;
    OK(tfhex_integer_encrypt(&ciphertext, us.secret, values.type, values.words, all_words(values)));
    OK(tfhex_batch_upload(us.stream, &batch, ciphertext));
    tfhex_ciphertext_free(ciphertext);
    return keep_batch(batch);
}

static void look_up(tfhex_batch *x) {
    uint64_t *identity = scratch(us.space, sizeof *identity);
    for (uint64_t i = 0; i < us.space; i++)
        identity[i] = i;
    OK(tfhex_lookup(us.stream, x, x, table_of(identity, us.space)));
}

/* Adds multiples of a zero that has the noise of a lookup. */
static void add_noise(tfhex_batch *x) {
    const size_t rows = tfhex_batch_rows(x);
    tfhex_batch *zeros = encrypt(TFHEX_LWE, scratch(rows, sizeof(uint64_t)), rows, 0);
    look_up(zeros);
    const uint64_t *factors = random_values(rows, (uint64_t)figure(us.params, "max_weight"));
    OK(tfhex_multiply_plain(us.stream, zeros, zeros, (const int64_t *)factors, rows));
    OK(tfhex_add(us.stream, x, x, zeros));
}

static void narrow(tfhex_batch *x) {
    const size_t rows = tfhex_batch_rows(x);
    uint64_t *digits = scratch(rows, sizeof *digits);
    OK(tfhex_lwe_decrypt(digits, rows, us.secret, download(x)));
    for (size_t row = 0; row < rows; row++) {
        const uint64_t digit = digits[row], max = (uint64_t)bounds_of(x, row).max;
        OK(tfhex_batch_assume_range(x, row, 1, (int64_t)random_below(digit + 1),
                                    (int64_t)(digit + random_below(max - digit + 1))));
    }
}

static tfhex_batch *as_a_sum(clear values) {
    const uint64_t fit = (us.space - 1) / (us.params->message_modulus - 1),
                   borne = (uint64_t)figure(us.params, "max_weight");
    const bool noisy = random_below(2);
    const uint64_t most = noisy && borne < fit ? borne : fit;
    tfhex_batch *sum = NULL;
    for (uint64_t left = random_below(2) ? most : 2 + random_below(most - 1); left > 0; left--) {
        const clear part = left > 1 ? clear_random(values.type, values.count) : values;
        tfhex_batch *term = encrypted(part);
        if (noisy)
            look_up(term);
        if (sum)
            OK(tfhex_add(us.stream, term, term, sum));
        sum = term;
        values = clear_apply(TFHEX_SUBTRACT, values, part);
    }
    return sum;
}

vector present(clear values, form how) {
    tfhex_batch *x = how == TRIVIAL ? empty() : how == CARRYING ? as_a_sum(values) : encrypted(values);
    if (how == TRIVIAL)
        OK(tfhex_integer_trivial(us.stream, x, values.type, values.words, all_words(values)));
    if (how == LOOKED_UP || how == NOISY || (how == NARROW && random_below(2)))
        look_up(x);
    if (how == NOISY)
        add_noise(x);
    if (how == NARROW)
        narrow(x);
    if (how != FRESH && how != TRIVIAL)
        OK(tfhex_batch_set_type(x, values.type));
    return (vector){values, x};
}
