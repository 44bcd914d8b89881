/*
 * Writing a cover as a graph. With p the message space, the recipes become:
 *
 *     a lookup of bits b_i      table(stride (w_1 b_1 + ... + w_k b_k)), as forms.h describes
 *     the parity of a bit b     the row p b
 *     the XOR of two parities   the rows that are in just one of the two, since 2 p b = 0 modulo 2 p
 *     the bit of a parity       a lookup of floor(x / p) mod 2, where x is the sum of its rows
 *
 * A parity is kept as a list of rows and not as their sum, so that rows which cancel add no noise. The cover takes the
 * XOR of parities as free, but their noise grows. The bound that this file keeps is that the weights of a parity's rows
 * add up to no more than tfx_graph_budget(p). Where they would be more, some of the rows are replaced by one lookup of
 * their sum.
 *
 * The graph folds copies and constants, puts the tables of one sum side by side, and checks every range and noise
 * again.
 */
#include "circuit/mapping/mapping.h"

/* The most rows in a parity, even where the noise allows more, since each of its readers adds them up again. */
enum { MOST_ROWS = 128 };

/* A parity: `count` of the writer's rows, from `first` on and in rising order. Each holds 0 or p. */
typedef struct parity {
    size_t first;
    uint32_t count;
} parity;

typedef struct writer {
    tfx_graph *graph;
    const tfx_mapping *mapping;
    int64_t space;
    tfx_value *bits;           /* each node's bit, times p if is_scaled */
    parity *parities;          /* each node's parity */
    TFX_ARRAY(tfx_value) rows; /* the rows of all parities, one list after another */
    tfx_part parts[MOST_ROWS];
} writer;

/*
 * Whether a node's bit is looked up only to make its parity. Its table then gives p b at once, with the noise of one
 * lookup, where multiplying b afterwards would give p times that.
 */
static bool is_scaled(const tfx_mapping *mapping, uint32_t node) {
    const uint32_t own = parity_term(node);
    return node >= mapping->logic.first_gate && mapping->uses[bit_term(node)] == 1 && mapping->uses[own] &&
           mapping->recipes.at[mapping->best[own].recipe].method == TFX_SCALE &&
           takes_bootstrap(mapping->recipes.at[mapping->best[bit_term(node)].recipe].method);
}

/* `scale` times the XOR of those rows. */
static tfx_value look_up_parity(writer *w, const tfx_value *rows, size_t count, int64_t scale) {
    const int64_t space = w->space;
    for (size_t i = 0; i < count; i++)
        w->parts[i] = (tfx_part){1, rows[i]};
    return GRAPH_LOOKUP(w->graph, x, tfx_graph_sum(w->graph, 0, w->parts, count), scale * (x / space & 1));
}

static int by_number(const void *a, const void *b) {
    return (*(const tfx_value *)a > *(const tfx_value *)b) - (*(const tfx_value *)a < *(const tfx_value *)b);
}

static int by_level(const void *a, const void *b, void *graph) {
    const uint32_t x = tfx_graph_bounds(graph, *(const tfx_value *)a).level;
    const uint32_t y = tfx_graph_bounds(graph, *(const tfx_value *)b).level;
    return x == y ? by_number(a, b) : x < y ? -1 : 1;
}

/* How many of the rows, from the first on, one lookup can take within its noise budget. */
static uint32_t fitting(const writer *w, const tfx_value *rows, uint32_t count) {
    double spare = tfx_graph_budget(w->graph, w->space);
    uint32_t taken = 0;
    while (taken < count && taken < MOST_ROWS && (spare -= tfx_graph_bounds(w->graph, rows[taken]).weight) >= 0)
        taken++;
    return taken;
}

/*
 * Replaces rows by their lookup until the whole parity fits in one. Those that are ready first are taken, so a long
 * chain of XORs adds few levels.
 */
static void shorten(writer *w, parity *own) {
    tfx_value *rows = w->rows.at + own->first;
    while (fitting(w, rows, own->count) < own->count) {
        qsort_r(rows, own->count, sizeof *rows, by_level, w->graph);
        uint32_t taken = fitting(w, rows, own->count);
        taken = taken < 2 ? 2 : taken; /* if even two are too noisy, the graph reports it */
        rows[0] = look_up_parity(w, rows, taken, w->space);
        memmove(rows + 1, rows + taken, (own->count - taken) * sizeof *rows);
        own->count -= taken - 1;
        qsort(rows, own->count, sizeof *rows, by_number);
    }
}

