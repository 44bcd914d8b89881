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
    const tfx_graph *graph;
    tfx_levels levels;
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
    item->first = with->schedule->reads.count;
    item->end = item->first + terms.count;
    for (size_t i = 0; i < terms.count; i++) {
        const tfx_graph_node node = with->graph->nodes.at[term_node(terms, i)];
        const tfx_origin origin = with->levels.origins[term_node(terms, i)];
        tfx_read read = {node.operand, node.row, (uint64_t)term_weight(terms, i)};
        halves += read.weight * (uint64_t)node.fold;
        if (node.bounds.level) {
            block *source = &with->blocks[origin.rotation];
            read = (tfx_read){TFX_SLOTS, source->slot + origin.function, read.weight};
            if (source->last_level == level) {
                uint32_t *spare = &with->spare[with->levels.rotations[origin.rotation].functions];
                *source = (block){source->slot, 0, *spare};
                *spare = origin.rotation + 1;
            }
        }
        TRY(APPEND(with->schedule->reads, read));
    }
    item->constant = halves * half_delta(with->graph);
    return TFHEX_OK;
}

/* Lays the rotation's functions side by side. Each entry spans as many boxes as the spacing of the input. */
static tfhex_status write_table(tfx_item *item, builder *with, tfx_shared_rotation rotation) {
    const tfx_graph *graph = with->graph;
    const tfx_value_bounds in = graph->bounds.at[rotation.in];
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
        with->schedule->slots += size;
    return with->blocks[rotation].slot = found ? with->blocks[found - 1].slot : (uint32_t)with->schedule->slots - size;
}

/* A level takes all its sums before it writes any result, so its results can replace what it reads. */
static tfhex_status write_lookups(builder *with) {
    tfx_schedule *schedule = with->schedule;
    const tfx_levels *levels = &with->levels;
    for (uint32_t level = 1, first = 0, end = 0; level <= levels->depth; level++) {
        for (; end < levels->count && levels->rotations[levels->order[end]].level == level; end++) {
            const tfx_shared_rotation rotation = levels->rotations[levels->order[end]];
            TRY(write_sum(&schedule->items[end], with, rotation.in, with->graph->bounds.at[rotation.in].min, level));
            TRY(write_table(&schedule->items[end], with, rotation));
        }
        schedule->levels[level] = end;
        for (; first < end; first++)
            schedule->items[first].slot = take_block(with, levels->order[first]);
    }
    return TFHEX_OK;
}

static tfhex_status write_ports(builder *with) {
    tfx_schedule *schedule = with->schedule;
    const tfx_graph *graph = with->graph;
    TRY(ALLOCATE(schedule->inputs, schedule->input_count = graph->inputs.count));
    TRY(ALLOCATE(schedule->outputs, schedule->output_count = graph->outputs.count));
    for (size_t i = 0; i < graph->inputs.count; i++)
        schedule->inputs[i] = graph->inputs.at[i];
    for (size_t i = 0; i < graph->outputs.count; i++) {
        tfx_port port = graph->outputs.at[i];
        while (schedule->result_rows.count <= port.batch)
            TRY(APPEND(schedule->result_rows, 0));
        port.row = (uint32_t)schedule->result_rows.at[port.batch]++;
        schedule->outputs[i] = port;
        TRY(write_sum(&schedule->items[with->levels.count + i], with, port.value, 0, with->levels.depth + 1));
    }
    schedule->levels[with->levels.depth + 1] = with->levels.count + graph->outputs.count;
    return TFHEX_OK;
}

static tfhex_status write_items(builder *with) {
    const tfx_graph *graph = with->graph;
    const tfx_levels *levels = &with->levels;
    TRY(ALLOCATE(with->blocks, levels->count));
    TRY(ALLOCATE(with->spare, (size_t)graph->space + 1));
    TRY(ALLOCATE(with->boxes, (size_t)graph->space));
    TRY(ALLOCATE(with->schedule->items, levels->count + graph->outputs.count));
    TRY(ALLOCATE(with->schedule->levels, levels->depth + 2));
    for (size_t i = 0; i < levels->count; i++)
        note_reads(with, levels->rotations[levels->order[i]].in, levels->rotations[levels->order[i]].level);
    for (size_t i = 0; i < graph->outputs.count; i++)
        note_reads(with, graph->outputs.at[i].value, levels->depth + 1);
    TRY(write_lookups(with));
    return write_ports(with);
}

static void find_figures(tfx_schedule *schedule, const tfx_levels *levels, const tfhex_context *context,
                         size_t instances) {
    tfx_figures *figures = &schedule->figures;
    *figures = (tfx_figures){.bootstraps = levels->count, .levels = levels->depth};
    for (size_t level = 0; level <= levels->depth; level++) {
        const size_t first = schedule->levels[level], end = schedule->levels[level + 1];
        if (first < end)
            schedule->most_reads =
                larger(schedule->most_reads, schedule->items[end - 1].end - schedule->items[first].first);
        if (level < levels->depth)
            figures->widest = larger(figures->widest, end - first);
    }
    figures->rows = schedule->slots + figures->widest;
    const size_t chunk = tfx_chunk_instances(schedule, context, instances, SIZE_MAX);
    for (size_t level = 0; instances && level < levels->depth; level++)
        figures->cost += context_cost(context, chunk * (schedule->levels[level + 1] - schedule->levels[level])) *
                         (double)instances / (double)chunk;
}

tfhex_status tfx_schedule_new(tfx_schedule **schedule, const tfx_graph *graph, const tfhex_context *context,
                              size_t instances) {
    *schedule = NULL;
    TRY(graph->status);
    builder with = {.graph = graph};
    TRY(ALLOCATE(with.schedule, 1));
    tfhex_status status = tfx_levels_find(&with.levels, graph, context, instances);
    if (status == TFHEX_OK)
        status = write_items(&with);
    if (status == TFHEX_OK)
        find_figures(*schedule = with.schedule, &with.levels, context, instances);
    else
        tfx_schedule_free(with.schedule);
    tfx_levels_free(&with.levels);
    FREE_ALL(with.blocks, with.spare, with.boxes);
    return status;
}

void tfx_schedule_free(tfx_schedule *schedule) {
    if (!schedule)
        return;
    tfx_pool_free(&schedule->tables);
    FREE_ALL(schedule->reads.at, schedule->items, schedule->levels, schedule->inputs, schedule->outputs,
             schedule->result_rows.at, schedule);
}

tfx_figures tfx_schedule_figures(const tfx_schedule *schedule) { return schedule->figures; }
