/* Conformance of objects that several streams or threads use, and that are freed in any order. */
#include "cases.h"

#include <pthread.h>

static uint64_t *successors(void) {
    uint64_t *entries = scratch(16, sizeof *entries);
    for (uint64_t x = 0; x < 16; x++)
        entries[x] = (x + 1) % 16;
    return entries;
}

/* Quick calls on one stream follow slow ones on another, with no sync. */
void streams_share_batches(void **state) {
    const uint64_t *values = random_values(9, 16), *next = successors(), *once = applied(next, values, 9);
    const tfhex_table *table = table_of(next, 16);
    tfhex_batch *x = encrypt(TFHEX_LWE, values, 9, 15), *y = encrypt(TFHEX_LWE, values, 9, 15);
    tfhex_batch *slow = encrypt(TFHEX_LWE, values, 9, 15);
    tfhex_stream *other = NULL;
    OK(tfhex_stream_new(&other, us.context));
    OK(tfhex_lookup(other, slow, slow, table));
    OK(tfhex_lookup(other, y, x, table));
    OK(tfhex_multiply_plain(us.stream, x, x, (int64_t[]){0}, 1)); /* a write after a read */
    HOLDS(y, once, 9);
    OK(tfhex_lookup(other, y, y, table));
    HOLDS(y, applied(next, once, 9), 9); /* a read after a write */
    tfhex_stream_free(other);
    HOLDS(x, scratch(9, sizeof(uint64_t)), 9);
}

typedef struct worker {
    pthread_t thread;
    const tfhex_batch *in;
    const tfhex_table *table;
    tfhex_ciphertext *result;
    int rounds;
    bool failed;
} worker;

static void *work(void *argument) {
    worker *self = argument;
    tfhex_stream *stream = NULL;
    tfhex_batch *own = NULL;
    self->failed = tfhex_stream_new(&stream, us.context) || tfhex_batch_new(stream, &own, TFHEX_LWE, 0);
    for (int round = 0; round < self->rounds; round++)
        self->failed |= tfhex_lookup(stream, own, round ? own : self->in, self->table) != TFHEX_OK;
    self->failed |= tfhex_batch_download(stream, &self->result, own) != TFHEX_OK;
    tfhex_stream_free(stream);
    tfhex_batch_free(own);
    return NULL;
}

void threads_share_a_context(void **state) {
    const uint64_t *values = random_values(3, 16), *next = successors();
    const tfhex_batch *in = encrypt(TFHEX_LWE, values, 3, 15);
    const tfhex_table *table = table_of(next, 16);
    worker workers[4];
    for (int i = 0; i < 4; i++) {
        workers[i] = (worker){.in = in, .table = table, .rounds = i + 1};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < 4; i++)
        pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < 4; i++) {
        assert_false(workers[i].failed);
        HOLDS(upload(keep_ciphertext(workers[i].result)), values = applied(next, values, 3), 3);
    }
}

void objects_are_freed_in_any_order(void **state) {
    party first = us;
    tfhex_table *table = NULL;
    tfhex_batch *x = NULL, *y = NULL;
    tfhex_stream *second = NULL;
    tfhex_ciphertext *result = NULL;
    OK(tfhex_evalkey_generate(&first.key, us.secret));
    party_open(&first, engine->device, engine->options);
    tfhex_evalkey_free(first.key);
    OK(tfhex_stream_new(&second, first.context));
    OK(tfhex_table_new(&table, first.context, successors(), 16));
    tfhex_context_free(first.context);
    OK(tfhex_batch_upload(first.stream, &x, download(encrypt(TFHEX_LWE, (uint64_t[]){15}, 1, 15))));
    OK(tfhex_batch_new(first.stream, &y, TFHEX_GLWE, 1));
    OK(tfhex_lookup(first.stream, y, x, table));
    tfhex_table_free(table);
    tfhex_batch_free(x);
    tfhex_stream_free(first.stream);
    OK(tfhex_batch_download(second, &result, y));
    tfhex_stream_free(second);
    tfhex_batch_free(y);
    HOLDS(upload(keep_ciphertext(result)), (uint64_t[]){0}, 1);
}
