// Bundles for multi-bit steps. A step covers g key bits, and its key has a GGSW for each of their 2^g patterns:
//
//     bundle(row) = sum over patterns of X^power(row, pattern) * GGSW(pattern)
//
// At one position of the spectrum, X^power is a root of unity. So the bundles of 8 rows are a complex matrix product,
// [row][pattern] by [pattern][polynomial], which the FP64 tensor cores do as real ones, four patterns at a time. That
// needs g of 2 or more.
//
// A warp's task is four polynomials at four neighbouring positions. It keeps their key in registers, and goes through
// the rows a tile at a time. The four positions' roots differ by powers of i, so one load of a root serves them.
#include "cuda/fused/bundled/bundle.cuh"

#include "cuda/fused/cluster/family.cuh"
#include "cuda/fused/common/rotation.cuh"
#include "cuda/runtime/upload.cuh"

namespace tfx::fused {
namespace {

constexpr unsigned WARPS = 16, TILE_ROWS = 8;

// The roots in shared memory: the whole circle for N = 2048, down to a quarter of it for N = 8192.
constexpr unsigned ROOTS = 4096;

template <class Shape>
constexpr unsigned TASKS = Shape::POINTS * Shape::KEY_POLYS / 16; // of a step

// The key is [step][task][pattern / 4][position % 4 / 2][lane][position % 2].
template <class Shape>
tfhex_status place_spectra(tfx_queue *queue, const tfhex_params &params, double2 *prepared, KeyChunk<double> chunk) {
    const size_t patterns = step_ggsws(&params);
    auto *key = reinterpret_cast<double *>(prepared);
    return for_each(queue, chunk.count * Shape::POINTS, [=] __device__(size_t index) {
        const size_t p = index % Shape::POINTS, poly = (chunk.first + index / Shape::POINTS) % Shape::KEY_POLYS;
        const size_t ggsw = (chunk.first + index / Shape::POINTS) / Shape::KEY_POLYS, pattern = ggsw % patterns;
        const size_t task = ggsw / patterns * TASKS<Shape> + p / 4 * (Shape::KEY_POLYS / 4) + poly / 4;
        const double2 value = key_value<Shape>(chunk.words + index / Shape::POINTS * Shape::SIZE, p);
        double *re = key + ((task * patterns / 2 + pattern / 4 * 2 + p / 2 % 2) * 32 + poly % 4 * 8 + pattern % 4) * 2;
        re[p % 2] = value.x;
        re[p % 2 + 8] = value.y;
    });
}

// x * (-1)^power. Negating would take the FP64 units, and every instruction here holds up the tensor cores.
__device__ double negated(double x, unsigned power) {
    return __hiloint2double(int(unsigned(__double2hiint(x)) + (power << 31)), __double2loint(x));
}

// root * i^power
__device__ double2 times_i_to(double2 root, unsigned power) {
    return {negated(power & 1 ? root.y : root.x, (power + 1) / 2), negated(power & 1 ? root.x : root.y, power / 2)};
}

// A lane's powers for a tile of rows, one of each four patterns. They stay packed until used, or a load ahead would
// wait for its own result.
template <int QUADS>
struct alignas(2 * QUADS) LanePowers {
    std::conditional_t<QUADS == 1, uint16_t, uint32_t> pairs[(QUADS + 1) / 2];

