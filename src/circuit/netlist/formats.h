/* The readers of the netlist formats. Each fills an empty netlist, and its circuit, from a string of decoded text. */
#ifndef TFX_CIRCUIT_NETLIST_FORMATS_H
#define TFX_CIRCUIT_NETLIST_FORMATS_H

#include "circuit/netlist/netlist.h"

/* Bristol Fashion, or the older Bristol format. */
tfhex_status tfx_read_bristol(tfx_netlist *netlist, const char *text);

/* BLIF, with its hierarchy flattened and its latches made into the circuit's state. */
tfhex_status tfx_read_blif(tfx_netlist *netlist, const char *text);

#endif
