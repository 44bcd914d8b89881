/*
 * The gadget product of math/product.h on vectors:
 *
 *     out[c] = base[c] + IFFT(the sum over terms t of FFT(digits_t) * key[t][c])
 *
 * A *term* is one polynomial of digits, and a *sum* is one limb of one output polynomial. To touch memory as seldom as
 * possible, the product takes only three sweeps over its data:
 *
 * 1. Rotation, subtraction and decomposition feed the transform, which runs until its nodes are tiles (digits.h).
 * 2. Each tile is finished, multiplied by the key, and taken through the first stages back, while it is in the first
 *    level of cache. The key is stored in exactly this order (key.h), so it is read as one stream.
 * 3. The remaining passes back end in rounding to words, and adding them to the output.
 *
 * A multi-bit step forms each tile of its bundle just before the second sweep uses it. Multiplying by X^p is, at each
 * point of a spectrum, multiplying by the p-th power of that point, so the GGSWs never leave the Fourier domain.
 *
 * The rounding relies on math/limbs.h: an exact limb's sum is under 2^51 in magnitude and within 1/2 of an integer, and
 * an approximate limb's error counts as noise.
 *
 * In a batch of `4bit`, the transforms keep a little over half of a Zen 5's vector units busy. Their chains of
 * dependent operations are long, and the registers do not hold two at once.
 */
#ifndef TFX_BACKEND_CPU_VECTOR_PRODUCT_H
#define TFX_BACKEND_CPU_VECTOR_PRODUCT_H

#include "backend/cpu/vector/digits.h"

enum { BUNDLED_AT_ONCE = 4 }; /* spectra that share a monomial, with their sums in registers */

/* Where a row keeps the current tile of each term, and of its bundle. */
INLINE pair *term_tiles(const tfx_step *step, const tfx_operand *row) {
    return spectrum_of(step, row, operand_spectra(step->shape));
}

INLINE pair *bundle_tile(const tfx_step *step, const tfx_operand *row) {
    return term_tiles(step, row) + product_terms(step->shape) * LANES;
}

/* The second sweep, for the tiles from `first` up to `end`. `key` points to their part of the key. */
static void multiply_tiles(tfx_step *step, const tfx_operand *row, size_t first, size_t end, const pair *key) {
    const tfx_transform transform = *step->transform;
    const size_t terms = product_terms(step->shape), sums = product_sums(step->shape);
    const size_t stride = spectrum_doubles(step->shape) / 2 / LANES;
    pair *spectra = (pair *)row->work + first * LANES, *factors = term_tiles(step, row);
    tfx_prefetch ahead = step->ahead;
    for (size_t tile = first; tile < end; tile++, spectra += LANES) {
        for (size_t term = 0; term < terms; term++) {
            tile_forward(&transform, tile, factors + term * LANES, 1, spectra + term * stride);
            prefetch(&ahead, LANES);
        }
        for (size_t sum = 0; sum < sums; sum++, key += terms * LANES) {
            pair v[LANES];
            UNROLLED for (size_t i = 0; i < LANES; i++) v[i] = times(factors[i], key[i]);
            for (size_t at = LANES; at < terms * LANES; at += LANES) {
                UNROLLED for (size_t i = 0; i < LANES; i++) v[i] = plus_product(v[i], factors[at + i], key[at + i]);
                prefetch(&ahead, LANES);
            }
            tile_inverse(&transform, tile, spectra + sum * stride, v);
            prefetch(&ahead, LANES);
        }
    }
    step->ahead = ahead;
}

/*
 * One pair of a row's bundle, for `count` of its spectra. Lane 0 is at the point z^exponent. A monomial's value there
 * is a product of two rounded roots, which is within the two ulps that math/limbs.h allows.
 * The first GGSW's power is 0.
 */
INLINE void bundle_pair(const tfx_step *step, const size_t *powers, pair *bundle, size_t count, size_t exponent,
                        const pair *key, tfx_prefetch *ahead) {
    const tfx_transform *transform = step->transform;
    const size_t spectra = key_spectra(step->shape);
    pair sums[BUNDLED_AT_ONCE];
    UNROLLED for (size_t i = 0; i < count; i++) sums[i] = key[i];
    prefetch(ahead, 2 * count);
    for (size_t z = 1; z < step->ggsws; z++) {
        const double *root = transform->roots + 2 * (powers[z] * exponent & (2 * transform->fft.size - 1));
        const pair lanes = ((const pair *)transform->lane_roots)[powers[z] % ((size_t)LANES * LANES)];
        const pair monomial = times(broadcast(root[0], root[1]), lanes);
        key += spectra;
        UNROLLED for (size_t i = 0; i < count; i++) sums[i] = plus_product(sums[i], monomial, key[i]);
        prefetch(ahead, 2 * count);
    }
    UNROLLED for (size_t i = 0; i < count; i++) bundle[i * LANES] = sums[i];
}

