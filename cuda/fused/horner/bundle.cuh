// A bundle with real weights, at one frequency of the spectrum.
//
// A step covers three key bits, with mask words a_0, a_1 and a_2, and its bundle is the sum over their patterns p of
// X^(p . a) K_p. At the frequency z^e, X^a is exp(2 i phi) with phi = a e pi / 2N. For one key bit,
//
//     K_0 + exp(2 i phi) K_1  =  exp(i phi) cos(phi) [ (K_0 + K_1) + tan(phi) i (K_1 - K_0) ].
//
// Doing that once for each bit turns the eight GGSWs into a term T_S for each subset S of the bits, and gives
//
//     bundle  =  X^((a_0 + a_1 + a_2) / 2)  cos(phi_0) cos(phi_1) cos(phi_2)  sum over S of T_S prod(i in S)
//     tan(phi_i).
//
// Horner's rule makes that sum with seven real multiples of a complex number, half the work of complex weights.
//
// Exactly one pattern is the key's, so the GGSWs sum to an encryption of 1. Pattern 0 is therefore taken to be the
// gadget less the others. The empty subset's term is then the gadget, which is never loaded. The price is more key
// noise, which tfx_horner_variance counts.
//
// The whole part of the power of X in front is public, so the kernel applies those of all steps to the table at the
// start. If the sum is odd, a half remains, which is exp(i pi e / 2N).
#ifndef TFX_CUDA_FUSED_HORNER_BUNDLE_CUH
#define TFX_CUDA_FUSED_HORNER_BUNDLE_CUH

#include "cuda/fused/common/step.cuh"
#include "cuda/fused/horner/bits.cuh"

namespace tfx::fused::horner {

using Shape = Shape2048;
constexpr int GROUPING = TFX_HORNER_GROUPING, TERMS = (1 << GROUPING) - 1;

// ---- The key ----

// A step's key is [frequency / 32][output polynomial][input polynomial][subset - 1][frequency % 32].
constexpr int FREQUENCY_VALUES = Shape::KEY_POLYS * TERMS, STEP_VALUES = Shape::POINTS * FREQUENCY_VALUES;

// Products come out in units of the gadget's weight. Spectra carry the inverse transform's factor, 2 / N.
constexpr double GADGET = 1.0 / Shape::POINTS;

// Where a step's terms for position p of GGSW polynomial `poly` begin. They are 32 apart.
TFX_EVERYWHERE constexpr size_t term_place(unsigned poly, unsigned p) {
    const unsigned frequency = reversed(p, Shape::BITS), input = poly / 2, output = poly % 2;
    return (frequency / 32 * FREQUENCY_VALUES + (2 * output + input) * TERMS) * 32 + frequency % 32;
}

// T_S = (-i)^|S| (gadget - 2 sum of the K_p that have an odd number of bits in S), where bit i of S stands for mask
// word i. This adds pattern p's part to every term of one polynomial at one position, from the value of K_p there, as a
// fraction of the torus. Pattern 0 comes first, and starts the terms as the gadget.
TFX_EVERYWHERE void add_pattern(double2 *terms, unsigned pattern, unsigned poly, double2 value, unsigned base_log) {
    const auto ones = [](unsigned three_bits) { return three_bits - three_bits / 2 - three_bits / 4; };
    const double weight = -double(2U << base_log);
    for (unsigned subset = 1; subset <= TERMS; subset++, terms += 32) {
        double2 part =
            pattern ? double2{weight * value.x, weight * value.y} : double2{poly / 2 == poly % 2 ? GADGET : 0, 0};
        for (unsigned i = 0; i < ones(subset); i++)
            part = times_i_to<-1>(part);
        if (pattern == 0)
            *terms = part;
        else if (ones(subset & reversed(pattern, GROUPING)) % 2)
            *terms = {terms->x + part.x, terms->y + part.y};
    }
}

// ---- The weights ----

// The cosine and tangent of m pi / 2N are in a table. It has only the m that are 2^v (1 + 4 j), at 1024 / 2^v + j, and
// m = 0 and m = N at its ends. That is half of all angles, and still enough: e is 1 modulo 4, so if a is of that form,
// then so is a e, and if a is not, then -a is. Neighbouring frequencies differ in j by an odd number, so their entries
// lie in different banks of shared memory whatever a is.
constexpr int ANGLES = Shape::SIZE + 1;

// The mask word a modulo 2N, as the positive or negative number whose magnitude has that form.
TFX_EVERYWHERE constexpr int signed_power(unsigned a) {
    return a & 2 * (a & (0 - a)) ? int(a) - 2 * Shape::SIZE : int(a);
}

// The whole power of X that a step leaves out.
TFX_EVERYWHERE constexpr int left_out(unsigned a0, unsigned a1, unsigned a2) {
    return (signed_power(a0) + signed_power(a1) + signed_power(a2)) >> 1;
}

// A row's three mask words, in a form from which two instructions find each angle's entry.
//
// A multiplier is |a| 2^20 + 18 + v. The low word of its product with e has |a| e modulo 2N at the top, and the high
// word has the half turns, each of which negates the cosine. Shifting the low word down by 18 + v, with a 1 from `high`
// above it, gives 4 more than the entry's address. The top bit of `high` is the sign of a, which is the tangent's.
struct alignas(16) StepWords {
    unsigned multipliers[GROUPING], odd, high[GROUPING], unused;

