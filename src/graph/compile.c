/*
 * Compiling is lowering (lower.h) and scheduling (program/schedule.h), with two choices around them.
 *
 * If the set cannot look up a pair of its digits, the graph is lowered again with digits of one bit.
 *
 * Unless the option `carries` decides, the graph is scheduled with trees throughout, with ripples throughout, and with
 * the mixture that carries.h makes of those two. The cheapest on the context's devices is kept. The likelier way is
 * tried first, and the others are left out if they cannot gain much, or would take long to plan.
 */
#include "graph/compile.h"

#include "graph/carries.h"
#include "params/noise.h"

#include <inttypes.h>
#include <stdio.h>

/*
 * A ripple has about one bootstrap in a level. With fewer of them than a wave divided by this, the device is too idle
 * for ripples to beat trees, and they are not even tried.
 */
enum { RIPPLE_SHARE = 32 };

/* A graph that takes this many words to lower, which is about a second's work, is lowered only once if possible. */
enum { MANY_WORDS = 1 << 25 };

/* Estimates leave out some of a level's fixed time, so more levels are taken only to save this part of the cost. */
static const double DOUBT = 0.05;

typedef struct compiler {
    tfx_compilation request;
    const tfhex_params *params;
    tfx_elements elements;
    bool *ripples;       /* of each value */
    tfx_trial trials[2]; /* with trees, and with ripples */
    tfhex_value failed;  /* the node that could not be lowered, if any */
    size_t spent;        /* of the latest lowering */
} compiler;

static bool is_arithmetic(const tfx_typed_node *node) {
    return (node->kind >= TFX_NODE_APPLY && node->kind <= TFX_NODE_REDUCE) || node->kind == TFX_NODE_RECIPE;
}

/* What a row adds to the time of a wide lookup. */
static double row_cost(const tfhex_context *context) {
    const size_t wide = 8 * context_wave(context);
    return context_cost(context, wide) / (double)wide;
}

/* Lowers the graph with one size of digit. It begins `*schedule` if that is null, and otherwise becomes a variant. */
static tfhex_status schedule_digits(tfx_schedule **schedule, compiler *with, const tfx_row_bounds *bounds,
                                    tfx_trial trial, bool in_bits) {
    const tfx_compilation *request = &with->request;
    tfx_lowering job = {.elements = &with->elements,
                        .params = with->params,
                        .bounds = bounds,
                        .ripples = with->ripples,
                        .in_bits = in_bits,
                        .level_cost = request->level_cost,
                        .traces = trial.traces};
    with->failed = TFHEX_NO_VALUE;
    TRY(tfx_graph_new(&job.rows, with->params));
    if (request->names_nodes)
        tfx_graph_limit(job.rows);
    tfhex_status status = tfx_lower(&job);
    with->spent = tfx_graph_spent(job.rows);
    with->failed = status == TFHEX_OK ? TFHEX_NO_VALUE : job.value;
    const size_t values = request->graph->nodes.count;
    if (status == TFHEX_OK && trial.bootstraps) {
        for (size_t value = 0; value <= values; value++)
            trial.bootstraps[value] = trial.traces[value].end;
        status = tfx_count_bootstraps(trial.bootstraps, values + 1, job.rows);
    }
    if (status == TFHEX_OK)
        status = *schedule ? tfx_schedule_add(*schedule, job.rows, request->context, request->instances)
                           : tfx_schedule_new(schedule, job.rows, request->context, request->instances);
    tfx_graph_free(job.rows);
    return status;
}

/*
 * Every operation on integers can be built if a lookup takes two clean digits. If the set's digits are too wide for
 * that, it is enough that a lookup takes two bits.
 */
static tfhex_status schedule_variant(tfx_schedule **schedule, compiler *with, const tfx_row_bounds *bounds,
                                     tfx_trial trial) {
    const tfhex_params *params = with->params;
    const tfhex_status status = schedule_digits(schedule, with, bounds, trial, false);
    if ((status != TFHEX_ERROR_RANGE && status != TFHEX_ERROR_NOISE) || !with->failed)
        return status;
    const tfx_typed_node *node = node_of(with->request.graph, with->failed);
    if (node->circuit || node->type.encoding == TFHEX_UNTYPED)
        return status;
    REQUIRE(tfhex_params_space(params) >= 4, TFHEX_ERROR_RANGE,
            "%s cannot look up two bits at once; integers need a set of 2 bits or more", params->name);
    REQUIRE(tfx_max_weight(params) >= 2, TFHEX_ERROR_NOISE,
            "%s cannot look up the sum of two digits; integers need a set with a weight budget of 2 or more",
            params->name);
    return params->carry_modulus < params->message_modulus ? schedule_digits(schedule, with, bounds, trial, true)
                                                           : status;
}

