// What surrounds the steps in a fused kernel, which runs from table to extracted samples with the accumulator on the
// chip: the job, the flow of the key, and both ends.
#ifndef TFX_CUDA_FUSED_ROTATION_CUH
#define TFX_CUDA_FUSED_ROTATION_CUH

#include "../gpu.cuh"
#include "../ptx.cuh"
#include "factors.cuh"
#include "team.cuh"

namespace tfx::fused {

struct Job {
    const tfx_rotation *rotations;
    const uint64_t *switched;
    const TeamTables *team_tables;
    Roots roots;
    const double2 *keys; // [step], or bundles [step][row]
    size_t rows;
    unsigned n, steps, base_log;
    // A rotation may take several launches, between which its accumulators wait as GLWE rows. Null at either end.
    const uint64_t *resume;
    uint64_t *suspend;
};

struct Kernel {
    void (*function)(Job, Constants);
    unsigned threads, cluster, rows; // a block's threads, and a cluster's blocks and rows
    size_t shared_bytes;
    bool staged;   // it needs sm_90
    unsigned cost; // nanoseconds a step for each block that a multiprocessor holds, on a full H100
};

// Copies of the next steps' keys in shared memory, each VALUES long. From sm_90 on, a bulk copy brings each there, once
// for the block and with no work for its threads.
template <unsigned VALUES, unsigned STAGES>
class KeyRing {
  public:
    __device__ void init() {
        for (ptx::Signal &signal : filled)
            signal.init(1);
    }

    // By one thread, once all are done with the step that had its place.
    __device__ void fetch(const double2 *key, unsigned step) {
        filled[step % STAGES].fetch(stages[step % STAGES], key, sizeof *stages);
    }

    __device__ const double2 *acquire(const double2 *, unsigned step) {
        filled[step % STAGES].wait(step / STAGES);
        return stages[step % STAGES];
    }

  private:
    alignas(128) double2 stages[STAGES][VALUES];
    ptx::Signal filled[STAGES];
};

// With no stages, the key stays in global memory.
template <unsigned VALUES>
struct KeyRing<VALUES, 0> {
    __device__ void init() {}
    __device__ void fetch(const double2 *, unsigned) {}
    __device__ const double2 *acquire(const double2 *key, unsigned) { return key; }
};

// The shuffle tells the compiler that this is the same across the warp, and so needs no register a thread.
__device__ inline unsigned warp_index() { return __shfl_sync(~0U, threadIdx.x / 32, 0); }

// A modulus-switched word as a power of X.
template <class Shape>
__device__ unsigned power_at(const uint64_t *word) {
    return reinterpret_cast<const uint32_t *>(word)[1] >> (30 - Shape::BITS);
}

// Where a row's accumulator comes from. Past the end of the batch, it repeats the last row's.
template <class Shape>
class Source {
  public:
    __device__ Source(const Job &job, size_t row) {
        row = smaller(row, job.rows - 1);
        const tfx_rotation &rotation = job.rotations[row];
        glwe = job.resume ? job.resume + row * Shape::POLYS * Shape::SIZE : rotation.table;
        power = job.resume ? 0 : 0 - (power_at<Shape>(job.switched + row * (job.n + 1) + job.n) + rotation.shift);
    }

    __device__ typename Shape::Word word(unsigned poly, unsigned j) const {
        constexpr int DROPPED = 64 - Shape::FRACTION;
        const uint64_t word = rotated_coefficient(glwe + poly * Shape::SIZE, Shape::SIZE, power, j);
        return typename Shape::Word(torus_round(word, uint64_t(1) << DROPPED) >> DROPPED);
    }

  private:
    const uint64_t *glwe;
    unsigned power;
};

// Stores a thread's COUNT words of one polynomial, which are words(m) at coefficients first + m * N / COUNT. This is
// sample_extract_word turned round. A row past the end of the batch is dropped.
template <class Shape, int COUNT, class Words>
__device__ void store_result(const Job &job, size_t row, unsigned poly, unsigned first, Words words) {
    constexpr unsigned SIZE = Shape::SIZE, DIMENSION = (Shape::POLYS - 1) * SIZE, STRIDE = SIZE / COUNT;
    if (row >= job.rows)
        return;
    const tfx_rotation rotation =
        job.suspend ? tfx_rotation{nullptr, job.suspend + row * (DIMENSION + SIZE), 0, 0, 0} : job.rotations[row];
    uint64_t *out = rotation.out + poly * SIZE;
    const auto word = [&](int m) { return uint64_t(words(m)) << (64 - Shape::FRACTION); };
    if (rotation.samples == 0) {
#pragma unroll
        for (int m = 0; m < COUNT; m++)
            out[first + m * STRIDE] = word(m);
    }
#pragma unroll 1
    for (unsigned sample = 0; sample < rotation.samples; sample++, out += DIMENSION + 1) {
#pragma unroll
        for (int m = 0; m < COUNT; m++) {
            const unsigned i = sample * rotation.stride - (first + m * STRIDE);
            if (poly < Shape::POLYS - 1 || i == 0)
                out[i % SIZE] = i & SIZE ? 0 - word(m) : word(m);
        }
    }
}

} // namespace tfx::fused

#endif
