// Bundles for multi-bit steps: the sum over a group's patterns of X^power(row, pattern) * GGSW(pattern).
//
// At one position of the spectrum, X^power is a root of unity. So the bundles of 16 rows are a complex matrix product,
// [row][pattern] by [pattern][polynomial], which the FP64 tensor cores do as a real one, four patterns at a time.
//
// A warp's task is four polynomials at four neighbouring positions. It keeps their key in registers, and goes through
// all the rows. The four positions' roots differ by quarter turns, so one lookup serves them.
#include "engine.cuh"

namespace tfx::fused {
namespace {

constexpr unsigned WARPS = 8, TILE_ROWS = 16;

template <class Shape>
constexpr unsigned TASKS = Shape::POINTS * Shape::KEY_POLYS / 16; // of a step

// The key is [step][task][pattern / 4][position % 4][pattern % 4][polynomial % 4].
template <class Shape>
tfhex_status place_spectra(tfx_queue *queue, const double *spectra, size_t first, size_t count) {
    const size_t patterns = step_ggsws(&gpu_of(queue).params);
    auto *key = const_cast<double2 *>(engine_of(queue).job.keys);
    return for_each(queue, count * Shape::POINTS, [=] __device__(size_t index) {
        const size_t p = index % Shape::POINTS, poly = (first + index / Shape::POINTS) % Shape::KEY_POLYS;
        const size_t ggsw = (first + index / Shape::POINTS) / Shape::KEY_POLYS, pattern = ggsw % patterns;
        const size_t task = ggsw / patterns * TASKS<Shape> + p / 4 * (Shape::KEY_POLYS / 4) + poly / 4;
        key[(task * patterns + pattern / 4 * 4 + p % 4) * 16 + pattern % 4 * 4 + poly % 4] =
            key_value<Shape>(spectra + index / Shape::POINTS * Shape::SIZE, p);
    });
}

// Flips the sign by bit 31 of `sign`. Negating would take the FP64 units, which the tensor cores share.
__device__ double signed_by(double x, unsigned sign) {
    return __hiloint2double(__double2hiint(x) ^ int(sign & 1U << 31), __double2loint(x));
}

// root * i^turns
__device__ double2 turned(double2 root, unsigned turns) {
    return {signed_by(turns & 1 ? root.y : root.x, (turns + 1) << 30), signed_by(turns & 1 ? root.x : root.y, turns << 30)};
}

// A lane's powers for a tile of rows: for each four patterns, those of its upper row and of its lower.
template <int QUADS>
struct alignas(QUADS < 4 ? 4 * QUADS : 16) LanePowers {
    uint32_t both[QUADS];
};

struct BundleJob {
    double2 *bundles;
    const double2 *key, *roots;
    const void *powers;
    unsigned rows, tasks, tasks_each;
};

// Lane 4 g + t has rows g and g + 8. Of the roots it has pattern t of each four, and of the bundles polynomial t.
template <class Shape, int QUADS>
__device__ void bundle_task(const BundleJob &job, const double2 *roots, unsigned task) {
    using Layout = KeyLayout<Shape, true>;
    constexpr unsigned HALVES = Shape::KEY_POLYS / 4;
    const unsigned lane = threadIdx.x % 32, g = lane / 4, t = lane % 4, step = task / TASKS<Shape>;
    const unsigned position = task % TASKS<Shape> / HALVES * 4, poly = task % HALVES * 4 + t;
    const unsigned exponent = 1 + 4 * (__brev(position) >> (32 - Shape::BITS)), tiles = divide_up(job.rows, TILE_ROWS);

    const auto *next = static_cast<const LanePowers<QUADS> *>(job.powers) + size_t(step) * tiles * 32 + lane;
    LanePowers<QUADS> coming = *next;
    double2 key[QUADS][4]; // what the root's real and imaginary parts multiply, in column g of the real matrix
#pragma unroll
    for (int i = 0; i < 4 * QUADS; i++)
        key[i / 4][i % 4] = job.key[(size_t(task) * 4 * QUADS + i) * 16 + t * 4 + g / 2];
#pragma unroll
    for (int i = 0; i < 4 * QUADS; i++) {
        double2 &value = key[i / 4][i % 4];
        value = g % 2 ? double2{value.y, value.x} : double2{value.x, signed_by(value.y, ~0U)};
    }

    double2 *out = job.bundles + (size_t(step) * job.rows + g) * Layout::VALUES;
#pragma unroll 1
    for (unsigned row = g; row < tiles * TILE_ROWS; row += TILE_ROWS, out += size_t(TILE_ROWS) * Layout::VALUES) {
        const LanePowers<QUADS> powers = coming;
        if (row + TILE_ROWS < tiles * TILE_ROWS)
            coming = *(next += 32);
        double2 sums[4][2] = {};
#pragma unroll
        for (int quad = 0; quad < QUADS; quad++) {
            double2 factors[4][2];
#pragma unroll
            for (int half = 0; half < 2; half++) {
                const unsigned power = field(powers.both[quad], 16 * half, 16), angle = power * exponent;
                const double2 root = roots[angle % Shape::POINTS];
#pragma unroll
                for (int j = 0; j < 4; j += 2) {
                    const double2 even = turned(root, (angle >> Shape::BITS) + j / 2 * power);
                    factors[j][half] = even;
                    factors[j + 1][half] = {signed_by(even.x, power << 31), signed_by(even.y, power << 31)};
                }
            }
#pragma unroll
            for (int j = 0; j < 4; j++)
                ptx::multiply_doubles(sums[j], factors[j], key[quad][j]);
        }
#pragma unroll
        for (int i = 0; i < 8; i++)
            if (row + i / 4 * 8 < job.rows)
                out[i / 4 * 8 * Layout::VALUES + Layout::at(Layout::place(position) ^ poly, i % 4, 0)] =
                    sums[i % 4][i / 4];
    }
}

template <class Shape, int QUADS>
__global__ void __launch_bounds__(32 * WARPS, 1) bundle_kernel(const __grid_constant__ BundleJob job) {
    extern __shared__ double2 roots[]; // the first quarter turn
    for (unsigned i = threadIdx.x; i < Shape::POINTS; i += 32 * WARPS)
        roots[i] = job.roots[i];
    __syncthreads();
    const unsigned end = min(job.tasks, (blockIdx.x + 1) * job.tasks_each * WARPS);
    for (unsigned task = blockIdx.x * job.tasks_each * WARPS + warp_index(); task < end; task += WARPS)
        bundle_task<Shape, QUADS>(job, roots, task);
    if (blockIdx.x == gridDim.x - 1) // whatever follows needs both kernels
        ptx::wait_for_previous_kernel();
}

struct Bundler {
    void (*function)(BundleJob);
    Placer<double> *place;
    size_t tasks, shared_bytes;
};

template <class Shape>
Bundler bundler_of(unsigned grouping) {
    void (*const functions[])(BundleJob) = {bundle_kernel<Shape, 1>, bundle_kernel<Shape, 2>, bundle_kernel<Shape, 4>,
                                            bundle_kernel<Shape, 8>};
    return {functions[grouping - 2], place_spectra<Shape>, TASKS<Shape>, Shape::POINTS * sizeof(double2)};
}

Bundler bundler_for(const tfhex_params &params) {
    return (params.polynomial_size == Shape2048::SIZE ? bundler_of<Shape2048> : bundler_of<Shape8192>)(params.grouping);
}

} // namespace

tfhex_status prepare_bundling(tfx_queue *queue, const uint64_t *key) {
    const Bundler bundler = bundler_for(gpu_of(queue).params);
    TRY(allow_shared_bytes(bundler.function, bundler.shared_bytes));
    return upload_bootstrap_key(queue, key, bundler.place);
}

size_t powers_count(const tfhex_params &params, size_t rows) {
    return divide_up(rows, TILE_ROWS) * TILE_ROWS * bootstrap_key_ggsws(&params);
}

// They are LanePowers, by [step][tile][lane].
tfhex_status list_powers(tfx_queue *queue, uint16_t *powers, const uint64_t *switched, size_t rows) {
    const tfhex_params &params = gpu_of(queue).params;
    const unsigned n = params.lwe_dimension, grouping = params.grouping, tiles = unsigned(divide_up(rows, TILE_ROWS));
    const uint64_t unit = switch_unit(&params);
    const unsigned shift = floor_log2(unit);
    return for_each(queue, powers_count(params, rows), [=] __device__(size_t index) {
        const auto own = unsigned(index), lane = field(own, int(grouping) - 1, 5), tile = own >> (grouping + 4);
        const unsigned pattern = field(own, 1, int(grouping) - 2) * 4 + lane % 4;
        const size_t row = smaller(tile % tiles * TILE_ROWS + own % 2 * 8 + lane / 4, rows - 1);
        powers[index] =
            uint16_t(group_word(switched + row * (n + 1) + tile / tiles * grouping, grouping, pattern, unit) >> shift);
    });
}

tfhex_status bundle(tfx_queue *queue, const Bundling &work) {
    const tfhex_params &params = gpu_of(queue).params;
    const Bundler bundler = bundler_for(params);
    const Job &shared = engine_of(queue).job;
    const size_t tasks = work.steps * bundler.tasks;
    const BundleJob job = {work.bundles,
                           shared.keys + work.first_step * bundler.tasks * 16 * step_ggsws(&params),
                           shared.roots.plain,
                           work.powers + powers_count(params, work.rows) / rotation_steps(&params) * work.first_step,
                           unsigned(work.rows),
                           unsigned(tasks),
                           unsigned(tfx_select_bundle_tasks(gpu_of(queue).traits, tasks / WARPS, work.rows))};
    const Grid grid = {unsigned(divide_up(tasks, size_t(job.tasks_each) * WARPS)), 1, work.early};
    return launch(bundler.function, grid, 32 * WARPS, bundler.shared_bytes, queue, job);
}

} // namespace tfx::fused
