// Describes the cluster family to the engine.
#include "cuda/fused/cluster/family.cuh"

#include "cuda/fused/common/classic_key.cuh"
#include "cuda/fused/common/rotation.cuh"
#include "cuda/runtime/upload.cuh"

namespace tfx::fused {
namespace {

bool supports(const tfhex_params &params) { return params.grouping == 1 && tfx_is_fused(&params, true); }

tfhex_status list(Kernels &kernels, const tfhex_params &params) {
    return with_shape(params, [&](auto shape) {
        if constexpr (decltype(shape)::LEAST_GROUPING == 1)
            kernels = classic_kernels(shape);
        return TFHEX_OK;
    });
}

tfhex_status rotate(tfx_queue *queue, const LoadedKernel &kernel, Rows rows, Scratch) {
    Job job = job_for(kernel, rows);
    job.roots = roots_of(kernel);
    return launch_rotation(queue, kernel, job);
}

size_t root_count(const tfhex_params &params) { return 2 * size_t(params.polynomial_size); }

} // namespace

tfhex_status prepare_roots(tfx_queue *queue, tfx_buffer &prepared, const BootstrapKey &key) {
    const size_t count = root_count(key.params);
    return upload_table(queue, prepared, 2 * count, [&](double2 *host) {
        make_roots(host, reinterpret_cast<Twiddle *>(host + count), int(key.params.polynomial_size));
    });
}

Roots roots_of(const LoadedKernel &kernel) {
    return {kernel.tables, reinterpret_cast<const Twiddle *>(kernel.tables + root_count(kernel.params))};
}

const Family CLUSTER_FAMILY = {supports, list, prepare_classic_key, prepare_roots, nullptr, rotate};

} // namespace tfx::fused
