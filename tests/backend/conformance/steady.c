/* A call that is repeated must neither allocate nor wait for the device. This file counts both. */
#include "cases.h"

#include "runtime/call.h"

static atomic_size_t slow_calls;
static const tfx_backend *real;

/* The linker sends the library's one way to host memory through here. */
void *__wrap_tfx_allocate(size_t count, size_t size);

void *__wrap_tfx_allocate(size_t count, size_t size) {
    slow_calls++;
    return ledger_allocate(count, size);
}

static tfhex_status count_allocate(tfx_device *device, void **memory, size_t bytes) {
    slow_calls++;
    return real->allocate(device, memory, bytes);
}

static tfhex_status count_sync(tfx_queue *queue) {
    slow_calls++;
    return real->sync(queue);
}

void count_slow_calls(void) {
    static tfx_backend counting; /* it outlives a failure */
    if (us.context->device->backend != &counting)
        real = us.context->device->backend;
    counting = *real;
    counting.allocate = count_allocate;
    counting.sync = count_sync;
    us.context->device->backend = &counting;
    slow_calls = 0;
}

size_t slow_calls_counted(void) {
    us.context->device->backend = real;
    return slow_calls;
}

typedef struct circuit {
    const tfhex_ciphertext *input;
    const tfhex_table *table, *pair_table;
    tfhex_batch *x, *y, *z;
    tfhex_stream *other;
} circuit;

/* Outputs change their size from call to call, and two streams take turns on a batch. */
static void run_circuit(const circuit *c) {
    const tfhex_term swap[] = {{0, 1, c->y, 1}, {1, 1, c->y, 0}};
    OK(tfhex_batch_assign(us.stream, c->x, c->input));
    OK(tfhex_linear(us.stream, c->y, 2, (tfhex_term[]){{0, 1, c->x, 0}, {1, 1, c->x, 1}}, 2));
    OK(tfhex_linear_update(us.stream, c->y, swap, 2));
    OK(tfhex_trivial(us.stream, c->z, TFHEX_LWE, (uint64_t[]){1, 2}, 2));
    OK(tfhex_lookup_pair(us.stream, c->z, c->y, c->z, c->pair_table));
    OK(tfhex_add(c->other, c->y, c->y, c->z));
    OK(tfhex_add_plain(us.stream, c->y, c->y, (int64_t[]){1}, 1));
    OK(tfhex_lookup(us.stream, c->y, c->y, c->table));
    OK(tfhex_keyswitch(us.stream, c->z, c->y));
    OK(tfhex_bootstrap(us.stream, c->z, c->z, c->table));
    OK(tfhex_negate(us.stream, c->y, c->x));
}

void repeated_calls_neither_allocate_nor_wait(void **state) {
    enum { ROWS = 600 }; /* a large transfer in every shape */
    const uint64_t *values = random_values(ROWS, 4), *entries = random_values(16, 4);
    tfhex_table *pair_table = NULL;
    OK(tfhex_table_new_pair(&pair_table, us.context, entries, 16, 4));
    circuit c = {.input = download(encrypt(TFHEX_LWE, values, ROWS, 3)),
                 .table = table_of(entries, 16),
                 .pair_table = keep_table(pair_table),
                 .x = empty(),
                 .y = empty(),
                 .z = empty()};
    OK(tfhex_stream_new(&c.other, us.context));

    size_t counts[3];
    for (size_t round = 0; round < COUNT(counts); round++) {
        count_slow_calls();
        run_circuit(&c);
        counts[round] = slow_calls_counted();
        OK(tfhex_stream_sync(us.stream));
    }
    tfhex_stream_free(c.other);

    assert_true(counts[0] > 0);
    assert_int_equal(counts[2], 0); /* a result that outgrows its batch needs no snapshot until the second round */
    const uint64_t sums[] = {values[1] + entries[4 * values[1] + 1] + 1, values[0] + entries[4 * values[0] + 2] + 1};
    HOLDS(c.z, applied(entries, applied(entries, sums, 2), 2), 2);
}
