/* What a recipe works on: typed numbers in a graph of rows. It sees no batch, so graphs and eager calls share it. */
#ifndef TFX_INTEGER_BUILDER_H
#define TFX_INTEGER_BUILDER_H

#include "integer/number.h"
#include "objects/type.h"
#include "tfhex/integer.h"

enum { TFX_MOST_OPERANDS = 3, TFX_MOST_RESULTS = 2 };

/* One element of one operation while its graph is built. `on` and `is_signed` follow the first operand's type. */
typedef struct tfx_builder {
    const tfhex_params *params;
    tfx_radix on;
    bool is_signed;
    bool in_bits; /* every number here has digits of one bit, whatever those of its type */
    tfhex_operation operation;
    tfhex_type operand_types[TFX_MOST_OPERANDS], result_types[TFX_MOST_RESULTS];
    tfx_number operands[TFX_MOST_OPERANDS], results[TFX_MOST_RESULTS]; /* in the digits of tfx_radix_for their types */
} tfx_builder;

/* The builder's graph and strategy, with the digits that a batch of this type holds. */
static inline tfx_radix stored_radix(const tfx_builder *builder, tfhex_type type) {
    tfx_radix on = builder->on;
    on.digit_bits = tfx_digit_bits(builder->params, type);
    on.base = INT64_C(1) << on.digit_bits;
    return on;
}

/* The builder's graph and strategy, with the digits in which it computes on `type`. */
static inline tfx_radix tfx_radix_for(const tfx_builder *builder, tfhex_type type) {
    return stored_radix(builder, builder->in_bits ? (tfhex_type){TFHEX_WIRES, type.bits} : type);
}

#endif
