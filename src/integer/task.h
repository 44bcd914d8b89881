/* From batches to numbers and back: all that the public operations share. */
#ifndef TFX_INTEGER_TASK_H
#define TFX_INTEGER_TASK_H

#include "integer/number.h"
#include "program/schedule.h"
#include "tfhex/integer.h"

enum { TFX_MOST_OPERANDS = 3, TFX_MOST_RESULTS = 2 };

typedef struct tfx_integer_task tfx_integer_task;

/* What a recipe works with. `on` is for the first operand's type. */
typedef struct tfx_builder {
    const tfx_integer_task *task;
    tfx_radix on;
    bool is_signed;
    bool in_bits; /* every number here has digits of one bit, whatever those of its type */
    tfx_number operands[TFX_MOST_OPERANDS], results[TFX_MOST_RESULTS];
} tfx_builder;

struct tfx_integer_task {
    void (*recipe)(tfx_builder *builder);
    tfhex_operation operation;
    bool whole; /* the operand is one instance, with the digits of all its values as they are */
    size_t operand_count, result_count;
    tfx_input operands[TFX_MOST_OPERANDS]; /* without their `rows` */
    tfx_output results[TFX_MOST_RESULTS];
};

/* The same graph and strategy, for digits of another type. */
tfx_radix tfx_radix_for(const tfx_builder *builder, tfhex_type type);

/* Fails unless the argument `name` is a batch whose type these operations take. */
tfhex_status tfx_check_operand(const tfhex_batch *batch, const char *name);

/* Graphs the task for its operands' bounds, with the carries that suit their number, and queues it. */
tfhex_status tfx_integer_task_run(tfhex_stream *stream, tfx_integer_task task);

#endif
