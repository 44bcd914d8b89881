/* A stream: a queue on the context's first device, and the scratch space of the calls that use it. */
#ifndef TFX_RUNTIME_STREAM_H
#define TFX_RUNTIME_STREAM_H

#include "runtime/context.h"
#include "runtime/scratch.h"
#include "runtime/shelf.h"

enum { TFX_CALL_ARRAYS = 3 };

struct tfhex_stream {
    tfhex_context *context;
    tfx_queue *queue;
    tfx_queue *side;              /* for large transfers; null until the first */
    struct tfx_split *split;      /* its queues and buffers on the peers; null until the first lookup that is split */
    bool borrowed;                /* `queue` is the caller's own */
    bool exposed;                 /* `queue` may hold a copy to or from the caller's memory */
    char fault[TFX_MESSAGE_SIZE]; /* the message of its first TFHEX_ERROR_DEVICE, or empty */

    /* Scratch space. It grows as needed and stays, so that repeating a call allocates nothing. */
    tfx_buffer arguments;                /* the current operation's row descriptions */
    tfx_buffer switched;                 /* rows between a keyswitch and the call's other stage */
    tfx_buffer snapshot;                 /* what an output held, while it is also read as an input */
    tfx_buffer workspace;                /* the rows of a schedule */
    tfx_shelf shelf;                     /* what its latest schedules keep between runs */
    tfhex_batch *temporary;              /* an operand of a call that is made of other calls */
    tfx_scratch operands[2];             /* the arrays that such a call passes on */
    tfx_scratch arrays[TFX_CALL_ARRAYS]; /* the current call's own */
    const tfhex_batch **read;            /* the current call's inputs */
    size_t read_capacity;
};

/* The stream's second queue, for large transfers. It is made on first use, and is null if the stream can have none. */
tfx_queue *tfx_stream_side(tfhex_stream *stream);

/* Fails if the stream has met a fault. */
tfhex_status tfx_stream_check(const tfhex_stream *stream);

/* Passes on `status`, and keeps it for every later call if it is a fault. */
tfhex_status tfx_stream_note(tfhex_stream *stream, tfhex_status status);

/* Gives back the scratch space on the device, apart from `temporary`, which may hold an operand. */
void tfx_stream_trim(tfhex_stream *stream);

#endif
