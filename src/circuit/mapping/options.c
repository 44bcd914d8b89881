/*
 * Listing the options of each term, from the cuts and the XOR gates.
 *
 *     a gate's bit       a lookup for each of its cuts; for an XOR, also a lookup of the sum of its inputs' parities
 *     a node's parity    its own bit times the message space; for an XOR, also the sum of its inputs' parities
 *
 * Cuts with the same leaves are a family. Those of a family that have the same form get one recipe, which lets cover.c
 * see that their tables fit in one blind rotation.
 */
#include "circuit/mapping/mapping.h"

enum { NONE = INT32_MAX };

/* Only this many recipes of a family are tried, so that many gates on the same few bits take no quadratic time. */
enum { MOST_RELATIVES = 8 };

typedef struct lister {
    tfx_mapping *mapping;
    tfx_pool families;          /* the distinct lists of leaves */
    TFX_ARRAY(uint32_t) latest; /* the last recipe of each family */
    TFX_ARRAY(uint32_t) before; /* for each recipe, the one before it in its family, or NONE */
    uint32_t *own;              /* each cut's recipe */
    uint32_t *family;           /* each cut's family */
} lister;

/* Gives the cut of that index its family and its recipe, and adds either if it is new. */
static tfhex_status find_recipe(lister *list, size_t index, const tfx_cut *cut) {
    tfx_mapping *mapping = list->mapping;
    tfx_recipe recipe = {cut->count > 1 ? TFX_SUM_LOOKUP : TFX_COPY, cut->count, .form = cut->form};
    int64_t leaves[1 + TFX_VARIABLES] = {0};
    for (unsigned i = 0; i < cut->count; i++)
        leaves[1 + i] = recipe.leaves[i] = bit_term(cut->leaves[i]);
    TRY(tfx_pool_add(&list->family[index], &list->families, leaves, 1 + cut->count));
    if (list->family[index] == list->latest.count)
        TRY(APPEND(list->latest, NONE));
    uint32_t *latest = &list->latest.at[list->family[index]], found = *latest;
    for (unsigned seen = 0; found != NONE && seen < MOST_RELATIVES; found = list->before.at[found], seen++)
        if (memcmp(&mapping->recipes.at[found].form, &cut->form, sizeof cut->form) == 0) {
            list->own[index] = found;
            return TFHEX_OK;
        }
    TRY(APPEND(list->before, *latest));
    list->own[index] = *latest = (uint32_t)mapping->recipes.count;
    return APPEND(mapping->recipes, recipe);
}

/* Adds a recipe to the options of the term at hand, if its form can compute the cut's function. */
static tfhex_status offer(tfx_mapping *mapping, uint32_t recipe, const tfx_cut *cut) {
    tfx_option option = {recipe, 0};
    if (!tfx_form_table(&option.table, &mapping->recipes.at[recipe].form, cut->truth, cut->count))
        return TFHEX_OK;
    return APPEND(mapping->options, option);
}

/* Offers a cut's own recipe, and those of its family that have room. So a full adder's sum can use its carry's form. */
static tfhex_status offer_lookups(lister *list, size_t index, const tfx_cut *cut) {
    TRY(offer(list->mapping, list->own[index], cut));
    uint32_t other = list->latest.at[list->family[index]];
    for (unsigned seen = 0; other != NONE && seen < MOST_RELATIVES; other = list->before.at[other], seen++)
        if (other != list->own[index] && list->mapping->recipes.at[other].form.functions > 1)
            TRY(offer(list->mapping, other, cut));
    return TFHEX_OK;
}

/* Adds a recipe that only the term at hand can use. */
static tfhex_status offer_new(tfx_mapping *mapping, tfx_recipe recipe) {
    recipe.form.functions = 1;
    TRY(APPEND(mapping->options, (tfx_option){(uint32_t)mapping->recipes.count, 0}));
    return APPEND(mapping->recipes, recipe);
}

/* If the node is a live XOR gate, offers that method on the parities of its inputs. */
static tfhex_status offer_xor(tfx_mapping *mapping, tfx_method method, tfx_logic_node gate) {
    const tfx_recipe recipe = {method, 2, .leaves = {parity_term(gate.in[0] / 2), parity_term(gate.in[1] / 2)}};
    return gate.is_xor && gate.fanout ? offer_new(mapping, recipe) : TFHEX_OK;
}

static tfhex_status list_all(lister *list, const tfx_cuts *cuts) {
    tfx_mapping *mapping = list->mapping;
    TRY(ALLOCATE(list->own, cuts->count));
    TRY(ALLOCATE(list->family, cuts->count));
    TRY(ALLOCATE(mapping->first, (size_t)mapping->terms + 1));
    for (size_t i = 0; i < cuts->count; i++)
        TRY(find_recipe(list, i, &cuts->at[i]));
    size_t next = 0;
    for (uint32_t node = 0; node < mapping->logic.nodes.count; node++) {
        const tfx_logic_node own = mapping->logic.nodes.at[node];
        for (; next < cuts->count && cuts->at[next].root == node; next++)
            TRY(offer_lookups(list, next, &cuts->at[next]));
        TRY(offer_xor(mapping, TFX_PARITY_LOOKUP, own));
        mapping->first[parity_term(node)] = mapping->options.count;
        if (own.fanout)
            TRY(offer_new(mapping, (tfx_recipe){TFX_SCALE, 1, .leaves = {bit_term(node)}}));
        TRY(offer_xor(mapping, TFX_PARITY_SUM, own));
        mapping->first[bit_term(node + 1)] = mapping->options.count;
    }
    return TFHEX_OK;
}

tfhex_status tfx_list_options(tfx_mapping *mapping, const tfx_cuts *cuts) {
    lister list = {.mapping = mapping};
    const tfhex_status status = list_all(&list, cuts);
    tfx_pool_free(&list.families);
    FREE_ALL(list.latest.at, list.before.at, list.own, list.family);
    return status;
}
