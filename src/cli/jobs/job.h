/* A job: a task, with the files that it reads and writes. */
#ifndef CLI_JOBS_JOB_H
#define CLI_JOBS_JOB_H

#include "cli/compute/task.h"

/* Where one result goes. Results with the same path follow one another in its file. */
typedef struct destination {
    option path;
    tfhex_type type;
    size_t nth;    /* which value of --out, if that has several */
    size_t length; /* its elements in one instance, where 0 counts as 1 */
} destination;

typedef struct job {
    task task; /* run_job fills in its shapes, its number of operands and its chunk size */
    operands in;
    const destination *results; /* one for each of the task's results */
    size_t instances;
    size_t scratch_rows; /* the rows that an instance needs besides those of its operands and results */
    bool for_tfhe_rs;    /* whether the results are saved in TFHE-rs's format */
} job;

/* Computes and saves the results. It frees the operands, and the key as soon as that is on its devices. */
void run_job(const arguments *args, contents *key, job *work);

#endif
