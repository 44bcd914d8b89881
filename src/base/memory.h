/* Host memory: sizes that cannot wrap, zeroed allocation, and arrays that grow. Secrets use client/random.h instead. */
#ifndef TFX_BASE_MEMORY_H
#define TFX_BASE_MEMORY_H

#include "base/error.h"

/* a * b, or SIZE_MAX if that overflows. No allocation of SIZE_MAX succeeds, so sizes need no other check. */
static inline size_t size_product(size_t a, size_t b) {
    size_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

/* a + b, or SIZE_MAX if that overflows. */
static inline size_t size_sum(size_t a, size_t b) { return a > SIZE_MAX - b ? SIZE_MAX : a + b; }

/* Zeroed host memory for free(). Returns null, with the message set, if there is none; never for a count of 0. */
void *tfx_allocate(size_t count, size_t size);

/* Points `pointer` at `count` zeroed elements, and evaluates to a status. */
#define ALLOCATE(pointer, count)                                                                                       \
    (((pointer) = (__typeof__(pointer))tfx_allocate(count, sizeof *(pointer))) ? TFHEX_OK : TFHEX_ERROR_MEMORY)

/* An array that grows. It starts zeroed, which means empty, and `at` is for free(). */
#define TFX_ARRAY(type)                                                                                                \
    struct {                                                                                                           \
        __typeof__(type) *at;                                                                                          \
        size_t count, capacity;                                                                                        \
    }

/*
 * Gives an array room for at least `needed` elements of `size` bytes, and at least doubles its capacity. `at` is the
 * address of its pointer. If there is no memory, the array stays as it was.
 */
tfhex_status tfx_grow(void *at, size_t *capacity, size_t needed, size_t size);

/* RESERVE makes room for `needed` elements in all, and APPEND adds one. Each evaluates to a status. */
#define RESERVE(array, needed)                                                                                         \
    ((needed) <= (array).capacity ? TFHEX_OK                                                                           \
                                  : tfx_grow((void *)&(array).at, &(array).capacity, needed, sizeof *(array).at))
#define APPEND(array, ...)                                                                                             \
    (RESERVE(array, (array).count + 1) == TFHEX_OK                                                                     \
         ? ((array).at[(array).count] = (__VA_ARGS__), (array).count += 1, TFHEX_OK)                                   \
         : TFHEX_ERROR_MEMORY)

/* Calls free() on each pointer. FREE_ALL takes them as its arguments. */
void tfx_free_all(void *const *pointers, size_t count);

#define FREE_ALL(...) tfx_free_all((void *[]){__VA_ARGS__}, sizeof((void *[]){__VA_ARGS__}) / sizeof(void *))

#endif
