/* Compiling a recorded graph into a program. Users' graphs, circuits and eager calls all come through here. */
#ifndef TFX_GRAPH_COMPILE_H
#define TFX_GRAPH_COMPILE_H

#include "graph/lower.h"
#include "program/program.h"

typedef struct tfx_compilation {
    const tfhex_context *context;
    const tfhex_graph *graph;
    size_t instances;
    double level_cost; /* as for tfx_map_circuit */

    /*
     * Null to compile for the bounds that the inputs declare. Otherwise the program gets `variants` variants (see
     * program/schedule.h), and this lists, for one after another, the bounds of every row of every input.
     */
    const tfx_row_bounds *bounds;
    size_t variants;

    bool names_nodes; /* the user recorded the graph, so a message says which node failed */
} tfx_compilation;

/* The fixed time of a level on the context, in bootstraps of each of that many instances. */
double tfx_level_cost(const tfhex_context *context, size_t instances);

/* Makes a program. It holds no reference to the context, so that the context itself can keep it. */
tfhex_status tfx_compile(tfhex_program **program, tfx_compilation request);

/* tfx_compile for a program that a user holds, which keeps its context alive. */
tfhex_status tfx_compile_for_user(tfhex_program **program, tfx_compilation request);

#endif
