/*
 * Queues a schedule for all instances, a chunk of them at a time. Each level of a chunk is one linear map, which
 * gathers the sums, and one lookup, which writes to the slots. A last map writes the results.
 *
 * The tables stay on the stream's shelf, and so do the descriptions of those maps and lookups if workspace.c finds them
 * small enough. They hold addresses, so they are written again if a batch has moved. Otherwise a repeated run uploads
 * nothing.
 *
 * The host only describes rows, and never waits for any. A result whose batch keeps its storage is staged in the
 * workspace and copied at the end, so it may be an operand, and a failure leaves it as it was.
 */
#include "program/launch.h"

#include "ops/test_polynomial.h"
#include "program/workspace.h"

#include <stdlib.h>

typedef struct launch {
    tfx_call *call;
    const tfx_schedule *schedule;
    const uint32_t *variant_of;
    const tfx_input *operands;
    size_t operand_count, width;
    tfx_workspace work;
    char *arguments;     /* on the host; null until something is to be described */
    uint64_t **results;  /* where each is written */
    size_t first, count; /* the instances of the chunk */
} launch;

static tfhex_status take_arguments(launch *job) {
    return job->arguments ? TFHEX_OK : CALL_SCRATCH(job->call, job->arguments, job->work.argument_bytes);
}

static tfhex_status draw_tables(launch *job) {
    if (!job->work.entry || job->work.entry->has_tables)
        return TFHEX_OK;
    TRY(take_arguments(job));
    const tfhex_params *params = job->call->params;
    const size_t space = tfhex_params_space(params), width = tfhex_params_row_words(params, TFHEX_GLWE);
    const tfx_pool *tables = &job->schedule->tables;
    tfx_map map = map_in(job->arguments, tables->ends.count * table_sums(params, space));
    for (uint32_t i = 0; i < tables->ends.count; i++)
        draw_table(&map, job->work.tables + i * width, params, space, (const uint64_t *)pool_list(tables, i));
    TRY(tfx_submit_map(job->call->stream, &map, box_words(params, space), 0));
    job->work.entry->has_tables = true;
    return TFHEX_OK;
}

static uint64_t *slot_of(const launch *job, size_t instance, size_t slot) {
    return job->work.slots + (instance * job->schedule->slots + slot) * job->width;
}

/* The row that a read takes, for an instance of the current chunk. */
static const uint64_t *source_of(const launch *job, size_t instance, tfx_read read) {
    if (read.operand == TFX_SLOTS)
        return slot_of(job, instance, read.row);
    const tfx_input operand = job->operands[read.operand];
    return tfx_call_words(job->call, operand.batch, instance_row(operand, job->first + instance) + read.row);
}

static const tfx_variant *variant_of(const launch *job, size_t instance) {
    return instance_variant(job->schedule, job->variant_of, job->first + instance);
}

static uint64_t *result_of(const launch *job, size_t instance, size_t output) {
    const tfx_port port = variant_of(job, instance)->outputs[output];
    const size_t rows = job->schedule->result_rows.at[port.batch];
    return job->results[port.batch] + ((job->first + instance) * rows + port.row) * job->width;
}

/* Writes to `block` the sums that a level looks up, or for TFX_OUTPUTS, the rows of the results. */
static tfx_map describe_map(void *block, const launch *job, size_t level) {
    size_t rows = 0;
    for (size_t instance = 0; instance < job->count; instance++)
        rows += level_items(variant_of(job, instance), level).count;
    tfx_map map = map_in(block, rows);
    for (size_t instance = 0; instance < job->count; instance++) {
        const tfx_read *reads = variant_of(job, instance)->reads.at;
        const tfx_items items = level_items(variant_of(job, instance), level);
        for (size_t i = 0; i < items.count; i++) {
            const tfx_item *item = &items.at[i];
            uint64_t *out = level == TFX_OUTPUTS ? result_of(job, instance, i) : job->work.sums + map.rows * job->width;
            tfx_sum *sum = map_sum(&map, out, item->constant, item->end - item->first);
            for (size_t j = item->first; j < item->end; j++)
                map_add(&map, sum, source_of(job, instance, reads[j]), reads[j].weight);
        }
    }
    return map;
}

/* Writes a level's rotations to `block`, and returns how many there are. */
static size_t describe_rotations(void *block, const launch *job, size_t level) {
    const size_t table_words = tfhex_params_row_words(job->call->params, TFHEX_GLWE);
    tfx_rotation *rotations = block;
    size_t rows = 0;
    for (size_t instance = 0; instance < job->count; instance++) {
        const tfx_items items = level_items(variant_of(job, instance), level);
        for (size_t i = 0; i < items.count; i++, rows++) {
            rotations[rows] = items.at[i].rotation;
            rotations[rows].table = job->work.tables + items.at[i].table * table_words;
            rotations[rows].out = slot_of(job, instance, items.at[i].slot);
        }
    }
    return rows;
}

static tfhex_status upload_map(const launch *job, size_t level) {
    const tfx_map map = describe_map(job->arguments, job, level);
    return tfx_submit_map(job->call->stream, &map, job->width, job->width - 1);
}

