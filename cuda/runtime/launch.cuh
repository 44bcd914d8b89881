// Launching kernels on a queue.
#ifndef TFX_CUDA_RUNTIME_LAUNCH_CUH
#define TFX_CUDA_RUNTIME_LAUNCH_CUH

#include "cuda/runtime/gpu.cuh"

namespace tfx {

// The blocks of a launch. Clusters need sm_90.
struct Grid {
    dim3 blocks;
    unsigned cluster = 1;     // blocks in each
    bool cooperative = false; // the launch waits until all its blocks can run at once
};

// A launch as the CUDA runtime describes it.
class Launch : public cudaLaunchConfig_t {
  public:
    Launch(Grid grid, unsigned threads, size_t shared_bytes, cudaStream_t stream)
        : cudaLaunchConfig_t{grid.blocks, threads, shared_bytes, stream, attributes, 0} {
        if (grid.cluster > 1)
            add(cudaLaunchAttributeClusterDimension).clusterDim = {grid.cluster, 1, 1};
        if (grid.cooperative)
            add(cudaLaunchAttributeCooperative).cooperative = 1;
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

// A kernel has to ask for more than 48 KiB of shared memory, once on each GPU.
template <class Kernel>
tfhex_status allow_shared_bytes(Kernel *kernel, size_t bytes) {
    return check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, int(bytes)),
                 "loading a kernel");
}

constexpr unsigned BLOCK = 256; // threads, in all kernels but the fused ones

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

} // namespace tfx

#endif
