/*
 * A pool is its lists end to end, and a hash table over them with linear probing. A large pool's time goes on cache
 * misses, so each slot holds its list's hash, and neither a collision nor growing the table reads any list.
 */
#include "program/pool.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOTS = 512, MAX_LISTS = 1 << 30 };

static uint32_t hash_of(const int64_t *words, size_t count) {
    uint64_t hash = count;
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ hash >> 32 ^ (uint64_t)words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)((hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static uint32_t number_in(uint64_t slot) { return (uint32_t)slot - 1; }

/* The slot that has this list, or the empty one where it belongs. No list is found if `words` is null. */
static uint64_t *find(const tfx_pool *pool, uint32_t hash, const int64_t *words, size_t count) {
    for (size_t at = hash;; at++) {
        uint64_t *slot = &pool->slots[at & (pool->slot_count - 1)];
        if (!*slot || (words && *slot >> 32 == hash && pool_length(pool, number_in(*slot)) == count &&
                       memcmp(pool_list(pool, number_in(*slot)), words, count * sizeof *words) == 0))
            return slot;
    }
}

/* Doubles the hash table. */
static tfhex_status spread(tfx_pool *pool) {
    tfx_pool wider = {.slot_count = pool->slot_count ? 2 * pool->slot_count : FIRST_SLOTS};
    TRY(ALLOCATE(wider.slots, wider.slot_count));
    for (size_t i = 0; i < pool->slot_count; i++)
        if (pool->slots[i])
            *find(&wider, (uint32_t)(pool->slots[i] >> 32), NULL, 0) = pool->slots[i];
    free(pool->slots);
    pool->slots = wider.slots;
    pool->slot_count = wider.slot_count;
    return TFHEX_OK;
}

tfhex_status tfx_pool_append(uint32_t *number, tfx_pool *pool, const int64_t *words, size_t count) {
    REQUIRE(pool->ends.count < MAX_LISTS, TFHEX_ERROR_MEMORY, "the graph has over 2^30 values; split the work");
    TRY(RESERVE(pool->words, pool->words.count + count + 1));
    TRY(APPEND(pool->ends, pool->words.count + count));
    memcpy(pool->words.at + pool->words.count, words, count * sizeof *words);
    pool->words.count += count;
    *number = (uint32_t)pool->ends.count - 1;
    return TFHEX_OK;
}

tfhex_status tfx_pool_add(uint32_t *number, tfx_pool *pool, const int64_t *words, size_t count) {
    if (4 * pool->used_slots >= 3 * pool->slot_count)
        TRY(spread(pool));
    const uint32_t hash = hash_of(words, count);
    uint64_t *slot = find(pool, hash, words, count);
    if (!*slot) {
        TRY(tfx_pool_append(number, pool, words, count));
        *slot = (uint64_t)hash << 32 | (*number + 1);
        pool->used_slots++;
    }
    *number = number_in(*slot);
    return TFHEX_OK;
}

void tfx_pool_free(tfx_pool *pool) {
    free(pool->words.at);
    free(pool->ends.at);
    free(pool->slots);
}
