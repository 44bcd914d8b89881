#include "runtime/multi/lane.h"

#include <stdlib.h>

tfhex_status tfx_track_open(tfx_track *track, tfhex_context *context, tfx_device *device) {
    if (!track->queue)
        TRY(tfx_queue_new(&track->queue, context, device, NULL));
    return track->event || !device->backend->event_new ? TFHEX_OK : device->backend->event_new(device, &track->event);
}

tfhex_status tfx_track_mark(const tfx_track *track) {
    return track->event ? track->queue->device->backend->event_record(track->queue, track->event) : TFHEX_OK;
}

/* A device without events computes in host memory, and a copy is done with that when it returns. */
tfhex_status tfx_track_follow(tfx_queue *queue, const tfx_track *track) {
    const tfx_backend *backend = queue->device->backend;
    return track->event && backend->event_wait ? backend->event_wait(queue, track->event) : TFHEX_OK;
}

static void close_track(const tfx_track *track) {
    if (!track->queue)
        return;
    tfx_device *device = track->queue->device;
    device->backend->queue_free(track->queue);
    if (track->event)
        device->backend->event_free(device, track->event);
}

/* Only a GPU can copy between its memory and the host's, so a CPU leaves its copies to the first device. */
tfhex_status tfx_lane_reserve(tfx_lane *lane, tfhex_context *context, const size_t bytes[TFX_USES]) {
    tfx_device *device = lane->device;
    TRY(tfx_track_open(&lane->work, context, device));
    TRY(tfx_track_open(&lane->copies, context, device->backend->event_new ? device : device->first));
    for (size_t use = 0; use < TFX_USES; use++)
        TRY(tfx_buffer_reserve(device, &lane->buffers[use], bytes[use], 1));
    return TFHEX_OK;
}

static void release_buffers(tfx_lane *lane) {
    for (size_t use = 0; use < TFX_USES; use++)
        tfx_buffer_release(lane->device, &lane->buffers[use]);
}

void tfx_lane_trim(tfx_lane *lane) {
    if (lane->work.queue)
        lane->device->backend->trim(lane->work.queue);
    release_buffers(lane);
}

void tfx_lane_close(tfx_lane *lane) {
    close_track(&lane->copies);
    close_track(&lane->work);
    release_buffers(lane);
    free(lane->rotations.data);
}

static int by_address(const void *a, const void *b) {
    const uintptr_t x = (uintptr_t)*(const uint64_t *const *)a, y = (uintptr_t)*(const uint64_t *const *)b;
    return (x > y) - (x < y);
}

static size_t drop_repeats(const uint64_t **tables, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || tables[i] != tables[kept - 1])
            tables[kept++] = tables[i];
    return kept;
}

/* Mostly one table serves all rows, and then there is nothing to sort. */
void tfx_lane_list_tables(tfx_lane *lane, const uint64_t **room) {
    for (size_t row = 0; row < lane->share.rows; row++)
        room[row] = lane->share.rotations[row].table;
    const size_t count = drop_repeats(room, lane->share.rows);
    qsort((void *)room, count, sizeof *room, by_address);
    lane->tables = room;
    lane->table_count = drop_repeats(room, count);
}

typedef struct journey {
    tfx_lane *lane;
    tfx_load load;
    size_t portion;
} journey;

/* A portion's rows on the first device, and its slot on the lane's. */
typedef struct portion {
    tfx_lookup rows;
    uint64_t *inputs, *results;
} portion;

static size_t width_of(const tfx_lane *lane, tfhex_kind kind) {
    return tfhex_params_row_words(&lane->device->params, kind);
}

static portion portion_at(const journey *job, size_t first) {
    const tfx_lane *lane = job->lane;
    const size_t slot = first / job->portion % 2, in = width_of(lane, job->load.in);
    const size_t results = portion_outputs(job->load, job->portion) * width_of(lane, job->load.out);
    return (portion){lookup_stretch(lane->share, in, first, smaller(job->portion, lane->share.rows - first)),
                     (uint64_t *)lane->buffers[TFX_INPUTS].data + slot * job->portion * in,
                     (uint64_t *)lane->buffers[TFX_RESULTS].data + slot * results};
}

