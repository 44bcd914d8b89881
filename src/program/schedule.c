/*
 * Turns a graph's levels into items: tables as words, results in slots, and sums as reads of those.
 *
 * A lookup's input is shifted by its least value, so that the table starts at box 0. A result that was stored less half
 * its fold (see lookups.c) gets that back in the constant of each sum that reads it, which is why words here are
 * counted in halves of the encoding's unit.
 *
 * Slots are allocated as registers are. The results of a rotation take a block of consecutive slots, which is reused
 * after the last level that reads it. An instance therefore holds only the rows that are alive at once.
 */
#include "ops/test_polynomial.h"
#include "program/levels.h"
#include "program/workspace.h"

#include <stdlib.h>

/* The slots of a rotation's results. Once nothing will read them, they go to the next rotation that has as many. */
typedef struct block {
    uint32_t slot;
    uint32_t last_level; /* that reads it */
    uint32_t next_free;  /* a rotation, plus one */
} block;

typedef struct builder {
    tfx_schedule *schedule;
    tfx_variant *variant; /* the one that is being added */
    const tfx_graph *graph;
    tfx_levels levels;
    size_t slots;    /* that the variant has taken */
    block *blocks;   /* of each rotation */
    uint32_t *spare; /* for each number of functions, a list of free blocks */
    uint64_t *boxes; /* of the table that is being written */
} builder;

/* The word that encodes half of 1. */
static uint64_t half_delta(const tfx_graph *graph) { return torus_delta(2 * (uint64_t)graph->space); }

/*
 * Records that `level` reads the blocks behind `value`. Calls come in the order of the levels, so the last one stays.
 */
static void note_reads(builder *with, tfx_value value, uint32_t level) {
    const tfx_terms terms = graph_terms(with->graph, value);
    for (size_t i = 0; i < terms.count; i++) {
        const uint32_t rotation = term_rotation(&with->levels, with->graph, terms, i);
        if (rotation != TFX_NO_ROTATION)
            with->blocks[rotation].last_level = level;
    }
}

/* Writes the sum of `value` less `offset`, and frees the blocks that no later level reads. */
static tfhex_status write_sum(tfx_item *item, builder *with, tfx_value value, int64_t offset, uint32_t level) {
    const tfx_terms terms = graph_terms(with->graph, value);
    uint64_t halves = 2 * (uint64_t)(terms.constant - offset);
    item->first = with->variant->reads.count;
    item->end = item->first + terms.count;
    for (size_t i = 0; i < terms.count; i++) {
        const tfx_graph_node node = with->graph->nodes.at[term_node(terms, i)];
        const tfx_origin origin = with->levels.origins[term_node(terms, i)];
        tfx_read read = {node.operand, node.row, (uint64_t)term_weight(terms, i)};
        halves += read.weight * (uint64_t)node.fold;
        if (node_level(with->graph, term_node(terms, i))) {
            block *source = &with->blocks[origin.rotation];
            read = (tfx_read){TFX_SLOTS, source->slot + origin.function, read.weight};
            if (source->last_level == level) {
                uint32_t *spare = &with->spare[with->levels.rotations[origin.rotation].functions];
                *source = (block){source->slot, 0, *spare};
                *spare = origin.rotation + 1;
            }
        }
        TRY(APPEND(with->variant->reads, read));
    }
    item->constant = halves * half_delta(with->graph);
    return TFHEX_OK;
}

/* Lays the rotation's functions side by side. Each entry spans as many boxes as the spacing of the input. */
static tfhex_status write_table(tfx_item *item, builder *with, tfx_shared_rotation rotation) {
    const tfx_graph *graph = with->graph;
    const tfx_value_bounds in = value_bounds(graph, rotation.in);
    const size_t span = (size_t)in.spacing, count = smaller(table_entries(in), table_cells(graph, in));
    const tfx_layout layout = {(size_t)graph->space, rotation.functions, count * span, span};
    memset(with->boxes, 0, layout.space * sizeof *with->boxes);
    for (uint32_t function = rotation.functions, number = rotation.last; function-- > 0;) {
        const tfx_graph_node node = graph->nodes.at[number];
        const int64_t *entries = pool_list(&graph->tables, node.table);
        for (size_t i = 0; i < count; i++)
            layout_put(layout, with->boxes, function, i, (uint64_t)(2 * entries[i] - node.fold) * half_delta(graph));
        number = with->levels.origins[number].previous;
    }
    item->rotation = layout_rotation(&graph->params, layout);
    return tfx_pool_add(&item->table, &with->schedule->tables, (const int64_t *)with->boxes, layout.space);
}

