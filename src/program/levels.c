/*
 * Decides which blind rotations a graph needs, and in which level each runs.
 *
 * Lookups that no output depends on are dropped. Those of one value share a rotation while their tables fit one test
 * polynomial.
 *
 * The number of levels is the graph's depth, the least that is possible. Within that, a rotation off the critical path
 * has slack: it may run from the level after its inputs are made up to its *deadline*, the last level that delays no
 * result. This is list scheduling by earliest deadline. Each level takes the rotations that are due, and then as many
 * more of the most urgent as cost the least.
 *
 * The slack is worth using because a lookup's time rises in stairs. A device takes about as long for a part of a wave
 * as for all of it, so rows that fill up a stair are free. Rows beyond that are better left for later, since their
 * results would only take up memory.
 *
 * That can hold a great many rows at once. If memory is short, a *window* gives up depth instead. Rotations are ranked
 * as a depth-first search from the outputs finishes them, which makes a row only shortly before it is first read. A
 * level then takes only those within the window after the first that has yet to run.
 *
 * The choice of levels changes time and memory alone. Which lookups share a rotation depends only on the graph.
 */
#include "program/levels.h"

#include "program/schedule.h"

#include <stdlib.h>

static void mark_needed(tfx_levels *levels, tfx_terms terms) {
    for (size_t i = 0; i < terms.count; i++)
        levels->origins[term_node(terms, i)].needed = true;
}

/*
 * Marks the nodes that the outputs need, and gives each needed lookup a rotation. `latest` has a zero for each value,
 * where the number of its latest rotation is kept, plus one.
 */
static void find_rotations(tfx_levels *levels, const tfx_graph *graph, uint32_t *latest) {
    for (size_t i = 0; i < graph->outputs.count; i++)
        mark_needed(levels, graph_terms(graph, graph->outputs.at[i].value));
    for (size_t node = graph->nodes.count; node-- > 0;)
        if (levels->origins[node].needed && node_level(graph, node))
            mark_needed(levels, graph_terms(graph, graph->nodes.at[node].in));

    for (uint32_t number = 0; number < graph->nodes.count; number++) {
        const tfx_graph_node node = graph->nodes.at[number];
        if (!levels->origins[number].needed || node_level(graph, number) == 0)
            continue;
        const tfx_value_bounds in = value_bounds(graph, node.in);
        if (!latest[node.in] ||
            (levels->rotations[latest[node.in] - 1].functions + 1) * table_entries(in) > table_cells(graph, in))
            latest[node.in] = ++levels->count;
        tfx_shared_rotation *rotation = &levels->rotations[latest[node.in] - 1];
        levels->origins[number] = (tfx_origin){true, latest[node.in] - 1, rotation->functions++, rotation->last};
        rotation->in = node.in;
        rotation->last = number;
        levels->depth = (uint32_t)larger(levels->depth, node_level(graph, number));
    }
}

/* The state of the list scheduling. */
typedef struct agenda {
    tfx_levels *levels;
    size_t *ends; /* rotation t is read by readers[ends[t]] up to readers[ends[t + 1]], once for each term */
    uint32_t *readers;
    uint32_t *waits; /* each rotation's terms that are not made yet */
    uint64_t *heap;  /* the deadline and number of each rotation that is ready */
    size_t ready;
    size_t window; /* or 0 for none. With one, each deadline is replaced by a rank */
} agenda;

/* Lists the readers of each rotation, and sets its deadline to the level before the earliest of theirs. */
static tfhex_status find_readers(agenda *work, const tfx_graph *graph) {
    tfx_levels *levels = work->levels;
    for (uint32_t rotation = 0; rotation < levels->count; rotation++)
        levels->rotations[rotation].deadline = levels->depth;
    for (uint32_t rotation = levels->count; rotation-- > 0;) {
        const tfx_terms terms = graph_terms(graph, levels->rotations[rotation].in);
        for (size_t i = 0; i < terms.count; i++) {
            const uint32_t source = term_rotation(levels, graph, terms, i);
            if (source == TFX_NO_ROTATION)
                continue;
            uint32_t *deadline = &levels->rotations[source].deadline;
            *deadline = (uint32_t)smaller(*deadline, levels->rotations[rotation].deadline - 1);
            work->ends[source]++;
            work->waits[rotation]++;
        }
    }
    for (uint32_t rotation = 0; rotation < levels->count; rotation++)
        work->ends[rotation + 1] += work->ends[rotation];
    TRY(ALLOCATE(work->readers, work->ends[levels->count]));
    for (uint32_t rotation = 0; rotation < levels->count; rotation++) {
        const tfx_terms terms = graph_terms(graph, levels->rotations[rotation].in);
        for (size_t i = 0; i < terms.count; i++)
            if (term_rotation(levels, graph, terms, i) != TFX_NO_ROTATION)
                work->readers[--work->ends[term_rotation(levels, graph, terms, i)]] = rotation;
    }
    return TFHEX_OK;
}

/* A rotation or an output on the search's stack, and the next of its terms. */
typedef struct visit {
    uint32_t rotation;
    tfx_value sum;
    uint32_t term;
} visit;

/* Replaces each deadline by a rank from 1. A rotation is ranked before any other path can reach it again. */
static tfhex_status rank_depth_first(tfx_levels *levels, const tfx_graph *graph) {
    visit *stack = NULL;
    TRY(ALLOCATE(stack, levels->depth + 1));
    for (uint32_t rotation = 0; rotation < levels->count; rotation++)
        levels->rotations[rotation].deadline = 0;
    for (uint32_t output = 0, rank = 0; output < graph->outputs.count; output++) {
        *stack = (visit){TFX_NO_ROTATION, graph->outputs.at[output].value, 0};
        for (visit *top = stack;;) {
            const tfx_terms terms = graph_terms(graph, top->sum);
            if (top->term < terms.count) {
                const uint32_t source = term_rotation(levels, graph, terms, top->term++);
                if (source != TFX_NO_ROTATION && !levels->rotations[source].deadline)
                    *++top = (visit){source, levels->rotations[source].in, 0};
            } else if (top == stack) {
                break;
            } else {
                levels->rotations[top->rotation].deadline = ++rank;
                top--;
            }
        }
    }
    free(stack);
    return TFHEX_OK;
}

