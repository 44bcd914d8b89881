/* Small helpers that every part of the command uses. Those that can fail exit when they do. */
#ifndef CLI_CONSOLE_SUPPORT_H
#define CLI_CONSOLE_SUPPORT_H

#include <stddef.h>
#include <tfhex.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* Zeroed memory for free(). It is never null, even for a count of 0. */
void *allocate(size_t count, size_t size);

/* As reallocarray. What it adds is not zeroed. */
void *reallocate(void *memory, size_t count, size_t size);

typedef struct printable_name {
    char text[TFHEX_GRAPH_MAX_NAME + 1];
} printable_name;

/* A name from a file, with ? for each control character, so that it cannot drive a terminal or forge a line. */
printable_name printable(const char *name);

/* One figure of a parameter set, by the name that tfhex_params_get knows it by. */
double figure(const tfhex_params *params, const char *name);

#endif
