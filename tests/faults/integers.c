/* Operations on integers, in place, so that one that failed yet took effect would show. */
#include "faults.h"

static const tfhex_type type = {TFHEX_SIGNED, 4};

static void compute(void) {
    tfhex_stream *stream = NULL;
    tfhex_batch *x = NULL, *y = NULL;
    tfhex_ciphertext *input = NULL, *output = NULL;
    uint64_t value = 0;
    MAKES(input, tfhex_integer_encrypt(&input, us.secret, type, (uint64_t[]){3, 7}, 2));
    MAKES(stream, tfhex_stream_new(&stream, us.context));
    MAKES(x, tfhex_batch_upload(stream, &x, input));
    MAKES(y, tfhex_batch_new(stream, &y, TFHEX_LWE, 0));
    WRITES(y, tfhex_integer_trivial(stream, y, type, (uint64_t[]){2}, 1));
    WRITES(y, tfhex_integer_divide(stream, x, y, x, y));                                  /* 1, 3 and 1, 1 */
    WRITES(x, tfhex_integer_apply_plain(stream, x, TFHEX_ADD, x, (uint64_t[]){1, 4}, 2)); /* 2, 7 */
    WRITES(x, tfhex_integer_overflowing(stream, x, y, TFHEX_ADD, x, y));                  /* 3, -8 and 0, 1 */
    WRITES(x, tfhex_integer_select(stream, x, y, x, x));
    WRITES(x, tfhex_integer_apply(stream, x, TFHEX_SHIFT_RIGHT, x, y)); /* 3, -4 */
    WRITES(x, tfhex_integer_cast(stream, x, x, (tfhex_type){TFHEX_UNSIGNED, 6}));
    WRITES(x, tfhex_integer_sum(stream, x, x));
    MAKES(output, tfhex_batch_download(stream, &output, x));
    STEP(tfhex_integer_decrypt(&value, 1, us.secret, output));
    assert_int_equal(value, 63);
    tfhex_ciphertext_free(input);
    tfhex_ciphertext_free(output);
    tfhex_batch_free(x);
    tfhex_batch_free(y);
    tfhex_stream_free(stream);
}

void integers_survive_each_failure(void **state) {
    const size_t before = tfhex_context_memory(us.context);
    fail_each_allocation("integers", compute);
    assert_int_equal(tfhex_context_memory(us.context), before);
}
