// Makes the bundles of multi-bit steps. A step covers g key bits, and its key has a GGSW for each of their 2^g
// patterns:
//
//     bundle(row) = sum over patterns of X^power(row, pattern) * GGSW(pattern)
//
// At one position of the spectrum, X^power is a root of unity. So the bundles of 8 rows are a complex matrix product,
// [row][pattern] by [pattern][polynomial], which the FP64 tensor cores do as real ones, four patterns at a time. That
// needs g of 2 or more.
//
// A warp's task is four polynomials at four neighbouring positions. It keeps their key in registers, and goes through
// the rows a tile at a time. The four positions' roots differ by powers of i, so one load of a root serves them. Warps
// take the tasks of all steps in turn, so only a few steps are under way at once, and the ring can be short.
#ifndef TFX_CUDA_FUSED_BUNDLED_BUNDLE_CUH
#define TFX_CUDA_FUSED_BUNDLED_BUNDLE_CUH

#include "cuda/fused/bundled/ring.cuh"

namespace tfx::fused {

constexpr unsigned TILE_ROWS = TFX_BUNDLE_ROWS;

// The roots in shared memory: the whole circle for N = 2048, down to a quarter of it for N = 8192.
constexpr unsigned ROOTS = 4096;

// The shared memory of a block that makes bundles. If STAGES is 1, each warp's next key is copied there.
template <unsigned WARPS, unsigned STAGES>
struct BundlingShared {
    using Key = KeyRing<16 << TFX_MAX_GROUPING, STAGES>;
    uint4 roots[ROOTS]; // z^0 and on, as the halves of two doubles
    Key keys[WARPS];
};

struct Bundling {
    Ring ring;
    const double2 *key;     // [step][task][pattern / 4][position % 4 / 2][lane], of two positions each
    const uint16_t *powers; // [step][tile][lane][pattern / 4]
    unsigned grouping;
};

// root * (-1)^power. Negating a double would take the FP64 units, which the tensor cores share.
__device__ inline uint4 negated(uint4 root, unsigned power) {
    return {root.x, root.y + (power << 31), root.z, root.w + (power << 31)};
}

// root * i^power
__device__ inline uint4 times_i_to(uint4 root, unsigned power) {
    const uint4 swapped = power & 1 ? uint4{root.z, root.w, root.x, root.y} : root;
    return {swapped.x, swapped.y ^ ((power + 1) << 30 & 1U << 31), swapped.z, swapped.w ^ (power << 30 & 1U << 31)};
}

// X^power at position p + j, from its value at p, which is a multiple of 4. They differ by 1, -1, i and -i to that
// power.
__device__ inline uint4 at_neighbour(uint4 root, unsigned power, int j) {
    const uint4 even = j < 2 ? root : times_i_to(root, power);
    return j % 2 ? negated(even, power) : even;
}

// One warp's work, for QUADS times four patterns.
//
// Lane 4 g + t has row g's root for pattern t of each four, and its bundle's polynomial t. Of the key it has that
// pattern's polynomial g / 2: the real part if g is even, or else the imaginary.
template <class Shape, int QUADS, class Key>
class Bundler {
  public:
    __device__ Bundler(const Bundling &work, const uint4 *roots, Key &staged)
        : work(work), ring(work.ring), roots(roots), staged(staged), lane(threadIdx.x % 32),
          tiles(unsigned(divide_up(ring.rows, TILE_ROWS))) {}

    // Does every `stride`th task from `task` on. Memory answers in about a tile's time, so all that a task begins with
    // is sent for during the one before.
    __device__ void run(unsigned task, unsigned stride) {
        const unsigned end = ring.steps * TASKS<Shape>;
        if (task >= end)
            return;
        fetch_key(task, 0);
        look_up(*powers_of(task), exponent_of(task));
#pragma unroll 1
        for (unsigned round = 0, unreported = 0; task < end; task += stride, round++) {
            const unsigned step = task / TASKS<Shape>, next = task + stride < end ? task + stride : task;
            const double2 *from = staged.acquire(key_of(task), round) + lane;
#pragma unroll
            for (int i = 0; i < 2 * QUADS; i++)
                key[i / 2][i % 2] = from[32 * i];
            if (unreported++ == 0)
                ring.wait_for_slot(step, seen);
            ptx::finish_shared_loads();
            __syncwarp();
            if (next != task)
                fetch_key(next, round + 1);
            bundle_rows(task, next);
            if (next != task && ring.group_of(next / TASKS<Shape>) == ring.group_of(step))
                continue;
            __syncwarp();
            if (lane == 0)
                ring.made[ring.group_of(step)].count_written(unreported);
            unreported = 0;
        }
    }

  private:
    using Layout = KeyLayout<Shape, true>;
    static constexpr unsigned HALVES = Shape::KEY_POLYS / 4, KEY_VALUES = 2 * QUADS * 32;

    // A lane's powers for a tile of rows. They stay packed until used, or a load ahead would wait for its own result.
    struct alignas(2 * QUADS) Powers {
        std::conditional_t<QUADS == 1, uint16_t, uint32_t> pairs[(QUADS + 1) / 2];

