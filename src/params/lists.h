/*
 * Lists: ciphertexts in which many values share a mask. A public key encrypts compact ones, and a server packs results.
 *
 * The values that share one mask are a bin. Every bin has `size` values, but for the last. A list's words are the masks
 * of its bins, and then one body for each value. Value i of a compact bin is the LWE row (X^i * mask, body), as in
 * TFHE-rs. A packed bin is a GLWE row, with value i in coefficient i.
 */
#ifndef TFX_PARAMS_LISTS_H
#define TFX_PARAMS_LISTS_H

#include "base/memory.h"
#include "params/params.h"

enum { TFX_MAX_LIST_POLYS = 16 };

/* The shape of a list. */
typedef struct tfx_list {
    unsigned polys, size; /* of a mask. A compact one is one polynomial. */
    unsigned bits;        /* only this many top bits of each word are in use, a multiple of 8: 64 if compact */
    bool dedicated;       /* the secret is one of its own, as a packed list's always is, and not the large key */
} tfx_list;

/* The shape of what a public key of that dimension encrypts. */
static inline tfx_list compact_list(unsigned dimension, bool dedicated) {
    const tfx_list list = {1, dimension, 64, dedicated};
    return list;
}

/* The words of one mask, which are as many as the bits of the list's secret. */
TFX_INLINE size_t list_dimension(tfx_list list) { return (size_t)list.polys * list.size; }

/* The words of all masks in a list of `rows` values, or SIZE_MAX if that overflows. The bodies begin there. */
static inline size_t list_mask_words(tfx_list list, size_t rows) {
    return size_product(rows / list.size + (rows % list.size != 0), list_dimension(list));
}

/* The words of a whole list, or SIZE_MAX if that overflows. */
static inline size_t list_words(tfx_list list, size_t rows) { return size_sum(list_mask_words(list, rows), rows); }

/* Word i of the LWE row for one value of a compact list, whose bodies begin at word `masks`. */
TFX_INLINE uint64_t compact_word(tfx_list list, const uint64_t *words, size_t masks, size_t row, size_t i) {
    const size_t size = list.size;
    return i == size ? words[masks + row] : rotated_coefficient(words + row / size * size, size, row % size, i);
}

/*
 * Word i of a packed list whose bodies begin at word `masks`. `glwes` has a GLWE row for each of the `rows` values,
 * which holds it in its constant term. A bin is the sum of X^r times its row r, rounded to the list's bits.
 */
TFX_INLINE uint64_t packed_word(tfx_list list, const uint64_t *glwes, size_t rows, size_t masks, size_t i) {
    const size_t size = list.size, dimension = list_dimension(list);
    const size_t first = (i < masks ? i / dimension : (i - masks) / size) * size;
    const uint64_t *poly = glwes + first * (dimension + size) + (i < masks ? i % dimension / size * size : dimension);
    uint64_t sum = 0;
    for (size_t r = 0; r < smaller(size, rows - first); r++)
        sum += rotated_coefficient(poly + r * (dimension + size), size, r, i % size);
    return torus_round(sum, UINT64_C(1) << (64 - list.bits));
}

/* The dedicated public key of TFHE-rs, which is secure whatever the set. */
enum { TFX_DEDICATED_DIMENSION = 2048, TFX_DEDICATED_BOUND_LOG = 17 };

/*
 * Checks for figures that may come from a file. Each fails with TFHEX_ERROR_PARAMS.
 *
 * The first is for a list's shape, where `kind` is TFHEX_COMPACT or TFHEX_PACKED. The second is for the noise of rows
 * under the list's secret, which must be secure unless the set admits that it is not. The third is both, for a public
 * key.
 */
tfhex_status tfx_check_list(const tfhex_params *params, tfhex_kind kind, tfx_list list);
tfhex_status tfx_check_list_noise(const tfhex_params *params, tfx_list list, tfx_distribution noise);
tfhex_status tfx_check_public(const tfhex_params *params, tfx_list list, tfx_distribution noise);

#endif
