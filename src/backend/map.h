/*
 * Writes a sparse linear map in the form that backends read: a block of sums, and right after it their addends, so that
 * one copy takes both to a device.
 *
 *     tfx_map map = map_in(memory, 1);
 *     tfx_sum *sum = map_sum(&map, out, constant, 2);
 *     map_add(&map, sum, a, 1);
 *     map_add(&map, sum, b, 3);
 */
#ifndef TFX_BACKEND_MAP_H
#define TFX_BACKEND_MAP_H

#include "backend/backend.h"

typedef struct tfx_map {
    tfx_sum *sums; /* the start of the block, in host memory */
    size_t room;   /* for sums; the addends come after that many */
    size_t rows, addend_count;
} tfx_map;

/* The size of the block for that many sums and addends. */
static inline size_t map_bytes(size_t rows, size_t addends) {
    return rows * sizeof(tfx_sum) + addends * sizeof(tfx_addend);
}

/* An empty map in `memory`, which has the map_bytes for `room` sums and all the addends to come. */
static inline tfx_map map_in(void *memory, size_t room) { return (tfx_map){.sums = memory, .room = room}; }

/* Begins the next sum, which writes the row `out`. It keeps places for `addends` calls of map_add, made at any time. */
static inline tfx_sum *map_sum(tfx_map *map, uint64_t *out, uint64_t constant, size_t addends) {
    tfx_sum *sum = &map->sums[map->rows++];
    *sum = (tfx_sum){.first = map->addend_count, .end = map->addend_count, .constant = constant};
    sum->out = out;
    map->addend_count += addends;
    return sum;
}

/* Adds `weight` times the row `source` to one of the map's sums. */
static inline void map_add(tfx_map *map, tfx_sum *sum, const uint64_t *source, uint64_t weight) {
    tfx_addend *addends = (void *)(map->sums + map->room);
    addends[sum->end++] = (tfx_addend){source, weight};
}

/* A sum that only copies a row. */
static inline void map_copy(tfx_map *map, uint64_t *to, const uint64_t *from) {
    map_add(map, map_sum(map, to, 0, 1), from, 1);
}

/* The backend's argument, once the block has been copied to `block`. */
static inline tfx_linear map_at(const tfx_map *map, const tfx_sum *block, size_t width, size_t body) {
    return (tfx_linear){block, (const void *)(block + map->room), map->rows, width, body};
}

/* Computes one row of a map whose block and rows are all in host memory. */
void tfx_linear_on_host(const tfx_linear *map, size_t row);

#endif
