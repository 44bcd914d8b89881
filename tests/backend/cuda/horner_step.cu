// A step of the Horner kernels, run on the host: all threads take each phase in turn. This checks the algebra of their
// bundles, their tables, their rounding error and the size of their products against the exact step, with no GPU.

// The phases are compiled for the GPU too, and here they call lambdas that only the host runs.
#pragma nv_diag_suppress 20011, 20013, 20014, 20015

#include "cuda/fused/horner/thread.cuh"

extern "C" {
#include "params/noise.h"
#include "support.h"
}

namespace tfx::fused::horner {
namespace {

template <class T>
T *make(size_t count = 1) {
    return static_cast<T *>(scratch(count, sizeof(T)));
}

constexpr unsigned SIZE = Shape::SIZE, WIDTH = Shape::POLYS * SIZE, GGSW = Shape::KEY_POLYS * SIZE, BASE_LOG = 21;
constexpr unsigned PATTERNS = 1 << GROUPING, UNIT_LOG = 64 - BASE_LOG;

using Powers = unsigned[GROUPING];

// The digits times the gadget plus the sum of (X^power - 1) GGSW, in which a pattern's highest bit is the first word's.
const uint64_t *exact_step(const tfx_fft &fft, const uint64_t *in, const uint64_t *ggsws, const Powers &powers) {
    uint64_t *bundle = make<uint64_t>(GGSW), *out = make<uint64_t>(WIDTH);
    bundle[0] = bundle[size_t(3) * SIZE] = uint64_t(1) << UNIT_LOG;
    for (size_t pattern = 1; pattern < PATTERNS; pattern++) {
        const size_t power = pattern / 4 * powers[0] + pattern / 2 % 2 * powers[1] + pattern % 2 * powers[2];
        for (size_t i = 0; i < GGSW; i++) {
            const uint64_t *poly = ggsws + pattern * GGSW + i / SIZE * SIZE;
            bundle[i] += rotated_coefficient(poly, SIZE, unsigned(power % WIDTH), unsigned(i % SIZE)) - poly[i % SIZE];
        }
    }
    const tfx_product_shape shape = product_shape(SIZE, Shape::POLYS, {BASE_LOG, 1}, true);
    auto *prepared = make<double>(product_key_doubles(shape));
    tfx_limbs_forward(fft, shape.limbs, prepared, bundle, Shape::KEY_POLYS);
    tfx_gadget_product(fft, shape, out, in, 0, nullptr, prepared, make<double>(product_scratch_doubles(shape)));
    return out;
}

const double2 *prepare_key(const tfx_fft &fft, const uint64_t *ggsws) {
    auto *key = make<double2>(STEP_VALUES);
    auto *spectrum = make<double>(SIZE);
    for (size_t i = 0; i < size_t(PATTERNS) * Shape::KEY_POLYS; i++) {
        const auto pattern = unsigned(i / Shape::KEY_POLYS), poly = unsigned(i % Shape::KEY_POLYS);
        tfx_limbs_forward(fft, limbs_approximate(), spectrum, ggsws + i * SIZE, 1);
        for (unsigned p = 0; p < Shape::POINTS; p++)
            add_pattern(key + term_place(poly, p), pattern, poly, {spectrum[p], spectrum[Shape::POINTS + p]}, BASE_LOG);
    }
    return key;
}

using OneRow = Thread<1, Fences<0, 0, 0, 0, false>>;

// A block of one row.
struct HostBlock {
    Tiles<1> tiles;
    Tables tables;
    Constants constants;

    template <class Action>
    void phase(Action action) {
        for (int warp = 0; warp < Shape::POLYS; warp++)
            for (int lane = 0; lane < 32; lane++)
                action(OneRow(tiles, constants, &tables.columns[0][lane], warp, lane), warp, lane);
    }

