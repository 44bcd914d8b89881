/* A linear map on the host: out = constant on the body + the sum of weight * source, modulo 2^64. */
#include "backend/map.h"

enum { SLICE = 256 }; /* words of a sum that are gathered before any is stored, since a source may be the output */

void tfx_linear_on_host(const tfx_linear *map, size_t row) {
    const tfx_sum sum = map->sums[row];
    for (size_t first = 0; first < map->width; first += SLICE) {
        const size_t count = smaller(SLICE, map->width - first);
        uint64_t slice[SLICE];
        for (size_t j = 0; j < count; j++)
            slice[j] = first + j >= map->body ? sum.constant : 0;
        for (const tfx_addend *addend = map->addends + sum.first; addend < map->addends + sum.end; addend++)
            for (size_t j = 0; j < count; j++)
                slice[j] += addend->weight * addend->source[first + j];
        memcpy(sum.out + first, slice, count * sizeof *slice);
    }
}
