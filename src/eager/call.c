/*
 * One graph describes the work on one value, an *instance*, and runs on all of them. Each row of an operand gets the
 * bounds that cover that row in every instance.
 *
 * That makes each value's bytes depend on its neighbours: a public digit folds only if they all share it, and one noisy
 * value has them all cleaned. So a reproducible context groups the instances by their bounds, and the program has a
 * variant for each group. Gates need neither, since their graph is the same for all bits.
 */
#include "eager/call.h"

#include "graph/compile.h"
#include "integer/types.h"

/* A key begins with this, and goes on with the bounds of each variant. */
typedef struct heading {
    uint64_t kind, code, recipe, whole, instances, room;
    struct {
        tfhex_type type;
        uint64_t rows;
    } operands[TFX_MOST_OPERANDS];
    tfhex_type results[TFX_MOST_RESULTS];
} heading;

enum { HEADING_WORDS = sizeof(heading) / sizeof(int64_t), BOUNDS_WORDS = sizeof(tfx_row_bounds) / sizeof(int64_t) };

typedef struct request {
    tfx_eager_call call;
    tfhex_context *context;
    heading head;
    size_t rows; /* of all operands, in an instance */
    TFX_ARRAY(int64_t) key;
    size_t variants;
    uint32_t *variant_of; /* each instance's, or null if there is one variant */
    tfx_pool groups;      /* the distinct bounds that instances have */
} request;

/* Writes, just past the end of the key, the bounds that cover the instances from `first` up to `end`. */
static tfhex_status cover(request *ask, size_t first, size_t end) {
    TRY(RESERVE(ask->key, ask->key.count + BOUNDS_WORDS * ask->rows));
    int64_t *next = ask->key.at + ask->key.count;
    for (size_t i = 0; i < ask->call.operand_count; i++) {
        const tfx_input operand = ask->call.operands[i];
        const size_t count = input_rows(operand) == operand.rows ? 1 : end - first;
        for (size_t place = 0; place < operand.rows; place++, next += BOUNDS_WORDS) {
            const size_t row = instance_row(operand, first) + place;
            tfhex_bounds all = count ? operand.batch->bounds[row] : (tfhex_bounds){0};
            for (size_t j = 1; j < count; j++)
                all = tfx_bounds_either(all, operand.batch->bounds[row + j * operand.rows]);
            memcpy(next, &(tfx_row_bounds){all.min, all.max, all.noise}, sizeof(tfx_row_bounds));
        }
    }
    return TFHEX_OK;
}

static tfhex_status add_bounds(request *ask) {
    const size_t instances = ask->head.instances, words = BOUNDS_WORDS * ask->rows;
    if (!ask->context->device->reproducible || instances < 2) {
        TRY(cover(ask, 0, instances));
        ask->key.count += words;
        ask->variants = 1;
        return TFHEX_OK;
    }
    TRY(ALLOCATE(ask->variant_of, instances));
    for (size_t i = 0; i < instances; i++) {
        TRY(cover(ask, i, i + 1));
        TRY(tfx_pool_add(&ask->variant_of[i], &ask->groups, ask->key.at + ask->key.count, words));
        if (ask->variant_of[i] == ask->variants) {
            ask->key.count += words;
            ask->variants++;
        }
    }
    return TFHEX_OK;
}

static tfhex_status make_key(request *ask) {
    const tfx_eager_call *call = &ask->call;
    const bool gate = call->kind == TFX_NODE_GATE;
    size_t instances = 0;
    TRY(tfx_count_instances(&instances, call->operands, call->operand_count));
    ask->head = (heading){call->kind,  call->code, (uintptr_t)call->recipe,
                          call->whole, instances,  .room = tfx_instance_room(ask->context)};
    for (size_t i = 0; i < call->operand_count; i++) {
        ask->head.operands[i].type = gate ? TFX_TRUTH : call->operands[i].batch->type;
        ask->rows += ask->head.operands[i].rows = call->operands[i].rows;
    }
    for (size_t i = 0; i < call->result_count; i++)
        ask->head.results[i] = gate ? TFX_TRUTH : call->results[i].type;
    TRY(RESERVE(ask->key, HEADING_WORDS));
    memcpy(ask->key.at, &ask->head, sizeof ask->head);
    ask->key.count = HEADING_WORDS;
    return gate ? TFHEX_OK : add_bounds(ask);
}

static tfhex_status record(tfhex_graph *graph, const request *ask) {
    const tfx_eager_call *call = &ask->call;
    tfhex_value inputs[TFX_MOST_OPERANDS], first = TFHEX_NO_VALUE;
    tfx_typed_node node = {call->kind,
                           call->code,
                           .length = 1,
                           .operands = inputs,
                           .operand_count = call->operand_count,
                           .words = &(uint64_t){0},
                           .word_count = call->whole,
                           .results = call->result_count,
                           .recipe = call->recipe};
    for (size_t i = 0; i < call->operand_count; i++) {
        const tfhex_type type = ask->head.operands[i].type;
        size_t each = 0;
        TRY(tfhex_type_rows(&each, tfhex_context_params(ask->context), type));
        TRY(tfx_record_append(graph, &inputs[i],
                              (tfx_typed_node){TFX_NODE_INPUT, .length = call->operands[i].rows / each, .results = 1},
                              &type));
    }
    if (call->kind == TFX_NODE_REDUCE && call->operand_count > 1) {
        TRY(tfhex_graph_concatenate(graph, inputs, inputs, call->operand_count));
        node.operand_count = 1;
    }
    TRY(call->kind == TFX_NODE_GATE ? tfx_record_add(graph, &first, node)
                                    : tfx_record_append(graph, &first, node, ask->head.results));
    for (tfhex_value i = 0; i < call->result_count; i++)
        TRY(tfhex_graph_output(graph, first + i, NULL));
    return TFHEX_OK;
}

static tfhex_status compile(tfx_cached **entry, const request *ask) {
    tfhex_graph *graph = NULL;
    tfhex_program *program = NULL;
    const size_t instances = ask->head.instances;
    const void *bounds = ask->variants ? ask->key.at + HEADING_WORDS : NULL;
    TRY(tfhex_graph_new(&graph));
    tfhex_status status = record(graph, ask);
    if (status == TFHEX_OK)
        status = tfx_compile(&program,
                             (tfx_compilation){ask->context, graph, instances, tfx_level_cost(ask->context, instances),
                                               bounds, .variants = ask->variants});
    tfhex_graph_free(graph);
    TRY(status);
    return tfx_cache_add(entry, &ask->context->programs, ask->key.at, ask->key.count, program,
                         tfx_schedule_host_bytes(program->schedule), tfx_program_drop);
}

tfhex_status tfx_eager_run(tfhex_stream *stream, tfx_eager_call call) {
    request ask = {call, .context = stream->context};
    tfx_cache *cache = &stream->context->programs;
    tfx_cached *entry = NULL;
    tfhex_status status = make_key(&ask);
    if (status == TFHEX_OK && !(entry = tfx_cache_find(cache, ask.key.at, ask.key.count)))
        status = compile(&entry, &ask);
    if (status == TFHEX_ERROR_MEMORY) /* the host is short, so the caller's next try gets what the cache holds */
        tfx_cache_clear(cache);
    if (status == TFHEX_OK) {
        const tfhex_program *program = entry->object;
        status = tfx_schedule_run(stream, call.results, call.result_count, program->schedule, ask.variant_of,
                                  call.operands, call.operand_count);
    }
    tfx_cache_release(cache, entry);
    tfx_pool_free(&ask.groups);
    FREE_ALL(ask.key.at, ask.variant_of);
    return status;
}
