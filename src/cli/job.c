/* Cutting a task into chunks, which go to whichever worker is free. */
#include "work.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

const cluster *other_ranks;

enum {
    SHARE_OF_LIMIT = 16, /* what a chunk may take of --limit or --memory, and so may the results that are held */
    PACKED_BIN = 256,    /* the rows that share a mask, with every key that tfhex_evalkey_extend makes */
    /* A lookup is one level deep, so its chunks start small, to show progress, and grow until they fill a device. */
    FIRST_LOOKUPS = 33, /* which leads to multiples of an H100's 132 SMs */
    GROWTH = 4
};

static const double GROWING_SECONDS = 0.5;

typedef struct dealer {
    const job *work;
    worker *local;
    store *results;
    size_t step; /* a power of two. Every chunk but the last has a multiple of this many instances. */
    atomic_size_t dealt, done;
} dealer;

/* One rank's part in the job. */
typedef struct lane {
    dealer *shared;
    size_t rank, size, growth;
    size_t first, end; /* the instances that it has taken, and has yet to compute */
    size_t computed;
    pthread_t thread;
} lane;

static size_t in_steps(size_t count, size_t step) { return count < step ? step : count & ~(step - 1); }

static bool take_more(lane *self) {
    const size_t instances = self->shared->work->instances;
    self->first = least(atomic_fetch_add(&self->shared->dealt, self->size), instances);
    self->end = least(self->first + self->size, instances);
    return self->first < self->end;
}

/* Exits on any failure but one for want of memory that a smaller chunk could cure. Returns whether there was none. */
static bool compute_chunk(const lane *self, size_t count) {
    const job *work = self->shared->work;
    const size_t total = work->in.count + work->task.result_count;
    tfhex_ciphertext **all = (tfhex_ciphertext **)allocate(total, sizeof *all);
    chunk part = {self->first, count, all, all + work->in.count};
    for (size_t i = 0; i < work->in.count; i++) {
        const operand *from = &work->in.items[i];
        all[i] = from->shape.count == 1 ? from->file.ciphertext : slice_values(from, part.first, count);
    }

    char message[MESSAGE_SIZE] = "", rank[32] = "", from[48] = "";
    const tfhex_status status = self->rank ? other_ranks->compute(self->rank, &work->task, &part, message)
                                           : worker_compute(self->shared->local, &part);
    if (other_ranks)
        (void)snprintf(rank, sizeof rank, "rank %zu: ", self->rank);
    if (part.first) /* the library counts rows from there */
        (void)snprintf(from, sizeof from, "from value %zu on, ", part.first + 1);
    if (status == TFHEX_OK)
        store_keep(self->shared->results, &part);
    else if (status != TFHEX_ERROR_MEMORY || count <= self->shared->step)
        fail("%s%s%s", rank, from, self->rank ? message : tfhex_last_error());
    for (size_t i = 0; i < total; i++)
        if (i < work->in.count ? work->in.items[i].shape.count != 1 : status != TFHEX_OK)
            tfhex_ciphertext_free(all[i]);
    free((void *)all);
    return status == TFHEX_OK;
}

static void *run_lane(void *user) {
    lane *self = user;
    dealer *shared = self->shared;
    do {
        const double start = seconds_now();
        const size_t count = least(self->size, self->end - self->first);
        if (compute_chunk(self, count)) {
            self->first += count;
            self->computed += count;
            work_done(atomic_fetch_add(&shared->done, count) + count, shared->work->instances);
            if (seconds_now() - start < GROWING_SECONDS)
                self->size = least(self->size * self->growth, shared->work->task.chunk_size);
        } else {
            self->size = in_steps(count / 2, shared->step);
            self->growth = 1;
        }
    } while (self->first < self->end || take_more(self));
    return NULL;
}

