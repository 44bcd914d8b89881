/*
 * The stream's workspace holds the tables, then the slots of each instance of a portion, then the sums of a level, and
 * then the results that have no new storage to go to. The host only describes rows, and never waits for any.
 */
#include "plan/launch.h"

#include "server/split.h"

#include <stdlib.h>

static const size_t PORTION_BYTES = (size_t)2 << 30;

static size_t row_bytes(const tfhex_params *params, tfhex_kind kind) {
    return tfhex_params_row_words(params, kind) * sizeof(uint64_t);
}

static size_t most_sums(const tfx_schedule *schedule) {
    return larger(schedule->figures.widest, schedule->output_count);
}

/* What describes one instance's share of any level. A rotation is no larger than a sum. */
static size_t map_bytes(const tfx_schedule *schedule) {
    _Static_assert(sizeof(tfx_rotation) <= sizeof(tfx_sum), "rotations take the place of sums");
    return most_sums(schedule) * sizeof(tfx_sum) + schedule->most_reads * sizeof(tfx_addend);
}

/* A table is drawn box by box, as a linear map with no addends. Its mask is boxes of zero. */
static size_t table_boxes(const tfhex_params *params) {
    return (params->glwe_dimension + 1) * tfhex_params_space(params);
}

static size_t table_bytes(const tfx_schedule *schedule, const tfhex_params *params) {
    return schedule->tables.ends.count * (row_bytes(params, TFHEX_GLWE) + table_boxes(params) * sizeof(tfx_sum));
}

static size_t instance_bytes(const tfx_schedule *schedule, const tfhex_params *params) {
    return schedule->figures.rows * row_bytes(params, TFHEX_LWE) +
           schedule->figures.widest * row_bytes(params, TFHEX_LWE_SWITCHED) + map_bytes(schedule);
}

size_t tfx_portion(const tfx_schedule *schedule, const tfhex_context *context, size_t instances, size_t room) {
    const size_t each = larger(1, instance_bytes(schedule, &context->owner.params)), wave = context_wave(context);
    const size_t fitting = smaller(room, PORTION_BYTES) / each;
    return larger(1, instances <= fitting ? instances : fitting - (fitting > wave ? fitting % wave : 0));
}

/* What the levels need, for full portions and for the last. */
static void add_levels(tfx_needs *needs, const tfx_schedule *schedule, const tfhex_context *context, size_t instances,
                       size_t portion) {
    const size_t counts[] = {smaller(portion, instances), instances % portion};
    for (size_t level = 0; level < schedule->figures.levels; level++) {
        const size_t first = schedule->levels[level], steps = schedule->levels[level + 1] - first;
        size_t outputs = 0, samples = 0;
        for (size_t i = first; i < first + steps; i++) {
            outputs += schedule->steps[i].rotation.samples;
            samples = larger(samples, schedule->steps[i].rotation.samples);
        }
        const size_t tables = smaller(steps, schedule->tables.ends.count);
        for (size_t i = 0; i < 2 && counts[i]; i++)
            tfx_needs_add(needs, &context->list,
                          (tfx_load){TFHEX_LWE, TFHEX_LWE, counts[i] * steps, counts[i] * outputs, samples, tables});
    }
}

size_t tfx_schedule_bytes(const tfx_schedule *schedule, const tfhex_context *context, size_t instances) {
    const tfhex_params *params = &context->owner.params;
    const size_t portion = tfx_portion(schedule, context, instances, SIZE_MAX);
    const size_t results = size_product(instances, schedule->output_count * row_bytes(params, TFHEX_LWE));
    tfx_needs needs = {0};
    add_levels(&needs, schedule, context, instances, portion);
    needs.buffers[0][TFX_SWITCHES] = 0; /* they are among an instance's bytes */
    return size_sum(results, table_bytes(schedule, params) + portion * instance_bytes(schedule, params) +
                                 tfx_needs_most(&needs));
}

