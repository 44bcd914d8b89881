/* The table of roles: how each key's figures are chosen, checked and stored, and the layout that follows from them. */
#include "params/keys.h"

#include "params/curve.h"
#include "params/noise.h"

enum {
    /* A value's keyswitch makes a whole GLWE row, so short polynomials keep the key and the work small. */
    PACKING_SIZE = 256,
    PACKING_BASE_LOG = 7,    /* the widest digits that tensor cores take */
    LARGE_CAST_BASE_LOG = 24 /* as in TFHE-rs */
};

/* The share of a decryption's variance that packing may take. */
static const double PACKING_SHARE = 0.25;

/* ---- Choosing ---- */

static tfhex_status choose_lookup(tfx_key_spec *spec, const tfhex_params *params) {
    spec->gadget = params->keyswitch;
    spec->rounded = params->keyswitch_rounded;
    return TFHEX_OK;
}

static tfhex_status choose_bootstrap(tfx_key_spec *spec, const tfhex_params *params) {
    spec->gadget = params->bootstrap;
    spec->grouping = params->grouping;
    return TFHEX_OK;
}

static tfhex_status choose_narrow(tfx_key_spec *spec, const tfhex_params *params) {
    const tfhex_params narrow = narrow_params(params);
    if (narrow.grouping)
        return choose_bootstrap(spec, &narrow);
    *spec = (tfx_key_spec){0};
    return TFHEX_OK;
}

tfx_key_spec tfx_default_cast(const tfhex_params *params, unsigned dimension, tfhex_kind destination) {
    const tfx_gadget gadget = destination == TFHEX_LWE ? (tfx_gadget){LARGE_CAST_BASE_LOG, 1} : params->keyswitch;
    return (tfx_key_spec){.dimension = dimension, .gadget = gadget, .destination = destination};
}

static tfhex_status choose_cast(tfx_key_spec *spec, const tfhex_params *params) {
    *spec = tfx_default_cast(params, spec->dimension, spec->destination);
    return TFHEX_OK;
}

/* The smallest key within budget: a gadget level costs more than a polynomial, and that more than a byte of a word. */
tfhex_status tfx_default_packing(tfx_key_spec *packing, const tfhex_params *params) {
    const double budget = PACKING_SHARE * tfx_variance_limit(params, tfhex_params_space(params));
    *packing = tfx_blank_key(params, TFX_FOR_PACKING);
    for (unsigned levels = 1; levels * PACKING_BASE_LOG <= 64; levels++)
        for (unsigned polys = 1; polys <= TFX_MAX_LIST_POLYS; polys++)
            for (unsigned bits = 16; bits <= 64; bits += 8) {
                packing->gadget = (tfx_gadget){PACKING_BASE_LOG, levels};
                packing->list = (tfx_list){polys, PACKING_SIZE, bits, true};
                packing->noise = tfx_least_secure_noise(list_dimension(packing->list), false);
                if (tfx_packing_variance(params, *packing) <= budget)
                    return TFHEX_OK;
            }
    return FAIL(TFHEX_ERROR_PARAMS, "no packing is precise enough for the set %s; use a smaller message space",
                params->name);
}

/* ---- Checking ---- */

static tfhex_status check_gadget(tfx_gadget gadget) {
    REQUIRE(gadget.base_log >= 1 && gadget.base_log <= 62 && gadget.levels >= 1 &&
                gadget.levels <= 64 / gadget.base_log,
            TFHEX_ERROR_PARAMS, "a keyswitch cannot have %u levels of %u bits", gadget.levels, gadget.base_log);
    return TFHEX_OK;
}

static tfhex_status check_cast(const tfhex_params *params, tfx_key_spec cast) {
    TRY(tfx_check_list(params, TFHEX_COMPACT, compact_list(cast.dimension, true)));
    REQUIRE(cast.destination == TFHEX_LWE || cast.destination == TFHEX_LWE_SMALL, TFHEX_ERROR_PARAMS,
            "a cast key leads to the large key or the small one");
    return check_gadget(cast.gadget);
}

static tfhex_status check_packing(const tfhex_params *params, tfx_key_spec packing) {
    TRY(tfx_check_list(params, TFHEX_PACKED, packing.list));
    TRY(check_gadget(packing.gadget));
    return tfx_check_list_noise(params, packing.list, packing.noise);
}

/* ---- The table ---- */

_Static_assert(sizeof(unsigned) == sizeof(uint32_t) && sizeof(tfhex_kind) == sizeof(uint32_t), "figures have 32 bits");

#define AT(member) offsetof(tfx_key_spec, member)

/* clang-format off */
const tfx_role_traits tfx_roles[TFX_ROLES] = {
    [TFX_FOR_LOOKUP]    = {TFHEX_LWE,       TFHEX_LWE_SMALL, choose_lookup,       NULL,          NULL,      0, {0}},
    [TFX_FOR_BOOTSTRAP] = {TFHEX_LWE_SMALL, TFHEX_GLWE,      choose_bootstrap,    NULL,          NULL,      0, {0}},
    [TFX_FOR_NARROW]    = {TFHEX_LWE_SMALL, TFHEX_GLWE,      choose_narrow,       NULL,          "narrow",  0, {0}},
    [TFX_FOR_CAST]      = {TFHEX_COMPACT,   TFHEX_LWE,       choose_cast,         check_cast,    "cast",    4,
                           {AT(dimension), AT(gadget.base_log), AT(gadget.levels), AT(destination)}},
    [TFX_FOR_PACKING]   = {TFHEX_LWE,       TFHEX_PACKED,    tfx_default_packing, check_packing, "packing", 2,
                           {AT(gadget.base_log), AT(gadget.levels)}},
};
/* clang-format on */

tfx_key_spec tfx_blank_key(const tfhex_params *params, tfx_role role) {
    const size_t source_words = tfhex_params_row_words(params, tfx_roles[role].source);
    return (tfx_key_spec){.dimension = source_words ? (unsigned)source_words - 1 : 0,
                          .destination = tfx_roles[role].destination};
}

tfx_key_spec tfx_required_key(const tfhex_params *params, tfx_role role) {
    tfx_key_spec spec = tfx_blank_key(params, role);
    return !tfx_roles[role].check && tfx_roles[role].choose(&spec, params) == TFHEX_OK ? spec : (tfx_key_spec){0};
}

/* ---- Layouts ---- */

tfx_row_layout tfx_key_layout(const tfhex_params *params, tfx_key_spec spec) {
    const size_t per_level = spec.grouping ? key_ggsws(spec) * (params->glwe_dimension + 1) : spec.dimension;
    const size_t rows = per_level * spec.gadget.levels;
    if (spec.destination == TFHEX_PACKED)
        return (tfx_row_layout){rows, list_dimension(spec.list) + spec.list.size, spec.list.size};
    return tfx_layout_of(params, spec.destination, rows);
}

tfx_keyswitch tfx_keyswitch_of(const tfhex_params *params, tfx_key_spec spec) {
    if (!spec.dimension || spec.grouping)
        return (tfx_keyswitch){0};
    const tfx_row_layout layout = tfx_key_layout(params, spec);
    return (tfx_keyswitch){spec.dimension, layout.width, layout.width - layout.body, spec.gadget,
                           spec.rounded ? 32 : 64};
}

tfx_keyswitch tfx_lookup_keyswitch(const tfhex_params *params) {
    return tfx_keyswitch_of(params, tfx_required_key(params, TFX_FOR_LOOKUP));
}
