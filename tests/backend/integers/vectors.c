/* The shapes that operands and outputs can have, and those that are refused. */
#include "integers.h"

void one_value_serves_all(void **state) {
    use_oracle("4bit", "");
    const vector many = fresh(clear_edges(SIGNED(8))), one = fresh(CLEAR(SIGNED(8), -77));
    const vector yes = fresh(CLEAR(WIRES(1), 1)), conditions = fresh(clear_random(WIRES(1), EDGES));
    vector out = blank();
    check_every_call(many, one);
    check_every_call(one, many);
    check_plain(&out, TFHEX_SUBTRACT, one, many.values);
    check_select(&out, yes, many, one);
    check_select(&out, conditions, one, fresh(CLEAR(SIGNED(8), 5)));
}

void empty_vectors(void **state) {
    use_oracle("4bit", "");
    const vector none = fresh(clear_zeros(UNSIGNED(8), 0)), one = fresh(CLEAR(UNSIGNED(8), 7));
    vector out = fresh(CLEAR(SIGNED(4), 1, 2));
    check_cast(&out, none, SIGNED(16));
    check_every_call(none, present(none.values, TRIVIAL));
    check_every_call(none, one);
    check_plain(&out, TFHEX_ADD, none, none.values);
    check_plain(&out, TFHEX_MULTIPLY, none, one.values);
    check_sum(&out, none);
    check_multiply_divide(&out, none, one, one);
    vector found = blank();
    check_find(&out, &found, none, one, UNSIGNED(2));
    assert_int_equal(oracle_count(&us).bootstraps, 0);
    check_every_call(one, none);
}

void outputs_may_be_operands(void **state) {
    use_oracle("4bit", "");
    for (size_t counts = 0; counts < 4; counts++) { /* an output of one value has to grow */
        const clear x = clear_random(SIGNED(12), counts % 2 ? 9 : 1), y = clear_random(SIGNED(12), counts / 2 ? 9 : 1);
        vector a, b;
        for (tfhex_operation operation = 0; operation < OPERATIONS; operation++) {
            a = fresh(x), b = fresh(y);
            check_apply(&a, operation, a, b);
            check_vector(b, "the other operand");
            check_apply(&b, operation, fresh(x), b);
            a = fresh(x);
            check_apply(&a, operation, a, a);
        }
        a = fresh(x), b = fresh(y);
        check_divide(&b, &a, a, b);
        check_overflowing(&b, &a, TFHEX_SUBTRACT, a, b);
        check_select(&a, a, b, fresh(x));
        check_plain(&a, TFHEX_ROTATE_LEFT, a, CLEAR(SIGNED(12), 4));
        check_multiply_divide(&a, a, a, a);
        b = fresh(slice(y, 0, 1));
        check_find(&b, &a, a, b, SIGNED(12));
        a = fresh(x);
        check_with_clear(&b, &a, TFHEX_MULTIPLY, a, true, y);
        check_cast(&a, b, SIGNED(12));
        check_cast(&a, a, SIGNED(64));
        check_cast(&a, a, WIRES(9));
        check_sum(&a, a);
    }
}

void public_key_operands(void **state) {
    use_oracle("4bit", "");
    tfhex_publickey *key = NULL;
    tfhex_ciphertext *list = NULL;
    const clear x = clear_random(SIGNED(32), 5);
    OK(tfhex_publickey_generate(&key, us.secret));
    OK(tfhex_integer_public_encrypt(&list, key, x.type, x.words, all_words(x)));
    tfhex_publickey_free(key);
    check_every_call((vector){x, upload(keep_ciphertext(list))}, fresh(clear_partners(x)));
}

static tfhex_batch *some(tfhex_type type, size_t count) { return fresh(clear_random(type, count)).batch; }

