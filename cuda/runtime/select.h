/*
 * What a GPU can do, and which engine follows from that. Like every choice of a kernel or of a size, this is plain C
 * with no CUDA in it, so that it is tested without a GPU.
 */
#ifndef TFX_CUDA_RUNTIME_SELECT_H
#define TFX_CUDA_RUNTIME_SELECT_H

#include "backend/backend.h"

typedef struct tfx_gpu_traits {
    unsigned capability; /* 90 for sm_90 */
    unsigned multiprocessors;
    size_t shared_bytes; /* the most shared memory that a block can ask for */
    bool portable;       /* the caller rules out what sm_80 lacks */
    bool old_toolkit;    /* CUDA 12.0 built the library, and lacks the stores by which a cluster's blocks talk */
    unsigned fp64_ratio; /* FP32 runs this many times as fast as FP64 */
    bool cooperative;    /* a launch can have all its blocks running at once */
} tfx_gpu_traits;

enum { TFX_OLDEST_CAPABILITY = 80 };

/* The shared memory that a block can have on every GPU, and on an H100. */
enum { TFX_LEAST_SHARED_BYTES = 99 << 10, TFX_HOPPER_SHARED_BYTES = 227 << 10 };

/* Writes one line on the GPU called `name`, with whatever will make tfhex slow on it. */
void tfx_describe_gpu(char *text, size_t size, const char *name, tfx_gpu_traits gpu);

/* Settles TFX_ENGINE_AUTO, or refuses an engine that declines the set. */
tfhex_status tfx_select_engine(tfx_engine *engine, const tfhex_params *params, tfx_gpu_traits gpu);

/*
 * Narrows the engine to one whose bytes depend on neither the batch nor the GPU: the fused one for sets that every GPU
 * has its kernels for, and otherwise the exact one. cuFFT chooses its own algorithms, so it promises no such thing.
 */
tfhex_status tfx_select_reproducible(tfx_engine *engine, const tfhex_params *params);

/* How the engine splits the bootstrap key's words. */
tfx_product_shape tfx_select_shape(tfx_engine engine, const tfhex_params *params);

/*
 * Whether a fused kernel may run. A staged one brings its key to shared memory by bulk copies, which came with sm_90,
 * as did clusters. `cluster` is the number of blocks in one.
 */
bool tfx_select_usable(tfx_gpu_traits gpu, bool staged, unsigned cluster, size_t shared_bytes);

static inline size_t at_least_one(size_t count) { return count ? count : 1; }

/* Cuts `count` items into nearly equal chunks of at most `budget` bytes, if whole groups of `multiple` allow. */
size_t tfx_select_chunk(size_t count, size_t item_bytes, size_t budget, size_t multiple);

#endif
