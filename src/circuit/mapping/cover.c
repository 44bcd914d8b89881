/*
 * Choosing an option for each term, so that the cover costs little:
 *
 *     cost = bootstraps + level_cost * levels
 *
 * The least cost is NP-hard to find, so this follows the heuristics of FPGA mappers. A sweep takes the terms in order,
 * and gives each the option that is best by one aim, among those that are ready by the term's deadline. A first sweep
 * finds the least depth. The deadlines are then the latest levels that keep that depth, and further sweeps recover
 * area, which here is bootstraps: one by area flow, and two by exact area. A second cover is made with no deadlines,
 * and the one of lower cost is taken.
 *
 * A recipe with u users in the cover takes ceil(u / functions) bootstraps, since that many tables fit side by side.
 * Exact area is found by reference counting: a trial adds or removes a user, follows the counts that reach or leave
 * zero, and is then undone. A trial stops after HORIZON recipes, so a sweep takes linear time even on a long chain.
 *
 * Every option computes its term, so nothing here bears on whether the result is right.
 */
#include "circuit/mapping/mapping.h"

#include <math.h>

/* What a sweep minimises for each term. */
typedef enum aim {
    LEVELS, /* the earliest level */
    FLOW,   /* area flow: all the bootstraps behind it, each divided among its readers; it sees far, but estimates */
    AREA    /* exact area: the bootstraps that it adds to the rest of the cover */
} aim;

enum { HORIZON = 24 }; /* the most recipes through which a trial follows a change */
enum { NEVER = INT32_MAX };

/* The state of a term during the sweeps. */
typedef struct term {
    tfx_option choice;
    uint32_t level;    /* at which it is ready */
    uint32_t deadline; /* the latest level that keeps the cover's depth, or NEVER */
    int32_t uses;      /* by outputs, and by recipes in the cover */
    float readers;     /* the uses that it is expected to have: a moving average over the sweeps */
    float flow;        /* its area flow, divided by `readers` */
} term;

typedef struct chooser {
    tfx_mapping *mapping;
    term *terms;
    int32_t *users;  /* for each recipe, the terms in the cover that have chosen it */
    uint32_t *queue; /* the recipes that use() has yet to change */
    size_t bootstraps;
    uint32_t depth;
    int32_t *trail[2 * (HORIZON + 1) * (1 + TFX_VARIABLES)]; /* the counts that two nested trials have changed */
    size_t trail_length;
} chooser;

/* Only the bits of the inputs and of the constant, and the terms of dead nodes, have no options. */
static bool has_options(const chooser *c, uint32_t number) {
    return c->mapping->first[number] < c->mapping->first[number + 1];
}

/* The level at which a recipe's result is ready, by the present choices. */
static uint32_t level_of(const chooser *c, const tfx_recipe *recipe) {
    uint32_t level = 0;
    for (unsigned i = 0; i < recipe->count; i++)
        level = (uint32_t)larger(level, c->terms[recipe->leaves[i]].level);
    return level + takes_bootstrap(recipe->method);
}

/* A recipe's area flow for one user: its own bootstrap and its leaves' flows, divided among the users that fit in it.
 */
static float flow_of(const chooser *c, uint32_t number) {
    const tfx_recipe *recipe = &c->mapping->recipes.at[number];
    float flow = takes_bootstrap(recipe->method);
    for (unsigned i = 0; i < recipe->count; i++)
        flow += c->terms[recipe->leaves[i]].flow;
    return flow / (float)smaller(larger((size_t)c->users[number], 1), recipe->form.functions);
}

/* Adds `change`, which is 1 or -1, to a reference count. Says whether the count has left zero or reached it. */
static bool count(chooser *c, int32_t *counter, int32_t change, bool trial) {
    if (trial)
        c->trail[c->trail_length++] = counter;
    *counter += change;
    return *counter == (change > 0);
}

/* Takes back the trial changes since `mark`, which were all by `change`. */
static void undo(chooser *c, size_t mark, int32_t change) {
    while (c->trail_length > mark)
        *c->trail[--c->trail_length] -= change;
}

/*
 * Adds a user to the recipe `first`, or removes one, and so to the recipes of the leaves that become needed or idle.
 * Returns how many bootstraps come or go. A trial records its changes for undo.
 */
static uint32_t use(chooser *c, uint32_t first, int32_t change, bool trial) {
    uint32_t bootstraps = 0;
    c->queue[0] = first;
    for (size_t next = 0, end = 1; next < end; next++) {
        const tfx_recipe *recipe = &c->mapping->recipes.at[c->queue[next]];
        int32_t *users = &c->users[c->queue[next]];
        bootstraps += takes_bootstrap(recipe->method) && (*users - (change < 0)) % recipe->form.functions == 0;
        if (!count(c, users, change, trial))
            continue;
        for (unsigned i = 0; i < recipe->count; i++) {
            term *leaf = &c->terms[recipe->leaves[i]];
            if (!has_options(c, recipe->leaves[i]))
                continue;
            if (trial && end > HORIZON)
                bootstraps += leaf->uses ? 0 : HORIZON; /* a penalty for what lies out of sight */
            else if (count(c, &leaf->uses, change, trial))
                c->queue[end++] = leaf->choice.recipe;
        }
    }
    return bootstraps;
}

/*
 * Gives a term its best option, with ties going to the least flow. For exact area, the term's present option is first
 * taken out of the cover on trial, so that all options are priced against the same rest.
 */