static bool beats(tfx_figures challenger, tfx_figures best) {
    const double handicap = challenger.levels > best.levels   ? 1 + DOUBT
                            : challenger.levels < best.levels ? 1 / (1 + DOUBT)
                                                              : 1;
    return challenger.cost * handicap <= best.cost;
}

/* Schedules the graph with the carries in `with->ripples`, and keeps that if it is the best so far. */
static tfhex_status try_carries(tfhex_program *program, compiler *with, tfx_trial trial) {
    size_t rows = 0;
    for (size_t i = 0; i < program->input_count; i++)
        rows += program->inputs[i].rows;
    tfx_schedule *made = NULL;
    const tfx_row_bounds *bounds = with->request.bounds;
    tfhex_status status = schedule_variant(&made, with, bounds, trial);
    for (size_t i = 1; status == TFHEX_OK && i < with->request.variants; i++)
        status = schedule_variant(&made, with, bounds + i * rows, trial);
    tfx_schedule *best = program->schedule;
    const bool better = status == TFHEX_OK && (!best || beats(tfx_schedule_figures(made), tfx_schedule_figures(best)));
    program->schedule = better ? made : best;
    tfx_schedule_free(better ? best : made);
    return status;
}

static tfhex_status try_throughout(tfhex_program *program, compiler *with, bool ripple) {
    for (size_t value = 1; value <= with->request.graph->nodes.count; value++)
        with->ripples[value] = ripple;
    return try_carries(program, with, with->trials[ripple]);
}

/* Whether to try ripples first. A set too weak for integers is refused by its trees, however many values there are. */
static bool likes_ripples(const compiler *with, size_t elements) {
    return with->request.level_cost < 2 * (double)elements && tfhex_params_space(with->params) >= 4 &&
           tfx_max_weight(with->params) >= 2;
}

/*
 * Whether to keep the first trial without making the others. `least` is its cost if every level filled the device.
 * Trees take more bootstraps than ripples, and at most about twice as many, so they cannot beat ripples near that cost.
 */
static bool settles(const tfhex_program *program, const compiler *with, bool ripple) {
    const tfx_figures figures = tfx_schedule_figures(program->schedule);
    const double least = row_cost(with->request.context) * (double)figures.bootstraps * (double)with->request.instances;
    if (with->spent > MANY_WORDS)
        return !ripple || figures.cost <= 2 * least;
    return ripple && figures.cost <= least * (1 + DOUBT / 2);
}

static tfhex_status try_mixture(tfhex_program *program, compiler *with) {
    bool mixed = false;
    TRY(tfx_choose_carries(with->ripples, &mixed, with->request.graph, with->trials[0], with->trials[1],
                           with->request.level_cost));
    return mixed ? try_carries(program, with, (tfx_trial){.traces = with->trials[0].traces}) : TFHEX_OK;
}

static tfhex_status schedule_graph(tfhex_program *program, compiler *with) {
    const tfx_compilation *request = &with->request;
    const tfhex_graph *graph = request->graph;
    size_t nodes = 0, elements = 0;
    for (const tfx_typed_node *node = graph->nodes.at; node < graph->nodes.at + graph->nodes.count; node++) {
        nodes += is_arithmetic(node);
        elements += is_arithmetic(node) ? node->length : 0;
    }
    const bool wide =
        size_product(elements, request->instances) >= divide_up(context_wave(request->context), RIPPLE_SHARE);
    const bool choose = request->context->carries == TFX_CARRIES_AUTO && (nodes > 1 || wide);
    const bool ripple = choose ? likes_ripples(with, elements) : request->context->carries == TFX_CARRIES_RIPPLE;
    TRY(tfx_elements_find(&with->elements, graph));
    TRY(ALLOCATE(with->ripples, graph->nodes.count + 1));
    for (size_t i = 0; i < 2; i++) {
        TRY(ALLOCATE(with->trials[i].traces, graph->nodes.count + 1));
        if (choose && nodes > 1)
            TRY(ALLOCATE(with->trials[i].bootstraps, graph->nodes.count + 1));
    }
    TRY(try_throughout(program, with, ripple));
    if (!choose || settles(program, with, ripple))
        return TFHEX_OK;
    tfhex_status status = try_throughout(program, with, !ripple);
    if (status == TFHEX_OK && nodes > 1)
        status = try_mixture(program, with);
    return status == TFHEX_ERROR_LIMIT ? TFHEX_OK : status; /* the first way was within the limit */
}

