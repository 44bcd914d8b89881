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

// How a pass's results reach the threads of the next one. If the block has a FETCHER warp, that takes no part.
template <class Tiling, bool FETCHER>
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
        else if constexpr (FETCHER)
            ptx::aligned_barrier<Tiling::THREADS>(1);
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

// Where a classic step's key comes from. A source whose keys are still being made has work to do in the last two
// calls, which one thread of each block makes, and is also told to `release` each step that the block has read.
template <class Shape>
struct ClassicKeys {
    static constexpr bool BUNDLED = false;
    const double2 *keys;

    __device__ const double2 *of(unsigned step, unsigned /* row */) const {
        return keys + size_t(step) * KeyLayout<Shape, false>::VALUES; // in 32 bits, a step can take 4% longer
    }

    __device__ void look_ahead(unsigned /* step */) {} // it will soon be waited for
    __device__ void wait_for(unsigned /* step */) {}   // it is about to be read
};

// One thread of a block fetches the keys. With FETCHER it is in a further warp, so that its waiting holds up no other.
template <class Tiling, unsigned STAGES, bool FETCHER, class Keys>
__device__ void rotate_by_cluster(const Job &job, const Constants &constants, Keys keys) {
    constexpr bool BUNDLED = Keys::BUNDLED;
    using Shape = typename Tiling::Shape;
    using Shared = BlockShared<Tiling, BUNDLED, STAGES>;
    using Thread = ClusterThread<Tiling, BUNDLED, ClusterLink<Tiling, FETCHER>>;
    constexpr int LAST = Tiling::LAST, REFILL = next_barrier<Tiling>(Tiling::MIDDLE, +1);
    constexpr int ACQUIRE = Tiling::CLUSTER > 1 ? next_barrier<Tiling>(Tiling::MIDDLE - 1, -1) : Tiling::MIDDLE - 1;
    constexpr unsigned AHEAD = STAGES ? STAGES : 1;              // the steps by which asking for a key precedes its use
    static_assert(next_barrier<Tiling>(0, +1) < Tiling::MIDDLE); // which passes on what `refill` has waited for
    static_assert(!FETCHER || (BUNDLED && STAGES > 0));
    static_assert(Tiling::is_valid() && (!BUNDLED || Tiling::ROWS == 1) && (Tiling::CLUSTER == 1 || STAGES > 0));
    auto &shared = block_memory<Shared>();

    const unsigned rank = blockIdx.x % Tiling::CLUSTER, cluster = blockIdx.x / Tiling::CLUSTER;
    const auto key_of = [&](unsigned step) { // with two gadget levels, no register is spare to keep the block's part in
        const unsigned block = BUNDLED && Shape::LEVELS > 1 ? ptx::block_index() : blockIdx.x;
        return keys.of(step, block / Tiling::CLUSTER) + block % Tiling::CLUSTER * Shared::PART;
    };
    const bool fetches = threadIdx.x == Tiling::THREADS - (FETCHER ? 0 : 32);
    const auto fetch = [&](unsigned step) {
        if (step < job.steps) {
            keys.wait_for(step);
            shared.keys.fetch(key_of(step), step);
        }
    };
    // Once the block is through with a step's product. A staged key is released as soon as its copy has come.
    const auto refill = [&](unsigned step) {
        if constexpr (BUNDLED)
            if (step + AHEAD < job.steps)
                keys.release(step + AHEAD - 1, [&] { shared.keys.acquire(nullptr, step + AHEAD - 1); });
        fetch(step + AHEAD);
    };
    if (fetches) {
        if (STAGES > 0) {
            shared.keys.init();
            for (ptx::Signal &signal : shared.arrived)
                signal.init(1);
        }
    }
    const auto start = [&] {
        for (unsigned step = 0; step < AHEAD && fetches; step++)
            fetch(step);
    };
    constexpr int ALL_THREADS = Tiling::THREADS + (FETCHER ? 32 : 0);
    const auto meet = [] {
        if constexpr (Tiling::CLUSTER > 1)
            ptx::cluster_barrier();
        else
            __syncthreads();
    };
    // The others can be a step ahead of the fetcher, so they hand their stages back at two barriers in turn.
    const auto handover = [](unsigned step) { return 2 + step % 2; };
    if (FETCHER) // before its path parts from the others'
        meet();
    if (FETCHER && threadIdx.x >= Tiling::THREADS) {
        start();
        for (unsigned step = 0; step < job.steps; step++) {
            if (fetches)
                keys.look_ahead(step + AHEAD);
            __syncwarp();
            ptx::aligned_barrier<ALL_THREADS>(handover(step));
            if (fetches)
                refill(step);
        }
        return;
    }
    if (!BUNDLED)
        start();

    const ClusterLink<Tiling, FETCHER> link{shared.arrived, rank};
    Thread thread(shared.tiles, link, job.roots, threadIdx.x, rank);
    const Slice<Tiling> slice(thread.element(0), cluster);
    const Source<Shape> source(job, slice.row);
#pragma unroll
    for (int m = 0; m < Thread::COUNT; m++) {
        const unsigned j = field(thread.element(m), 0, Tiling::BITS);
        thread.accumulator[m] = {source.word(slice.poly, j), source.word(slice.poly, j + Shape::POINTS)};
    }
    if (BUNDLED && !FETCHER) // the first bundles were being made meanwhile
        start();
    if constexpr (FETCHER)
        ptx::aligned_barrier<Tiling::THREADS>(1); // which shows the compiler that each warp is whole
    else
        meet();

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
        if (!FETCHER && fetches)
            keys.look_ahead(step + AHEAD);
        for_indices<0, LAST>([&](auto pass) {
            constexpr int PASS = decltype(pass)::value;
            thread.template pass<PASS>(key, job.base_log, constants);
            if (PASS == Tiling::MIDDLE && !BUNDLED)
                power = power_at<Shape>(lwe + step + 1);
            link.template wait<PASS>(step, [&] {
                if (PASS == ACQUIRE)
                    key = shared.keys.acquire(key_of(step), step);
                if (PASS == REFILL && FETCHER)
                    ptx::arrive<ALL_THREADS>(handover(step));
                if (PASS == REFILL && !FETCHER && fetches)
                    refill(step);
            });
        });
        thread.template pass<LAST>(key, job.base_log, constants);
        if constexpr (!BUNDLED) {
            thread.rotate(power);
            link.template wait<LAST>(step + 1, [] {});
        }
    }
    const unsigned cluster_again = BUNDLED ? ptx::block_index() / Tiling::CLUSTER : cluster;
    const Slice<Tiling> again(Tiling::template first_element<0>(ptx::thread_index(), rank), cluster_again);
    store_result<Shape, 2 * Thread::COUNT>(job, again.row, again.poly, again.first, [&](int m) {
        return m < Thread::COUNT ? thread.accumulator[m].re : thread.accumulator[m - Thread::COUNT].im;
    });
}

