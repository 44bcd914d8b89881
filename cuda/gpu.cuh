// The CUDA backend's state, and what its files share. Every function here expects the GPU to be the current device.
#ifndef TFX_CUDA_GPU_CUH
#define TFX_CUDA_GPU_CUH

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

extern "C" {
#include "base/memory.h"
#include "select.h"
}

namespace tfx {

struct Gpu : tfx_device {
    int ordinal;
    CUcontext context; // the GPU's primary one
    decltype(&cuCtxGetCurrent) get_context;
    decltype(&cuCtxSetCurrent) set_context;
    tfx_gpu_traits traits;
    tfx_buffer keyswitch_keys[TFX_ROLES]; // laid out by keyswitch.cu
    tfx_buffer bootstrap_key;             // laid out by the engine
    void *engine_state;                   // host memory, for free()
};

// Pinned host memory that transfers pass through, as a ring of segments.
struct Staging {
    static constexpr size_t SEGMENTS = 2, SEGMENT_BYTES = 16 << 20; // enough to repay starting threads for each
    char *memory;
    cudaEvent_t done[SEGMENTS]; // after the copies that used the segment before its present turn
    size_t segment, used;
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

template <class Function>
bool find_symbol(void *library, Function &function, const char *name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    return function != nullptr;
}

// The last two need sm_90.
struct Grid {
    dim3 blocks;
    unsigned cluster = 1;
    bool early = false; // see ptx::let_next_kernel_start
};

class Launch : public cudaLaunchConfig_t {
  public:
    Launch(Grid grid, unsigned threads, size_t shared_bytes, cudaStream_t stream)
        : cudaLaunchConfig_t{grid.blocks, threads, shared_bytes, stream, attributes, 0} {
        if (grid.cluster > 1)
            add(cudaLaunchAttributeClusterDimension).clusterDim = {grid.cluster, 1, 1};
        if (grid.early)
            add(cudaLaunchAttributeProgrammaticStreamSerialization).programmaticStreamSerializationAllowed = 1;
    }
    Launch(const Launch &) = delete;
    Launch &operator=(const Launch &) = delete;

  private:
    cudaLaunchAttributeValue &add(cudaLaunchAttributeID id) {
        attributes[numAttrs].id = id;
        return attributes[numAttrs++].val;
    }

    cudaLaunchAttribute attributes[2]{};
};

// Unlike <<<>>>, this reports its own error, never one that the caller's code left behind.
template <class... Parameters, class... Arguments>
tfhex_status launch(void (*kernel)(Parameters...), Grid grid, unsigned threads, size_t shared_bytes, tfx_queue *queue,
                    Arguments... arguments) {
    const Launch config(grid, threads, shared_bytes, queue_of(queue).stream);
    return check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

template <class Kernel>
tfhex_status allow_shared_bytes(Kernel *kernel, size_t bytes) {
    return check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, int(bytes)),
                 "loading a kernel");
}

constexpr unsigned BLOCK = 256;

template <class Body>
__global__ void __launch_bounds__(BLOCK, 2) for_each_kernel(size_t count, const Body body) {
    const size_t index = size_t(blockIdx.x) * BLOCK + threadIdx.x;
    if (index < count)
        body(index);
}

// Runs body(0) to body(count - 1) on the GPU, one a thread.
template <class Body>
tfhex_status for_each(tfx_queue *queue, size_t count, Body body) {
    return launch(for_each_kernel<Body>, {unsigned(divide_up(count, BLOCK))}, BLOCK, 0, queue, count, body);
}

// transfer.cu
tfhex_status staging_new(Staging &staging);
void staging_free(Staging &staging);
tfhex_status copy_in(tfx_queue *handle, void *to, const void *from, size_t bytes);
tfhex_status copy_out(tfx_queue *handle, void *to, const void *from, size_t bytes);
tfhex_status copy(tfx_queue *handle, void *to, const void *from, size_t bytes);

// upload.cu: keys reach the scratch space a portion at a time, and a kernel moves each portion to its layout.
template <class Word, class... Which>
using Placer = tfhex_status(tfx_queue *queue, const Word *portion, size_t first, size_t count, Which...);

// Portions are rows of a keyswitch key.
tfhex_status upload_keyswitch_key(tfx_queue *queue, tfx_role role, const uint64_t *key,
                                  Placer<uint64_t, tfx_role> *place);

// Portions are polynomials, transformed by tfx_limbs_forward. That is done on the host, whose extended precision keeps
// the key's rounding out of the bootstrap's noise.
tfhex_status upload_bootstrap_key(tfx_queue *queue, const uint64_t *key, Placer<double> *place);

// words.cu
tfhex_status linear(tfx_queue *queue, const tfx_linear *given);
tfhex_status modulus_switch(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows, tfx_rounding rounding);
tfhex_status sample_extract(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows,
                            const size_t *coefficients, size_t count);
tfhex_status expand(tfx_queue *queue, uint64_t *out, const uint64_t *in, tfx_list list, size_t rows);
tfhex_status pack(tfx_queue *queue, uint64_t *out, const uint64_t *in, tfx_list list, size_t rows);

// keyswitch.cu
tfhex_status prepare_keyswitch(tfx_queue *queue, const tfhex_evalkey *key, tfx_role role);
tfhex_status keyswitch(tfx_queue *queue, tfx_role role, uint64_t *out, const uint64_t *in, size_t rows);
size_t keyswitch_bytes(tfx_keyswitch shape, size_t rows, size_t room);

// products.cu: the cufft and exact engines, and every engine's products
namespace batched {
tfhex_status prepare(tfx_queue *queue, const uint64_t *key);
tfhex_status blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched, size_t rows);
size_t rotation_bytes(const Gpu &gpu, size_t rows, size_t room);
tfhex_status products(tfx_queue *queue, const tfx_products *job);
} // namespace batched

// fused/
namespace fused {
// A build for older GPUs alone reaches a newer one as PTX that lacks the staged kernels.
tfhex_status limit_to_build(tfx_gpu_traits &traits);
tfhex_status prepare(tfx_queue *queue, const uint64_t *key);
tfhex_status blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched, size_t rows);
size_t rotation_bytes(const Gpu &gpu, size_t rows, size_t room);
size_t rotation_cost(const Gpu &gpu, size_t rows);
} // namespace fused

} // namespace tfx

#endif
