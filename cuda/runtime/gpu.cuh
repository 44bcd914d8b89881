// The CUDA backend's state: a GPU, and a queue on it.
//
// Unless it says otherwise, every function under cuda/ expects its GPU to be the current device.
#ifndef TFX_CUDA_RUNTIME_GPU_CUH
#define TFX_CUDA_RUNTIME_GPU_CUH

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

extern "C" {
#include "base/memory.h"
#include "cuda/runtime/select.h"
}

namespace tfx {

struct Gpu : tfx_device {
    int ordinal;
    CUcontext context; // the GPU's primary one
    decltype(&cuCtxGetCurrent) get_context;
    decltype(&cuCtxSetCurrent) set_context;
    tfx_gpu_traits traits;
    tfx_buffer keyswitch_keys[TFX_ROLES]; // in the layout of keyswitch/
    tfx_buffer bootstrap_key;             // in the layout of cufft/, unless the engine is the fused one
    struct FusedEngine *fused;            // that engine's kernels and keys, or null
};

// A bootstrap key in host memory, with the parameters that it was made for.
struct BootstrapKey {
    tfhex_params params;
    const uint64_t *words;
};

// The bootstrap keys of one secret. A blind rotation with any of them encrypts the same value.
struct BootstrapKeys {
    static constexpr size_t MOST = 2;
    size_t count;
    BootstrapKey at[MOST];
};

// Pinned host memory that transfers pass through, as a ring of slots.
struct Staging {
    static constexpr size_t SLOTS = 2, SLOT_BYTES = 16 << 20; // enough to repay starting threads for each
    char *memory;
    cudaEvent_t done[SLOTS]; // after the copies that used the slot before it was last taken
    size_t slot, used;
};

struct Queue : tfx_queue {
    cudaStream_t stream;
    bool owns_stream;
    Staging staging;
    struct Transforms *transforms; // null until cuFFT is needed
};

inline Gpu &gpu_of(tfx_device *device) { return *static_cast<Gpu *>(device); }
inline Gpu &gpu_of(tfx_queue *queue) { return gpu_of(queue->device); }
inline Queue &queue_of(tfx_queue *queue) { return *static_cast<Queue *>(queue); }

// CUDA's verdict as a status and a message. `doing` continues "while ...".
tfhex_status check(cudaError_t error, const char *doing);

// Finds a function in a library from dlopen, and returns whether it is there.
template <class Function>
bool find_symbol(void *library, Function &function, const char *name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    return function != nullptr;
}

} // namespace tfx

#endif
