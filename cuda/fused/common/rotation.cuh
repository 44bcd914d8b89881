// What surrounds the steps in a fused kernel: its arguments, the flow of the key, and both ends of the rotation.
//
// A kernel starts its accumulator as X^-(body + shift) * table, keeps it in registers through all the steps, and writes
// the extracted samples. So a row's only traffic with device memory is its input, its output and the key.
#ifndef TFX_CUDA_FUSED_COMMON_ROTATION_CUH
#define TFX_CUDA_FUSED_COMMON_ROTATION_CUH

#include "cuda/fused/common/family.cuh"
#include "cuda/fused/common/roots.cuh"
#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/ptx.cuh"

namespace tfx::fused {

// A kernel's first argument. Its second is the Constants.
struct Job {
    const tfx_rotation *rotations;
    const uint64_t *switched;
    const double2 *tables; // the family's own, unless they are
    Roots roots;           // the cluster kernels' roots
    const double2 *keys;   // [step]
    size_t rows;
    unsigned n, steps, base_log;
};

using RotationKernel = void(Job job, Constants constants);

// The job for whole rotations of these rows, but for its roots.
inline Job job_for(const LoadedKernel &kernel, Rows rows) {
    Job job{};
    job.rotations = rows.rotations;
    job.switched = rows.switched;
    job.tables = kernel.tables;
    job.keys = kernel.key;
    job.rows = rows.count;
    job.n = kernel.params.lwe_dimension;
    job.steps = unsigned(rotation_steps(&kernel.params));
    job.base_log = kernel.params.bootstrap.base_log;
    return job;
}

// Launches a kernel whose function is a RotationKernel.
inline tfhex_status launch_rotation(tfx_queue *queue, const LoadedKernel &kernel, const Job &job) {
    const Grid grid = {unsigned(divide_up(job.rows, kernel.rows)) * kernel.cluster, kernel.cluster};
    return launch(reinterpret_cast<RotationKernel *>(kernel.function), grid, kernel.threads, kernel.shared_bytes, queue,
                  job, *kernel.constants);
}

// A Family's `rotate`, for such kernels if they need nothing but their tables.
inline tfhex_status rotate_in_one_launch(tfx_queue *queue, const LoadedKernel &kernel, Rows rows, Scratch) {
    return launch_rotation(queue, kernel, job_for(kernel, rows));
}

// Copies of the next steps' keys in shared memory, each VALUES long. From sm_90 on, a bulk copy brings each there, once
// for the block and with no work for its threads.
template <unsigned VALUES, unsigned STAGES>
class KeyRing {
  public:
    __device__ void init() {
        for (ptx::Signal &signal : filled)
            signal.init(1);
    }

    // Starts the copy for `step`. One thread calls it, once all are done with the step whose stage it takes.
    __device__ void fetch(const double2 *key, unsigned step) {
        filled[step % STAGES].fetch(stages[step % STAGES], key, sizeof *stages);
    }

    // The same for a key of only `values`, which nothing will read again.
    __device__ void fetch_once(const double2 *key, unsigned values, unsigned step) {
        filled[step % STAGES].fetch_once(stages[step % STAGES], key, values * sizeof *key);
    }

    // Waits for the step's key, and returns where it is.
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
    __device__ void fetch_once(const double2 *, unsigned, unsigned) {}
    __device__ const double2 *acquire(const double2 *key, unsigned) { return key; }
};

// The block's shared memory, for which its launch has asked.
template <class Shared>
__device__ Shared &block_memory() {
    extern __shared__ __align__(128) unsigned char memory[];
    return *reinterpret_cast<Shared *>(memory);
}

// The warp's number in its block. The shuffle tells the compiler that this is the same across the warp, and so needs no
// register a thread.
__device__ inline unsigned warp_index() { return __shfl_sync(~0U, threadIdx.x / 32, 0); }

// A modulus-switched word as a power of X.
template <class Shape>
__device__ unsigned power_at(const uint64_t *word) {
    return reinterpret_cast<const uint32_t *>(word)[1] >> (30 - Shape::BITS);
}

// Where a row's accumulator comes from, times X^offset. Past the end of the batch, it repeats the last row's.
template <class Shape>
class Source {
  public:
    __device__ Source(const Job &job, size_t row, unsigned offset = 0) {
        row = smaller(row, job.rows - 1);
        const tfx_rotation &rotation = job.rotations[row];
        glwe = rotation.table;
        power = offset - (power_at<Shape>(job.switched + row * (job.n + 1) + job.n) + rotation.shift);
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
// the inverse of the map in sample_extract_word. A row past the end of the batch is dropped.
template <class Shape, int COUNT, class Words>
__device__ void store_result(const Job &job, size_t row, unsigned poly, unsigned first, Words words) {
    constexpr unsigned SIZE = Shape::SIZE, DIMENSION = (Shape::POLYS - 1) * SIZE, STRIDE = SIZE / COUNT;
    if (row >= job.rows)
        return;
    const tfx_rotation rotation = job.rotations[row];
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
