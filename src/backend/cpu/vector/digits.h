/*
 * The first sweep of a gadget product: from an operand's words to the gadget digits of X^power in - base, and through
 * their transforms as far as the tiles.
 *
 * Digits are made in one of two ways. Those of math/gadget.h break ties as TFHE-rs does, which takes a carry from each
 * digit to the next, and a sweep of their own. A blind rotation with one approximate limb need not match any bytes, so
 * with a base of 2^8 or more it takes bit fields of the word plus a constant. These differ from the gadget's digits
 * only at ties, and feed the first pass straight from the accumulator.
 */
#ifndef TFX_BACKEND_CPU_VECTOR_DIGITS_H
#define TFX_BACKEND_CPU_VECTOR_DIGITS_H

#include "backend/cpu/vector/transform.h"

/*
 * A vector of the coefficients of X^power * poly, from j on. A load that runs past the polynomial's end finds the
 * negated copy of its first vector that terms_forward puts there.
 */
INLINE words rotated(const uint64_t *poly, size_t size, size_t power, size_t j) {
    static const uint64_t signs[] = {0, UINT64_MAX};
    const uint64_t sign = signs[((j - power) & size) != 0];
    return (load(poly + ((j - power) & (size - 1))) ^ sign) - sign;
}

/*
 * Lowers by 1 each word whose last kept bit is even, so that rounding it half up rounds the original half to even.
 * bundle_input_word says why.
 */
INLINE words tie_to_even(tfx_gadget gadget, words word) {
    const unsigned dropped = 64 - gadget.base_log * gadget.levels;
    return word - (~word >> dropped & (dropped > 0));
}

/* 1 where a > b, for numbers under 2^63. */
INLINE words exceeds(words a, uint64_t b) { return (b - a) >> 63; }

/* gadget_round and gadget_next_digit, lane by lane. */
INLINE words round_to_gadget(tfx_gadget gadget, words word) {
    const unsigned bits = gadget.base_log * gadget.levels;
    if (bits == 64)
        return word;
    const uint64_t modulus = UINT64_C(1) << bits;
    const words up = word >> (63 - bits) & 1, rounded = ((word >> (64 - bits)) + up) & (modulus - 1);
    return rounded - (exceeds(rounded + up, modulus / 2) << bits);
}

INLINE reals next_digit(tfx_gadget gadget, words *state) {
    const uint64_t base = UINT64_C(1) << gadget.base_log;
    const words digit = *state & (base - 1), rest = (words)((integers)*state >> gadget.base_log);
    const words carry = exceeds(digit + (rest >> (gadget.base_log - 1) & 1), base / 2);
    *state = rest + carry;
    return real_of(digit - (carry << gadget.base_log));
}

/*
 * Writes the gadget's own digits of one polynomial as the input of a transform, with the gadget levels `stride` pairs
 * apart.
 */
static void write_digits(const tfx_step *step, pair *spectra, size_t stride, const uint64_t *in, size_t power,
                         const uint64_t *base) {
    const tfx_gadget gadget = step->shape.gadget;
    const size_t size = step->shape.size;
    const bool to_even = step->ggsws > 1 && step->shape.limbs.approximate_bits;
    for (size_t j = 0; j < size / 2; j += LANES) {
        words state[2];
        UNROLLED for (size_t part = 0; part < 2; part++) {
            const size_t at = j + part * size / 2;
            const words word = rotated(in, size, power, at) - (base ? load(base + at) : (words){0});
            state[part] = round_to_gadget(gadget, to_even ? tie_to_even(gadget, word) : word);
        }
        for (size_t slot = 0; slot < gadget.levels; slot++)
            spectra[slot * stride + j / LANES] = (pair){next_digit(gadget, &state[0]), next_digit(gadget, &state[1])};
    }
}

/*
 * Whether digits may run from -B/2 to B/2 - 1, which makes them fields of the word once B/2 is added to each. Their
 * mean is then -1/2, which is negligible only beside a large base.
 */
INLINE bool digits_are_fields(tfx_product_shape shape) { return shape.limbs.count == 1 && shape.gadget.base_log >= 8; }

/*
 * Takes the digits of one gadget level, as fields, through the end pass. They are of X^power poly - poly in a classic
 * step, and of poly itself in a `bundled` one.
 */
INLINE void fields_forward(tfx_step *step, pair *spectrum, const uint64_t *poly, size_t power, unsigned slot,
                           bool bundled) {
    const tfx_fft fft = step->transform->fft;
    const tfx_gadget gadget = step->shape.gadget;
    const uint64_t base = UINT64_C(1) << gadget.base_log;
    const unsigned position = 64 - gadget.base_log * (gadget.levels - slot);
    uint64_t offset = gadget_weight(gadget, 0) / 2;
    for (unsigned below = 0; below <= slot; below++)
        offset += base / 2 * gadget_weight(gadget, below);

    const twist w = twist_of(step->transform, 1, TFX_END_STAGES);
    const size_t stride = pair_count(step->transform) / END_PAIRS;
    tfx_prefetch ahead = step->ahead;
    for (size_t first = 0; first < stride; first++) {
        pair v[END_PAIRS];
        UNROLLED for (size_t i = 0; i < END_PAIRS; i++) {
            reals parts[2];
            UNROLLED for (size_t part = 0; part < 2; part++) {
                const size_t j = (first + (part * END_PAIRS + i) * stride) * LANES;
                const words own = load(poly + j);
                const words word = bundled ? tie_to_even(gadget, own) : rotated(poly, fft.size, power, j) - own;
                parts[part] = real_of_field(word + offset, position, base - 1, (double)base / 2);
            }
            v[i] = (pair){parts[0], parts[1]};
        }
        butterflies(v, w.by, TFX_END_STAGES, true);
        UNROLLED for (size_t i = 0; i < END_PAIRS; i++) spectrum[first + i * stride] = v[i];
        prefetch(&ahead, END_PAIRS);
    }
    step->ahead = ahead;
}

/* Spectrum `index` of a row's work space. */
INLINE pair *spectrum_of(const tfx_step *step, const tfx_operand *row, size_t index) {
    return (pair *)(row->work + index * spectrum_doubles(step->shape));
}

/* Decomposes the row, and transforms each polynomial of digits as far as its tiles. */
static void terms_forward(tfx_step *step, const tfx_operand *row) {
    const tfx_product_shape shape = step->shape;
    const size_t power = step->ggsws > 1 ? 0 : *row->powers;
    for (size_t poly = 0; poly < shape.polys; poly++) {
        const size_t first = poly * step->stride;
        const uint64_t *in = row->in + first;
        if (power)
            store(row->out + first + shape.size, -load(in));
        if (!digits_are_fields(shape))
            write_digits(step, spectrum_of(step, row, poly), shape.polys * spectrum_doubles(shape) / 2 / LANES, in,
                         power, row->base ? row->base + first : NULL);
        for (unsigned slot = 0; slot < shape.gadget.levels; slot++) {
            pair *spectrum = spectrum_of(step, row, slot * shape.polys + poly);
            if (!digits_are_fields(shape))
                end_forward(step->transform, spectrum, &step->ahead);
            else if (step->ggsws > 1)
                fields_forward(step, spectrum, in, 0, slot, true);
            else
                fields_forward(step, spectrum, in, power, slot, false);
            middle_forward(step->transform, spectrum, &step->ahead);
        }
    }
}

#endif
