/* Errors, notes and progress, which all go to stderr. In the command, whatever fails prints why and exits. */
#ifndef CLI_CONSOLE_REPORT_H
#define CLI_CONSOLE_REPORT_H

#include <stddef.h>
#include <tfhex.h>

#define PRINTF __attribute__((format(printf, 1, 2)))

enum { EXIT_USAGE = 2 };

/* Prints a line and exits with status 1. Any thread may call it. */
_Noreturn void fail(const char *format, ...) PRINTF;

/* As `fail`, for a fault in the command line: it points to --help, and exits with EXIT_USAGE. */
_Noreturn void misuse(const char *format, ...) PRINTF;

/* Prints a line and goes on. The caller decides whether --quiet silences it. */
void note(const char *format, ...) PRINTF;

/* Exits with the library's message unless `status` is TFHEX_OK. */
void must(tfhex_status status);

/* Makes messages begin with `name` in place of "tfhex". The string must outlive every message. */
void speak_as(const char *name);

/* Starts the thread that reports any work which takes over a second. Without it, no progress is shown. */
void report_progress(void);

/* Names the work that begins, or with null says that none does. `what` must last until the next call. */
void working_on(const char *what);

/* Says how much of the current work is done. Any thread may call it. */
void work_done(size_t done, size_t total);

/* The time on a monotonic clock. */
double seconds_now(void);

#endif
