// The blind rotation by crews: the loop around the passes of crew.cuh, and what each waits for.
//
// Between blocks, a value travels by an asynchronous store that counts its bytes on the receiver's signal. That takes
// 235 cycles and 49 more a KiB, even from a block to itself, so a transform's values that stay take a plain store.
// Nothing guards a tile against being overwritten: no block can send again before it has heard from all its readers.
#ifndef TFX_CUDA_FUSED_CREW_KERNEL_CUH
#define TFX_CUDA_FUSED_CREW_KERNEL_CUH

#include "crew.cuh"
#include "rotation.cuh"

namespace tfx::fused {

template <class Plan>
struct ClusterLink {
    ptx::Signal *arrived; // on the way in, on the way out, and after the rotation
    unsigned own_rank;

    template <int PASS>
    __device__ ptx::Signal &signal() const {
        return arrived[PASS == Plan::LAST ? 2 : PASS >= Plan::MIDDLE];
    }

    template <int PASS, class Value>
    __device__ void store(unsigned rank, Value *place, Value value) const {
        constexpr Reach REACH = Plan::reach_after(PASS);
        if constexpr (REACH != Reach::CLUSTER)
            *place = value;
        else if constexpr (PASS == Plan::LAST)
            signal<PASS>().send(rank, place, make_uint2(value.re, value.im));
        else
            signal<PASS>().send(rank, place, value, rank == own_rank);
    }

    // Waits for what all threads have stored in PASS. `meanwhile` runs once the block's own threads are through.
    template <int PASS, class Meanwhile>
    __device__ void wait(unsigned step, Meanwhile meanwhile) const {
        constexpr Reach REACH = Plan::reach_after(PASS);
        constexpr unsigned VALUE_BYTES = PASS == Plan::LAST    ? sizeof(Pair<uint32_t>)
                                         : PASS < Plan::MIDDLE ? Plan::Shape::LEVELS * sizeof(double2)
                                                               : sizeof(double2);
        constexpr unsigned VALUES = Plan::THREADS << Plan::WIDTH;
        if (REACH == Reach::CLUSTER && threadIdx.x == 0)
            signal<PASS>().expect(VALUE_BYTES * (VALUES - (PASS == Plan::LAST ? 0 : VALUES / Plan::CLUSTER)));
        if constexpr (REACH == Reach::WARP)
            __syncwarp();
        else if constexpr (REACH == Reach::BLOCK || PASS != Plan::LAST)
            __syncthreads();
        meanwhile();
        if constexpr (REACH == Reach::CLUSTER)
            signal<PASS>().wait_for_cluster(step);
    }
};

template <class Plan, bool BUNDLED, unsigned STAGES>
struct CrewShared { // NOLINT(clang-analyzer-optin.performance.Padding): the tiles begin on a line
    static constexpr unsigned STEP = KeyLayout<typename Plan::Shape, BUNDLED>::VALUES, SHARE = STEP / Plan::CLUSTER;

    KeyRing<SHARE, STAGES> keys;
    alignas(128) CrewTiles<Plan> tiles;
    ptx::Signal arrived[3];
};

// Where in the batch a thread's share of the accumulator begins.
template <class Plan>
struct Seat {
    size_t row;
    unsigned poly, first;

