/* Deals a lookup's rows out to the devices of a list, and collects their results. */
#include "runtime/multi/split.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "runtime/multi/peer.h"
#include "runtime/submit.h"

#include <stdio.h>
#include <stdlib.h>

/* How a device's thread ended. The message is copied, because a thread's last error ends with the thread. */
typedef struct outcome {
    tfhex_status status;
    char message[TFX_MESSAGE_SIZE];
} outcome;

struct tfx_split {
    const tfx_devices *list;
    tfx_track start;                   /* on the stream's own queue */
    tfx_buffer tables, results;        /* on the first device */
    tfx_scratch staged, listed, moves; /* the rotations, aimed at `results`; the peers' tables; a linear map */
    tfx_peer peers[TFX_MAX_DEVICES];   /* the first device needs only its `share` */
    outcome outcomes[TFX_MAX_DEVICES];
};

static tfhex_status open_split(tfhex_stream *stream) {
    if (!stream->split) {
        TRY(ALLOCATE(stream->split, 1));
        stream->split->list = &stream->context->list;
        stream->split->start.queue = stream->queue;
        for (size_t i = 0; i < stream->context->list.count; i++)
            stream->split->peers[i].device = stream->context->list.at[i].device;
    }
    return tfx_track_open(&stream->split->start, stream->context, stream->context->device);
}

void tfx_split_trim(tfx_split *split) {
    if (!split)
        return;
    tfx_buffer_release(split->peers[0].device, &split->tables);
    tfx_buffer_release(split->peers[0].device, &split->results);
    for (size_t i = 1; i < split->list->count; i++)
        tfx_peer_trim(&split->peers[i]);
}

void tfx_split_free(tfx_split *split) {
    if (!split)
        return;
    tfx_device *first = split->peers[0].device;
    tfx_split_trim(split);
    for (size_t i = 1; i < split->list->count; i++)
        tfx_peer_close(&split->peers[i]);
    if (split->start.event)
        first->backend->event_free(first, split->start.event);
    free(split->staged.data);
    free(split->listed.data);
    free(split->moves.data);
    free(split);
}

tfhex_status tfx_split_reserve(tfhex_stream *stream, const tfx_needs *needs) {
    tfx_device *first = stream->context->device;
    const size_t *own = needs->buffers[0];
    TRY(tfx_buffer_reserve(first, &stream->arguments, own[TFX_ARGUMENTS], 1));
    TRY(tfx_buffer_reserve(first, &stream->switched, own[TFX_SWITCHES], 1));
    if (own[TFX_RESULTS] == 0) /* nothing is split */
        return TFHEX_OK;
    TRY(open_split(stream));
    tfx_split *split = stream->split;
    TRY(tfx_buffer_reserve(first, &split->tables, own[TFX_TABLES], 1));
    TRY(tfx_buffer_reserve(first, &split->results, own[TFX_RESULTS], 1));
    for (size_t i = 1; i < split->list->count; i++)
        if (needs->buffers[i][TFX_ARGUMENTS] > 0)
            TRY(tfx_peer_reserve(&split->peers[i], stream->context, needs->buffers[i]));
    return TFHEX_OK;
}

typedef struct split_job {
    tfhex_stream *stream;
    tfx_split *split;
    tfx_load load;
    tfx_rotation *staged;
    void *moves;                              /* room for a map that copies each output */
    size_t busy[TFX_MAX_DEVICES], busy_count; /* the devices that have a share */
} split_job;

/* Gives each peer its share, and finds the load. */
static tfhex_status deal(split_job *job, tfx_lookup lookup, const tfx_shares *shares) {
    tfx_load *load = &job->load;
    *load = (tfx_load){lookup.kind, lookup.rotations->samples ? TFHEX_LWE : TFHEX_GLWE, .rows = lookup.rows};
    TRY(TAKE_SCRATCH(&job->split->staged, job->staged, lookup.rows));
    for (size_t row = 0; row < lookup.rows; row++) {
        job->staged[row] = lookup.rotations[row];
        load->outputs += rotation_rows(lookup.rotations[row]);
        load->samples = larger(load->samples, rotation_rows(lookup.rotations[row]));
    }
    lookup.rotations = job->staged;

    const uint64_t **listed = (const uint64_t **)tfx_scratch_take(&job->split->listed, lookup.rows, sizeof *listed);
    job->moves = tfx_scratch_take(&job->split->moves, load->outputs, map_bytes(1, 1));
    if (!listed || !job->moves)
        return TFHEX_ERROR_MEMORY;
    for (size_t i = 0, first = 0; first < lookup.rows; first += shares->rows[i++]) {
        tfx_peer *peer = &job->split->peers[i];
        peer->share = lookup_stretch(lookup, tfhex_params_row_words(&job->stream->context->owner.params, lookup.kind),
                                     first, shares->rows[i]);
        if (i > 0)
            tfx_peer_list_tables(peer, listed + first);
        load->tables = larger(load->tables, peer->table_count);
        if (shares->rows[i] > 0)
            job->busy[job->busy_count++] = i;
    }
    return TFHEX_OK;
}