static void refuse_operands(tfhex_batch *out, tfhex_batch *second, const tfhex_batch *good, const tfhex_batch *bad) {
    const tfhex_batch *condition = some(WIRES(1), 1);
    for (size_t swapped = 0; swapped < 2; swapped++) {
        const tfhex_batch *a = swapped ? good : bad, *b = swapped ? bad : good;
        for (tfhex_operation operation = 0; !is_shift(operation); operation++)
            assert_int_not_equal(tfhex_integer_apply(us.stream, out, operation, a, b), TFHEX_OK);
        assert_int_not_equal(tfhex_integer_overflowing(us.stream, out, second, TFHEX_ADD, a, b), TFHEX_OK);
        assert_int_not_equal(tfhex_integer_divide(us.stream, out, second, a, b), TFHEX_OK);
        assert_int_not_equal(tfhex_integer_multiply_divide(us.stream, out, a, a, b), TFHEX_OK);
        assert_int_not_equal(tfhex_integer_find(us.stream, out, second, a, b, UNSIGNED(8)), TFHEX_OK);
        assert_int_not_equal(tfhex_integer_select(us.stream, out, condition, a, b), TFHEX_OK);
    }
}

/* These are no integers of this context at all. */
static void refuse_alone(tfhex_batch *out, tfhex_batch *second, const tfhex_batch *good, const tfhex_batch *bad) {
    refuse_operands(out, second, good, bad);
    assert_int_not_equal(tfhex_integer_apply(us.stream, out, TFHEX_BIT_NOT, bad, NULL), TFHEX_OK);
    assert_int_not_equal(tfhex_integer_apply(us.stream, out, TFHEX_SHIFT_LEFT, good, bad), TFHEX_OK);
    assert_int_not_equal(tfhex_integer_apply_plain(us.stream, out, TFHEX_ADD, bad, (uint64_t[]){1}, 1), TFHEX_OK);
    assert_int_not_equal(tfhex_integer_select(us.stream, out, bad, good, good), TFHEX_OK);
    assert_int_not_equal(tfhex_integer_cast(us.stream, out, bad, UNSIGNED(8)), TFHEX_OK);
    assert_int_not_equal(tfhex_integer_sum(us.stream, out, bad), TFHEX_OK);
}

static tfhex_batch *of_another_key(void) {
    const party own = us;
    us = oracle_miniature("4bit", "");
    tfhex_batch *batch = some(UNSIGNED(8), 3);
    party_free(&us);
    us = own;
    return batch;
}

