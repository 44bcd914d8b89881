/* What the public operations on integers share: from batches to numbers, through a recipe, and back to batches. */
#ifndef TFX_INTEGER_TASK_H
#define TFX_INTEGER_TASK_H

#include "integer/number.h"
#include "program/schedule.h"
#include "tfhex/integer.h"

enum { TFX_MOST_OPERANDS = 3, TFX_MOST_RESULTS = 2 };

typedef struct tfx_integer_task tfx_integer_task;

/* The state of a task's graph while it is built. `on` has the digits of the first operand's type. */
typedef struct tfx_builder {
    const tfx_integer_task *task;
    size_t first, end; /* the instances whose bounds the graph is for */
    tfx_radix on;
    bool is_signed;
    bool in_bits; /* every number here has digits of one bit, whatever those of its type */
    tfx_number operands[TFX_MOST_OPERANDS], results[TFX_MOST_RESULTS];
} tfx_builder;

/* One public call: a recipe, and the batches that it reads and writes. */
struct tfx_integer_task {
    void (*recipe)(tfx_builder *builder);
    tfhex_operation operation;
    bool whole; /* all values of the operand make one instance, and their digits are taken as they are */
    size_t operand_count, result_count;
    tfx_input operands[TFX_MOST_OPERANDS]; /* tfx_integer_task_run sets their `rows` */
    tfx_output results[TFX_MOST_RESULTS];
};

/* The builder's graph and strategy, with the digits in which it computes on `type`. */
tfx_radix tfx_radix_for(const tfx_builder *builder, tfhex_type type);

/* Fails unless the argument `name` is a batch whose type these operations take. */
tfhex_status tfx_check_operand(const tfhex_batch *batch, const char *name);

/* Builds the task's graph for its operands' bounds, with the carries that suit their number, and queues it. */
tfhex_status tfx_integer_task_run(tfhex_stream *stream, tfx_integer_task task);

#endif
