/*
 * The keys inside an evaluation key, by role.
 *
 * Each encrypts the bits of one secret, its source, under another, its destination. There are two forms:
 *
 *   keyswitch key   [source bit][gadget level] rows of the destination, each holding the bit times the gadget's weight
 *   bootstrap key   GGSW rows. A classic key has one for each source bit. A multi-bit key has [group][pattern], each
 *                   holding 1 if the group's bits spell the pattern, and otherwise 0
 *
 * Allocation, generation, files and sizes all work from the table in keys.c. A new key is a role and a row there.
 */
#ifndef TFX_PARAMS_KEYS_H
#define TFX_PARAMS_KEYS_H

#include "params/lists.h"

/* In the order of a stored key. */
typedef enum tfx_role {
    TFX_FOR_LOOKUP,    /* the keyswitch that begins a lookup, from the large key to the small one */
    TFX_FOR_BOOTSTRAP, /* the blind rotation */
    TFX_FOR_NARROW,    /* the blind rotation of narrow batches, if the set has a key for that: see narrow_params */
    TFX_FOR_CAST,      /* optional: a keyswitch from the secret of a dedicated public key */
    TFX_FOR_PACKING,   /* optional: a keyswitch from the large key to the GLWE key of packed lists */
    TFX_ROLES
} tfx_role;

/* The figures of one key. They are all zero if the key is absent. */
typedef struct tfx_key_spec {
    unsigned dimension; /* the bits of the source */
    tfx_gadget gadget;
    unsigned grouping; /* 0 for a keyswitch key. For a bootstrap key, the source bits that a step takes. */
    bool rounded;      /* for a keyswitch key: devices round its words to their top 32 bits */
    /* The kind of the key's rows: TFHEX_LWE, TFHEX_LWE_SMALL or TFHEX_GLWE, with the set's noise, or TFHEX_PACKED. */
    tfhex_kind destination;
    /* For TFHEX_PACKED, the rows are GLWE rows of this shape, with this noise. */
    tfx_list list;
    tfx_distribution noise;
} tfx_key_spec;

enum { TFX_MAX_FIGURES = 4 };

/* One row of the table. */
typedef struct tfx_role_traits {
    /* Secrets, each named by the kind of rows under it. TFHEX_COMPACT is that of a dedicated public key. */
    tfhex_kind source, destination;
    /* Completes a spec that has its dimension and destination, as this release would generate the key. */
    tfhex_status (*choose)(tfx_key_spec *spec, const tfhex_params *params);
    /* Null if the set alone decides the key. Otherwise the key is optional, and this checks a spec from outside. */
    tfhex_status (*check)(const tfhex_params *params, tfx_key_spec spec);
    /* The part of a file that comes before the key's rows, if any, and the offsets in the spec of its 32-bit figures.
     */
    const char *tag;
    size_t figure_count, figures[TFX_MAX_FIGURES];
} tfx_role_traits;

extern const tfx_role_traits tfx_roles[TFX_ROLES];

/* The spec of a key that every evaluation key of the set has. It is absent for an optional role, or one that the set
 * lacks. */
tfx_key_spec tfx_required_key(const tfhex_params *params, tfx_role role);

/* A spec with only the role's usual destination, and the dimension of its source where the set gives that. */
tfx_key_spec tfx_blank_key(const tfhex_params *params, tfx_role role);

/* The optional keys that this release generates. Stored keys carry their figures, so a later one may choose others. */
tfx_key_spec tfx_default_cast(const tfhex_params *params, unsigned dimension, tfhex_kind destination);
tfhex_status tfx_default_packing(tfx_key_spec *packing, const tfhex_params *params);

/* The GGSW rows of a bootstrap key. */
static inline size_t key_ggsws(tfx_key_spec spec) {
    return spec.dimension / spec.grouping * group_ggsws(spec.grouping);
}

/* The key's words, as LWE or GLWE rows. An absent key has no rows. */
tfx_row_layout tfx_key_layout(const tfhex_params *params, tfx_key_spec spec);

/*
 * A keyswitch as a device sees it. It takes rows of `dimension` + 1 words to rows of `width`: it puts the input's body
 * at word `body` of a row of zeros, and subtracts each digit of the mask times its key row.
 */
typedef struct tfx_keyswitch {
    size_t dimension, width, body;
    tfx_gadget gadget;
    unsigned key_bits; /* 64, or 32 if the key's words are those of keyswitch_key_word */
} tfx_keyswitch;

/*
 * A word of a stored keyswitch key, as every device uses it. With 32 key bits its low half is zero, so only the top
 * halves need be kept and multiplied. The key is public, so rounding it costs no security, only a little noise.
 */
TFX_INLINE uint64_t keyswitch_key_word(tfx_keyswitch shape, uint64_t word) {
    return torus_round(word, UINT64_C(1) << (64 - shape.key_bits));
}

/* The digits of one input row, which is also the number of key rows. */
TFX_INLINE size_t keyswitch_digits(tfx_keyswitch shape) { return shape.dimension * shape.gadget.levels; }

/* The keyswitch that a key serves. It is all zero for a bootstrap key or an absent one. */
tfx_keyswitch tfx_keyswitch_of(const tfhex_params *params, tfx_key_spec spec);

/* The keyswitch of a lookup, and the rows of its key. */
tfx_keyswitch tfx_lookup_keyswitch(const tfhex_params *params);
static inline size_t keyswitch_key_rows(const tfhex_params *params) {
    return large_dimension(params) * params->keyswitch.levels;
}

#endif
