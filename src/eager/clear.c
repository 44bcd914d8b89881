/*
 * Operations with a clear operand. It becomes a trivial batch, whose digits the graph folds.
 *
 * Its values are first brought to the type of the other operand. One that lies beyond that type is replaced by a short
 * one with the same effect: an amount is reduced as the shift would reduce it, and a value for a comparison becomes one
 * just past the same end of the type. Only then is the batch of a slightly wider, signed type.
 */
#include "eager/call.h"
#include "eager/task.h"
#include "integer/recipes.h"
#include "integer/types.h"

#include <stdlib.h>

typedef struct clear_value {
    tfhex_type type;
    const uint64_t *words;
} clear_value;

static bool is_negative(clear_value x) {
    return x.type.encoding == TFHEX_SIGNED && x.words[type_words(x.type) - 1] >> 63;
}

/* Word i of the value, which is extended without end. */
static uint64_t word_of(clear_value x, size_t i) {
    return i < type_words(x.type) ? x.words[i] : 0 - (uint64_t)is_negative(x);
}

static bool lies_within(clear_value x, tfhex_type type) {
    const size_t bits = type.bits - (type.encoding == TFHEX_SIGNED);
    const uint64_t fill = 0 - (uint64_t)(type.encoding == TFHEX_SIGNED && is_negative(x));
    uint64_t stray = (word_of(x, bits / 64) ^ fill) >> bits % 64;
    for (size_t i = bits / 64 + 1; i < type_words(x.type); i++)
        stray |= x.words[i] ^ fill;
    return !stray;
}

static uint64_t modulo(clear_value x, uint32_t modulus) {
    uint64_t rest = 0;
    for (size_t i = type_words(x.type); i-- > 0;)
        rest = ((rest << 32 | x.words[i] >> 32) % modulus << 32 | (uint32_t)x.words[i]) % modulus;
    return rest;
}

/* The clear operand of one call. */
typedef struct clear_operand {
    tfhex_operation operation;
    tfhex_type given, wanted; /* the type that the values have, and the one that they should lie within */
    const uint64_t *words;
    size_t values;
} clear_operand;

static clear_value value_of(clear_operand clear, size_t i) {
    return (clear_value){clear.given, clear.words + i * type_words(clear.given)};
}

/* Checks each value, and gives the type of a batch that can stand for them all. */
static tfhex_status choose_type(tfhex_type *type, clear_operand clear, const tfhex_params *params) {
    *type = clear.wanted;
    for (size_t i = 0; i < clear.values; i++) {
        const clear_value x = value_of(clear, i);
        REQUIRE(!tfx_stray_bits(x.type, x.words), TFHEX_ERROR_RANGE,
                "a clear value lies outside the range of %s; reduce it, or use a wider type",
                tfx_name_type(x.type).text);
        if (lies_within(x, clear.wanted) || (is_shift(clear.operation) && !is_negative(x)))
            continue;
        REQUIRE(is_comparison(clear.operation), TFHEX_ERROR_RANGE,
                "a clear value lies outside the range of %s; reduce it, or use a wider type",
                tfx_name_type(clear.wanted).text);
        type->encoding = TFHEX_SIGNED;
        const unsigned digit_bits = tfx_digit_bits(params, *type);
        type->bits = (uint32_t)divide_up(clear.wanted.bits + 2, digit_bits) * digit_bits;
    }
    return TFHEX_OK;
}

/* Writes the value, or what stands for it, as one of `type`. The words start as zeros. */
static void convert(uint64_t *words, tfhex_type type, clear_operand clear, clear_value x) {
    const uint32_t width = clear.wanted.bits;
    if (lies_within(x, clear.wanted)) {
        for (size_t i = 0; i < type_words(type); i++)
            words[i] = word_of(x, i);
    } else if (is_comparison(clear.operation)) { /* 2^width, or its complement */
        words[width / 64] = UINT64_C(1) << width % 64;
        for (size_t i = 0; is_negative(x) && i < type_words(type); i++)
            words[i] = ~words[i];
    } else { /* a value beyond a type is at least its width */
        words[0] = is_unbounded(clear.operation) ? width : modulo(x, width);
        if (tfx_stray_bits(type, words)) /* it has the sign bit of a tiny type, and is read as unsigned */
            words[0] |= UINT64_MAX << width;
    }
}

