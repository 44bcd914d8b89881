/* tfhex devices: where lookups can run, and why not elsewhere. */
#include "cli/commands/commands.h"
#include "cli/console/report.h"

/* A device counts as usable once it has taken a key: a tiny one, of the default set's shape. */
void run_devices(const arguments *args) {
    tfhex_params *params = params_named("insecure-test");
    contents secret = {0}, eval = {0};
    must(tfhex_secret_generate(&secret.secret, params));
    must(tfhex_evalkey_generate(&eval.evalkey, secret.secret));
    const size_t gpus = tfhex_gpu_count(), count = args->given[DEVICE] ? 1 : 1 + (gpus ? gpus : 1);
    for (size_t i = 0; i < count; i++) {
        char numbered[32];
        (void)snprintf(numbered, sizeof numbered, "cuda:%zu", i - 1);
        const char *name = args->given[DEVICE] ? args->given[DEVICE] : !i ? "cpu" : gpus ? numbered : "cuda";
        tfhex_context *context = NULL;
        const tfhex_status status =
            tfhex_context_new_with(&context, eval.evalkey, name, args->given[REPRODUCIBLE] ? "reproducible=yes" : "");
        if (args->given[DEVICE])
            must(status);
        if (context)
            printf("%-8s %s\n", tfhex_context_device(context), tfhex_context_describe(context));
        else
            printf("%-8s unavailable: %s\n", name, tfhex_last_error());
        tfhex_context_free(context);
    }
    contents_free(&eval);
    contents_free(&secret);
    tfhex_params_free(params);
}
