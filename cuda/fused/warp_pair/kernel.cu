// The warp-pair kernels: the loop around the phases of thread.cuh, and what each waits for.
//
// A block is one or two warpgroups, and so two or four rows, which share one copy of each step's key. On an H100, two
// warpgroups reach two thirds of the FP64 ceiling. Three things hold them there:
//
// - An FP64 instruction that reads three registers takes three cycles instead of two, unless one operand repeats from
//   the instruction before, and 28% of this kernel's are of that kind.
// - A step's code is 52 KB and the instruction cache holds 32 KB. Past that, a multiprocessor fetches one instruction
//   in two cycles, so its two warpgroups must stay close enough to share each fetch.
// - 255 registers a thread leave two warps to a scheduler, too few to hide the latency of shared memory.
#include "cuda/fused/common/classic_key.cuh"
#include "cuda/fused/common/rotation.cuh"
#include "cuda/fused/warp_pair/family.cuh"
#include "cuda/fused/warp_pair/thread.cuh"
#include "cuda/runtime/upload.cuh"

namespace tfx::fused {
namespace {

template <int WARPGROUPS, unsigned STAGES>
struct Shared {
    KeyRing<WarpPairKey::VALUES, STAGES> keys;
    ptx::Signal drained;
    WarpPairTables tables;
    WarpgroupTiles tiles[WARPGROUPS];

    __device__ void start_keys(const Job &job) {
        if (STAGES > 0 && threadIdx.x == 0) {
            keys.init();
            drained.init(WARPGROUPS * WARPGROUP);
            keys.fetch(job.keys, 0);
        }
    }

