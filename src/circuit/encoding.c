/* Decoding goes through the public calls that build a circuit, so it refuses whatever they do. */
#include "circuit/encoding.h"

#include "base/integers.h"

enum { INPUT, TABLE, OUTPUT };

static tfhex_status put(tfx_words *words, uint64_t tag, size_t count, const tfhex_wire *wires) {
    TRY(APPEND(*words, tag));
    TRY(APPEND(*words, count));
    for (size_t i = 0; wires && i < count; i++)
        TRY(APPEND(*words, wires[i]));
    return TFHEX_OK;
}

tfhex_status tfx_circuit_encode(tfx_words *words, const tfhex_circuit *circuit) {
    const tfx_side *in = &circuit->inputs, *out = &circuit->outputs;
    for (size_t wire = TFX_CONSTANT_WIRES, port = 0; wire < circuit->cells.count;) {
        if (port < in->ports.count && in->pins.at[in->ports.at[port].first] == wire) {
            TRY(put(words, INPUT, in->ports.at[port].bits, NULL));
            wire += in->ports.at[port++].bits;
        } else {
            const tfx_cell *cell = &circuit->cells.at[wire++];
            TRY(put(words, TABLE, cell->count, cell->in));
            TRY(APPEND(*words, cell->table));
        }
    }
    for (size_t port = 0; port < out->ports.count; port++)
        TRY(put(words, OUTPUT, out->ports.at[port].bits, out->pins.at + out->ports.at[port].first));
    return TFHEX_OK;
}

/* The words of the statement that begins with these two. */
static size_t statement_length(const uint64_t *words) {
    return 2 + (words[0] == INPUT ? 0 : words[1]) + (words[0] == TABLE);
}

typedef TFX_ARRAY(tfhex_wire) wire_list;

static tfhex_status replay(tfhex_circuit *circuit, wire_list *wires, const uint64_t *words, size_t count) {
    while (count) {
        REQUIRE(count >= 2 && words[0] <= OUTPUT && words[1] <= TFHEX_TYPE_MAX_BITS, TFHEX_ERROR_ARGUMENT,
                "a circuit has a malformed statement");
        const size_t tag = words[0], size = words[1], listed = tag == INPUT ? 0 : size;
        const size_t length = statement_length(words);
        REQUIRE(length <= count, TFHEX_ERROR_ARGUMENT, "a circuit's last statement is cut short");
        TRY(RESERVE(*wires, size + 1));
        for (size_t i = 0; i < listed; i++)
            wires->at[i] = (tfhex_wire)smaller(words[2 + i], UINT32_MAX);
        TRY(tag == INPUT   ? tfhex_circuit_add_input(circuit, wires->at, size, NULL)
            : tag == TABLE ? tfhex_circuit_add_table(circuit, wires->at, words[length - 1], wires->at, size)
                           : tfhex_circuit_add_output(circuit, wires->at, size, NULL));
        words += length;
        count -= length;
    }
    return TFHEX_OK;
}

tfhex_status tfx_circuit_decode(tfhex_circuit **circuit, const uint64_t *words, size_t count) {
    wire_list wires = {0};
    TRY(tfhex_circuit_new(circuit));
    const tfhex_status status = replay(*circuit, &wires, words, count);
    free(wires.at);
    if (status != TFHEX_OK) {
        tfhex_circuit_free(*circuit);
        *circuit = NULL;
    }
    return status;
}

tfx_circuit_size tfx_circuit_measure(const uint64_t *words, size_t count) {
    tfx_circuit_size size = {.wires = TFX_CONSTANT_WIRES};
    for (size_t at = 0; at + 1 < count && words[at + 1] <= TFHEX_TYPE_MAX_BITS; at += statement_length(words + at)) {
        size.wires += words[at] == INPUT ? words[at + 1] : (size_t)(words[at] == TABLE);
        size.pins += words[at] == TABLE ? 0 : words[at + 1];
        size.ports += words[at] != TABLE;
    }
    return size;
}

tfhex_status tfx_gate_circuit(tfhex_circuit **circuit, tfhex_gate gate) {
    tfx_cell cell;
    TRY(tfx_gate_cell(&cell, gate));
    uint64_t words[3 * TFX_VARIABLES + 6], *next = words;
    for (size_t i = 0; i < cell.count; i++) {
        *next++ = INPUT;
        *next++ = 1;
    }
    *next++ = TABLE;
    *next++ = cell.count;
    for (size_t i = 0; i < cell.count; i++)
        *next++ = TFX_CONSTANT_WIRES + i;
    *next++ = cell.table;
    *next++ = OUTPUT;
    *next++ = 1;
    *next++ = TFX_CONSTANT_WIRES + cell.count;
    return tfx_circuit_decode(circuit, words, (size_t)(next - words));
}
