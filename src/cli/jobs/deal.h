/* Handing a job's chunks to whichever worker is free. */
#ifndef CLI_JOBS_DEAL_H
#define CLI_JOBS_DEAL_H

#include "cli/compute/workspace.h"
#include "cli/files/store.h"

typedef struct dealing {
    const operands *in;
    size_t instances;
    size_t granule;   /* a power of two. Every chunk but the last has a multiple of this many instances. */
    workspace *local; /* this process's worker, which has the task */
    store *results;
} dealing;

/* Rounds a number of instances down to a multiple of `granule`, but never below one granule. */
static inline size_t in_granules(size_t count, size_t granule) {
    return count < granule ? granule : count & ~(granule - 1);
}

/* Computes every instance, here and on the other ranks, and keeps the results in the store. It exits on a failure. */
void deal(const arguments *args, const dealing *work);

#endif
