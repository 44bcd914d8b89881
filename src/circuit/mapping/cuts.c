/*
 * Finding, for each gate, a few cones of logic that end in it and take one lookup.
 *
 * A cone is given by a cut, and the cuts of a gate with the inputs x and y are
 *
 *     { A united with B : A is {x} or a cut of x, and B is {y} or a cut of y }
 *
 * as far as they have at most six leaves, which is what a truth table holds. There are far too many, so each gate keeps
 * only the best few, and its readers build on those: the method of priority cuts. Cuts are ranked in two orders, by the
 * level at which their leaves are ready and by the bootstraps that those cost. Cuts without a form are ranked apart and
 * kept as well, since a wider cut that is built on one may have a form.
 *
 * A gate keeps at most KEPT cuts, so it tries at most (KEPT + 1)^2 unions. One of those that it keeps is always {x, y},
 * which has a form in any set that mapping.c accepts. So every gate can be made.
 */
#include "circuit/mapping/mapping.h"

#include <math.h>

/* The orders in which cuts are ranked. */
enum { SOONEST, CHEAPEST, ORDERS };

/* A gate keeps PLACES cuts in each order, both with and without a form, and the cut of its own two inputs. */
enum { PLACES = 2, KEPT = 2 * ORDERS * PLACES + 1 };

/*
 * An estimate of what a bit takes at best. `area` is its area flow: the bootstraps behind it, where the cost of each
 * node is divided among that node's readers.
 */
typedef struct price {
    uint32_t level;
    float area;
} price;

typedef struct candidate {
    tfx_cut cut;
    uint64_t filter; /* bit i mod 64 for each leaf i, to rule out unions and equality quickly */
    price price;     /* of the leaves together */
} candidate;

/* The cuts that one gate keeps. */
typedef struct set {
    uint32_t count;
    candidate at[KEPT];
} set;

/* The best cuts so far in one order, with the best first. */
typedef struct shortlist {
    uint32_t count;
    candidate at[PLACES];
} shortlist;

/* What is known of a node that has been visited. */
typedef struct state {
    price price;
    uint32_t readers; /* those not yet visited; after the last, its set is free for another gate */
    uint32_t set;     /* the index of its cuts in `sets` */
} state;

typedef struct finder {
    const tfx_logic *logic;
    tfx_forms *forms;
    state *nodes;
    TFX_ARRAY(set) sets;        /* the first stays empty, for the inputs */
    TFX_ARRAY(uint32_t) spare;  /* the sets that no gate holds */
    shortlist lists[2][ORDERS]; /* of the gate at hand: [0] has cuts without a form, and [1] with */
} finder;

/* Merges the leaves of two cuts. Returns false if they are too many. */
static bool unite(tfx_cut *out, const tfx_cut *a, const tfx_cut *b) {
    out->count = 0;
    for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
        if (out->count == TFX_VARIABLES)
            return false;
        const uint32_t x = i < a->count ? a->leaves[i] : UINT32_MAX, y = j < b->count ? b->leaves[j] : UINT32_MAX;
        out->leaves[out->count++] = x < y ? x : y;
        i += x <= y;
        j += y <= x;
    }
    return true;
}

/* A cut's function, with its variables moved to the places that its leaves have in `wide`. */
static tfx_truth widened(const tfx_cut *cut, const tfx_cut *wide) {
    tfx_truth f = cut->truth;
    for (unsigned i = cut->count, j = wide->count; i > 0 && j > 0;)
        if (wide->leaves[--j] == cut->leaves[i - 1])
            f = truth_swap(f, --i, j);
    return f;
}

/* Removes the leaves that the function does not depend on. */
static void drop_idle_leaves(tfx_cut *cut) {
    unsigned kept = 0;
    for (unsigned i = 0; i < cut->count; i++)
        if (truth_depends(cut->truth, i)) {
            cut->truth = truth_swap(cut->truth, kept, i);
            cut->leaves[kept++] = cut->leaves[i];
        }
    cut->count = kept;
}

/* Works out a candidate's price and filter from its leaves. */
static void appraise(candidate *own, const finder *find) {
    own->price = (price){0, 0};
    own->filter = 0;
    for (unsigned i = 0; i < own->cut.count; i++) {
        const price leaf = find->nodes[own->cut.leaves[i]].price;
        own->price =
            (price){leaf.level > own->price.level ? leaf.level : own->price.level, own->price.area + leaf.area};
        own->filter |= UINT64_C(1) << own->cut.leaves[i] % 64;
    }
}

static bool is_better(const candidate *a, const candidate *b, unsigned order) {
    if (order == SOONEST && a->price.level != b->price.level)
        return a->price.level < b->price.level;
    return a->price.area < b->price.area;
}

static bool same_leaves(const candidate *a, const candidate *b) {
    return a->filter == b->filter && a->cut.count == b->cut.count &&
           memcmp(a->cut.leaves, b->cut.leaves, a->cut.count * sizeof *a->cut.leaves) == 0;
}

/* Whether a candidate is new to the list, and good enough to enter it. */
static bool has_place(const shortlist *list, const candidate *own, unsigned order) {
    if (list->count == PLACES && !is_better(own, &list->at[PLACES - 1], order))
        return false;
    for (uint32_t i = 0; i < list->count; i++)
        if (same_leaves(&list->at[i], own))
            return false;
    return true;
}

static void enter(shortlist *list, const candidate *own, unsigned order) {
    uint32_t at = list->count < PLACES ? list->count++ : PLACES - 1;
    for (; at > 0 && is_better(own, &list->at[at - 1], order); at--)
        list->at[at] = list->at[at - 1];
    list->at[at] = *own;
}

