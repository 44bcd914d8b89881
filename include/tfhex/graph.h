/*
 * Whole programs: record a computation once, compile it once, and run it on any number of instances. Compiling puts
 * all independent work into the same levels of lookups, whatever its kind and width.
 *
 *     tfhex_graph_new(&graph);
 *     tfhex_graph_input(graph, &balance, u64, 1, "balance");
 *     tfhex_graph_input(graph, &amount, u64, 1, "amount");
 *     tfhex_graph_apply(graph, &enough, TFHEX_GREATER_EQUAL, balance, amount);
 *     tfhex_graph_apply(graph, &rest, TFHEX_SUBTRACT, balance, amount);
 *     tfhex_graph_select(graph, &balance, enough, rest, balance);
 *     tfhex_graph_output(graph, balance, "balance");
 *     tfhex_graph_compile(&program, context, graph, 1);
 *     tfhex_program_run(stream, &out, 1, program, (const tfhex_batch *[]){balances, amounts}, 2);
 *
 * A graph is public, and belongs to no key, set or device. Each of its values is a vector: a type, and a *length*,
 * which is the number of its *elements* in one instance. An element is an integer, some wires, or, if the type is
 * TFHEX_UNTYPED, a single row in the set's message space. Unless a call says otherwise it works element by element, and
 * its operands have one length, but that an operand of length 1 serves all.
 *
 * A call that records takes the graph, and then `out`, which gets the new value. Arrays and strings are copied. It
 * returns TFHEX_OK, or leaves the graph and `out` as they were, with the reason in tfhex_last_error:
 *
 * - TFHEX_ERROR_ARGUMENT for a null pointer, a value that the graph lacks, or a wrong type, length or index;
 * - TFHEX_ERROR_LIMIT past one of the limits below;
 * - TFHEX_ERROR_MEMORY if the host has no room.
 *
 * Threads may read and compile one graph at once, while none records in it.
 */
#ifndef TFHEX_GRAPH_H
#define TFHEX_GRAPH_H

#include "circuit.h"
#include "files.h"
#include "integer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Graphs and their values ---- */

/** A recorded computation. */
typedef struct tfhex_graph tfhex_graph;

/** A vector in one graph. Values are numbered from 1 as they are recorded, and messages call value n "node n". */
typedef uint32_t tfhex_value;

/** Stands for an operand that a call does not take. */
#define TFHEX_NO_VALUE 0U

/** The most values in a graph, and the most outputs. */
#define TFHEX_GRAPH_MAX_VALUES 1048576

/** The most elements in all the values of a graph together, and in all its outputs. */
#define TFHEX_GRAPH_MAX_ELEMENTS 16777216

/** The longest name of an input or an output, in bytes. */
#define TFHEX_GRAPH_MAX_NAME 255

/** Gives `graph` a new, empty one, for tfhex_graph_free. Returns TFHEX_OK. */
TFHEX_API tfhex_status tfhex_graph_new(tfhex_graph **graph);

/** Frees `graph`, which may be null. Programs that were compiled from it keep working. */
TFHEX_API void tfhex_graph_free(tfhex_graph *graph);

/**
 * Adds an input, after those that there are. A run takes digits without carries that are no noisier than the result of
 * a lookup, as fresh encryptions and the results of every integer call, gate and program are.
 *
 * - `type`: integers or wires. Integer operations take up to TFHEX_INTEGER_MAX_BITS.
 * - `length`: from 1 on.
 * - `name`: a string that no other input has, or null or "" for none.
 */
TFHEX_API tfhex_status tfhex_graph_input(tfhex_graph *graph, tfhex_value *out, tfhex_type type, size_t length,
                                         const char *name);

/**
 * tfhex_graph_input for untyped rows.
 *
 * - `min`, `max`: the range within which a run's rows must lie. Neither passes 2^30 in magnitude.
 */
TFHEX_API tfhex_status tfhex_graph_input_rows(tfhex_graph *graph, tfhex_value *out, int64_t min, int64_t max,
                                              size_t length, const char *name);

/**
 * Adds public values, which may stand for any operand. Operations fold them, and take fewer lookups.
 *
 * - `type`: integers or wires. A constant row is a term of tfhex_graph_linear.
 * - `words`, `count`: at least one value, as integer.h lays them out, and the number of words in all of them.
 *
 * Returns TFHEX_ERROR_RANGE if a value lies outside `type`.
 */
TFHEX_API tfhex_status tfhex_graph_constant(tfhex_graph *graph, tfhex_value *out, tfhex_type type,
                                            const uint64_t *words, size_t count);

/**
 * Makes `value` an output, after those that there are. What no output depends on is never computed.
 *
 * - `name`: a string that no other output has, or null or "" for none.
 */
TFHEX_API tfhex_status tfhex_graph_output(tfhex_graph *graph, tfhex_value value, const char *name);

/** What a graph knows of a value. */
typedef struct tfhex_value_info {
    tfhex_type type;
    size_t length;
    /** That of the input or output, or "". It lives as long as the graph. */
    const char *name;
    /** The range of an input of untyped rows, and otherwise 0. */
    int64_t min, max;
} tfhex_value_info;

