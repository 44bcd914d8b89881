/* A backend that reports a fault, as a GPU does whose launch fails. tests/backend/cuda/faults.cu has a real one. */
#include "faults.h"

#include "runtime/call.h"

static const tfx_backend *real;

static tfhex_status failing_sync(tfx_queue *queue) { return FAIL(TFHEX_ERROR_DEVICE, "a planted fault"); }

/* It leaves half of the rows overwritten. */
static tfhex_status failing_rotation(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *in, size_t rows) {
    TRY(real->blind_rotate(queue, rotations, in, rows / 2));
    TRY(real->sync(queue));
    return failing_sync(queue);
}

static void check_stuck(tfhex_stream *stream, tfhex_batch *intact) {
    tfhex_ciphertext *rows = NULL;
    tfhex_batch *made = NULL;
    REFUSED(DEVICE, "earlier fault (a planted fault)", tfhex_negate(stream, intact, intact));
    REFUSED(DEVICE, "earlier fault (a planted fault)", tfhex_batch_download(stream, &rows, intact));
    REFUSED(DEVICE, "earlier fault (a planted fault)", tfhex_batch_new(stream, &made, TFHEX_LWE, 0));
    REFUSED(DEVICE, "earlier fault (a planted fault)", tfhex_stream_sync(stream));
    assert_true(!rows && !made);
    HOLDS(intact, successors, 16);
    tfhex_stream_free(stream);
}

void a_fault_sticks_to_its_stream(void **state) {
    const tfhex_table *table = table_of(successors, 16);
    tfhex_batch *x = encrypt(TFHEX_LWE, successors, 16, 15), *intact = encrypt(TFHEX_LWE, successors, 16, 15);
    tfhex_batch *narrow = encrypt(TFHEX_LWE, successors, 1, 15);
    tfhex_stream *streams[3] = {NULL};
    for (size_t i = 0; i < COUNT(streams); i++)
        OK(tfhex_stream_new(&streams[i], us.context));

    real = us.context->device->backend;
    tfx_backend faulty = *real;
    faulty.sync = failing_sync;
    faulty.blind_rotate = failing_rotation;
    us.context->device->backend = &faulty;
    const tfhex_status statuses[] = {tfhex_stream_sync(streams[0]), tfhex_lookup(streams[1], x, x, table),
                                     tfhex_lookup(streams[2], narrow, intact, table)};
    us.context->device->backend = real;
    for (size_t i = 0; i < COUNT(streams); i++) {
        assert_int_equal(statuses[i], TFHEX_ERROR_DEVICE);
        check_stuck(streams[i], intact);
    }

    /* No stream may read what was half written, and trying does not stop it. */
    tfhex_ciphertext *rows = NULL;
    REFUSED(DEVICE, "lost", tfhex_batch_download(us.stream, &rows, x));
    REFUSED(DEVICE, "lost", tfhex_add(us.stream, intact, intact, x));
    REFUSED(DEVICE, "lost", tfhex_linear_update(us.stream, x, &(tfhex_term){0, 1, intact, 0}, 1));
    HOLDS(narrow, successors, 1); /* its result went to new storage */
    OK(tfhex_lookup(us.stream, x, intact, table));
    HOLDS(x, applied(successors, successors, 16), 16);
}