    __device__ Seat(unsigned element, unsigned crew)
        : row(size_t(crew) * Plan::ROWS + (Plan::ROWS > 1 ? (element >> Plan::BITS) / Plan::Shape::POLYS : 0)),
          poly((element >> Plan::BITS) % Plan::Shape::POLYS), first(field(element, 0, Plan::BITS)) {}
};

// The first pass from `pass` on, in either direction, after which a whole block waits. The key's turns fall there.
template <class Plan>
TFX_EVERYWHERE constexpr int next_pause(int pass, int direction) {
    constexpr Reach WIDEST = Plan::CLUSTER > 1 ? Reach::CLUSTER : Reach::BLOCK;
    return Plan::reach_after(pass) == WIDEST ? pass : next_pause<Plan>(pass + direction, direction);
}

template <class Plan, bool BUNDLED, unsigned STAGES>
__device__ void rotate_by_crew(const Job &job, const Constants &constants) {
    using Shape = typename Plan::Shape;
    using Shared = CrewShared<Plan, BUNDLED, STAGES>;
    using Thread = CrewThread<Plan, BUNDLED, ClusterLink<Plan>>;
    constexpr int LAST = Plan::LAST, REFILL = next_pause<Plan>(Plan::MIDDLE, +1);
    constexpr int ACQUIRE = Plan::CLUSTER > 1 ? next_pause<Plan>(Plan::MIDDLE - 1, -1) : Plan::MIDDLE - 1;
    static_assert(Plan::is_valid() && (!BUNDLED || Plan::ROWS == 1) && (Plan::CLUSTER == 1 || STAGES > 0));
    extern __shared__ __align__(128) unsigned char memory[];
    auto &shared = *reinterpret_cast<Shared *>(memory);

    const unsigned rank = blockIdx.x % Plan::CLUSTER, crew = blockIdx.x / Plan::CLUSTER;
    const auto key_of = [&](unsigned step) {
        return job.keys + (BUNDLED ? step * job.rows + crew : step) * Shared::STEP + rank * Shared::SHARE;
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

    const ClusterLink<Plan> link{shared.arrived, rank};
    Thread thread(shared.tiles, link, job.roots, threadIdx.x, rank);
    const Seat<Plan> seat(thread.element(0), crew);
    const Source<Shape> source(job, seat.row);
#pragma unroll
    for (int m = 0; m < Thread::COUNT; m++) {
        const unsigned j = field(thread.element(m), 0, Plan::BITS);
        thread.accumulator[m] = {source.word(seat.poly, j), source.word(seat.poly, j + Shape::POINTS)};
    }
    if constexpr (Plan::CLUSTER > 1)
        ptx::cluster_barrier();
    else
        __syncthreads();

    // The body comes after the last power, so the loop ends on a rotation that nothing reads.
    const uint64_t *lwe = job.switched + smaller(seat.row, job.rows - 1) * (job.n + 1);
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
            if (PASS == Plan::MIDDLE && !BUNDLED)
                power = power_at<Shape>(lwe + step + 1);
            link.template wait<PASS>(step, [&] {
                if (PASS == ACQUIRE)
                    key = shared.keys.acquire(key_of(step), step);
                if (PASS == REFILL && threadIdx.x == Plan::THREADS - 32)
                    fetch(step + STAGES);
            });
        });
        thread.template pass<LAST>(key, job.base_log, constants);
        if constexpr (!BUNDLED) {
            thread.rotate(power);
            link.template wait<LAST>(step + 1, [] {});
        }
    }
    const Seat<Plan> again(Plan::template first_element<0>(ptx::thread_index(), rank), crew);
    store_result<Shape, 2 * Thread::COUNT>(job, again.row, again.poly, again.first, [&](int m) {
        return m < Thread::COUNT ? thread.accumulator[m].re : thread.accumulator[m - Thread::COUNT].im;
    });
}

template <class Plan, bool BUNDLED, unsigned STAGES>
__global__ void __launch_bounds__(Plan::THREADS, 1)
    crew_rotation(const __grid_constant__ Job job, const __grid_constant__ Constants constants) {
    if constexpr (STAGES == 0 || ptx::IS_HOPPER)
        rotate_by_crew<Plan, BUNDLED, STAGES>(job, constants);
    else
        __trap(); // never chosen
}

template <class Plan, bool BUNDLED, unsigned STAGES>
Kernel crew_kernel(unsigned cost) {
    constexpr size_t BYTES = sizeof(CrewShared<Plan, BUNDLED, STAGES>);
    static_assert(BYTES <= (STAGES ? TFX_HOPPER_SHARED_BYTES : TFX_LEAST_SHARED_BYTES));
    return {crew_rotation<Plan, BUNDLED, STAGES>, Plan::THREADS, Plan::CLUSTER, Plan::ROWS, BYTES, STAGES > 0, cost};
}

} // namespace tfx::fused

#endif
