/*
 * The commands that compute value by value. Each describes a task. Its instances are cut into chunks, which workers
 * take in turn: the one of this process, and under MPI one for each other rank.
 */
#ifndef CLI_WORK_H
#define CLI_WORK_H

#include "cli.h"

/* A chunk that fails for want of memory is tried again in halves, so its work returns a status and does not exit. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        const tfhex_status tried = (call);                                                                             \
        if (tried != TFHEX_OK)                                                                                         \
            return tried;                                                                                              \
    } while (0)

/* ---- operands.c ---- */

typedef struct shape {
    tfhex_type type;
    size_t rows;  /* of a value. Without a type, each row is one. */
    size_t count; /* of values. A single one serves every instance. */
} shape;

typedef struct operand {
    const char *path;
    contents file;
    shape shape;
} operand;

typedef struct operands {
    operand *items;
    size_t count;
} operands;

/* Adds a ciphertext, which `list` takes over with those that follow it in its file. */
void add_operands(operands *list, const char *path, contents file);

void require_one(const contents *file, const char *path);

/* Loads a file to compute on, and adds its ciphertexts. It may hold `several` or only one. */
void load_operands(operands *list, const arguments *args, const char *path, const contents *key, bool several);

void operands_free(operands *list);

/* The number of values that the operands have, apart from those with one for all. */
size_t count_instances(const operands *list);

/* `count` values from `first` on, for the caller to free. In a list, other rows may come before them. */
tfhex_ciphertext *slice_values(const operand *from, size_t first, size_t count);

type_name name_operand(const operand *which);

/* ---- worker.c ---- */

typedef enum task_kind { LOOKING_UP, PACKING, CALCULATING, RUNNING_CIRCUIT } task_kind;

/* All that a worker needs besides the key. It travels as its bytes, followed by those of its two arrays. */
typedef struct task {
    task_kind kind;
    size_t operation; /* of calc */
    tfhex_type type;  /* that a cast gives, or that clear values have */
    bool pack;
    bool total; /* the results of all chunks add up to one value */
    size_t operand_count, result_count;
    size_t chunk_size; /* the most instances at a time */
    size_t data_size;
    shape *shapes; /* of the operands */
    void *data;    /* a table's entries, the words of clear values, or a netlist */
} task;

typedef struct chunk {
    size_t first, count; /* of its instances */
    tfhex_ciphertext **operands, **results;
} chunk;

typedef struct worker {
    const task *task;
    tfhex_context *context;
    tfhex_stream *stream;
    tfhex_batch **batches; /* in use from chunk to chunk */
    size_t batch_count, taken;
    tfhex_table *table, *identity;
    tfhex_circuit *circuit;
    tfhex_program *program;
} worker;

/* Takes over the context. */
worker worker_open(const task *what, tfhex_context *context);
void worker_close(worker *self);

/* Fills the chunk's results, which are the caller's to free even on failure. */
tfhex_status worker_compute(worker *self, chunk *part);

/* A batch to write to, which is the caller's until the chunk is done. */
tfhex_batch *spare_batch(worker *self);

/* What each kind of task makes of the `count` instances in `in`. They are in lookup.c, calc.c and circuit.c. */
typedef tfhex_status computation(worker *self, tfhex_batch **out, tfhex_batch **in, size_t first, size_t count);
computation compute_lookup, compute_calc, compute_circuit;

/* Makes the worker's program. */
void compile_circuit(worker *self);
void report_circuit(const worker *self);

/* ---- radix.c ---- */

/* Looks up whole values, in a table with an entry for every value of their type. */
tfhex_status look_up_values(worker *self, tfhex_batch *out, tfhex_batch *in, const uint64_t *entries);

/* ---- store.c: the results of chunks, until all are there. Those past its budget wait in a temporary file. ---- */

store *store_new(size_t result_count, size_t budget);
void store_free(store *self);

/* Takes over the results. Threads may call it at once. */
void store_keep(store *self, const chunk *part);

size_t store_chunks(const store *self);

/* Takes one result out, for the caller to free. Chunks are counted in the order of their instances. */
tfhex_ciphertext *store_take(store *self, size_t index, size_t result);

/* ---- job.c ---- */

typedef struct destination {
    option path; /* results that share it follow one another */
    tfhex_type type;
} destination;

typedef struct job {
    task task; /* but for its shapes and sizes, which run_job works out */
    operands in;
    const destination *results;
    size_t instances;
    size_t scratch_rows; /* that an instance takes on its way */
    bool for_tfhe_rs;    /* the format of the results */
} job;

/* Computes and saves the results. It frees the operands, and the key as soon as that is on its devices. */
void run_job(const arguments *args, contents *key, job *work);

/* The other ranks, numbered from 1. Each has a thread to itself here, which alone calls `compute` for it. */
typedef struct cluster {
    size_t ranks; /* with this one */
    /* Gives them the task and the key, and returns this rank's context once all have theirs. */
    tfhex_context *(*begin)(const arguments *args, const task *what, const tfhex_evalkey *key);
    /* As worker_compute. `message` gets that of a failure. */
    tfhex_status (*compute)(size_t rank, const task *what, chunk *part, char *message);
    void (*end)(void);
} cluster;

enum { MESSAGE_SIZE = 512 };

/* Null but in tfhex-mpi. */
extern const cluster *other_ranks;

/* ---- calc.c ---- */

/* Runs the operation of that name on operands that are already loaded, as run_job does. */
void calculate(const arguments *args, contents *key, const char *name, operands in);

/* The sum of the one result of every chunk. */
tfhex_ciphertext *add_up(worker *self, store *partial);

#endif
