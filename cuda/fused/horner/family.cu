// Describes the Horner family to the engine, and prepares its key and its tables.
#include "cuda/fused/horner/family.cuh"

#include "cuda/fused/common/rotation.cuh"
#include "cuda/fused/horner/thread.cuh"
#include "cuda/runtime/upload.cuh"

namespace tfx::fused {
namespace horner {

// Angles are exponents of z = exp(i pi / N), as in common/roots.cuh.
void make_twiddles(Tables &tables) {
    for (int lane = 0; lane < 32; lane++) {
        fill_twiddles(&tables.columns[Tables::LEADERS][lane], 32, Shape::SIZE, 16, -1, -128 * lane, -lane);
        fill_twiddles(&tables.columns[Tables::OTHERS][lane], 32, Shape::SIZE, 8, -1, -128 * lane);
        const double2 untwist = power_of_z(-lane, Shape::SIZE);
        tables.columns[Tables::UNTWIST][lane] = {untwist.x, untwist.y};
    }
    tables.angles[0] = {1, 0};
    for (int v = 0; v <= Shape::BITS; v++)
        for (int j = 0; j < Shape::POINTS >> v; j++)
            tables.angles[(Shape::POINTS >> v) + j] = twiddle_of_z((1 + 4 * j) << v, 2 * Shape::SIZE);
    // At a right angle, only the product of the two counts. A power of two keeps the other terms far below rounding.
    tables.angles[ANGLES - 1] = {0x1p-100, 0x1p100};
}

namespace {

bool supports(const tfhex_params &params) { return tfx_takes_horner_steps(&params); }

tfhex_status list(Kernels &kernels, const tfhex_params &) {
    kernels = horner_kernels();
    return TFHEX_OK;
}

// Each term sums its patterns in order, whichever chunks they come in, so a memory cap changes no bit of it. A thread
// takes one position of one polynomial, through those of its step's patterns that the chunk has.
tfhex_status place_spectra(tfx_queue *queue, const tfhex_params &params, double2 *key, KeyChunk<double> chunk) {
    constexpr size_t POLYS = Shape::KEY_POLYS, STEP_POLYS = POLYS << GROUPING;
    const unsigned base_log = params.bootstrap.base_log;
    return for_each(queue, chunk.count * Shape::POINTS, [=] __device__(size_t index) {
        const size_t first = chunk.first + index / Shape::POINTS, step = first / STEP_POLYS;
        if (first >= chunk.first + POLYS && first % STEP_POLYS >= POLYS)
            return;
        const auto p = unsigned(index % Shape::POINTS), poly = unsigned(first % POLYS);
        double2 *terms = key + step * STEP_VALUES + term_place(poly, p);
        for (size_t i = first; i < smaller(chunk.first + chunk.count, (step + 1) * STEP_POLYS); i += POLYS) {
            const double *spectrum = chunk.words + (i - chunk.first) * Shape::SIZE;
            add_pattern(terms, unsigned(i % STEP_POLYS / POLYS), poly, {spectrum[p], spectrum[Shape::POINTS + p]},
                        base_log);
        }
    });
}

tfhex_status prepare_key(tfx_queue *queue, tfx_buffer &prepared, const BootstrapKey &key) {
    return upload_bootstrap_key(queue, prepared, rotation_steps(&key.params) * STEP_VALUES, key, place_spectra);
}

tfhex_status prepare_tables(tfx_queue *queue, tfx_buffer &prepared, const BootstrapKey &) {
    return upload_table(queue, prepared, sizeof(Tables) / sizeof(double2),
                        [](double2 *host) { make_twiddles(*reinterpret_cast<Tables *>(host)); });
}

// A launch is one wave, whose blocks stay in step and so find each other's key in the cache. Several waves in one
// launch drift apart, and take 4% longer.
tfhex_status rotate(tfx_queue *queue, const LoadedKernel &kernel, Rows rows, Scratch) {
    for (size_t done = 0; done < rows.count; done += kernel.wave.rows) {
        const Rows wave = rows.part(kernel.params, done, smaller(kernel.wave.rows, rows.count - done));
        TRY(launch_rotation(queue, kernel, job_for(kernel, wave)));
    }
    return TFHEX_OK;
}

} // namespace
} // namespace horner

const Family HORNER_FAMILY = {horner::supports,       horner::list, horner::prepare_key,
                              horner::prepare_tables, nullptr,      horner::rotate};

} // namespace tfx::fused
