#include "circuit/netlist/netlist.h"

#include <stdio.h>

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
    *own = (tfx_signal){cell, name, TFX_DEFINED, 0};
    return TFHEX_OK;
}

tfhex_status tfx_netlist_input(tfx_netlist *netlist, uint32_t signal, tfx_word name, tfhex_wire wire) {
    TRY(tfx_netlist_define(netlist, signal, name, (tfx_cell){0}));
    netlist->signals.at[signal].progress = TFX_PLACED;
    netlist->signals.at[signal].wire = wire;
    return TFHEX_OK;
}

static tfhex_status visit(tfx_netlist *netlist, uint32_t signal, uint32_t line) {
    tfx_signal *own = &netlist->signals.at[signal];
    REQUIRE_AT(line, own->progress != TFX_UNDRIVEN, TFHEX_ERROR_DAMAGED,
               "%s is undriven: it is neither an input nor the output of a gate", label_of(netlist, signal).text);
    REQUIRE_AT(line, own->progress != TFX_OPEN, TFHEX_ERROR_DAMAGED,
               "%s is in a loop: it depends on itself, and a circuit must be combinational",
               label_of(netlist, signal).text);
    if (own->progress == TFX_PLACED)
        return TFHEX_OK;
    own->progress = TFX_OPEN;
    return APPEND(netlist->path, signal);
}

/* A depth-first search on the heap, for a chain of gates may be a million long. */
tfhex_status tfx_netlist_place(tfx_netlist *netlist, tfhex_wire *wire, uint32_t signal, uint32_t line) {
    tfx_signal *signals = netlist->signals.at;
    TRY(visit(netlist, signal, line));
    while (netlist->path.count) {
        tfx_signal *last = &signals[netlist->path.at[netlist->path.count - 1]];
        tfhex_wire in[TFX_VARIABLES];
        uint32_t ready = 0;
        for (; ready < last->cell.count && signals[last->cell.in[ready]].progress == TFX_PLACED; ready++)
            in[ready] = signals[last->cell.in[ready]].wire;
        if (ready < last->cell.count) {
            TRY(visit(netlist, last->cell.in[ready], last->name.line));
            continue;
        }
        const tfhex_status status = tfhex_circuit_add_table(netlist->circuit, &last->wire, last->cell.table, in, ready);
        REQUIRE_AT(last->name.line, status == TFHEX_OK, status, "%s", tfhex_last_error());
        last->progress = TFX_PLACED;
        netlist->path.count--;
    }
    *wire = signals[signal].wire;
    return TFHEX_OK;
}
