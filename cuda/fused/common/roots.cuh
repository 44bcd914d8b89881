// Roots of unity for the transforms, computed in extended precision.
//
// Angles are exponents of z = exp(i pi / N). A pass evaluates a residue modulo X^m - rho, so rho settles its twiddles.
#ifndef TFX_CUDA_FUSED_COMMON_ROOTS_CUH
#define TFX_CUDA_FUSED_COMMON_ROOTS_CUH

#include "cuda/fused/common/evaluate.cuh"
#include "cuda/fused/common/shape.cuh"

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

// The exponent of twiddle `index` of evaluate<BITS, sign>, as a function of the exponent of rho.
class TwiddleAngle {
  public:
    TFX_EVERYWHERE constexpr TwiddleAngle(int size, int sign, int index) {
        while (1 << stage <= index)
            stage++;
        offset = 2 * size * sign * int(reversed(unsigned(2 * index), stage));
    }

    TFX_EVERYWHERE constexpr int exponent(int rho) const { return (rho + offset) / (2 << stage); }

  private:
    int stage = 0, offset = 0;
};

// z^exponent for N = size, in each form.
double2 power_of_z(int exponent, int size);
Twiddle twiddle_of_z(int exponent, int size);

// Fills both with z^0 to z^(2 size - 1).
void make_roots(double2 *plain, Twiddle *twiddles, int size);

// The first `count` twiddles for evaluate<BITS, sign> at z^rho, each times z^factor, and `stride` apart.
void fill_twiddles(Twiddle *table, ptrdiff_t stride, int size, int count, int sign, int rho, int factor = 0);

// The cubes that descend_by_two needs for a forward transform of that many bits at z^rho.
void fill_cubes(Twiddle *table, ptrdiff_t stride, int size, int bits, int rho);

} // namespace tfx::fused

#endif