/*
 * Forms one tile of each row's bundle. All rows use a pair of the keys before the next is read, so it comes from memory
 * once.
 */
static void bundle_rows(tfx_step *step, const tfx_operand *rows, size_t count, size_t tile, const pair *key) {
    const size_t spectra = key_spectra(step->shape), tiles = tile_count(step->transform);
    const size_t reversed = bit_reverse(tile, floor_log2(tiles));
    tfx_prefetch ahead = step->ahead;
    for (size_t i = 0; i < LANES; i++, key += spectra * step->ggsws) {
        const size_t exponent = 1 + 4 * (reversed + bit_reverse(i, LANE_BITS) * LANES * tiles);
        for (const tfx_operand *row = rows; row < rows + count; row++) {
            pair *bundle = bundle_tile(step, row) + i;
            size_t s = 0;
            for (; s + BUNDLED_AT_ONCE <= spectra; s += BUNDLED_AT_ONCE)
                bundle_pair(step, row->powers, bundle + s * LANES, BUNDLED_AT_ONCE, exponent, key + s, &ahead);
            for (; s < spectra; s++)
                bundle_pair(step, row->powers, bundle + s * LANES, 1, exponent, key + s, &ahead);
        }
    }
    step->ahead = ahead;
}

/*
 * limb_join, lane by lane: what a limb's sum adds to the words. An approximate sum counts modulo 1. Taking away its
 * nearest integer and adding 3 gives a double from 2 to 4, whose low 51 bits are the fraction. The transform's own
 * error dwarfs the 13 bits that a word has below those.
 */
INLINE words join(reals value, bool approximate, unsigned position) {
    if (approximate)
        return (words)(value - ((value + ROUNDER) - (ROUNDER + 3))) << 13;
    return ((words)(value + ROUNDER) - ROUNDER_BITS) << position;
}

/* The last pass of the inverse transform, whose results are rounded and added to `poly`. */
INLINE void end_inverse_add(tfx_step *step, uint64_t *poly, const pair *spectrum, bool approximate, unsigned position) {
    const tfx_fft fft = step->transform->fft;
    const twist w = twist_of(step->transform, 1, TFX_END_STAGES);
    const size_t stride = pair_count(step->transform) / END_PAIRS;
    tfx_prefetch ahead = step->ahead;
    for (size_t first = 0; first < stride; first++) {
        pair v[END_PAIRS];
        UNROLLED for (size_t i = 0; i < END_PAIRS; i++) v[i] = spectrum[first + i * stride];
        butterflies(v, w.by, TFX_END_STAGES, false);
        UNROLLED for (size_t i = 0; i < END_PAIRS; i++) {
            uint64_t *low = poly + (first + i * stride) * LANES, *high = low + fft.size / 2;
            store(low, load(low) + join(v[i].re, approximate, position));
            store(high, load(high) + join(v[i].im, approximate, position));
        }
        prefetch(&ahead, END_PAIRS);
    }
    step->ahead = ahead;
}

/* The third sweep. */
static void sums_inverse(tfx_step *step, const tfx_operand *row) {
    const tfx_limbs limbs = step->shape.limbs;
    for (size_t poly = 0; poly < step->shape.polys; poly++) {
        uint64_t *out = row->out + poly * step->stride;
        if (!row->base)
            memset(out, 0, step->shape.size * sizeof *out);
        else if (row->base != row->out)
            memcpy(out, row->base + poly * step->stride, step->shape.size * sizeof *out);
        for (unsigned limb = 0; limb < limbs.count; limb++) {
            pair *spectrum = spectrum_of(step, row, poly * limbs.count + limb);
            middle_inverse(step->transform, spectrum, &step->ahead);
            if (limb_is_approximate(limbs, limb))
                end_inverse_add(step, out, spectrum, true, 0);
            else
                end_inverse_add(step, out, spectrum, false, limb_position(limbs, limb));
        }
    }
}

static void multiply_row(tfx_step *step, const tfx_operand *row) {
    terms_forward(step, row);
    multiply_tiles(step, row, 0, tile_count(step->transform), (const pair *)step->key);
    sums_inverse(step, row);
}

static void multiply_by_bundles(tfx_step *step, const tfx_operand *rows, size_t count) {
    const size_t tile_pairs = key_spectra(step->shape) * step->ggsws * LANES;
    for (size_t row = 0; row < count; row++)
        terms_forward(step, rows + row);
    for (size_t tile = 0; tile < tile_count(step->transform); tile++) {
        bundle_rows(step, rows, count, tile, (const pair *)step->key + tile * tile_pairs);
        for (size_t row = 0; row < count; row++)
            multiply_tiles(step, rows + row, tile, tile + 1, bundle_tile(step, rows + row));
    }
    for (size_t row = 0; row < count; row++)
        sums_inverse(step, rows + row);
}

#endif
