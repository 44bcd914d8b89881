/* From an operand's words to its digits, and through the end pass of their transforms. */
#ifndef TFX_BACKEND_CPU_VECTOR_DIGITS_H
#define TFX_BACKEND_CPU_VECTOR_DIGITS_H

#include "backend/cpu/vector/transform.h"

/* Coefficients j and up of X^power * poly. Those that wrap around are read from the negated copy after its end. */
INLINE words rotated(const uint64_t *poly, size_t size, size_t power, size_t j) {
    static const uint64_t signs[] = {0, UINT64_MAX};
    const uint64_t sign = signs[((j - power) & size) != 0];
    return (load(poly + ((j - power) & (size - 1))) ^ sign) - sign;
}

/* Rounding the result half up rounds `word` half to even, as bundle_input_word asks. */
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

/* The digits of math/gadget.h, of one polynomial. Each slot's go `stride` pairs after the last's. */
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
 * An approximate step may take digits from -B/2 to B/2 - 1: fields of the word, once half a digit is added to each.
 * They need no carries, so the end pass reads them straight from the accumulator. Their mean of -1/2 must be
 * negligible.
 */
INLINE bool digits_are_fields(tfx_product_shape shape) { return shape.limbs.count == 1 && shape.gadget.base_log >= 8; }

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

INLINE pair *spectrum_of(const tfx_step *step, const tfx_operand *row, size_t index) {
    return (pair *)(row->work + index * spectrum_doubles(step->shape));
}

/* Takes each term of the row as far as its tiles. */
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
