/* tfhex selftest: the library's known answers, on every engine of one device or of all. */
#include "cli/commands/commands.h"
#include "cli/console/report.h"

#include <string.h>
#include <strings.h>

typedef struct outcome {
    size_t passed, failed;
} outcome;

/* An engine that is unavailable gives no wrong answer, so it is reported and does not fail. */
static void test_device(outcome *so_far, const char *device, bool reproducible) {
    static const char *const on_cpu[] = {"engine=cpu,kernels=avx512", "engine=cpu,kernels=avx2",
                                         "engine=cpu,kernels=portable", "engine=exact", NULL};
    static const char *const on_gpu[] = {"engine=fused", "engine=fused,kernels=portable", "engine=cufft",
                                         "engine=exact", NULL};
    static const char *const on_both[] = {"engine=auto", "engine=auto,kernels=portable", "engine=exact", NULL};
    const bool cpu = strcasestr(device, "cpu"), gpu = strcasestr(device, "cuda");
    for (const char *const *options = !cpu ? on_gpu : gpu ? on_both : on_cpu; *options; options++) {
        char all[64];
        (void)snprintf(all, sizeof all, "%s%s", *options, reproducible ? ",reproducible=yes" : "");
        working_on("testing");
        const tfhex_status status = tfhex_selftest(device, all);
        working_on(NULL);
        if (status == TFHEX_ERROR_ARGUMENT)
            must(status);
        const bool missing = status == TFHEX_ERROR_UNAVAILABLE || status == TFHEX_ERROR_UNSUPPORTED;
        if (status == TFHEX_OK)
            printf("%-8s %-30s passed\n", device, *options);
        else
            printf("%-8s %-30s %s: %s\n", device, *options, missing ? "unavailable" : "FAILED", tfhex_last_error());
        (void)fflush(stdout);
        so_far->passed += status == TFHEX_OK;
        so_far->failed += status != TFHEX_OK && !missing;
    }
}

void run_selftest(const arguments *args) {
    const char *device = args->given[DEVICE];
    outcome all = {0};
    if (device && strcasecmp(device, "auto") == 0)
        device = tfhex_gpu_count() ? "cuda" : "cpu";
    test_device(&all, device ? device : "cpu", args->given[REPRODUCIBLE]);
    for (size_t i = 0; !device && i < tfhex_gpu_count(); i++) {
        char numbered[32];
        (void)snprintf(numbered, sizeof numbered, "cuda:%zu", i);
        test_device(&all, numbered, args->given[REPRODUCIBLE]);
    }
    if (!device && !tfhex_gpu_count() && !args->given[QUIET])
        note("there is no GPU to test; tfhex devices says why");
    if (all.failed)
        fail("the self-test failed");
    if (!all.passed)
        fail("no engine could be tested in full");
}
