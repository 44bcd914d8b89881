// The Horner kernels: the loop around the phases of thread.cuh, and what each waits for.
//
// A block is twelve warps. Two for each row do its transforms, and all share the 32 places of the product. The block
// never meets at a barrier. Instead a row has a signal for when its spectra are ready, and one for when its product is
// done. The first four warps take only two places where the others take three, so they start the next transforms early,
// and the warps stay out of step. That matters: in step, they would all wait for the key at once, and all use shared
// memory at once, and the kernel would be 12% slower.
//
// Key loads are issued as soon as registers come free: some during the forward transform, and half of the next place's
// during the last row of a place.
//
// With six rows on an H100, a step takes about 30,000 cycles. Its FP64 operations would take 19,400, but two in five of
// them read three registers and take half as long again, and the integer work needs the registers' ports too, which
// brings that to 25,000. The rest is spent waiting for the key, 448 KiB a step, for which no memory on the chip is
// spare. With two rows a step still takes 15,000, mostly in the transforms, whose latency no other warp then hides.
#include "cuda/fused/horner/family.cuh"
#include "cuda/fused/horner/worker.cuh"

namespace tfx::fused {
namespace horner {
namespace {

template <int ROWS>
struct Shared {
    Tiles<ROWS> tiles;
    ptx::Signal ready[ROWS], done[ROWS];

    // Of consecutive steps, since warps can be a step apart. One warp writes a step's during the step before, and every
    // warp then waits for a signal that it gives.
    StepWords words[4][ROWS];
};

__device__ int first_place(int warp) { return warp < 4 ? warp + WARPS - 4 : warp - 4; }

// A warp's share of a step's product. The first LOADED values of its key have been sent for.
template <int LOADED, int ROWS, class Fences>
__device__ void multiply_places(const Worker<ROWS, Fences> &worker, double2 (&key)[FREQUENCY_VALUES],
                                Shared<ROWS> &shared, const Job &job, unsigned step) {
    constexpr int HALF = FREQUENCY_VALUES / 2;
    int place = first_place(worker.warp);
    load_key<LOADED>(key, job, step, place);
#pragma unroll 1
    for (; place < 32; place += WARPS) {
        const bool first = place < WARPS, last = place + WARPS >= 32;
        const auto before = [&](int row) {
            if (first)
                shared.ready[row].wait(step);
        };
        const auto after = [&](int row) {
            if (last)
                shared.done[row].arrive();
        };
        worker.thread.multiply(key, shared.words[step % 4], place, before, after, [&] {
            if (!last)
                load_key<0, HALF>(key, job, step, place + WARPS);
        });
        if (!last)
            load_key<HALF>(key, job, step, place + WARPS);
    }
}

// The rotation of a warp that has a polynomial. If all warps have one, two of them prepare the coming steps.
template <int ROWS, class Fences>
__device__ void transform_and_multiply(Shared<ROWS> &shared, const Job &job, const Constants &constants) {
    constexpr bool PREPARES = 2 * ROWS == WARPS;
    const int warp = int(warp_index()); // it costs no register only if all warps come here
    const auto worker = [&] {
        return Worker<ROWS, Fences>(shared.tiles, job, constants, PREPARES ? warp : fresh_warp());
    };
    int2 digits[32];
    worker().start(digits, job);
    for (unsigned step = 0;;) {
        double2 key[FREQUENCY_VALUES];
        const auto forward = worker();
        if (PREPARES && warp == 1)
            prefetch_key<64>(job, step + 2);
        forward.thread.forward_column(digits);
        __syncwarp();
        forward.thread.forward_line([&] { load_key<0, TERMS>(key, job, step, first_place(forward.warp)); });
        shared.ready[forward.warp / 2].arrive();

        const auto product = worker();
        if (PREPARES && warp == 0)
            set_words(shared.words[(step + 1) % 4], job, step + 1);
        multiply_places<TERMS>(product, key, shared, job, step);

        const auto inverse = worker();
        shared.done[inverse.warp / 2].wait(step);
        inverse.thread.inverse_line();
        __syncwarp();
        if (++step == job.steps)
            break;
        worker().thread.inverse_column(digits, job.base_log);
    }
    Worker<ROWS, Fences>(shared.tiles, job, constants, fresh_warp()).finish(job);
}

// The rotation of any other warp. The last prepares the coming steps.
template <int ROWS, class Fences>
__device__ void only_multiply(Shared<ROWS> &shared, const Job &job, const Constants &constants) {
    for (unsigned step = 0; step < job.steps; step++) {
        const Worker<ROWS, Fences> worker(shared.tiles, job, constants, fresh_warp());
        double2 key[FREQUENCY_VALUES];
        if (worker.warp == WARPS - 1) {
            prefetch_key<16>(job, step + 2);
            set_words(shared.words[(step + 1) % 4], job, step + 1);
        }
        multiply_places<0>(worker, key, shared, job, step);
        shared.done[ROWS - 1].wait(step);
    }
}

template <int ROWS, class Fences>
__global__ void __launch_bounds__(32 * WARPS, 1)
    horner_rotation(const __grid_constant__ Job job, const __grid_constant__ Constants constants) {
    auto &shared = block_memory<Shared<ROWS>>();
    if (threadIdx.x < 32)
        set_words(shared.words[0], job, 0);
    load_angles(shared.tiles.angles, job);
    if (threadIdx.x < ROWS) {
        shared.ready[threadIdx.x].init(32 * Shape::POLYS);
        shared.done[threadIdx.x].init(32 * WARPS);
    }
    __syncthreads();
    if (2 * ROWS == WARPS || warp_index() < 2 * ROWS)
        transform_and_multiply<ROWS, Fences>(shared, job, constants);
    else
        only_multiply<ROWS, Fences>(shared, job, constants);
}

// A row's arithmetic is the same however many rows its block has.
template <int ROWS, class Fences>
Kernel kernel(unsigned cost) {
    static_assert(sizeof(Shared<ROWS>) <= (ROWS > 2 ? TFX_HOPPER_SHARED_BYTES : TFX_LEAST_SHARED_BYTES));
    void *function = reinterpret_cast<void *>(horner_rotation<ROWS, Fences>);
    return {function, 32 * WARPS, 1, ROWS, sizeof(Shared<ROWS>), false, Arithmetic::CANONICAL, cost, 0};
}

} // namespace
} // namespace horner

Kernels horner_kernels() {
    using horner::Fences;
    using horner::kernel;
    return {{kernel<6, Fences<0x11111111, 0x11111111, 0x11111111, 0, false>>(15350),
             kernel<4, Fences<0x11111111, 0x11111111, 0x11111111, 0x10101010, true>>(11300),
             kernel<3, Fences<0x11111111, 0x11111111, 0x11111111, 0x10101010, true>>(10000),
             kernel<2, Fences<0x11111111, 0x11111111, 0x11111111, 0x10101010, true>>(7700)}};
}

} // namespace tfx::fused