/* Gives a rotation a free block of its size, or new slots, and returns the first. */
static uint32_t take_block(builder *with, uint32_t rotation) {
    const uint32_t size = with->levels.rotations[rotation].functions, found = with->spare[size];
    if (found)
        with->spare[size] = with->blocks[found - 1].next_free;
    else
        with->slots += size;
    return with->blocks[rotation].slot = found ? with->blocks[found - 1].slot : (uint32_t)with->slots - size;
}

/* A level takes all its sums before it writes any result, so its results can replace what it reads. */
static tfhex_status write_lookups(builder *with) {
    tfx_variant *variant = with->variant;
    const tfx_levels *levels = &with->levels;
    for (uint32_t level = 1, first = 0, end = 0; level <= levels->depth; level++) {
        for (; end < levels->count && levels->rotations[levels->order[end]].level == level; end++) {
            const tfx_shared_rotation rotation = levels->rotations[levels->order[end]];
            TRY(write_sum(&variant->items[end], with, rotation.in, value_bounds(with->graph, rotation.in).min, level));
            TRY(write_table(&variant->items[end], with, rotation));
        }
        variant->levels[level] = end;
        for (; first < end; first++)
            variant->items[first].slot = take_block(with, levels->order[first]);
    }
    return TFHEX_OK;
}

/* Numbers the outputs' rows within their results. Every variant comes to the same counts. */
static tfhex_status write_ports(builder *with) {
    tfx_schedule *schedule = with->schedule;
    tfx_variant *variant = with->variant;
    const tfx_graph *graph = with->graph;
    TRY(ALLOCATE(variant->inputs, variant->input_count = graph->inputs.count));
    TRY(ALLOCATE(variant->outputs, schedule->output_count = graph->outputs.count));
    for (size_t i = 0; i < graph->inputs.count; i++)
        variant->inputs[i] = graph->inputs.at[i];
    schedule->result_rows.count = 0;
    for (size_t i = 0; i < graph->outputs.count; i++) {
        tfx_port port = graph->outputs.at[i];
        while (schedule->result_rows.count <= port.batch)
            TRY(APPEND(schedule->result_rows, 0));
        port.row = (uint32_t)schedule->result_rows.at[port.batch]++;
        variant->outputs[i] = port;
        TRY(write_sum(&variant->items[with->levels.count + i], with, port.value, 0, with->levels.depth + 1));
    }
    variant->depth = with->levels.depth;
    variant->levels[variant->depth + 1] = with->levels.count + graph->outputs.count;
    return TFHEX_OK;
}

static size_t all_reads(const builder *with) {
    size_t count = 0;
    for (size_t i = 0; i < with->levels.count; i++)
        count += graph_terms(with->graph, with->levels.rotations[i].in).count;
    for (size_t i = 0; i < with->graph->outputs.count; i++)
        count += graph_terms(with->graph, with->graph->outputs.at[i].value).count;
    return count;
}

static tfhex_status write_items(builder *with) {
    const tfx_graph *graph = with->graph;
    const tfx_levels *levels = &with->levels;
    TRY(ALLOCATE(with->blocks, levels->count));
    TRY(ALLOCATE(with->spare, (size_t)graph->space + 1));
    TRY(ALLOCATE(with->boxes, (size_t)graph->space));
    TRY(ALLOCATE(with->variant->items, levels->count + graph->outputs.count));
    TRY(ALLOCATE(with->variant->reads.at, with->variant->reads.capacity = all_reads(with)));
    TRY(ALLOCATE(with->variant->levels, levels->depth + 2));
    for (size_t i = 0; i < levels->count; i++)
        note_reads(with, levels->rotations[levels->order[i]].in, levels->rotations[levels->order[i]].level);
    for (size_t i = 0; i < graph->outputs.count; i++)
        note_reads(with, graph->outputs.at[i].value, levels->depth + 1);
    TRY(write_lookups(with));
    return write_ports(with);
}

/* Raises the schedule's sizes and figures to those of the variant that has been written. */
static void raise_figures(const builder *with, const tfhex_context *context, size_t instances) {
    tfx_schedule *schedule = with->schedule;
    const tfx_variant *variant = with->variant;
    tfx_figures *figures = &schedule->figures;
    for (size_t level = 0; level <= variant->depth; level++) {
        const tfx_items items = level_items(variant, level < variant->depth ? level : TFX_OUTPUTS);
        schedule->most_reads = larger(schedule->most_reads, count_reads(items));
        figures->widest = larger(figures->widest, level_items(variant, level).count);
    }
    schedule->slots = larger(schedule->slots, with->slots);
    figures->bootstraps = larger(figures->bootstraps, with->levels.count);
    figures->levels = larger(figures->levels, variant->depth);
    figures->rows = schedule->slots + figures->widest;

    const size_t chunk = tfx_chunk_instances(schedule, context, instances, SIZE_MAX);
    double cost = 0;
    for (size_t level = 0; instances && level < variant->depth; level++)
        cost += context_cost(context, chunk * level_items(variant, level).count) * (double)instances / (double)chunk;
    figures->cost = fmax(figures->cost, cost);
}

