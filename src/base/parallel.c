/*
 * A parallel loop. Threads take the next index from a shared counter, so uneven tasks balance themselves. There is no
 * pool: starting threads for each loop costs tens of microseconds, and leaves no state for fork() or dlclose() to
 * break.
 */
#include "base/parallel.h"

#include "base/integers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

size_t tfx_core_count(void) {
    cpu_set_t allowed;
    const long cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return cores < 1 ? 1 : smaller((size_t)cores, TFX_MAX_THREADS);
}

typedef struct loop {
    tfx_parallel_task *task;
    const void *job;
    size_t count;
    atomic_size_t next_index, next_worker;
} loop;

static void *work(void *shared) {
    loop *self = shared;
    const size_t worker = atomic_fetch_add(&self->next_worker, 1);
    for (size_t index = 0; (index = atomic_fetch_add(&self->next_index, 1)) < self->count;)
        self->task(self->job, index, worker);
    return NULL;
}

void tfx_parallel_for(size_t threads, size_t count, tfx_parallel_task *task, const void *job) {
    loop shared = {.task = task, .job = job, .count = count};
    pthread_t helpers[TFX_MAX_THREADS];
    size_t started = 0;
    while (started + 1 < smaller(threads, count) && pthread_create(&helpers[started], NULL, work, &shared) == 0)
        started++;
    work(&shared);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
