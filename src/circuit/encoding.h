/*
 * A circuit as a list of words, which is how a graph records one. The words are the calls that would build it again, in
 * order, each a tag and its arguments:
 *
 *     0  bits                          tfhex_circuit_add_input
 *     1  count  wire ...  table        tfhex_circuit_add_table
 *     2  bits   wire ...               tfhex_circuit_add_output
 *
 * Names, warnings and the latches' initial state are left out, since no result depends on them.
 */
#ifndef TFX_CIRCUIT_ENCODING_H
#define TFX_CIRCUIT_ENCODING_H

#include "circuit/circuit.h"

typedef TFX_ARRAY(uint64_t) tfx_words;

/* Appends the circuit to `words`, which are the caller's to free even if this fails. */
tfhex_status tfx_circuit_encode(tfx_words *words, const tfhex_circuit *circuit);

/* Builds a new circuit from words that may be anything. */
tfhex_status tfx_circuit_decode(tfhex_circuit **circuit, const uint64_t *words, size_t count);

/* No less than tfx_circuit_decode would build. */
typedef struct tfx_circuit_size {
    size_t wires, pins, ports;
} tfx_circuit_size;

/* Takes the same words, and no memory. */
tfx_circuit_size tfx_circuit_measure(const uint64_t *words, size_t count);

/* Builds a new circuit of that one gate, with an input of one bit for each operand. */
tfhex_status tfx_gate_circuit(tfhex_circuit **circuit, tfhex_gate gate);

#endif
