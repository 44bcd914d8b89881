/* Random graphs against the clear. Most cases run on the oracle, and those of engines.c on each engine. */
#ifndef TESTS_GRAPHS_H
#define TESTS_GRAPHS_H

#include "backend/integers/integers.h"

/* A value of a graph, and what it should hold. */
typedef struct twin {
    tfhex_value value;
    tfhex_type type;
    size_t length;
    clear values;     /* `length` for each instance in turn. Untyped rows are kept as i64. */
    int64_t min, max; /* of untyped rows */
    int64_t weight;   /* their noise, in units of a lookup's */
    bool shared;      /* an input that is given once, for all instances */
    bool used;        /* by a later node */
} twin;

enum { MOST_TWINS = 1000 };

/* A graph with its inputs, and with the results that they must give. It lasts until the test ends. */
typedef struct sample {
    tfhex_graph *graph;
    size_t instances;
    twin twins[MOST_TWINS], *inputs[MOST_TWINS], *outputs[MOST_TWINS];
    size_t count, input_count, output_count;
} sample;

static inline bool is_rows(tfhex_type type) { return type.encoding == TFHEX_UNTYPED; }

/* ---- twins.c: each records a node, and works it out in the clear by the words of graph.h ---- */

sample *sample_new(size_t instances);

/* `values` has `length` for each instance, or only `length`. */
twin *twin_input(sample *s, clear values, size_t length);
twin *twin_input_rows(sample *s, int64_t min, int64_t max, size_t length);
twin *twin_constant(sample *s, clear values);
void twin_output(sample *s, twin *x);

/* `b` and `c` are null where they are not taken. A further result is the twin after the one that is returned. */
twin *twin_apply(sample *s, tfhex_operation operation, twin *a, twin *b);
twin *twin_overflowing(sample *s, tfhex_operation operation, twin *a, twin *b);
twin *twin_select(sample *s, twin *condition, twin *if_true, twin *if_false);
twin *twin_cast(sample *s, twin *in, tfhex_type type);
twin *twin_reduce(sample *s, tfhex_reduction reduction, twin *in, size_t segment, tfhex_type type);
twin *twin_gate(sample *s, tfhex_gate gate, twin *a, twin *b, twin *c);

/* It has two inputs and two outputs, of up to 64 bits. */
twin *twin_circuit(sample *s, const tfhex_circuit *circuit, twin *a, twin *b);

twin *twin_lookup(sample *s, twin *in, const int64_t *entries, size_t count);
twin *twin_linear(sample *s, size_t length, const tfhex_graph_term *terms, size_t count);
twin *twin_slice(sample *s, twin *in, size_t first, size_t length);
twin *twin_gather(sample *s, twin *in, const size_t *places, size_t count);
twin *twin_scatter(sample *s, twin *in, twin *updates, const size_t *places, size_t count);
twin *twin_concatenate(sample *s, twin *const *parts, size_t count);
twin *twin_broadcast(sample *s, twin *in, size_t length);

/* ---- random.c ---- */

/* How large a random graph may be. */
typedef struct extent {
    size_t steps;   /* each adds a node, and any operands that it lacks */
    size_t digits;  /* of a type */
    size_t longest; /* of an input */
} extent;

/* A graph of this many steps has every kind of node. */
enum { STEPS = 23 };

/* A graph that the set of `us` can compute. */
sample *random_sample(extent most, size_t instances);

/* Six transfers in three waves, beside the greatest of eight bids. */
sample *ledger_sample(tfhex_type type, size_t instances);

/* ---- running.c ---- */

/* Replaces the graph by what its file reads back as. */
void save_and_load(sample *s);

/* A sample's program, and batches for a run. They last until the test ends. */
typedef struct trial {
    const sample *sample;
    tfhex_program *program;
    tfhex_batch **inputs, **outputs;
} trial;

/* Compiles for the `expected` number of instances, and presents the inputs in forms that a run takes. */
trial trial_new(const sample *s, size_t expected);

tfhex_status trial_run(trial t);

/* Fails unless each output has the right type, values and bounds. */
void trial_check(trial t);

/* All three. */
void check_sample(const sample *s, size_t expected);

#define GRAPH_CASES(X)                                                                                                 \
    X(random_graphs)                                                                                                   \
    X(long_chains_of_sums)                                                                                             \
    X(wide_types_and_long_vectors)                                                                                     \
    X(graphs_in_other_sets)                                                                                            \
    X(a_program_runs_again_in_place)                                                                                   \
    X(a_program_costs_what_it_says) X(graphs_under_caps) X(graphs_compiled_under_caps) X(graphs_on_several_devices)

GRAPH_CASES(DECLARE) DECLARE(graphs_with_real_bootstraps)

#endif
