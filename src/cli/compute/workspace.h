/* What a worker holds on its device from chunk to chunk. */
#ifndef CLI_COMPUTE_WORKSPACE_H
#define CLI_COMPUTE_WORKSPACE_H

#include "cli/compute/task.h"

typedef struct workspace {
    const task *task;
    tfhex_context *context;
    tfhex_stream *stream;
    tfhex_batch **batches;     /* a pool, which spares each chunk the allocations */
    size_t batch_count, taken; /* how many the pool has, and how many of them this chunk uses */
    tfhex_table *table;        /* for an untyped lookup, once it is made */
    tfhex_table *identity;     /* for rows under the small key, once it is made */
    tfhex_circuit *circuit;    /* for a circuit */
    tfhex_program *program;    /* for a circuit, a graph, or a typed lookup that goes bit by bit */
} workspace;

/* A batch from the pool to write to, which is the caller's until the chunk is done. */
tfhex_batch *spare_batch(workspace *self);

/* Empties the pool, which gives its memory back to the device. */
void free_batches(workspace *self);

/* Notes what the workspace's program costs in bootstraps and memory. */
void report_program(const workspace *self);

#endif