    // With other bits above it, which no angle depends on.
    __device__ unsigned of_quad(int quad) const { return pairs[quad / 2] >> quad % 2 * 16; }
};

struct BundleJob {
    double2 *bundles;
    const double2 *key, *roots;
    const void *powers;
    unsigned rows, tiles;
    unsigned units, warp_units; // tiles of all tasks, and of one warp
};

// Lane 4 g + t has row g's root for pattern t of each four, and its bundle's polynomial t. Of the key it has that
// pattern's polynomial g / 2: the real part if g is even, or else the imaginary.
template <class Shape, int QUADS>
__device__ void bundle_task(const BundleJob &job, const double2 *roots, unsigned task, unsigned tile, unsigned end) {
    using Layout = KeyLayout<Shape, true>;
    constexpr unsigned HALVES = Shape::KEY_POLYS / 4;
    const unsigned lane = threadIdx.x % 32, step = task / TASKS<Shape>;
    const unsigned position = task % TASKS<Shape> / HALVES * 4, poly = task % HALVES * 4 + lane % 4;
    const unsigned exponent = 1 + 4 * reversed(position, Shape::BITS);
    const int start = Layout::address(position) ^ int(poly);

    const auto *all_powers = static_cast<const LanePowers<QUADS> *>(job.powers);
    unsigned next = (step * job.tiles + tile) * 32 + lane;
    LanePowers<QUADS> coming = all_powers[next];
    double2 key[QUADS][2];
#pragma unroll
    for (int i = 0; i < 2 * QUADS; i++)
        key[i / 2][i % 2] = job.key[(size_t(task) * 2 * QUADS + i) * 32 + lane];

    double2 *out = job.bundles + size_t(step * job.rows + tile * TILE_ROWS + lane / 4) * Layout::VALUES;
#pragma unroll 1
    for (int left = int(min(end * TILE_ROWS, job.rows) - tile * TILE_ROWS); left > 0;
         left -= TILE_ROWS, out += size_t(TILE_ROWS) * Layout::VALUES) {
        const LanePowers<QUADS> powers = coming;
        coming = all_powers[next += left > int(TILE_ROWS) ? 32 : 0];
        double2 by_re[4] = {}, by_im[4] = {};
#pragma unroll
        for (int quad = 0; quad < QUADS; quad++) {
            const unsigned power = powers.of_quad(quad), angle = power * exponent;
            const double2 root = times_i_to(roots[angle % ROOTS], angle / ROOTS * (ROOTS / Shape::POINTS));
#pragma unroll
            for (int j = 0; j < 4; j += 2) {
                const double2 even = j ? times_i_to(root, power) : root;
                const double2 odd = {negated(even.x, power), negated(even.y, power)};
                ptx::multiply_doubles(by_re[j], by_im[j], even, key[quad][j / 2].x);
                ptx::multiply_doubles(by_re[j + 1], by_im[j + 1], odd, key[quad][j / 2].y);
            }
        }
        if (int(lane / 4) < left) {
#pragma unroll
            for (int j = 0; j < 4; j++)
                ptx::store_streaming(&Layout::at(out, start, j, 0), {by_re[j].x - by_im[j].y, by_re[j].y + by_im[j].x});
        }
    }
}

template <class Shape, int QUADS>
__global__ void __launch_bounds__(32 * WARPS, 1) bundle_kernel(const __grid_constant__ BundleJob job) {
    static_assert(ROOTS % Shape::POINTS == 0);
    extern __shared__ double2 roots[];
#pragma unroll
    for (unsigned i = 0; i < ROOTS; i += 32 * WARPS)
        roots[i + threadIdx.x] = job.roots[i + threadIdx.x];
    __syncthreads();
    const unsigned warp = blockIdx.x * WARPS + warp_index(), end = min(job.units, (warp + 1) * job.warp_units);
    for (unsigned unit = warp * job.warp_units; unit < end; unit += job.tiles - unit % job.tiles)
        bundle_task<Shape, QUADS>(job, roots, unit / job.tiles, unit % job.tiles,
                                  min(job.tiles, unit % job.tiles + end - unit));
    if (blockIdx.x == gridDim.x - 1) // whatever follows needs both kernels
        ptx::wait_for_previous_kernel();
}

struct Bundler {
    void (*function)(BundleJob);
    PlaceSpectra *place;
    size_t tasks;
};

tfhex_status find_bundler(Bundler &bundler, const tfhex_params &params) {
    return with_shape(params, [&](auto shape) -> tfhex_status {
        using Shape = decltype(shape);
        for_indices<2, Shape::MOST_GROUPING + 1>([&](auto grouping) {
            if (params.grouping == grouping.value)
                bundler = {bundle_kernel<Shape, 1 << (decltype(grouping)::value - 2)>, place_spectra<Shape>,
                           TASKS<Shape>};
        });
        REQUIRE(bundler.function, TFHEX_ERROR_UNSUPPORTED, "no kernel makes the bundles of %s; use engine=cufft",
                params.name);
        return TFHEX_OK;
    });
}

} // namespace

tfhex_status prepare_bundling(tfx_queue *queue, tfx_buffer &prepared, const BootstrapKey &key) {
    Bundler bundler{};
    TRY(find_bundler(bundler, key.params));
    TRY(allow_shared_bytes(bundler.function, sizeof(double2[ROOTS])));
    return upload_bootstrap_key(queue, prepared, bootstrap_key_ggsws(&key.params) * bundler.tasks * 16, key,
                                bundler.place);
}

size_t powers_count(const tfhex_params &params, size_t rows) {
    return divide_up(rows, TILE_ROWS) * TILE_ROWS * bootstrap_key_ggsws(&params);
}

// The powers are LanePowers, by [step][tile][lane].
tfhex_status list_powers(tfx_queue *queue, const tfhex_params &params, uint16_t *powers, const uint64_t *switched,
                         size_t rows) {
    const unsigned n = params.lwe_dimension, grouping = params.grouping, tiles = unsigned(divide_up(rows, TILE_ROWS));
    const uint64_t unit = switch_unit(&params);
    const unsigned shift = floor_log2(unit);
    return for_each(queue, powers_count(params, rows), [=] __device__(size_t index) {
        const auto own = unsigned(index), lane = field(own, int(grouping) - 2, 5), tile = own >> (grouping + 3);
        const unsigned pattern = field(own, 0, int(grouping) - 2) * 4 + lane % 4;
        const size_t row = smaller(tile % tiles * TILE_ROWS + lane / 4, rows - 1);
        powers[index] =
            uint16_t(group_word(switched + row * (n + 1) + tile / tiles * grouping, grouping, pattern, unit) >> shift);
    });
}

tfhex_status bundle(tfx_queue *queue, const LoadedKernel &kernel, const Bundling &work) {
    const tfhex_params &params = kernel.params;
    Bundler bundler{};
    TRY(find_bundler(bundler, params));
    const unsigned idle = gpu_of(queue).traits.multiprocessors - work.busy;
    const size_t tiles = divide_up(work.rows, TILE_ROWS), units = work.steps * bundler.tasks * tiles;
    const BundleJob job = {
        work.bundles,           kernel.key + work.first_step * bundler.tasks * 16 * step_ggsws(&params),
        roots_of(kernel).plain, work.powers + work.first_step * tiles * TILE_ROWS * step_ggsws(&params),
        unsigned(work.rows),    unsigned(tiles),
        unsigned(units),        unsigned(divide_up(units, size_t(idle) * WARPS))};
    return launch(bundler.function, {idle, 1, work.busy > 0}, 32 * WARPS, sizeof(double2[ROOTS]), queue, job);
}

} // namespace tfx::fused
