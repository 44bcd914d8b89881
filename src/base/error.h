/*
 * How failures travel. A function that can fail returns a tfhex_status, and sets this thread's message at the place
 * where the cause is known. A message is one sentence that names the cause, and after a semicolon the cure.
 */
#ifndef TFX_BASE_ERROR_H
#define TFX_BASE_ERROR_H

#include "tfhex/core.h"

enum { TFX_MESSAGE_SIZE = 512 };

/* Sets this thread's message. An argument may be tfhex_last_error() itself. */
void tfx_set_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Evaluates to `status`, having set the message. */
#define FAIL(status, ...) (tfx_set_message(__VA_ARGS__), (status))

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        const tfhex_status tried = (call);                                                                             \
        if (tried != TFHEX_OK)                                                                                         \
            return tried;                                                                                              \
    } while (0)

/* Returns from the calling function unless `condition` holds. */
#define REQUIRE(condition, status, ...)                                                                                \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            return FAIL(status, __VA_ARGS__);                                                                          \
    } while (0)

/* For a pointer argument that may not be null. The message has its name. */
#define REQUIRE_GIVEN(pointer) REQUIRE(pointer, TFHEX_ERROR_ARGUMENT, "the argument `%s` is null", #pointer)

/* No array in memory has this many elements. A count that reaches it is a negative number or a wrapped product. */
#define TFX_IMPOSSIBLE_COUNT ((size_t)1 << 48)

/* For an array argument, before any of it is read. It may be null if it is empty. */
#define REQUIRE_ARRAY(pointer, count)                                                                                  \
    do {                                                                                                               \
        REQUIRE((pointer) || (count) == 0, TFHEX_ERROR_ARGUMENT, "the argument `%s` is null", #pointer);               \
        REQUIRE((count) < TFX_IMPOSSIBLE_COUNT, TFHEX_ERROR_ARGUMENT,                                                  \
                "the argument `%s` cannot have %zu elements, which fit no memory; check its count", #pointer,          \
                (size_t)(count));                                                                                      \
    } while (0)

/* For the argument that receives a new object: it stays null unless the call succeeds. */
#define CLEAR_OUTPUT(pointer)                                                                                          \
    do {                                                                                                               \
        REQUIRE_GIVEN(pointer);                                                                                        \
        *(pointer) = NULL;                                                                                             \
    } while (0)

#endif
