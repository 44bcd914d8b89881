/*
 * A graph, grouped into levels for a device. Each level is one linear map and one lookup for all instances together.
 * Rows that are no longer needed are reused. A schedule outlives its graph, and no run changes it.
 *
 * Instances need not all do the same. A schedule may hold several graphs as its *variants*, of which each instance runs
 * one. They still go through the levels together, so the lookups are as wide and as few as with one graph.
 */
#ifndef TFX_PROGRAM_SCHEDULE_H
#define TFX_PROGRAM_SCHEDULE_H

#include "program/graph.h"
#include "runtime/batch.h"
#include "runtime/stream.h"

typedef struct tfx_schedule tfx_schedule;

/* Takes `count` rising sizes of a graph, and replaces each by the bootstraps of the nodes since the size before it. */
tfhex_status tfx_count_bootstraps(uint32_t *sizes, size_t count, const tfx_graph *graph);

/*
 * The rows that one instance should hold at most, as things stand: a power of two within half of what the memory cap
 * leaves, or SIZE_MAX. A graph that would hold more is scheduled in more and narrower levels.
 */
size_t tfx_instance_room(const tfhex_context *context);

/* Schedules a graph, or reports its error. The schedule is tuned for that many instances, and runs any number. */
tfhex_status tfx_schedule_new(tfx_schedule **schedule, const tfx_graph *graph, const tfhex_context *context,
                              size_t instances);

/*
 * Adds a graph with the same operands and rows of results as the next variant. The first is number 0. If the graph has
 * an error, this reports it and changes nothing; after any other failure, the schedule can only be freed.
 */
tfhex_status tfx_schedule_add(tfx_schedule *schedule, const tfx_graph *graph, const tfhex_context *context,
                              size_t instances);

/* Takes null too. */
void tfx_schedule_free(tfx_schedule *schedule);

/* What a schedule costs. Each figure is the greatest of any variant. */
typedef struct tfx_figures {
    size_t bootstraps; /* of one instance */
    size_t levels;
    size_t widest; /* the most bootstraps of one instance in a level */
    size_t rows;   /* that one instance holds at once, apart from its operands and results */
    double cost;   /* of the instances that it was made for, in the units of the backend's lookup_cost */
} tfx_figures;

tfx_figures tfx_schedule_figures(const tfx_schedule *schedule);

/* About how much host memory a schedule takes. */
size_t tfx_schedule_host_bytes(const tfx_schedule *schedule);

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
    size_t before, after; /* rows at the two ends of the batch that are not part of the operand */
} tfx_input;

/* The rows of all instances. */
static inline size_t input_rows(tfx_input operand) { return operand.batch->rows - operand.before - operand.after; }

/* The first row of an operand that an instance reads. */
static inline size_t instance_row(tfx_input operand, size_t instance) {
    return operand.before + (input_rows(operand) == operand.rows ? 0 : instance * operand.rows);
}

/* A result: the batch, which may also be an operand, and the type that it gets, which may be none. */
typedef struct tfx_output {
    tfhex_batch *batch;
    tfhex_type type;
} tfx_output;

/* Checks the operands' kinds and numbers of rows, and finds how many instances they hold. With none, there is one. */
tfhex_status tfx_count_instances(size_t *instances, const tfx_input *operands, size_t count);

/*
 * Queues the whole schedule, with the guarantees of any operation on a stream. Instances go through in chunks if
 * their rows would take much memory. Instance i runs variant `variant_of[i]`, or the first if that is null.
 */
tfhex_status tfx_schedule_run(tfhex_stream *stream, const tfx_output *results, size_t result_count,
                              const tfx_schedule *schedule, const uint32_t *variant_of, const tfx_input *operands,
                              size_t operand_count);

#endif