/* Queues the current chunk, and uploads each description as it is needed. */
static tfhex_status queue_chunk(launch *job) {
    TRY(take_arguments(job));
    for (size_t level = 0; level < job->schedule->figures.levels; level++) {
        TRY(upload_map(job, level));
        const size_t rows = describe_rotations(job->arguments, job, level);
        if (rows)
            TRY(tfx_call_lookup(job->call, (tfx_lookup){(void *)job->arguments, TFHEX_LWE, job->work.sums, rows}));
    }
    return upload_map(job, TFX_OUTPUTS);
}

/* Uploads the descriptions of the whole run, end to end in the order of their use. */
static tfhex_status shelve_descriptions(launch *job) {
    TRY(take_arguments(job));
    char *next = job->arguments;
    for (size_t level = 0; level <= job->schedule->figures.levels; level++) {
        const tfx_map map = describe_map(next, job, level < job->schedule->figures.levels ? level : TFX_OUTPUTS);
        next += map_bytes(map.rows, map.addend_count);
        next += describe_rotations(next, job, level) * sizeof(tfx_rotation);
    }
    return job->call->backend->upload(job->call->queue, job->work.descriptions, job->arguments,
                                      (size_t)(next - job->arguments));
}

/* Makes the descriptions on the shelf those of this run. The key is all that they depend on, besides the schedule. */
static tfhex_status update_descriptions(launch *job) {
    const size_t results = job->schedule->result_rows.count, words = 2 + results + 2 * job->operand_count;
    uint64_t *key = NULL;
    TRY(CALL_SCRATCH(job->call, key, words));
    uint64_t *next = key;
    *next++ = job->count;
    *next++ = (uintptr_t)job->work.slots;
    for (size_t i = 0; i < results; i++)
        *next++ = (uintptr_t)job->results[i];
    for (size_t i = 0; i < job->operand_count; i++)
        for (size_t end = 0; end < 2; end++) /* the first instance and the last tell whether an operand is shared */
            *next++ = (uintptr_t)source_of(job, end * (job->count - 1), (tfx_read){.operand = (uint32_t)i});
    tfx_shelved *entry = job->work.entry;
    if (entry->key_words == words && memcmp(entry->key.data, key, words * sizeof *key) == 0)
        return TFHEX_OK;
    entry->key_words = 0;
    TRY(TAKE_SCRATCH(&entry->key, next, words));
    TRY(shelve_descriptions(job));
    memcpy(next, key, words * sizeof *key);
    entry->key_words = words;
    return TFHEX_OK;
}

/* Queues a run of one chunk and one variant from the descriptions on the shelf. */
static tfhex_status queue_from_shelf(launch *job) {
    TRY(update_descriptions(job));
    const tfx_variant *variant = job->schedule->variants.at;
    void *block = job->work.descriptions;
    for (size_t level = 0; level <= variant->depth; level++) {
        const tfx_items items = level_items(variant, level < variant->depth ? level : TFX_OUTPUTS);
        if (!items.count)
            continue;
        const size_t rows = job->count * items.count;
        const tfx_linear map = map_at(&(tfx_map){.room = rows, .rows = rows}, block, job->width, job->width - 1);
        tfx_rotation *rotations = (void *)((char *)block + map_bytes(rows, job->count * count_reads(items)));
        TRY(job->call->backend->linear(job->call->queue, &map));
        if (level == variant->depth)
            break;
        TRY(tfx_call_lookup_on_device(job->call, (tfx_lookup){rotations, TFHEX_LWE, job->work.sums, rows}));
        block = rotations + rows;
    }
    return TFHEX_OK;
}

/* The workspace that a result needs. One that has new storage is written there directly. */
static size_t staged_words(const tfx_call *result) { return result->grown.data ? 0 : result->rows * result->width; }

static tfhex_status place_results(launch *job, const tfx_call *results, size_t instances) {
    const size_t count = job->schedule->result_rows.count;
    size_t staged = 0;
    for (size_t i = 0; i < count; i++)
        staged += staged_words(&results[i]);
    TRY(ALLOCATE(job->results, count));
    TRY(tfx_workspace_take(&job->work, job->call, job->schedule, instances, staged));
    uint64_t *next = job->work.staged;
    for (size_t i = 0; i < count; next += staged_words(&results[i++]))
        job->results[i] = staged_words(&results[i]) ? next : results[i].words;
    return TFHEX_OK;
}

static tfhex_status queue_all(launch *job, const tfx_call *results, size_t instances) {
    TRY(place_results(job, results, instances));
    TRY(draw_tables(job));
    for (; job->first < instances; job->first += job->count) {
        job->count = smaller(job->work.chunk, instances - job->first);
        TRY(job->work.descriptions ? queue_from_shelf(job) : queue_chunk(job));
    }
    for (size_t i = 0; i < job->schedule->result_rows.count; i++)
        if (staged_words(&results[i]))
            TRY(job->call->backend->copy(job->call->queue, results[i].words, job->results[i],
                                         staged_words(&results[i]) * sizeof(uint64_t)));
    return TFHEX_OK;
}

tfhex_status tfx_launch(tfx_call *call, const tfx_call *results, const tfx_schedule *schedule,
                        const uint32_t *variant_of, const tfx_input *operands, size_t operand_count, size_t instances) {
    launch job = {call,     schedule,      variant_of,
                  operands, operand_count, .width = tfhex_params_row_words(call->params, TFHEX_LWE)};
    const tfhex_status status = instances ? queue_all(&job, results, instances) : TFHEX_OK;
    free((void *)job.results);
    return status;
}