/* `heap` is a binary heap with the earliest deadline on top. */
static void push(agenda *work, uint32_t rotation) {
    const uint64_t key = (uint64_t)work->levels->rotations[rotation].deadline << 32 | rotation;
    size_t at = work->ready++;
    for (; at > 0 && work->heap[(at - 1) / 2] > key; at = (at - 1) / 2)
        work->heap[at] = work->heap[(at - 1) / 2];
    work->heap[at] = key;
}

static uint32_t pop(agenda *work) {
    uint64_t *heap = work->heap;
    const uint64_t first = heap[0], key = heap[--work->ready];
    size_t at = 0;
    for (size_t child = 1; child < work->ready; at = child, child = 2 * at + 1) {
        child += child + 1 < work->ready && heap[child + 1] < heap[child];
        if (heap[child] >= key)
            break;
        heap[at] = heap[child];
    }
    heap[at] = key;
    return (uint32_t)first;
}

/* How much longer a lookup of that many rows takes than it would at the rate of full waves. */
static double waste(const tfhex_context *context, size_t rows) {
    const size_t wave = context_wave(context);
    return context_cost(context, rows) - context_cost(context, wave) * (double)rows / (double)wave;
}

/*
 * How many rotations a level takes, from the `due` ones up to all that are `ready`. The stairs lie at multiples of a
 * wave and of its halves, quarters and so on. It tries rounding up to each, and keeps the width that wastes the least.
 */
static size_t choose_width(const tfhex_context *context, size_t instances, size_t due, size_t ready) {
    size_t best = due, tried = due;
    for (size_t stair = context_wave(context); stair > instances && ready > due; stair /= 2) {
        const size_t width = smaller(ready, divide_up(due * instances, stair) * stair / instances);
        if (width != tried && waste(context, width * instances) < waste(context, best * instances))
            best = width;
        tried = width;
    }
    return best;
}

/* Moves the rotations of a level from the heap to `order`, and returns how many they are. */
static size_t take_level(uint32_t *order, agenda *work, size_t level, const tfhex_context *context, size_t instances) {
    const uint64_t end = work->window ? (work->heap[0] >> 32) + work->window : level + 1;
    size_t count = 0;
    while (work->ready && work->heap[0] >> 32 < end)
        order[count++] = pop(work);
    const size_t width = work->window ? count : choose_width(context, instances, count, count + work->ready);
    while (count < width)
        order[count++] = pop(work);
    return count;
}

static tfhex_status fill_levels(agenda *work, const tfx_graph *graph, const tfhex_context *context, size_t instances) {
    tfx_levels *levels = work->levels;
    TRY(ALLOCATE(work->ends, levels->count + 1));
    TRY(ALLOCATE(work->waits, levels->count));
    TRY(ALLOCATE(work->heap, levels->count));
    TRY(find_readers(work, graph));
    if (work->window)
        TRY(rank_depth_first(levels, graph));
    for (uint32_t rotation = 0; rotation < levels->count; rotation++)
        if (!work->waits[rotation])
            push(work, rotation);
    for (size_t level = 1, first = 0, end = 0; work->ready; level++) {
        end += take_level(levels->order + end, work, level, context, instances);
        levels->depth = (uint32_t)level;
        for (; first < end; first++) {
            const uint32_t rotation = levels->order[first];
            levels->rotations[rotation].level = (uint32_t)level;
            for (size_t i = work->ends[rotation]; i < work->ends[rotation + 1]; i++)
                if (--work->waits[work->readers[i]] == 0)
                    push(work, work->readers[i]);
        }
    }
    return TFHEX_OK;
}

static tfhex_status begin_levels(tfx_levels *levels, const tfx_graph *graph) {
    uint32_t *latest = NULL;
    TRY(ALLOCATE(levels->origins, graph->nodes.count));
    TRY(ALLOCATE(levels->rotations, graph->nodes.count));
    TRY(ALLOCATE(levels->order, graph->nodes.count));
    TRY(ALLOCATE(latest, graph->records.count));
    find_rotations(levels, graph, latest);
    free(latest);
    return TFHEX_OK;
}

tfhex_status tfx_count_bootstraps(uint32_t *sizes, size_t count, const tfx_graph *graph) {
    tfx_levels levels = {0};
    const tfhex_status status = begin_levels(&levels, graph);
    for (size_t i = 0, node = 0; status == TFHEX_OK && i < count; i++) {
        uint32_t bootstraps = 0;
        for (; node < sizes[i]; node++)
            bootstraps += levels.origins[node].needed && node_level(graph, node) && !levels.origins[node].function;
        sizes[i] = bootstraps;
    }
    tfx_levels_free(&levels);
    return status;
}

tfhex_status tfx_levels_find(tfx_levels *levels, const tfx_graph *graph, const tfhex_context *context, size_t instances,
                             size_t window) {
    TRY(begin_levels(levels, graph));
    agenda work = {.levels = levels, .window = window};
    const tfhex_status status = fill_levels(&work, graph, context, instances ? instances : 1);
    FREE_ALL(work.ends, work.readers, work.waits, work.heap);
    return status;
}

void tfx_levels_free(tfx_levels *levels) { FREE_ALL(levels->origins, levels->rotations, levels->order); }
