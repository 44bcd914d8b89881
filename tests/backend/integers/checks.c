/* Runs each integer operation on encrypted operands, and compares its result with the clear reference. */
#include "integers.h"

#include "objects/type.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const names[OPERATIONS] = {"add",
                                              "subtract",
                                              "multiply",
                                              "divide",
                                              "remainder",
                                              "min",
                                              "max",
                                              "and",
                                              "or",
                                              "xor",
                                              "equal",
                                              "not equal",
                                              "less",
                                              "less equal",
                                              "greater",
                                              "greater equal",
                                              "shift left",
                                              "shift right",
                                              "rotate left",
                                              "rotate right",
                                              "negate",
                                              "not",
                                              "abs",
                                              "count ones",
                                              "count zeros",
                                              "leading zeros",
                                              "trailing zeros",
                                              "leading ones",
                                              "trailing ones",
                                              "ilog2",
                                              "reverse bits",
                                              "unbounded shift left",
                                              "unbounded shift right"};

static char description[200];

/* The latest call, for a failure's message. */
static struct call {
    const char *name;
    clear operands[3];
} call;

void describe(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);
}

static void print_value(const char *label, clear x, size_t i) {
    print_error("  %-8s %s 0x", label, tfx_name_type(x.type).text);
    for (size_t word = value_words(x); word-- > 0;)
        print_error("%016" PRIx64, value_at(x, i)[word]);
    print_error("\n");
}

static void print_call(const char *what) {
    print_error("%s, %s: %s of %s on %s\n", tfhex_params_name(us.params), description, what,
                call.name ? call.name : "-", tfx_name_type(call.operands[0].type).text);
}

static void succeeds(tfhex_status status) {
    if (status != TFHEX_OK)
        print_call("the call");
    OK(status);
}

static void check_bounds(vector x, const char *what) {
    const int64_t base = INT64_C(1) << tfx_digit_bits(us.params, x.values.type);
    const double noise = sqrt(figure(us.params, "bootstrap_variance")) * (1 + 1e-9);
    for (size_t row = 0; row < tfhex_batch_rows(x.batch); row++) {
        const tfhex_bounds bounds = bounds_of(x.batch, row);
        if (bounds.min >= 0 && bounds.max < base && bounds.noise <= noise && bounds.space == us.space)
            continue;
        print_call(what);
        fail_msg("row %zu is from %" PRId64 " to %" PRId64 ", with %g times the noise of a lookup", row, bounds.min,
                 bounds.max, bounds.noise / noise);
    }
}

/* An oracle's phases are its bodies. Reading those is far quicker than a decryption, with its guarded memory. */
static clear read_bodies(clear got, const tfhex_ciphertext *ciphertext) {
    const size_t digit_bits = tfx_digit_bits(us.params, got.type), digits = got.type.bits / digit_bits;
    const size_t width = tfhex_params_row_words(us.params, TFHEX_LWE);
    const uint64_t delta = torus_delta(us.space);
    const double unit = sqrt(figure(us.params, "bootstrap_variance"));
    assert_int_equal(tfhex_ciphertext_rows(ciphertext), got.count * digits);
    for (size_t row = 0; row < got.count * digits; row++) {
        const uint64_t *words = tfhex_ciphertext_words(ciphertext) + row * width;
        const uint64_t digit = torus_round(words[width - 1], delta) / delta;
        tfhex_bounds bounds;
        OK(tfhex_ciphertext_bounds(&bounds, ciphertext, row));
        assert_in_range(digit, bounds.min, bounds.max);
        assert_true((double)oracle_weight(words) * unit <= bounds.noise * (1 + 1e-9));
        for (size_t i = 0, bit = row % digits * digit_bits; i < digit_bits; i++, bit++)
            value_at(got, row / digits)[bit / 64] |= (digit >> i & 1) << bit % 64;
    }
    return got.type.encoding == TFHEX_SIGNED ? clear_cast(got, got.type) : got;
}

/* Both ways fail on a row that is outside its bounds. */
static void check_values(vector x, const char *what) {
    clear got = clear_zeros(x.values.type, x.values.count);
    tfhex_ciphertext *ciphertext = NULL;
    OK(tfhex_batch_download(us.stream, &ciphertext, x.batch));
    if (us.key)
        succeeds(tfhex_integer_decrypt(got.words, all_words(got), us.secret, ciphertext));
    else
        got = read_bodies(got, ciphertext);
    tfhex_ciphertext_free(ciphertext);
    for (size_t i = 0; i < got.count; i++) {
        if (memcmp(value_at(got, i), value_at(x.values, i), value_words(got) * sizeof(uint64_t)) == 0)
            continue;
        print_call(what);
        for (const clear *operand = call.operands; operand < call.operands + COUNT(call.operands); operand++)
            if (operand->count == 1 || i < operand->count)
                print_value("operand", *operand, i);
        print_value("wanted", x.values, i);
        print_value("got", got, i);
        fail_msg("value %zu of %zu is wrong", i, got.count);
    }
}

void check_vector(vector x, const char *what) {
    call = (struct call){0};
    assert_true(type_equal(tfhex_batch_type(x.batch), x.values.type));
    check_values(x, what);
}