// Whether the code for this tiling exists for the GPU and the toolkit that it is being compiled for.
template <class Tiling, unsigned STAGES>
constexpr bool CAN_RUN = STAGES == 0 || (ptx::IS_HOPPER && (Tiling::CLUSTER == 1 || ptx::HAS_ASYNC_STORES));

template <class Tiling, unsigned STAGES>
__global__ void __launch_bounds__(Tiling::THREADS, 1)
    cluster_rotation(const __grid_constant__ Job job, const __grid_constant__ Constants constants) {
    if constexpr (CAN_RUN<Tiling, STAGES>)
        rotate_by_cluster<Tiling, STAGES, false>(job, constants, ClassicKeys<typename Tiling::Shape>{job.keys});
    else
        __trap(); // never chosen
}

// All of a kernel's description but its function.
template <class Tiling, bool BUNDLED, unsigned STAGES>
Kernel describe_tiling(unsigned cost, Arithmetic arithmetic) {
    constexpr size_t BYTES = sizeof(BlockShared<Tiling, BUNDLED, STAGES>);
    static_assert(BYTES <= (STAGES ? TFX_HOPPER_SHARED_BYTES : TFX_LEAST_SHARED_BYTES));
    return {nullptr, Tiling::THREADS, Tiling::CLUSTER, Tiling::ROWS, BYTES, STAGES > 0, arithmetic, cost, 0};
}

// Describes a classic kernel that keeps STAGES steps of its key in shared memory.
template <class Tiling, unsigned STAGES>
Kernel cluster_kernel(unsigned cost, Arithmetic arithmetic = Arithmetic::OWN) {
    Kernel kernel = describe_tiling<Tiling, false, STAGES>(cost, arithmetic);
    RotationKernel *function = cluster_rotation<Tiling, STAGES>;
    kernel.function = reinterpret_cast<void *>(function);
    return kernel;
}

} // namespace tfx::fused

#endif
