/*
 * Lowers gates and circuits. A circuit is mapped to lookups once (circuit/mapping), and that cover is written once for
 * each element. A gate is a circuit of one gate, written once for each wire. A cover takes clean bits.
 */
#include "graph/lower.h"

static tfhex_status write_gate(tfx_lowering *job, const tfx_mapping *mapping, size_t i) {
    const tfx_typed_node *node = current_node(job);
    const tfx_number out = *result_number(job, 0, i) = number_new(&job->builder.on, node->type.bits);
    for (size_t bit = 0; bit < out.count; bit++) {
        tfx_value in[TFX_VARIABLES];
        for (size_t j = 0; j < node->operand_count; j++)
            in[j] = tfx_clean(&job->builder.on, digit_of(operand_number(job, j, i), bit));
        TRY(tfx_emit_cover(&out.digits[bit], job->rows, mapping, in));
    }
    return tfx_graph_status(job->rows);
}

static tfhex_status write_circuit(tfx_lowering *job, const tfx_mapping *mapping, size_t i) {
    const tfx_side *inputs = &current_node(job)->circuit->inputs, *outputs = &current_node(job)->circuit->outputs;
    tfx_value *in = tfx_graph_array(job->rows, inputs->pins.count),
              *out = tfx_graph_array(job->rows, outputs->pins.count);
    TRY(tfx_graph_status(job->rows));
    for (size_t j = 0; j < inputs->ports.count; j++)
        for (size_t bit = 0; bit < inputs->ports.at[j].bits; bit++)
            in[inputs->ports.at[j].first + bit] = tfx_clean(&job->builder.on, digit_of(operand_number(job, j, i), bit));
    for (size_t j = 0; j < outputs->ports.count; j++)
        *result_number(job, j, i) = (tfx_number){out + outputs->ports.at[j].first, outputs->ports.at[j].bits};
    return tfx_emit_cover(out, job->rows, mapping, in);
}

/* `mapping` is made when the first element needs it, unless it has been already. */
static tfhex_status write_elements(tfx_lowering *job, tfx_mapping *mapping, double level_cost) {
    const tfx_typed_node *node = current_node(job);
    for (size_t i = 0; i < node->length; i++) {
        TRY(look_ahead(job, i));
        if (!is_live(job->elements, job->value, i))
            continue;
        if (!mapping->uses)
            TRY(tfx_map_circuit(mapping, job->rows, job->params, node->circuit, level_cost));
        TRY(tfx_graph_spend(job->rows, mapping->terms));
        TRY(node->kind == TFX_NODE_GATE ? write_gate(job, mapping, i) : write_circuit(job, mapping, i));
    }
    return TFHEX_OK;
}

tfhex_status tfx_lower_wires(tfx_lowering *job) {
    const tfx_typed_node *node = current_node(job);
    if (node->kind == TFX_NODE_GATE)
        return write_elements(job, &job->gates[node->code], 0);
    tfx_mapping mapping = {0};
    const tfhex_status status = write_elements(job, &mapping, job->level_cost / (double)node->length);
    tfx_mapping_free(&mapping);
    return status;
}
