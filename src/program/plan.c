/* A plan's life, and its ports. */
#include "program/graph.h"

#include "params/noise.h"

#include <stdlib.h>

tfhex_status tfx_plan_new(tfx_plan **plan, const tfhex_params *params) {
    tfx_plan *made = NULL;
    *plan = NULL;
    TRY(ALLOCATE(made, 1));
    made->params = *params;
    made->space = (int64_t)tfhex_params_space(params);
    made->lookup_variance = tfx_bootstrap_variance(params);
    made->stage_variance = tfx_lookup_variance(params, 0);
    (void)plan_constant(made, 0); /* the first value is TFX_ZERO */
    const tfhex_status status = made->status;
    if (status == TFHEX_OK)
        *plan = made;
    else
        tfx_plan_free(made);
    return status;
}

void tfx_plan_free(tfx_plan *plan) {
    if (!plan)
        return;
    for (size_t i = 0; i < plan->arrays.count; i++)
        free(plan->arrays.at[i]);
    FREE_ALL((void *)plan->arrays.at, plan->atoms.at, plan->facts.at, plan->results.at, plan->inputs.at,
             plan->outputs.at, plan->list.at, plan->entries.at, plan->composed.at);
    tfx_pool_free(&plan->values);
    tfx_pool_free(&plan->tables);
    tfx_pool_free(&plan->lookups);
    free(plan);
}

tfhex_status tfx_plan_status(const tfx_plan *plan) { return plan->status; }

bool tfx_plan_note(tfx_plan *plan, tfhex_status status) {
    if (plan->status == TFHEX_OK)
        plan->status = status;
    return status == TFHEX_OK;
}

tfx_value *tfx_plan_array(tfx_plan *plan, size_t count) {
    tfx_value *array = NULL;
    if (!plan->status && tfx_plan_note(plan, RESERVE(plan->arrays, plan->arrays.count + 1)) &&
        tfx_plan_note(plan, ALLOCATE(array, count)))
        plan->arrays.at[plan->arrays.count++] = array;
    return array;
}

tfx_value tfx_plan_input(tfx_plan *plan, size_t operand, size_t row, int64_t min, int64_t max, double weight) {
    tfx_port port = {(uint32_t)operand, (uint32_t)row, TFX_ZERO, {min, max, 1, weight, 0}};
    const tfx_atom atom = {.facts = port.facts, .operand = port.batch, .row = port.row};
    const bool added = !plan->status && tfx_plan_note(plan, tfx_plan_add_atom(&port.value, plan, atom)) &&
                       tfx_plan_note(plan, APPEND(plan->inputs, port));
    return added ? port.value : TFX_ZERO;
}

void tfx_plan_output(tfx_plan *plan, size_t result, tfx_value value) {
    const tfx_port port = {.batch = (uint32_t)result, .value = value, .facts = plan->facts.at[value]};
    if (!plan->status)
        plan->status = APPEND(plan->outputs, port);
}
