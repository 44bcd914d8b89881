/* The memory of a run: how much it needs, how many instances share it, and where each part lies. */
#ifndef TFX_PROGRAM_WORKSPACE_H
#define TFX_PROGRAM_WORKSPACE_H

#include "program/items.h"
#include "runtime/call.h"

typedef struct tfx_workspace {
    size_t chunk;          /* the instances that run together */
    size_t argument_bytes; /* the most that the host describes at once */

    /* On the stream's shelf. There is no entry if a run keeps nothing. */
    tfx_shelved *entry;
    uint64_t *tables;
    char *descriptions; /* of all the levels and the outputs; null if they are uploaded a level at a time */

    /* In the stream's workspace, in this order. */
    uint64_t *slots;  /* of each instance of a chunk */
    uint64_t *sums;   /* of a level */
    uint64_t *staged; /* results that have no new storage to go to */
} tfx_workspace;

/* How many instances run together, if they should take no more than `room`. */
size_t tfx_chunk_instances(const tfx_schedule *schedule, const tfhex_context *context, size_t instances, size_t room);

/* Takes all the memory that a run will use, since a buffer that grew between levels would make the host wait. */
tfhex_status tfx_workspace_take(tfx_workspace *work, tfx_call *call, const tfx_schedule *schedule, size_t instances,
                                size_t staged_words);

#endif