static void refuse_arguments(tfhex_batch *out, tfhex_batch *second, const tfhex_batch *a) {
    tfhex_stream *stream = us.stream;
    const uint64_t words[] = {1, 2, 3, 256};
    REFUSED(ARGUMENT, "", tfhex_integer_apply(NULL, out, TFHEX_ADD, a, a));
    REFUSED(ARGUMENT, "", tfhex_integer_apply(stream, NULL, TFHEX_ADD, a, a));
    REFUSED(ARGUMENT, "", tfhex_integer_apply(stream, out, (tfhex_operation)OPERATIONS, a, a));
    REFUSED(ARGUMENT, "", tfhex_integer_apply(stream, out, (tfhex_operation)-1, a, a));
    REFUSED(ARGUMENT, "", tfhex_integer_apply(stream, out, TFHEX_NEGATE, a, a));
    REFUSED(ARGUMENT, "", tfhex_integer_apply_plain(stream, out, TFHEX_NEGATE, a, words, 1));
    REFUSED(ARGUMENT, "", tfhex_integer_apply_plain(stream, out, TFHEX_ADD, a, NULL, 1));
    REFUSED(ARGUMENT, "", tfhex_integer_apply_plain(stream, out, TFHEX_ADD, a, words, 2));
    REFUSED(RANGE, "", tfhex_integer_apply_plain(stream, out, TFHEX_ADD, a, words + 1, 3));
    REFUSED(ARGUMENT, "", tfhex_integer_apply_plain(stream, out, TFHEX_ADD, some(UNSIGNED(128), 1), words, 1));
    REFUSED(ARGUMENT, "", tfhex_integer_overflowing(stream, out, second, TFHEX_DIVIDE, a, a));
    REFUSED(ARGUMENT, "", tfhex_integer_apply(stream, out, TFHEX_ABS, a, a));
    REFUSED(ARGUMENT, "", tfhex_integer_apply_clear(stream, out, NULL, TFHEX_ILOG2, a, 1, UNSIGNED(8), words, 1));
    REFUSED(ARGUMENT, "", tfhex_integer_apply_clear(stream, out, second, TFHEX_MIN, a, 0, UNSIGNED(8), words, 1));
    REFUSED(ARGUMENT, "", tfhex_integer_apply_clear(stream, out, out, TFHEX_ADD, a, 0, UNSIGNED(8), words, 1));
    REFUSED(ARGUMENT, "", tfhex_integer_apply_clear(stream, out, NULL, TFHEX_ADD, a, 0, UNSIGNED(0), words, 1));
    REFUSED(ARGUMENT, "", tfhex_integer_apply_clear(stream, out, NULL, TFHEX_LESS, a, 0, UNSIGNED(65), words, 3));
    REFUSED(ARGUMENT, "", tfhex_integer_apply_clear(stream, out, NULL, TFHEX_SHIFT_LEFT, a, 1, UNSIGNED(7), words, 1));
    REFUSED(RANGE, "of u8", tfhex_integer_apply_clear(stream, out, NULL, TFHEX_ADD, a, 1, SIGNED(64), words + 3, 1));
    REFUSED(RANGE, "of u1", tfhex_integer_apply_clear(stream, out, NULL, TFHEX_LESS, a, 0, UNSIGNED(1), words, 3));
    REFUSED(
        RANGE, "of u8",
        tfhex_integer_apply_clear(stream, out, NULL, TFHEX_SHIFT_LEFT, a, 0, SIGNED(8), &(uint64_t){UINT64_MAX}, 1));
    REFUSED(ARGUMENT, "`c` is i8", tfhex_integer_multiply_divide(stream, out, a, a, some(SIGNED(8), 1)));
    const tfhex_batch *sought = some(UNSIGNED(8), 1);
    REFUSED(ARGUMENT, "", tfhex_integer_find(stream, out, out, a, sought, UNSIGNED(8)));
    REFUSED(ARGUMENT, "", tfhex_integer_find(stream, out, NULL, a, sought, UNSIGNED(8)));
    REFUSED(ARGUMENT, "", tfhex_integer_find(stream, out, second, a, sought, UNSIGNED(7)));
    REFUSED(RANGE, "cannot count 3", tfhex_integer_find(stream, out, second, a, sought, SIGNED(2)));
    REFUSED(ARGUMENT, "3 values, but a search takes one", tfhex_integer_find(stream, out, second, a, a, UNSIGNED(8)));
    REFUSED(ARGUMENT, "3 values, but a search", tfhex_integer_find(stream, out, second, sought, a, UNSIGNED(8)));
    REFUSED(ARGUMENT, "tfhex_integer_cast", tfhex_integer_apply(stream, out, TFHEX_ADD, a, some(SIGNED(8), 1)));
    REFUSED(ARGUMENT, "", tfhex_integer_overflowing(stream, out, out, TFHEX_ADD, a, a));
    REFUSED(ARGUMENT, "", tfhex_integer_overflowing(stream, out, NULL, TFHEX_ADD, a, a));
    REFUSED(ARGUMENT, "", tfhex_integer_divide(stream, out, out, a, a));
    REFUSED(ARGUMENT, "", tfhex_integer_select(stream, out, a, a, a));
    REFUSED(ARGUMENT, "", tfhex_integer_select(stream, out, some(WIRES(3), 1), a, a));
    REFUSED(ARGUMENT, "", tfhex_integer_select(stream, out, some(WIRES(1), 2), a, a));
    REFUSED(RANGE, "", tfhex_integer_trivial(stream, out, SIGNED(8), (uint64_t[]){128}, 1));
    REFUSED(ARGUMENT, "", tfhex_integer_trivial(stream, out, UNSIGNED(128), words, 3));
    REFUSED(ARGUMENT, "", tfhex_integer_trivial(stream, out, UNSIGNED(8), NULL, 3));
    const tfhex_type bad[] = {{TFHEX_UNTYPED, 0}, UNSIGNED(0), UNSIGNED(7), {(tfhex_encoding)4, 8}};
    for (size_t i = 0; i < COUNT(bad); i++) {
        REFUSED(ARGUMENT, "", tfhex_integer_cast(stream, out, a, bad[i]));
        REFUSED(ARGUMENT, "", tfhex_integer_trivial(stream, out, bad[i], words, 1));
    }
    assert_int_not_equal(tfhex_integer_cast(stream, out, a, WIRES(TFHEX_INTEGER_MAX_BITS + 1)), TFHEX_OK);
    assert_int_not_equal(tfhex_integer_divide(stream, out, of_another_key(), a, a), TFHEX_OK);
}

