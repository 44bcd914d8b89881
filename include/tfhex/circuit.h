/*
 * Gates and circuits on encrypted bits. docs/circuits.md has the netlist formats, costs and an example.
 *
 * A circuit is public: it is read from a netlist, or built gate by gate. Compiling it for a context gives a program,
 * which runs on the encrypted inputs of any number of instances at once:
 *
 *     tfhex_circuit_load(&circuit, "adder.blif");
 *     tfhex_program_new(&program, context, circuit, instances);
 *     tfhex_program_run(stream, &sum, 1, program, (const tfhex_batch *[]){a, b}, 2);
 *
 * A bit is a TFHEX_LWE row in the set's message space, with a range within 0 to 1, and no noisier than the result of a
 * lookup. Fresh encryptions of wires are bits, and so are all results here and the integers' truth values.
 *
 * Any call that returns a status may also fail with TFHEX_ERROR_ARGUMENT, for a null pointer that is not allowed below,
 * or with TFHEX_ERROR_MEMORY. tfhex_last_error then has the reason. A call that fails leaves a circuit as it was, and
 * sets a new object's pointer to null. Calls that return no status take a null circuit or program as an empty one.
 */
#ifndef TFHEX_CIRCUIT_H
#define TFHEX_CIRCUIT_H

#include "server.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Gates ---- */

/** A Boolean gate. It takes two operands, unless it says otherwise. */
typedef enum tfhex_gate {
    /** It takes one operand. */
    TFHEX_GATE_NOT = 0,
    TFHEX_GATE_AND = 1,
    TFHEX_GATE_OR = 2,
    TFHEX_GATE_XOR = 3,
    TFHEX_GATE_NAND = 4,
    TFHEX_GATE_NOR = 5,
    TFHEX_GATE_XNOR = 6,
    /** It takes three operands, and gives a ? b : c. */
    TFHEX_GATE_MUX = 7
} tfhex_gate;

/**
 * Queues a gate on each row of some batches. NOT takes no bootstrap, MUX one or two a row, and the others one. For more
 * than a few gates, a circuit is much cheaper.
 *
 * - `stream`: where the work is queued.
 * - `out`: gets a bit for each row, and may be an operand. It takes the type of the first operand that is TFHEX_WIRES
 *   and has as many rows, or else none.
 * - `gate`: the function.
 * - `a`, `b`, `c`: batches of bits, and null for the operands that the gate does not take. They have equal numbers of
 *   rows, but that one with a single row serves all.
 *
 * Returns TFHEX_OK, or TFHEX_ERROR_RANGE or TFHEX_ERROR_NOISE if a row is not a bit.
 */
TFHEX_API tfhex_status tfhex_gate_apply(tfhex_stream *stream, tfhex_batch *out, tfhex_gate gate, const tfhex_batch *a,
                                        const tfhex_batch *b, const tfhex_batch *c);

/* ---- Reading a circuit ---- */

/**
 * A netlist of gates, from input values to output values. A value is a list of bits, the least significant first. A
 * circuit is in the clear, and belongs to no key or device.
 */
typedef struct tfhex_circuit tfhex_circuit;

/**
 * The most wires in a circuit, and the most bits in all its outputs. Each input bit, gate, latch and table is one wire.
 * A netlist's table of over six inputs takes about one for every five 0s and 1s in its rows. An instance of another
 * model takes one, and one for each of that model's signals.
 */
#define TFHEX_CIRCUIT_MAX_WIRES 2097152

/** The longest netlist, in bytes. */
#define TFHEX_NETLIST_MAX_BYTES 67108864

/**
 * Reads a netlist in BLIF, Bristol Fashion or the older Bristol format, which are told apart by their content. What it
 * had to assume is then in tfhex_circuit_warning, which a caller should show.
 *
 * - `circuit`: gets a new circuit, for tfhex_circuit_free.
 * - `text`, `length`: the netlist's bytes, in UTF-8 or UTF-16. They need no terminator, and are not kept.
 *
 * Returns TFHEX_OK, or one of these, with a message that names the line:
 *
 * - TFHEX_ERROR_DAMAGED: a faulty statement, a loop, or a wire with no driver or with two.
 * - TFHEX_ERROR_TRUNCATED: the netlist is cut short.
 * - TFHEX_ERROR_FOREIGN: another format, a cell whose logic is not in the file, or latches without one common clock.
 * - TFHEX_ERROR_LIMIT: it is over one of the limits above, or a value is over TFHEX_TYPE_MAX_BITS.
 */
TFHEX_API tfhex_status tfhex_circuit_parse(tfhex_circuit **circuit, const char *text, size_t length);

/**
 * Reads a netlist from a file or a pipe.
 *
 * - `circuit`: gets a new circuit, for tfhex_circuit_free.
 * - `path`: the file. The message of a failure begins with it.
 *
 * Returns what tfhex_circuit_parse does, or TFHEX_ERROR_FILE if the file cannot be read.
 */
