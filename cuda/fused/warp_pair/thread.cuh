// One thread's part in a classic step (common/step.cuh) for N = 2048, k = 1 and one gadget level, with two warps to a
// row. Of all the kernels this takes the least work for a row, so it serves wide batches.
//
// A warpgroup is four warps, and so two rows. A polynomial is 1024 complex values, as in math/fft.h, seen as a 32 x 32
// tile: value c + 32 m is in column c and line m. A thread always has 32 complex values in registers, in one of two
// roles:
//
//   By column. A warp has one polynomial, and a lane one column of it. The accumulator lives here. The five outer
//   stages of either transform stay within a column.
//
//   By line. A thread has half a line of both polynomials of one row, which is all that the product with the key needs
//   at 16 frequencies. The five inner stages stay within a line.
//
// So each transform crosses shared memory once. The stage that joins two threads' halves is done while loading: both
// read both halves. That is free, because shared memory serves 16-byte loads at twice the rate when lanes 1 apart, or
// 2 apart, ask for one address. Lanes 2 apart take the same line of the two rows, and share the key's loads likewise.
//
// A step is the six phases of WarpPairThread, in the order that they are declared.
#ifndef TFX_CUDA_FUSED_WARP_PAIR_THREAD_CUH
#define TFX_CUDA_FUSED_WARP_PAIR_THREAD_CUH

#include "cuda/fused/warp_pair/column.cuh"

namespace tfx::fused {

constexpr int WARPGROUP = 128, WARPGROUP_ROWS = 2; // its threads, and its rows

using WarpPairKey = KeyLayout<WarpPairShape, false>;

// Padded so that no access has a bank conflict: lines begin one bank group apart, and the two rows' tiles four.
union Tile {
    double2 lines[32][33];
    double2 padded[32 * 33 + 2];
    Published published;
};

struct WarpgroupTiles {
    Tile tile[2][2]; // [row][polynomial]
};

// The twiddles that depend on the thread, by half line or by lane.
struct WarpPairTables {
    double2 split[64];
    Twiddle forward_inner[8][64], forward_cubes[5][64];
    double2 merge[32], untwist[32];
    Twiddle inverse_leaders[16][32], inverse_others[8][32];
};

// Computes them, in extended precision.
void make_twiddles(WarpPairTables &tables);

// Where coefficient j of a half line goes on the way back. Swapping pairs in the upper half avoids bank conflicts.
TFX_EVERYWHERE constexpr int return_address(int half, int j) { return half ? 16 + (j ^ 2) : j; }

// For each of the four transforms, the positions that have a keep_order ahead of them, a bit each.
template <uint32_t OUTER_, uint32_t PRODUCT_, uint32_t INNER_, uint32_t BACK_>
struct Fences {
    static constexpr uint32_t OUTER = OUTER_, PRODUCT = PRODUCT_, INNER = INNER_, BACK = BACK_;
};

template <class Fences>
class WarpPairThread {
  public:
    Column column;

    TFX_EVERYWHERE WarpPairThread(WarpgroupTiles &tiles, int warp, int lane)
        : column(tiles.tile[warp / 2][warp % 2].published, lane), lane(lane),
          half_line(warp * 16 + lane / 4 * 2 + lane % 2), own(tiles.tile[warp / 2][warp % 2]),
          pair(tiles.tile[lane / 2 % 2]) {}

    // Takes the digits of (X^power - 1) * accumulator, by column. Then synchronise the warp.
    TFX_EVERYWHERE void decompose(unsigned power, unsigned base_log) { column.decompose(x, power, base_log); }

    // The five outer stages forward, which end in the tile. Then synchronise the warpgroup.
    TFX_EVERYWHERE void forward_outer(const Constants &constants) {
        const TwiddleTable<1> twiddles{constants.forward_outer, constants.forward_outer, constants.forward_cubes};
        const auto store = [&](int line, double2 value) {
            fence(Fences::OUTER, line);
            own.lines[line][lane] = value;
        };
#pragma unroll
        for (int m = 0; m < 16; m++)
            butterfly_by_cosine(x[m], x[16 + m], constants.forward_outer[0].cos);
        descend_by_two<5, +1, 1, 1, 0>(x, twiddles, store);
        descend_by_two<5, +1, 1, 1, 1>(x, twiddles, store);
    }