void refusals_change_nothing(void **state) {
    use_oracle("4bit", "");
    const vector out = fresh(CLEAR(SIGNED(4), -3, 5)), second = fresh(CLEAR(WIRES(3), 6));
    const tfhex_batch *good = some(UNSIGNED(8), 3);
    const tfhex_batch *unlike[] = {some(SIGNED(8), 3),   some(UNSIGNED(24), 1), some(WIRES(4), 3),   some(WIRES(8), 3),
                                   some(UNSIGNED(8), 2), some(UNSIGNED(8), 6),  some(UNSIGNED(8), 0)};
    for (size_t i = 0; i < COUNT(unlike); i++)
        refuse_operands(out.batch, second.batch, good, unlike[i]);

    tfhex_ciphertext *rows = NULL;
    OK(tfhex_encrypt(&rows, us.secret, TFHEX_LWE, 2 * us.space, random_values(12, 4), 12, 3));
    tfhex_batch *other_space = upload(keep_ciphertext(rows)), *too_noisy = some(UNSIGNED(8), 3);
    OK(tfhex_batch_set_type(other_space, UNSIGNED(8)));
    tfhex_bounds bounds = bounds_of(too_noisy, 0);
    bounds.noise = 0.01;
    OK(tfhex_batch_write(us.stream, too_noisy, words_of(good), 12 * tfhex_batch_row_words(good), &bounds, 1));
    OK(tfhex_batch_set_type(too_noisy, UNSIGNED(8)));
    const tfhex_batch *bad[] = {NULL,        encrypt(TFHEX_LWE, random_values(12, 4), 12, 3), of_another_key(),
                                other_space, some(UNSIGNED(TFHEX_INTEGER_MAX_BITS + 2), 1),   too_noisy};
    for (size_t i = 0; i < COUNT(bad); i++)
        refuse_alone(out.batch, second.batch, good, bad[i]);
    refuse_arguments(out.batch, second.batch, good);
    check_vector(out, "the output");
    check_vector(second, "the second output");
    REFUSED(ARGUMENT, "ripple", open_status("insecure-test", "cpu", "carries=fast"));
}

/* Rows below zero or past the space, which linear operations can leave, are either refused or taken at their value. */
void doubtful_rows_are_never_misread(void **state) {
    use_oracle("4bit", "");
    const vector a = fresh(clear_random(UNSIGNED(16), 20)), zero = fresh(CLEAR(UNSIGNED(16), 0));
    vector out = blank();
    for (int64_t factor = -12; factor <= 12; factor++) {
        const vector x = {clear_apply(TFHEX_MULTIPLY, a.values, CLEAR(UNSIGNED(16), factor)), empty()};
        OK(tfhex_multiply_plain(us.stream, x.batch, a.batch, &factor, 1));
        OK(tfhex_batch_set_type(x.batch, UNSIGNED(16)));
        const tfhex_status status = tfhex_integer_apply(us.stream, out.batch, TFHEX_BIT_OR, x.batch, zero.batch);
        assert_true(status == TFHEX_OK || (status == TFHEX_ERROR_RANGE && (factor < 0 || factor > 5)));
        if (status == TFHEX_OK)
            check_every_call(x, a);
    }
}