    TFX_EVERYWHERE void set(const unsigned (&powers)[GROUPING]) {
        odd = (powers[0] + powers[1] + powers[2]) % 2;
#pragma unroll
        for (int i = 0; i < GROUPING; i++) {
            const int a = signed_power(powers[i]);
            const bool end = powers[i] % Shape::SIZE == 0; // there the entry depends on `high` alone
            multipliers[i] = end ? 30 : unsigned(a < 0 ? -a : a) << 20 | (18 + bits::trailing_zeros(powers[i]));
            high[i] = 1 + (end ? 4 * powers[i] : unsigned(a) & 1U << 31);
        }
    }
};

// What one row's bundle at one frequency is made with.
struct Weights {
    double tangents[GROUPING];
    double scale, half_tangent; // the factor in front is scale (1 + i half_tangent)

    // `half` is the entry for m = e.
    TFX_EVERYWHERE Weights(const StepWords &words, const Twiddle *angles, unsigned frequency, Twiddle half) {
        const unsigned e = 1 + 4 * frequency;
        const uint4 low = *reinterpret_cast<const uint4 *>(words.multipliers);
        const uint4 top = *reinterpret_cast<const uint4 *>(words.high);
        const unsigned multipliers[] = {low.x, low.y, low.z}, high[] = {top.x, top.y, top.z};
        const Twiddle front = low.w ? half : Twiddle{1, 0};
        scale = front.cos;
        half_tangent = front.tan;
        unsigned half_turns = 0;
#pragma unroll
        for (int i = 0; i < GROUPING; i++) {
            const uint2 product = bits::multiply_wide(multipliers[i], e);
            const char *entry = reinterpret_cast<const char *>(angles) - 4;
            const Twiddle angle =
                *reinterpret_cast<const Twiddle *>(entry + bits::shift_down(product.x, high[i], multipliers[i]));
            tangents[i] = bits::with_sign_flipped(angle.tan, high[i]);
            scale *= angle.cos;
            half_turns ^= product.y;
        }
        scale = bits::negated_if_odd(scale, half_turns);
    }

    // One polynomial's sum over the subsets. `terms` begins with subset 1, and the gadget is on the DIAGONAL only.
    template <bool DIAGONAL>
    TFX_EVERYWHERE double2 sum(const double2 *terms) const {
        const auto step = [](double t, double2 b, double2 a) { return double2{fma(t, b.x, a.x), fma(t, b.y, a.y)}; };
        const double t = tangents[0];
        const double2 p = {DIAGONAL ? fma(t, terms[0].x, GADGET) : t * terms[0].x, t * terms[0].y};
        const double2 q = step(t, terms[2], terms[1]), r = step(t, terms[4], terms[3]), s = step(t, terms[6], terms[5]);
        const double2 without = step(tangents[1], q, p), with = step(tangents[1], s, r);
        return step(tangents[2], with, without);
    }

    // Output polynomial OUTPUT of the bundle times a row's digits.
    template <int OUTPUT>
    TFX_EVERYWHERE double2 product(const double2 (&key)[FREQUENCY_VALUES], double2 mask, double2 body) const {
        const double2 *terms = key + 2 * OUTPUT * TERMS;
        const double2 first = multiply(mask, sum<OUTPUT == 0>(terms));
        const double2 both = apply_tangent(multiply_add(body, sum<OUTPUT == 1>(terms + TERMS), first), half_tangent);
        return {both.x * scale, both.y * scale};
    }
};

} // namespace tfx::fused::horner

#endif
