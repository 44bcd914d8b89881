/* The rules for the types of operands, and the messages that state them. */
#include "integer/types.h"

#include "integer/recipes.h"

tfhex_status tfx_check_integer(tfhex_type type, const char *name) {
    REQUIRE(type.encoding != TFHEX_UNTYPED, TFHEX_ERROR_ARGUMENT,
            "`%s` has no type; encrypt it with tfhex_integer_encrypt, or state one with tfhex_batch_set_type", name);
    REQUIRE(type.bits <= TFHEX_INTEGER_MAX_BITS, TFHEX_ERROR_ARGUMENT, "`%s` is %s, but integers have at most %d bits",
            name, tfx_name_type(type).text, TFHEX_INTEGER_MAX_BITS);
    return TFHEX_OK;
}

tfhex_status tfx_check_alike(tfhex_type a, const char *a_name, tfhex_type b, const char *b_name, const char *cast) {
    TRY(tfx_check_integer(a, a_name));
    TRY(tfx_check_integer(b, b_name));
    REQUIRE(type_equal(a, b), TFHEX_ERROR_ARGUMENT, "`%s` is %s and `%s` is %s; convert one with %s", a_name,
            tfx_name_type(a).text, b_name, tfx_name_type(b).text, cast);
    return TFHEX_OK;
}

tfhex_status tfx_operation_type(tfhex_type *result, tfhex_operation operation, tfhex_type a, const tfhex_type *b,
                                bool either_public, const char *cast) {
    REQUIRE((unsigned)operation <= TFHEX_UNBOUNDED_SHIFT_RIGHT, TFHEX_ERROR_ARGUMENT,
            "there is no operation %d; use a tfhex_operation", (int)operation);
    *result = is_comparison(operation) ? TFX_TRUTH : a;
    TRY(tfx_check_integer(a, "a"));
    if (is_unary(operation)) {
        REQUIRE(!b, TFHEX_ERROR_ARGUMENT, "this operation takes one operand; give no `b`");
        return TFHEX_OK;
    }
    REQUIRE_GIVEN(b);
    const bool any_type = is_shift(operation) || (is_comparison(operation) && either_public);
    return any_type ? tfx_check_integer(*b, "b") : tfx_check_alike(a, "a", *b, "b", cast);
}

tfhex_status tfx_check_overflowing(tfhex_operation operation) {
    REQUIRE((unsigned)operation <= TFHEX_MULTIPLY || operation == TFHEX_NEGATE || operation == TFHEX_ABS,
            TFHEX_ERROR_ARGUMENT,
            "only TFHEX_ADD, TFHEX_SUBTRACT, TFHEX_MULTIPLY, TFHEX_NEGATE and TFHEX_ABS have an overflow flag");
    return TFHEX_OK;
}

tfhex_status tfx_check_select(tfhex_type condition, tfhex_type if_true, tfhex_type if_false, const char *cast) {
    TRY(tfx_check_alike(if_true, "if_true", if_false, "if_false", cast));
    TRY(tfx_check_integer(condition, "condition"));
    REQUIRE(type_equal(condition, TFX_TRUTH), TFHEX_ERROR_ARGUMENT,
            "`condition` is %s, but must be 1 wire; make it with a comparison", tfx_name_type(condition).text);
    return TFHEX_OK;
}