static tfhex_status describe_ports(tfx_program_port **ports, compiler *with, const tfx_named_value *values,
                                   size_t count, const char *side) {
    TRY(ALLOCATE(*ports, count));
    for (size_t i = 0; i < count; i++) {
        const tfx_typed_node *node = node_of(with->request.graph, with->failed = values[i].value);
        tfx_program_port *port = &(*ports)[i];
        *port = (tfx_program_port){.type = node->type, .rows = 1};
        if (node->type.encoding != TFHEX_UNTYPED)
            TRY(tfhex_type_rows(&port->rows, with->params, node->type));
        port->rows *= node->length;
        if (*values[i].name && strlen(values[i].name) < sizeof port->name)
            memcpy(port->name, values[i].name, strlen(values[i].name));
        else
            (void)snprintf(port->name, sizeof port->name, "%s[%zu]", side, i);
    }
    with->failed = TFHEX_NO_VALUE;
    return TFHEX_OK;
}

static tfhex_status build(tfhex_program *program, compiler *with) {
    const tfhex_graph *graph = with->request.graph;
    program->context = (tfhex_context *)with->request.context;
    program->source = with->request.names_nodes ? "graph" : "circuit";
    TRY(describe_ports(&program->inputs, with, graph->inputs.at, program->input_count = graph->inputs.count, "inputs"));
    TRY(describe_ports(&program->outputs, with, graph->outputs.at, program->output_count = graph->outputs.count,
                       "outputs"));
    return schedule_graph(program, with);
}

/* Puts the node before the message. */
static void name_node(const tfhex_graph *graph, tfhex_value value) {
    static const char *const calls[] = {"input",  "constant", "apply",       "overflowing", "select", "cast",
                                        "reduce", "gate",     "circuit",     "lookup",      "linear", "slice",
                                        "gather", "scatter",  "concatenate", "broadcast",   "result"};
    const tfx_typed_node *node = node_of(graph, value);
    tfx_set_message("node %" PRIu32 " (%s%s%s, %s): %s", value, calls[node->kind], *node->name ? " " : "", node->name,
                    tfx_name_type(node->type).text, tfhex_last_error());
}

tfhex_status tfx_compile(tfhex_program **program, tfx_compilation request) {
    tfhex_program *made = NULL;
    TRY(ALLOCATE(made, 1));
    compiler with = {request, .params = tfhex_context_params(request.context)};
    const tfhex_status status = build(made, &with);
    if (status != TFHEX_OK && with.failed && request.names_nodes)
        name_node(request.graph, with.failed);
    tfx_elements_free(&with.elements);
    FREE_ALL(with.ripples, with.trials[0].traces, with.trials[0].bootstraps, with.trials[1].traces,
             with.trials[1].bootstraps);
    if (status == TFHEX_OK)
        *program = made;
    else
        tfx_program_drop(made);
    return status;
}

tfhex_status tfx_compile_for_user(tfhex_program **program, tfx_compilation request) {
    TRY(tfx_compile(program, request));
    (void)tfx_context_share(request.context);
    return TFHEX_OK;
}

double tfx_level_cost(const tfhex_context *context, size_t instances) {
    /* This cost steers a circuit's mapping, and so its results' bytes, which must not depend on the device or batch. */
    if (context->device->reproducible)
        return TFX_TYPICAL_WAVE;
    const double row = row_cost(context), fixed = fmax(context_cost(context, 1) - row, 0);
    return fixed / (row * (double)larger(instances, 1));
}

tfhex_status tfhex_graph_compile(tfhex_program **program, const tfhex_context *context, const tfhex_graph *graph,
                                 size_t instances) {
    CLEAR_OUTPUT(program);
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(graph);
    REQUIRE(graph->outputs.count, TFHEX_ERROR_ARGUMENT, "the graph has no outputs; add one with tfhex_graph_output");
    return tfx_compile_for_user(program, (tfx_compilation){context, graph, larger(instances, 1),
                                                           tfx_level_cost(context, instances), .names_nodes = true});
}
