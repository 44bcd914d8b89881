/* A program: a schedule for one context, with the types and sizes of the batches that it takes and gives. */
#ifndef TFX_PROGRAM_PROGRAM_H
#define TFX_PROGRAM_PROGRAM_H

#include "program/schedule.h"
#include "tfhex/circuit.h"

typedef struct tfx_program_port {
    tfhex_type type;
    size_t rows;   /* in an instance */
    char name[32]; /* for messages */
} tfx_program_port;

struct tfhex_program {
    tfhex_context *context; /* a program that a user holds has a reference to it */
    tfx_schedule *schedule;
    const char *source; /* for messages: "graph" or "circuit" */
    size_t input_count, output_count;
    tfx_program_port *inputs, *outputs;
};

/* Frees a program that holds no reference to its context. It takes a void pointer, as the cache gives it. */
void tfx_program_drop(void *object);

#endif
