/*
 * Counts the buffers that split.c and peer.c take, so that they can be reserved or reported before any work is queued.
 */
#include "runtime/multi/needs.h"

#include "backend/lookup.h"
#include "backend/map.h"

static void raise_to(size_t *figure, size_t bytes) { *figure = larger(*figure, bytes); }

static size_t row_bytes(const tfx_device *device, tfhex_kind kind) {
    return tfhex_params_row_words(&device->params, kind) * sizeof(uint64_t);
}

/* What any device needs to rotate `rows` rows, `chunk` at a time. */
static void add_stages(tfx_needs *needs, size_t index, tfx_device *device, tfhex_kind in, size_t rows, size_t chunk) {
    raise_to(&needs->buffers[index][TFX_ARGUMENTS], rows * sizeof(tfx_rotation));
    raise_to(&needs->buffers[index][TFX_SWITCHES], chunk * switched_bytes(&device->params, in));
    raise_to(&needs->least[index], device->backend->lookup_bytes(device, chunk, 0));
    raise_to(&needs->most[index], device->backend->lookup_bytes(device, chunk, SIZE_MAX));
    if (rows % chunk)
        raise_to(&needs->most[index], device->backend->lookup_bytes(device, rows % chunk, SIZE_MAX));
}

void tfx_needs_add(tfx_needs *needs, const tfx_devices *list, tfx_load load) {
    const tfx_shares shares = tfx_devices_share(list, load.rows);
    size_t tables = 0;
    for (size_t i = 1; i < list->count; i++) {
        tfx_device *device = list->at[i].device;
        const size_t rows = shares.rows[i];
        if (rows == 0)
            continue;
        const size_t chunk = tfx_share_chunk(device, rows), slots = chunk < rows ? 2 : 1;
        add_stages(needs, i, device, load.in, rows, chunk);
        raise_to(&needs->buffers[i][TFX_TABLES], smaller(rows, load.tables) * row_bytes(device, TFHEX_GLWE));
        raise_to(&needs->buffers[i][TFX_INPUTS], slots * chunk * row_bytes(device, load.in));
        raise_to(&needs->buffers[i][TFX_RESULTS], slots * chunk_outputs(load, chunk) * row_bytes(device, load.out));
        tables += smaller(rows, load.tables);
    }
    tfx_device *first = list->at[0].device;
    if (shares.rows[0] > 0)
        add_stages(needs, 0, first, load.in, shares.rows[0], shares.rows[0]);
    if (shares.rows[0] < load.rows) {
        raise_to(&needs->buffers[0][TFX_ARGUMENTS], map_bytes(load.outputs, load.outputs));
        raise_to(&needs->buffers[0][TFX_TABLES], tables * row_bytes(first, TFHEX_GLWE));
        raise_to(&needs->buffers[0][TFX_RESULTS], load.outputs * row_bytes(first, load.out));
    }
}

static size_t in_buffers(const tfx_needs *needs) {
    size_t bytes = 0;
    for (size_t i = 0; i < TFX_MAX_DEVICES; i++)
        for (size_t use = 0; use < TFX_USES; use++)
            bytes += needs->buffers[i][use];
    return bytes;
}

/* Backends take their space at the same time, each up to an equal part of the room, so a part must suit them all. */
size_t tfx_needs_least(const tfx_needs *needs) {
    size_t parts = 0, part = 0;
    for (size_t i = 0; i < TFX_MAX_DEVICES; i++) {
        parts += needs->least[i] > 0;
        part = larger(part, needs->least[i]);
    }
    return in_buffers(needs) + parts * part;
}

size_t tfx_needs_most(const tfx_needs *needs) {
    size_t bytes = in_buffers(needs);
    for (size_t i = 0; i < TFX_MAX_DEVICES; i++)
        bytes += needs->most[i];
    return larger(bytes, tfx_needs_least(needs));
}
