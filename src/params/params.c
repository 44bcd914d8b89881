/* A parameter set's name and dimensions, and the sizes of rows that follow from them. */
#include "params/params.h"

#include "base/memory.h"

#include <stdlib.h>

void tfhex_params_free(tfhex_params *params) { free(params); }

const char *tfhex_params_name(const tfhex_params *params) { return params ? params->name : ""; }

uint64_t tfhex_params_space(const tfhex_params *params) { return params ? message_space(params) : 0; }

size_t tfhex_params_polynomial_size(const tfhex_params *params) { return params ? params->polynomial_size : 0; }

size_t tfhex_params_row_words(const tfhex_params *params, tfhex_kind kind) {
    if (!params)
        return 0;
    switch (kind) {
    case TFHEX_LWE:
        return large_dimension(params) + 1;
    case TFHEX_LWE_SMALL:
    case TFHEX_LWE_SWITCHED:
        return (size_t)params->lwe_dimension + 1;
    case TFHEX_GLWE:
        return large_dimension(params) + params->polynomial_size;
    case TFHEX_GGSW:
        return product_key_polys(external_product_shape(params, false)) * params->polynomial_size;
    case TFHEX_POLYNOMIAL:
        return params->polynomial_size;
    case TFHEX_COMPACT:
    case TFHEX_PACKED:
        break;
    }
    return 0;
}

tfx_row_layout tfx_layout_of(const tfhex_params *params, tfhex_kind kind, size_t rows) {
    const tfhex_kind inner = kind == TFHEX_GGSW ? TFHEX_GLWE : kind;
    const size_t per_row = kind == TFHEX_GGSW ? (size_t)params->bootstrap.levels * (params->glwe_dimension + 1) : 1;
    return (tfx_row_layout){size_product(rows, per_row), tfhex_params_row_words(params, inner),
                            row_values(params, inner)};
}

size_t tfx_layout_bytes(tfx_row_layout layout) { return size_product(layout.count, layout.width * sizeof(uint64_t)); }
