/*
 * Sizes a run. Memory follows the instances of one chunk, which takes up to CHUNK_BYTES, or what a cap leaves. A chunk
 * is a whole number of waves where it can be, so that every level fills the device.
 *
 * The descriptions of a run's rows stay on the device if they take up to KEPT_BYTES. A larger run has levels so wide,
 * or so many, that uploading them costs next to nothing. A list of devices needs them on the host to deal them out, and
 * a cap is better spent on rows.
 */
#include "program/workspace.h"

#include "ops/test_polynomial.h"
#include "runtime/multi/split.h"

static const size_t CHUNK_BYTES = (size_t)2 << 30, KEPT_BYTES = (size_t)4 << 20;

static size_t row_bytes(const tfhex_params *params, tfhex_kind kind) {
    return tfhex_params_row_words(params, kind) * sizeof(uint64_t);
}

static size_t most_sums(const tfx_schedule *schedule) {
    return larger(schedule->figures.widest, schedule->output_count);
}

/* The bytes that describe one instance's part of any level: first its sums, and then in their place its rotations. */
static size_t argument_bytes(const tfx_schedule *schedule) {
    _Static_assert(sizeof(tfx_rotation) <= sizeof(tfx_sum), "a level's rotations fit where its sums were described");
    return map_bytes(most_sums(schedule), schedule->most_reads);
}

/* The bytes that describe the linear map which writes one table. */
static size_t drawing_bytes(const tfhex_params *params) {
    return map_bytes(table_sums(params, tfhex_params_space(params)), 0);
}

static size_t table_bytes(const tfx_schedule *schedule, const tfhex_params *params) {
    return schedule->tables.ends.count * (row_bytes(params, TFHEX_GLWE) + drawing_bytes(params));
}

/* The bytes that describe a whole run, or 0 if no run of the schedule keeps them. */
static size_t description_bytes(const tfx_schedule *schedule, const tfhex_context *context, size_t instances) {
    if (schedule->variants.count > 1 || context->list.count > 1 || context->device->cap)
        return 0;
    const size_t lookups = schedule->figures.bootstraps;
    return size_product(instances, map_bytes(lookups + schedule->output_count, schedule->variants.at->reads.count) +
                                       lookups * sizeof(tfx_rotation));
}

/* The device memory that each instance of a chunk adds. */
static size_t instance_bytes(const tfx_schedule *schedule, const tfhex_params *params) {
    return schedule->figures.rows * row_bytes(params, TFHEX_LWE) +
           schedule->figures.widest * row_bytes(params, TFHEX_LWE_SWITCHED) + argument_bytes(schedule);
}

size_t tfx_chunk_instances(const tfx_schedule *schedule, const tfhex_context *context, size_t instances, size_t room) {
    const size_t each = larger(1, instance_bytes(schedule, &context->owner.params)), wave = context_wave(context);
    const size_t fitting = smaller(room, CHUNK_BYTES) / each;
    return larger(1, instances <= fitting ? instances : fitting - (fitting > wave ? fitting % wave : 0));
}

/* The load of one instance in a level, which covers that of every variant. */
static tfx_load level_load(const tfx_schedule *schedule, size_t level) {
    tfx_load load = {.in = TFHEX_LWE, .out = TFHEX_LWE};
    for (size_t variant = 0; variant < schedule->variants.count; variant++) {
        const tfx_items items = level_items(&schedule->variants.at[variant], level);
        size_t outputs = 0;
        for (size_t i = 0; i < items.count; i++) {
            outputs += items.at[i].rotation.samples;
            load.samples = larger(load.samples, items.at[i].rotation.samples);
        }
        load.rows = larger(load.rows, items.count);
        load.outputs = larger(load.outputs, outputs);
        load.tables = smaller(load.tables + items.count, schedule->tables.ends.count);
    }
    return load;
}

/* Adds the needs of every level's lookup, for a full chunk and for the last one. */
static void add_levels(tfx_needs *needs, const tfx_schedule *schedule, const tfhex_context *context, size_t instances,
                       size_t chunk) {
    const size_t counts[] = {smaller(chunk, instances), instances % chunk};
    for (size_t level = 0; level < schedule->figures.levels; level++) {
        const tfx_load one = level_load(schedule, level);
        for (size_t i = 0; i < 2 && counts[i]; i++) {
            tfx_load load = one;
            load.rows *= counts[i];
            load.outputs *= counts[i];
            tfx_needs_add(needs, &context->list, load);
        }
    }
}

