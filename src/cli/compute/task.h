/*
 * What a command asks of a device.
 *
 * The commands that compute work value by value. Each describes a task, whose instances are cut into chunks. A worker
 * computes one chunk at a time: there is one in this process, and under MPI one on each other rank.
 */
#ifndef CLI_COMPUTE_TASK_H
#define CLI_COMPUTE_TASK_H

#include "cli/files/operands.h"

/* The widest typed value that a table takes. It costs about 4,000 bootstraps, and each further digit multiplies that.
 */
enum { MOST_LOOKUP_BITS = 12 };

typedef enum task_kind { LOOKING_UP, PACKING, CALCULATING, RUNNING_CIRCUIT, RUNNING_GRAPH } task_kind;

/* What an operation of calc takes and gives. Those up to SHIFT go through tfhex_integer_apply. */
typedef enum form { UNARY, BINARY, COMPARISON, SHIFT, SELECT, TERNARY, CAST, SUM, FIND, CONTAINS } form;

static inline bool searches(form which) { return which == FIND || which == CONTAINS; }
static inline bool compares(form which) { return which == COMPARISON || searches(which); }

/* Which of calc's operands a list of clear values stands for. */
typedef enum clear_side { FIRST, LAST } clear_side;

/* Such a list, within a task's data. It has no type if it is not given. */
typedef struct clear_list {
    tfhex_type type;
    size_t offset, count; /* of its first word, and of its values */
} clear_list;

/* All that a worker needs besides the key. It travels to other ranks as its bytes, and then those of its two arrays. */
typedef struct task {
    task_kind kind;
    form form;                 /* for calc */
    tfhex_operation operation; /* for calc, in the forms up to SHIFT; for a total, the one that joins two */
    tfhex_type type;           /* for calc: the type of the first result */
    clear_list clear[2];       /* for calc: by side */
    bool pack;                 /* whether the results are packed */
    bool total;                /* whether the results of all chunks are joined into one value */
    size_t operand_count, result_count;
    size_t chunk_size; /* the most instances in a chunk */
    size_t data_size;  /* the bytes of `data` */
    shape *shapes;     /* one for each operand */
    void *data;        /* a table's entries, the words of clear values, a netlist, or a graph's file */
    uint64_t cycles;   /* for a circuit with latches: how many clock cycles to run */
} task;

/* A run of instances, with a ciphertext for each of the task's operands and results. */
typedef struct chunk {
    size_t first, count;
    tfhex_ciphertext **operands, **results;
} chunk;

#endif