TFHEX_API tfhex_status tfhex_circuit_load(tfhex_circuit **circuit, const char *path);

/**
 * Returns warning number `index`, from 0, about the netlist that `circuit` was read from, or "" past the last. A
 * warning is one line of text that begins with a line number, and lives as long as `circuit`. It says what had to be
 * assumed: that undefined bits are 0, for example, or that a file without .end is whole.
 */
TFHEX_API const char *tfhex_circuit_warning(const tfhex_circuit *circuit, size_t index);

/** Frees `circuit`, which may be null. Programs that were compiled from it keep working. */
TFHEX_API void tfhex_circuit_free(tfhex_circuit *circuit);

/* ---- Building a circuit ---- */

/** Gives `circuit` a new one with no values and no gates, for tfhex_circuit_free. Returns TFHEX_OK. */
TFHEX_API tfhex_status tfhex_circuit_new(tfhex_circuit **circuit);

/** A bit in one circuit: an input bit, the result of a gate or a table, or one of the two constants. */
typedef uint32_t tfhex_wire;

#define TFHEX_WIRE_FALSE 0U
#define TFHEX_WIRE_TRUE 1U

/**
 * Adds an input value, after those that there are.
 *
 * - `circuit`: any that has no latches.
 * - `wires`: gets the value's `bits` wires, the least significant first.
 * - `bits`: from 1 to TFHEX_TYPE_MAX_BITS.
 * - `name`: a string, which is copied, or null.
 *
 * Returns TFHEX_OK, or TFHEX_ERROR_LIMIT past TFHEX_CIRCUIT_MAX_WIRES.
 */
TFHEX_API tfhex_status tfhex_circuit_add_input(tfhex_circuit *circuit, tfhex_wire *wires, size_t bits,
                                               const char *name);

/**
 * Adds a gate to `circuit`.
 *
 * - `out`: gets the wire of its result. It may point into `in`.
 * - `gate`: the function.
 * - `in`, `count`: wires of this circuit, as many as the gate takes. One may be given twice.
 *
 * Returns TFHEX_OK, or TFHEX_ERROR_LIMIT past TFHEX_CIRCUIT_MAX_WIRES.
 */
TFHEX_API tfhex_status tfhex_circuit_add_gate(tfhex_circuit *circuit, tfhex_wire *out, tfhex_gate gate,
                                              const tfhex_wire *in, size_t count);

/** The most wires that tfhex_circuit_add_table takes. A netlist's tables may be wider. */
#define TFHEX_CIRCUIT_MAX_TABLE_INPUTS 6

/**
 * Adds any function of up to six wires to `circuit`.
 *
 * - `out`: gets the wire of its result. It may point into `in`.
 * - `table`: its truth table. The result is bit `in[0] + 2 in[1] + 4 in[2] + ...`, and higher bits are ignored.
 * - `in`, `count`: wires of this circuit. `in` may be null if `count` is 0.
 *
 * Returns TFHEX_OK, or TFHEX_ERROR_LIMIT past TFHEX_CIRCUIT_MAX_WIRES.
 */
TFHEX_API tfhex_status tfhex_circuit_add_table(tfhex_circuit *circuit, tfhex_wire *out, uint64_t table,
                                               const tfhex_wire *in, size_t count);

/**
 * Adds an output value, after those that there are.
 *
 * - `circuit`: any that has no latches.
 * - `wires`: `bits` wires of this circuit, the least significant first. Inputs, constants and repeats are allowed.
 * - `bits`: from 1 to TFHEX_TYPE_MAX_BITS.
 * - `name`: a string, which is copied, or null.
 *
 * Returns TFHEX_OK, or TFHEX_ERROR_LIMIT if the outputs would have over TFHEX_CIRCUIT_MAX_WIRES bits.
 */
TFHEX_API tfhex_status tfhex_circuit_add_output(tfhex_circuit *circuit, const tfhex_wire *wires, size_t bits,
                                                const char *name);

/* ---- A circuit's values ---- */

/** Returns the number of input values that `circuit` has. */
TFHEX_API size_t tfhex_circuit_inputs(const tfhex_circuit *circuit);

/** Returns the width of input value `index`, from 0, or 0 past the last. */
TFHEX_API uint32_t tfhex_circuit_input_bits(const tfhex_circuit *circuit, size_t index);

/** Returns the name of input value `index`, or "" if it has none or is past the last. It lives as long as `circuit`. */
TFHEX_API const char *tfhex_circuit_input_name(const tfhex_circuit *circuit, size_t index);

/** Returns the number of output values that `circuit` has. */
TFHEX_API size_t tfhex_circuit_outputs(const tfhex_circuit *circuit);

/** Returns the width of output value `index`, from 0, or 0 past the last. */
TFHEX_API uint32_t tfhex_circuit_output_bits(const tfhex_circuit *circuit, size_t index);

/** Returns the name of output value `index`, or "" if it has none or is past the last. It lives as long as `circuit`.
 */
