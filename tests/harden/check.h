/* Assertions for programs that run without CMocka. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tfhex.h>

static inline void check_at(bool holds, const char *condition, const char *file, int line) {
    if (holds)
        return;
    (void)fprintf(stderr, "%s:%d: %s is false. The last error: %s\n", file, line, condition, tfhex_last_error());
    abort();
}

#define CHECK(condition) check_at(condition, #condition, __FILE__, __LINE__)
#define MUST(call) CHECK((call) == TFHEX_OK)

#endif
