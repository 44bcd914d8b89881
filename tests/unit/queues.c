/*
 * What waits for what, without a GPU. The CPU backend is given events, and each queue keeps the latest rotation and
 * large upload that it is ordered after.
 */
#include "support.h"

#include "runtime/call.h"

enum { ROWS = 64, LARGE_BYTES = 1 << 20, QUEUES = 64 };

typedef struct past {
    size_t rotation, upload; /* numbered from 1 */
} past;

static const tfx_backend *cpu;
static tfx_backend traced;

static struct trace {
    past queues[QUEUES], issued;
    past latest; /* of the queue of the latest rotation or transfer */
    size_t events, syncs, allocations, releases;
    bool full; /* the device has no memory until some is released */
    bool idle; /* every event has passed; otherwise none has */
} trace;

static past *past_of(const tfx_queue *queue) { return &trace.queues[queue->id % QUEUES]; }

static tfhex_status event_new(tfx_device *device, void **event) {
    trace.events++;
    *event = calloc(1, sizeof(past));
    return *event ? TFHEX_OK : TFHEX_ERROR_MEMORY;
}

static void event_free(tfx_device *device, void *event) { free(event); }

static bool event_passed(tfx_device *device, void *event) { return trace.idle; }

static tfhex_status event_record(tfx_queue *queue, void *event) {
    *(past *)event = *past_of(queue);
    return TFHEX_OK;
}

static tfhex_status event_wait(tfx_queue *queue, void *event) {
    past *own = past_of(queue), *other = event;
    own->rotation = other->rotation > own->rotation ? other->rotation : own->rotation;
    own->upload = other->upload > own->upload ? other->upload : own->upload;
    return TFHEX_OK;
}

static tfhex_status traced_copy(tfx_queue *queue, void *to, const void *from, size_t bytes) {
    trace.latest = *past_of(queue);
    return cpu->copy(queue, to, from, bytes);
}

static tfhex_status traced_upload(tfx_queue *queue, void *to, const void *from, size_t bytes) {
    if (bytes >= LARGE_BYTES)
        past_of(queue)->upload = ++trace.issued.upload;
    return traced_copy(queue, to, from, bytes);
}

static tfhex_status traced_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *in, size_t rows) {
    REQUIRE(!trace.full, TFHEX_ERROR_MEMORY, "out of memory"); /* as cuFFT may be, for tables that are no buffer */
    past_of(queue)->rotation = ++trace.issued.rotation;
    trace.latest = *past_of(queue);
    return cpu->blind_rotate(queue, rotations, in, rows);
}

static tfhex_status any_queue_new(tfx_device *device, tfx_queue **queue, void *const *native) {
    return cpu->queue_new(device, queue, NULL);
}

static tfhex_status always_ready(tfx_queue *queue) { return TFHEX_OK; }

static tfhex_status count_sync(tfx_queue *queue) {
    trace.syncs++;
    return TFHEX_OK;
}

static tfhex_status count_allocate(tfx_device *device, void **memory, size_t bytes) {
    REQUIRE(!trace.full, TFHEX_ERROR_MEMORY, "out of memory");
    trace.allocations++;
    return cpu->allocate(device, memory, bytes);
}

/* On a GPU this waits for the whole device. */
static void count_release(tfx_device *device, void *memory) {
    trace.releases++;
    trace.full = false;
    cpu->release(device, memory);
}

static int start_trace(void **state) {
    us = party_new("insecure-test");
    cpu = us.context->device->backend;
    traced = *cpu;
    traced.queue_new = any_queue_new;
    traced.allocate = count_allocate;
    traced.release = count_release;
    traced.ready = always_ready;
    traced.sync = count_sync;
    traced.event_new = event_new;
    traced.event_free = event_free;
    traced.event_passed = event_passed;
    traced.event_record = event_record;
    traced.event_wait = event_wait;
    traced.upload = traced_upload;
    traced.download = traced.copy = traced_copy;
    traced.blind_rotate = traced_rotate;
    us.context->device->backend = &traced;
    trace = (struct trace){0};
    return 0;
}

static int end_trace(void **state) {
    end_test(state);
    party_free(&us);
    return 0;
}

static const tfhex_ciphertext *some_rows(size_t rows) {
    tfhex_ciphertext *ciphertext = NULL;
    OK(tfhex_lwe_encrypt(&ciphertext, us.secret, random_values(rows, 16), rows, 15));
    return keep_ciphertext(ciphertext);
}

static void rotate_in_place(tfhex_batch *x) { OK(tfhex_lookup(us.stream, x, x, table_of(random_values(16, 16), 16))); }