/* Rank 0 takes a chunk even if there are no instances, which gives the empty results. */
static void deal(const arguments *args, dealer *shared, size_t ranks) {
    const task *what = &shared->work->task;
    const size_t first_size = what->kind == LOOKING_UP ? in_steps(FIRST_LOOKUPS, shared->step) : what->chunk_size;
    lane *lanes = allocate(ranks, sizeof *lanes);
    size_t busy = 0;
    for (; busy < ranks; busy++) {
        lanes[busy] = (lane){shared, busy, least(first_size, what->chunk_size), .growth = GROWTH};
        if (!take_more(&lanes[busy]) && busy)
            break;
    }
    for (size_t rank = 1; rank < busy; rank++)
        if (pthread_create(&lanes[rank].thread, NULL, run_lane, &lanes[rank]) != 0)
            fail("cannot start a thread for rank %zu", rank);
    run_lane(&lanes[0]);
    for (size_t rank = 1; rank < busy; rank++)
        pthread_join(lanes[rank].thread, NULL);
    for (size_t rank = 0; other_ranks && !args->given[QUIET] && rank < ranks; rank++)
        note("rank %zu computed %zu of %zu", rank, lanes[rank].computed, shared->work->instances);
    free(lanes);
}

/* Packed slices can be joined only if they fill their bins. */
static size_t step_of(const job *work, const tfhex_params *params) {
    size_t step = 1;
    for (size_t i = 0; work->task.pack && !work->task.total && i < work->task.result_count; i++)
        while (step < PACKED_BIN && step * value_rows(params, work->results[i].type) % PACKED_BIN)
            step *= 2;
    return step;
}

/* Several ranks get two chunks each or more, so that a fast one can take over from a slow one. */
static size_t chunk_size_of(const job *work, const tfhex_params *params, size_t budget, size_t ranks) {
    size_t rows = 1 + work->scratch_rows;
    for (size_t i = 0; i < work->in.count; i++)
        rows += work->in.items[i].shape.rows;
    for (size_t i = 0; i < work->task.result_count; i++)
        rows += value_rows(params, work->results[i].type);
    const size_t fitting = budget / (rows * tfhex_params_row_words(params, TFHEX_LWE) * sizeof(uint64_t));
    const size_t parts = ranks > 1 ? 2 * ranks : 1;
    return least(fitting, (work->instances + parts - 1) / parts);
}

/* An operand that serves every instance is held whole, in place of its outline. */
static void hold_single_values(job *work, worker *local) {
    for (operand *next = work->in.items; next < work->in.items + work->in.count; next++) {
        if (IS_TFHE_RS(next->file)) {
            tfhe_rs_unpack(&next->file, local->stream);
        } else if (next->shape.count == 1) {
            tfhex_ciphertext_free(next->file.ciphertext);
            next->file.ciphertext = slice_values(next, 0, 1);
        }
    }
}

static void save_results(const arguments *args, const contents *key, const job *work, dealer *shared) {
    const size_t count = work->task.result_count;
    output *outputs = allocate(count, sizeof *outputs);
    for (size_t i = 0; i < count; i++) {
        outputs[i] = (output){work->results[i].path, {.object = TFHEX_OBJECT_CIPHERTEXT}, .result = i};
        if (work->task.total)
            outputs[i].file.ciphertext = add_up(shared->local, shared->results);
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
                                         [RUNNING_CIRCUIT] = "running the circuit"};
    const tfhex_params *params = tfhex_evalkey_params(key->evalkey);
    const size_t ranks = other_ranks ? other_ranks->ranks : 1;
    const size_t budget = least(size_given(args, LIMIT), size_given(args, MEMORY)) / SHARE_OF_LIMIT;
    dealer shared = {
        .work = work, .results = store_new(work->task.result_count, budget), .step = step_of(work, params)};
    task *what = &work->task;
    what->chunk_size = in_steps(chunk_size_of(work, params, budget, ranks), shared.step);
    what->chunk_size = least(what->chunk_size, work->instances ? work->instances : 1);
    what->operand_count = work->in.count;
    what->shapes = allocate(work->in.count, sizeof *what->shapes);
    for (size_t i = 0; i < work->in.count; i++)
        what->shapes[i] = work->in.items[i].shape;

    worker local = worker_open(what, other_ranks ? other_ranks->begin(args, what, key->evalkey)
                                                 : open_context(args, key->evalkey, (placement){0}));
    shared.local = &local;
    tfhex_evalkey_free(key->evalkey);
    key->evalkey = NULL;
    if (local.program && !args->given[QUIET])
        report_circuit(&local);
    working_on(doings[what->kind]);
    hold_single_values(work, &local);
    deal(args, &shared, ranks);
    if (other_ranks)
        other_ranks->end();
    operands_free(&work->in);
    save_results(args, key, work, &shared);

    worker_close(&local);
    store_free(shared.results);
    free(what->shapes);
    contents_free(key);
}
