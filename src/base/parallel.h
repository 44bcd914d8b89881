/* Running a loop on several of the host's cores. */
#ifndef TFX_BASE_PARALLEL_H
#define TFX_BASE_PARALLEL_H

#include <stddef.h>

enum { TFX_MAX_THREADS = 1024 };

/* The number of cores that this process may run on. */
size_t tfx_core_count(void);

/*
 * The body of a loop. `worker` is below the number of threads, and no two running tasks share one, so it can index
 * scratch space.
 */
typedef void tfx_parallel_task(const void *job, size_t index, size_t worker);

/*
 * Runs `task` for every index below `count`, on up to `threads` threads of which the caller's is one. It cannot fail:
 * the work of a thread that does not start goes to the others. No thread outlives the call, so fork() stays safe.
 */
void tfx_parallel_for(size_t threads, size_t count, tfx_parallel_task *task, const void *job);

#endif
