/*
 * A graph: the linear maps and lookups that turn one *instance* of some operands into its results. Integers and
 * circuits are both written as graphs, which schedule.h groups into levels and runs on any number of instances.
 *
 * A *node* is an input row or the result of a lookup. A *value* is a weighted sum of nodes plus a constant, modulo
 * twice the message space. Sums cost nothing until they are looked up, and a lookup is written as an expression:
 *
 *     const tfx_value sum = GRAPH_SUM(graph, 0, {1, a}, {1, b}, {1, carry});
 *     digit = GRAPH_LOOKUP(graph, x, sum, x % 4);
 *     carry = GRAPH_LOOKUP(graph, x, sum, x / 4);
 *
 * The graph knows each value's range and noise, and refuses a lookup that could be wrong. It also saves whatever can be
 * saved without knowing the algorithm, so that algorithms need no special cases:
 *
 * - Constants fold, equal values are one value, and what no result needs is dropped.
 * - A lookup is free if its table is constant, or only shifts or mirrors a value that is no noisier than a lookup's
 *   result.
 * - A lookup of a lookup's result is composed with it, so rescaling such a result adds no level.
 * - Lookups of one value share a blind rotation while their tables fit side by side, as the two above do.
 *
 * Errors stick. After the first, every call gives TFX_ZERO, and tfx_graph_status reports it.
 */
#ifndef TFX_PROGRAM_GRAPH_H
#define TFX_PROGRAM_GRAPH_H

#include "params/params.h"

typedef struct tfx_graph tfx_graph;

/* The number of a value in its graph. Equal numbers mean equal values, and TFX_ZERO is the constant 0. */
typedef uint32_t tfx_value;

enum { TFX_ZERO = 0 };

/* Weights and ranges stay within this, so that a product of two, or a sum of a few products, fits int64_t. */
#define TFX_REACH (INT64_C(1) << 30)

/* Makes an empty graph for the noise and message space of a parameter set. */
tfhex_status tfx_graph_new(tfx_graph **graph, const tfhex_params *params);

/* Takes null too. */
void tfx_graph_free(tfx_graph *graph);

/* The graph's first failure, or TFHEX_OK. */
tfhex_status tfx_graph_status(const tfx_graph *graph);

/* Makes a failure the graph's, unless it has had one. Says whether `status` is TFHEX_OK. */
bool tfx_graph_note(tfx_graph *graph, tfhex_status status);

/*
 * Building a graph *spends* the words of each sum, table and array that it goes through. That bounds its time and
 * memory, even where the work folds away. After tfx_graph_limit, a graph fails once it has spent 2^TFX_SPENDING_LOG.
 */
enum { TFX_SPENDING_LOG = 28 };

void tfx_graph_limit(tfx_graph *graph);
size_t tfx_graph_spent(const tfx_graph *graph);

/* Counts words, and fails with TFHEX_ERROR_LIMIT past the limit. The calls below count their own. */
tfhex_status tfx_graph_spend(tfx_graph *graph, size_t words);

/* The number of nodes so far. */
size_t tfx_graph_size(const tfx_graph *graph);

/* `count` zeros that last as long as the graph, or null after an error. */
tfx_value *tfx_graph_array(tfx_graph *graph, size_t count);

/* What is publicly known of a value: it is one of min, min + spacing, ... max. */
typedef struct tfx_value_bounds {
    int64_t min, max;
    int64_t spacing; /* a power of two, at most the space, that divides the value less `min` */
    double weight;   /* its noise's deviation, in units of that of a lookup's result */
    uint32_t level;  /* the longest chain of lookups that leads to it */
} tfx_value_bounds;

/* The bounds of a value of this graph. */
tfx_value_bounds tfx_graph_bounds(const tfx_graph *graph, tfx_value value);

/* The greatest weight that a value may have when it is looked up. A wider spacing bears more noise. */
double tfx_graph_budget(const tfx_graph *graph, int64_t spacing);

/* Whether the range and the noise of a value allow any function of it to be looked up. */
bool tfx_graph_fits(const tfx_graph *graph, tfx_value value);

/* Whether a value is no noisier than the result of a lookup. */
bool tfx_graph_is_clean(const tfx_graph *graph, tfx_value value);

/* Row `row` of each instance of an operand. A run refuses rows outside this range, or of greater weight. */
tfx_value tfx_graph_input(tfx_graph *graph, size_t operand, size_t row, int64_t min, int64_t max, double weight);

/* Appends a row to each instance of a result. */
void tfx_graph_output(tfx_graph *graph, size_t result, tfx_value value);

/* A value times a public weight, as a term of a sum. */
typedef struct tfx_part {
    int64_t weight;
    tfx_value value;
} tfx_part;

/* `constant` plus the parts. Nodes that cancel or repeat are merged, so the noise is that of the sum as a whole. */
tfx_value tfx_graph_sum(tfx_graph *graph, int64_t constant, const tfx_part *parts, size_t count);

/* GRAPH_SUM(graph, 3, {1, a}, {-1, b}) is 3 + a - b. */
#define GRAPH_SUM(graph, constant, ...)                                                                                \
    tfx_graph_sum(graph, constant, (tfx_part[]){__VA_ARGS__}, sizeof((tfx_part[]){__VA_ARGS__}) / sizeof(tfx_part))

/* A public value. It takes no row and has no noise. */
static inline tfx_value graph_constant(tfx_graph *graph, int64_t constant) {
    return tfx_graph_sum(graph, constant, NULL, 0);
}

/* `value` with its range narrowed to `min` to `max`, which the caller vouches for. */
tfx_value tfx_graph_assume(tfx_graph *graph, tfx_value value, int64_t min, int64_t max);

/* Room for the next table, with an entry for each of the value's min, min + spacing, ... max. Null after an error. */
int64_t *tfx_graph_entries(tfx_graph *graph, tfx_value value);

/*
 * Looks `value` up in the table just written to tfx_graph_entries. If its range is wider than the space, the padding
 * bit negates, so f(x) and f(x + space) must have the same sum for every x. The parity of a sum of bits that are scaled
 * by the space is such a function, and so is the sign of a value that spans twice the space.
 */
tfx_value tfx_graph_lookup(tfx_graph *graph, tfx_value value);

/* GRAPH_LOOKUP(graph, x, sum, x % 4) is the lookup of sum modulo 4. The expression may not use the graph. */
#define GRAPH_LOOKUP(graph, x, value, ...)                                                                             \
    __extension__({                                                                                                    \
        const tfx_value x##_value = (value);                                                                           \
        const tfx_value_bounds x##_bounds = tfx_graph_bounds(graph, x##_value);                                        \
        int64_t *x##_entry = tfx_graph_entries(graph, x##_value);                                                      \
        for (int64_t x = x##_bounds.min; x##_entry && (x) <= x##_bounds.max; (x) += x##_bounds.spacing)                \
            *x##_entry++ = (__VA_ARGS__);                                                                              \
        tfx_graph_lookup(graph, x##_value);                                                                            \
    })

#endif
