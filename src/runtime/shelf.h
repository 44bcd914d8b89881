/*
 * A stream's *shelf*: device memory in which its latest programs keep what is the same from run to run, namely their
 * tables and the descriptions of their rows.
 *
 * It belongs to the stream and not to the program, since the descriptions point into the stream's workspace. Only the
 * stream's own queue touches it, in order, so an entry can be given to another program at any time without waiting.
 */
#ifndef TFX_RUNTIME_SHELF_H
#define TFX_RUNTIME_SHELF_H

#include "backend/backend.h"
#include "runtime/scratch.h"

enum { TFX_SHELF_ENTRIES = 64, TFX_SHELF_ALIGNMENT = 256 };

/* One program's part. Its owner notes what it holds, in fields that are zero when the entry is new. */
typedef struct tfx_shelved {
    uint64_t owner;
    size_t bytes;
    char *data;

    bool has_tables;
    tfx_scratch key; /* the words for which its descriptions were written */
    size_t key_words;
} tfx_shelved;

/* It starts zeroed, which means empty. */
typedef struct tfx_shelf {
    tfx_buffer buffer;
    size_t used, count;
    tfx_shelved entries[TFX_SHELF_ENTRIES];
} tfx_shelf;

/* Finds the owner's entry of that size, or makes one, for which all others may have to go. `bytes` is not 0. */
tfhex_status tfx_shelf_take(tfx_shelved **entry, tfx_shelf *shelf, tfx_device *device, uint64_t owner, size_t bytes);

/* Waits for the work that may use the shelf, and leaves it empty. */
void tfx_shelf_release(tfx_shelf *shelf, tfx_device *device);

#endif
