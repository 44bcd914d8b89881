/*
 * The inside of a schedule: a list of *items* for one instance, each a sum that is looked up or is a row of a result.
 * The results of lookups lie in numbered *slots* of one row each.
 */
#ifndef TFX_PROGRAM_ITEMS_H
#define TFX_PROGRAM_ITEMS_H

#include "program/nodes.h"
#include "program/schedule.h"

enum { TFX_SLOTS = INT32_MAX };

/* One term of an item: a row of an operand or a slot, times a weight. */
typedef struct tfx_read {
    uint32_t operand, row; /* or TFX_SLOTS, and a slot */
    uint64_t weight;
} tfx_read;

/* A sum of reads and a constant. If it is looked up, that is in `table`, with the results from `slot` on. */
typedef struct tfx_item {
    size_t first, end; /* its reads */
    uint64_t constant;
    uint32_t table, slot;
    tfx_rotation rotation; /* without its pointers */
} tfx_item;

/* What one graph of a schedule has an instance do. */
typedef struct tfx_variant {
    TFX_ARRAY(tfx_read) reads;
    tfx_item *items; /* the lookups of each level in order, and then the outputs */
    size_t *levels;  /* the first item of each level, then the first output, and then the end */
    size_t depth;    /* the number of levels */
    tfx_port *inputs, *outputs;
    size_t input_count;
} tfx_variant;

/* The sizes are the greatest of any variant, so that every instance can be given the same room. */
struct tfx_schedule {
    uint64_t serial; /* by which streams know it */
    tfx_figures figures;
    TFX_ARRAY(tfx_variant) variants;
    tfx_pool tables; /* of all variants, each with a word for every box */
    size_t slots;
    size_t most_reads; /* in a level, or for the outputs */

    size_t output_count;
    TFX_ARRAY(size_t) result_rows; /* in an instance of each result */
};

static inline const tfx_variant *instance_variant(const tfx_schedule *schedule, const uint32_t *variant_of,
                                                  size_t instance) {
    return &schedule->variants.at[variant_of ? variant_of[instance] : 0];
}

typedef struct tfx_items {
    const tfx_item *at;
    size_t count;
} tfx_items;

static inline size_t count_reads(tfx_items items) {
    return items.count ? items.at[items.count - 1].end - items.at->first : 0;
}

/* Stands for the outputs, where a level is asked for. */
#define TFX_OUTPUTS SIZE_MAX

/* The items of a level, counted from 0. A variant has none in the levels past its own depth. */
static inline tfx_items level_items(const tfx_variant *variant, size_t level) {
    const size_t index = smaller(level, variant->depth), first = variant->levels[index];
    const bool past = level != TFX_OUTPUTS && level >= variant->depth;
    return (tfx_items){variant->items + first, past ? 0 : variant->levels[index + 1] - first};
}

#endif
