/*
 * The frame of every operation on a stream. It gives them all the same guarantees: inputs are checked, streams are
 * ordered, an output may be an input, and a failure leaves the output as it was.
 *
 * An operation reads its inputs, shapes its result and fills in the bounds, takes storage, and queues the work:
 *
 *     tfx_call call = {.stream = stream, .out = out};
 *     return CALL_RUN(&call, operation(&call, ...));
 */
#ifndef TFX_RUNTIME_CALL_H
#define TFX_RUNTIME_CALL_H

#include "runtime/batch.h"
#include "runtime/submit.h"

typedef struct tfx_call {
    tfhex_stream *stream;
    tfhex_batch *out; /* null for a call that only reads */
    tfx_queue *queue; /* null stands for the stream's first */

    /* From tfx_call_begin. */
    const tfhex_params *params;
    tfx_device *device;
    const tfx_backend *backend;

    /* The result. It becomes the output's when the call ends well. */
    tfhex_kind kind;
    tfhex_type type;
    size_t rows, width;
    tfhex_bounds *bounds;
    uint64_t *words;

    tfx_buffer grown;           /* new storage, if the result outgrows the old */
    tfhex_bounds *grown_bounds; /* new room for bounds, if they outgrow the old */
    const uint64_t *previous;   /* where the output's old words can be read */
    size_t inputs;              /* how much of stream->read is in use */
    size_t arrays;              /* how much of stream->arrays is in use */
    bool refused;               /* it met a lost batch, which is no fault of this stream's */
    tfhex_status status;        /* from tfx_call_end */
} tfx_call;

/* Checks the stream, and the output if the call `writes`. */
tfhex_status tfx_call_begin(tfx_call *call, bool writes);

/* Declares an input, which must be of one of `kinds`. `name` is the argument's. */
tfhex_status tfx_call_read(tfx_call *call, const tfhex_batch *batch, unsigned kinds, const char *name);

/* Declares that the output keeps some of its rows. */
tfhex_status tfx_call_keep(tfx_call *call);

/* Shapes the result, and makes room for its bounds unless the call came with some. */
tfhex_status tfx_call_shape(tfx_call *call, tfhex_kind kind, size_t rows, size_t width);

/* tfx_call_shape, with rows as wide as the parameter set makes that kind. */
tfhex_status tfx_call_rows(tfx_call *call, tfhex_kind kind, size_t rows);

/* tfx_call_rows, for a result with the values that `bounds` describe and new, independent noise of that variance. */
tfhex_status tfx_call_widen(tfx_call *call, tfhex_kind kind, const tfhex_bounds *bounds, size_t rows, double variance);

/*
 * Finds storage for the result, and sets `words`. Give `keep_previous` if the work may read a word of the output after
 * overwriting it; the old rows are then copied aside.
 */
tfhex_status tfx_call_storage(tfx_call *call, bool keep_previous);

/* Where to read a row of an input, once there is storage. */
const uint64_t *tfx_call_words(const tfx_call *call, const tfhex_batch *batch, size_t row);

/* Zeroed host memory that lasts until the call ends. Null, with the message set, if there is none. */
void *tfx_call_scratch(tfx_call *call, size_t count, size_t size);

#define CALL_SCRATCH(call, pointer, count)                                                                             \
    (((pointer) = tfx_call_scratch(call, count, sizeof *(pointer))) ? TFHEX_OK : TFHEX_ERROR_MEMORY)

/* Queues a lookup whose rotations are in host memory, on as many of the context's devices as it pays to use. */
tfhex_status tfx_call_lookup(tfx_call *call, tfx_lookup lookup);

/* The same on the first device alone, for rotations that are there already. */
tfhex_status tfx_call_lookup_on_device(tfx_call *call, tfx_lookup lookup);

/* Commits the result or discards it, and passes on `status`. */
tfhex_status tfx_call_end(tfx_call *call, tfhex_status status);

/*
 * If the call ended for want of memory, frees the context's spares, and under a cap the stream's scratch space. If a
 * second try may then succeed, it resets the call and returns true.
 */
bool tfx_call_again(tfx_call *call);

/* Runs an operation, twice if need be, and evaluates to its status. */
#define CALL_RUN(call, operation)                                                                                      \
    (tfx_call_end(call, operation), tfx_call_again(call) ? tfx_call_end(call, operation) : (call)->status)

/* Fails unless the argument `name` has one item for all `rows`, or one for each. */
static inline tfhex_status check_one_or_each(size_t count, size_t rows, const char *name) {
    REQUIRE(count == 1 || count == rows, TFHEX_ERROR_ARGUMENT,
            "`%s` has %zu items for %zu rows; give one for all, or one for each", name, count, rows);
    return TFHEX_OK;
}

/* The item that serves a row, in an argument that has one for all rows or one for each. */
static inline size_t one_or_each(size_t count, size_t row) { return count == 1 ? 0 : row; }

/* Fails unless two inputs have the same number of rows. */
tfhex_status tfx_check_same_rows(const tfhex_batch *a, const tfhex_batch *b);

#endif
