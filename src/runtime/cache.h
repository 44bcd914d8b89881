/*
 * The objects that a context has made most recently, each under a key of words. Eager calls keep their programs here.
 * It holds a bounded number of entries and bytes, all on the host, and drops the least recently used. Threads share it,
 * and an entry that one of them is using outlives being dropped.
 */
#ifndef TFX_RUNTIME_CACHE_H
#define TFX_RUNTIME_CACHE_H

#include "base/memory.h"

#include <pthread.h>

enum { TFX_CACHE_ENTRIES = 128, TFX_CACHE_BYTES = 256 << 20 };

typedef struct tfx_cached {
    void *object;
    void (*drop)(void *object);
    size_t bytes; /* of the object and the key */

    struct tfx_cached *next;
    size_t users; /* the cache is one while it lists the entry */
    size_t key_words;
    int64_t key[];
} tfx_cached;

typedef struct tfx_cache {
    pthread_mutex_t lock;
    tfx_cached *entries; /* the most recently used comes first */
} tfx_cache;

/* The entry with that key, for tfx_cache_release, or null. */
tfx_cached *tfx_cache_find(tfx_cache *cache, const int64_t *key, size_t words);

/* Adds an object of that size, and gives its entry, for tfx_cache_release. If this fails, it drops the object. */
tfhex_status tfx_cache_add(tfx_cached **entry, tfx_cache *cache, const int64_t *key, size_t words, void *object,
                           size_t bytes, void (*drop)(void *object));

/* Ends a use of an entry. Takes null too. */
void tfx_cache_release(tfx_cache *cache, tfx_cached *entry);

/* Drops every entry. */
void tfx_cache_clear(tfx_cache *cache);

#endif
