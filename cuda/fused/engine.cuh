// The fused engine's state on the host, and what its files share.
#ifndef TFX_CUDA_FUSED_ENGINE_CUH
#define TFX_CUDA_FUSED_ENGINE_CUH

#include "rotation.cuh"

namespace tfx::fused {

constexpr size_t MAX_KERNELS = 8;

// Kernels for one shape and kind of step, from the widest to the narrowest. Unused places have no function.
struct Kernels {
    Kernel at[MAX_KERNELS];
};

struct Engine {
    Constants constants;
    Job job; // what is the same for every batch
    size_t count;
    Kernel kernels[MAX_KERNELS]; // those that run on this GPU
    tfx_wave waves[MAX_KERNELS];
};

inline Engine &engine_of(tfx_queue *queue) { return *static_cast<Engine *>(gpu_of(queue).engine_state); }

// Calls action(Shape{}) for the set's shape.
template <class Action>
auto with_shape(const tfhex_params &params, Action action) {
    switch (params.polynomial_size) {
    case Shape512::SIZE:
        return action(Shape512{});
    case Shape2048::SIZE:
        return params.bootstrap.levels == 1 ? action(Shape2048{}) : action(Shape2048x2{});
    case Shape4096::SIZE:
        return action(Shape4096{});
    default:
        return action(Shape8192{});
    }
}

// team.cu
template <int TEAMS, unsigned STAGES>
Kernel team_kernel(unsigned cost);

// kernels.cu
Kernels kernels_for(const tfhex_params &params);

// engine.cu
tfhex_status launch_rotation(tfx_queue *queue, const Kernel &kernel, const Job &job);

// bundle.cu: the multi-bit key, and the bundles that stand for it in one row's steps
struct Bundling {
    double2 *bundles;       // [step][row]
    const uint16_t *powers; // from list_powers, for all steps
    size_t rows, first_step, steps;
    unsigned busy; // if not 0, it starts beside the kernel before it, which has this many multiprocessors
};

tfhex_status prepare_bundling(tfx_queue *queue, const uint64_t *key);
size_t powers_count(const tfhex_params &params, size_t rows);
tfhex_status list_powers(tfx_queue *queue, uint16_t *powers, const uint64_t *switched, size_t rows);
tfhex_status bundle(tfx_queue *queue, const Bundling &work);

// multibit.cu
tfx_pass plan_multibit(const Gpu &gpu, size_t rows, size_t room);
size_t multibit_bytes(const Gpu &gpu, tfx_pass pass);
tfhex_status rotate_multibit(tfx_queue *queue, const Kernel &kernel, const Job &job, size_t budget);

} // namespace tfx::fused

#endif
