/*
 * Technology mapping: covering a circuit's logic with lookups, as an FPGA's tools cover it with LUTs. One bootstrap for
 * each gate would be correct. But a lookup can compute a whole cone of gates (forms.h), and XOR can be had for nothing,
 * so a good cover takes several times fewer bootstraps, in several times fewer levels.
 *
 * With p the message space, a node of the logic whose value is v can be held in two ways, its two terms:
 *
 *     its bit      a row that holds v, and is no noisier than a lookup's result
 *     its parity   a sum of rows that holds p v modulo 2 p, so that adding two parities gives their XOR
 *
 * A recipe is a way to make terms from earlier terms, its leaves. An option is a recipe as one term would use it.
 * Several terms may use one recipe, each with a table of its own, and then they have its blind rotation in common. A
 * cover is a choice of one option for each term that the outputs need. The passes are:
 *
 *     logic.c     reduces the circuit to AND and XOR gates
 *     cuts.c      finds, for each gate, a few cones that take one lookup
 *     options.c   turns the cuts and the XOR gates into recipes and options
 *     cover.c     chooses among the options
 *     emit.c      writes the cover as a graph
 *
 * Each pass takes time and memory in proportion to the gates. The graph checks the range and the noise of every lookup
 * for itself, so a wrong estimate of either in these passes gives an error, and never a wrong bit.
 */
#ifndef TFX_CIRCUIT_MAPPING_H
#define TFX_CIRCUIT_MAPPING_H

#include "circuit/mapping/forms.h"
#include "circuit/mapping/logic.h"

/* Terms are numbered so that each comes after all that it can be made from. */
static inline uint32_t bit_term(uint32_t node) { return 2 * node; }

static inline uint32_t parity_term(uint32_t node) { return 2 * node + 1; }

/* What a recipe makes, and how. */
typedef enum tfx_method {
    TFX_SUM_LOOKUP,    /* bits, by a blind rotation of a weighted sum of bits */
    TFX_PARITY_LOOKUP, /* a bit, by a blind rotation of the XOR of two parities */
    TFX_COPY,          /* a bit that is a constant, or another bit or its negation */
    TFX_PARITY_SUM,    /* a parity, as the XOR of two */
    TFX_SCALE          /* a parity, from the node's own bit */
} tfx_method;

static inline bool takes_bootstrap(tfx_method method) { return method <= TFX_PARITY_LOOKUP; }

typedef struct tfx_recipe {
    tfx_method method;
    uint32_t count, leaves[TFX_VARIABLES]; /* terms */
    tfx_form form;                         /* with a method that has no form, only its `functions` counts, and is 1 */
} tfx_recipe;

typedef struct tfx_option {
    uint32_t recipe;
    uint16_t table; /* of the recipe's form, if it has one */
} tfx_option;

/* What the passes hand on to each other. It starts zeroed. */
typedef struct tfx_mapping {
    tfx_logic logic;
    int64_t space; /* the message space */
    size_t output_bits;
    uint32_t terms; /* two for each node */
    TFX_ARRAY(tfx_recipe) recipes;
    TFX_ARRAY(tfx_option) options;
    size_t *first;    /* term t has the options from first[t] up to first[t + 1]; an input's bit has none */
    tfx_option *best; /* the option that the cover takes for each term */
    uint32_t *uses;   /* how many outputs and recipes of the cover read each term; 0 if it is not needed */
} tfx_mapping;

/* A cut of a node, its root, is a set of earlier nodes, its leaves, whose values settle the root's. */
typedef struct tfx_cut {
    tfx_truth truth;                       /* the root as a function of the leaves */
    uint32_t count, leaves[TFX_VARIABLES]; /* nodes, in rising order */
    uint32_t root;
    tfx_form form; /* of `truth` */
} tfx_cut;

typedef TFX_ARRAY(tfx_cut) tfx_cuts;

/* Appends, for each live gate in order, at least one and at most a few cuts that have forms. */
tfhex_status tfx_find_cuts(tfx_cuts *cuts, const tfx_logic *logic, tfx_forms *forms);

/* Fills in `recipes`, `options` and `first`, from `logic`, `terms` and the cuts that tfx_find_cuts gave. */
tfhex_status tfx_list_options(tfx_mapping *mapping, const tfx_cuts *cuts);

/* Fills in `best` and `uses`, aiming at the least bootstraps + `level_cost` * levels. */
tfhex_status tfx_choose_cover(tfx_mapping *mapping, double level_cost);

/*
 * Runs the passes up to the choice of a cover. `mapping` is to be freed even if this fails. `graph` is only asked for
 * its budgets, and `level_cost` is the fixed time of a level, in bootstraps of every instance.
 */
tfhex_status tfx_map_circuit(tfx_mapping *mapping, const tfx_graph *graph, const tfhex_params *params,
                             const tfhex_circuit *circuit, double level_cost);

/* Adds the cover to a graph once. `in` has a clean value for each input bit, and `out` gets one for each output bit. */
tfhex_status tfx_emit_cover(tfx_value *out, tfx_graph *graph, const tfx_mapping *mapping, const tfx_value *in);

void tfx_mapping_free(tfx_mapping *mapping);

#endif
