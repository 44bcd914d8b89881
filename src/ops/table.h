/* Public tables, as lookups see them. */
#ifndef TFX_OPS_TABLE_H
#define TFX_OPS_TABLE_H

#include "ops/test_polynomial.h"
#include "runtime/context.h"

/* What a lookup needs to know of a table, be it public or a row of a GLWE batch. */
typedef struct tfx_table_view {
    const uint64_t *words;    /* a GLWE row, in which each entry fills N / space coefficients */
    uint64_t space;           /* of its inputs; 0 for an accumulator that is no table */
    size_t domain, functions; /* `functions` tables of `domain` entries, beginning space / functions entries apart */
    bool negacyclic;
    const int64_t *values; /* the entries, on the host; null if they are encrypted */
    tfhex_bounds bounds;   /* of the GLWE row */
} tfx_table_view;

/* The functions of a public table share the space evenly, and each entry is one box. */
static inline tfx_layout view_layout(tfx_table_view view) {
    return (tfx_layout){view.space, view.functions, view.space / view.functions, 1};
}

/* A public table. It never changes, so streams share it without ordering. */
struct tfhex_table {
    tfhex_context *context;
    tfx_table_view view;
    size_t columns; /* of a table of two inputs, or 0 */
    tfx_buffer storage;
    int64_t *values;
};

#endif