    // All but the last pass.
    void run(const uint64_t *in, const double2 *key, const Powers &powers) {
        StepWords words{};
        words.set(powers);
        make_twiddles(tables);
        fused::make_twiddles(constants);
        memcpy(tiles.angles, tables.angles, sizeof tiles.angles);
        phase([&](OneRow thread, int warp, int lane) {
            const auto digit = [&](unsigned j) { return int(int64_t(in[warp * SIZE + j]) >> UNIT_LOG); };
            int2 digits[32];
            for (unsigned m = 0; m < 32; m++)
                digits[m] = {digit(lane + 32 * m), digit(lane + 32 * m + Shape::POINTS)};
            thread.forward_column(digits);
        });
        phase([](OneRow thread, int, int) { thread.forward_line([] {}); });
        phase([&](OneRow thread, int warp, int lane) {
            for (int place = warp; place < 32; place += Shape::POLYS) {
                double2 own[FREQUENCY_VALUES];
                for (int i = 0; i < FREQUENCY_VALUES; i++)
                    own[i] = key[(place * FREQUENCY_VALUES + i) * 32 + lane];
                thread.multiply(own, &words, place, [](int) {}, [](int) {}, [] {});
            }
        });
        phase([](OneRow thread, int, int) { thread.inverse_line(); });
    }
};

// Mean squares over the coefficients: of the error on the torus, and of the unreduced product, in units of the gadget.
struct Sizes {
    double error, product;
};

Sizes check_step(const Powers &powers) {
    const tfx_fft fft = tfx_fft_setup(make<double>(fft_twiddle_count(SIZE)), SIZE);
    const uint64_t *ggsws = random_words(size_t(PATTERNS) * GGSW);
    auto *in = make<uint64_t>(WIDTH);
    for (size_t i = 0; i < WIDTH; i++) // no digit is -B/2, which the exact step may take as B/2
        in[i] = (random_below((1 << BASE_LOG) - 1) - ((1 << (BASE_LOG - 1)) - 1)) << UNIT_LOG;
    const uint64_t *exact = exact_step(fft, in, ggsws, powers);
    const unsigned back = unsigned(-left_out(powers[0], powers[1], powers[2])) % (2 * SIZE);
    auto &block = *make<HostBlock>();
    block.run(in, prepare_key(fft, ggsws), powers);

    Sizes sizes{};
    block.phase([&](OneRow thread, int warp, int lane) {
        int2 digits[32];
        thread.inverse_column(digits, BASE_LOG);
        thread.finish();
        for (unsigned m = 0; m < 64; m++) {
            const uint64_t wanted = rotated_coefficient(exact + size_t(warp) * SIZE, SIZE, back, lane + 32 * m);
            const auto distance = [=](uint64_t word) { return double(int64_t(word - wanted)) * 0x1p-64; };
            const auto digit = uint64_t(m < 32 ? digits[m].x : digits[m - 32].y);
            assert_true(fabs(ldexp(distance(digit << UNIT_LOG), BASE_LOG)) < 0.75);
            sizes.error += pow(distance(uint64_t(thread.word(m, BASE_LOG)) << 32), 2) / WIDTH;
            sizes.product += pow(thread.unreduced(m), 2) / WIDTH;
        }
    });
    return sizes;
}

// The model is for the mean over random mask words. A single step's error also depends on how its few angles happen to
// be rounded. The chosen words have every power of two as a factor, the right angles of X^N, and the largest products.
void a_step_is_within_the_model(void **) {
    constexpr int RANDOM_STEPS = 8;
    tfhex_params *turbo = params_from("4bit-turbo");
    assert_int_equal(turbo->bootstrap.base_log, BASE_LOG);
    const double model = tfx_horner_fft_variance(turbo), products = double(rotation_steps(turbo)) * WIDTH;
    double mean = 0;
    for (int i = 0; i < RANDOM_STEPS; i++) {
        const auto power = [] { return unsigned(random_below(WIDTH)); };
        mean += check_step({power(), power(), power()}).error / RANDOM_STEPS;
    }
    print_message("%.2f times the model's FFT error\n", mean / model);
    assert_true(mean > model / 2 && mean <= model);

    const Powers chosen[] = {{1, 2 * SIZE - 1, 30}, {SIZE, SIZE, SIZE}, {0, SIZE, 5}, {1024, 3072, 512},
                             {256, 384, 192},       {96, 48, 4072},     {12, 6, 3},   {1365, 1365, 1365}};
    for (const Powers &powers : chosen) {
        const Sizes sizes = check_step(powers);
        assert_true(sizes.error > 0 && sizes.error <= 1.25 * model);
        assert_true(log2(2 * products) - 0x1p102 / (2 * sizes.product * log(2)) <= tfx_horner_overflow_log2(turbo));
    }
    assert_true(check_step({0, 0, 0}).error == 0);
    tfhex_params_free(turbo);
}

} // namespace
} // namespace tfx::fused::horner

int horner_step_suite() {
    using namespace tfx::fused::horner;
    const CMUnitTest tests[] = {TEST(a_step_is_within_the_model)};
    return cmocka_run_group_tests_name("Horner step", tests, nullptr, nullptr);
}
