// The fused kernels' steps, run on the host: all threads take each phase in turn. This checks their index maps, their
// twiddles and their rounding error against the exact product, with no GPU.
#include "cuda/fused/cluster/thread.cuh"
#include "cuda/fused/cluster/tilings.cuh"
#include "cuda/fused/warp_pair/thread.cuh"

#include <cstdlib>
#include <new>

extern "C" {
#include "params/noise.h"
#include "support.h"
}

namespace tfx::fused {
namespace {

template <class T>
T *make(size_t count = 1) {
    return static_cast<T *>(scratch(count, sizeof(T)));
}

constexpr size_t ROWS = 4;

struct Step {
    uint64_t *words; // GLWE rows
    const unsigned *powers;
    unsigned base_log;
    const double2 *key;
    Constants constants;
};

struct WarpPair {
    using Shape = WarpPairShape;
    using Thread = WarpPairThread<Fences<0, 0, 0, 0>>;
    static constexpr bool BUNDLED = false;
    static constexpr size_t ROWS = WARPGROUP_ROWS;

    static void run(const Step &step) {
        auto &tables = *make<WarpPairTables>();
        auto &tiles = *make<WarpgroupTiles>();
        auto *threads = make<Thread>(WARPGROUP);
        const auto phase = [&](auto action) {
            for (int t = 0; t < WARPGROUP; t++)
                action(threads[t], t);
        };
        const auto each_word = [&](auto action) {
            phase([&](Thread &thread, int t) {
                for (int m = 0; m < 64; m++)
                    action(thread.column.words[m], step.words[t / 32 * Shape::SIZE + thread.column.coefficient(m)]);
            });
        };
        make_twiddles(tables);
        phase([&](Thread &thread, int t) { new (&thread) Thread(tiles, t / 32, t % 32); });
        each_word([](uint32_t &own, uint64_t word) { own = uint32_t(word >> 32); });
        phase([&](Thread &thread, int) { thread.column.publish(); });
        phase([&](Thread &thread, int t) { thread.decompose(step.powers[t / 64], step.base_log); });
        phase([&](Thread &thread, int) { thread.forward_outer(step.constants); });
        phase([&](Thread &thread, int) { thread.gather_line(tables); });
        phase([&](Thread &thread, int) { thread.multiply_line(step.key, tables, step.constants); });
        phase([&](Thread &thread, int) { thread.gather_column(tables); });
        phase([&](Thread &thread, int) { thread.inverse_outer(tables, step.constants); });
        each_word([](uint32_t own, uint64_t &word) { word = uint64_t(own) << 32; });
    }
};

// Stores go to a second copy of the tiles, so that no thread sees them before the pass has ended.
template <class Tiling>
struct HostLink {
    const BlockTiles<Tiling> *own;
    BlockTiles<Tiling> *next;
    unsigned own_rank;

    template <int PASS, class Value>
    TFX_EVERYWHERE void store(unsigned rank, Value *place, Value value) const {
        const ptrdiff_t offset = reinterpret_cast<const char *>(place) - reinterpret_cast<const char *>(own);
        memcpy(reinterpret_cast<char *>(next + (Tiling::scope_after(PASS) == Scope::CLUSTER ? rank : own_rank)) +
                   offset,
               &value, sizeof value);
    }
};

template <class Tiling, bool BUNDLED_ = false>
struct Cluster {
    using Shape = typename Tiling::Shape;
    using Thread = ClusterThread<Tiling, BUNDLED_, HostLink<Tiling>>;
    static constexpr bool BUNDLED = BUNDLED_;
    static constexpr size_t ROWS = Tiling::ROWS, CLUSTER = Tiling::CLUSTER, THREADS = Tiling::THREADS;

