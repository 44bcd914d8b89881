/* Lists of words, each stored once. They are numbered from 0 in the order in which they first came. */
#ifndef TFX_PROGRAM_POOL_H
#define TFX_PROGRAM_POOL_H

#include "base/memory.h"

/* It starts zeroed, which means empty. */
typedef struct tfx_pool {
    TFX_ARRAY(int64_t) words;
    TFX_ARRAY(size_t) ends;
    uint64_t *slots; /* a hash table: the high half of a list's hash, over its number plus one */
    size_t slot_count, used_slots;
} tfx_pool;

/* Gives the number of a list, and adds the list if it is new. `words` may not lie in the pool itself. */
tfhex_status tfx_pool_add(uint32_t *number, tfx_pool *pool, const int64_t *words, size_t count);

/* Adds a list that tfx_pool_add will never be asked for, which saves its place in the hash table. */
tfhex_status tfx_pool_append(uint32_t *number, tfx_pool *pool, const int64_t *words, size_t count);

/* Where a list begins among the pool's words. */
static inline size_t pool_first(const tfx_pool *pool, uint32_t number) {
    return number ? pool->ends.at[number - 1] : 0;
}

/* The words of a list. They stay where they are until the next list is added. */
static inline const int64_t *pool_list(const tfx_pool *pool, uint32_t number) {
    return pool->words.at + pool_first(pool, number);
}

static inline size_t pool_length(const tfx_pool *pool, uint32_t number) {
    return pool->ends.at[number] - pool_first(pool, number);
}

void tfx_pool_free(tfx_pool *pool);

#endif
