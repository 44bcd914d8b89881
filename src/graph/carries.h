/* Chooses for each node whether its carries ripple, for few bootstraps, or form a tree, for few levels. */
#ifndef TFX_GRAPH_CARRIES_H
#define TFX_GRAPH_CARRIES_H

#include "graph/lower.h"

/* What each value came to when the whole graph carried in one way. */
typedef struct tfx_trial {
    tfx_node_trace *traces;
    uint32_t *bootstraps;
} tfx_trial;

/*
 * Sets `ripples` for each value, from a trial of each way. `level_cost` is the fixed time of a level, in bootstraps of
 * every instance. `mixed` says whether the choice differs from both trials.
 */
tfhex_status tfx_choose_carries(bool *ripples, bool *mixed, const tfhex_graph *graph, tfx_trial tree, tfx_trial ripple,
                                double level_cost);

#endif
