// The roots of unity that each thread of a crew needs, which it picks from a table of them all.
//
// Angles are exponents of z = exp(i pi / N). A pass evaluates a residue modulo X^m - rho, so rho settles its twiddles.
#ifndef TFX_CUDA_FUSED_FACTORS_CUH
#define TFX_CUDA_FUSED_FACTORS_CUH

#include "evaluate.cuh"
#include "plan.cuh"

namespace tfx::fused {

// Every power of z, in both forms.
struct Roots {
    const double2 *plain;
    const Twiddle *twiddles;
};

// Node `index` of the splitting tree's level `depth` holds a residue modulo X^(points >> depth) - z^exponent.
TFX_EVERYWHERE constexpr int node_exponent(int points, int depth, unsigned index) {
    return (points >> depth) * int(1 + 4 * reversed(index, depth));
}

// Twiddle `index` of evaluate<BITS, turn> is a root of rho = z^rho.
class TwiddleAngle {
  public:
    TFX_EVERYWHERE constexpr TwiddleAngle(int size, int turn, int index) {
        while (1 << stage <= index)
            stage++;
        turns = 2 * size * turn * int(reversed(unsigned(2 * index), stage));
    }

    TFX_EVERYWHERE constexpr int exponent(int rho) const { return (rho + turns) / (2 << stage); }

  private:
    int stage = 0, turns = 0;
};

// A pass's factors are the powers of rho for its gap, then its leading twiddles. The last pass untwists by those, so it
// also has its other twiddles, and the untwist of its first value. The first pass has constants instead.
template <class Plan>
struct FactorList {
    TFX_EVERYWHERE static constexpr int leaders(int pass) { return (1 << Plan::gap_of(pass).bits) - 1; }

    TFX_EVERYWHERE static constexpr int others(int pass) {
        return leaders(pass) + (pass == Plan::LAST ? (1 << Plan::WIDTH) / 2 : 0);
    }

    TFX_EVERYWHERE static constexpr int count(int pass) {
        const int values = 1 << Plan::field_of(pass).bits;
        return pass == 0 ? 0 : others(pass) + (pass == Plan::LAST ? values / 4 + 1 : values / 2);
    }

    // Where a pass's factors begin: in a thread's own list, or in a table for all threads.
    TFX_EVERYWHERE static constexpr int start(int pass, bool in_table) {
        return pass == 0 ? 0 : start(pass - 1, in_table) + count(pass - 1) * (in_table ? Plan::span(pass - 1) : 1);
    }

    // On the way back, coefficient j is z^-j times the spectrum, read as a polynomial in its frequency, at z^-4j.
    template <int PASS, int I>
    TFX_EVERYWHERE static double2 pick(Roots roots, unsigned element) {
        constexpr int SIZE = Plan::Shape::SIZE, POINTS = SIZE / 2, TURN = PASS <= Plan::MIDDLE ? 1 : -1;
        constexpr Range FIELD = Plan::field_of(PASS);
        constexpr int ABOVE = FIELD.low + FIELD.bits, DEPTH = Plan::BITS - ABOVE;
        constexpr int LEADERS = leaders(PASS), OTHERS = others(PASS), COUNT = count(PASS);
        const auto below = int(field(element, 0, FIELD.low));
        const int rho =
            TURN > 0 ? node_exponent(POINTS, DEPTH, field(element, ABOVE, DEPTH)) : -4 * below * (POINTS >> FIELD.low);
        const auto wrapped = [](int exponent) { return unsigned(exponent) % (2 * SIZE); };
        if (I < LEADERS)
            return roots.plain[wrapped(rho * (I + 1))];
        if (PASS == Plan::LAST && I == COUNT - 1)
            return roots.plain[wrapped(-below)];
        constexpr TwiddleAngle ANGLE(SIZE, TURN, I - (I < OTHERS ? LEADERS : OTHERS));
        const Twiddle twiddle = roots.twiddles[wrapped(ANGLE.exponent(rho) - (I < OTHERS ? below : 0))];
        return {twiddle.cos, twiddle.tan};
    }
};

// One pass's factors, STRIDE apart, as `evaluate` takes them.
template <int STRIDE, int LEADERS, int OTHERS>
struct Factors {
    double2 *first;

    TFX_EVERYWHERE double2 &operator[](int i) const { return first[i * STRIDE]; }

    template <int I>
    TFX_EVERYWHERE Twiddle leading(Index<I>) const {
        return {(*this)[LEADERS + I].x, (*this)[LEADERS + I].y};
    }
    template <int I>
    TFX_EVERYWHERE Twiddle other(Index<I>) const {
        return {(*this)[OTHERS + I].x, (*this)[OTHERS + I].y};
    }
};

} // namespace tfx::fused

#endif
