// The blind rotation for wide batches: a block is one or two teams, as team.cuh describes them.
#include "engine.cuh"

namespace tfx::fused {
namespace {

template <int TEAMS, unsigned STAGES>
struct Shared {
    KeyRing<TeamKey::VALUES, STAGES> keys;
    ptx::Signal drained;
    TeamTables tables;
    TeamTiles tiles[TEAMS];

    __device__ void start_keys(const Job &job) {
        if (STAGES > 0 && threadIdx.x == 0) {
            keys.init();
            drained.init(TEAMS * TEAM);
            keys.fetch(job.keys, 0);
        }
    }

    // The teams are never both idle, so one warp `fetches` the next key, and has to wait for the others.
    __device__ void release_key(const Job &job, unsigned step, bool fetches) {
        if (STAGES == 0)
            return;
        drained.arrive();
        if (!fetches || step + 1 == job.steps)
            return;
        drained.wait(step);
        if (threadIdx.x % 32 == 0)
            keys.fetch(job.keys + size_t(step + 1) * TeamKey::VALUES, step + 1);
    }
};

// Each scheduler has one warp of either team. If both teams are in the same phase, the FP64 units idle while they use
// shared memory. So the first team meets the second a phase ahead of it, once a step.
template <int TEAMS>
__device__ void meet_other_team(bool here) {
    if (TEAMS == 2 && here)
        ptx::barrier<2 * TEAM>(3);
}

// The fastest of some hundred placements that do not spill, with nvcc 13.0 on an H100. They differ by up to 5%.
template <int TEAMS, unsigned STAGES>
using FencesFor = std::conditional_t<
    TEAMS == 2, Fences<0x10001, 0, 0x101, 1>,
    std::conditional_t<STAGES == 1, Fences<0x11111111, 0x10, 0x202, 1>, Fences<0x10001, 0x5555, 0x101, 1>>>;

template <int TEAMS>
__device__ size_t row_of(unsigned warp) {
    return size_t(blockIdx.x) * TEAMS * TEAM_ROWS + warp / 2;
}

template <int TEAMS, unsigned STAGES>
__device__ void rotate_by_teams(const Job &job, const Constants &constants) {
    extern __shared__ __align__(128) unsigned char memory[];
    auto &shared = *reinterpret_cast<Shared<TEAMS, STAGES> *>(memory);
    shared.start_keys(job);
    for (unsigned i = threadIdx.x; i < sizeof(TeamTables) / sizeof(double2); i += TEAMS * TEAM)
        reinterpret_cast<double2 *>(&shared.tables)[i] = reinterpret_cast<const double2 *>(job.team_tables)[i];
    __syncthreads();

    const unsigned warp = warp_index(), team = warp / 4;
    const uint64_t *lwe = job.switched + smaller(row_of<TEAMS>(warp), job.rows - 1) * (job.n + 1);
    TeamThread<FencesFor<TEAMS, STAGES>> thread(shared.tiles[team], int(warp % 4), int(threadIdx.x % 32));
    const Source<TeamShape> source(job, row_of<TEAMS>(warp));
#pragma unroll
    for (int m = 0; m < 64; m++)
        thread.column.words[m] = source.word(warp % 2, thread.column.coefficient(m));
    thread.column.publish();
    unsigned power = power_at<TeamShape>(lwe);
    for (unsigned step = 0; step < job.steps; step++) {
        __syncwarp();
        thread.decompose(power, job.base_log);
        __syncwarp();
        meet_other_team<TEAMS>(team == 1);
        thread.forward_outer(constants);
        meet_other_team<TEAMS>(team == 0);
        ptx::barrier<TEAM>(1 + team);
        thread.gather_line(shared.tables);
        __syncwarp();
        thread.multiply_line(shared.keys.acquire(job.keys + size_t(step) * TeamKey::VALUES, step), shared.tables,
                             constants);
        ptx::barrier<TEAM>(1 + team);
        shared.release_key(job, step, warp == 4 * (TEAMS - 1)); // the last team trails, so it need hardly wait
        power = power_at<TeamShape>(lwe + step + 1);
        thread.gather_column(shared.tables);
        __syncwarp();
        thread.inverse_outer(shared.tables, constants);
    }

    const unsigned again = ptx::thread_index();
    store_result<TeamShape, 64>(job, row_of<TEAMS>(again / 32), again / 32 % 2, Column::first_of(int(again % 32)),
                                [&](int m) { return thread.column.words[m]; });
}

template <int TEAMS, unsigned STAGES>
__global__ void __launch_bounds__(TEAMS *TEAM, 1)
    team_rotation(const __grid_constant__ Job job, const __grid_constant__ Constants constants) {
    if constexpr (STAGES == 0 || ptx::IS_HOPPER)
        rotate_by_teams<TEAMS, STAGES>(job, constants);
    else
        __trap(); // never chosen
}

} // namespace

template <int TEAMS, unsigned STAGES>
Kernel team_kernel(unsigned cost) {
    constexpr size_t BYTES = sizeof(Shared<TEAMS, STAGES>);
    static_assert(BYTES <= (STAGES ? TFX_HOPPER_SHARED_BYTES : TFX_LEAST_SHARED_BYTES));
    return {team_rotation<TEAMS, STAGES>, TEAMS * TEAM, 1, TEAMS * TEAM_ROWS, BYTES, STAGES > 0, cost};
}

template Kernel team_kernel<2, 1>(unsigned);
template Kernel team_kernel<1, 1>(unsigned);
template Kernel team_kernel<1, 0>(unsigned);

} // namespace tfx::fused