size_t tfx_schedule_bytes(const tfx_schedule *schedule, const tfhex_context *context, size_t instances) {
    const tfhex_params *params = &context->owner.params;
    const size_t chunk = tfx_chunk_instances(schedule, context, instances, SIZE_MAX);
    const size_t results = size_product(instances, schedule->output_count * row_bytes(params, TFHEX_LWE));
    tfx_needs needs = {0};
    add_levels(&needs, schedule, context, instances, chunk);
    needs.buffers[0][TFX_SWITCHES] = 0; /* they are among an instance's bytes */
    const size_t kept = smaller(description_bytes(schedule, context, instances), KEPT_BYTES) + TFX_SHELF_ALIGNMENT;
    const size_t least = schedule->figures.rows ? 0 : sizeof(uint64_t); /* a workspace is never empty */
    return size_sum(results, least + table_bytes(schedule, params) + kept + chunk * instance_bytes(schedule, params) +
                                 tfx_needs_most(&needs));
}

/* Takes the memory that the backend, or each device of a list, needs for the lookups themselves. */
static tfhex_status expect_levels(const tfx_call *call, const tfx_schedule *schedule, size_t instances, size_t chunk) {
    if (call->stream->context->list.count > 1) {
        tfx_needs needs = {0};
        add_levels(&needs, schedule, call->stream->context, instances, chunk);
        return tfx_split_reserve(call->stream, &needs);
    }
    const size_t rows = chunk * schedule->figures.widest;
    return call->backend->expect_lookups && rows ? call->backend->expect_lookups(call->queue, rows) : TFHEX_OK;
}

static tfhex_status take_entry(tfx_workspace *work, tfx_call *call, const tfx_schedule *schedule, size_t instances) {
    const tfhex_context *context = call->stream->context;
    const size_t tables = schedule->tables.ends.count * row_bytes(call->params, TFHEX_GLWE);
    size_t kept = description_bytes(schedule, context, instances);
    if (kept > KEPT_BYTES || tfx_chunk_instances(schedule, context, instances, SIZE_MAX) < instances)
        kept = 0;
    if (tables + kept == 0)
        return TFHEX_OK;
    TRY(tfx_shelf_take(&work->entry, &call->stream->shelf, call->device, schedule->serial, tables + kept));
    work->tables = (void *)work->entry->data;
    work->descriptions = kept ? work->entry->data + tables : NULL;
    work->argument_bytes = kept;
    return TFHEX_OK;
}

tfhex_status tfx_workspace_take(tfx_workspace *work, tfx_call *call, const tfx_schedule *schedule, size_t instances,
                                size_t staged_words) {
    const tfhex_params *params = call->params;
    tfhex_stream *stream = call->stream;
    TRY(take_entry(work, call, schedule, instances));
    const size_t width = tfhex_params_row_words(params, TFHEX_LWE);
    const size_t room = larger(tfx_queue_room(call->queue), stream->workspace.bytes);
    const size_t chunk = work->chunk = tfx_chunk_instances(schedule, stream->context, instances,
                                                           room - smaller(room, staged_words * sizeof(uint64_t)));

    const size_t arguments =
        larger(chunk * argument_bytes(schedule), schedule->tables.ends.count * drawing_bytes(params));
    work->argument_bytes = larger(work->argument_bytes, arguments);
    TRY(tfx_buffer_reserve(call->device, &stream->arguments, arguments, 1));
    TRY(tfx_buffer_reserve(call->device, &stream->switched, chunk * schedule->figures.widest,
                           row_bytes(params, TFHEX_LWE_SWITCHED)));
    TRY(tfx_buffer_reserve(call->device, &stream->workspace,
                           larger(1, staged_words + chunk * schedule->figures.rows * width), sizeof(uint64_t)));
    TRY(expect_levels(call, schedule, instances, chunk));

    work->slots = stream->workspace.data;
    work->sums = work->slots + chunk * schedule->slots * width;
    work->staged = work->sums + chunk * schedule->figures.widest * width;
    return TFHEX_OK;
}
