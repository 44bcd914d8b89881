/* Results wait here, so that chunks may end in any order, and the output is begun only when it can be finished. */
#include "cli/files/store.h"

#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/files/stream.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct kept {
    tfhex_ciphertext *ciphertext; /* or null if it is in the file */
    off_t offset;
    size_t rows;
} kept;

typedef struct entry {
    size_t first;
    kept *results;
} entry;

struct store {
    pthread_mutex_t lock;
    entry *entries; /* in the order of their instances */
    size_t count, result_count, room;
    FILE *file;
    const char *folder;
};

store *store_new(size_t result_count, size_t budget) {
    store *self = allocate(1, sizeof *self);
    *self = (store){.lock = PTHREAD_MUTEX_INITIALIZER, .result_count = result_count, .room = budget};
    return self;
}

void store_free(store *self) {
    for (size_t i = 0; i < self->count; i++) {
        for (size_t j = 0; j < self->result_count; j++)
            tfhex_ciphertext_free(self->entries[i].results[j].ciphertext);
        free(self->entries[i].results);
    }
    if (self->file)
        (void)fclose(self->file);
    free(self->entries);
    free(self);
}

static _Noreturn void refuse(const store *self, const char *reason) {
    fail("cannot keep results in %s: %s; set TMPDIR to a folder with room for the output", self->folder, reason);
}

/* It has no name, so it goes when the process does. /tmp is the last choice, because it is often in memory. */
static void open_file(store *self) {
    const char *chosen = getenv("TMPDIR");
    self->folder = chosen && *chosen ? chosen : access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/tfhex.XXXXXX", self->folder);
    const int file = mkstemp(path);
    if (file < 0 || unlink(path) != 0 || !(self->file = fdopen(file, "w+b")))
        refuse(self, strerror(errno));
}

static kept keep(store *self, tfhex_ciphertext *ciphertext) {
    const size_t rows = tfhex_ciphertext_rows(ciphertext);
    const size_t bytes = tfhex_ciphertext_word_count(ciphertext) * sizeof(uint64_t) + rows * sizeof(tfhex_bounds);
    if (bytes <= self->room) {
        self->room -= bytes;
        return (kept){ciphertext, 0, rows};
    }
    if (!self->file)
        open_file(self);
    const kept place = {NULL, ftello(self->file), rows};
    tfhex_sink *sink = sink_to_stream(self->file);
    if (tfhex_ciphertext_write(sink, ciphertext) != TFHEX_OK)
        refuse(self, tfhex_last_error());
    tfhex_sink_free(sink);
    tfhex_ciphertext_free(ciphertext);
    return place;
}

void store_keep(store *self, size_t first, tfhex_ciphertext *const *results) {
    const entry added = {first, allocate(self->result_count, sizeof(kept))};
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->result_count; i++)
        added.results[i] = keep(self, results[i]);
    self->entries = reallocate(self->entries, self->count + 1, sizeof *self->entries);
    size_t place = self->count++;
    for (; place && self->entries[place - 1].first > added.first; place--)
        self->entries[place] = self->entries[place - 1];
    self->entries[place] = added;
    pthread_mutex_unlock(&self->lock);
}

size_t store_chunks(const store *self) { return self->count; }

tfhex_ciphertext *store_take(store *self, size_t index, size_t result) {
    kept *place = &self->entries[index].results[result];
    tfhex_ciphertext *taken = place->ciphertext;
    place->ciphertext = NULL;
    if (taken)
        return taken;
    tfhex_source *source = source_from_stream(self->file);
    must(tfhex_source_set_limit(source, UINT64_MAX));
    if (fseeko(self->file, place->offset, SEEK_SET) != 0)
        refuse(self, strerror(errno));
    if (tfhex_ciphertext_read(&taken, source) != TFHEX_OK)
        refuse(self, tfhex_last_error());
    tfhex_source_free(source);
    return taken;
}

typedef struct cursor {
    store *from;
    size_t index, result;
    tfhex_ciphertext *slice;
} cursor;

static const tfhex_ciphertext *next_slice(void *user) {
    cursor *at = user;
    tfhex_ciphertext_free(at->slice);
    return at->slice = store_take(at->from, at->index++, at->result);
}

tfhex_status store_write(tfhex_sink *sink, store *self, size_t result) {
    size_t rows = 0;
    for (size_t i = 0; i < self->count; i++)
        rows += self->entries[i].results[result].rows;
    cursor at = {self, 0, result, NULL};
    const tfhex_status status = tfhex_ciphertext_write_slices(sink, rows, next_slice, &at);
    tfhex_ciphertext_free(at.slice);
    return status;
}