/* The latest rotation that a download of the batch waits for. */
static size_t download_follows(const tfhex_batch *batch) {
    download(batch);
    return trace.latest.rotation;
}

static void a_pipeline_waits_for_its_own_batch_alone(void **state) {
    const tfhex_ciphertext *input = some_rows(ROWS);
    tfhex_batch *pair[] = {empty(), empty()};
    size_t events = 0;
    for (size_t i = 1; i <= 5; i++) {
        OK(tfhex_batch_assign(us.stream, pair[i % 2], input));
        assert_int_equal(trace.latest.rotation, i > 2 ? i - 2 : 0);
        rotate_in_place(pair[i % 2]);
        assert_int_equal(trace.latest.upload, i);
        if (i > 1)
            assert_int_equal(download_follows(pair[(i - 1) % 2]), i - 1);
        events = i == 3 ? trace.events : events;
    }
    assert_int_equal(trace.events, events);
    OK(tfhex_stream_sync(us.stream));
    assert_int_equal(trace.syncs, 2);
}

static void an_upload_waits_for_readers_of_its_batch(void **state) {
    const tfhex_ciphertext *input = some_rows(ROWS);
    tfhex_batch *x = upload(input);
    OK(tfhex_lookup(us.stream, empty(), x, table_of(random_values(16, 16), 16)));
    upload(input);
    assert_int_equal(trace.latest.rotation, 0);
    OK(tfhex_batch_assign(us.stream, x, input));
    assert_int_equal(trace.latest.rotation, 1);
}

static void small_transfers_use_one_queue(void **state) {
    tfhex_batch *x = upload(some_rows(ROWS - 1));
    rotate_in_place(upload(some_rows(1)));
    assert_int_equal(download_follows(x), 1);
    assert_null(us.stream->side);
}

static void a_download_follows_copies_of_the_callers_memory(void **state) {
    tfhex_batch *large = upload(some_rows(ROWS)), *x = upload(some_rows(1));
    rotate_in_place(x);
    const uint64_t *words = words_of(x);
    assert_int_equal(download_follows(large), 1);
    assert_int_equal(download_follows(large), 0);

    const tfhex_bounds bounds = bounds_of(x, 0);
    OK(tfhex_batch_write(us.stream, x, words, tfhex_batch_row_words(x), &bounds, 1));
    assert_int_equal(download_follows(large), 1);
    words_of(large);
    assert_int_equal(trace.latest.rotation, 1);
    OK(tfhex_stream_sync(us.stream));
    assert_int_equal(download_follows(large), 0);
}

static void nothing_overtakes_the_callers_stream(void **state) {
    tfhex_stream_free(us.stream);
    OK(tfhex_stream_from_cuda(&us.stream, us.context, NULL));
    tfhex_batch *large = upload(some_rows(ROWS));
    rotate_in_place(upload(some_rows(1)));
    assert_int_equal(download_follows(large), 1);
    upload(some_rows(ROWS));
    assert_int_equal(trace.latest.rotation, 1);
}

/* Returns the number of events made. */
static size_t read_on_new_streams(const tfhex_batch *x, size_t count) {
    const size_t before = trace.events;
    for (size_t i = 0; i < count; i++) {
        tfhex_stream *stream = NULL;
        tfhex_ciphertext *ciphertext = NULL;
        OK(tfhex_stream_new(&stream, us.context));
        OK(tfhex_batch_download(stream, &ciphertext, x));
        keep_ciphertext(ciphertext);
        tfhex_stream_free(stream);
    }
    return trace.events - before;
}

static void only_uses_that_are_over_give_up_their_events(void **state) {
    const tfhex_batch *x = upload(some_rows(1));
    assert_int_equal(read_on_new_streams(x, 20), 20);
    trace.idle = true;
    assert_int_equal(read_on_new_streams(x, 30), 0);
}

/* Makes a batch, frees it, and says where it lay. */
static uintptr_t use_and_free(tfhex_stream *stream, size_t rows) {
    tfhex_batch *x = NULL;
    OK(tfhex_batch_upload(stream, &x, some_rows(rows)));
    const uintptr_t address = (uintptr_t)x->storage.data;
    tfhex_batch_free(x);
    return address;
}

