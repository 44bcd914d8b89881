/*
 * A job from start to end: it sizes the chunks to fit in memory, opens the workers, has the chunks dealt to them, and
 * saves their results. So memory follows the size of a chunk, and not that of the files.
 */
#include "cli/jobs/job.h"

#include "cli/compute/computations.h"
#include "cli/compute/context.h"
#include "cli/compute/worker.h"
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/files/save.h"
#include "cli/files/tfhe_rs.h"
#include "cli/jobs/deal.h"
#include "cli/jobs/ranks.h"

#include <stdlib.h>

enum {
    PARTS_OF_LIMIT = 16, /* a chunk may take one such part of --limit or --memory, and so may the results in memory */
    SUM_ROWS = 4096,     /* the most rows in a chunk of a reproducible total */
    PACKED_BIN = 256     /* the packed rows that share a mask, with every key that tfhex_evalkey_extend makes */
};

static size_t result_rows(const tfhex_params *params, destination result) {
    return value_rows(params, result.type) * (result.length ? result.length : 1);
}

/* The fewest instances whose packed results fill whole bins. Only such slices can be joined into one ciphertext. */
static size_t granule_of(const job *work, const tfhex_params *params) {
    size_t granule = 1;
    for (size_t i = 0; work->task.pack && !work->task.total && i < work->task.result_count; i++)
        while (granule < PACKED_BIN && granule * result_rows(params, work->results[i]) % PACKED_BIN)
            granule *= 2;
    return granule;
}

/* Several ranks get two chunks each or more, so that a fast one can take over from a slow one. */
static size_t chunk_size_of(const job *work, const tfhex_params *params, size_t budget, size_t ranks) {
    size_t rows = 1 + work->scratch_rows;
    for (size_t i = 0; i < work->in.count; i++)
        rows += work->in.items[i].shape.rows;
    for (size_t i = 0; i < work->task.result_count; i++)
        rows += result_rows(params, work->results[i]);
    const size_t fitting = budget / (rows * tfhex_params_row_words(params, TFHEX_LWE) * sizeof(uint64_t));
    const size_t parts = ranks > 1 ? 2 * ranks : 1;
    return least(fitting, (work->instances + parts - 1) / parts);
}

/*
 * A total's bytes depend on how its values are cut into chunks. So a reproducible one has chunks of a size that follows
 * from the type alone: the greatest power of two of values that fits SUM_ROWS.
 */
static size_t fixed_chunk_of(const job *work) {
    size_t values = 1;
    while (2 * values * work->in.items[0].shape.rows <= SUM_ROWS)
        values *= 2;
    return values;
}

/* An operand that serves every instance goes to every chunk, so it is sliced once, and replaces its empty slice. */
static void hold_single_values(job *work, workspace *local) {
    for (operand *next = work->in.items; next < work->in.items + work->in.count; next++) {
        if (IS_TFHE_RS(next->file)) {
            tfhe_rs_unpack(&next->file, local->stream);
        } else if (next->shape.count == 1) {
            tfhex_ciphertext_free(next->file.ciphertext);
            next->file.ciphertext = slice_values(next, 0, 1);
        }
    }
}

/* The one result of every chunk, joined by the task's operation. */
static tfhex_ciphertext *join_results(workspace *self, store *partial) {
    tfhex_batch *total = spare_batch(self), *term = spare_batch(self);
    tfhex_ciphertext *rows = NULL;
    for (size_t i = 0; i < store_chunks(partial); i++) {
        rows = store_take(partial, i, 0);
        must(tfhex_batch_assign(self->stream, i ? term : total, rows));
        tfhex_ciphertext_free(rows);
        if (i)
            must(tfhex_integer_apply(self->stream, total, self->task->operation, total, term));
    }
    if (self->task->pack)
        must(tfhex_pack(self->stream, total, total));
    must(tfhex_batch_download(self->stream, &rows, total));
    return rows;
}

static void save_results(const arguments *args, const contents *key, const job *work, const dealing *shared) {
    const size_t count = work->task.result_count;
    output *outputs = allocate(count, sizeof *outputs);
    for (size_t i = 0; i < count; i++) {
        outputs[i] = (output){work->results[i].path, .file = {.object = TFHEX_OBJECT_CIPHERTEXT}, .result = i,
                              .nth = work->results[i].nth};
        if (work->task.total)
            outputs[i].file.ciphertext = join_results(shared->local, shared->results);
        else if (work->for_tfhe_rs)
            outputs[i].file.ciphertext = store_take(shared->results, 0, i);
        else
            outputs[i].slices = shared->results;
        if (work->for_tfhe_rs)
            address_to_tfhe_rs(&outputs[i].file, key);
    }
    save(args, outputs, count);
    for (size_t i = 0; i < count; i++)
        contents_free(&outputs[i].file);
    free(outputs);
}

void run_job(const arguments *args, contents *key, job *work) {
    static const char *const doings[] = {[LOOKING_UP] = "looking up",
                                         [PACKING] = "packing",
                                         [CALCULATING] = "computing",
                                         [RUNNING_CIRCUIT] = "running the circuit",
                                         [RUNNING_GRAPH] = "running the graph"};
    const tfhex_params *params = tfhex_evalkey_params(key->evalkey);
    const size_t ranks = other_ranks ? other_ranks->ranks : 1;
    const size_t budget = least(size_given(args, LIMIT), size_given(args, MEMORY)) / PARTS_OF_LIMIT;
    dealing shared = {&work->in, work->instances, granule_of(work, params),
                      .results = store_new(work->task.result_count, budget)};
    task *what = &work->task;
    what->chunk_size = in_granules(chunk_size_of(work, params, budget, ranks), shared.granule);
    if (what->total && args->given[REPRODUCIBLE])
        what->chunk_size = shared.granule = fixed_chunk_of(work);
    what->chunk_size = least(what->chunk_size, work->instances ? work->instances : 1);
    what->operand_count = work->in.count;
    what->shapes = allocate(work->in.count, sizeof *what->shapes);
    for (size_t i = 0; i < work->in.count; i++)
        what->shapes[i] = work->in.items[i].shape;

    workspace local = worker_open(what, other_ranks ? other_ranks->begin(args, what, key->evalkey)
                                                    : open_context(args, key->evalkey, (placement){0}));
    shared.local = &local;
    tfhex_evalkey_free(key->evalkey);
    key->evalkey = NULL;
    if (local.program && !args->given[QUIET])
        report_program(&local);
    working_on(doings[what->kind]);
    hold_single_values(work, &local);
    deal(args, &shared);
    if (other_ranks)
        other_ranks->end();
    operands_free(&work->in);
    save_results(args, key, work, &shared);

    worker_close(&local);
    store_free(shared.results);
    free(what->shapes);
    contents_free(key);
}