static void choose(chooser *c, uint32_t number, aim goal) {
    const tfx_mapping *mapping = c->mapping;
    term *own = &c->terms[number];
    const uint32_t old = own->choice.recipe;
    const bool counted = goal == AREA && own->uses;
    if (counted)
        (void)use(c, old, -1, true);
    const size_t mark = c->trail_length;
    float least_cost = INFINITY, least_flow = INFINITY;
    for (size_t i = mapping->first[number]; i < mapping->first[number + 1]; i++) {
        const tfx_option option = mapping->options.at[i];
        const uint32_t level = level_of(c, &mapping->recipes.at[option.recipe]);
        if (level > own->deadline)
            continue;
        const float cost = goal == FLOW ? 0 : (float)(goal == LEVELS ? level : use(c, option.recipe, 1, true));
        undo(c, mark, 1);
        const float flow = flow_of(c, option.recipe);
        if (cost < least_cost || (cost == least_cost && flow < least_flow)) {
            least_cost = cost, least_flow = flow;
            own->choice = option, own->level = level;
        }
    }
    own->flow = least_flow / fmaxf(own->readers, 1);
    undo(c, 0, -1);
    if (counted && own->choice.recipe != old) {
        (void)use(c, own->choice.recipe, 1, false);
        (void)use(c, old, -1, false);
    }
}

/* Counts the uses, the bootstraps and the depth afresh. If `tight`, it sets the deadlines that keep that depth. */
static void recount(chooser *c, bool tight) {
    const tfx_mapping *mapping = c->mapping;
    const tfx_literal *outputs = mapping->logic.outputs;
    memset(c->users, 0, mapping->recipes.count * sizeof *c->users);
    c->bootstraps = c->depth = 0;
    for (uint32_t number = 0; number < mapping->terms; number++)
        c->terms[number].uses = 0, c->terms[number].deadline = NEVER;
    for (size_t i = 0; i < mapping->logic.output_count; i++) {
        term *output = &c->terms[bit_term(outputs[i] / 2)];
        c->depth = (uint32_t)larger(c->depth, output->level);
        if (output->uses++ == 0 && has_options(c, bit_term(outputs[i] / 2)))
            c->bootstraps += use(c, output->choice.recipe, 1, false);
    }
    for (size_t i = 0; tight && i < mapping->logic.output_count; i++)
        c->terms[bit_term(outputs[i] / 2)].deadline = c->depth;
    for (uint32_t number = mapping->terms; number-- > 0;) {
        term *own = &c->terms[number];
        own->readers = (own->readers + 2 * (float)own->uses) / 3;
        const tfx_recipe *recipe = &mapping->recipes.at[own->choice.recipe];
        for (unsigned i = 0; own->uses && has_options(c, number) && i < recipe->count; i++) {
            uint32_t *deadline = &c->terms[recipe->leaves[i]].deadline;
            *deadline = (uint32_t)smaller(*deadline, own->deadline - takes_bootstrap(recipe->method));
        }
    }
}

static void sweep(chooser *c, aim goal, bool tight) {
    for (uint32_t number = 0; number < c->mapping->terms; number++)
        if (has_options(c, number))
            choose(c, number, goal);
    recount(c, tight);
}

/*
 * A recipe gets cheaper only once two terms have chosen it, so no term would be the first. The flow sweep therefore
 * starts as if each recipe had two users, where two could use it.
 */
static void expect_sharing(chooser *c) {
    const tfx_mapping *mapping = c->mapping;
    memset(c->users, 0, mapping->recipes.count * sizeof *c->users);
    for (size_t i = 0; i < mapping->options.count; i++)
        c->users[mapping->options.at[i].recipe] += c->users[mapping->options.at[i].recipe] < 2;
}

/* Makes a cover of the least depth if `tight`, and otherwise one of any depth. */
static void find_cover(chooser *c, bool tight) {
    for (uint32_t node = 0; node < c->mapping->logic.nodes.count; node++)
        c->terms[bit_term(node)] = c->terms[parity_term(node)] =
            (term){.deadline = NEVER, .readers = (float)c->mapping->logic.nodes.at[node].fanout};
    if (tight)
        sweep(c, LEVELS, tight);
    expect_sharing(c);
    sweep(c, FLOW, tight);
    sweep(c, AREA, tight);
    sweep(c, AREA, tight);
}

static tfhex_status choose_cheaper(chooser *c, double level_cost) {
    tfx_mapping *mapping = c->mapping;
    TRY(ALLOCATE(mapping->best, mapping->terms));
    TRY(ALLOCATE(mapping->uses, mapping->terms));
    TRY(ALLOCATE(c->terms, mapping->terms));
    TRY(ALLOCATE(c->users, mapping->recipes.count));
    TRY(ALLOCATE(c->queue, mapping->terms));
    double least = INFINITY;
    for (int tight = 1; tight >= 0 && mapping->recipes.count; tight--) {
        find_cover(c, tight);
        const double cost = level_cost * c->depth + (double)c->bootstraps;
        for (uint32_t number = 0; cost < least && number < mapping->terms; number++)
            mapping->best[number] = c->terms[number].choice, mapping->uses[number] = (uint32_t)c->terms[number].uses;
        least = fmin(least, cost);
    }
    return TFHEX_OK;
}

tfhex_status tfx_choose_cover(tfx_mapping *mapping, double level_cost) {
    chooser c = {.mapping = mapping};
    const tfhex_status status = choose_cheaper(&c, level_cost);
    FREE_ALL(c.terms, c.users, c.queue);
    return status;
}