/** Fills in `info` for a value of `graph`. Returns TFHEX_ERROR_ARGUMENT if it has no such value. */
TFHEX_API tfhex_status tfhex_graph_describe(tfhex_value_info *info, const tfhex_graph *graph, tfhex_value value);

/** Returns the number of inputs that `graph` has, or 0 if it is null. */
TFHEX_API size_t tfhex_graph_inputs(const tfhex_graph *graph);

/** tfhex_graph_describe for input number `index`, from 0. */
TFHEX_API tfhex_status tfhex_graph_describe_input(tfhex_value_info *info, const tfhex_graph *graph, size_t index);

/** Returns the number of outputs that `graph` has, or 0 if it is null. */
TFHEX_API size_t tfhex_graph_outputs(const tfhex_graph *graph);

/** tfhex_graph_describe for output number `index`, from 0. */
TFHEX_API tfhex_status tfhex_graph_describe_output(tfhex_value_info *info, const tfhex_graph *graph, size_t index);

/* ---- Integers ---- */

/**
 * Records tfhex_integer_apply, with its rules for types. A quotient and a remainder of the same operands share their
 * work, as any equal parts of a graph do.
 *
 * - `operation`: any tfhex_operation.
 * - `a`, `b`: the left and the right operand. Either may be a constant. `b` is TFHEX_NO_VALUE if the operation takes
 *   one operand.
 */
TFHEX_API tfhex_status tfhex_graph_apply(tfhex_graph *graph, tfhex_value *out, tfhex_operation operation, tfhex_value a,
                                         tfhex_value b);

/** Records tfhex_integer_overflowing. `overflow` gets a second value, of one wire. The rest is as above. */
TFHEX_API tfhex_status tfhex_graph_overflowing(tfhex_graph *graph, tfhex_value *out, tfhex_value *overflow,
                                               tfhex_operation operation, tfhex_value a, tfhex_value b);

/**
 * Records tfhex_integer_select.
 *
 * - `condition`: of one wire, as a comparison gives it.
 * - `if_true`, `if_false`: integers or wires of one type.
 */
TFHEX_API tfhex_status tfhex_graph_select(tfhex_graph *graph, tfhex_value *out, tfhex_value condition,
                                          tfhex_value if_true, tfhex_value if_false);

/**
 * Records tfhex_integer_cast of `in` to `type`. Either type may also be untyped. A row then becomes the integer that it
 * holds, wrapped to `type`, and an integer becomes one row that holds its value, so it may have 16 bits at most.
 */
TFHEX_API tfhex_status tfhex_graph_cast(tfhex_graph *graph, tfhex_value *out, tfhex_value in, tfhex_type type);

/** What tfhex_graph_reduce makes of a segment. */
typedef enum tfhex_reduction {
    /** These three have the type of the operand. A sum wraps. */
    TFHEX_REDUCE_SUM = 0,
    TFHEX_REDUCE_MIN = 1,
    TFHEX_REDUCE_MAX = 2,
    /** The place within the segment, from 0, of its first least element, or of its first greatest. */
    TFHEX_REDUCE_ARGMIN = 3,
    TFHEX_REDUCE_ARGMAX = 4,
    /** One wire, which says whether any element is not zero, or whether all are not. */
    TFHEX_REDUCE_ANY = 5,
    TFHEX_REDUCE_ALL = 6,
    /** The number of elements that are not zero. */
    TFHEX_REDUCE_COUNT = 7
} tfhex_reduction;

/**
 * Reduces each run of `segment` consecutive elements to one.
 *
 * - `in`: integers or wires.
 * - `segment`: it divides the length of `in`. 0 stands for that length.
 * - `type`: that of a place or a count. The other reductions ignore it.
 *
 * Returns TFHEX_ERROR_RANGE if `type` cannot hold every place or count.
 */
TFHEX_API tfhex_status tfhex_graph_reduce(tfhex_graph *graph, tfhex_value *out, tfhex_reduction reduction,
                                          tfhex_value in, size_t segment, tfhex_type type);

/* ---- Gates and circuits ---- */

/**
 * Records a gate on each wire.
 *
 * - `a`, `b`, `c`: wires of one type, and TFHEX_NO_VALUE for the operands that `gate` does not take.
 */
TFHEX_API tfhex_status tfhex_graph_gate(tfhex_graph *graph, tfhex_value *out, tfhex_gate gate, tfhex_value a,
                                        tfhex_value b, tfhex_value c);

/**
 * Records a circuit, which runs once for each element. A netlist with latches is one clock cycle.
 *
 * - `outputs`, `output_count`: gets a value of wires for each of the circuit's outputs. It may overlap `inputs`.
 * - `circuit`: one with at least one output. It is copied.
 * - `inputs`, `input_count`: a value for each of the circuit's inputs, of wires with that input's width.
 */
TFHEX_API tfhex_status tfhex_graph_circuit(tfhex_graph *graph, tfhex_value *outputs, size_t output_count,
                                           const tfhex_circuit *circuit, const tfhex_value *inputs, size_t input_count);

