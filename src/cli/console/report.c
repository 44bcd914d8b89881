/* All that goes to stderr: errors, notes, and progress, which a thread of its own reports. */
#include "cli/console/report.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* In seconds. A terminal's line is redrawn, but a log's lines stay. */
static const double FIRST_REPORT = 1, TERMINAL_INTERVAL = 1, LOG_INTERVAL = 10;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static const char *speaker = "tfhex";

static struct {
    const char *what;
    double start, next_report;
    size_t done, total;
    bool drawn;
} work;

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void erase_line(void) {
    if (work.drawn)
        (void)fputs("\r\033[K", stderr);
    work.drawn = false;
}

static void draw_if_due(void) {
    const double now = seconds_now();
    if (!work.what || now < work.next_report)
        return;
    erase_line();
    work.drawn = isatty(STDERR_FILENO);
    work.next_report = now + (work.drawn ? TERMINAL_INTERVAL : LOG_INTERVAL);
    (void)fprintf(stderr, "%s: %s, ", speaker, work.what);
    if (work.total)
        (void)fprintf(stderr, "%zu of %zu, ", work.done, work.total);
    (void)fprintf(stderr, "%.0f s%s", now - work.start, work.drawn ? "" : "\n");
}

static void *watch(void *unused) {
    for (;;) {
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
        pthread_mutex_lock(&lock);
        draw_if_due();
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

void report_progress(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch, NULL) == 0)
        pthread_detach(thread);
}

void working_on(const char *what) {
    pthread_mutex_lock(&lock);
    erase_line();
    work.what = what;
    work.start = seconds_now();
    work.next_report = work.start + FIRST_REPORT;
    work.total = 0;
    pthread_mutex_unlock(&lock);
}

void work_done(size_t done, size_t total) {
    pthread_mutex_lock(&lock);
    work.done = done;
    work.total = total;
    pthread_mutex_unlock(&lock);
}

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list parts, const char *ending) {
    char *text = NULL; /* written at once, so that the lines of several ranks do not mingle */
    const bool made = vasprintf(&text, format, parts) >= 0;
    pthread_mutex_lock(&lock);
    erase_line();
    (void)fprintf(stderr, "%s: %s%s", speaker, made ? text : "there is not enough memory", ending);
    if (made)
        free(text);
    pthread_mutex_unlock(&lock);
}

#define SAY(format, ending)                                                                                            \
    va_list parts;                                                                                                     \
    va_start(parts, format);                                                                                           \
    say(format, parts, ending);                                                                                        \
    va_end(parts)

void speak_as(const char *name) { speaker = name; }

void note(const char *format, ...) { SAY(format, "\n"); }

void fail(const char *format, ...) {
    static pthread_mutex_t failing = PTHREAD_MUTEX_INITIALIZER; /* only one thread may exit */
    pthread_mutex_lock(&failing);
    working_on(NULL);
    SAY(format, "\n");
    exit(EXIT_FAILURE);
}

void misuse(const char *format, ...) {
    SAY(format, "\nSee tfhex --help.\n");
    exit(EXIT_USAGE);
}

void must(tfhex_status status) {
    if (status == TFHEX_ERROR_EXISTS)
        fail("%s with --force", tfhex_last_error());
    if (status == TFHEX_ERROR_LIMIT && strstr(tfhex_last_error(), "raise the limit")) /* all others are fixed */
        fail("%s with --limit", tfhex_last_error());
    if (status != TFHEX_OK)
        fail("%s", tfhex_last_error());
}