/* Makes the stream's temporary batch stand for the values. */
static tfhex_status upload(tfhex_stream *stream, clear_operand clear) {
    tfhex_type type;
    uint64_t *words = NULL;
    TRY(choose_type(&type, clear, tfhex_context_params(stream->context)));
    const size_t each = type_words(type), count = size_product(clear.values, each);
    TRY(ALLOCATE(words, count));
    for (size_t i = 0; i < clear.values; i++)
        convert(words + i * each, type, clear, value_of(clear, i));
    const tfhex_status status = tfhex_integer_trivial(stream, stream->temporary, type, words, count);
    free(words);
    return status;
}

/* Clear values need no whole number of digits, so their type is checked as one of wires would be. */
static tfhex_status count_values(size_t *values, const tfhex_params *params, tfhex_type type, size_t count) {
    const bool is_integer = type.encoding == TFHEX_UNSIGNED || type.encoding == TFHEX_SIGNED;
    TRY(tfhex_type_rows(&(size_t){0}, params, is_integer ? (tfhex_type){TFHEX_WIRES, type.bits} : type));
    REQUIRE(count % type_words(type) == 0, TFHEX_ERROR_ARGUMENT,
            "a value of %s takes %zu words, and %zu is not a multiple of that", tfx_name_type(type).text,
            type_words(type), count);
    *values = count / type_words(type);
    return TFHEX_OK;
}

tfhex_status tfhex_integer_apply_clear(tfhex_stream *stream, tfhex_batch *out, tfhex_batch *overflow,
                                       tfhex_operation operation, const tfhex_batch *in, int clear_first,
                                       tfhex_type type, const uint64_t *words, size_t count) {
    REQUIRE_GIVEN(stream);
    REQUIRE_ARRAY(words, count);
    TRY(tfx_check_operand(in, "in"));
    TRY(tfx_check_context(in->context, "an input batch", stream->context));
    const tfhex_params *params = tfhex_context_params(stream->context);
    clear_operand clear = {operation, type, clear_first && is_shift(operation) ? type : in->type, .words = words};
    tfx_output results[] = {{.batch = out}, {overflow, TFX_TRUTH}};
    TRY(count_values(&clear.values, params, type, count));
    TRY(tfx_operation_type(&results[0].type, operation, clear.wanted, &in->type, false, TFX_BATCH_CAST));
    if (overflow)
        TRY(tfx_check_overflowing(operation));
    TRY(upload(stream, clear));

    tfx_input operands[2];
    operands[!clear_first] = (tfx_input){stream->temporary, .name = "the clear operand"};
    operands[!!clear_first] = (tfx_input){in, .name = "the encrypted operand"};
    for (size_t i = 0; i < 2; i++)
        TRY(tfhex_type_rows(&operands[i].rows, params, operands[i].batch->type));
    return tfx_eager_run(stream,
                         (tfx_eager_call){TFX_NODE_RECIPE, operation,
                                          overflow ? tfx_recipe_overflowing : tfx_recipe_apply, .operands = operands,
                                          .results = results, .operand_count = 2, .result_count = overflow ? 2 : 1});
}

tfhex_status tfhex_integer_apply_plain(tfhex_stream *stream, tfhex_batch *out, tfhex_operation operation,
                                       const tfhex_batch *a, const uint64_t *b, size_t count) {
    REQUIRE_ARRAY(b, count);
    TRY(tfx_check_operand(a, "a"));
    const tfhex_type whole_words = {a->type.encoding == TFHEX_SIGNED ? TFHEX_SIGNED : TFHEX_UNSIGNED,
                                    64 * (uint32_t)type_words(a->type)};
    return tfhex_integer_apply_clear(stream, out, NULL, operation, a, 0,
                                     is_comparison(operation) || is_shift(operation) ? whole_words : a->type, b, count);
}