    // Loads by line, doing the first inner stage on the way. Then synchronise the warp, and wait for the key.
    TFX_EVERYWHERE void gather_line(const WarpPairTables &tables) {
        const double2 root = tables.split[half_line];
#pragma unroll
        for (int j = 0; j < 32; j++) {
            const double2 *line = pair[j / 16].lines[half_line / 2];
            x[j] = multiply_add(root, line[j % 16 * 2 + 1], line[j % 16 * 2]);
        }
    }

    // The inner stages forward, the product with the key, and the inner stages back. Two threads write to the line that
    // only they have read. Then synchronise the warpgroup.
    TFX_EVERYWHERE void multiply_line(const double2 *key, const WarpPairTables &tables, const Constants &constants) {
        const Twiddle *twiddles = &tables.forward_inner[0][half_line];
        const int start = WarpPairKey::address(16 * half_line);
        double2 y[2][16];
        descend_by_two<4, +1, 2, 0, 0>(
            x, TwiddleTable<64>{twiddles, twiddles, &tables.forward_cubes[0][half_line]}, [&](int q, double2 mask) {
                fence(Fences::PRODUCT, q);
#pragma unroll
                for (int poly = 0; poly < 2; poly++) {
                    const double2 by_mask = WarpPairKey::at(key, start, q, poly),
                                  by_body = WarpPairKey::at(key, start, q, 2 + poly);
                    double2 &sum = y[poly][reversed(q / 2, 3)], &difference = y[poly][reversed(q / 2, 3) + 8];
                    if (q % 2 == 0) {
                        difference = multiply_add(mask, by_mask, multiply(x[16 + q], by_body));
                    } else { // the first stage back is a + b and a - b, and the sum comes free
                        sum = multiply_add(mask, by_mask, multiply_add(x[16 + q], by_body, difference));
                        difference = {fma(2.0, difference.x, -sum.x), fma(2.0, difference.y, -sum.y)};
                    }
                }
            });
#pragma unroll
        for (int poly = 0; poly < 2; poly++) {
            double2 *line = pair[poly].lines[half_line / 2];
            double2 *const starts[2] = {line + return_address(half_line % 2, 0),
                                        line + return_address(half_line % 2, 2)};
            descend<4, -1, 1, 1, 0>(y[poly], DftTwiddles{constants.inverse_inner}, [&](int position, double2 value) {
                const auto j = int(reversed(position, 4));
                fence(Fences::INNER, position);
                starts[j / 2 % 2][j & ~2] = value;
            });
        }
    }

    // Loads by column, doing the last inner stage back on the way. Then synchronise the warp.
    TFX_EVERYWHERE void gather_column(const WarpPairTables &tables) {
        const double2 root = tables.merge[lane];
#pragma unroll
        for (int k = 0; k < 32; k++) {
            const double2 *line = own.lines[reversed(k, 5)];
            x[k] = multiply_add(root, line[return_address(1, lane / 2)], line[return_address(0, lane / 2)]);
        }
    }

    // The five outer stages back, whose results are added to the accumulator. Then synchronise the warp.
    TFX_EVERYWHERE void inverse_outer(const WarpPairTables &tables, const Constants &constants) {
        x[0] = multiply(x[0], tables.untwist[lane]);
        evaluate<5, -1>(x, TwiddleTable<32>{&tables.inverse_leaders[0][lane], &tables.inverse_others[0][lane]},
                        [&](int position, double2 value) {
                            fence(Fences::BACK, position);
                            column.add(int(reversed(position, 5)), value, constants);
                        });
    }

  private:
    TFX_EVERYWHERE static void fence(uint32_t positions, int position) {
        if (field(positions, position, 1))
            keep_order();
    }

    double2 x[32];
    int lane, half_line;
    Tile &own;  // by column
    Tile *pair; // by line: the row's two polynomials
};

} // namespace tfx::fused

#endif
