/* Runs the passes of technology mapping in order. mapping.h explains them. */
#include "circuit/mapping/mapping.h"

/* The logic has only AND and XOR gates, so a cover exists if the set has a form for each of the two. */
static tfhex_status check_set(tfx_forms *forms, const tfhex_params *params) {
    tfx_form of_and, of_xor;
    TRY(tfx_form_find(&of_and, forms, truth_variable(0) & truth_variable(1), 2));
    TRY(tfx_form_find(&of_xor, forms, truth_variable(0) ^ truth_variable(1), 2));
    REQUIRE(of_and.entries && of_xor.entries, TFHEX_ERROR_NOISE,
            "%s cannot look up the sum of two bits; use a set with a greater weight budget", params->name);
    return TFHEX_OK;
}

static tfhex_status find_options(tfx_mapping *mapping, const tfx_graph *graph, const tfhex_params *params) {
    tfx_forms forms = {.graph = graph, .space = mapping->space};
    tfx_cuts cuts = {0};
    mapping->terms = bit_term((uint32_t)mapping->logic.nodes.count);
    tfhex_status status = check_set(&forms, params);
    if (status == TFHEX_OK)
        status = tfx_find_cuts(&cuts, &mapping->logic, &forms);
    if (status == TFHEX_OK)
        status = tfx_list_options(mapping, &cuts);
    forms_free(&forms);
    free(cuts.at);
    return status;
}

tfhex_status tfx_map_circuit(tfx_mapping *mapping, const tfx_graph *graph, const tfhex_params *params,
                             const tfhex_circuit *circuit, double level_cost) {
    mapping->space = (int64_t)tfhex_params_space(params);
    mapping->output_bits = circuit->outputs.pins.count;
    TRY(tfx_logic_from(&mapping->logic, circuit));
    TRY(find_options(mapping, graph, params));
    return tfx_choose_cover(mapping, level_cost);
}

void tfx_mapping_free(tfx_mapping *mapping) {
    logic_free(&mapping->logic);
    FREE_ALL(mapping->recipes.at, mapping->options.at, mapping->first, mapping->best, mapping->uses);
}
