/*
 * Distinct GPUs, without any. CPU devices are given events, and every operation is checked as if it were only queued:
 * that it touches its own device's memory alone, and that events order it after each access that it conflicts with.
 */
#include "devices.h"

#include <pthread.h>

enum { QUEUES = 32, MOST = 1 << 15, DEVICES = 3 };

/* The operations of each queue that come before a point, and the time at which it is reached. */
typedef struct point {
    size_t seen[QUEUES];
    double time;
    const tfx_device *owner;
} point;

typedef struct span {
    uintptr_t first, end;
    const tfx_device *device; /* of an allocation */
    size_t queue, step;       /* of an access */
    bool writes;
} span;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct model {
    point queues[QUEUES];
    span allocations[MOST], accesses[MOST];
    size_t allocation_count, access_count, waits;
    double copy_time;      /* of an LWE row to or from another device, where rotating it takes 1 */
    const char *complaint; /* only the test's own thread may fail */
} model;

static void require(bool holds, const char *complaint) {
    if (!holds && !model.complaint)
        model.complaint = complaint;
}

static bool overlap(span a, span b) { return a.first < b.end && b.first < a.end; }

static span span_of(const void *memory, size_t bytes) {
    return (span){(uintptr_t)memory, .end = (uintptr_t)memory + bytes};
}

/* Null for the host's memory. */
static const tfx_device *owner_of(span some) {
    for (const span *held = model.allocations; held < model.allocations + model.allocation_count; held++)
        if (overlap(*held, some)) {
            require(held->first <= some.first && some.end <= held->end, "an access leaves its allocation");
            return held->device;
        }
    return NULL;
}

static point *begin(const tfx_queue *queue, double duration) {
    pthread_mutex_lock(&lock);
    point *now = &model.queues[queue->id];
    now->seen[queue->id]++;
    now->time += duration;
    now->owner = queue->device;
    return now;
}

static tfhex_status end(tfhex_status status) {
    pthread_mutex_unlock(&lock);
    return status;
}

static const tfx_device *touch(const tfx_queue *queue, const void *memory, size_t bytes, bool writes) {
    const point *now = &model.queues[queue->id];
    span own = span_of(memory, bytes);
    const tfx_device *owner = owner_of(own);
    for (const span *old = model.accesses; owner && old < model.accesses + model.access_count; old++)
        require(!overlap(*old, own) || !(writes || old->writes) || now->seen[old->queue] >= old->step, "a race");
    require(model.access_count < MOST, "too many accesses");
    if (owner && model.access_count < MOST)
        model.accesses[model.access_count++] =
            (span){own.first, own.end, NULL, queue->id, now->seen[queue->id], writes};
    return owner;
}

static void use(const tfx_queue *queue, const void *memory, size_t bytes, bool writes) {
    require(touch(queue, memory, bytes, writes) == queue->device, "a kernel uses memory that is not its device's");
}

static size_t bytes_of(tfhex_kind kind, size_t rows) {
    return rows * tfhex_params_row_words(us.params, kind) * sizeof(uint64_t);
}

static tfhex_status allocate(tfx_device *device, void **memory, size_t bytes) {
    TRY(real(device)->allocate(device, memory, bytes));
    pthread_mutex_lock(&lock);
    model.waits++;
    model.allocations[model.allocation_count] = span_of(*memory, bytes);
    model.allocations[model.allocation_count++].device = device;
    return end(TFHEX_OK);
}

/* Freeing waits for the queues of that device alone. */
static void forget(span held) {
    for (size_t i = model.access_count; i-- > 0;) {
        const span old = model.accesses[i];
        if (!overlap(old, held))
            continue;
        bool awaited = false;
        for (const point *some = model.queues; some < model.queues + QUEUES; some++)
            awaited |= some->owner == held.device && some->seen[old.queue] >= old.step;
        require(awaited, "memory is freed while another device uses it");
        model.accesses[i] = model.accesses[--model.access_count];
    }
}

static void release(tfx_device *device, void *memory) {
    pthread_mutex_lock(&lock);
    model.waits++;
    for (size_t i = model.allocation_count; i-- > 0;)
        if (model.allocations[i].first == (uintptr_t)memory) {
            require(model.allocations[i].device == device, "memory is freed on another device");
            forget(model.allocations[i]);
            model.allocations[i] = model.allocations[--model.allocation_count];
        }
    pthread_mutex_unlock(&lock);
    real(device)->release(device, memory);
}