static void free_variant(tfx_variant *variant) {
    FREE_ALL(variant->reads.at, variant->items, variant->levels, variant->inputs, variant->outputs);
    *variant = (tfx_variant){0};
}

/* Writes the schedule's last variant afresh. */
static tfhex_status write_variant(builder *with, const tfhex_context *context, size_t instances, size_t window) {
    free_variant(with->variant);
    tfx_levels_free(&with->levels);
    FREE_ALL(with->blocks, with->spare, with->boxes);
    *with = (builder){with->schedule, with->variant, .graph = with->graph};
    TRY(tfx_levels_find(&with->levels, with->graph, context, instances, window));
    return write_items(with);
}

/* The rows that one instance of the variant holds at once. */
static size_t rows_held(const builder *with) {
    size_t widest = 0;
    for (size_t level = 0; level < with->variant->depth; level++)
        widest = larger(widest, level_items(with->variant, level).count);
    return with->slots + widest;
}

size_t tfx_instance_room(const tfhex_context *context) {
    const size_t cap = context->device->cap, left = cap - smaller(cap, tfhex_context_memory(context));
    const size_t rows = left / 2 / (tfhex_params_row_words(&context->owner.params, TFHEX_LWE) * sizeof(uint64_t));
    return cap ? (size_t)1 << floor_log2(larger(rows, 1)) : SIZE_MAX;
}

/* A rotation within the window holds its sum and a few results, and the rest of the room is for older rows. */
tfhex_status tfx_schedule_add(tfx_schedule *schedule, const tfx_graph *graph, const tfhex_context *context,
                              size_t instances) {
    enum { WINDOW_SHARE = 4 };
    TRY(graph->status);
    TRY(APPEND(schedule->variants, (tfx_variant){0}));
    builder with = {schedule, &schedule->variants.at[schedule->variants.count - 1], .graph = graph};
    const size_t room = tfx_instance_room(context);
    tfhex_status status = write_variant(&with, context, instances, 0);
    const size_t rows = status == TFHEX_OK ? rows_held(&with) : 0;
    if (rows > room) {
        status = write_variant(&with, context, instances, divide_up(room, WINDOW_SHARE));
        if (status == TFHEX_OK && rows_held(&with) >= rows)
            status = write_variant(&with, context, instances, 0);
    }
    if (status == TFHEX_OK)
        raise_figures(&with, context, instances);
    tfx_levels_free(&with.levels);
    FREE_ALL(with.blocks, with.spare, with.boxes);
    return status;
}

tfhex_status tfx_schedule_new(tfx_schedule **schedule, const tfx_graph *graph, const tfhex_context *context,
                              size_t instances) {
    tfx_schedule *made = NULL;
    *schedule = NULL;
    TRY(graph->status);
    TRY(ALLOCATE(made, 1));
    made->serial = tfx_context_serial(context);
    const tfhex_status status = tfx_schedule_add(made, graph, context, instances);
    if (status == TFHEX_OK)
        *schedule = made;
    else
        tfx_schedule_free(made);
    return status;
}

void tfx_schedule_free(tfx_schedule *schedule) {
    if (!schedule)
        return;
    for (size_t i = 0; i < schedule->variants.count; i++)
        free_variant(&schedule->variants.at[i]);
    tfx_pool_free(&schedule->tables);
    FREE_ALL(schedule->variants.at, schedule->result_rows.at, schedule);
}

tfx_figures tfx_schedule_figures(const tfx_schedule *schedule) { return schedule->figures; }

size_t tfx_schedule_host_bytes(const tfx_schedule *schedule) {
    size_t bytes = schedule->tables.words.capacity * sizeof(int64_t);
    for (size_t i = 0; i < schedule->variants.count; i++) {
        const tfx_variant *variant = &schedule->variants.at[i];
        bytes += variant->reads.capacity * sizeof(tfx_read) + variant->levels[variant->depth + 1] * sizeof(tfx_item) +
                 (variant->input_count + schedule->output_count) * sizeof(tfx_port);
    }
    return bytes;
}
