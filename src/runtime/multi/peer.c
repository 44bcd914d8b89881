/* Takes one share of a lookup to a peer, runs it there, and brings the results back to the first device. */
#include "runtime/multi/peer.h"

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
tfhex_status tfx_peer_reserve(tfx_peer *peer, tfhex_context *context, const size_t bytes[TFX_USES]) {
    tfx_device *device = peer->device;
    TRY(tfx_track_open(&peer->work, context, device));
    TRY(tfx_track_open(&peer->copies, context, device->backend->event_new ? device : device->first));
    for (size_t use = 0; use < TFX_USES; use++)
        TRY(tfx_buffer_reserve(device, &peer->buffers[use], bytes[use], 1));
    return TFHEX_OK;
}

static void release_buffers(tfx_peer *peer) {
    for (size_t use = 0; use < TFX_USES; use++)
        tfx_buffer_release(peer->device, &peer->buffers[use]);
}

void tfx_peer_trim(tfx_peer *peer) {
    if (peer->work.queue)
        peer->device->backend->trim(peer->work.queue);
    release_buffers(peer);
}

void tfx_peer_close(tfx_peer *peer) {
    close_track(&peer->copies);
    close_track(&peer->work);
    release_buffers(peer);
    free(peer->rotations.data);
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
void tfx_peer_list_tables(tfx_peer *peer, const uint64_t **room) {
    for (size_t row = 0; row < peer->share.rows; row++)
        room[row] = peer->share.rotations[row].table;
    const size_t count = drop_repeats(room, peer->share.rows);
    qsort((void *)room, count, sizeof *room, by_address);
    peer->tables = room;
    peer->table_count = drop_repeats(room, count);
}

/* A share that is being queued, `chunk` rows at a time. */
typedef struct share_job {
    tfx_peer *peer;
    tfx_load load;
    size_t chunk;
} share_job;

/* A chunk's rows on the first device, and its slot on the peer's. */
typedef struct chunk {
    tfx_lookup rows;
    uint64_t *inputs, *results;
} chunk;

static size_t width_of(const tfx_peer *peer, tfhex_kind kind) {
    return tfhex_params_row_words(&peer->device->params, kind);
}

static chunk chunk_at(const share_job *job, size_t first) {
    const tfx_peer *peer = job->peer;
    const size_t slot = first / job->chunk % 2, in = width_of(peer, job->load.in);
    const size_t results = chunk_outputs(job->load, job->chunk) * width_of(peer, job->load.out);
    return (chunk){lookup_stretch(peer->share, in, first, smaller(job->chunk, peer->share.rows - first)),
                   (uint64_t *)peer->buffers[TFX_INPUTS].data + slot * job->chunk * in,
                   (uint64_t *)peer->buffers[TFX_RESULTS].data + slot * results};
}

/* The peer's copy of a table of the first device. */
static const uint64_t *own_table(const tfx_peer *peer, const uint64_t *table) {
    const uint64_t **found = (const uint64_t **)bsearch((const void *)&table, (const void *)peer->tables,
                                                        peer->table_count, sizeof table, by_address);
    const uint64_t *copies = peer->buffers[TFX_TABLES].data;
    return copies + (size_t)(found - peer->tables) * width_of(peer, TFHEX_GLWE);
}

/* Uploads the share's rotations, with their tables and outputs at the peer's addresses. */
static tfhex_status send_rotations(const share_job *job) {
    tfx_peer *peer = job->peer;
    tfx_rotation *own = NULL;
    TRY(TAKE_SCRATCH(&peer->rotations, own, peer->share.rows));
    for (size_t first = 0; first < peer->share.rows; first += job->chunk) {
        const chunk part = chunk_at(job, first);
        for (size_t i = 0; i < part.rows.rows; i++) {
            tfx_rotation rotation = part.rows.rotations[i];
            rotation.table = own_table(peer, rotation.table);
            rotation.out = part.results + (rotation.out - part.rows.rotations->out);
            own[first + i] = rotation;
        }
    }
    return peer->device->backend->upload(peer->work.queue, peer->buffers[TFX_ARGUMENTS].data, own,
                                         peer->share.rows * sizeof *own);
}

static tfhex_status copy_words(const tfx_peer *peer, uint64_t *to, const uint64_t *from, size_t count) {
    tfx_queue *queue = peer->copies.queue;
    return queue->device->backend->copy(queue, to, from, count * sizeof *to);
}

static tfhex_status send(const tfx_peer *peer, chunk part) {
    TRY(copy_words(peer, part.inputs, part.rows.words, part.rows.rows * width_of(peer, part.rows.kind)));
    return tfx_track_mark(&peer->copies);
}

static tfhex_status bring_back(const share_job *job, chunk part) {
    const tfx_rotation *first = part.rows.rotations, *last = first + part.rows.rows - 1;
    const size_t words = (size_t)(last->out - first->out) + rotation_rows(*last) * width_of(job->peer, job->load.out);
    TRY(tfx_track_mark(&job->peer->work));
    TRY(tfx_track_follow(job->peer->copies.queue, &job->peer->work));
    return copy_words(job->peer, first->out, part.results, words);
}

/* A slot is free in time, because the next copy into it follows the last copy out of it on the same queue. */
static tfhex_status queue_share(const share_job *job, const tfx_track *start) {
    const tfx_peer *peer = job->peer;
    const tfx_rotation *rotations = peer->buffers[TFX_ARGUMENTS].data;
    TRY(send_rotations(job));
    TRY(tfx_track_follow(peer->copies.queue, start));
    TRY(copy_words(peer, peer->buffers[TFX_TABLES].data, peer->gathered,
                   peer->table_count * width_of(peer, TFHEX_GLWE)));
    TRY(send(peer, chunk_at(job, 0)));
    for (size_t first = 0; first < peer->share.rows; first += job->chunk) {
        const chunk part = chunk_at(job, first);
        TRY(tfx_track_follow(peer->work.queue, &peer->copies));
        if (first + job->chunk < peer->share.rows)
            TRY(send(peer, chunk_at(job, first + job->chunk)));
        TRY(tfx_lookup_on(peer->work.queue, (tfx_lookup){rotations + first, job->load.in, part.inputs, part.rows.rows},
                          peer->buffers[TFX_SWITCHES].data));
        TRY(bring_back(job, part));
    }
    return tfx_track_mark(&peer->copies);
}

tfhex_status tfx_peer_run(tfx_peer *peer, tfx_load load, const tfx_track *start) {
    const tfhex_status status =
        queue_share(&(share_job){peer, load, tfx_share_chunk(peer->device, peer->share.rows)}, start);
    if (status != TFHEX_OK) {
        TRY(peer->device->backend->sync(peer->work.queue));
        TRY(peer->copies.queue->device->backend->sync(peer->copies.queue));
    }
    return status;
}