static tfhex_status sync_queue(tfx_queue *queue) {
    begin(queue, 0);
    model.waits++;
    return end(TFHEX_OK);
}

static tfhex_status event_new(tfx_device *device, void **event) {
    point *made = calloc(1, sizeof *made);
    if (!made)
        return TFHEX_ERROR_MEMORY;
    made->owner = device;
    *event = made;
    return TFHEX_OK;
}

static void event_free(tfx_device *device, void *event) { free(event); }

static bool event_passed(tfx_device *device, void *event) { return false; }

static tfhex_status event_record(tfx_queue *queue, void *event) {
    const point *now = begin(queue, 0);
    require(((point *)event)->owner == queue->device, "an event is recorded on another device");
    *(point *)event = *now;
    return end(TFHEX_OK);
}

static tfhex_status event_wait(tfx_queue *queue, void *event) {
    point *now = begin(queue, 0), *other = event;
    for (size_t i = 0; i < QUEUES; i++)
        now->seen[i] = larger(now->seen[i], other->seen[i]);
    now->time = fmax(now->time, other->time);
    return end(TFHEX_OK);
}

static tfhex_status copy(tfx_queue *queue, void *to, const void *from, size_t bytes) {
    point *now = begin(queue, 0);
    const tfx_device *source = touch(queue, from, bytes, false), *target = touch(queue, to, bytes, true);
    require(source == queue->device || target == queue->device, "a copy is queued on a third device");
    model.waits += !target;
    if (source && target && source != target)
        now->time += model.copy_time * (double)bytes / (double)bytes_of(TFHEX_LWE, 1);
    return end(real(queue->device)->copy(queue, to, from, bytes));
}

static tfhex_status linear(tfx_queue *queue, const tfx_linear *map) {
    begin(queue, 0);
    use(queue, map->sums, map->rows * sizeof *map->sums, false);
    for (const tfx_sum *sum = map->sums; sum < map->sums + map->rows; sum++) {
        use(queue, sum->out, map->width * sizeof(uint64_t), true);
        for (size_t i = sum->first; i < sum->end; i++)
            use(queue, map->addends[i].source, map->width * sizeof(uint64_t), false);
    }
    return end(real(queue->device)->linear(queue, map));
}

static tfhex_status keyswitch(tfx_queue *queue, tfx_role role, uint64_t *out, const uint64_t *in, size_t rows) {
    begin(queue, 0);
    use(queue, in, bytes_of(TFHEX_LWE, rows), false);
    use(queue, out, bytes_of(TFHEX_LWE_SMALL, rows), true);
    return end(real(queue->device)->keyswitch(queue, role, out, in, rows));
}

static tfhex_status modulus_switch(tfx_queue *queue, uint64_t *out, const uint64_t *in, size_t rows, tfx_rounding way) {
    begin(queue, 0);
    use(queue, in, bytes_of(TFHEX_LWE_SMALL, rows), false);
    use(queue, out, bytes_of(TFHEX_LWE_SWITCHED, rows), true);
    return end(real(queue->device)->modulus_switch(queue, out, in, rows, way));
}

static tfhex_status blind_rotate(tfx_queue *queue, const tfx_rotation *rotations, const uint64_t *in, size_t rows) {
    begin(queue, (double)rows);
    use(queue, rotations, rows * sizeof *rotations, false);
    use(queue, in, bytes_of(TFHEX_LWE_SWITCHED, rows), false);
    for (const tfx_rotation *row = rotations; row < rotations + rows; row++) {
        use(queue, row->table, bytes_of(TFHEX_GLWE, 1), false);
        use(queue, row->out, row->samples ? bytes_of(TFHEX_LWE, row->samples) : bytes_of(TFHEX_GLWE, 1), true);
    }
    end(TFHEX_OK); /* it may take scratch space */
    return real(queue->device)->blind_rotate(queue, rotations, in, rows);
}

