/*
 * A graph, grouped into levels for a device. Each level is one linear map and one lookup for all instances together.
 * Rows that are no longer needed are reused. A schedule never changes, and outlives its graph.
 */
#ifndef TFX_PROGRAM_SCHEDULE_H
#define TFX_PROGRAM_SCHEDULE_H

#include "program/graph.h"
#include "runtime/batch.h"
#include "runtime/stream.h"

typedef struct tfx_schedule tfx_schedule;

/* Schedules a graph, or reports its error. The schedule is tuned for that many instances, and runs any number. */
tfhex_status tfx_schedule_new(tfx_schedule **schedule, const tfx_graph *graph, const tfhex_context *context,
                              size_t instances);

/* Takes null too. */
void tfx_schedule_free(tfx_schedule *schedule);

/* What a schedule costs. */
typedef struct tfx_figures {
    size_t bootstraps; /* of one instance */
    size_t levels;
    size_t widest; /* the most bootstraps of one instance in a level */
    size_t rows;   /* that one instance holds at once, apart from its operands and results */
    double cost;   /* of the instances that it was made for, in the units of the backend's lookup_cost */
} tfx_figures;

tfx_figures tfx_schedule_figures(const tfx_schedule *schedule);

/* The most that a run on a new stream, into empty batches, adds to tfhex_context_memory. */
size_t tfx_schedule_bytes(const tfx_schedule *schedule, const tfhex_context *context, size_t instances);

/*
 * An operand: a batch of TFHEX_LWE rows with `rows` for each instance, or `rows` that all share. Messages call it
 * `name`.
 */
typedef struct tfx_input {
    const tfhex_batch *batch;
    size_t rows;
    const char *name;
} tfx_input;

/* A result: the batch, which may also be an operand, and the type that it gets, which may be none. */
typedef struct tfx_output {
    tfhex_batch *batch;
    tfhex_type type;
} tfx_output;

/* Checks the operands' kinds and numbers of rows, and finds how many instances they hold. With none, there is one. */
tfhex_status tfx_count_instances(size_t *instances, const tfx_input *operands, size_t count);

/*
 * Queues the whole schedule, with the guarantees of any operation on a stream. Instances go through in chunks if
 * their rows would take much memory.
 */
tfhex_status tfx_schedule_run(tfhex_stream *stream, const tfx_output *results, size_t result_count,
                              const tfx_schedule *schedule, const tfx_input *operands, size_t operand_count);

#endif
