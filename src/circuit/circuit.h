/*
 * A circuit as its author wrote it: a list of small truth tables, each of earlier wires. Wires are numbered in the
 * order in which they were added, so one pass in that order evaluates them all.
 */
#ifndef TFX_CIRCUIT_CIRCUIT_H
#define TFX_CIRCUIT_CIRCUIT_H

#include "base/memory.h"
#include "circuit/truth.h"

#include <stdlib.h>
#include <string.h>

/* TFHEX_WIRE_FALSE and TFHEX_WIRE_TRUE come first. */
enum { TFX_CONSTANT_WIRES = 2 };

/* What drives a wire: a function of `count` earlier wires. A constant has none, and an input bit's cell is all zero. */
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

/* All inputs, or all outputs: the values, and the wires of one value after another. */
typedef struct tfx_side {
    TFX_ARRAY(tfx_bus) ports;
    TFX_ARRAY(tfhex_wire) pins;
} tfx_side;

typedef struct tfx_warning {
    char text[TFX_MESSAGE_SIZE];
} tfx_warning;

struct tfhex_circuit {
    TFX_ARRAY(tfx_cell) cells; /* one for each wire */
    tfx_side inputs, outputs;

    /* What only a netlist's reader fills in. */
    TFX_ARRAY(tfx_warning) warnings;
    uint64_t *initial_state; /* a bit for each latch, or null if there is none; the last value of each side is then the
                                state */
    tfhex_wire clock;        /* the input bit that clocks the latches, or TFHEX_WIRE_FALSE */
};

/* Gives a gate's table and its number of operands, and leaves `in` zero. It fails if `gate` is no tfhex_gate. */
tfhex_status tfx_gate_cell(tfx_cell *cell, tfhex_gate gate);

#endif
