/* A pool is its lists end to end, and a hash table over them with linear probing. */
#include "program/pool.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOTS = 512, MAX_LISTS = 1 << 30 };

/* The slot that has this list, or the empty one where it belongs. */
static uint32_t *find(const tfx_pool *pool, const int64_t *words, size_t count) {
    uint64_t hash = count;
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ (uint64_t)words[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    for (;; hash++) {
        uint32_t *slot = &pool->slots[hash & (pool->slot_count - 1)];
        if (!*slot || (pool_length(pool, *slot - 1) == count &&
                       memcmp(pool_list(pool, *slot - 1), words, count * sizeof *words) == 0))
            return slot;
    }
}

/* Makes the hash table four times as large. */
static tfhex_status spread(tfx_pool *pool) {
    const size_t count = pool->slot_count ? 4 * pool->slot_count : FIRST_SLOTS;
    uint32_t *slots = NULL;
    TRY(ALLOCATE(slots, count));
    free(pool->slots);
    pool->slots = slots;
    pool->slot_count = count;
    for (uint32_t number = 0; number < pool->ends.count; number++)
        *find(pool, pool_list(pool, number), pool_length(pool, number)) = number + 1;
    return TFHEX_OK;
}

tfhex_status tfx_pool_add(uint32_t *number, tfx_pool *pool, const int64_t *words, size_t count) {
    REQUIRE(pool->ends.count < MAX_LISTS, TFHEX_ERROR_MEMORY, "the graph has over 2^30 values; split the work");
    if (2 * pool->ends.count >= pool->slot_count)
        TRY(spread(pool));
    uint32_t *slot = find(pool, words, count);
    if (!*slot) {
        TRY(RESERVE(pool->words, pool->words.count + count));
        TRY(APPEND(pool->ends, pool->words.count + count));
        memcpy(pool->words.at + pool->words.count, words, count * sizeof *words);
        pool->words.count += count;
        *slot = (uint32_t)pool->ends.count;
    }
    *number = *slot - 1;
    return TFHEX_OK;
}

void tfx_pool_free(tfx_pool *pool) {
    free(pool->words.at);
    free(pool->ends.at);
    free(pool->slots);
}
