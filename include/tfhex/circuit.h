/*
 * Gates and circuits on encrypted bits. docs/circuits.md has the netlist formats, costs and an example.
 *
 * A bit is a TFHEX_LWE row in the set's message space, with a range within 0 to 1, and no noisier than the result of a
 * lookup. Fresh encryptions of wires are bits, and so are all results here and the integers' truth values.
 */
#ifndef TFHEX_CIRCUIT_H
#define TFHEX_CIRCUIT_H

#include "server.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Gates ---- */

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
 * Applies a gate row by row. Operands that it does not take are null, and one with a single row serves all. The result
 * has the type of the first operand that is TFHEX_WIRES and has as many rows, or else none.
 */
TFHEX_API tfhex_status tfhex_gate_apply(tfhex_stream *stream, tfhex_batch *out, tfhex_gate gate, const tfhex_batch *a,
                                        const tfhex_batch *b, const tfhex_batch *c);

/* ---- Circuits ---- */

/** A netlist of gates, from input values to output values. It is in the clear, and belongs to no key or device. */
typedef struct tfhex_circuit tfhex_circuit;

/** The most wires in a circuit, and the most bits in all its outputs. Each input bit, gate and table is one wire. */
#define TFHEX_CIRCUIT_MAX_WIRES 2097152

/** The longest netlist, in bytes. */
#define TFHEX_NETLIST_MAX_BYTES 67108864

/**
 * Reads `length` bytes of Bristol Fashion or combinational BLIF, which are told apart by their content. A fault in
 * them gives TFHEX_ERROR_DAMAGED, TRUNCATED, FOREIGN or LIMIT, and a message with its line.
 */
TFHEX_API tfhex_status tfhex_circuit_parse(tfhex_circuit **circuit, const char *text, size_t length);

/** The same from a file or a pipe. Messages about its contents begin with `path`. */
TFHEX_API tfhex_status tfhex_circuit_load(tfhex_circuit **circuit, const char *path);

/** Makes an empty circuit, to add to. */
TFHEX_API tfhex_status tfhex_circuit_new(tfhex_circuit **circuit);

TFHEX_API void tfhex_circuit_free(tfhex_circuit *circuit);

/** A bit in one circuit. Every circuit has the two constants. */
typedef uint32_t tfhex_wire;

#define TFHEX_WIRE_FALSE 0U
#define TFHEX_WIRE_TRUE 1U

/** Adds an input value, and gives its `bits` wires, the least significant first. `name` may be null. */
TFHEX_API tfhex_status tfhex_circuit_add_input(tfhex_circuit *circuit, tfhex_wire *wires, size_t bits,
                                               const char *name);

/** Adds a gate on `count` wires, which is as many as the gate takes. */
TFHEX_API tfhex_status tfhex_circuit_add_gate(tfhex_circuit *circuit, tfhex_wire *out, tfhex_gate gate,
                                              const tfhex_wire *in, size_t count);

#define TFHEX_CIRCUIT_MAX_TABLE_INPUTS 6

/** Adds any function of up to six wires. Its result is bit `in[0] + 2 in[1] + 4 in[2] + ...` of `table`. */
TFHEX_API tfhex_status tfhex_circuit_add_table(tfhex_circuit *circuit, tfhex_wire *out, uint64_t table,
                                               const tfhex_wire *in, size_t count);

/** Adds an output value of `bits` wires, the least significant first. `name` may be null. */
TFHEX_API tfhex_status tfhex_circuit_add_output(tfhex_circuit *circuit, const tfhex_wire *wires, size_t bits,
                                                const char *name);

/** The number of input values. */
TFHEX_API size_t tfhex_circuit_inputs(const tfhex_circuit *circuit);

/** The width of an input value, or 0 past the last. */
TFHEX_API uint32_t tfhex_circuit_input_bits(const tfhex_circuit *circuit, size_t index);

/** Its name, or "" if it has none. That lives as long as `circuit`. */
TFHEX_API const char *tfhex_circuit_input_name(const tfhex_circuit *circuit, size_t index);

/** These three say the same of the output values. */
TFHEX_API size_t tfhex_circuit_outputs(const tfhex_circuit *circuit);

TFHEX_API uint32_t tfhex_circuit_output_bits(const tfhex_circuit *circuit, size_t index);

TFHEX_API const char *tfhex_circuit_output_name(const tfhex_circuit *circuit, size_t index);

/**
 * Evaluates one instance in the clear. Each array holds its values in order. A value takes (bits + 63) / 64 words, the
 * least significant first, and the counts are of words.
 */
TFHEX_API tfhex_status tfhex_circuit_evaluate(uint64_t *outputs, size_t output_count, const tfhex_circuit *circuit,
                                              const uint64_t *inputs, size_t input_count);

/* ---- Programs ---- */

/** A circuit, compiled into levels of lookups for one context. It never changes, and outlives its circuit. */
typedef struct tfhex_program tfhex_program;

/** Compiles a circuit, trading depth against bootstraps to suit that many `instances`. It runs on any number. */
TFHEX_API tfhex_status tfhex_program_new(tfhex_program **program, const tfhex_context *context,
                                         const tfhex_circuit *circuit, size_t instances);

TFHEX_API void tfhex_program_free(tfhex_program *program);

/** The bootstraps that each instance takes. */
TFHEX_API size_t tfhex_program_bootstraps(const tfhex_program *program);

/** The number of levels, each of which is one batch of bootstraps for all instances. */
TFHEX_API size_t tfhex_program_depth(const tfhex_program *program);

/** The most that a run of that many instances, on a new stream and into empty batches, adds to tfhex_context_memory. */
TFHEX_API size_t tfhex_program_memory(const tfhex_program *program, size_t instances);

/**
 * Runs a program, with one batch for each input value and one for each output value, in the circuit's order.
 *
 * An input holds a value for each instance, or one for all. Its type is TFHEX_WIRES of that value's width, or none.
 * Each output gets a value for each instance, and such a type. Outputs are distinct, and may be inputs.
 */
TFHEX_API tfhex_status tfhex_program_run(tfhex_stream *stream, tfhex_batch *const *outputs, size_t output_count,
                                         const tfhex_program *program, const tfhex_batch *const *inputs,
                                         size_t input_count);

#ifdef __cplusplus
}
#endif

#endif
