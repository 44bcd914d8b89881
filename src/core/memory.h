#ifndef TFX_CORE_MEMORY_H
#define TFX_CORE_MEMORY_H

#include "core/error.h"

/* a * b, or SIZE_MAX if that overflows. No allocation of SIZE_MAX succeeds, so sizes need no other check. */
static inline size_t size_product(size_t a, size_t b) {
    size_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

/* The same for a + b. */
static inline size_t size_sum(size_t a, size_t b) { return a > SIZE_MAX - b ? SIZE_MAX : a + b; }

/* Zeroed host memory for free(). Returns null, with the message set, if there is none; never for a count of 0. */
void *tfx_allocate(size_t count, size_t size);

/* Points `pointer` at `count` zeroed elements, and evaluates to a status. */
#define ALLOCATE(pointer, count)                                                                                       \
    (((pointer) = (__typeof__(pointer))tfx_allocate(count, sizeof *(pointer))) ? TFHEX_OK : TFHEX_ERROR_MEMORY)

#endif
