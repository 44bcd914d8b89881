// What the Horner kernels do around their steps: read the mask words and the key, start from the table, and store the
// result.
#ifndef TFX_CUDA_FUSED_HORNER_WORKER_CUH
#define TFX_CUDA_FUSED_HORNER_WORKER_CUH

#include "cuda/fused/common/rotation.cuh"
#include "cuda/fused/horner/thread.cuh"

namespace tfx::fused::horner {

constexpr int WARPS = 12;

// The mask words of a row's step, as powers of X. Past the end of the batch, they are the last row's. A
// launch is one wave, so its indices fit 32 bits.
struct Group {
    unsigned powers[GROUPING];

    __device__ Group(const Job &job, unsigned row, unsigned step) {
        const uint64_t *words = job.switched + (min(row, unsigned(job.rows) - 1) * (job.n + 1) + GROUPING * step);
#pragma unroll
        for (int i = 0; i < GROUPING; i++)
            powers[i] = power_at<Shape>(words + i);
    }
};

// Writes the words of each of the block's rows for a step, if there is such a step. One warp calls this.
template <int ROWS>
__device__ void set_words(StepWords (&words)[ROWS], const Job &job, unsigned step) {
    const unsigned row = ptx::lane_index();
    if (row < ROWS && step < job.steps)
        words[row].set(Group(job, ptx::block_index() * ROWS + row, step).powers);
}

// All threads call this.
__device__ inline void load_angles(Twiddle (&angles)[ANGLES], const Job &job) {
    for (unsigned i = threadIdx.x; i < ANGLES; i += 32 * WARPS)
        angles[i] = reinterpret_cast<const Tables *>(job.tables)->angles[i];
}

// The blocks share the work of bringing a step's key into the L2 cache, two steps before they need it.
template <unsigned PARTS>
__device__ void prefetch_key(const Job &job, unsigned step) {
    constexpr unsigned VALUES = STEP_VALUES / PARTS;
    if (ptx::lane_index() == 0 && step < job.steps)
        ptx::prefetch(job.keys + size_t(step) * STEP_VALUES + ptx::block_index() % PARTS * VALUES,
                      VALUES * sizeof(double2));
}

// Loads values FIRST to END - 1 of a lane's key for one place of a step.
template <int FIRST, int END = FREQUENCY_VALUES>
__device__ void load_key(double2 (&key)[FREQUENCY_VALUES], const Job &job, unsigned step, int place) {
    const double2 *from = job.keys + (step * STEP_VALUES + place * 32 * FREQUENCY_VALUES + ptx::lane_index());
#pragma unroll
    for (int i = FIRST; i < END; i++)
        key[i] = ptx::load_once(from + 32 * i);
}

// warp_index(), read afresh.
__device__ inline int fresh_warp() { return int(__shfl_sync(~0U, ptx::thread_index() / 32, 0)); }

// A thread's view of its block. Each phase makes one afresh, or the addresses of all phases would stay in registers, of
// which none is spare.
template <int ROWS, class Fences>
struct Worker {
    int warp, lane;
    Thread<ROWS, Fences> thread;

    __device__ Worker(Tiles<ROWS> &tiles, const Job &job, const Constants &constants, int warp)
        : warp(warp), lane(int(ptx::lane_index())),
          thread(tiles, constants, &reinterpret_cast<const Tables *>(job.tables)->columns[0][lane], warp, lane) {}

    // The row of the batch that the warp has a polynomial of.
    __device__ unsigned row() const { return ptx::block_index() * ROWS + warp / 2; }

    // Takes the digits of the row's table, rotated by the body and by all that the steps will leave out.
    __device__ void start(int2 (&digits)[32], const Job &job) const {
        unsigned power = 0;
        for (unsigned step = lane; step < job.steps; step += 32) {
            const Group group(job, row(), step);
            power += left_out(group.powers[0], group.powers[1], group.powers[2]);
        }
        const Source<Shape> table(job, row(), __reduce_add_sync(~0U, power));
        const auto digit = [&](unsigned j) {
            return Digits<Shape, true>(table.word(warp % 2, j), job.base_log).take(0);
        };
#pragma unroll
        for (unsigned m = 0; m < 32; m++)
            digits[m] = {digit(lane + 32 * m), digit(lane + 32 * m + Shape::POINTS)};
    }

    __device__ void finish(const Job &job) const {
        thread.finish();
#pragma unroll 1
        for (unsigned first = 0; first < 8; first++)
            store_result<Shape, 8>(job, row(), warp % 2, lane + 32 * first,
                                   [&](int m) { return thread.word(first + 8 * m, job.base_log); });
    }
};

} // namespace tfx::fused::horner

#endif
