// Describes the bundled family to the engine.
//
// Making a row's bundle for groups of 5 is about as much work as applying it. A batch is therefore cut into rounds that
// leave about half of the GPU to each job; common/waves.h finds the cut.
#include "cuda/fused/bundled/family.cuh"

#include "cuda/fused/bundled/key.cuh"
#include "cuda/fused/cluster/family.cuh"

extern "C" {
#include "cuda/fused/bundled/sizes.h"
}

namespace tfx::fused {
namespace {

bool supports(const tfhex_params &params) { return params.grouping > 1 && tfx_is_fused(&params, true); }

tfhex_status list(Kernels &kernels, const tfhex_params &params) {
    return with_shape(params, [&](auto shape) {
        if constexpr (decltype(shape)::MOST_GROUPING > 1)
            kernels = bundled_kernels(shape);
        for (Kernel &kernel : kernels.at)
            kernel.bundling = kernel.function ? tfx_bundling_cost(&params) / kernel.cluster : 0;
        return TFHEX_OK;
    });
}

Scratch scratch_for(const LoadedKernel &kernel, size_t rows, size_t room) {
    const tfx_ring_size ring = tfx_select_ring(&kernel.params, smaller(rows, tfx_widest_round(kernel.wave)), room);
    return {ring.bytes, ring.rows < smaller(rows, tfx_widest_round(kernel.wave)) ? ring.rows : rows};
}

// The scratch space holds the ring's slots, then the powers, then the counters.
tfhex_status run_round(tfx_queue *queue, const LoadedKernel &kernel, Rows rows, size_t bytes) {
    const tfhex_params &params = kernel.params;
    Job job = job_for(kernel, rows);
    job.roots = roots_of(kernel);

    Ring ring{};
    ring.slots = tfx_select_ring(&params, rows.count, bytes).slots;
    ring.group_log = ring.slots % 4 == 0 ? floor_log2(ring.slots / 4) : 0;
    ring.inverse = unsigned(divide_up(size_t(1) << 32, ring.slots));
    ring.steps = job.steps;
    ring.rows = unsigned(rows.count);
    ring.readers = ring.rows * kernel.cluster;
    ring.bundles = static_cast<double2 *>(queue->scratch.data);
    auto *powers = reinterpret_cast<uint16_t *>(static_cast<char *>(queue->scratch.data) +
                                                ring.slots * rows.count * tfx_bundle_bytes(&params));
    ring.made = reinterpret_cast<ptx::Counter *>(powers + powers_count(params, rows.count));
    ring.taken = ring.made + job.steps;
    TRY(start_bundling(queue, params, powers, ring, rows.switched));

    const Grid grid = {unsigned(tfx_select_places(kernel.wave, rows.count)) * kernel.cluster, kernel.cluster, true};
    return launch(reinterpret_cast<BundledKernel *>(kernel.function), grid, kernel.threads, kernel.shared_bytes, queue,
                  job, *kernel.constants, Bundling{ring, kernel.key, powers, params.grouping});
}

tfhex_status rotate(tfx_queue *queue, const LoadedKernel &kernel, Rows rows, Scratch scratch) {
    for (size_t done = 0; done < rows.count;) {
        const size_t count = tfx_select_round(kernel.wave, rows.count - done);
        TRY(run_round(queue, kernel, rows.part(kernel.params, done, count), scratch.bytes));
        done += count;
    }
    return TFHEX_OK;
}

} // namespace

const Family BUNDLED_FAMILY = {supports, list, prepare_bundling, prepare_roots, scratch_for, rotate};

} // namespace tfx::fused
