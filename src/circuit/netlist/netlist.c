/* Defining a netlist's signals, and placing them in a circuit. */
#include "circuit/netlist/netlist.h"

#include <stdarg.h>
#include <stdio.h>

/* How messages name a signal. */
typedef struct label {
    char text[96];
} label;

static label label_of(const tfx_netlist *netlist, uint32_t signal) {
    const tfx_word name = netlist->signals.at[signal].name;
    label made;
    if (name.text)
        (void)snprintf(made.text, sizeof made.text, "wire %.*s", SHOWN(name));
    else
        (void)snprintf(made.text, sizeof made.text, "wire %" PRIu32, signal);
    return made;
}

tfhex_status tfx_netlist_define(tfx_netlist *netlist, uint32_t signal, tfx_word name, tfx_cell cell) {
    tfx_signal *own = &netlist->signals.at[signal];
    REQUIRE_AT(name.line, own->progress == TFX_UNDRIVEN, TFHEX_ERROR_DAMAGED,
               "%s is driven twice, here and on line %" PRIu32, label_of(netlist, signal).text, own->name.line);
    *own = (tfx_signal){cell, name, .progress = TFX_DEFINED};
    return TFHEX_OK;
}

void tfx_netlist_set_wire(tfx_netlist *netlist, uint32_t signal, tfhex_wire wire) {
    tfx_signal *own = &netlist->signals.at[signal];
    *own = (tfx_signal){.name = own->name, .wire = wire, .progress = TFX_PLACED};
}

/* Puts a signal that `line` reads on the stack, unless it is placed. */
static tfhex_status visit(tfx_netlist *netlist, uint32_t signal, uint32_t line) {
    tfx_signal *own = &netlist->signals.at[signal];
    REQUIRE_AT(line, own->progress != TFX_UNDRIVEN, TFHEX_ERROR_DAMAGED,
               "%s is undriven: it is neither an input nor the output of a gate", label_of(netlist, signal).text);
    REQUIRE_AT(line, own->progress != TFX_OPEN, TFHEX_ERROR_DAMAGED,
               "%s is in a loop: it depends on itself within one clock cycle", label_of(netlist, signal).text);
    REQUIRE_AT(line, own->progress != TFX_CLOCK, TFHEX_ERROR_FOREIGN,
               "%s is the latches' clock, which has no one value in a cycle; let only latches read it",
               label_of(netlist, signal).text);
    if (own->progress == TFX_PLACED)
        return TFHEX_OK;
    own->progress = TFX_OPEN;
    return APPEND(netlist->stack, signal);
}

/* A depth-first search on the heap, for a chain of gates may be a million long. */
tfhex_status tfx_netlist_place(tfx_netlist *netlist, tfhex_wire *wire, uint32_t signal, uint32_t line) {
    tfx_signal *signals = netlist->signals.at;
    TRY(visit(netlist, signal, line));
    while (netlist->stack.count) {
        tfx_signal *last = &signals[netlist->stack.at[netlist->stack.count - 1]];
        tfhex_wire in[TFX_VARIABLES];
        uint32_t ready = 0;
        for (; ready < last->cell.count && signals[last->cell.in[ready]].progress == TFX_PLACED; ready++) {
            const tfx_signal *input = &signals[last->cell.in[ready]];
            in[ready] = input->wire;
            last->undefined |= input->undefined && truth_depends(last->cell.table, ready);
        }
        if (ready < last->cell.count) {
            TRY(visit(netlist, last->cell.in[ready], last->name.line));
            continue;
        }
        TRY_AT(last->name.line, tfhex_circuit_add_table(netlist->circuit, &last->wire, last->cell.table, in, ready));
        last->progress = TFX_PLACED;
        netlist->stack.count--;
    }
    *wire = signals[signal].wire;
    return TFHEX_OK;
}

tfhex_status tfx_netlist_warn(tfx_netlist *netlist, uint32_t line, const char *format, ...) {
    tfx_warning warning;
    const size_t used = (size_t)snprintf(warning.text, sizeof warning.text, "line %" PRIu32 ": ", line);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(warning.text + used, sizeof warning.text - used, format, arguments);
    va_end(arguments);
    return APPEND(netlist->circuit->warnings, warning);
}