static void open_model(void) {
    open_on(repeated(DEVICES), "");
    split_eagerly(us.context);
    memset(&model, 0, sizeof model);
    for (size_t i = 0; i < DEVICES; i++) {
        tfx_backend *backend = backend_of(i);
        backend->allocate = allocate;
        backend->release = release;
        backend->sync = sync_queue;
        backend->event_new = event_new;
        backend->event_free = event_free;
        backend->event_passed = event_passed;
        backend->event_record = event_record;
        backend->event_wait = event_wait;
        backend->upload = backend->download = backend->copy = copy;
        backend->linear = linear;
        backend->keyswitch = keyswitch;
        backend->modulus_switch = modulus_switch;
        backend->blind_rotate = blind_rotate;
    }
}

static void close_model(void) {
    end_test(NULL);
    open_on("cpu", "");
    if (model.complaint)
        fail_msg("%s", model.complaint);
}

static const uint64_t reversed[] = {3, 2, 1, 0};

/* Widths change, so that buffers grow and slots move. Two streams take turns, and then the last device takes all. */
void nothing_races_or_strays(void **state) {
    open_model();
    static const size_t widths[] = {7, 50, 2, 31};
    for (size_t i = 0; i < COUNT(widths); i++)
        look_up_every_way(widths[i]);
    calculate(&(size_t){0}, 2);
    const uint64_t *values = random_values(40, 4);
    tfhex_batch *x = encrypt(TFHEX_LWE, values, 40, 3);
    tfhex_stream *other = NULL;
    OK(tfhex_stream_new(&other, us.context));
    for (size_t i = 0; i < 4; i++)
        OK(tfhex_lookup(i % 2 ? other : us.stream, x, x, table_of(reversed, 4)));
    tfhex_stream_free(other);
    HOLDS(x, values, 40);

    tfx_devices *list = &us.context->list;
    list->at[2] = (tfx_member){list->at[2].device, 0.001, 1000};
    memcpy(list->by_speed, (size_t[]){2, 0, 1}, sizeof(size_t[DEVICES]));
    assert_int_equal(tfx_devices_share(list, 9).rows[2], 9);
    look_up_every_way(9);
    close_model();
}

/* Each device has eight chunks, and a row takes as long to go and return as 0.8 of its rotation. */
void copies_hide_behind_computing(void **state) {
    enum { SHARE = 64, ROWS = DEVICES * SHARE };
    open_model();
    model.copy_time = 0.4;
    tfhex_batch *x = encrypt(TFHEX_LWE, random_values(ROWS, 4), ROWS, 3);
    OK(tfhex_lookup(us.stream, x, x, table_of(reversed, 4)));
    const double time = model.queues[us.stream->queue->id].time;
    print_message("%d rows a device take as long as %.1f\n", SHARE, time);
    assert_true(time > (double)SHARE && time < 1.12 * (double)SHARE);
    close_model();
}

void the_host_does_not_wait(void **state) {
    open_model();
    tfhex_batch *x = encrypt(TFHEX_LWE, random_values(40, 4), 40, 3);
    const tfhex_table *table = table_of(reversed, 4);
    OK(tfhex_lookup(us.stream, x, x, table));
    model.waits = 0;
    OK(tfhex_lookup(us.stream, x, x, table));
    assert_int_equal(model.waits, 0);
    close_model();
}

/* Batches of one size come and go on two streams, each of which also reads the other's. */
void freed_batches_are_reused_without_a_race(void **state) {
    enum { ROWS = 9, ROUNDS = 24 };
    open_model();
    const uint64_t *values = random_values(ROWS, 4);
    const tfhex_table *table = table_of(reversed, 4);
    tfhex_stream *streams[] = {us.stream, NULL};
    tfhex_batch *x = NULL;
    OK(tfhex_stream_new(&streams[1], us.context));
    OK(tfhex_batch_upload(us.stream, &x, download(encrypt(TFHEX_LWE, values, ROWS, 3))));
    for (size_t round = 0; round < ROUNDS; round++) {
        tfhex_stream *stream = streams[round / 4 % 2];
        tfhex_batch *next = NULL, *passing = NULL;
        OK(tfhex_batch_new(streams[1 - round / 4 % 2], &passing, TFHEX_LWE, ROWS));
        OK(tfhex_batch_new(stream, &next, TFHEX_LWE, 0));
        OK(tfhex_lookup(stream, next, x, table));
        tfhex_batch_free(passing);
        tfhex_batch_free(x);
        x = next;
    }
    assert_in_range(us.context->spares.count, 1, ROUNDS / 2);
    HOLDS(keep_batch(x), values, ROWS);
    tfhex_stream_free(streams[1]);
    close_model();
}
