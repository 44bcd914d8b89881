// How a family of fused kernels describes itself to the engine.
//
// A family is a way to do a blind rotation, and its kernels are that way at different widths. The engine knows nothing
// else of them. It asks each family for its kernels, keeps those that the GPU runs, has their keys prepared, and splits
// every batch among them by cost. To add a family, give it a folder and a Family, and list that in fused/engine.cu.
#ifndef TFX_CUDA_FUSED_COMMON_FAMILY_CUH
#define TFX_CUDA_FUSED_COMMON_FAMILY_CUH

#include "cuda/fused/common/step.cuh"
#include "cuda/runtime/gpu.cuh"

extern "C" {
#include "cuda/fused/common/waves.h"
}

namespace tfx::fused {

// Kernels round differently, so their results differ in the noise. A family's CANONICAL kernels for a set all do the
// same operations in the same order on a row, at any width, and one of them runs on every GPU.
enum class Arithmetic { OWN, CANONICAL };

struct Kernel {
    void *function;                  // its parameters are the family's own business
    unsigned threads, cluster, rows; // a block's threads, and a cluster's blocks and rows
    size_t shared_bytes;
    bool staged; // bulk copies bring its key to shared memory, so it needs sm_90
    Arithmetic arithmetic;

    // Nanoseconds a step, measured on a full H100: for each block that a multiprocessor holds, and for one cluster to
    // make one row's bundle. The second is 0 unless some of the kernel's clusters make bundles for the others.
    unsigned cost, bundling;
};

// From the widest to the narrowest. Unused entries have no function.
struct Kernels {
    static constexpr size_t MOST = 8;
    Kernel at[MOST];
};

// Reserves `prepared`, and fills it with something that kernels read for this key. Families that name the same
// function share one copy.
using Prepare = tfhex_status(tfx_queue *queue, tfx_buffer &prepared, const BootstrapKey &key);

// A kernel that this GPU runs, with all that its launches have in common.
struct LoadedKernel : Kernel {
    const struct Family *family;
    tfhex_params params; // of its bootstrap key
    tfx_wave wave;
    const double2 *key, *tables; // in device memory, from the family's two Prepare functions
    const Constants *constants;  // in host memory
};

// Consecutive rows of a batch, as backend.h's blind_rotate takes them.
struct Rows {
    const tfx_rotation *rotations;
    const uint64_t *switched;
    size_t count;

    Rows part(const tfhex_params &params, size_t first, size_t rows) const {
        return {rotations + first, switched + first * (params.lwe_dimension + 1), rows};
    }
};

// The start of the queue's scratch space, and the most rows that one call of `rotate` can take with it.
struct Scratch {
    size_t bytes, rows;
};

struct Family {
    // Whether it has kernels for a bootstrap key with these parameters, on any GPU.
    bool (*supports)(const tfhex_params &params);
    // Lists them, for parameters that it supports.
    tfhex_status (*list)(Kernels &kernels, const tfhex_params &params);

    Prepare *prepare_key, *prepare_tables;

    // What a batch of `rows` needs. It is for one row at least, and is within `room` bytes if one row allows. Null if
    // the family takes no scratch space.
    Scratch (*scratch)(const LoadedKernel &kernel, size_t rows, size_t room);

    // Queues whole blind rotations. It must not allocate, since earlier rows' outputs may have been written.
    tfhex_status (*rotate)(tfx_queue *queue, const LoadedKernel &kernel, Rows rows, Scratch scratch);
};

} // namespace tfx::fused

#endif
