/* Turns the command's options into a device's name and the library's string of options. */
#include "cli/compute/context.h"

#include "cli/console/report.h"
#include "cli/values/number.h"

#include <inttypes.h>
#include <string.h>

static size_t threads_given(const char *text) {
    uint64_t count = 0;
    if (read_number(&count, text, strlen(text)) || count == 0)
        misuse("--threads takes a whole number from 1 on, not \"%.40s\"", text);
    return count;
}

tfhex_context *open_context(const arguments *args, const tfhex_evalkey *key, placement place) {
    const char *device = args->given[DEVICE] ? args->given[DEVICE] : "auto";
    const bool automatic = strcmp(device, "auto") == 0;
    char options[96] = "", numbered[32], threads[48] = "";
    const size_t count = args->given[THREADS] ? threads_given(args->given[THREADS]) : place.threads;
    if (count)
        (void)snprintf(options, sizeof options, "threads=%zu", count);
    if (args->given[MEMORY])
        (void)snprintf(options + strlen(options), sizeof options - strlen(options), " memory=%" PRIu64,
                       size_given(args, MEMORY));
    if (args->given[REPRODUCIBLE])
        (void)snprintf(options + strlen(options), sizeof options - strlen(options), " reproducible=yes");
    working_on("preparing the key");
    const size_t gpus = place.threads && (automatic || strcmp(device, "cuda") == 0) ? tfhex_gpu_count() : 0;
    if (gpus > 1) {
        (void)snprintf(numbered, sizeof numbered, "cuda:%zu", place.index % gpus);
        device = numbered;
    }
    tfhex_context *context = NULL;
    must(tfhex_context_new_with(&context, key, device, options));
    if (place.threads)
        (void)snprintf(threads, sizeof threads, " with threads=%zu", count);
    if (automatic && !args->given[QUIET])
        note("using %s%s: %s", tfhex_context_device(context), threads, tfhex_context_describe(context));
    return context;
}
