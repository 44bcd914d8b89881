/* Lists of the engine's own device, with what each device rotates counted. */
#include "devices.h"

#include <stdio.h>
#include <time.h>

static const uint64_t doubled[] = {0, 2, 4, 6};

static size_t rotated[TFX_MAX_DEVICES];

/* While `stopped_clock` is not 0, it is the time that the library sees, and only rotations move it on. */
static _Thread_local time_t stopped_clock;
static time_t rotation_seconds[TFX_MAX_DEVICES];

int __real_clock_gettime(clockid_t id, struct timespec *time),
    __wrap_clock_gettime(clockid_t id, struct timespec *time);
int __wrap_clock_gettime(clockid_t id, struct timespec *time) {
    const int result = __real_clock_gettime(id, time);
    if (stopped_clock)
        *time = (struct timespec){.tv_sec = stopped_clock};
    return result;
}

static tfhex_status counted_rotation(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *in, size_t rows) {
    const size_t index = index_of(queue->device);
    rotated[index] += rows;
    stopped_clock += stopped_clock ? rotation_seconds[index] : 0;
    return real(queue->device)->blind_rotate(queue, rotations, in, rows);
}

static void count_rotations(void) {
    memset(rotated, 0, sizeof rotated);
    for (size_t i = 0; i < us.context->list.count; i++)
        backend_of(i)->blind_rotate = counted_rotation;
}

static size_t waves(size_t count) { return count * us.context->device->wave; }

static void double_some(size_t rows) {
    const uint64_t *values = random_values(rows, 4);
    tfhex_batch *x = encrypt(TFHEX_LWE, values, rows, 3);
    OK(tfhex_lookup(us.stream, x, x, table_of(doubled, 4)));
    HOLDS(x, applied(doubled, values, rows), rows);
}

/* Shares are uneven, and on two devices have several chunks. Like devices repeat their bytes on any engine. */
void a_list_gives_a_single_devices_results(void **state) {
    open_on(repeated(1), "");
    const size_t rows = waves(engine->gpu ? 4 : 20) + 5;
    const uint64_t single = look_up_every_way(rows);
    uint64_t hash = 0;
    for (size_t count = 2; count <= 3; count++) {
        open_on(repeated(count), "");
        count_rotations();
        hash = look_up_every_way(rows);
        assert_true(!engine->exact || hash == single);
        for (size_t i = 0; i < count; i++)
            assert_in_range(rotated[i], 6 * (rows / count), 6 * (rows / count + 1));
    }
    open_on(repeated(3), "");
    assert_int_equal(look_up_every_way(rows), hash);
}

void only_wide_lookups_are_split(void **state) {
    const size_t narrow = engine->gpu ? 32 : 1;
    open_on(repeated(3), "");
    count_rotations();
    double_some(1);
    double_some(narrow);
    assert_true(rotated[0] == 1 + narrow && rotated[1] == 0 && rotated[2] == 0);
    assert_null(us.stream->split);
    count_rotations();
    double_some(waves(6));
    assert_true(rotated[0] == waves(2) && rotated[1] == waves(2) && rotated[2] == waves(2));
}

/* The third device is like the first, so it is not timed. */
void a_slower_device_takes_less(void **state) {
    open_on(repeated(3), "");
    split_eagerly(us.context);
    count_rotations();
    rotation_seconds[0] = 1;
    rotation_seconds[1] = 3;
    (void)snprintf(us.context->list.at[1].device->hardware, sizeof us.context->device->hardware, "a slower one");
    const size_t memory = tfhex_context_memory(us.context);
    stopped_clock = 1;
    const tfhex_status weighed = tfx_devices_weigh(&us.context->list);
    stopped_clock = 0;
    OK(weighed);
    assert_int_equal(rotated[2], 0);
    assert_int_equal(tfhex_context_memory(us.context), memory);
    count_rotations();
    const size_t unit = waves(50);
    double_some(7 * unit);
    print_message("shares of %zu, %zu and %zu rows\n", rotated[0], rotated[1], rotated[2]);
    assert_in_range(rotated[1], unit - 1, unit + 1);
    assert_in_range(rotated[0], rotated[2] - 1, rotated[2] + 1);
}

