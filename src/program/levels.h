/* A graph's blind rotations, and the level in which each runs. */
#ifndef TFX_PROGRAM_LEVELS_H
#define TFX_PROGRAM_LEVELS_H

#include "program/nodes.h"
#include "runtime/context.h"

/* The lookups of one value that share a blind rotation. Its results are consecutive rows. */
typedef struct tfx_shared_rotation {
    tfx_value in;
    uint32_t functions;
    uint32_t last; /* the node of its last function */
    uint32_t level, deadline;
} tfx_shared_rotation;

/* Where a lookup's result comes from. */
typedef struct tfx_origin {
    bool needed;
    uint32_t rotation, function;
    uint32_t previous; /* the node of the function before it */
} tfx_origin;

typedef struct tfx_levels {
    tfx_origin *origins;            /* of each node */
    tfx_shared_rotation *rotations; /* each after all those that it depends on */
    uint32_t *order;                /* the rotations by level */
    uint32_t count, depth;
} tfx_levels;

/* Fills `levels`, which starts zeroed, for that many instances on the context. `window` is 0 for the least depth. It is
 * to be freed even if this fails. */
tfhex_status tfx_levels_find(tfx_levels *levels, const tfx_graph *graph, const tfhex_context *context, size_t instances,
                             size_t window);

void tfx_levels_free(tfx_levels *levels);

enum { TFX_NO_ROTATION = INT32_MAX };

/* The rotation that makes term i, or TFX_NO_ROTATION if that term is an input. */
static inline uint32_t term_rotation(const tfx_levels *levels, const tfx_graph *graph, tfx_terms terms, size_t i) {
    const size_t node = term_node(terms, i);
    return node_level(graph, node) ? levels->origins[node].rotation : TFX_NO_ROTATION;
}

#endif
