// The cluster kernels: the loop around the passes of thread.cuh, and what each waits for.
//
// A row gets a whole block, or a cluster of 2, 4 or 8, so that a narrow batch still uses many multiprocessors, and a
// large shape fits. Latency limits them. A classic step of N = 2048 on eight multiprocessors of an H100 takes 2,700
// cycles, of which its three exchanges between blocks take 1,200. The rest is seven passes in a chain, each too short
// to hide its loads. Only 120 of that card's 132 multiprocessors can form clusters of 4 or 8.
//
// Between blocks, a value travels by an asynchronous store that counts its bytes on the receiver's signal. That takes
// 235 cycles and 49 more a KiB, even from a block to itself, so a transform's values that stay take a plain store.
// Nothing guards a tile against being overwritten: no block can send again before it has heard from all its readers.
#ifndef TFX_CUDA_FUSED_CLUSTER_KERNEL_CUH
#define TFX_CUDA_FUSED_CLUSTER_KERNEL_CUH

#include "cuda/fused/cluster/thread.cuh"
#include "cuda/fused/common/rotation.cuh"

namespace tfx::fused {

// How a pass's results reach the threads of the next one.
template <class Tiling>
struct ClusterLink {
    ptx::Signal *arrived; // on the way in, on the way out, and after the rotation
    unsigned own_rank;

    template <int PASS>
    __device__ ptx::Signal &signal() const {
        return arrived[PASS == Tiling::LAST ? 2 : PASS >= Tiling::MIDDLE];
    }

    template <int PASS, class Value>
    __device__ void store(unsigned rank, Value *place, Value value) const {
        constexpr Scope SCOPE = Tiling::scope_after(PASS);
        if constexpr (SCOPE != Scope::CLUSTER)
            *place = value;
        else if constexpr (PASS == Tiling::LAST)
            signal<PASS>().send(rank, place, make_uint2(value.re, value.im));
        else
            signal<PASS>().send(rank, place, value, rank == own_rank);
    }

    // Waits for what all threads have stored in PASS. `meanwhile` runs once the block's own threads are through.
    template <int PASS, class Meanwhile>
    __device__ void wait(unsigned step, Meanwhile meanwhile) const {
        constexpr Scope SCOPE = Tiling::scope_after(PASS);
        constexpr unsigned VALUE_BYTES = PASS == Tiling::LAST    ? sizeof(Pair<uint32_t>)
                                         : PASS < Tiling::MIDDLE ? Tiling::Shape::LEVELS * sizeof(double2)
                                                                 : sizeof(double2);
        constexpr unsigned VALUES = Tiling::THREADS << Tiling::WIDTH;
        if (SCOPE == Scope::CLUSTER && threadIdx.x == 0)
            signal<PASS>().expect(VALUE_BYTES * (VALUES - (PASS == Tiling::LAST ? 0 : VALUES / Tiling::CLUSTER)));
        if constexpr (SCOPE == Scope::WARP)
            __syncwarp();
        else if constexpr (SCOPE == Scope::BLOCK || PASS != Tiling::LAST)
            __syncthreads();
        meanwhile();
        if constexpr (SCOPE == Scope::CLUSTER)
            signal<PASS>().wait_for_cluster(step);
    }
};

template <class Tiling, bool BUNDLED, unsigned STAGES>
struct BlockShared { // NOLINT(clang-analyzer-optin.performance.Padding): the tiles begin on a line
    static constexpr unsigned STEP = KeyLayout<typename Tiling::Shape, BUNDLED>::VALUES, PART = STEP / Tiling::CLUSTER;

    KeyRing<PART, STAGES> keys;
    alignas(128) BlockTiles<Tiling> tiles;
    ptx::Signal arrived[3];
};

// Where in the batch a thread's slice of the accumulator begins.
template <class Tiling>
struct Slice {
    size_t row;
    unsigned poly, first;

