#include "runtime/multi/split.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "runtime/multi/lane.h"

#include <stdio.h>
#include <stdlib.h>

/* How a device's thread ended. Its message would end with it. */
typedef struct outcome {
    tfhex_status status;
    char message[TFX_MESSAGE_SIZE];
} outcome;

struct tfx_split {
    const tfx_devices *list;
    tfx_track start;                   /* on the stream's own queue */
    tfx_buffer tables, results;        /* on the first device */
    tfx_scratch staged, listed, moves; /* the rotations, aimed at `results`; the lanes' tables; a linear map */
    tfx_lane lanes[TFX_MAX_DEVICES];   /* the first device needs only its `share` */
    outcome outcomes[TFX_MAX_DEVICES];
};

static tfhex_status open_split(tfhex_stream *stream) {
    if (!stream->split) {
        TRY(ALLOCATE(stream->split, 1));
        stream->split->list = &stream->context->list;
        stream->split->start.queue = stream->queue;
        for (size_t i = 0; i < stream->context->list.count; i++)
            stream->split->lanes[i].device = stream->context->list.at[i].device;
    }
    return tfx_track_open(&stream->split->start, stream->context, stream->context->device);
}

void tfx_split_trim(tfx_split *split) {
    if (!split)
        return;
    tfx_buffer_release(split->lanes[0].device, &split->tables);
    tfx_buffer_release(split->lanes[0].device, &split->results);
    for (size_t i = 1; i < split->list->count; i++)
        tfx_lane_trim(&split->lanes[i]);
}

void tfx_split_free(tfx_split *split) {
    if (!split)
        return;
    tfx_device *first = split->lanes[0].device;
    tfx_split_trim(split);
    for (size_t i = 1; i < split->list->count; i++)
        tfx_lane_close(&split->lanes[i]);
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
            TRY(tfx_lane_reserve(&split->lanes[i], stream->context, needs->buffers[i]));
    return TFHEX_OK;
}

typedef struct split_job {
    tfx_call *call;
    tfx_split *split;
    tfx_load load;
    tfx_rotation *staged;
    tfx_sum *moves;                           /* room for a sum and an addend for each output */
    size_t busy[TFX_MAX_DEVICES], busy_count; /* the devices that have a share */
} split_job;

/* Gives each lane its share, and finds the load. */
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
    job->moves = tfx_scratch_take(&job->split->moves, load->outputs, sizeof(tfx_sum) + sizeof(tfx_addend));
    if (!listed || !job->moves)
        return TFHEX_ERROR_MEMORY;
    for (size_t i = 0, first = 0; first < lookup.rows; first += shares->rows[i++]) {
        tfx_lane *lane = &job->split->lanes[i];
        lane->share =
            lookup_stretch(lookup, tfhex_params_row_words(job->call->params, lookup.kind), first, shares->rows[i]);
        if (i > 0)
            tfx_lane_list_tables(lane, listed + first);
        load->tables = larger(load->tables, lane->table_count);
        if (shares->rows[i] > 0)
            job->busy[job->busy_count++] = i;
    }
    return TFHEX_OK;
}

/* Move `i` of `count` copies a row. */
static void set_move(const split_job *job, size_t i, size_t count, uint64_t *to, const uint64_t *from) {
    job->moves[i] = (tfx_sum){.first = i, .end = i + 1};
    job->moves[i].out = to;
    tfx_addend *addends = (void *)(job->moves + count);
    addends[i] = (tfx_addend){from, 1};
}

static tfhex_status queue_moves(const split_job *job, size_t count, size_t width) {
    tfx_call *call = job->call;
    TRY(tfx_call_publish(call, job->moves, count * (sizeof(tfx_sum) + sizeof(tfx_addend))));
    const tfx_sum *sums = call->stream->arguments.data;
    return call->backend->linear(call->queue, &(tfx_linear){sums, (const void *)(sums + count), count, width, width});
}

/* Tables lie anywhere, and a copy for each would take longer than a kernel for all. */
static tfhex_status gather_tables(const split_job *job) {
    const size_t width = tfhex_params_row_words(job->call->params, TFHEX_GLWE);
    uint64_t *gathered = job->split->tables.data;
    size_t count = 0, done = 0;
    for (size_t i = 0; i < job->busy_count; i++)
        count += job->split->lanes[job->busy[i]].table_count;
    for (size_t i = 0; i < job->busy_count; i++) {
        tfx_lane *lane = &job->split->lanes[job->busy[i]];
        lane->gathered = gathered + done * width;
        for (size_t table = 0; table < lane->table_count; table++, done++)
            set_move(job, done, count, gathered + done * width, lane->tables[table]);
    }
    return queue_moves(job, count, width);
}

/* Aims the rotations at the scratch space, and sets the moves from there to where they were aimed. */
static void stage_outputs(const split_job *job, size_t width) {
    uint64_t *results = job->split->results.data;
    for (size_t row = 0, done = 0; row < job->load.rows; row++) {
        uint64_t *out = job->staged[row].out;
        job->staged[row].out = results + done * width;
        for (size_t i = 0; i < rotation_rows(job->staged[row]); i++, done++)
            set_move(job, done, job->load.outputs, out + i * width, results + done * width);
    }
}

/* A thread for each, because a CPU computes before it returns, and a GPU's queue of launches can fill. */
static void run_share(const void *shared, size_t index, size_t worker) {
    (void)worker;
    const split_job *job = shared;
    tfx_lane *lane = &job->split->lanes[job->busy[index]];
    outcome *end = &job->split->outcomes[index];
    end->status = job->busy[index] == 0 ? tfx_rotate_here(job->call, lane->share)
                                        : tfx_lane_run(lane, job->load, &job->split->start);
    if (end->status != TFHEX_OK)
        (void)snprintf(end->message, sizeof end->message, "%s", tfhex_last_error());
}

/* Even after a failure, the stream's queue must come after all that uses its memory. A fault outranks the rest. */
static tfhex_status join(const split_job *job) {
    tfhex_status worst = TFHEX_OK;
    for (size_t i = 0; i < job->busy_count; i++) {
        const outcome *end = &job->split->outcomes[i];
        const tfx_lane *lane = &job->split->lanes[job->busy[i]];
        if (end->status == TFHEX_OK)
            TRY(tfx_track_follow(job->call->queue, &lane->copies));
        else if (worst == TFHEX_OK || end->status == TFHEX_ERROR_DEVICE)
            worst = job->busy[i] ? FAIL(end->status, "on %s, %s", lane->device->name, end->message)
                                 : FAIL(end->status, "%s", end->message);
    }
    return worst;
}

tfhex_status tfx_split_rotate(tfx_call *call, tfx_lookup lookup, const tfx_shares *shares) {
    TRY(open_split(call->stream));
    split_job job = {.call = call, .split = call->stream->split};
    tfx_needs needs = {0};
    TRY(deal(&job, lookup, shares));
    tfx_needs_add(&needs, job.split->list, job.load);
    TRY(tfx_split_reserve(call->stream, &needs));

    const size_t width = tfhex_params_row_words(call->params, job.load.out);
    TRY(gather_tables(&job));
    TRY(tfx_track_mark(&job.split->start));
    stage_outputs(&job, width);
    tfx_parallel_for(job.busy_count, job.busy_count, run_share, &job);
    TRY(join(&job));
    return queue_moves(&job, job.load.outputs, width);
}
