/*
 * The gadget product of product.h, written plainly: decompose, transform the digits, sum their products with the key's
 * spectra, and transform each limb of each output polynomial back.
 */
#include "math/product.h"

void tfx_limbs_forward(tfx_fft fft, tfx_limbs limbs, double *spectra, const uint64_t *polys, size_t count) {
    const double scale = 2 / (double)fft.size;
    for (size_t poly = 0; poly < count; poly++)
        for (unsigned limb = 0; limb < limbs.count; limb++, spectra += fft.size) {
            for (size_t j = 0; j < fft.size; j++)
                spectra[j] = scale * limb_split(limbs, polys[poly * fft.size + j], limb);
            /* Rounding in the key's transform would be a third of an approximate product's error. */
            (limbs.count == 1 ? tfx_fft_forward_precisely : tfx_fft_forward)(fft, spectra);
        }
}

void tfx_limb_inverse_add(tfx_fft fft, tfx_limbs limbs, uint64_t *poly, double *spectrum, unsigned limb) {
    tfx_fft_inverse(fft, spectrum);
    for (size_t j = 0; j < fft.size; j++)
        poly[j] += limb_join(limbs, spectrum[j], limb);
}

static void gadget_decompose(tfx_product_shape shape, double *digits, const uint64_t *in, size_t power,
                             const uint64_t *base) {
    const size_t width = shape.polys * shape.size;
    for (size_t first = 0; first < width; first += shape.size)
        for (size_t j = 0; j < shape.size; j++) {
            const uint64_t word = rotated_coefficient(in + first, shape.size, power, j) - (base ? base[first + j] : 0);
            int64_t state = gadget_round(shape.gadget, word);
            for (size_t slot = 0; slot < shape.gadget.levels; slot++)
                digits[slot * width + first + j] = (double)gadget_next_digit(shape.gadget, &state);
        }
}

void tfx_gadget_product(tfx_fft fft, tfx_product_shape shape, uint64_t *out, const uint64_t *in, size_t power,
                        const uint64_t *base, const double *key, double *scratch) {
    const size_t size = shape.size, terms = product_terms(shape);
    double *digits = scratch, *sum = scratch + terms * size;
    gadget_decompose(shape, digits, in, power, base);
    for (size_t term = 0; term < terms; term++)
        tfx_fft_forward(fft, digits + term * size);

    if (!base)
        memset(out, 0, shape.polys * size * sizeof *out);
    else if (base != out)
        memcpy(out, base, shape.polys * size * sizeof *out);
    for (size_t poly = 0; poly < shape.polys; poly++)
        for (unsigned limb = 0; limb < shape.limbs.count; limb++) {
            memset(sum, 0, size * sizeof *sum);
            for (size_t term = 0; term < terms; term++)
                tfx_fft_multiply_add(fft, sum, digits + term * size,
                                     key + ((term * shape.polys + poly) * shape.limbs.count + limb) * size);
            tfx_limb_inverse_add(fft, shape.limbs, out + poly * size, sum, limb);
        }
}
