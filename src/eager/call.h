/*
 * An eager call is a graph of one node, which is compiled when it is first met and then kept in the context's cache.
 *
 * Its program is made for what is known of the call's own operands, so it folds their public digits, and takes their
 * carries and noise as they are. The key in the cache is therefore the node, the types, the number of instances, the
 * operands' bounds and the room under a cap. A program depends on nothing else, so no result depends on what the cache
 * held.
 */
#ifndef TFX_EAGER_CALL_H
#define TFX_EAGER_CALL_H

#include "graph/record.h"
#include "program/schedule.h"

typedef struct tfx_eager_call {
    tfx_node_kind kind; /* TFX_NODE_RECIPE, TFX_NODE_GATE, or TFX_NODE_REDUCE of all the operands' values together */
    uint32_t code;
    void (*recipe)(struct tfx_builder *builder);
    bool whole;                /* the recipe takes all values of each operand at once */
    const tfx_input *operands; /* each with whole values of its batch's type, or for a gate with one bit */
    const tfx_output *results;
    size_t operand_count, result_count;
} tfx_eager_call;

/* Finds or compiles the call's program, and queues it. */
tfhex_status tfx_eager_run(tfhex_stream *stream, tfx_eager_call call);

#endif
