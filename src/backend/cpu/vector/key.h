/*
 * Prepares a step's key: splits its words into limbs, transforms them, divides by N/2 for the inverse transform, and
 * stores the spectra in the order in which product.h reads them.
 *
 * That order is by tile, then sum, then term, then pair. The GGSWs of a multi-bit step go by tile, then pair, then
 * GGSW, then sum and term, since one monomial serves all the sums and terms of a GGSW.
 */
#ifndef TFX_BACKEND_CPU_VECTOR_KEY_H
#define TFX_BACKEND_CPU_VECTOR_KEY_H

#include "backend/cpu/vector/transform.h"

/* Where one spectrum lies in a key: its first pair, and the pairs from one to the next in a tile, and between tiles. */
typedef struct place {
    pair *first;
    size_t stride, tile_stride;
} place;

/*
 * limb_split, lane by lane, for keys of several limbs. An approximate limb may pass 2^51, so it is converted in halves.
 */
INLINE reals split(tfx_limbs limbs, words word, unsigned limb) {
    const unsigned bits = limb_is_approximate(limbs, limb) ? limbs.approximate_bits : limbs.bits;
    const uint64_t middle = UINT64_C(1) << (bits - 1);
    if (!limb_is_approximate(limbs, limb))
        return real_of_field(word + limbs.offset, limb_position(limbs, limb), 2 * middle - 1, (double)middle);
    const unsigned above = 64 - bits;
    const integers whole = (integers)(word << above) >> above;
    return real_of((words)(whole >> 32)) * 0x1p-32 + real_of((words)whole & UINT32_MAX) * 0x1p-64;
}

static void transform_limb(const tfx_step *step, place to, const uint64_t *poly, unsigned limb, pair *spectrum) {
    const tfx_transform transform = *step->transform;
    const tfx_limbs limbs = step->shape.limbs;
    const size_t points = transform.fft.size / 2;
    const double scale = 1 / (double)points;
    for (size_t j = 0; j < points; j += LANES)
        spectrum[j / LANES] =
            (pair){scale * split(limbs, load(poly + j), limb), scale * split(limbs, load(poly + points + j), limb)};
    tfx_prefetch idle = {(uintptr_t)spectrum, 0};
    end_forward(&transform, spectrum, &idle);
    middle_forward(&transform, spectrum, &idle);
    for (size_t tile = 0; tile < tile_count(&transform); tile++)
        tile_forward(&transform, tile, to.first + tile * to.tile_stride, to.stride, spectrum + tile * LANES);
}

/*
 * With one limb, the rounding of the key's own transform would push the noise above the model. So this takes the
 * transform in extended precision, and transposes its tiles afterwards.
 */
static void transform_precisely(const tfx_step *step, place to, const uint64_t *poly, double *spectrum) {
    const tfx_fft fft = step->transform->fft;
    tfx_limbs_forward(fft, step->shape.limbs, spectrum, poly, 1);
    const reals *re = (const reals *)spectrum, *im = re + pair_count(step->transform);
    for (size_t tile = 0; tile < tile_count(step->transform); tile++) {
        pair v[LANES];
        UNROLLED for (size_t i = 0; i < LANES; i++) v[i] = (pair){*re++, *im++};
        transpose(v);
        UNROLLED for (size_t i = 0; i < LANES; i++) to.first[tile * to.tile_stride + i * to.stride] = v[i];
    }
}

static void prepare_key(const tfx_step *step, double *key, const uint64_t *polys, double *work) {
    const tfx_product_shape shape = step->shape;
    const size_t terms = product_terms(shape), spectra = key_spectra(shape) * step->ggsws;
    for (size_t ggsw = 0; ggsw < step->ggsws; ggsw++)
        for (size_t poly = 0; poly < product_key_polys(shape); poly++, polys += shape.size)
            for (unsigned limb = 0; limb < shape.limbs.count; limb++) {
                const size_t index = (poly % shape.polys * shape.limbs.count + limb) * terms + poly / shape.polys;
                const place to =
                    step->ggsws > 1 ? (place){(pair *)key + ggsw * key_spectra(shape) + index, spectra, spectra * LANES}
                                    : (place){(pair *)key + index * LANES, 1, spectra * LANES};
                if (shape.limbs.count == 1)
                    transform_precisely(step, to, polys, work);
                else
                    transform_limb(step, to, polys, limb, (pair *)work);
            }
}

#endif
