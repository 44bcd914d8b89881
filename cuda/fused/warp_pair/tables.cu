// Computes the twiddles that differ between the threads of a warp-pair kernel.
#include "cuda/fused/common/roots.cuh"
#include "cuda/fused/warp_pair/thread.cuh"

namespace tfx::fused {

void make_twiddles(WarpPairTables &tables) {
    constexpr int SIZE = WarpPairShape::SIZE, POINTS = WarpPairShape::POINTS;
    for (unsigned half_line = 0; half_line < 64; half_line++) {
        const int rho = node_exponent(POINTS, 6, half_line);
        tables.split[half_line] = power_of_z(rho, SIZE);
        fill_twiddles(&tables.forward_inner[0][half_line], 64, SIZE, 8, +1, rho);
        fill_cubes(&tables.forward_cubes[0][half_line], 64, SIZE, 4, rho);
    }
    for (int lane = 0; lane < 32; lane++) {
        const int column = Column::first_of(lane), rho = -128 * column;
        tables.untwist[lane] = power_of_z(-column, SIZE);
        tables.merge[lane] = power_of_z(rho, SIZE);
        fill_twiddles(&tables.inverse_leaders[0][lane], 32, SIZE, 16, -1, rho, -column);
        fill_twiddles(&tables.inverse_others[0][lane], 32, SIZE, 8, -1, rho);
    }
}

} // namespace tfx::fused
