/* A circuit as its author wrote it. Wires are numbered in the order in which they were added. */
#ifndef TFX_CIRCUIT_CIRCUIT_H
#define TFX_CIRCUIT_CIRCUIT_H

#include "base/memory.h"
#include "circuit/truth.h"

#include <stdlib.h>
#include <string.h>

enum { TFX_CONSTANT_WIRES = 2 };

/* A function of earlier wires. The constants are tables of none, and so are input bits until a port names them. */
typedef struct tfx_cell {
    tfx_truth table;
    uint32_t count;
    tfhex_wire in[TFX_VARIABLES];
} tfx_cell;

/* An input or output value. Its wires are pins[first] and those that follow. */
typedef struct tfx_bus {
    char *name; /* or null */
    uint32_t first, bits;
} tfx_bus;

typedef struct tfx_side {
    TFX_ARRAY(tfx_bus) ports;
    TFX_ARRAY(tfhex_wire) pins;
} tfx_side;

struct tfhex_circuit {
    TFX_ARRAY(tfx_cell) cells; /* one for each wire */
    tfx_side inputs, outputs;
};

/* Gives a gate's table and its number of operands. */
tfhex_status tfx_gate_cell(tfx_cell *cell, tfhex_gate gate);

#endif
