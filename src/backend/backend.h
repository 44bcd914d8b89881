/*
 * The interface between the server and a device. Each entry is a whole batched operation, so that a backend can fuse
 * its kernels as it likes. cpu/ and the top-level cuda/ implement it.
 *
 * The server has checked everything, so backends trust their arguments. Counts are never 0, and pointers are to device
 * memory unless stated. An operation gets all the memory it needs before it writes any output.
 */
#ifndef TFX_BACKEND_BACKEND_H
#define TFX_BACKEND_BACKEND_H

#include "objects/objects.h"

/* How polynomial products are computed: the values of the context option `engine`. */
typedef enum tfx_engine {
    TFX_ENGINE_AUTO,
    TFX_ENGINE_FUSED,
    TFX_ENGINE_CUFFT,
    TFX_ENGINE_EXACT,
    TFX_ENGINE_CPU,
} tfx_engine;

/* The option `kernels`. The last three are in order of what they ask of a processor. A GPU takes only the first two. */
typedef enum tfx_kernels {
    TFX_KERNELS_AUTO,
    TFX_KERNELS_PORTABLE,
    TFX_KERNELS_AVX2,
    TFX_KERNELS_AVX512,
} tfx_kernels;

/* The option `carries`, which only src/integer reads. */
typedef enum tfx_carries { TFX_CARRIES_AUTO, TFX_CARRIES_RIPPLE, TFX_CARRIES_TREE } tfx_carries;

/* A context's options, as one device of its list is opened with them. */
typedef struct tfx_options {
    int ordinal; /* of the GPU */
    tfx_engine engine;
    tfx_kernels kernels;
    unsigned threads;
    tfx_carries carries;
    bool reproducible;        /* as in tfx_device */
    size_t cap;               /* on the bytes in buffers; 0 for none */
    struct tfx_device *first; /* of the context's list, or null for that device itself */
} tfx_options;

/* Device memory that counts towards the device's total. It starts zeroed, which means empty. */
typedef struct tfx_buffer {
    void *data;
    size_t bytes;
} tfx_buffer;

/* A device with a prepared key. A backend's own device type begins with this. */
typedef struct tfx_device {
    const struct tfx_backend *backend;
    tfhex_params params;
    tfx_engine engine;       /* never TFX_ENGINE_AUTO */
    tfx_product_shape shape; /* of a blind rotation's steps */
    bool reproducible;       /* a row's result may depend only on the key, the engine, and that row and its table */
    size_t threads;          /* for work on the host */
    size_t wave;             /* a lookup is at its most efficient with a multiple of this many rows */
    tfx_keyswitch keyswitches[TFX_ROLES];
    char name[16], hardware[320];
    size_t cap;                    /* as in the options */
    size_t bytes, peak_bytes;      /* in use; these and the next are atomic: see buffer.c */
    size_t held_bytes;             /* those in use, and those set aside */
    void (*reclaim)(void *keeper); /* releases every buffer that is set aside; null if none ever is */
    void *keeper;
    struct tfx_device *first; /* as in the options; its cap and counts stand for the whole list */
    size_t others;            /* the devices whose `first` this is */
    bool through_host;        /* copies to and from `first` have no direct way */
} tfx_device;

/* Operations that run in order on one device. A backend's own queue type begins with this. */
typedef struct tfx_queue {
    tfx_device *device;
    uint64_t id;        /* set by the server, and never reused within a context */
    tfx_buffer scratch; /* the backend's, for one operation at a time */
} tfx_queue;

/* One row of a linear map: its addends, from `first` up to `end`, plus `constant` on every word of the body. */
typedef struct tfx_sum {
    uint64_t *out;
    size_t first, end;
    uint64_t constant;
} tfx_sum;

/* A row times a weight, modulo 2^64. */
typedef struct tfx_addend {
    const uint64_t *source; /* no row that the map writes, other than its own sum's */
    uint64_t weight;
} tfx_addend;

/* A sparse linear map over rows of `width` words. map.h writes one. */
typedef struct tfx_linear {
    const tfx_sum *sums;
    const tfx_addend *addends;
    size_t rows, width, body; /* the body begins at word `body` */
} tfx_linear;

/* One row of a blind rotation. Its accumulator starts as X^-(body + shift) * table. */
typedef struct tfx_rotation {
    const uint64_t *table; /* a GLWE row */
    uint64_t *out;
    uint32_t shift;
    uint32_t samples, stride; /* `out` gets coefficients 0, stride, ... as LWE rows, or the GLWE row if samples is 0 */
} tfx_rotation;

/* The words that a rotation writes, for polynomials of `size` coefficients and a mask of `dimension` words. */
TFX_INLINE size_t rotation_output_words(tfx_rotation rotation, size_t size, size_t dimension) {
    return rotation.samples ? rotation.samples * (dimension + 1) : dimension + size;
}

/* Word i of a rotation's output, from its final accumulator. */
TFX_INLINE uint64_t rotation_output_word(tfx_rotation rotation, const uint64_t *accumulator, size_t size,
                                         size_t dimension, size_t i) {
    if (!rotation.samples)
        return accumulator[i];
    return sample_extract_word(accumulator, size, dimension, i / (dimension + 1) * rotation.stride,
                               i % (dimension + 1));
}

/* Gadget products with power 0, as math/product.h defines them. `out` may be `in` or `base`, and `base` null. */
typedef struct tfx_products {
    tfx_product_shape shape;
    uint64_t *out;
    const uint64_t *in, *base, *keys;
    size_t count;
    size_t share; /* each key serves this many consecutive items; it divides `count` */
} tfx_products;

typedef tfhex_status tfx_copy(tfx_queue *queue, void *to, const void *from, size_t bytes);