    __device__ Slice(unsigned element, unsigned cluster)
        : row(size_t(cluster) * Tiling::ROWS +
              (Tiling::ROWS > 1 ? (element >> Tiling::BITS) / Tiling::Shape::POLYS : 0)),
          poly((element >> Tiling::BITS) % Tiling::Shape::POLYS), first(field(element, 0, Tiling::BITS)) {}
};

// The first pass from `pass` on, in either direction, after which a whole block waits. The key is awaited and fetched
// there.
template <class Tiling>
TFX_EVERYWHERE constexpr int next_barrier(int pass, int direction) {
    constexpr Scope WIDEST = Tiling::CLUSTER > 1 ? Scope::CLUSTER : Scope::BLOCK;
    return Tiling::scope_after(pass) == WIDEST ? pass : next_barrier<Tiling>(pass + direction, direction);
}

template <class Tiling, bool BUNDLED, unsigned STAGES>
__device__ void rotate_by_cluster(const Job &job, const Constants &constants) {
    using Shape = typename Tiling::Shape;
    using Shared = BlockShared<Tiling, BUNDLED, STAGES>;
    using Thread = ClusterThread<Tiling, BUNDLED, ClusterLink<Tiling>>;
    constexpr int LAST = Tiling::LAST, REFILL = next_barrier<Tiling>(Tiling::MIDDLE, +1);
    constexpr int ACQUIRE = Tiling::CLUSTER > 1 ? next_barrier<Tiling>(Tiling::MIDDLE - 1, -1) : Tiling::MIDDLE - 1;
    static_assert(Tiling::is_valid() && (!BUNDLED || Tiling::ROWS == 1) && (Tiling::CLUSTER == 1 || STAGES > 0));
    extern __shared__ __align__(128) unsigned char memory[];
    auto &shared = *reinterpret_cast<Shared *>(memory);

    const unsigned rank = blockIdx.x % Tiling::CLUSTER, cluster = blockIdx.x / Tiling::CLUSTER;
    const auto key_of = [&](unsigned step) {
        return job.keys + (BUNDLED ? step * job.rows + cluster : step) * Shared::STEP + rank * Shared::PART;
    };
    const auto fetch = [&](unsigned step) {
        if (step < job.steps)
            shared.keys.fetch(key_of(step), step);
    };
    if (BUNDLED)
        ptx::let_next_kernel_start();
    if (STAGES > 0 && threadIdx.x == 0) {
        shared.keys.init();
        for (ptx::Signal &signal : shared.arrived)
            signal.init(1);
        for (unsigned step = 0; step != STAGES; step++)
            fetch(step);
    }

    const ClusterLink<Tiling> link{shared.arrived, rank};
    Thread thread(shared.tiles, link, job.roots, threadIdx.x, rank);
    const Slice<Tiling> slice(thread.element(0), cluster);
    const Source<Shape> source(job, slice.row);
#pragma unroll
    for (int m = 0; m < Thread::COUNT; m++) {
        const unsigned j = field(thread.element(m), 0, Tiling::BITS);
        thread.accumulator[m] = {source.word(slice.poly, j), source.word(slice.poly, j + Shape::POINTS)};
    }
    if constexpr (Tiling::CLUSTER > 1)
        ptx::cluster_barrier();
    else
        __syncthreads();

    // The body comes after the last power, so the loop ends on a rotation that nothing reads.
    const uint64_t *lwe = job.switched + smaller(slice.row, job.rows - 1) * (job.n + 1);
    if constexpr (!BUNDLED) {
        thread.rotate(power_at<Shape>(lwe));
        link.template wait<LAST>(0, [] {});
    }
#pragma unroll 1
    for (unsigned step = 0; step < job.steps; step++) {
        unsigned power = 0;
        const double2 *key = nullptr;
        for_indices<0, LAST>([&](auto pass) {
            constexpr int PASS = decltype(pass)::value;
            thread.template pass<PASS>(key, job.base_log, constants);
            if (PASS == Tiling::MIDDLE && !BUNDLED)
                power = power_at<Shape>(lwe + step + 1);
            link.template wait<PASS>(step, [&] {
                if (PASS == ACQUIRE)
                    key = shared.keys.acquire(key_of(step), step);
                if (PASS == REFILL && threadIdx.x == Tiling::THREADS - 32)
                    fetch(step + STAGES);
            });
        });
        thread.template pass<LAST>(key, job.base_log, constants);
        if constexpr (!BUNDLED) {
            thread.rotate(power);
            link.template wait<LAST>(step + 1, [] {});
        }
    }
    const Slice<Tiling> again(Tiling::template first_element<0>(ptx::thread_index(), rank), cluster);
    store_result<Shape, 2 * Thread::COUNT>(job, again.row, again.poly, again.first, [&](int m) {
        return m < Thread::COUNT ? thread.accumulator[m].re : thread.accumulator[m - Thread::COUNT].im;
    });
}

template <class Tiling, bool BUNDLED, unsigned STAGES>
__global__ void __launch_bounds__(Tiling::THREADS, 1)
    cluster_rotation(const __grid_constant__ Job job, const __grid_constant__ Constants constants) {
    if constexpr (STAGES == 0 || (ptx::IS_HOPPER && (Tiling::CLUSTER == 1 || ptx::HAS_ASYNC_STORES)))
        rotate_by_cluster<Tiling, BUNDLED, STAGES>(job, constants);
    else
        __trap(); // never chosen
}

// Describes a kernel that keeps STAGES steps of its key in shared memory.
template <class Tiling, bool BUNDLED, unsigned STAGES>
Kernel cluster_kernel(unsigned cost) {
    constexpr size_t BYTES = sizeof(BlockShared<Tiling, BUNDLED, STAGES>);
    static_assert(BYTES <= (STAGES ? TFX_HOPPER_SHARED_BYTES : TFX_LEAST_SHARED_BYTES));
    RotationKernel *function = cluster_rotation<Tiling, BUNDLED, STAGES>;
    return {
        reinterpret_cast<void *>(function), Tiling::THREADS, Tiling::CLUSTER, Tiling::ROWS, BYTES, STAGES > 0, cost, 0};
}

} // namespace tfx::fused

#endif
