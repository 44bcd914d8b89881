/* What the public operations on integers share: from batches to numbers, through a recipe, and back to batches. */
#ifndef TFX_EAGER_TASK_H
#define TFX_EAGER_TASK_H

#include "integer/builder.h"
#include "program/schedule.h"

/* One public call: a recipe, and the batches that it reads and writes. */
typedef struct tfx_integer_task {
    void (*recipe)(tfx_builder *builder);
    tfhex_operation operation;
    bool whole; /* all values of the operand make one instance, and their digits are taken as they are */
    size_t operand_count, result_count;
    tfx_input operands[TFX_MOST_OPERANDS]; /* tfx_integer_task_run sets their `rows` */
    tfx_output results[TFX_MOST_RESULTS];
} tfx_integer_task;

/* Fails unless the argument `name` is a batch whose type these operations take. */
tfhex_status tfx_check_operand(const tfhex_batch *batch, const char *name);

/* Builds the task's graph for its operands' bounds, with the carries that suit their number, and queues it. */
tfhex_status tfx_integer_task_run(tfhex_stream *stream, tfx_integer_task task);

#endif
