/* What each kind of task makes of a chunk that is on the device. */
#ifndef CLI_COMPUTE_COMPUTATIONS_H
#define CLI_COMPUTE_COMPUTATIONS_H

#include "cli/compute/workspace.h"

/* A chunk that fails for want of memory is tried again in halves, so its work returns a status and does not exit. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        const tfhex_status tried = (call);                                                                             \
        if (tried != TFHEX_OK)                                                                                         \
            return tried;                                                                                              \
    } while (0)

/*
 * Computes instances `first` to `first + count - 1`. `in` has a batch for each operand, which may be overwritten, and
 * `out` has one for each result.
 */
typedef tfhex_status computation(workspace *self, tfhex_batch **out, tfhex_batch **in, size_t first, size_t count);
computation compute_lookup, compute_calc, compute_circuit, compute_graph;

/*
 * Two ways to look up typed values, in a table that has an entry for every bit pattern of their type. Both may
 * overwrite `in`. The first needs a space and a weight budget for a pair of digits, and else returns TFHEX_ERROR_RANGE
 * or TFHEX_ERROR_NOISE, with the same values in `in`. The second leaves its program in the workspace.
 */
tfhex_status look_up_digits(workspace *self, tfhex_batch *out, tfhex_batch *in, const uint64_t *entries);
tfhex_status look_up_bits(workspace *self, tfhex_batch *out, tfhex_batch *in, const uint64_t *entries);

/* These compile the task's netlist, or its graph, into the workspace's program, or exit. */
void compile_circuit(workspace *self);
void compile_graph(workspace *self);

#endif
