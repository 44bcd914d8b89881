/* From BLIF's names to signals. Each model has names of its own, and a name may be used before it is driven. */
#include "circuit/netlist/blif/blif.h"

tfhex_status tfx_blif_check_size(size_t count, uint32_t line) {
    REQUIRE_AT(line, count <= TFHEX_CIRCUIT_MAX_WIRES, TFHEX_ERROR_LIMIT,
               "the circuit is over the limit of %d wires; split it", TFHEX_CIRCUIT_MAX_WIRES);
    return TFHEX_OK;
}

/* The pool numbers lists of words. Here a list is the scope and then the name's bytes, padded with zeros. */
tfhex_status tfx_blif_find_name(tfx_blif *blif, uint32_t *number, uint32_t scope, tfx_word name) {
    const size_t count = 2 + name.length / sizeof(int64_t);
    TRY(RESERVE(blif->spelling, count));
    blif->spelling.at[0] = scope;
    blif->spelling.at[count - 1] = 0;
    memcpy(blif->spelling.at + 1, name.text, name.length);
    TRY(tfx_pool_add(number, &blif->spellings, blif->spelling.at, count));
    return *number < blif->names.count ? TFHEX_OK : APPEND(blif->names, (tfx_blif_name){.index = TFX_BLIF_NONE});
}

tfhex_status tfx_blif_new_signal(tfx_blif *blif, uint32_t *signal, tfx_word name) {
    *signal = (uint32_t)blif->netlist->signals.count;
    TRY(tfx_blif_check_size(*signal / 2, name.line)); /* each wire may be an idle copy of one undriven signal */
    return APPEND(blif->netlist->signals, (tfx_signal){.name = name});
}

tfhex_status tfx_blif_find_signal(tfx_blif *blif, uint32_t *signal, tfx_blif_name **entry, tfx_word name) {
    uint32_t number = 0;
    TRY(tfx_blif_find_name(blif, &number, (uint32_t)blif->models.count - 1, name));
    tfx_blif_name *own = &blif->names.at[number];
    if (own->index == TFX_BLIF_NONE)
        TRY(tfx_blif_new_signal(blif, &own->index, name));
    *signal = own->index;
    if (entry)
        *entry = own;
    return TFHEX_OK;
}

tfhex_status tfx_blif_define(tfx_blif *blif, uint32_t signal, tfx_word name, tfx_cell cell) {
    TRY(tfx_blif_check_size(++blif->models.at[blif->models.count - 1].wires, name.line));
    return tfx_netlist_define(blif->netlist, signal, name, cell);
}