TFHEX_API const char *tfhex_circuit_output_name(const tfhex_circuit *circuit, size_t index);

/**
 * Returns the initial value of the state, or null if `circuit` has no latches.
 *
 * A netlist with latches becomes the circuit of one clock cycle. Its last input value is the state, with a bit for each
 * latch, and its last output value is the next state. The other outputs are those before the clock's edge. Bit 0 is
 * the first model's first latch, and the latches of its instances follow all of its own.
 *
 * The initial value has (bits + 63) / 64 words, the least significant first, and lives as long as `circuit`. A latch
 * that the netlist gives no value starts at 0, with a warning. To carry the state from run to run, make one batch both
 * the last input and the last output:
 *
 * ```c
 * const uint32_t bits = tfhex_circuit_input_bits(circuit, tfhex_circuit_inputs(circuit) - 1);
 * tfhex_integer_trivial(stream, state, (tfhex_type){TFHEX_WIRES, bits}, tfhex_circuit_initial_state(circuit),
 *                       (bits + 63) / 64);
 * for (size_t cycle = 0; cycle < cycles; cycle++)
 *     tfhex_program_run(stream, (tfhex_batch *[]){y, state}, 2, program, (const tfhex_batch *[]){x, state}, 2);
 * ```
 */
TFHEX_API const uint64_t *tfhex_circuit_initial_state(const tfhex_circuit *circuit);

/**
 * Returns the index of the input value that is the latches' clock, or SIZE_MAX if none is. It keeps its place among the
 * inputs, but nothing depends on it, so any bit will do there, such as a trivial 0.
 */
TFHEX_API size_t tfhex_circuit_clock(const tfhex_circuit *circuit);

/**
 * Evaluates one instance of `circuit` in the clear. Each array holds its values in order, and a value takes
 * (bits + 63) / 64 words, the least significant first.
 *
 * - `outputs`, `output_count`: gets the output values. The count is of words, and must be exact.
 * - `inputs`, `input_count`: the input values, counted likewise. The two arrays may overlap.
 *
 * Returns TFHEX_OK, or TFHEX_ERROR_RANGE if an input does not fit its width.
 */
TFHEX_API tfhex_status tfhex_circuit_evaluate(uint64_t *outputs, size_t output_count, const tfhex_circuit *circuit,
                                              const uint64_t *inputs, size_t input_count);

/* ---- Programs ---- */

/** A circuit or a graph, compiled into levels of lookups for one context. It never changes, and outlives its source. */
typedef struct tfhex_program tfhex_program;

/**
 * Compiles a circuit. That takes about 10 microseconds for each gate, so keep a program that will run again.
 *
 * - `program`: gets a new program, for tfhex_program_free.
 * - `context`: the key and the device that it will run on.
 * - `circuit`: one with at least one output. It is not kept.
 * - `instances`: how many a run is expected to have, where 0 counts as 1. Few call for a low depth, and many for few
 *   bootstraps. The program runs on any number.
 *
 * Returns TFHEX_OK, or TFHEX_ERROR_NOISE if the key's set cannot look up the sum of two bits.
 */
TFHEX_API tfhex_status tfhex_program_new(tfhex_program **program, const tfhex_context *context,
                                         const tfhex_circuit *circuit, size_t instances);

/** Frees `program`, which may be null. */
TFHEX_API void tfhex_program_free(tfhex_program *program);

/** Returns the number of bootstraps that `program` takes for each instance. */
TFHEX_API size_t tfhex_program_bootstraps(const tfhex_program *program);

/** Returns the number of levels in `program`, each of which is one batch of bootstraps for all instances. */
TFHEX_API size_t tfhex_program_depth(const tfhex_program *program);

/**
 * Returns the most bytes that a run of `program` on that many `instances` adds to tfhex_context_memory, on a new stream
 * and into empty batches.
 */
TFHEX_API size_t tfhex_program_memory(const tfhex_program *program, size_t instances);

/**
 * Queues a run of a program. What follows holds for a circuit's; tfhex_graph_compile has the batches of a graph's.
 *
 * - `stream`: where the work is queued. It belongs to the program's context.
 * - `outputs`, `output_count`: a batch for each of the circuit's output values, in order. Each gets a value for each
 *   instance, of the type TFHEX_WIRES with that value's width. They are distinct, and may be inputs.
 * - `program`: what to run.
 * - `inputs`, `input_count`: a batch of bits for each of the circuit's input values, in order. Each holds a value for
 *   each instance, or one for all. Its type is TFHEX_WIRES with that value's width, or none.
 *
 * Returns TFHEX_OK, or TFHEX_ERROR_RANGE or TFHEX_ERROR_NOISE if a row of an input is not a bit.
 */
TFHEX_API tfhex_status tfhex_program_run(tfhex_stream *stream, tfhex_batch *const *outputs, size_t output_count,
                                         const tfhex_program *program, const tfhex_batch *const *inputs,
                                         size_t input_count);

#ifdef __cplusplus
}
#endif

#endif