typedef struct launch {
    tfx_call *call;
    const tfx_schedule *schedule;
    const tfx_input *operands;
    size_t width;
    uint64_t *tables, *slots, *sums, **results; /* on the device */
    void *arguments;                            /* on the host */
    size_t first, count;                        /* the instances of the portion */
} launch;

/* Queues the `rows` sums in `arguments`, and the addends that follow them. */
static tfhex_status queue_sums(const launch *job, size_t rows, size_t addends, size_t width, size_t body) {
    if (rows == 0)
        return TFHEX_OK;
    TRY(tfx_call_publish(job->call, job->arguments, rows * sizeof(tfx_sum) + addends * sizeof(tfx_addend)));
    const tfx_sum *sums = job->call->stream->arguments.data;
    return job->call->backend->linear(job->call->queue,
                                      &(tfx_linear){sums, (const void *)(sums + rows), rows, width, body});
}

static tfhex_status draw_tables(const launch *job) {
    const tfhex_params *params = job->call->params;
    const size_t space = tfhex_params_space(params), box = params->polynomial_size / space, boxes = table_boxes(params);
    const size_t count = job->schedule->tables.ends.count * boxes;
    tfx_sum *sums = job->arguments;
    for (size_t i = 0; i < count; i++) {
        const int64_t *words = pool_list(&job->schedule->tables, (uint32_t)(i / boxes));
        sums[i] = (tfx_sum){job->tables + i * box, 0, 0, i % boxes < boxes - space ? 0 : (uint64_t)words[i % space]};
    }
    return queue_sums(job, count, 0, box, 0);
}

static uint64_t *slot_of(const launch *job, size_t instance, size_t slot) {
    return job->slots + (instance * job->schedule->slots + slot) * job->width;
}

static const uint64_t *source_of(const launch *job, size_t instance, tfx_read read) {
    if (read.operand == TFX_SLOTS)
        return slot_of(job, instance, read.row);
    const tfx_input operand = job->operands[read.operand];
    const size_t first = operand.batch->rows == operand.rows ? 0 : (job->first + instance) * operand.rows;
    return tfx_call_words(job->call, operand.batch, first + read.row);
}

static uint64_t *result_of(const launch *job, size_t instance, size_t output) {
    const tfx_port port = job->schedule->outputs[output];
    const size_t rows = job->schedule->result_rows.at[port.batch];
    return job->results[port.batch] + ((job->first + instance) * rows + port.row) * job->width;
}

/* The sums of a level, or after the last, the outputs. */
static tfhex_status queue_map(const launch *job, size_t level) {
    const tfx_schedule *schedule = job->schedule;
    const size_t first = schedule->levels[level], steps = schedule->levels[level + 1] - first;
    tfx_sum *sums = job->arguments;
    tfx_addend *addends = (void *)(sums + steps * job->count);
    size_t used = 0;
    for (size_t instance = 0, row = 0; instance < job->count; instance++)
        for (size_t i = 0; i < steps; i++, row++) {
            const tfx_step *step = &schedule->steps[first + i];
            uint64_t *out =
                level < schedule->figures.levels ? job->sums + row * job->width : result_of(job, instance, i);
            sums[row] = (tfx_sum){out, used, used + step->end - step->first, step->constant};
            for (size_t j = step->first; j < step->end; j++)
                addends[used++] =
                    (tfx_addend){source_of(job, instance, schedule->reads.at[j]), schedule->reads.at[j].weight};
        }
    return queue_sums(job, steps * job->count, used, job->width, job->width - 1);
}

static tfhex_status queue_lookups(const launch *job, size_t level) {
    const tfx_schedule *schedule = job->schedule;
    const size_t table_words = tfhex_params_row_words(job->call->params, TFHEX_GLWE);
    tfx_rotation *rotations = job->arguments;
    size_t rows = 0;
    for (size_t instance = 0; instance < job->count; instance++)
        for (size_t i = schedule->levels[level]; i < schedule->levels[level + 1]; i++, rows++) {
            rotations[rows] = schedule->steps[i].rotation;
            rotations[rows].table = job->tables + schedule->steps[i].table * table_words;
            rotations[rows].out = slot_of(job, instance, schedule->steps[i].slot);
        }
    return tfx_call_rotate(job->call, rotations, TFHEX_LWE, job->sums, rows);
}