static void a_freed_batch_waits_for_nothing_and_is_reused(void **state) {
    const size_t before = tfhex_context_memory(us.context);
    const uintptr_t address = use_and_free(us.stream, 3);
    assert_int_equal(tfhex_context_memory(us.context), before);
    for (size_t i = 0; i < 10; i++)
        assert_int_equal(use_and_free(us.stream, 3), address);
    assert_true(trace.allocations == 1 && trace.releases == 0 && trace.syncs == 0);
    assert_int_not_equal(use_and_free(us.stream, 2), address);
}

static void another_stream_gets_only_memory_that_is_idle(void **state) {
    tfhex_stream *other = NULL;
    OK(tfhex_stream_new(&other, us.context));
    tfhex_batch *x = NULL;
    OK(tfhex_batch_upload(us.stream, &x, some_rows(3)));
    OK(tfhex_negate(other, empty(), x));
    const uintptr_t shared = (uintptr_t)x->storage.data;
    tfhex_batch_free(x);
    const uintptr_t own = use_and_free(us.stream, 3), others = use_and_free(other, 3);
    assert_true(own != shared && others != shared && others != own);

    trace.idle = true;
    const size_t allocations = trace.allocations;
    for (size_t i = 0; i < 3; i++)
        upload(some_rows(3));
    assert_int_equal(trace.allocations, allocations);
    tfhex_stream_free(other);
}

static void kept_memory_is_given_back_when_needed(void **state) {
    tfx_device *device = us.context->device;
    const size_t before = tfhex_context_memory(us.context);
    use_and_free(us.stream, 3);
    trace.full = true;
    use_and_free(us.stream, 2);
    assert_int_equal(trace.releases, 1);

    device->cap = before + 4 * tfhex_params_row_words(us.params, TFHEX_LWE) * sizeof(uint64_t);
    use_and_free(us.stream, 4);
    assert_true(trace.releases == 2 && device->held_bytes == device->cap);
    tfhex_batch *x = NULL;
    REFUSED(MEMORY, "memory cap", tfhex_batch_upload(us.stream, &x, some_rows(5)));
    device->cap = 0;

    use_and_free(us.stream, 1);
    tfhex_stream_free(us.stream);
    assert_int_equal(device->held_bytes, before);
    OK(tfhex_stream_new(&us.stream, us.context));
}

static void kept_memory_also_goes_to_the_backends_own_needs(void **state) {
    tfhex_batch *x = upload(some_rows(1));
    const tfhex_table *table = table_of(random_values(16, 16), 16);
    OK(tfhex_lookup(us.stream, x, x, table)); /* the stream takes its scratch space */
    use_and_free(us.stream, 3);
    trace.full = true;
    OK(tfhex_lookup(us.stream, x, x, table));
    trace.full = true;
    REFUSED(MEMORY, "out of memory", tfhex_lookup(us.stream, x, x, table));
}

static void only_so_many_batches_are_kept(void **state) {
    tfhex_batch *batches[TFX_MOST_SPARES + 1];
    const tfhex_ciphertext *row = some_rows(1);
    for (size_t i = 0; i < COUNT(batches); i++)
        OK(tfhex_batch_upload(us.stream, &batches[i], row));
    for (size_t i = 0; i < COUNT(batches); i++) {
        assert_int_equal(trace.releases, 0);
        tfhex_batch_free(batches[i]);
    }
    assert_int_equal(trace.releases, TFX_MOST_SPARES);
}

static void freeing_waits_for_copies_of_the_callers_memory(void **state) {
    tfhex_batch *x = NULL;
    OK(tfhex_batch_upload(us.stream, &x, some_rows(1)));
    words_of(x);
    tfhex_batch_free(x);
    assert_int_equal(trace.releases, 1);
}

#define TRACED(function) cmocka_unit_test_setup_teardown(function, start_trace, end_trace)

int queues_suite(void) {
    const struct CMUnitTest tests[] = {
        TRACED(a_pipeline_waits_for_its_own_batch_alone),
        TRACED(an_upload_waits_for_readers_of_its_batch),
        TRACED(small_transfers_use_one_queue),
        TRACED(a_download_follows_copies_of_the_callers_memory),
        TRACED(nothing_overtakes_the_callers_stream),
        TRACED(only_uses_that_are_over_give_up_their_events),
        TRACED(a_freed_batch_waits_for_nothing_and_is_reused),
        TRACED(another_stream_gets_only_memory_that_is_idle),
        TRACED(kept_memory_is_given_back_when_needed),
        TRACED(kept_memory_also_goes_to_the_backends_own_needs),
        TRACED(only_so_many_batches_are_kept),
        TRACED(freeing_waits_for_copies_of_the_callers_memory),
    };
    return cmocka_run_group_tests_name("queues", tests, NULL, NULL);
}