/* ---- Untyped rows ---- */

/**
 * Records the lookup f(x) = `values[x]` of each row.
 *
 * - `in`: untyped rows. Compiling refuses them if their range passes the table or the set's message space.
 * - `values`, `count`: at least one entry. None passes 2^30 in magnitude.
 */
TFHEX_API tfhex_status tfhex_graph_lookup(tfhex_graph *graph, tfhex_value *out, tfhex_value in, const int64_t *values,
                                          size_t count);

/** One term of a linear map: row `row` of the result gains `weight` times row `source` of `value`. */
typedef struct tfhex_graph_term {
    size_t row;
    /** It does not pass 2^30 in magnitude. */
    int64_t weight;
    /** Untyped rows. TFHEX_NO_VALUE makes the term the constant `weight`. */
    tfhex_value value;
    size_t source;
} tfhex_graph_term;

/**
 * Records a sparse linear map, which takes no lookup.
 *
 * - `length`: how many rows `out` has. Each is the sum of the terms that name it, or zero.
 * - `terms`, `count`: in any order.
 */
TFHEX_API tfhex_status tfhex_graph_linear(tfhex_graph *graph, tfhex_value *out, size_t length,
                                          const tfhex_graph_term *terms, size_t count);

/* ---- Moving elements. These take any type, and cost nothing in a run. Places are public, and count from 0. ---- */

/** Takes `length` elements of `in`, from place `first` on. */
TFHEX_API tfhex_status tfhex_graph_slice(tfhex_graph *graph, tfhex_value *out, tfhex_value in, size_t first,
                                         size_t length);

/** Makes `count` elements, of which element i is element `places[i]` of `in`. Places may repeat. */
TFHEX_API tfhex_status tfhex_graph_gather(tfhex_graph *graph, tfhex_value *out, tfhex_value in, const size_t *places,
                                          size_t count);

/**
 * Makes a copy of `in` in which element `places[i]` is element i of `updates`. Where a place repeats, the last counts.
 *
 * - `updates`: of the type of `in`, with `count` elements, or one for all.
 */
TFHEX_API tfhex_status tfhex_graph_scatter(tfhex_graph *graph, tfhex_value *out, tfhex_value in, tfhex_value updates,
                                           const size_t *places, size_t count);

/** Joins `count` values of one type end to end. `parts` has at least one. */
TFHEX_API tfhex_status tfhex_graph_concatenate(tfhex_graph *graph, tfhex_value *out, const tfhex_value *parts,
                                               size_t count);

/** Repeats all of `in` until there are `length` elements, which is a multiple of its own length. */
TFHEX_API tfhex_status tfhex_graph_broadcast(tfhex_graph *graph, tfhex_value *out, tfhex_value in, size_t length);

/* ---- Compiling ---- */

/**
 * Compiles a graph into a program, which circuit.h's calls run, describe and free. A run takes a batch for each input
 * and each output, in order. An input's batch holds `length` elements for each instance, or `length` that serve all,
 * and has the input's type or none. An output's gets `length` for each instance, with digits as an input takes them.
 *
 * - `program`: gets a new program, for tfhex_program_free.
 * - `context`: the key and the devices that it will run on.
 * - `graph`: one with at least one output. It is not kept.
 * - `instances`: how many a run is expected to have, where 0 counts as 1. Few call for a low depth, and many for few
 *   bootstraps. The program runs on any number.
 *
 * Returns TFHEX_OK, or one of these, with a message that names the node:
 *
 * - TFHEX_ERROR_RANGE or TFHEX_ERROR_NOISE: a lookup could be wrong in the context's set.
 * - TFHEX_ERROR_ARGUMENT: the set's digits do not make up a type.
 * - TFHEX_ERROR_LIMIT: an operation, or the whole, is too large to plan. docs/programs.md has the limits.
 */
TFHEX_API tfhex_status tfhex_graph_compile(tfhex_program **program, const tfhex_context *context,
                                           const tfhex_graph *graph, size_t instances);

/* ---- Files. docs/format.md describes the bytes, and files.h the failures. ---- */

/** The most bytes that a graph's nodes, constants, places and names may take in a file. */
#define TFHEX_GRAPH_MAX_BYTES 268435456

/**
 * Writes `graph` to `sink`, with its circuits. Returns TFHEX_ERROR_LIMIT, and writes nothing, if it is over
 * TFHEX_GRAPH_MAX_BYTES.
 */
TFHEX_API tfhex_status tfhex_graph_write(tfhex_sink *sink, const tfhex_graph *graph);

/**
 * Reads the next object of `source`, which may come from anyone, and checks each node as recording does.
 *
 * - `graph`: gets a new graph, for tfhex_graph_free. Its values have the numbers that they had, and more may be added.
 *
 * Returns what any read does, and TFHEX_ERROR_LIMIT also past one of this header's limits.
 */
TFHEX_API tfhex_status tfhex_graph_read(tfhex_graph **graph, tfhex_source *source);

#ifdef __cplusplus
}
#endif

#endif
