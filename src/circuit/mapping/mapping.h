/*
 * Technology mapping, as for an FPGA, with a blind rotation as the cell.
 *
 * Each node of the logic has two terms. Its bit is a row that holds 0 or 1. Its parity is a sum of rows that is the
 * node's value times the message space, modulo twice that, so XOR costs nothing there. A recipe is a way to make terms
 * from earlier ones, its leaves. cuts.c and options.c list each term's options, cover.c chooses among them, and emit.c
 * writes the chosen ones as a graph.
 */
#ifndef TFX_CIRCUIT_MAPPING_H
#define TFX_CIRCUIT_MAPPING_H

#include "circuit/mapping/forms.h"
#include "circuit/mapping/logic.h"

static inline uint32_t bit_term(uint32_t node) { return 2 * node; }

static inline uint32_t parity_term(uint32_t node) { return 2 * node + 1; }

typedef enum tfx_method {
    TFX_SUM_LOOKUP,    /* bits, by a blind rotation of a weighted sum of bits */
    TFX_PARITY_LOOKUP, /* a bit, by a blind rotation of the XOR of two parities */
    TFX_COPY,          /* a bit that is a constant, or another bit or its negation */
    TFX_PARITY_SUM,    /* a parity, as the XOR of two */
    TFX_SCALE          /* a parity, from the node's own bit */
} tfx_method;

static inline bool takes_rotation(tfx_method method) { return method <= TFX_PARITY_LOOKUP; }

typedef struct tfx_recipe {
    tfx_method method;
    uint32_t count, leaves[TFX_VARIABLES];
    tfx_form form;
} tfx_recipe;

typedef struct tfx_option {
    uint32_t recipe;
    uint16_t table; /* of the recipe's form, if it has one */
} tfx_option;

typedef struct tfx_mapping {
    tfx_logic logic;
    uint32_t terms;
    TFX_ARRAY(tfx_recipe) recipes;
    TFX_ARRAY(tfx_option) options;
    size_t *first;    /* a term's options end where those of the next begin; the bit of an input has none */
    tfx_option *best; /* of each term */
    uint32_t *uses;   /* of each term, by outputs and by the recipes of needed terms */
} tfx_mapping;

/* A node as a function of others, whose bits are the leaves. */
typedef struct tfx_cut {
    tfx_truth truth;
    uint32_t count, leaves[TFX_VARIABLES]; /* nodes, in rising order */
    uint32_t root;
    tfx_form form;
} tfx_cut;

typedef TFX_ARRAY(tfx_cut) tfx_cuts;

/* Lists a few good cuts that have forms for each live gate, in the order of the gates. */
tfhex_status tfx_find_cuts(tfx_cuts *cuts, const tfx_logic *logic, tfx_forms *forms);

/* Fills in the recipes and the options. */
tfhex_status tfx_list_options(tfx_mapping *mapping, const tfx_cuts *cuts);

/* Fills in `best` and `uses`, so as to take the least time if a level takes as long as `level_cost` bootstraps. */
tfhex_status tfx_choose_cover(tfx_mapping *mapping, double level_cost);

tfhex_status tfx_emit_cover(tfx_graph *graph, const tfx_mapping *mapping, const tfhex_circuit *circuit, int64_t space);

/* All of that, into an empty graph. Operand and result i are the circuit's input and output value i. */
tfhex_status tfx_map_circuit(tfx_graph *graph, const tfhex_params *params, const tfhex_circuit *circuit,
                             double level_cost);

#endif
