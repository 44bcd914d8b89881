/* Reductions of many numbers to one, other than their sum. */
#ifndef TFX_INTEGER_REDUCTIONS_H
#define TFX_INTEGER_REDUCTIONS_H

#include "integer/builder.h"
#include "tfhex/graph.h"

/* x with `count` digits, cut or extended by zeros. Each that weighs over half the budget is cleaned. */
tfx_number tfx_calm(const tfx_radix *on, tfx_number x, size_t count);

/* A recipe whose first operand has the digits of at least one number, end to end. It does not take TFHEX_REDUCE_SUM. */
void tfx_recipe_reduce(tfx_builder *builder, tfhex_reduction reduction);

#endif