static const uint64_t *own_table(const tfx_lane *lane, const uint64_t *table) {
    const uint64_t **found = (const uint64_t **)bsearch((const void *)&table, (const void *)lane->tables,
                                                        lane->table_count, sizeof table, by_address);
    const uint64_t *copies = lane->buffers[TFX_TABLES].data;
    return copies + (size_t)(found - lane->tables) * width_of(lane, TFHEX_GLWE);
}

static tfhex_status send_rotations(const journey *job) {
    tfx_lane *lane = job->lane;
    tfx_rotation *own = NULL;
    TRY(TAKE_SCRATCH(&lane->rotations, own, lane->share.rows));
    for (size_t first = 0; first < lane->share.rows; first += job->portion) {
        const portion part = portion_at(job, first);
        for (size_t i = 0; i < part.rows.rows; i++) {
            tfx_rotation rotation = part.rows.rotations[i];
            rotation.table = own_table(lane, rotation.table);
            rotation.out = part.results + (rotation.out - part.rows.rotations->out);
            own[first + i] = rotation;
        }
    }
    return lane->device->backend->upload(lane->work.queue, lane->buffers[TFX_ARGUMENTS].data, own,
                                         lane->share.rows * sizeof *own);
}

static tfhex_status copy_words(const tfx_lane *lane, uint64_t *to, const uint64_t *from, size_t count) {
    tfx_queue *queue = lane->copies.queue;
    return queue->device->backend->copy(queue, to, from, count * sizeof *to);
}

static tfhex_status send(const tfx_lane *lane, portion part) {
    TRY(copy_words(lane, part.inputs, part.rows.words, part.rows.rows * width_of(lane, part.rows.kind)));
    return tfx_track_mark(&lane->copies);
}

static tfhex_status bring_back(const journey *job, portion part) {
    const tfx_rotation *first = part.rows.rotations, *last = first + part.rows.rows - 1;
    const size_t words = (size_t)(last->out - first->out) + rotation_rows(*last) * width_of(job->lane, job->load.out);
    TRY(tfx_track_mark(&job->lane->work));
    TRY(tfx_track_follow(job->lane->copies.queue, &job->lane->work));
    return copy_words(job->lane, first->out, part.results, words);
}

/* A slot is free in time, because the next copy into it follows the last copy out of it on the same queue. */
static tfhex_status travel(const journey *job, const tfx_track *start) {
    const tfx_lane *lane = job->lane;
    const tfx_rotation *rotations = lane->buffers[TFX_ARGUMENTS].data;
    TRY(send_rotations(job));
    TRY(tfx_track_follow(lane->copies.queue, start));
    TRY(copy_words(lane, lane->buffers[TFX_TABLES].data, lane->gathered,
                   lane->table_count * width_of(lane, TFHEX_GLWE)));
    TRY(send(lane, portion_at(job, 0)));
    for (size_t first = 0; first < lane->share.rows; first += job->portion) {
        const portion part = portion_at(job, first);
        TRY(tfx_track_follow(lane->work.queue, &lane->copies));
        if (first + job->portion < lane->share.rows)
            TRY(send(lane, portion_at(job, first + job->portion)));
        TRY(tfx_rotate_on(lane->work.queue, (tfx_lookup){rotations + first, job->load.in, part.inputs, part.rows.rows},
                          lane->buffers[TFX_SWITCHES].data));
        TRY(bring_back(job, part));
    }
    return tfx_track_mark(&lane->copies);
}

tfhex_status tfx_lane_run(tfx_lane *lane, tfx_load load, const tfx_track *start) {
    const tfhex_status status =
        travel(&(journey){lane, load, tfx_share_portion(lane->device, lane->share.rows)}, start);
    if (status != TFHEX_OK) {
        TRY(lane->device->backend->sync(lane->work.queue));
        TRY(lane->copies.queue->device->backend->sync(lane->copies.queue));
    }
    return status;
}
