/*
 * Entries lie end to end. A shelf that is full is cleared, and doubles up to GROWTH_BYTES, so a loop over several
 * programs soon has an entry for each. Under a memory cap it grows only as far as one entry needs.
 */
#include "runtime/shelf.h"

#include <stdlib.h>

enum { GROWTH_BYTES = 32 << 20 };

static void clear(tfx_shelf *shelf) {
    while (shelf->count)
        free(shelf->entries[--shelf->count].key.data);
    shelf->used = 0;
}

tfhex_status tfx_shelf_take(tfx_shelved **entry, tfx_shelf *shelf, tfx_device *device, uint64_t owner, size_t bytes) {
    bytes = divide_up(bytes, TFX_SHELF_ALIGNMENT) * TFX_SHELF_ALIGNMENT;
    for (*entry = shelf->entries; *entry < shelf->entries + shelf->count; ++*entry)
        if ((*entry)->owner == owner && (*entry)->bytes == bytes)
            return TFHEX_OK;
    if (shelf->count == TFX_SHELF_ENTRIES)
        clear(shelf);
    if (bytes > shelf->buffer.bytes - shelf->used) {
        const size_t wanted = shelf->count && !device->cap ? smaller(2 * (shelf->used + bytes), GROWTH_BYTES) : 0;
        clear(shelf);
        TRY(tfx_buffer_reserve(device, &shelf->buffer, larger(bytes, wanted), 1));
    }
    *entry = &shelf->entries[shelf->count++];
    **entry = (tfx_shelved){owner, bytes, .data = (char *)shelf->buffer.data + shelf->used};
    shelf->used += bytes;
    return TFHEX_OK;
}

void tfx_shelf_release(tfx_shelf *shelf, tfx_device *device) {
    clear(shelf);
    tfx_buffer_release(device, &shelf->buffer);
}
