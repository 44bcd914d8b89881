/* What the netlist formats share: signals that are defined in any order, and become wires of a circuit. */
#ifndef TFX_CIRCUIT_NETLIST_H
#define TFX_CIRCUIT_NETLIST_H

#include "circuit/circuit.h"
#include "circuit/netlist/words.h"

typedef enum tfx_progress { TFX_UNDRIVEN, TFX_DEFINED, TFX_OPEN, TFX_PLACED } tfx_progress;

typedef struct tfx_signal {
    tfx_cell cell; /* its inputs are signals */
    tfx_word name; /* where it is driven; a signal without text goes by its number */
    tfx_progress progress;
    tfhex_wire wire; /* once it is placed */
} tfx_signal;

typedef struct tfx_netlist {
    tfhex_circuit *circuit;
    TFX_ARRAY(tfx_signal) signals;
    TFX_ARRAY(uint32_t) path;    /* the open signals, each an input of the one before */
    TFX_ARRAY(tfhex_wire) wires; /* of the value at hand */
} tfx_netlist;

/* These two fail if the signal has a driver already. */
tfhex_status tfx_netlist_define(tfx_netlist *netlist, uint32_t signal, tfx_word name, tfx_cell cell);
tfhex_status tfx_netlist_input(tfx_netlist *netlist, uint32_t signal, tfx_word name, tfhex_wire wire);

/* Adds a signal to the circuit, after all that it depends on. `line` is where it is needed. */
tfhex_status tfx_netlist_place(tfx_netlist *netlist, tfhex_wire *wire, uint32_t signal, uint32_t line);

tfhex_status tfx_read_bristol(tfx_netlist *netlist, tfx_words *words);
tfhex_status tfx_read_blif(tfx_netlist *netlist, tfx_words *words);

#endif
