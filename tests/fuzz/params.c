/* A parameter set. One that is accepted must come back the same from the text that files store. */
#include "fuzz.h"
#include "params/names.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const figures[] = {"lwe_deviation",      "glwe_deviation",          "keyswitch_variance",
                                          "bootstrap_variance", "modulus_switch_variance", "max_weight",
                                          "failure_log2"};
    tfhex_params *params = NULL, restored;
    if (tfhex_params_parse(&params, (const char *)data, size) != TFHEX_OK) {
        CHECK(!params && *tfhex_last_error());
        return 0;
    }
    char text[TFX_PARAMS_TEXT_SIZE];
    MUST(tfx_params_print(text, params));
    MUST(tfx_params_restore(&restored, text, strlen(text)));
    MUST(tfx_correct_name(&restored));
    CHECK(strcmp(params->name, restored.name) == 0);
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        double before = NAN, after = NAN;
        MUST(tfhex_params_get(&before, params, figures[i]));
        MUST(tfhex_params_get(&after, &restored, figures[i]));
        CHECK(before == after);
    }
    tfhex_params_free(params);
    return 0;
}