/* The XOR of a recipe's two leaves. Its rows lie just past the writer's count, and the caller may keep them. */
static tfhex_status add_parities(parity *sum, writer *w, const tfx_recipe *recipe) {
    const parity a = w->parities[recipe->leaves[0] / 2], b = w->parities[recipe->leaves[1] / 2];
    TRY(RESERVE(w->rows, w->rows.count + a.count + b.count));
    *sum = (parity){w->rows.count, 0};
    tfx_value *rows = w->rows.at;
    for (uint32_t i = 0, j = 0; i < a.count || j < b.count;) {
        const tfx_value x = i < a.count ? rows[a.first + i] : UINT32_MAX,
                        y = j < b.count ? rows[b.first + j] : UINT32_MAX;
        if (x != y)
            rows[sum->first + sum->count++] = x < y ? x : y;
        i += x <= y;
        j += y <= x;
    }
    shorten(w, sum);
    return TFHEX_OK;
}

static tfhex_status write_bit(writer *w, uint32_t node) {
    const tfx_option option = w->mapping->best[bit_term(node)];
    const tfx_recipe *recipe = &w->mapping->recipes.at[option.recipe];
    const int64_t scale = is_scaled(w->mapping, node) ? w->space : 1, stride = recipe->form.stride;
    if (recipe->method == TFX_PARITY_LOOKUP) {
        parity sum;
        TRY(add_parities(&sum, w, recipe));
        w->bits[node] = look_up_parity(w, w->rows.at + sum.first, sum.count, scale);
        return TFHEX_OK;
    }
    for (unsigned i = 0; i < recipe->count; i++)
        w->parts[i] = (tfx_part){stride * recipe->form.weights[i], w->bits[recipe->leaves[i] / 2]};
    w->bits[node] = GRAPH_LOOKUP(w->graph, x, tfx_graph_sum(w->graph, 0, w->parts, recipe->count),
                                 scale * form_value(&recipe->form, option.table, x / stride));
    return TFHEX_OK;
}

static tfhex_status write_parity(writer *w, uint32_t node) {
    const tfx_recipe *recipe = &w->mapping->recipes.at[w->mapping->best[parity_term(node)].recipe];
    if (recipe->method == TFX_SCALE) {
        w->parities[node] = (parity){w->rows.count, 1};
        const tfx_value row = GRAPH_SUM(w->graph, 0, {is_scaled(w->mapping, node) ? 1 : w->space, w->bits[node]});
        return APPEND(w->rows, row);
    }
    TRY(add_parities(&w->parities[node], w, recipe));
    w->rows.count += w->parities[node].count;
    return TFHEX_OK;
}

static tfhex_status write_all(tfx_value *out, writer *w, const tfx_value *in) {
    const tfx_logic *logic = &w->mapping->logic;
    TRY(ALLOCATE(w->bits, logic->nodes.count));
    TRY(ALLOCATE(w->parities, logic->nodes.count));
    TRY(ALLOCATE(w->rows.at, w->rows.capacity = MOST_ROWS));
    for (uint32_t node = 1; node < logic->first_gate; node++)
        w->bits[node] = in[node - 1];
    for (uint32_t node = 1; node < logic->nodes.count; node++) {
        if (node >= logic->first_gate && w->mapping->uses[bit_term(node)])
            TRY(write_bit(w, node));
        if (w->mapping->uses[parity_term(node)])
            TRY(write_parity(w, node));
        TRY(tfx_graph_status(w->graph));
    }
    for (size_t bit = 0; bit < w->mapping->output_bits; bit++) {
        const tfx_literal output = logic->outputs[bit];
        out[bit] = GRAPH_SUM(w->graph, output & 1, {output & 1 ? -1 : 1, w->bits[output / 2]});
    }
    return tfx_graph_status(w->graph);
}

tfhex_status tfx_emit_cover(tfx_value *out, tfx_graph *graph, const tfx_mapping *mapping, const tfx_value *in) {
    writer w = {.graph = graph, .mapping = mapping, .space = mapping->space};
    const tfhex_status status = write_all(out, &w, in);
    FREE_ALL(w.bits, w.parities, w.rows.at);
    return status;
}