static void check_result(vector *out, clear wanted, const char *what) {
    out->values = wanted;
    assert_int_equal(tfhex_batch_kind(out->batch), TFHEX_LWE);
    assert_true(type_equal(tfhex_batch_type(out->batch), wanted.type));
    check_bounds(*out, what);
    check_values(*out, what);
}

void check_apply(vector *out, tfhex_operation operation, vector a, vector b) {
    b = is_unary(operation) ? (vector){a.values, NULL} : b;
    call = (struct call){names[operation], {a.values, b.values}};
    succeeds(tfhex_integer_apply(us.stream, out->batch, operation, a.batch, b.batch));
    check_result(out, clear_apply(operation, a.values, b.values), "the result");
}

void check_plain(vector *out, tfhex_operation operation, vector a, clear b) {
    call = (struct call){names[operation], {a.values, b}};
    succeeds(tfhex_integer_apply_plain(us.stream, out->batch, operation, a.batch, b.words, all_words(b)));
    check_result(out, clear_apply(operation, a.values, b), "the result with a clear b");
}

void check_with_clear(vector *out, vector *overflow, tfhex_operation operation, vector in, bool clear_first,
                      clear values) {
    const bool as_they_are = is_comparison(operation) || is_shift(operation);
    const clear other = as_they_are ? values : clear_cast(values, in.values.type);
    const clear a = clear_first ? other : in.values, b = clear_first ? in.values : other;
    call = (struct call){names[operation], {a, b}};
    succeeds(tfhex_integer_apply_clear(us.stream, out->batch, overflow ? overflow->batch : NULL, operation, in.batch,
                                       clear_first, values.type, values.words, all_words(values)));
    check_result(out, clear_apply(operation, a, b), clear_first ? "the result with a clear a" : "that with a clear b");
    if (overflow)
        check_result(overflow, clear_overflow(operation, a, b), "the overflow with a clear operand");
}

void check_overflowing(vector *out, vector *overflow, tfhex_operation operation, vector a, vector b) {
    b = is_unary(operation) ? (vector){a.values, NULL} : b;
    call = (struct call){names[operation], {a.values, b.values}};
    succeeds(tfhex_integer_overflowing(us.stream, out->batch, overflow->batch, operation, a.batch, b.batch));
    check_result(out, clear_apply(operation, a.values, b.values), "the overflowing result");
    check_result(overflow, clear_overflow(operation, a.values, b.values), "the overflow");
}

void check_divide(vector *quotient, vector *remainder, vector a, vector b) {
    call = (struct call){"a division", {a.values, b.values}};
    succeeds(tfhex_integer_divide(us.stream, quotient->batch, remainder->batch, a.batch, b.batch));
    check_result(quotient, clear_apply(TFHEX_DIVIDE, a.values, b.values), "the quotient");
    check_result(remainder, clear_apply(TFHEX_REMAINDER, a.values, b.values), "the remainder");
}

void check_multiply_divide(vector *out, vector a, vector b, vector c) {
    call = (struct call){"a product's quotient", {a.values, b.values, c.values}};
    succeeds(tfhex_integer_multiply_divide(us.stream, out->batch, a.batch, b.batch, c.batch));
    check_result(out, clear_multiply_divide(a.values, b.values, c.values), "the result");
}

void check_find(vector *place, vector *found, vector in, vector value, tfhex_type type) {
    const clear equal = clear_apply(TFHEX_EQUAL, in.values, value.values);
    int64_t first = -1;
    for (size_t i = equal.count; i-- > 0;)
        first = equal.words[i] ? (int64_t)i : first;
    call = (struct call){"a search", {value.values}};
    succeeds(tfhex_integer_find(us.stream, place->batch, found->batch, in.batch, value.batch, type));
    check_result(place, CLEAR(type, first), "the place");
    check_result(found, CLEAR(WIRES(1), first >= 0), "the flag");
}

void check_select(vector *out, vector condition, vector if_true, vector if_false) {
    call = (struct call){"select", {if_true.values, if_false.values, condition.values}};
    succeeds(tfhex_integer_select(us.stream, out->batch, condition.batch, if_true.batch, if_false.batch));
    check_result(out, clear_select(condition.values, if_true.values, if_false.values), "the result");
}

void check_cast(vector *out, vector in, tfhex_type type) {
    call = (struct call){"a cast", {in.values}};
    succeeds(tfhex_integer_cast(us.stream, out->batch, in.batch, type));
    check_result(out, clear_cast(in.values, type), "the result");
}

void check_sum(vector *out, vector in) {
    call = (struct call){"a sum", {in.values}};
    succeeds(tfhex_integer_sum(us.stream, out->batch, in.batch));
    check_result(out, clear_sum(in.values), "the result");
}

void check_every_call(vector a, vector b) {
    vector out = blank(), second = blank();
    for (tfhex_operation operation = 0; operation < OPERATIONS; operation++) {
        const bool repeats_division = operation == TFHEX_DIVIDE || operation == TFHEX_REMAINDER;
        if (!repeats_division || (a.values.type.bits <= 16 && !engine->gpu))
            check_apply(&out, operation, a, b);
        if (has_overflow(operation))
            check_overflowing(&out, &second, operation, a, b);
    }
    check_divide(&out, &second, a, b);
    const size_t count = out.values.count;
    check_select(&out, fresh(clear_random(WIRES(1), count)), a, b);
}
