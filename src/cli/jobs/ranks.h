/* All that a job knows of other processes. tfhex-mpi supplies it, so that nothing else need know MPI. */
#ifndef CLI_JOBS_RANKS_H
#define CLI_JOBS_RANKS_H

#include "cli/compute/task.h"

/* The size of a rank's message of failure, with its zero byte. */
enum { MESSAGE_SIZE = 512 };

/* This process is rank 0. Each other rank has a thread here, which alone calls `compute` for it. */
typedef struct cluster {
    size_t ranks; /* how many there are, with this one */
    /* Gives the other ranks the task and the key, and returns this rank's context once all have theirs. */
    tfhex_context *(*begin)(const arguments *args, const task *what, const tfhex_evalkey *key);
    /* As worker_compute, on that rank. On failure, `message` receives the reason. */
    tfhex_status (*compute)(size_t rank, const task *what, chunk *part, char *message);
    /* Dismisses the other ranks. */
    void (*end)(void);
} cluster;

/* It is null except in tfhex-mpi. */
extern const cluster *other_ranks;

#endif
