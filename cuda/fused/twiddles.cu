// The tables of roots, in extended precision. Angles are exponents of z, as in factors.cuh.
#include "factors.cuh"
#include "team.cuh"

extern "C" {
#include "math/fft.h"
}

namespace tfx::fused {
namespace {

constexpr int SIZE = TeamShape::SIZE, POINTS = TeamShape::POINTS;

double2 power_of_z(int exponent, int size = SIZE) {
    const tfx_root root = tfx_unit_root(exponent, size_t(size));
    return {double(root.cos), double(root.sin)};
}

Twiddle twiddle_of_z(int exponent, int size = SIZE) {
    const tfx_root root = tfx_unit_root(exponent, size_t(size));
    return {double(root.cos), double(root.sin / root.cos)};
}

// The first `count` twiddles for evaluate<BITS, turn> with rho = z^rho, each times z^factor.
void fill_twiddles(Twiddle *table, ptrdiff_t stride, int count, int turn, int rho, int factor = 0) {
    for (int i = 0; i < count; i++)
        table[i * stride] = twiddle_of_z(TwiddleAngle(SIZE, turn, i).exponent(rho) + factor);
}

// For the descend_by_two stages of a forward transform of that many bits.
void fill_cubes(Twiddle *table, ptrdiff_t stride, int bits, int rho) {
    for (int first = 1 << bits % 2; first < 1 << bits / 2 * 2; first *= 4)
        for (int i = first; i < 2 * first; i++) {
            const int exponent = TwiddleAngle(SIZE, +1, i).exponent(rho);
            const tfx_root root = tfx_unit_root(exponent, SIZE), cube = tfx_unit_root(3 * exponent, SIZE);
            table[cube_index(i) * stride] = {double(cube.cos / double(root.cos)), double(cube.sin / cube.cos)};
        }
}

} // namespace

void make_roots(double2 *plain, Twiddle *twiddles, int size) {
    for (int exponent = 0; exponent < 2 * size; exponent++) {
        plain[exponent] = power_of_z(exponent, size);
        twiddles[exponent] = twiddle_of_z(exponent, size);
    }
}

void make_twiddles(Constants &constants) {
    fill_twiddles(constants.forward_outer, 1, 16, +1, POINTS);
    fill_cubes(constants.forward_cubes, 1, 5, POINTS);
    fill_twiddles(constants.inverse_inner, 1, 8, -1, 0);
    for (int m = 0; m < 32; m++)
        constants.untwist[m] = power_of_z(-32 * m);
}

void make_twiddles(TeamTables &tables) {
    for (unsigned half_line = 0; half_line < 64; half_line++) {
        const int rho = node_exponent(POINTS, 6, half_line);
        tables.split[half_line] = power_of_z(rho);
        fill_twiddles(&tables.forward_inner[0][half_line], 64, 8, +1, rho);
        fill_cubes(&tables.forward_cubes[0][half_line], 64, 4, rho);
    }
    for (int lane = 0; lane < 32; lane++) {
        const int column = Column::first_of(lane), rho = -128 * column;
        tables.untwist[lane] = power_of_z(-column);
        tables.merge[lane] = power_of_z(rho);
        fill_twiddles(&tables.inverse_leaders[0][lane], 32, 16, -1, rho, -column);
        fill_twiddles(&tables.inverse_others[0][lane], 32, 8, -1, rho);
    }
}

} // namespace tfx::fused
