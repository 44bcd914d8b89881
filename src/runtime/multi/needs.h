/* The memory that lookups take on each device of a list, apart from their inputs, tables and outputs. */
#ifndef TFX_RUNTIME_MULTI_NEEDS_H
#define TFX_RUNTIME_MULTI_NEEDS_H

#include "runtime/multi/devices.h"

/* The sizes of a lookup that decide its memory. */
typedef struct tfx_load {
    tfhex_kind in, out;
    size_t rows;
    size_t outputs, samples; /* the rows that it writes: in all, and at most for one input row */
    size_t tables;           /* the most distinct ones in any share */
} tfx_load;

/*
 * A device's buffers. On the first device, tables and results are those on their way to and from the peers, and there
 * are no inputs.
 */
typedef enum tfx_use { TFX_ARGUMENTS, TFX_SWITCHES, TFX_TABLES, TFX_INPUTS, TFX_RESULTS, TFX_USES } tfx_use;

/* The bytes that each device needs. It starts zeroed. */
typedef struct tfx_needs {
    size_t buffers[TFX_MAX_DEVICES][TFX_USES];
    size_t least[TFX_MAX_DEVICES], most[TFX_MAX_DEVICES]; /* the backend's own, with no room and with any */
} tfx_needs;

/* Raises each figure to at least what a lookup with this load needs. */
void tfx_needs_add(tfx_needs *needs, const tfx_devices *list, tfx_load load);

/* Over all devices: what a cap must leave, and the most that is taken without one. */
size_t tfx_needs_least(const tfx_needs *needs);
size_t tfx_needs_most(const tfx_needs *needs);

/* The rows of results that a chunk of so many rows can have. */
static inline size_t chunk_outputs(tfx_load load, size_t chunk) {
    return smaller(chunk * load.samples, load.outputs - (load.rows - chunk));
}

#endif
