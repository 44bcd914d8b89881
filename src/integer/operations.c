/* The public operations on integers: their arguments, and the types of their results. */
#include "integer/recipes.h"
#include "objects/type.h"
#include "ops/arithmetic.h"

static const tfhex_type TRUTH = {TFHEX_WIRES, 1};

tfhex_status tfhex_integer_trivial(tfhex_stream *stream, tfhex_batch *out, tfhex_type type, const uint64_t *words,
                                   size_t count) {
    REQUIRE_GIVEN(stream);
    REQUIRE_ARRAY(words, count);
    const tfhex_params *params = &stream->context->owner.params;
    size_t rows = 0;
    uint64_t *digits = NULL;
    TRY(tfx_count_digits(&rows, params, type, count));
    TRY(TAKE_SCRATCH(&stream->operands[1], digits, rows));
    REQUIRE(tfx_split_values(digits, params, type, words, count), TFHEX_ERROR_RANGE,
            "a clear value lies outside the range of %s; reduce it, or use a wider type", tfx_name_type(type).text);
    TRY(tfx_set_constants(stream, out, digits, rows));
    out->type = type;
    return TFHEX_OK;
}

static tfhex_status check_alike(tfx_input a, tfx_input b) {
    TRY(tfx_check_operand(a.batch, a.name));
    TRY(tfx_check_operand(b.batch, b.name));
    REQUIRE(type_equal(a.batch->type, b.batch->type), TFHEX_ERROR_ARGUMENT,
            "`%s` is %s and `%s` is %s; convert one with tfhex_integer_cast", a.name, tfx_name_type(a.batch->type).text,
            b.name, tfx_name_type(b.batch->type).text);
    return TFHEX_OK;
}

/* Runs a recipe for an operation on a and b. `second` is null unless the recipe has two results. */
static tfhex_status run(tfhex_stream *stream, void (*recipe)(tfx_builder *), tfhex_batch *out, const tfx_output *second,
                        tfhex_operation op, const tfhex_batch *a, const tfhex_batch *b) {
    REQUIRE((unsigned)op <= TFHEX_BIT_NOT, TFHEX_ERROR_ARGUMENT, "there is no operation %d; use a tfhex_operation",
            (int)op);
    const bool unary = op == TFHEX_NEGATE || op == TFHEX_BIT_NOT;
    const tfx_integer_task task = {
        .recipe = recipe,
        .operation = op,
        .operand_count = unary ? 1 : 2,
        .result_count = second ? 2 : 1,
        .operands = {{.batch = a, .name = "a"}, {.batch = b, .name = "b"}},
        .results = {{out, is_comparison(op) ? TRUTH : tfhex_batch_type(a)}, second ? *second : (tfx_output){0}}};
    REQUIRE(!unary || !b, TFHEX_ERROR_ARGUMENT, "this operation takes one operand; give no `b`");
    if (!unary && !is_shift(op))
        TRY(check_alike(task.operands[0], task.operands[1]));
    return tfx_integer_task_run(stream, task);
}

tfhex_status tfhex_integer_apply(tfhex_stream *stream, tfhex_batch *out, tfhex_operation operation,
                                 const tfhex_batch *a, const tfhex_batch *b) {
    return run(stream, tfx_recipe_apply, out, NULL, operation, a, b);
}

tfhex_status tfhex_integer_apply_plain(tfhex_stream *stream, tfhex_batch *out, tfhex_operation operation,
                                       const tfhex_batch *a, const uint64_t *b, size_t count) {
    REQUIRE_GIVEN(stream);
    TRY(tfx_check_operand(a, "a"));
    TRY(tfhex_integer_trivial(stream, stream->temporary, a->type, b, count));
    return tfhex_integer_apply(stream, out, operation, a, stream->temporary);
}

tfhex_status tfhex_integer_overflowing(tfhex_stream *stream, tfhex_batch *out, tfhex_batch *overflow,
                                       tfhex_operation operation, const tfhex_batch *a, const tfhex_batch *b) {
    REQUIRE(operation == TFHEX_ADD || operation == TFHEX_SUBTRACT || operation == TFHEX_NEGATE, TFHEX_ERROR_ARGUMENT,
            "only TFHEX_ADD, TFHEX_SUBTRACT and TFHEX_NEGATE have an overflow flag; for a product, cast to twice the "
            "width");
    return run(stream, tfx_recipe_overflowing, out, &(tfx_output){overflow, TRUTH}, operation, a, b);
}

tfhex_status tfhex_integer_divide(tfhex_stream *stream, tfhex_batch *quotient, tfhex_batch *remainder,
                                  const tfhex_batch *a, const tfhex_batch *b) {
    return run(stream, tfx_recipe_divide, quotient, &(tfx_output){remainder, tfhex_batch_type(a)}, TFHEX_DIVIDE, a, b);
}

tfhex_status tfhex_integer_select(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *condition,
                                  const tfhex_batch *if_true, const tfhex_batch *if_false) {
    const tfx_integer_task task = {.recipe = tfx_recipe_select,
                                   .operand_count = 3,
                                   .result_count = 1,
                                   .operands = {{.batch = if_true, .name = "if_true"},
                                                {.batch = if_false, .name = "if_false"},
                                                {.batch = condition, .name = "condition"}},
                                   .results = {{out, tfhex_batch_type(if_true)}}};
    TRY(check_alike(task.operands[0], task.operands[1]));
    TRY(tfx_check_operand(condition, "condition"));
    REQUIRE(type_equal(condition->type, TRUTH), TFHEX_ERROR_ARGUMENT,
            "`condition` is %s, but must be 1 wire; make it with a comparison", tfx_name_type(condition->type).text);
    return tfx_integer_task_run(stream, task);
}

static tfx_integer_task unary_task(void (*recipe)(tfx_builder *), tfhex_batch *out, const tfhex_batch *in,
                                   tfhex_type type) {
    return (tfx_integer_task){.recipe = recipe,
                              .operand_count = 1,
                              .result_count = 1,
                              .operands = {{.batch = in, .name = "in"}},
                              .results = {{out, type}}};
}

tfhex_status tfhex_integer_cast(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in, tfhex_type type) {
    REQUIRE_GIVEN(stream);
    TRY(tfhex_type_rows(&(size_t){0}, &stream->context->owner.params, type));
    REQUIRE(type.bits <= TFHEX_INTEGER_MAX_BITS, TFHEX_ERROR_ARGUMENT,
            "`type` is %s, but integers have at most %d bits", tfx_name_type(type).text, TFHEX_INTEGER_MAX_BITS);
    return tfx_integer_task_run(stream, unary_task(tfx_recipe_cast, out, in, type));
}

tfhex_status tfhex_integer_sum(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *in) {
    tfx_integer_task task = unary_task(tfx_recipe_sum, out, in, tfhex_batch_type(in));
    task.whole = true;
    return tfx_integer_task_run(stream, task);
}