    // The warpgroups are never both idle, so one warp `fetches` the next key, and has to wait for the others.
    __device__ void release_key(const Job &job, unsigned step, bool fetches) {
        if (STAGES == 0)
            return;
        drained.arrive();
        if (!fetches || step + 1 == job.steps)
            return;
        drained.wait(step);
        if (threadIdx.x % 32 == 0)
            keys.fetch(job.keys + size_t(step + 1) * WarpPairKey::VALUES, step + 1);
    }
};

// Each scheduler has one warp of either warpgroup. If both warpgroups are in the same phase, the FP64 units idle while
// they use shared memory. So the first warpgroup meets the second a phase ahead of it, once a step.
template <int WARPGROUPS>
__device__ void meet_other_warpgroup(bool here) {
    if (WARPGROUPS == 2 && here)
        ptx::barrier<2 * WARPGROUP>(3);
}

// Where keep_order goes: the fastest of some hundred placements that spill no registers, with nvcc 13.0 on an H100.
// They differ by up to 5%.
template <int WARPGROUPS, unsigned STAGES>
using FencesFor = std::conditional_t<
    WARPGROUPS == 2, Fences<0x10001, 0, 0x101, 1>,
    std::conditional_t<STAGES == 1, Fences<0x11111111, 0x10, 0x202, 1>, Fences<0x10001, 0x5555, 0x101, 1>>>;

template <int WARPGROUPS>
__device__ size_t row_of(unsigned warp) {
    return size_t(blockIdx.x) * WARPGROUPS * WARPGROUP_ROWS + warp / 2;
}

template <int WARPGROUPS, unsigned STAGES>
__device__ void rotate_by_warp_pairs(const Job &job, const Constants &constants) {
    auto &shared = block_memory<Shared<WARPGROUPS, STAGES>>();
    shared.start_keys(job);
    for (unsigned i = threadIdx.x; i < sizeof(WarpPairTables) / sizeof(double2); i += WARPGROUPS * WARPGROUP)
        reinterpret_cast<double2 *>(&shared.tables)[i] = job.tables[i];
    __syncthreads();

    const unsigned warp = warp_index(), warpgroup = warp / 4;
    const uint64_t *lwe = job.switched + smaller(row_of<WARPGROUPS>(warp), job.rows - 1) * (job.n + 1);
    WarpPairThread<FencesFor<WARPGROUPS, STAGES>> thread(shared.tiles[warpgroup], int(warp % 4), int(threadIdx.x % 32));
    const Source<WarpPairShape> source(job, row_of<WARPGROUPS>(warp));
#pragma unroll
    for (int m = 0; m < 64; m++)
        thread.column.words[m] = source.word(warp % 2, thread.column.coefficient(m));
    thread.column.publish();
    unsigned power = power_at<WarpPairShape>(lwe);
    for (unsigned step = 0; step < job.steps; step++) {
        __syncwarp();
        thread.decompose(power, job.base_log);
        __syncwarp();
        meet_other_warpgroup<WARPGROUPS>(warpgroup == 1);
        thread.forward_outer(constants);
        meet_other_warpgroup<WARPGROUPS>(warpgroup == 0);
        ptx::barrier<WARPGROUP>(1 + warpgroup);
        thread.gather_line(shared.tables);
        __syncwarp();
        thread.multiply_line(shared.keys.acquire(job.keys + size_t(step) * WarpPairKey::VALUES, step), shared.tables,
                             constants);
        ptx::barrier<WARPGROUP>(1 + warpgroup);
        shared.release_key(job, step,
                           warp == 4 * (WARPGROUPS - 1)); // the last warpgroup trails, so it need hardly wait
        power = power_at<WarpPairShape>(lwe + step + 1);
        thread.gather_column(shared.tables);
        __syncwarp();
        thread.inverse_outer(shared.tables, constants);
    }

    const unsigned again = ptx::thread_index();
    store_result<WarpPairShape, 64>(job, row_of<WARPGROUPS>(again / 32), again / 32 % 2,
                                    Column::first_of(int(again % 32)), [&](int m) { return thread.column.words[m]; });
}

template <int WARPGROUPS, unsigned STAGES>
__global__ void __launch_bounds__(WARPGROUPS *WARPGROUP, 1)
    warp_pair_rotation(const __grid_constant__ Job job, const __grid_constant__ Constants constants) {
    if constexpr (STAGES == 0 || ptx::IS_HOPPER)
        rotate_by_warp_pairs<WARPGROUPS, STAGES>(job, constants);
    else
        __trap(); // never chosen
}

template <int WARPGROUPS, unsigned STAGES>
Kernel warp_pair_kernel(unsigned cost) {
    constexpr size_t BYTES = sizeof(Shared<WARPGROUPS, STAGES>);
    static_assert(BYTES <= (STAGES ? TFX_HOPPER_SHARED_BYTES : TFX_LEAST_SHARED_BYTES));
    RotationKernel *function = warp_pair_rotation<WARPGROUPS, STAGES>;
    return {reinterpret_cast<void *>(function),
            WARPGROUPS * WARPGROUP,
            1,
            WARPGROUPS * WARPGROUP_ROWS,
            BYTES,
            STAGES > 0,
            Arithmetic::CANONICAL,
            cost,
            0};
}

bool supports(const tfhex_params &params) {
    return params.grouping == 1 && WarpPairShape::matches(params) && tfx_is_fused(&params, false);
}

// warp_pair_kernel<warpgroups in a block, steps of key in shared memory>(cost)
tfhex_status list(Kernels &kernels, const tfhex_params &) {
    kernels = {{warp_pair_kernel<2, 1>(6500), warp_pair_kernel<1, 0>(5300), warp_pair_kernel<1, 1>(4600)}};
    return TFHEX_OK;
}

tfhex_status prepare_tables(tfx_queue *queue, tfx_buffer &prepared, const BootstrapKey &) {
    return upload_table(queue, prepared, sizeof(WarpPairTables) / sizeof(double2),
                        [](double2 *host) { make_twiddles(*reinterpret_cast<WarpPairTables *>(host)); });
}

} // namespace

const Family WARP_PAIR_FAMILY = {supports, list, prepare_classic_key, prepare_tables, nullptr, rotate_in_one_launch};

} // namespace tfx::fused
