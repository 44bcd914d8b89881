/* Operations on integers, in place, so that one that failed yet took effect would show. */
#include "faults.h"

static const tfhex_type type = {TFHEX_SIGNED, 4};

static tfhex_stream *stream;
static tfhex_batch *x, *y;

/* x holds 3 and 7, and y a clear 2. */
static void begin(void) {
    tfhex_ciphertext *input = NULL;
    MAKES(input, tfhex_integer_encrypt(&input, us.secret, type, (uint64_t[]){3, 7}, 2));
    MAKES(stream, tfhex_stream_new(&stream, us.context));
    MAKES(x, tfhex_batch_upload(stream, &x, input));
    MAKES(y, tfhex_batch_new(stream, &y, TFHEX_LWE, 0));
    WRITES(y, tfhex_integer_trivial(stream, y, type, (uint64_t[]){2}, 1));
    tfhex_ciphertext_free(input);
}

static void finish(const int64_t *wanted, size_t count) {
    tfhex_ciphertext *output = NULL;
    uint64_t values[2];
    MAKES(output, tfhex_batch_download(stream, &output, x));
    STEP(tfhex_integer_decrypt(values, count, us.secret, output));
    assert_memory_equal(values, wanted, count * sizeof *values);
    tfhex_ciphertext_free(output);
    tfhex_batch_free(x);
    tfhex_batch_free(y);
    tfhex_stream_free(stream);
}

static void write_two_outputs(void) {
    begin();
    WRITES(y, tfhex_integer_overflowing(stream, x, y, TFHEX_ADD, x, y));
    finish((int64_t[]){5, -7}, 2);
}

static void follow_each_recipe(void) {
    begin();
    WRITES(x, tfhex_integer_divide(stream, x, y, x, y));                                       /* 1 and 3 */
    WRITES(x, tfhex_integer_apply_plain(stream, x, TFHEX_MULTIPLY, x, (uint64_t[]){2, 3}, 2)); /* 2 and -7 */
    WRITES(x, tfhex_integer_cast(stream, x, x, (tfhex_type){TFHEX_WIRES, 5}));                 /* 2 and 25 */
    WRITES(x, tfhex_integer_sum(stream, x, x));
    finish((int64_t[]){27}, 1);
}

static void use_clear_values(void) {
    const tfhex_type wide = {TFHEX_SIGNED, 8};
    begin();
    WRITES(x, tfhex_integer_multiply_divide(stream, x, x, y, y));
    WRITES(x, tfhex_integer_apply_clear(stream, x, NULL, TFHEX_SHIFT_LEFT, x, 1, wide, (uint64_t[]){1},
                                        1));                                                 /* 8 and -128 */
    WRITES(x, tfhex_integer_apply_plain(stream, x, TFHEX_REMAINDER, x, (uint64_t[]){3}, 1)); /* 2 and -2 */
    WRITES(x, tfhex_integer_apply(stream, x, TFHEX_ILOG2, x, NULL));                         /* 1 and -1 */
    WRITES(y, tfhex_integer_trivial(stream, y, type, (uint64_t[]){UINT64_MAX}, 1));
    WRITES(x, tfhex_integer_find(stream, x, y, x, y, type));
    finish((int64_t[]){1}, 1);
}

void integers_survive_each_failure(void **state) { run_on_context("integers", write_two_outputs); }

void graphs_survive_each_failure(void **state) {
    run_on_context("graphs", follow_each_recipe);
    run_on_context("clear values", use_clear_values);
}