/* The CPU would get next to nothing, so it is then declared as fast as the GPU. */
void a_gpu_and_the_cpu_work_together(void **state) {
    enum { ROWS = 101 };
    if (!engine->gpu || !engine->exact)
        skip();
    open_on("cuda:all", "");
    assert_int_equal(us.context->list.count, tfhex_gpu_count());
    const uint64_t wanted = look_up_every_way(ROWS);
    for (size_t cpu = 0; cpu < 2; cpu++) {
        open_on(cpu ? "cuda:0,cpu" : "cpu,cuda:0", "threads=1");
        print_message("%s: %s\n", tfhex_context_device(us.context), tfhex_context_describe(us.context));
        assert_int_equal(us.context->list.by_speed[1], cpu);
        assert_int_equal(look_up_every_way(ROWS), wanted);
        split_eagerly(us.context);
        count_rotations();
        assert_int_equal(look_up_every_way(ROWS), wanted);
        assert_true(rotated[0] >= ROWS && rotated[1] >= ROWS);
    }
}

/* The `faults` suite has the figures of tfhex_lookup_memory on a list, and the caps that lookups meet. */
void memory_is_that_of_all_devices(void **state) {
    open_on(repeated(1), "");
    const size_t key = tfhex_context_memory(us.context);
    open_on(repeated(3), "");
    assert_int_equal(tfhex_context_memory(us.context), 3 * key);
    double_some(waves(6));
    end_test(NULL);
    tfhex_stream_free(us.stream);
    OK(tfhex_stream_new(&us.stream, us.context));
    assert_int_equal(tfhex_context_memory(us.context), 3 * key);

    char options[100];
    tfhex_context *context = NULL;
    (void)snprintf(options, sizeof options, "%s memory=%zu", engine->options, 3 * key - 1);
    REFUSED(MEMORY, "memory cap", tfhex_context_new_with(&context, us.key, repeated(3), options));
}

static tfhex_status planted;

static tfhex_status failing_rotation(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *in, size_t rows) {
    return FAIL(planted, "a planted failure");
}

static tfhex_status failing_health(tfx_device *device) { return FAIL(TFHEX_ERROR_DEVICE, "a planted fault"); }

void a_failure_on_any_device_is_reported(void **state) {
    for (size_t device = 0; device < 3; device++) {
        open_on(repeated(3), "");
        const size_t rows = waves(3);
        const uint64_t *values = random_values(rows, 4);
        tfhex_batch *x = encrypt(TFHEX_LWE, values, rows, 3);
        const tfhex_table *table = table_of(doubled, 4);
        backend_of(device)->blind_rotate = failing_rotation;
        planted = TFHEX_ERROR_MEMORY;
        REFUSED(MEMORY, "a planted failure", tfhex_lookup(us.stream, x, x, table));
        HOLDS(x, values, rows);
        planted = TFHEX_ERROR_DEVICE;
        REFUSED(DEVICE, "a planted failure", tfhex_lookup(us.stream, x, x, table));
        REFUSED(DEVICE, device ? "earlier fault (on c" : "earlier fault", tfhex_stream_sync(us.stream));
        end_test(NULL);
    }

    /* A kernel's fault shows only later, and not on the first device. */
    open_on(repeated(2), "");
    tfhex_ciphertext *rows = NULL;
    tfhex_stream *other = NULL;
    const tfhex_batch *x = encrypt(TFHEX_LWE, doubled, 4, 6);
    OK(tfhex_stream_new(&other, us.context));
    backend_of(1)->health = failing_health;
    REFUSED(DEVICE, "a planted fault", tfhex_stream_sync(us.stream));
    REFUSED(DEVICE, "a planted fault", tfhex_batch_download(other, &rows, x));
    REFUSED(DEVICE, "earlier fault", tfhex_stream_sync(other));
    tfhex_stream_free(other);
}
