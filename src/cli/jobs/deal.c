/*
 * Each rank has a feeder: a thread here that takes the next instances from a shared counter, slices the operands for
 * them, and waits for the rank's results. So a fast rank takes more chunks than a slow one, and no rate need be known
 * beforehand.
 *
 * A lookup is one level deep, so small chunks cost it little: they start small, to show progress, and grow while they
 * take under half a second. Other tasks use their full chunk size at once. A chunk for which the device has no memory
 * is halved, and its rank's chunks then stop growing.
 */
#include "cli/jobs/deal.h"

#include "cli/compute/worker.h"
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/jobs/ranks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

const cluster *other_ranks;

enum {
    FIRST_LOOKUPS = 33, /* a lookup's first chunk, which grows into multiples of an H100's 132 SMs */
    GROWTH = 4
};

static const double GROWING_SECONDS = 0.5;

/* What the feeders have in common. */
typedef struct dealer {
    const dealing *work;
    atomic_size_t dealt, done; /* the instances that have been taken, and that have been computed */
} dealer;

typedef struct feeder {
    dealer *shared;
    size_t rank;
    size_t size, growth; /* the instances of its next chunk, and the factor by which that may grow */
    size_t first, end;   /* the instances that it has taken, and has yet to compute */
    size_t computed;
    pthread_t thread;
} feeder;

/* Takes the next instances. Returns whether any were left. */
static bool take_more(feeder *self) {
    const size_t instances = self->shared->work->instances;
    self->first = least(atomic_fetch_add(&self->shared->dealt, self->size), instances);
    self->end = least(self->first + self->size, instances);
    return self->first < self->end;
}

/* Returns false if the device ran out of memory and a smaller chunk is possible. Any other failure exits. */
static bool compute_chunk(const feeder *self, size_t count) {
    const dealing *work = self->shared->work;
    const task *what = work->local->task;
    const size_t total = work->in->count + what->result_count;
    tfhex_ciphertext **all = (tfhex_ciphertext **)allocate(total, sizeof *all);
    chunk part = {self->first, count, all, all + work->in->count};
    for (size_t i = 0; i < work->in->count; i++) {
        const operand *from = &work->in->items[i];
        all[i] = from->shape.count == 1 ? from->file.ciphertext : slice_values(from, part.first, count);
    }

    char message[MESSAGE_SIZE] = "", rank[32] = "", from[48] = "";
    const tfhex_status status =
        self->rank ? other_ranks->compute(self->rank, what, &part, message) : worker_compute(work->local, &part);
    if (other_ranks)
        (void)snprintf(rank, sizeof rank, "rank %zu: ", self->rank);
    if (part.first) /* the library counts rows from there */
        (void)snprintf(from, sizeof from, "from value %zu on, ", part.first + 1);
    if (status == TFHEX_OK)
        store_keep(work->results, part.first, part.results);
    else if (status != TFHEX_ERROR_MEMORY || count <= work->granule)
        fail("%s%s%s", rank, from, self->rank ? message : tfhex_last_error());
    for (size_t i = 0; i < total; i++)
        if (i < work->in->count ? work->in->items[i].shape.count != 1 : status != TFHEX_OK)
            tfhex_ciphertext_free(all[i]);
    free((void *)all);
    return status == TFHEX_OK;
}

/* Computes chunks on one rank until none is left. */
static void *feed(void *user) {
    feeder *self = user;
    dealer *shared = self->shared;
    do {
        const double start = seconds_now();
        const size_t count = least(self->size, self->end - self->first);
        if (compute_chunk(self, count)) {
            self->first += count;
            self->computed += count;
            work_done(atomic_fetch_add(&shared->done, count) + count, shared->work->instances);
            if (seconds_now() - start < GROWING_SECONDS)
                self->size = least(self->size * self->growth, shared->work->local->task->chunk_size);
        } else {
            self->size = in_granules(count / 2, shared->work->granule);
            self->growth = 1;
        }
    } while (self->first < self->end || take_more(self));
    return NULL;
}

/* Rank 0 takes a chunk even if there are no instances, which gives the empty results. */
void deal(const arguments *args, const dealing *work) {
    const size_t ranks = other_ranks ? other_ranks->ranks : 1;
    const task *what = work->local->task;
    dealer shared = {.work = work};
    const size_t first_size = what->kind == LOOKING_UP ? in_granules(FIRST_LOOKUPS, work->granule) : what->chunk_size;
    feeder *feeders = allocate(ranks, sizeof *feeders);
    size_t busy = 0;
    for (; busy < ranks; busy++) {
        feeders[busy] = (feeder){&shared, busy, least(first_size, what->chunk_size), .growth = GROWTH};
        if (!take_more(&feeders[busy]) && busy)
            break;
    }
    for (size_t rank = 1; rank < busy; rank++)
        if (pthread_create(&feeders[rank].thread, NULL, feed, &feeders[rank]) != 0)
            fail("cannot start a thread for rank %zu", rank);
    feed(&feeders[0]);
    for (size_t rank = 1; rank < busy; rank++)
        pthread_join(feeders[rank].thread, NULL);
    for (size_t rank = 0; other_ranks && !args->given[QUIET] && rank < ranks; rank++)
        note("rank %zu computed %zu of %zu", rank, feeders[rank].computed, work->instances);
    free(feeders);
}
