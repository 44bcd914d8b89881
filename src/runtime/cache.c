/* A cache is a short list, searched from the front. */
#include "runtime/cache.h"

#include <stdlib.h>
#include <string.h>

static void release_locked(tfx_cached *entry) {
    if (--entry->users)
        return;
    entry->drop(entry->object);
    free(entry);
}

/* Keeps, from the front, each entry that still fits within these limits. */
static void trim_locked(tfx_cache *cache, size_t entries, size_t bytes) {
    for (tfx_cached **link = &cache->entries; *link;) {
        tfx_cached *entry = *link;
        if (entries && entry->bytes <= bytes) {
            entries--;
            bytes -= entry->bytes;
            link = &entry->next;
        } else {
            *link = entry->next;
            release_locked(entry);
        }
    }
}

tfx_cached *tfx_cache_find(tfx_cache *cache, const int64_t *key, size_t words) {
    pthread_mutex_lock(&cache->lock);
    tfx_cached **link = &cache->entries;
    while (*link && ((*link)->key_words != words || memcmp((*link)->key, key, words * sizeof *key) != 0))
        link = &(*link)->next;
    tfx_cached *entry = *link;
    if (entry) {
        *link = entry->next;
        entry->next = cache->entries;
        entry->users++;
        cache->entries = entry;
    }
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

tfhex_status tfx_cache_add(tfx_cached **entry, tfx_cache *cache, const int64_t *key, size_t words, void *object,
                           size_t bytes, void (*drop)(void *object)) {
    const size_t own = sizeof **entry + words * sizeof *key;
    tfx_cached *made = *entry = tfx_allocate(1, own);
    if (!made) {
        drop(object);
        return TFHEX_ERROR_MEMORY;
    }
    *made = (tfx_cached){object, drop, bytes + own, .users = 2, .key_words = words};
    memcpy(made->key, key, words * sizeof *key);
    pthread_mutex_lock(&cache->lock);
    made->next = cache->entries;
    cache->entries = made;
    trim_locked(cache, TFX_CACHE_ENTRIES, TFX_CACHE_BYTES);
    pthread_mutex_unlock(&cache->lock);
    return TFHEX_OK;
}

void tfx_cache_release(tfx_cache *cache, tfx_cached *entry) {
    if (!entry)
        return;
    pthread_mutex_lock(&cache->lock);
    release_locked(entry);
    pthread_mutex_unlock(&cache->lock);
}

void tfx_cache_clear(tfx_cache *cache) {
    pthread_mutex_lock(&cache->lock);
    trim_locked(cache, 0, 0);
    pthread_mutex_unlock(&cache->lock);
}
