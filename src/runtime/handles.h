/* The server's objects. Streams, batches and tables each hold a reference to their context. */
#ifndef TFX_RUNTIME_HANDLES_H
#define TFX_RUNTIME_HANDLES_H

#include "runtime/multi/devices.h"
#include "tfhex/server.h"

#include <stdatomic.h>

struct tfhex_context {
    atomic_size_t references;
    atomic_uint_fast64_t queues_made;
    tfx_owner owner;
    tfx_cast cast;       /* all zero if the key has none */
    tfx_packing packing; /* likewise */
    tfx_carries carries;
    tfx_device *device; /* the first of the list, which holds every batch and table */
    tfx_devices list;
};

/*
 * The rows that fill the context's hardware once, and about how long a lookup takes there: see backend.h. Plans choose
 * by these, and a choice changes a result's bytes, so `exact` gives those of one typical GPU wherever it runs.
 */
enum { TFX_TYPICAL_WAVE = 128 };

static inline size_t context_wave(const tfhex_context *context) {
    return context->device->engine == TFX_ENGINE_EXACT ? TFX_TYPICAL_WAVE : tfx_devices_wave(&context->list);
}

static inline double context_cost(const tfhex_context *context, size_t rows) {
    return context->device->engine == TFX_ENGINE_EXACT ? (double)(TFX_TYPICAL_WAVE + rows)
                                                       : tfx_devices_cost(&context->list, rows);
}

/* Takes a reference, which tfhex_context_free gives back. */
tfhex_context *tfx_context_share(const tfhex_context *context);

/* Fails unless `what`, made for `own`, can be used in `context`. */
tfhex_status tfx_check_context(const tfhex_context *own, const char *what, const tfhex_context *context);

/* Host memory that is kept from call to call. It starts zeroed, which means empty. */
typedef struct tfx_scratch {
    void *data;
    size_t bytes;
} tfx_scratch;

/* Gives `count` zeroed elements in place of what it held. Null, with the message set, if there is no memory. */
void *tfx_scratch_take(tfx_scratch *scratch, size_t count, size_t size);

#define TAKE_SCRATCH(scratch, pointer, count)                                                                          \
    (((pointer) = tfx_scratch_take(scratch, count, sizeof *(pointer))) ? TFHEX_OK : TFHEX_ERROR_MEMORY)

enum { TFX_CALL_ARRAYS = 3 };

struct tfhex_stream {
    tfhex_context *context;
    tfx_queue *queue;
    tfx_queue *side;              /* for large transfers; null until the first */
    struct tfx_split *split;      /* its hold on a list's devices; null until the first lookup that is split */
    bool borrowed;                /* `queue` is the caller's own */
    bool exposed;                 /* `queue` may hold a copy to or from the caller's memory */
    char fault[TFX_MESSAGE_SIZE]; /* the message of its first TFHEX_ERROR_DEVICE, or empty */

    /* Scratch space. It grows as needed and stays, so that repeating a call allocates nothing. */
    tfx_buffer arguments;                /* the current operation's row descriptions */
    tfx_buffer switched;                 /* rows between a keyswitch and the call's other stage */
    tfx_buffer snapshot;                 /* what an output held, while it is also read as an input */
    tfx_buffer workspace;                /* the tables and rows of a plan */
    tfhex_batch *temporary;              /* an operand of a call that is made of other calls */
    tfx_scratch operands[2];             /* the arrays that such a call passes on */
    tfx_scratch arrays[TFX_CALL_ARRAYS]; /* the current call's own */
    const tfhex_batch **read;            /* the current call's inputs */
    size_t read_capacity;
};

/* `native` is as for the backend. */
tfhex_status tfx_queue_new(tfx_queue **queue, tfhex_context *context, tfx_device *device, void *const *native);

/* The stream's second queue, or null if it can have none. */
tfx_queue *tfx_stream_side(tfhex_stream *stream);

/* Fails if the stream has met a fault. */
tfhex_status tfx_stream_check(const tfhex_stream *stream);

/* Passes on `status`, and keeps it for every later call if it is a fault. */
tfhex_status tfx_stream_note(tfhex_stream *stream, tfhex_status status);

/* Gives back the scratch space on the device, apart from `temporary`, which may hold an operand. */
void tfx_stream_trim(tfhex_stream *stream);

struct tfhex_batch {
    tfhex_context *context;
    tfhex_kind kind;
    tfhex_type type;
    size_t rows, width;
    tfx_buffer storage;
    tfhex_bounds *bounds;
    size_t bounds_capacity;
    struct tfx_history *history;
    bool lost; /* a fault struck while its words were being overwritten */
};

/* The words in that many rows of a batch, or SIZE_MAX. */
static inline size_t batch_words(const tfhex_context *context, tfhex_kind kind, size_t rows, size_t width) {
    return kind == TFHEX_PACKED ? list_words(context->packing.list, rows) : size_product(rows, width);
}

/* A batch with no rows. */
tfhex_status tfx_batch_empty(tfhex_batch **batch, const tfhex_context *context, tfhex_kind kind, size_t width);

/* Rows that are not in a batch yet. There is one `bounds` for all rows, or one for each. */
typedef struct tfx_rows {
    tfhex_kind kind;
    size_t count, width;
    const uint64_t *words;
    const tfhex_bounds *bounds;
    size_t bounds_count;
} tfx_rows;

tfhex_status tfx_batch_set(tfhex_stream *stream, tfhex_batch *out, tfx_rows rows);

/* tfhex_batch_assign, for compact rows of the context's key. */
tfhex_status tfx_batch_expand(tfhex_stream *stream, tfhex_batch *out, const tfhex_ciphertext *compact);

/* What a lookup needs to know of a table, be it public or a row of a GLWE batch. */
typedef struct tfx_table_view {
    const uint64_t *words;    /* a GLWE row, in which each entry fills N / space coefficients */
    uint64_t space;           /* of its inputs; 0 for an accumulator that is no table */
    size_t domain, functions; /* `functions` tables of `domain` entries, beginning space / functions entries apart */
    bool negacyclic;
    const int64_t *values; /* the entries, on the host; null if they are encrypted */
    tfhex_bounds bounds;   /* of the GLWE row */
} tfx_table_view;

struct tfhex_table {
    tfhex_context *context;
    tfx_table_view view;
    size_t columns; /* of a table of two inputs, or 0 */
    tfx_buffer storage;
    int64_t *values;
};

#endif