    static void run(const Step &step) {
        constexpr int DROPPED = 64 - Shape::FRACTION;
        auto *plain = make<double2>(2 * Shape::SIZE);
        auto *twiddles = make<Twiddle>(2 * Shape::SIZE);
        auto *tiles = make<BlockTiles<Tiling>>(CLUSTER), *next = make<BlockTiles<Tiling>>(CLUSTER);
        auto *threads = make<Thread>(CLUSTER * THREADS);
        const auto phase = [&](auto action) {
            for (unsigned t = 0; t < CLUSTER * THREADS; t++)
                action(threads[t], t / THREADS);
            memcpy(tiles, next, CLUSTER * sizeof *tiles);
        };
        const auto each_word = [&](auto action) {
            phase([&](Thread &thread, size_t) {
                for (int m = 0; m < Thread::COUNT; m++) {
                    uint64_t *word = step.words + 2 * thread.element(m) - thread.element(m) % Shape::POINTS;
                    action(thread.accumulator[m].re, word[0]);
                    action(thread.accumulator[m].im, word[Shape::POINTS]);
                }
            });
        };
        make_roots(plain, twiddles, Shape::SIZE);
        for (unsigned t = 0; t < CLUSTER * THREADS; t++) {
            const unsigned rank = t / THREADS;
            new (threads + t) Thread(tiles[rank], {tiles + rank, next, rank}, {plain, twiddles}, t % THREADS, rank);
        }
        memcpy(next, tiles, CLUSTER * sizeof *tiles);
        each_word([](typename Shape::Word &own, uint64_t word) { own = typename Shape::Word(word >> DROPPED); });
        phase([&](Thread &thread, size_t) {
            thread.rotate(step.powers[thread.element(0) / (Shape::POLYS * Shape::POINTS)]);
        });
        for_indices<0, Tiling::LAST + 1>([&](auto pass) {
            phase([&](Thread &thread, size_t rank) {
                const double2 *part = step.key + rank * KeyLayout<Shape, BUNDLED>::VALUES / CLUSTER;
                thread.template pass<decltype(pass)::value>(part, step.base_log, step.constants);
            });
        });
        each_word([](typename Shape::Word own, uint64_t &word) { word = uint64_t(own) << DROPPED; });
    }
};

// The mean square distance from the exact step.
template <class Runner>
double step_error(const unsigned (&powers)[ROWS], unsigned base_log) {
    using Shape = typename Runner::Shape;
    using Layout = KeyLayout<Shape, Runner::BUNDLED>;
    constexpr size_t SIZE = Shape::SIZE, WIDTH = Shape::POLYS * SIZE, WORDS = ROWS * WIDTH;
    const tfx_product_shape shape = product_shape(SIZE, Shape::POLYS, {base_log, Shape::LEVELS}, true);
    const tfx_fft fft = tfx_fft_setup(make<double>(fft_twiddle_count(SIZE)), SIZE);
    uint64_t *words = make<uint64_t>(WORDS), *exact = make<uint64_t>(WORDS);
    const uint64_t *ggsw = random_words(Shape::KEY_POLYS * SIZE);
    // Kernels break ties their own way. These words are just off the gadget's grid, and no digit of them, or of a sum
    // or difference of two, reaches B/2.
    for (size_t i = 0; i < WORDS; i++) {
        words[i] = uint64_t(random_word() % 3 - 1) << (64 - Shape::FRACTION);
        for (unsigned slot = 0; slot < Shape::LEVELS; slot++)
            words[i] +=
                uint64_t(int64_t(random_word()) / (INT64_C(1) << (65 - base_log))) * gadget_weight(shape.gadget, slot);
    }
    double *prepared = make<double>(product_key_doubles(shape));
    tfx_limbs_forward(fft, shape.limbs, prepared, ggsw, Shape::KEY_POLYS);
    for (size_t row = 0; row < ROWS; row++)
        tfx_gadget_product(fft, shape, exact + row * WIDTH, words + row * WIDTH, Runner::BUNDLED ? 0 : powers[row],
                           Runner::BUNDLED ? nullptr : words + row * WIDTH, prepared,
                           make<double>(product_scratch_doubles(shape)));

    auto *key = make<double2>(Layout::VALUES);
    tfx_limbs_forward(fft, limbs_approximate(), prepared, ggsw, Shape::KEY_POLYS);
    for (unsigned poly = 0; poly < Shape::KEY_POLYS; poly++)
        for (unsigned p = 0; p < Shape::POINTS; p++)
            Layout::at(key, 0, p, int(poly)) = key_value<Shape>(prepared + poly * SIZE, p);
    for (size_t row = 0; row < ROWS; row += Runner::ROWS) {
        Step step = {words + row * WIDTH, powers + row, base_log, key, {}};
        make_twiddles(step.constants);
        Runner::run(step);
    }
    double sum = 0;
    for (size_t i = 0; i < WORDS; i++)
        sum += pow(double(int64_t(words[i] - exact[i])) * 0x1p-64, 2);
    return sum / double(WORDS);
}

template <class Runner>
void step_is_within_the_model(void **) {
    constexpr unsigned SIZE = Runner::Shape::SIZE;
    const unsigned base_log = Runner::Shape::LEVELS == 1 ? 23 : 15;
    tfhex_params params{};
    params.polynomial_size = SIZE;
    params.glwe_dimension = Runner::Shape::POLYS - 1;
    params.bootstrap = {base_log, Runner::Shape::LEVELS};
    params.grouping = 1;
    // A phase sums the errors of 1 + kN/2 coefficients. These digits have half the mean square of uniform ones, or a
    // quarter where they are no differences.
    const double allowed =
        tfx_fft_variance(&params) / (1 + 0.5 * double(large_dimension(&params))) / (Runner::BUNDLED ? 4 : 2);
    const unsigned powers[][ROWS] = {{1, 2 * SIZE - 1, 30, 32}, {SIZE / 2 - 1, SIZE + 1, 3 * SIZE / 2, 777}};
    for (const auto &some : powers) {
        const double error = step_error<Runner>(some, base_log);
        print_message("%.2f times the model's FFT error\n", error / allowed);
        assert_true(error > 0 && error <= allowed);
    }
    assert_true(step_error<Runner>({SIZE, 5, 6, 7}, base_log - 2) <= allowed);
    assert_true(Runner::BUNDLED || step_error<Runner>({0, 0, 0, 0}, base_log) == 0);
}

// Each listed shape is found, and none stands in for a set that differs from it in N, k or its gadget levels.
void unknown_shapes_are_refused(void **) {
    const auto digits_of = [](unsigned size, unsigned masks, unsigned levels) {
        tfhex_params params{};
        params.polynomial_size = size;
        params.glwe_dimension = masks;
        params.bootstrap.levels = levels;
        int found = 0;
        const tfhex_status status = with_shape(params, [&](auto shape) {
            found = decltype(shape)::SIZE * decltype(shape)::LEVELS;
            return TFHEX_OK;
        });
        assert_int_equal(status, found ? TFHEX_OK : TFHEX_ERROR_UNSUPPORTED);
        return found;
    };
    assert_int_equal(digits_of(512, 4, 1), 512);
    assert_int_equal(digits_of(2048, 1, 2), 2 * 2048);
    assert_int_equal(digits_of(8192, 1, 2), 2 * 8192);
    assert_int_equal(digits_of(1024, 1, 2), 0);
    assert_int_equal(digits_of(2048, 2, 1), 0);
    assert_int_equal(digits_of(2048, 1, 3), 0);
}

} // namespace
} // namespace tfx::fused

#define STEP(...) {#__VA_ARGS__, step_is_within_the_model<__VA_ARGS__>, nullptr, end_test, nullptr}

int fused_step_suite() {
    using namespace tfx::fused;
    const CMUnitTest tests[] = {
        TEST(unknown_shapes_are_refused), STEP(WarpPair),
        STEP(Cluster<Block2048>),         STEP(Cluster<Two2048>),
        STEP(Cluster<Four2048>),          STEP(Cluster<Eight2048>),
        STEP(Cluster<Block2048, true>),   STEP(Cluster<Eight2048, true>),
        STEP(Cluster<Block512>),          STEP(Cluster<Paired512>),
        STEP(Cluster<Wide512>),           STEP(Cluster<Eight8192>),
        STEP(Cluster<Eight8192, true>),   STEP(Cluster<Two2048x2, true>),
        STEP(Cluster<Eight2048x2, true>), STEP(Cluster<Two4096, true>),
        STEP(Cluster<Eight4096, true>),
    };
    return cmocka_run_group_tests_name("fused step", tests, nullptr, nullptr);
}
