/* What each public operation makes of its operands. A recipe reads the builder's `operands`, and sets its `results`. */
#ifndef TFX_INTEGER_RECIPES_H
#define TFX_INTEGER_RECIPES_H

#include "integer/builder.h"

/* One for each public call of the same name. */
void tfx_recipe_apply(tfx_builder *builder);
void tfx_recipe_overflowing(tfx_builder *builder);
void tfx_recipe_divide(tfx_builder *builder);
void tfx_recipe_multiply_divide(tfx_builder *builder);
void tfx_recipe_select(tfx_builder *builder); /* the condition is the last operand */
void tfx_recipe_cast(tfx_builder *builder);

/*
 * One chunk of tfhex_integer_find. The operands are its flags, which say where the value is, the number of flags before
 * the first that was set so far, and whether one was. The results are those two again. At the end of the search, the
 * number takes the type of the result, whose digits are alike, and has every bit set if no flag was.
 */
void tfx_recipe_search(tfx_builder *builder);
void tfx_recipe_end_search(tfx_builder *builder);

static inline bool is_unary(tfhex_operation op) { return op >= TFHEX_NEGATE && op <= TFHEX_REVERSE_BITS; }

static inline bool is_comparison(tfhex_operation op) { return op >= TFHEX_EQUAL && op <= TFHEX_GREATER_EQUAL; }

static inline bool is_unbounded(tfhex_operation op) {
    return op == TFHEX_UNBOUNDED_SHIFT_LEFT || op == TFHEX_UNBOUNDED_SHIFT_RIGHT;
}

/* Whether the right operand is an amount to shift or rotate by. */
static inline bool is_shift(tfhex_operation op) {
    return (op >= TFHEX_SHIFT_LEFT && op <= TFHEX_ROTATE_RIGHT) || is_unbounded(op);
}

#endif
