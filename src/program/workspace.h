/* The memory of a run: how much it needs, how many instances share it, and where each part lies. */
#ifndef TFX_PROGRAM_WORKSPACE_H
#define TFX_PROGRAM_WORKSPACE_H

#include "program/items.h"
#include "runtime/call.h"

/* The parts on the device lie in the stream's workspace, in this order. */
typedef struct tfx_workspace {
    size_t chunk; /* the instances that run together */
    uint64_t *tables;
    uint64_t *slots;  /* of each instance of a chunk */
    uint64_t *sums;   /* of a level */
    uint64_t *staged; /* results that have no new storage to go to */
    void *arguments;  /* on the host, for any one launch */
} tfx_workspace;

/* How many instances run together, if they should take no more than `room`. */
size_t tfx_chunk_instances(const tfx_schedule *schedule, const tfhex_context *context, size_t instances, size_t room);

/* Takes all the memory that a run will use, since a buffer that grew between levels would make the host wait. */
tfhex_status tfx_workspace_take(tfx_workspace *work, tfx_call *call, const tfx_schedule *schedule, size_t instances,
                                size_t staged_words);

#endif
