/* Which kernel does what, and in what portions. Plain C with no CUDA in it, so that it is tested without a GPU. */
#ifndef TFX_CUDA_SELECT_H
#define TFX_CUDA_SELECT_H

#include "backend/backend.h"
#include "params/gpu_shapes.h"

typedef struct tfx_gpu_traits {
    unsigned capability; /* 90 for sm_90 */
    unsigned multiprocessors;
    size_t shared_bytes; /* the most shared memory that a block can ask for */
    bool portable;       /* the caller rules out what sm_80 lacks */
} tfx_gpu_traits;

enum { TFX_OLDEST_CAPABILITY = 80 };

/* The shared memory that a block can have on every GPU, and on an H100. */
enum { TFX_LEAST_SHARED_BYTES = 99 << 10, TFX_HOPPER_SHARED_BYTES = 227 << 10 };

/* Settles TFX_ENGINE_AUTO, or refuses an engine that declines the set. */
tfhex_status tfx_select_engine(tfx_engine *engine, const tfhex_params *params, tfx_gpu_traits gpu);

/* How the engine splits the bootstrap key's words. */
tfx_product_shape tfx_select_shape(tfx_engine engine, const tfhex_params *params);

/* Whether a fused kernel may run. A staged one needs bulk copies and clusters, which came with sm_90. */
bool tfx_select_usable(tfx_gpu_traits gpu, bool staged, size_t shared_bytes);

/* A kernel runs this many rows at once, in a time that hardly depends on whether it has them all. */
typedef struct tfx_wave {
    size_t rows;
    unsigned cost;
} tfx_wave;

typedef struct tfx_share {
    size_t kernel, rows;
    size_t cost; /* of the whole batch */
} tfx_share;

/* The first launch of the quickest way to run `rows`. Kernels are listed from the widest to the narrowest. */
tfx_share tfx_select_share(const tfx_wave *kernels, size_t count, size_t rows);

/* How a multi-bit batch is cut up. */
typedef struct tfx_pass {
    size_t rows;   /* that share one pass over the key */
    size_t budget; /* the most bytes for their bundles, which is enough for one step's */
} tfx_pass;

/* The widest kernel runs `wave` rows at once. `room` is for the bundles, and for `row_bytes` more for each row. */
tfx_pass tfx_select_pass(const tfhex_params *params, size_t wave, size_t rows, size_t row_bytes, size_t room);

/* The scratch space for a pass's bundles. It never grows if the pass has fewer rows. */
size_t tfx_select_bundle_bytes(const tfhex_params *params, tfx_pass pass);

/* Whether to bundle while rotating, which takes idle multiprocessors, and room for the bundles of every step. */
bool tfx_select_overlap(const tfhex_params *params, tfx_gpu_traits gpu, tfx_pass pass, unsigned cluster);

/* How many steps to bundle and run next, after `done`. */
size_t tfx_select_leg(const tfhex_params *params, tfx_pass pass, size_t done, bool overlap);

/* A block of the tensor-core keyswitch makes this many rows and words of output, this many digits at a time. */
enum { TFX_KS_ROWS = 128, TFX_KS_WORDS = 32, TFX_KS_DEPTH = 64 };

/* How many rows to decompose at a time: a multiple of TFX_KS_ROWS, whose digits fit `room` if any do. */
size_t tfx_select_keyswitch_rows(tfx_keyswitch shape, size_t rows, size_t room);

/* How many digits of a row one block sums: a multiple of TFX_KS_DEPTH, and too few to overflow int32. */
size_t tfx_select_keyswitch_depth(tfx_keyswitch shape, tfx_gpu_traits gpu, size_t rows);

/* Cuts `count` items into nearly equal portions of at most `budget` bytes, if whole groups of `multiple` allow. */
size_t tfx_select_portion(size_t count, size_t item_bytes, size_t budget, size_t multiple);

#endif
