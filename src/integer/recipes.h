/* What each public operation makes of its operands. A recipe reads the builder's `operands`, and sets its `results`. */
#ifndef TFX_INTEGER_RECIPES_H
#define TFX_INTEGER_RECIPES_H

#include "integer/builder.h"

/* One for each public call of the same name. */
void tfx_recipe_apply(tfx_builder *builder);
void tfx_recipe_overflowing(tfx_builder *builder);
void tfx_recipe_divide(tfx_builder *builder);
void tfx_recipe_select(tfx_builder *builder); /* the condition is the last operand */
void tfx_recipe_cast(tfx_builder *builder);

static inline bool is_comparison(tfhex_operation op) { return op >= TFHEX_EQUAL && op <= TFHEX_GREATER_EQUAL; }

static inline bool is_shift(tfhex_operation op) { return op >= TFHEX_SHIFT_LEFT && op <= TFHEX_ROTATE_RIGHT; }

#endif
