/*
 * Choosing an option for each term. A sweep takes the terms in order, and gives each the best option that is ready by
 * its deadline, so the depth never grows. Two covers are made: one of the least depth, and one with no deadlines.
 */
#include "circuit/mapping/mapping.h"

#include <math.h>

typedef enum aim {
    LEVELS, /* the earliest level */
    FLOW,   /* the least share of all the rotations behind it, which sees far but is only an estimate */
    AREA    /* the fewest rotations that nothing else in the cover needs */
} aim;

enum { HORIZON = 24 }; /* a trial follows a change through that many recipes */
enum { NEVER = INT32_MAX };

typedef struct term {
    tfx_option choice;
    uint32_t level, deadline;
    int32_t uses;
    float readers; /* the uses that it is expected to have */
    float flow;    /* the rotations behind it, for each of those */
} term;

typedef struct chooser {
    tfx_mapping *mapping;
    term *terms;
    int32_t *users;  /* of each recipe */
    uint32_t *queue; /* of recipes */
    size_t rotations;
    uint32_t depth;
    int32_t *trail[2 * (HORIZON + 1) * (1 + TFX_VARIABLES)]; /* the counts that two nested trials have changed */
    size_t trodden;
} chooser;

static bool has_options(const chooser *c, uint32_t number) {
    return c->mapping->first[number] < c->mapping->first[number + 1];
}

static uint32_t level_of(const chooser *c, const tfx_recipe *recipe) {
    uint32_t level = 0;
    for (unsigned i = 0; i < recipe->count; i++)
        level = (uint32_t)larger(level, c->terms[recipe->leaves[i]].level);
    return level + takes_rotation(recipe->method);
}

static float flow_of(const chooser *c, uint32_t number) {
    const tfx_recipe *recipe = &c->mapping->recipes.at[number];
    float flow = takes_rotation(recipe->method);
    for (unsigned i = 0; i < recipe->count; i++)
        flow += c->terms[recipe->leaves[i]].flow;
    return flow / (float)smaller(larger((size_t)c->users[number], 1), recipe->form.functions);
}

/* Says whether that was the first to come, or the last to go. */
static bool count(chooser *c, int32_t *counter, int32_t change, bool trial) {
    if (trial)
        c->trail[c->trodden++] = counter;
    *counter += change;
    return *counter == (change > 0);
}

static void undo(chooser *c, size_t mark, int32_t change) {
    while (c->trodden > mark)
        *c->trail[--c->trodden] -= change;
}

/* Adds a user to a recipe or takes one away, with all that follows. Returns how many rotations come or go. */
static uint32_t use(chooser *c, uint32_t first, int32_t change, bool trial) {
    uint32_t rotations = 0;
    c->queue[0] = first;
    for (size_t next = 0, end = 1; next < end; next++) {
        const tfx_recipe *recipe = &c->mapping->recipes.at[c->queue[next]];
        int32_t *users = &c->users[c->queue[next]];
        rotations += takes_rotation(recipe->method) && (*users - (change < 0)) % recipe->form.functions == 0;
        if (!count(c, users, change, trial))
            continue;
        for (unsigned i = 0; i < recipe->count; i++) {
            term *leaf = &c->terms[recipe->leaves[i]];
            if (!has_options(c, recipe->leaves[i]))
                continue;
            if (trial && end > HORIZON)
                rotations += leaf->uses ? 0 : HORIZON; /* so no change is made whose end was not seen */
            else if (count(c, &leaf->uses, change, trial))
                c->queue[end++] = leaf->choice.recipe;
        }
    }
    return rotations;
}

static void choose(chooser *c, uint32_t number, aim goal) {
    const tfx_mapping *mapping = c->mapping;
    term *own = &c->terms[number];
    const uint32_t old = own->choice.recipe;
    const bool counted = goal == AREA && own->uses;
    if (counted)
        (void)use(c, old, -1, true);
    const size_t mark = c->trodden;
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

/* Counts the uses, the rotations and the depth afresh, and sets the deadlines that keep that depth if it is `tight`. */
static void take_stock(chooser *c, bool tight) {
    const tfx_mapping *mapping = c->mapping;
    const tfx_literal *outputs = mapping->logic.outputs;
    memset(c->users, 0, mapping->recipes.count * sizeof *c->users);
    c->rotations = c->depth = 0;
    for (uint32_t number = 0; number < mapping->terms; number++)
        c->terms[number].uses = 0, c->terms[number].deadline = NEVER;
    for (size_t i = 0; i < mapping->logic.output_count; i++) {
        term *output = &c->terms[bit_term(outputs[i] / 2)];
        c->depth = (uint32_t)larger(c->depth, output->level);
        if (output->uses++ == 0 && has_options(c, bit_term(outputs[i] / 2)))
            c->rotations += use(c, output->choice.recipe, 1, false);
    }
    for (size_t i = 0; tight && i < mapping->logic.output_count; i++)
        c->terms[bit_term(outputs[i] / 2)].deadline = c->depth;
    for (uint32_t number = mapping->terms; number-- > 0;) {
        term *own = &c->terms[number];
        own->readers = (own->readers + 2 * (float)own->uses) / 3;
        const tfx_recipe *recipe = &mapping->recipes.at[own->choice.recipe];
        for (unsigned i = 0; own->uses && has_options(c, number) && i < recipe->count; i++) {
            uint32_t *deadline = &c->terms[recipe->leaves[i]].deadline;
            *deadline = (uint32_t)smaller(*deadline, own->deadline - takes_rotation(recipe->method));
        }
    }
}

static void sweep(chooser *c, aim goal, bool tight) {
    for (uint32_t number = 0; number < c->mapping->terms; number++)
        if (has_options(c, number))
            choose(c, number, goal);
    take_stock(c, tight);
}

/* Sharing pays only once two terms have chosen it, so the first estimate takes any two that could as having done so. */
static void expect_sharing(chooser *c) {
    const tfx_mapping *mapping = c->mapping;
    memset(c->users, 0, mapping->recipes.count * sizeof *c->users);
    for (size_t i = 0; i < mapping->options.count; i++)
        c->users[mapping->options.at[i].recipe] += c->users[mapping->options.at[i].recipe] < 2;
}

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
        const double cost = level_cost * c->depth + (double)c->rotations;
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