        // With other bits above it, which no angle depends on.
        __device__ unsigned of_quad(int quad) const { return pairs[quad / 2] >> quad % 2 * 16; }
    };

    __device__ static unsigned position_of(unsigned task) { return task % TASKS<Shape> / HALVES * 4; }

    // The task's first position is at z^exponent. This gives the exponent in bytes of the table of roots.
    __device__ static unsigned exponent_of(unsigned task) {
        return ptx::opaque(sizeof(uint4) * (1 + 4 * reversed(position_of(task), Shape::BITS)));
    }

    __device__ const Powers *powers_of(unsigned task) const {
        return reinterpret_cast<const Powers *>(work.powers) + (task / TASKS<Shape> * tiles * 32 + lane);
    }

    __device__ const double2 *key_of(unsigned task) const { return work.key + size_t(task) * KEY_VALUES; }

    // The key is read only once, and must not push the ring out of the cache.
    __device__ void fetch_key(unsigned task, unsigned round) const {
        if (lane == 0)
            staged.fetch_once(key_of(task), KEY_VALUES, round);
    }

    // Makes these the powers of the coming tile, and finds their roots at its first position.
    __device__ void look_up(Powers coming, unsigned exponent) {
        constexpr unsigned BYTES = ROOTS * sizeof *roots;
        powers = coming;
#pragma unroll
        for (int quad = 0; quad < QUADS; quad++) {
            const unsigned angle = powers.of_quad(quad) * exponent;
            first[quad] = *reinterpret_cast<const uint4 *>(reinterpret_cast<const char *>(roots) + angle % BYTES);
            if constexpr (ROOTS < 2 * Shape::SIZE)
                first[quad] = times_i_to(first[quad], angle / BYTES * (ROOTS / Shape::POINTS));
        }
    }

    __device__ void bundle_rows(unsigned task, unsigned next_task) {
        const int start = Layout::address(position_of(task)) ^ int(task % HALVES * 4 + lane % 4);
        const Powers *next = powers_of(task);
        unsigned exponent = exponent_of(task);
        double2 *out = ring.template bundle<Shape>(task / TASKS<Shape>, lane / 4);
#pragma unroll 1
        for (int left = int(ring.rows); left > 0; left -= TILE_ROWS, out += size_t(TILE_ROWS) * Layout::VALUES) {
            next += 32;
            if (left <= int(TILE_ROWS)) {
                next = powers_of(next_task);
                exponent = exponent_of(next_task);
                seen = ring.freeing(next_task / TASKS<Shape>).peek();
            }
            const Powers coming = *next;
            double2 by_re[4] = {}, by_im[4] = {};
#pragma unroll
            for (int i = 0; i < 4 * QUADS; i++) {
                const int quad = i / 4, j = i % 4;
                ptx::multiply_doubles(by_re[j], by_im[j], at_neighbour(first[quad], powers.of_quad(quad), j),
                                      j % 2 ? key[quad][j / 2].y : key[quad][j / 2].x);
            }
            keep_order();
            look_up(coming, exponent); // ahead of the stores, which would hold it up
            keep_order();
            if (int(lane / 4) < left) {
#pragma unroll
                for (int j = 0; j < 4; j++)
                    Layout::at(out, start, j, 0) = {by_re[j].x - by_im[j].y, by_re[j].y + by_im[j].x};
            }
        }
    }

    const Bundling &work;
    const Ring &ring;
    const uint4 *roots;
    Key &staged;
    unsigned lane, tiles;
    unsigned seen = 0;     // a peek at the counter that frees the next task's slot
    double2 key[QUADS][2]; // of the task
    Powers powers;         // of the tile
    uint4 first[QUADS];    // their roots at the task's first position
};

// The work of a block that makes bundles, for a whole rotation.
template <class Shape, unsigned WARPS, unsigned STAGES>
__device__ void make_bundles(const Bundling &work, const double2 *all_roots) {
    static_assert(ROOTS % Shape::POINTS == 0 && ROOTS <= 2 * Shape::SIZE);
    using Shared = BundlingShared<WARPS, STAGES>;
    auto &shared = block_memory<Shared>();
    const unsigned warp = warp_index();
    if (threadIdx.x % 32 == 0)
        shared.keys[warp].init();
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < Shape::POINTS; i += 32 * WARPS) {
        const uint4 root = reinterpret_cast<const uint4 *>(all_roots)[i];
#pragma unroll
        for (unsigned quarter = 0; quarter < ROOTS / Shape::POINTS; quarter++)
            shared.roots[quarter * Shape::POINTS + i] = times_i_to(root, quarter);
    }
    __syncthreads();
    const unsigned blocks = gridDim.x - work.ring.readers, block = blockIdx.x - work.ring.readers;
    for_indices<2, Shape::MOST_GROUPING + 1>([&](auto grouping) {
        using Worker = Bundler<Shape, 1 << (decltype(grouping)::value - 2), typename Shared::Key>;
        if (work.grouping == grouping.value)
            Worker(work, shared.roots, shared.keys[warp]).run(warp * blocks + block, blocks * WARPS);
    });
}

} // namespace tfx::fused

#endif
