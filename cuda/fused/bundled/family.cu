// A multi-bit rotation in segments: bundle some steps into device memory, have a cluster kernel apply them, and repeat.
//
// If the rotation leaves multiprocessors free, they bundle its next steps meanwhile. That kernel may start once all the
// rotation's blocks have, and no kernel ever waits for one that comes after it, so no mix of streams can deadlock.
//
// Memory bandwidth limits wide batches. For N = 2048, each step of each row writes a bundle of 64 KiB and reads it
// back, which comes to 2.4 TB/s of an H100's 3.35.
#include "cuda/fused/bundled/family.cuh"

#include "cuda/fused/bundled/bundle.cuh"
#include "cuda/fused/cluster/family.cuh"
#include "cuda/fused/common/rotation.cuh"

extern "C" {
#include "cuda/fused/bundled/segments.h"
}

namespace tfx::fused {
namespace {

constexpr unsigned BUNDLING_COST = 20; // nanoseconds for one row's bundle

// The three parts of the scratch space, in order.
struct Parts {
    size_t bundle_bytes, accumulator_bytes, power_bytes;

    Parts(const tfhex_params &params, tfx_pass pass)
        : bundle_bytes(tfx_select_bundle_bytes(&params, pass)),
          accumulator_bytes(pass.rows * (large_dimension(&params) + params.polynomial_size) * sizeof(uint64_t)),
          power_bytes(powers_count(params, pass.rows) * sizeof(uint16_t)) {}

    size_t bytes() const { return bundle_bytes + accumulator_bytes + power_bytes; }
};

bool supports(const tfhex_params &params) { return params.grouping > 1 && tfx_is_fused(&params, true); }

tfhex_status list(Kernels &kernels, const tfhex_params &params) {
    return with_shape(params, [&](auto shape) {
        if constexpr (decltype(shape)::MOST_GROUPING > 1)
            kernels = bundled_kernels(shape);
        for (Kernel &kernel : kernels.at)
            kernel.row_cost = BUNDLING_COST;
        return TFHEX_OK;
    });
}

// Powers come in whole tiles of rows, so one row's are set aside for the padding.
Scratch scratch_for(const LoadedKernel &kernel, size_t rows, size_t room) {
    const Parts one(kernel.params, {1, 0});
    const size_t row_bytes = one.accumulator_bytes + bootstrap_key_ggsws(&kernel.params) * sizeof(uint16_t);
    const tfx_pass pass =
        tfx_select_pass(&kernel.params, kernel.wave, rows, row_bytes, room - smaller(room, one.power_bytes));
    return {Parts(kernel.params, pass).bytes(), pass.rows};
}

bool overlaps(const Gpu &gpu, const LoadedKernel &kernel, tfx_pass pass) {
    return kernel.staged && tfx_select_overlap(&kernel.params, gpu.traits, pass, kernel.cluster);
}

bool hides_row_cost(const Gpu &gpu, const LoadedKernel &kernel, size_t rows) {
    return overlaps(gpu, kernel, {rows, SIZE_MAX});
}

tfhex_status rotate(tfx_queue *queue, const LoadedKernel &kernel, Rows rows, Scratch scratch) {
    const tfhex_params &params = kernel.params;
    const tfx_pass pass = {rows.count, scratch.bytes - Parts(params, {scratch.rows, 0}).bytes()};
    const Parts sizes(params, pass);
    char *memory = static_cast<char *>(queue->scratch.data);
    auto *bundles = reinterpret_cast<double2 *>(memory);
    auto *accumulators = reinterpret_cast<uint64_t *>(memory + sizes.bundle_bytes);
    auto *powers = reinterpret_cast<uint16_t *>(memory + sizes.bundle_bytes + sizes.accumulator_bytes);
    TRY(list_powers(queue, params, powers, rows.switched, rows.count));

    Job job = job_for(kernel, rows);
    job.roots = roots_of(kernel);
    const size_t step_values = rows.count * product_key_doubles(external_product_shape(&params, false)) / 2;
    const bool overlap = overlaps(gpu_of(queue), kernel, pass);
    for (size_t done = 0; done < job.steps;) {
        Job segment = job;
        segment.steps = unsigned(tfx_select_segment(&params, pass, done, overlap));
        segment.resume = done ? accumulators : nullptr;
        segment.suspend = done + segment.steps < job.steps ? accumulators : nullptr;
        double2 *own = bundles + (overlap ? done * step_values : 0);
        segment.keys = own;
        TRY(bundle(
            queue, kernel,
            {own, powers, job.rows, done, segment.steps, overlap && done ? unsigned(job.rows) * kernel.cluster : 0}));
        TRY(launch_rotation(queue, kernel, segment));
        done += segment.steps;
    }
    return TFHEX_OK;
}

} // namespace

const Family BUNDLED_FAMILY = {supports, list, prepare_bundling, prepare_roots, scratch_for, hides_row_cost, rotate};

} // namespace tfx::fused