typedef struct tfx_backend {
    /* Frees the device and its prepared key. Its queues and buffers are gone by then. */
    void (*close)(tfx_device *device);
    /* Memory on the device. Only tfx_buffer_reserve calls this, which counts it. */
    tfhex_status (*allocate)(tfx_device *device, void **memory, size_t bytes);
    /* Waits for all work that may use the memory. */
    void (*release)(tfx_device *device, void *memory);
    /* Copies from the host, outside any queue, and waits. */
    tfhex_status (*store)(tfx_device *device, void *to, const void *from, size_t bytes);

    /* `native` is null, or points to the caller's own handle. */
    tfhex_status (*queue_new)(tfx_device *device, tfx_queue **queue, void *const *native);
    void (*queue_free)(tfx_queue *queue);
    /* Gives back all the buffers that the queue keeps between operations. */
    void (*trim)(tfx_queue *queue);
    /* Waits until all that is queued has run. */
    tfhex_status (*sync)(tfx_queue *queue);
    /* Fails if a caller's own queue cannot take work just now. It is null if queue_new takes none. */
    tfhex_status (*ready)(tfx_queue *queue);
    /* Fails if work on the device has met a fault, without waiting for any. It is null if none can. */
    tfhex_status (*health)(tfx_device *device);

    /*
     * Points in a queue's order. All five are null if operations are done by the time they return. Only queues of its
     * own device record an event, but those of any device of the backend may wait for it.
     */
    tfhex_status (*event_new)(tfx_device *device, void **event);
    void (*event_free)(tfx_device *device, void *event);
    bool (*event_passed)(tfx_device *device, void *event);
    tfhex_status (*event_record)(tfx_queue *queue, void *event);
    tfhex_status (*event_wait)(tfx_queue *queue, void *event);

    /* Copies from host memory, and to it. Each is done with that memory when it returns. */
    tfx_copy *upload, *download;
    /* Copies between any two of the host, this device and the backend's other devices. It finds out which they are. */
    tfx_copy *copy;

    tfhex_status (*linear)(tfx_queue *queue, const tfx_linear *map);
    /* Switches LWE rows with the key of that role. `out` is not `in`. */
    tfhex_status (*keyswitch)(tfx_queue *queue, tfx_role role, uint64_t *out, const uint64_t *in, size_t rows);
    /* From a compact list to LWE rows, and from GLWE rows to a packed list: see compact_word and packed_word. */
    tfhex_status (*expand)(tfx_queue *queue, uint64_t *out, const uint64_t *in, tfx_list list, size_t rows);
    tfhex_status (*pack)(tfx_queue *queue, uint64_t *out, const uint64_t *in, tfx_list list, size_t rows);
    /* Rounds small LWE rows to multiples of 2^64 / 2N. `out` may be `in`. */
    tfhex_status (*modulus_switch)(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows,
                                   tfx_rounding rounding);
    /* Runs rotation i by the phase of row i of `switched`. */
    tfhex_status (*blind_rotate)(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *switched,
                                 size_t rows);
    /* Takes `count` coefficients of each GLWE row as consecutive LWE rows. */
    tfhex_status (*sample_extract)(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows,
                                   const size_t *coefficients, size_t count);
    tfhex_status (*products)(tfx_queue *queue, const tfx_products *job);

    /* The most that a queue takes to keyswitch and rotate `rows` rows, if tfx_queue_room gives `room`. */
    size_t (*lookup_bytes)(tfx_device *device, size_t rows, size_t room);
    /* Takes that space ahead of lookups of up to `rows` rows, since taking it may wait. It may be null. */
    tfhex_status (*expect_lookups)(tfx_queue *queue, size_t rows);
    /* About how long a lookup of that many rows takes, in any unit. It guides schedules and shares. */
    double (*lookup_cost)(const tfx_device *device, size_t rows);
} tfx_backend;

/* Each opens a device and prepares the key on it. TFHEX_ERROR_UNAVAILABLE means that the machine lacks something. */
tfhex_status tfx_cpu_open(tfx_device **device, const tfhex_evalkey *key, const tfx_options *options);
tfhex_status tfx_cuda_open(tfx_device **device, const tfhex_evalkey *key, const tfx_options *options);

/* The GPUs that CUDA shows, or 0 in a build without it. */
size_t tfx_cuda_count(void);

/* The name of an engine, or of a choice of kernels, as the options spell it. */
const char *tfx_engine_name(tfx_engine engine);
const char *tfx_kernels_name(tfx_kernels kernels);

/* tfx_limbs_forward on several threads, in host memory. */
void tfx_prepare_polys(size_t threads, tfx_fft fft, tfx_limbs limbs, double *spectra, const uint64_t *polys,
                       size_t count);

/* Makes room for `count` elements. A buffer that has to grow loses its contents, whether or not it can. */
tfhex_status tfx_buffer_reserve(tfx_device *device, tfx_buffer *buffer, size_t count, size_t size);

/* Waits for the work that may use the buffer, and leaves it empty. */
void tfx_buffer_release(tfx_device *device, tfx_buffer *buffer);

/*
 * Sets a buffer aside for reuse, or takes it back into use. While it is aside it counts only towards the cap, and
 * tfx_buffer_reserve calls the device's `reclaim` before it gives up.
 */
void tfx_buffer_set_aside(tfx_device *device, tfx_buffer buffer);
void tfx_buffer_take_back(tfx_device *device, tfx_buffer buffer);

/* tfx_buffer_release for a buffer that is aside. */
void tfx_buffer_discard(tfx_device *device, tfx_buffer *buffer);

/*
 * The bytes that the queue's scratch space should stay within: SIZE_MAX without a cap. An operation cuts its work into
 * chunks that fit, and tries its smallest chunk if none does.
 */
size_t tfx_queue_room(const tfx_queue *queue);

#endif