/* Gives a union of two cuts its function and its form. */
static tfhex_status complete(candidate *own, finder *find, const tfx_cut *a, const tfx_cut *b) {
    const tfx_logic_node *gate = &find->logic->nodes.at[own->cut.root];
    const tfx_truth f = widened(a, &own->cut) ^ truth_constant(gate->in[0] & 1);
    const tfx_truth g = widened(b, &own->cut) ^ truth_constant(gate->in[1] & 1);
    own->cut.truth = gate->is_xor ? f ^ g : f & g;
    drop_idle_leaves(&own->cut);
    appraise(own, find);
    return tfx_form_find(&own->cut.form, find->forms, own->cut.truth, own->cut.count);
}

/* Offers the union of two cuts to the shortlists. The search for its form is the slow part, so that comes last. */
static tfhex_status consider(finder *find, uint32_t root, const candidate *a, const candidate *b) {
    candidate own = {.cut.root = root};
    if (__builtin_popcountll(a->filter | b->filter) > TFX_VARIABLES || !unite(&own.cut, &a->cut, &b->cut))
        return TFHEX_OK;
    appraise(&own, find);
    bool wanted = false;
    for (unsigned order = 0; order < ORDERS && !wanted; order++)
        wanted = has_place(&find->lists[0][order], &own, order) || has_place(&find->lists[1][order], &own, order);
    if (!wanted)
        return TFHEX_OK;
    TRY(complete(&own, find, &a->cut, &b->cut));
    shortlist *lists = find->lists[own.cut.form.entries != 0];
    for (unsigned order = 0; order < ORDERS; order++)
        if (has_place(&lists[order], &own, order))
            enter(&lists[order], &own, order);
    return TFHEX_OK;
}

static void keep(set *kept, const candidate *own) {
    for (uint32_t i = 0; i < kept->count; i++)
        if (same_leaves(&kept->at[i], own))
            return;
    kept->at[kept->count++] = *own;
}

/* The trivial cut, whose one leaf is the node. */
static candidate itself(uint32_t node) {
    return (candidate){{truth_variable(0), 1, {node}, .root = node}, .filter = UINT64_C(1) << node % 64};
}

/* Chooses the cuts that a gate keeps. */
static tfhex_status find_set(set *kept, finder *find, uint32_t root) {
    const tfx_logic_node *gate = &find->logic->nodes.at[root];
    const candidate a = itself(gate->in[0] / 2), b = itself(gate->in[1] / 2);
    const set *left = &find->sets.at[find->nodes[a.cut.root].set], *right = &find->sets.at[find->nodes[b.cut.root].set];
    for (unsigned order = 0; order < ORDERS; order++)
        find->lists[0][order].count = find->lists[1][order].count = 0;
    for (uint32_t i = 0; i <= left->count; i++)
        for (uint32_t j = 0; j <= right->count; j++)
            TRY(consider(find, root, i ? &left->at[i - 1] : &a, j ? &right->at[j - 1] : &b));

    /* The gate's own inputs are always a cut, so every gate can be made. */
    kept->count = 1;
    kept->at[0].cut.root = root;
    (void)unite(&kept->at[0].cut, &a.cut, &b.cut);
    TRY(complete(&kept->at[0], find, &a.cut, &b.cut));
    for (unsigned list = 0; list < 2 * ORDERS; list++)
        for (uint32_t i = 0; i < find->lists[list / ORDERS][list % ORDERS].count; i++)
            keep(kept, &find->lists[list / ORDERS][list % ORDERS].at[i]);
    return TFHEX_OK;
}

/* Appends a gate's cuts that have forms, prices the gate, and releases the sets that it was the last to read. */
static tfhex_status visit(tfx_cuts *cuts, finder *find, uint32_t root) {
    if (!find->spare.count) {
        TRY(APPEND(find->spare, (uint32_t)find->sets.count));
        TRY(APPEND(find->sets, (set){0}));
    }
    const tfx_logic_node *gate = &find->logic->nodes.at[root];
    state *own = &find->nodes[root];
    *own = (state){{UINT32_MAX, INFINITY}, gate->fanout, find->spare.at[--find->spare.count]};
    set *kept = &find->sets.at[own->set];
    TRY(find_set(kept, find, root));
    for (const candidate *each = kept->at; each < kept->at + kept->count; each++)
        if (each->cut.form.entries) {
            TRY(APPEND(*cuts, each->cut));
            own->price.level = (uint32_t)smaller(own->price.level, each->price.level + (each->cut.count > 1));
            own->price.area = fminf(own->price.area, (1 + each->price.area) / (float)gate->fanout);
        }
    for (unsigned i = 0; i < 2; i++) {
        state *input = &find->nodes[gate->in[i] / 2];
        if (input->set && --input->readers == 0)
            TRY(APPEND(find->spare, input->set));
    }
    return TFHEX_OK;
}

static tfhex_status visit_all(tfx_cuts *cuts, finder *find) {
    const tfx_logic *logic = find->logic;
    TRY(ALLOCATE(find->nodes, logic->nodes.count));
    TRY(APPEND(find->sets, (set){0}));
    for (uint32_t node = logic->first_gate; node < logic->nodes.count; node++)
        if (logic->nodes.at[node].fanout)
            TRY(visit(cuts, find, node));
    return TFHEX_OK;
}

tfhex_status tfx_find_cuts(tfx_cuts *cuts, const tfx_logic *logic, tfx_forms *forms) {
    finder find = {.logic = logic, .forms = forms};
    const tfhex_status status = visit_all(cuts, &find);
    FREE_ALL(find.nodes, find.sets.at, find.spare.at);
    return status;
}
