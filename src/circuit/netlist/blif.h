/* A model of BLIF, as its text has it. blif.c reads one, and blif_model.c makes a circuit of it. */
#ifndef TFX_CIRCUIT_BLIF_H
#define TFX_CIRCUIT_BLIF_H

#include "circuit/netlist/netlist.h"

typedef TFX_ARRAY(tfx_word) tfx_names;

typedef struct tfx_cover {
    tfx_truth table;
    tfx_words names; /* those of its `count` inputs, and then of its output */
    tfx_word output;
    uint32_t count;
} tfx_cover;

typedef struct tfx_model {
    tfx_names inputs, outputs;
    TFX_ARRAY(tfx_cover) covers;
} tfx_model;

tfhex_status tfx_link_model(tfx_netlist *netlist, const tfx_model *model);

#endif
