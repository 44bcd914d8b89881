/*
 * The gadget product, which is behind every polynomial product in the library:
 *
 *     out[c] = base[c] + sum over slots t and polynomials r of digit_t(X^power * in[r] - base[r]) * key[t][r][c]
 *
 * With a GGSW as the key it is an external product (no base), a CMux (power 0), or a step of a blind rotation
 * (in = base). With one polynomial and key[t] = weight_t * b, it is the plain product by b.
 *
 * A multi-bit step is an external product whose key is a bundle: the sum of its GGSWs, each times a power of X.
 */
#ifndef TFX_MATH_PRODUCT_H
#define TFX_MATH_PRODUCT_H

#include "math/fft.h"
#include "math/gadget.h"
#include "math/limbs.h"

/* The dimensions of a gadget product, and how precisely it is computed. */
typedef struct tfx_product_shape {
    size_t size;  /* coefficients in a polynomial */
    size_t polys; /* polynomials in an operand: k + 1 for a GLWE row */
    tfx_gadget gadget;
    tfx_limbs limbs; /* how the key's words are split */
} tfx_product_shape;

/* The number of products that are summed for each output polynomial. */
TFX_INLINE size_t product_terms(tfx_product_shape shape) { return shape.gadget.levels * shape.polys; }

/* The polynomials of a key, in the order [slot][input polynomial][output polynomial]. */
TFX_INLINE size_t product_key_polys(tfx_product_shape shape) { return product_terms(shape) * shape.polys; }

/* A prepared key has a spectrum for each limb of each of its polynomials. */
TFX_INLINE size_t product_key_doubles(tfx_product_shape shape) {
    return product_key_polys(shape) * shape.limbs.count * shape.size;
}

/* The scratch space of tfx_gadget_product: a spectrum for each term, and one for their sum. */
TFX_INLINE size_t product_scratch_doubles(tfx_product_shape shape) { return (product_terms(shape) + 1) * shape.size; }

/*
 * What a multi-bit step decomposes in place of `word`. Its input is the last step's raw product. From an approximate
 * limb, that has only a few bits below the gadget's precision, so ties are common. Rounding them all up would give
 * every mask word the same bias, which the key's set bits add up.
 */
TFX_INLINE uint64_t bundle_input_word(tfx_product_shape shape, uint64_t word) {
    return shape.limbs.approximate_bits ? gadget_tie_to_even(shape.gadget, word) : word;
}

/*
 * The shape for a key that may be a bundle of `keys` others. If `exact` is set and no limbs are narrow enough, their
 * count is 0.
 */
static inline tfx_product_shape bundle_shape(size_t size, size_t polys, tfx_gadget gadget, size_t keys, bool exact) {
    tfx_product_shape shape = {size, polys, gadget, limbs_approximate()};
    if (exact)
        shape.limbs = limbs_exact_bundled(size, product_terms(shape), keys, gadget.base_log - 1);
    return shape;
}

/* The shape for a key that is no bundle. */
static inline tfx_product_shape product_shape(size_t size, size_t polys, tfx_gadget gadget, bool exact) {
    return bundle_shape(size, polys, gadget, 1, exact);
}

/* Transforms the limbs of `count` polynomials, and divides by N/2 so that the inverse transform need not. */
void tfx_limbs_forward(tfx_fft fft, tfx_limbs limbs, double *spectra, const uint64_t *polys, size_t count);

/* Transforms one limb of a product back, overwriting `spectrum`, and adds it to `poly`. */
void tfx_limb_inverse_add(tfx_fft fft, tfx_limbs limbs, uint64_t *poly, double *spectrum, unsigned limb);

/*
 * The product above, plainly, with a key from tfx_limbs_forward. `base` may be null, and `out` may be `in` or `base`.
 * It is the reference for kernels, and serves polynomials that are too small for vectors.
 */
void tfx_gadget_product(tfx_fft fft, tfx_product_shape shape, uint64_t *out, const uint64_t *in, size_t power,
                        const uint64_t *base, const double *key, double *scratch);

#endif