static size_t staged_words(const tfx_call *result) { return result->grown.data ? 0 : result->rows * result->width; }

/* A buffer that grew between levels would make the host wait, so all are taken here. */
static tfhex_status take_memory(launch *job, const tfx_call *results, size_t instances) {
    const tfx_schedule *schedule = job->schedule;
    const tfhex_params *params = job->call->params;
    tfhex_stream *stream = job->call->stream;
    tfx_device *device = job->call->device;
    const size_t tables = schedule->tables.ends.count;
    size_t fixed = tables * tfhex_params_row_words(params, TFHEX_GLWE);
    for (size_t i = 0; i < schedule->result_rows.count; i++)
        fixed += staged_words(&results[i]);
    const size_t room = larger(tfx_queue_room(job->call->queue), stream->workspace.bytes);
    job->count = tfx_portion(schedule, stream->context, instances, room - smaller(room, fixed * sizeof(uint64_t)));

    const size_t arguments = larger(job->count * map_bytes(schedule), tables * table_boxes(params) * sizeof(tfx_sum));
    TRY(ALLOCATE(job->results, schedule->result_rows.count));
    if (!(job->arguments = tfx_call_scratch(job->call, arguments, 1)))
        return TFHEX_ERROR_MEMORY;
    TRY(tfx_buffer_reserve(device, &stream->arguments, arguments, 1));
    TRY(tfx_buffer_reserve(device, &stream->switched, job->count * schedule->figures.widest,
                           row_bytes(params, TFHEX_LWE_SWITCHED)));
    TRY(tfx_buffer_reserve(device, &stream->workspace,
                           larger(1, fixed + job->count * schedule->figures.rows * job->width), sizeof(uint64_t)));
    if (stream->context->list.count > 1) {
        tfx_needs needs = {0};
        add_levels(&needs, schedule, stream->context, instances, job->count);
        TRY(tfx_split_reserve(stream, &needs));
    } else if (device->backend->expect_lookups && schedule->figures.widest)
        TRY(device->backend->expect_lookups(job->call->queue, job->count * schedule->figures.widest));

    job->tables = stream->workspace.data;
    job->slots = job->tables + tables * tfhex_params_row_words(params, TFHEX_GLWE);
    job->sums = job->slots + job->count * schedule->slots * job->width;
    uint64_t *next = job->sums + job->count * schedule->figures.widest * job->width;
    for (size_t i = 0; i < schedule->result_rows.count; next += staged_words(&results[i++]))
        job->results[i] = staged_words(&results[i]) ? next : results[i].words;
    return TFHEX_OK;
}

static tfhex_status queue_all(launch *job, const tfx_call *results, size_t instances) {
    TRY(take_memory(job, results, instances));
    TRY(draw_tables(job));
    for (; job->first < instances; job->first += job->count) {
        job->count = smaller(job->count, instances - job->first);
        for (size_t level = 0; level < job->schedule->figures.levels; level++) {
            TRY(queue_map(job, level));
            TRY(queue_lookups(job, level));
        }
        TRY(queue_map(job, job->schedule->figures.levels));
    }
    for (size_t i = 0; i < job->schedule->result_rows.count; i++)
        if (staged_words(&results[i]))
            TRY(job->call->backend->copy(job->call->queue, results[i].words, job->results[i],
                                         staged_words(&results[i]) * sizeof(uint64_t)));
    return TFHEX_OK;
}

tfhex_status tfx_launch(tfx_call *call, const tfx_call *results, const tfx_schedule *schedule,
                        const tfx_input *operands, size_t instances) {
    launch job = {call, schedule, operands, .width = tfhex_params_row_words(call->params, TFHEX_LWE)};
    const tfhex_status status = instances ? queue_all(&job, results, instances) : TFHEX_OK;
    free((void *)job.results);
    return status;
}
