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

struct tfx_schedule {
    tfx_figures figures;
    TFX_ARRAY(tfx_read) reads;
    tfx_item *items; /* the lookups of each level in turn, and then the outputs */
    size_t *levels;  /* the first item of each level, then the first output, and then the end */
    tfx_pool tables; /* a word for each value of the message space */
    size_t slots;
    size_t most_reads; /* in a level, or for the outputs */

    tfx_port *inputs, *outputs;
    size_t input_count, output_count;
    TFX_ARRAY(size_t) result_rows; /* in an instance of each result */
};

#endif