/*
 * Copies the peers' tables into one piece on the first device. They lie anywhere, and a transfer for each would take
 * longer than one kernel for all.
 */
static tfhex_status gather_tables(const split_job *job) {
    const size_t width = tfhex_params_row_words(&job->stream->context->owner.params, TFHEX_GLWE);
    uint64_t *gathered = job->split->tables.data;
    size_t count = 0;
    for (size_t i = 0; i < job->busy_count; i++)
        count += job->split->peers[job->busy[i]].table_count;
    tfx_map moves = map_in(job->moves, count);
    for (size_t i = 0; i < job->busy_count; i++) {
        tfx_peer *peer = &job->split->peers[job->busy[i]];
        peer->gathered = gathered + moves.rows * width;
        for (size_t table = 0; table < peer->table_count; table++)
            map_copy(&moves, gathered + moves.rows * width, peer->tables[table]);
    }
    return tfx_submit_map(job->stream, &moves, width, width);
}

/* Points the rotations at the scratch space, and returns the map that copies their results to the real outputs. */
static tfx_map stage_outputs(const split_job *job, size_t width) {
    uint64_t *results = job->split->results.data;
    tfx_map moves = map_in(job->moves, job->load.outputs);
    for (size_t row = 0; row < job->load.rows; row++) {
        uint64_t *out = job->staged[row].out;
        job->staged[row].out = results + moves.rows * width;
        for (size_t i = 0; i < rotation_rows(job->staged[row]); i++)
            map_copy(&moves, out + i * width, results + moves.rows * width);
    }
    return moves;
}

/* Each device gets a host thread, because a CPU computes before it returns, and a GPU's queue of launches can fill. */
static void run_share(const void *shared, size_t index, size_t worker) {
    (void)worker;
    const split_job *job = shared;
    tfx_peer *peer = &job->split->peers[job->busy[index]];
    outcome *end = &job->split->outcomes[index];
    end->status = job->busy[index] == 0 ? tfx_submit_lookup(job->stream, peer->share)
                                        : tfx_peer_run(peer, job->load, &job->split->start);
    if (end->status != TFHEX_OK)
        (void)snprintf(end->message, sizeof end->message, "%s", tfhex_last_error());
}

/* Even after a failure, the stream's queue must come after all that uses its memory. A fault outranks the rest. */
static tfhex_status join(const split_job *job) {
    tfhex_status worst = TFHEX_OK;
    for (size_t i = 0; i < job->busy_count; i++) {
        const outcome *end = &job->split->outcomes[i];
        const tfx_peer *peer = &job->split->peers[job->busy[i]];
        if (end->status == TFHEX_OK)
            TRY(tfx_track_follow(job->stream->queue, &peer->copies));
        else if (worst == TFHEX_OK || end->status == TFHEX_ERROR_DEVICE)
            worst = job->busy[i] ? FAIL(end->status, "on %s, %s", peer->device->name, end->message)
                                 : FAIL(end->status, "%s", end->message);
    }
    return worst;
}

tfhex_status tfx_split_lookup(tfhex_stream *stream, tfx_lookup lookup, const tfx_shares *shares) {
    TRY(open_split(stream));
    split_job job = {.stream = stream, .split = stream->split};
    tfx_needs needs = {0};
    TRY(deal(&job, lookup, shares));
    tfx_needs_add(&needs, job.split->list, job.load);
    TRY(tfx_split_reserve(stream, &needs));

    const size_t width = tfhex_params_row_words(&stream->context->owner.params, job.load.out);
    TRY(gather_tables(&job));
    TRY(tfx_track_mark(&job.split->start));
    const tfx_map moves = stage_outputs(&job, width);
    tfx_parallel_for(job.busy_count, job.busy_count, run_share, &job);
    TRY(join(&job));
    return tfx_submit_map(stream, &moves, width, width);
}
