/* Allocates and frees what is timed, and sets up the timing of a lookup or of one of its stages. */
#include "work.h"

#include <stdlib.h>

tfhex_batch **batches_new(const setup *bench, size_t count) {
    tfhex_batch **batches = (tfhex_batch **)zeroed(count + 1, sizeof(tfhex_batch *));
    for (size_t i = 0; i < count; i++)
        must(tfhex_batch_new(bench->stream, &batches[i], TFHEX_LWE, 0));
    return batches;
}

void batches_free(tfhex_batch **batches) {
    for (size_t i = 0; batches[i]; i++)
        tfhex_batch_free(batches[i]);
    free((void *)batches);
}

work work_new(const setup *bench, size_t inputs, size_t outputs) {
    return (work){.bench = bench,
                  .inputs = inputs,
                  .outputs = outputs,
                  .encrypted = (tfhex_ciphertext **)zeroed(inputs, sizeof(tfhex_ciphertext *)),
                  .expected = zeroed(outputs, sizeof(expected))};
}

void work_free(const work *job) {
    for (size_t i = 0; i < job->inputs; i++)
        tfhex_ciphertext_free(job->encrypted[i]);
    for (size_t i = 0; i < job->outputs; i++)
        free(job->expected[i].values);
    free((void *)job->encrypted);
    free(job->expected);
    tfhex_table_free(job->table);
    tfhex_graph_free(job->graph);
    tfhex_program_free(job->program);
}

tfhex_table *permutation_table(const tfhex_context *context) {
    const uint64_t space = tfhex_params_space(tfhex_context_params(context));
    uint64_t *entries = zeroed(space, sizeof *entries);
    for (uint64_t x = 0; x < space; x++)
        entries[x] = permuted(x, space);
    tfhex_table *table = NULL;
    must(tfhex_table_new(&table, context, entries, space));
    free(entries);
    return table;
}

static void operate_on_rows(const work *job, tfhex_batch *const *out, tfhex_batch *const *in) {
    const setup *bench = job->bench;
    if (bench->op == KEYSWITCH)
        must(tfhex_keyswitch(bench->stream, *out, *in));
    else
        must((bench->op == LOOKUP ? tfhex_lookup : tfhex_bootstrap)(bench->stream, *out, *in, job->table));
}

static void keyswitch_beforehand(const setup *bench, tfhex_ciphertext **rows) {
    tfhex_batch *x = NULL;
    must(tfhex_batch_upload(bench->stream, &x, *rows));
    tfhex_ciphertext_free(*rows);
    must(tfhex_keyswitch(bench->stream, x, x));
    must(tfhex_batch_download(bench->stream, rows, x));
    tfhex_batch_free(x);
}

/* The inputs take every value of the space, in no simple order. */
work work_on_rows(const setup *bench, size_t batch) {
    const uint64_t space = tfhex_params_space(tfhex_context_params(bench->context));
    uint64_t *values = zeroed(batch, sizeof *values);
    work job = work_new(bench, 1, 1);
    job.operate = operate_on_rows;
    job.table = permutation_table(bench->context);
    job.expected[0] = (expected){1, values};
    for (size_t i = 0; i < batch; i++)
        values[i] = (i * 7 + i / space) % space;
    must(tfhex_lwe_encrypt(job.encrypted, bench->secret, values, batch, space - 1));
    if (bench->op == BOOTSTRAP)
        keyswitch_beforehand(bench, job.encrypted);
    for (size_t i = 0; i < batch && bench->op != KEYSWITCH; i++)
        values[i] = permuted(values[i], space);
    return job;
}
