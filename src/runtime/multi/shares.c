/*
 * How fast each device of a list is, and what it therefore takes of a lookup.
 *
 * Unlike devices are timed on one wave when the context opens. A lookup is then shared among the k fastest, in
 * proportion to their speeds, for the k at which the last of them finishes the soonest by the backends' lookup_cost.
 * Splitting has to save more than a toll for its copies, so a narrow lookup stays on the first device.
 */
#include "backend/lookup.h"
#include "base/memory.h"
#include "runtime/multi/devices.h"

#include <stdlib.h>
#include <time.h>

enum {
    TRIALS = 3,     /* the first also loads kernels and takes scratch space */
    MOST_CHUNKS = 8 /* the copies before the first and after the last are the only ones that nothing hides */
};

static const double TOLL = 0.5;          /* the cost of splitting at all, as a fraction of one row's lookup */
static const double CHUNKS_WASTE = 0.03; /* the most that cutting a share into chunks may add to its cost */

static double cost_on(const tfx_device *device, size_t rows) {
    return rows ? device->backend->lookup_cost(device, rows) : 0;
}

static double now(void) {
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* A lookup of one wave of arbitrary words, which also serve as the table. */
typedef struct trial {
    tfx_queue *queue;
    tfx_buffer in, out, switched, rotations;
    uint64_t *words;
    tfx_rotation *rows;
} trial;

static tfhex_status run_trial(double *seconds, trial *t, tfx_device *device) {
    const tfx_backend *backend = device->backend;
    const size_t rows = device->wave, width = tfhex_params_row_words(&device->params, TFHEX_LWE);
    const size_t count = rows * width + tfhex_params_row_words(&device->params, TFHEX_GLWE);
    TRY(backend->queue_new(device, &t->queue, NULL));
    TRY(tfx_buffer_reserve(device, &t->in, count, sizeof(uint64_t)));
    TRY(tfx_buffer_reserve(device, &t->out, rows, width * sizeof(uint64_t)));
    TRY(tfx_buffer_reserve(device, &t->switched, rows, switched_bytes(&device->params, TFHEX_LWE)));
    TRY(tfx_buffer_reserve(device, &t->rotations, rows, sizeof *t->rows));
    TRY(ALLOCATE(t->words, count));
    TRY(ALLOCATE(t->rows, rows));
    tfx_random_words(t->words, count, &(tfx_seed){{0}}, 0); /* zeros would let a backend skip steps */
    for (size_t row = 0; row < rows; row++)
        t->rows[row] = (tfx_rotation){.table = t->in.data, .out = (uint64_t *)t->out.data + row * width, .samples = 1};
    TRY(backend->store(device, t->in.data, t->words, t->in.bytes));
    TRY(backend->store(device, t->rotations.data, t->rows, t->rotations.bytes));
    *seconds = INFINITY;
    for (int i = 0; i < TRIALS; i++) {
        const double start = now();
        TRY(tfx_lookup_on(t->queue, (tfx_lookup){t->rotations.data, TFHEX_LWE, t->in.data, rows}, t->switched.data));
        TRY(backend->sync(t->queue));
        *seconds = fmin(*seconds, fmax(now() - start, 1e-9));
    }
    return TFHEX_OK;
}

static tfhex_status time_a_wave(double *seconds, tfx_device *device) {
    trial t = {0};
    const tfhex_status status = run_trial(seconds, &t, device);
    if (t.queue)
        device->backend->queue_free(t.queue);
    tfx_buffer_release(device, &t.in);
    tfx_buffer_release(device, &t.out);
    tfx_buffer_release(device, &t.switched);
    tfx_buffer_release(device, &t.rotations);
    free(t.words);
    free(t.rows);
    return status;
}

/* `first_seconds` is 0 until the first device has been timed. */
static tfhex_status weigh(tfx_devices *list, size_t index, double *first_seconds) {
    tfx_member *own = &list->at[index];
    tfx_device *first = list->at[0].device, *device = own->device;
    for (const tfx_member *like = list->at; like < own; like++)
        if (strcmp(like->device->hardware, device->hardware) == 0) {
            *own = (tfx_member){device, like->pace, like->speed};
            return TFHEX_OK;
        }
    double seconds = 0;
    if (*first_seconds == 0)
        TRY(time_a_wave(first_seconds, first));
    TRY(time_a_wave(&seconds, device));
    own->pace = seconds / *first_seconds * cost_on(first, first->wave) / cost_on(device, device->wave);
    own->speed = *first_seconds / seconds * (double)device->wave / (double)first->wave;
    return TFHEX_OK;
}

tfhex_status tfx_devices_weigh(tfx_devices *list) {
    double first_seconds = 0;
    list->at[0].pace = list->at[0].speed = 1;
    list->by_speed[0] = 0;
    for (size_t i = 1; i < list->count; i++) {
        TRY(weigh(list, i, &first_seconds));
        size_t rank = i;
        for (; rank > 0 && list->at[list->by_speed[rank - 1]].speed < list->at[i].speed; rank--)
            list->by_speed[rank] = list->by_speed[rank - 1];
        list->by_speed[rank] = i;
    }
    return TFHEX_OK;
}

static double speed_of_fastest(const tfx_devices *list, size_t count) {
    double speed = 0;
    for (size_t rank = 0; rank < count; rank++)
        speed += list->at[list->by_speed[rank]].speed;
    return speed;
}

/* In proportion to the speeds of the `count` fastest devices. The cost is that of the last to finish. */
static tfx_shares share_among(const tfx_devices *list, size_t count, size_t rows) {
    tfx_shares shares = {0};
    double speed = speed_of_fastest(list, count);
    for (size_t rank = 0; rank < count; rank++) {
        const size_t index = list->by_speed[rank];
        const tfx_member *member = &list->at[index];
        const size_t share =
            rank + 1 < count ? smaller(rows, (size_t)round((double)rows * member->speed / speed)) : rows;
        shares.rows[index] = share;
        shares.cost = fmax(shares.cost, member->pace * cost_on(member->device, share));
        speed -= member->speed;
        rows -= share;
    }
    return shares;
}

/* Time rises in steps with the rows, so a further device may save nothing, and a slow one may hold up the rest. */
tfx_shares tfx_devices_share(const tfx_devices *list, size_t rows) {
    const tfx_device *first = list->at[0].device;
    if (list->count == 1)
        return (tfx_shares){.rows = {rows}};
    const double toll = TOLL * cost_on(first, 1);
    tfx_shares best = {.rows = {rows}, .cost = cost_on(first, rows)};
    for (size_t count = 1; count <= list->count; count++) {
        tfx_shares shares = share_among(list, count, rows);
        shares.cost += toll;
        if (shares.cost < best.cost)
            best = shares;
    }
    return best;
}

double tfx_devices_cost(const tfx_devices *list, size_t rows) {
    return list->count > 1 ? tfx_devices_share(list, rows).cost : cost_on(list->at[0].device, rows);
}

size_t tfx_devices_wave(const tfx_devices *list) {
    const tfx_member *fastest = &list->at[list->by_speed[0]];
    return (size_t)((double)fastest->device->wave * speed_of_fastest(list, list->count) / fastest->speed);
}

size_t tfx_share_chunk(const tfx_device *device, size_t rows) {
    const size_t waves = divide_up(rows, device->wave);
    for (size_t chunks = smaller(MOST_CHUNKS, waves); chunks > 1; chunks /= 2) {
        const size_t chunk = divide_up(waves, chunks) * device->wave, full = rows / chunk;
        const double cost = (double)full * cost_on(device, chunk) + cost_on(device, rows % chunk);
        if (cost <= (1 + CHUNKS_WASTE) * cost_on(device, rows))
            return chunk;
    }
    return rows;
}
