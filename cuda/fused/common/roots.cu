// Computes the tables of roots.
#include "cuda/fused/common/roots.cuh"

#include "cuda/fused/common/step.cuh"

extern "C" {
#include "math/fft.h"
}

namespace tfx::fused {

Twiddle twiddle_of_z(int exponent, int size) {
    const tfx_root root = tfx_unit_root(exponent, size_t(size));
    return {double(root.cos), double(root.sin / root.cos)};
}

double2 power_of_z(int exponent, int size) {
    const tfx_root root = tfx_unit_root(exponent, size_t(size));
    return {double(root.cos), double(root.sin)};
}

void fill_twiddles(Twiddle *table, ptrdiff_t stride, int size, int count, int sign, int rho, int factor) {
    for (int i = 0; i < count; i++)
        table[i * stride] = twiddle_of_z(TwiddleAngle(size, sign, i).exponent(rho) + factor, size);
}

void fill_cubes(Twiddle *table, ptrdiff_t stride, int size, int bits, int rho) {
    for (int first = 1 << bits % 2; first < 1 << bits / 2 * 2; first *= 4)
        for (int i = first; i < 2 * first; i++) {
            const int exponent = TwiddleAngle(size, +1, i).exponent(rho);
            const tfx_root root = tfx_unit_root(exponent, size_t(size)),
                           cube = tfx_unit_root(3 * exponent, size_t(size));
            table[cube_index(i) * stride] = {double(cube.cos / double(root.cos)), double(cube.sin / cube.cos)};
        }
}

void make_roots(double2 *plain, Twiddle *twiddles, int size) {
    for (int exponent = 0; exponent < 2 * size; exponent++) {
        plain[exponent] = power_of_z(exponent, size);
        twiddles[exponent] = twiddle_of_z(exponent, size);
    }
}

// These angles do not depend on N, so any N that has them among its roots will do.
void make_twiddles(Constants &constants) {
    constexpr int SIZE = 2048, POINTS = SIZE / 2;
    fill_twiddles(constants.forward_outer, 1, SIZE, 16, +1, POINTS);
    fill_cubes(constants.forward_cubes, 1, SIZE, 5, POINTS);
    fill_twiddles(constants.inverse_inner, 1, SIZE, 8, -1, 0);
    fill_twiddles(constants.inverse_line, 1, SIZE, 16, -1, 0);
    for (int m = 0; m < 32; m++) {
        constants.untwist[m] = power_of_z(-32 * m, SIZE);
        constants.untwist_tangents[m] = twiddle_of_z(-32 * m, SIZE).tan;
    }
}

} // namespace tfx::fused
