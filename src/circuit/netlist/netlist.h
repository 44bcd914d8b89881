/*
 * What the netlist formats have in common. A netlist may use a signal before the line that drives it, while a circuit's
 * wires come each after its inputs. So a reader first defines all signals, and then places them in the circuit. That is
 * a topological sort, which also finds the loops and the signals that nothing drives.
 */
#ifndef TFX_CIRCUIT_NETLIST_NETLIST_H
#define TFX_CIRCUIT_NETLIST_NETLIST_H

#include "circuit/circuit.h"
#include "circuit/netlist/words.h"

typedef enum tfx_progress {
    TFX_UNDRIVEN,
    TFX_DEFINED, /* it has a cell */
    TFX_OPEN,    /* the search has reached it, and not yet left it */
    TFX_PLACED,  /* it has a wire */
    TFX_CLOCK    /* it carries the latches' clock, and so has no value */
} tfx_progress;

typedef struct tfx_signal {
    tfx_cell cell;   /* its inputs are signals */
    tfx_word name;   /* with the line that drives it; a signal without text goes by its number */
    tfhex_wire wire; /* once it is placed */
    uint8_t progress;
    bool undefined; /* the netlist leaves its value open, or once it is placed, that of a signal that it depends on */
} tfx_signal;

/* It starts zeroed but for `circuit`, which is empty. */
typedef struct tfx_netlist {
    tfhex_circuit *circuit;
    TFX_ARRAY(tfx_signal) signals;
    TFX_ARRAY(uint32_t) stack;   /* the open signals, each an input of the one before */
    TFX_ARRAY(tfhex_wire) wires; /* room for a reader to gather the wires of one value */
} tfx_netlist;

/* Drives a signal by a cell. It fails if the signal has a driver already. */
tfhex_status tfx_netlist_define(tfx_netlist *netlist, uint32_t signal, tfx_word name, tfx_cell cell);

/* Puts a wire that the circuit has, such as an input bit, in the place of a signal's cell. */
void tfx_netlist_set_wire(tfx_netlist *netlist, uint32_t signal, tfhex_wire wire);

/* Gives a signal's wire, having added it to the circuit after all that it depends on. `line` is where it is needed. */
tfhex_status tfx_netlist_place(tfx_netlist *netlist, tfhex_wire *wire, uint32_t signal, uint32_t line);

/* Adds a warning about that line to the circuit. A reader gives one for each kind of doubt, however often it arises. */
tfhex_status tfx_netlist_warn(tfx_netlist *netlist, uint32_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
