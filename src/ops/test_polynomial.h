/*
 * The test polynomial of a lookup, and the blind rotation that reads it.
 *
 * The polynomial is the body of a trivial GLWE row. Its N coefficients make one *box* of N / space equal words for each
 * value of the input's message space. A row that holds x has a phase of x boxes plus noise, so after multiplying by
 * X^-(phase + half a box), coefficient 0 comes from box x as long as the noise is under half a box. Values past the
 * space wrap around X^N = -1, and give the negated word.
 *
 * Two refinements make use of a range that does not fill the space:
 *
 * - An entry may span several boxes, if the input only takes every so many values. It then bears that much more noise.
 * - Several functions may lie side by side. One rotation serves them all, and each is extracted at its own coefficient.
 *
 * TFHE-rs stores the same polynomial rotated back by half a box. Here the blind rotation adds that half, which gives
 * the same words and leaves every stored coefficient an entry, so an encrypted table is an ordinary GLWE row.
 */
#ifndef TFX_OPS_TEST_POLYNOMIAL_H
#define TFX_OPS_TEST_POLYNOMIAL_H

#include "backend/map.h"

/* Where a table's entries lie. Entry i of function f fills the `span` boxes from f * pitch + i * span on. */
typedef struct tfx_layout {
    size_t space; /* the number of boxes, or 0 for a GLWE row that is no table */
    size_t functions, pitch, span;
} tfx_layout;

/* Sets one entry to `word`. `boxes` has a word for each box. */
static inline void layout_put(tfx_layout layout, uint64_t *boxes, size_t function, size_t entry, uint64_t word) {
    for (size_t i = 0; i < layout.span; i++)
        boxes[function * layout.pitch + entry * layout.span + i] = word;
}

/* The words in a box. */
static inline size_t box_words(const tfhex_params *params, size_t space) {
    return space ? params->polynomial_size / space : 0;
}

/* The rotation that reads each function at the middle of an entry. The caller fills in its two pointers. */
static inline tfx_rotation layout_rotation(const tfhex_params *params, tfx_layout layout) {
    const size_t box = box_words(params, layout.space);
    return (tfx_rotation){.shift = (uint32_t)(layout.span * box / 2),
                          .samples = (uint32_t)layout.functions,
                          .stride = (uint32_t)(layout.pitch * box)};
}

/* The sums that draw_table adds to a map: one for each box of the body, and as many for each polynomial of the mask. */
static inline size_t table_sums(const tfhex_params *params, size_t space) {
    return (params->glwe_dimension + 1) * space;
}

/*
 * Adds to `map` the sums that write the GLWE row at `glwe` from `boxes`. They are constants with no addends, for a map
 * whose rows are box_words wide and all body. A device can thus draw its tables from far fewer bytes than they take.
 */
static inline void draw_table(tfx_map *map, uint64_t *glwe, const tfhex_params *params, size_t space,
                              const uint64_t *boxes) {
    const size_t mask = table_sums(params, space) - space;
    for (size_t i = 0; i < mask + space; i++)
        (void)map_sum(map, glwe + i * box_words(params, space), i < mask ? 0 : boxes[i - mask], 0);
}

#endif
