/* The public operations on integers: their arguments, and the types of their results. */
#include "eager/task.h"
#include "integer/recipes.h"
#include "integer/types.h"
#include "ops/arithmetic.h"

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

/* Whether every row is trivial, as those of tfhex_integer_trivial are. */
static bool is_public(const tfhex_batch *batch) {
    for (size_t row = 0; row < batch->rows; row++)
        if (batch->bounds[row].noise > 0 || batch->bounds[row].min != batch->bounds[row].max)
            return false;
    return batch->rows > 0;
}

/* Runs a recipe for an operation on a and b. `second` is null unless the recipe has two results. */
static tfhex_status run(tfhex_stream *stream, void (*recipe)(tfx_builder *), tfhex_batch *out, const tfx_output *second,
                        tfhex_operation op, const tfhex_batch *a, const tfhex_batch *b) {
    tfhex_type type;
    REQUIRE_GIVEN(a);
    TRY(tfx_operation_type(&type, op, a->type, b ? &b->type : NULL, b && (is_public(a) || is_public(b)),
                           TFX_BATCH_CAST));
    const tfx_integer_task task = {.recipe = recipe,
                                   .operation = op,
                                   .operand_count = b ? 2 : 1,
                                   .result_count = second ? 2 : 1,
                                   .operands = {{.batch = a, .name = "a"}, {.batch = b, .name = "b"}},
                                   .results = {{out, type}, second ? *second : (tfx_output){0}}};
    return tfx_integer_task_run(stream, task);
}

tfhex_status tfhex_integer_apply(tfhex_stream *stream, tfhex_batch *out, tfhex_operation operation,
                                 const tfhex_batch *a, const tfhex_batch *b) {
    return run(stream, tfx_recipe_apply, out, NULL, operation, a, b);
}

tfhex_status tfhex_integer_overflowing(tfhex_stream *stream, tfhex_batch *out, tfhex_batch *overflow,
                                       tfhex_operation operation, const tfhex_batch *a, const tfhex_batch *b) {
    TRY(tfx_check_overflowing(operation));
    return run(stream, tfx_recipe_overflowing, out, &(tfx_output){overflow, TFX_TRUTH}, operation, a, b);
}

tfhex_status tfhex_integer_divide(tfhex_stream *stream, tfhex_batch *quotient, tfhex_batch *remainder,
                                  const tfhex_batch *a, const tfhex_batch *b) {
    return run(stream, tfx_recipe_divide, quotient, &(tfx_output){remainder, tfhex_batch_type(a)}, TFHEX_DIVIDE, a, b);
}

tfhex_status tfhex_integer_multiply_divide(tfhex_stream *stream, tfhex_batch *out, const tfhex_batch *a,
                                           const tfhex_batch *b, const tfhex_batch *c) {
    REQUIRE_GIVEN(a);
    REQUIRE_GIVEN(b);
    REQUIRE_GIVEN(c);
    TRY(tfx_check_alike(a->type, "a", b->type, "b", TFX_BATCH_CAST));
    TRY(tfx_check_alike(a->type, "a", c->type, "c", TFX_BATCH_CAST));
    const tfx_integer_task task = {
        .recipe = tfx_recipe_multiply_divide,
        .operand_count = 3,
        .result_count = 1,
        .operands = {{.batch = a, .name = "a"}, {.batch = b, .name = "b"}, {.batch = c, .name = "c"}},
        .results = {{out, a->type}}};
    return tfx_integer_task_run(stream, task);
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
    REQUIRE_GIVEN(if_true);
    REQUIRE_GIVEN(if_false);
    REQUIRE_GIVEN(condition);
    TRY(tfx_check_select(condition->type, if_true->type, if_false->type, TFX_BATCH_CAST));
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
