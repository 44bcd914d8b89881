/*
 * Places lie end to end. A shelf that is full is cleared, and doubles up to GROWTH_BYTES, so a loop over several
 * programs soon has a place for each. Under a memory cap it grows only as far as one place needs.
 */
#include "runtime/shelf.h"

#include <stdlib.h>

enum { GROWTH_BYTES = 32 << 20 };

static void clear(tfx_shelf *shelf) {
    while (shelf->count)
        free(shelf->places[--shelf->count].key.data);
    shelf->used = 0;
}

tfhex_status tfx_shelf_take(tfx_place **place, tfx_shelf *shelf, tfx_device *device, uint64_t owner, size_t bytes) {
    bytes = divide_up(bytes, TFX_SHELF_ALIGNMENT) * TFX_SHELF_ALIGNMENT;
    for (*place = shelf->places; *place < shelf->places + shelf->count; ++*place)
        if ((*place)->owner == owner && (*place)->bytes == bytes)
            return TFHEX_OK;
    if (shelf->count == TFX_SHELF_PLACES)
        clear(shelf);
    if (bytes > shelf->buffer.bytes - shelf->used) {
        const size_t wanted = shelf->count && !device->cap ? smaller(2 * (shelf->used + bytes), GROWTH_BYTES) : 0;
        clear(shelf);
        TRY(tfx_buffer_reserve(device, &shelf->buffer, larger(bytes, wanted), 1));
    }
    *place = &shelf->places[shelf->count++];
    **place = (tfx_place){owner, bytes, .data = (char *)shelf->buffer.data + shelf->used};
    shelf->used += bytes;
    return TFHEX_OK;
}

void tfx_shelf_release(tfx_shelf *shelf, tfx_device *device) {
    clear(shelf);
    tfx_buffer_release(device, &shelf->buffer);
}
