/* What a caller can ask about a set by name: its fields, the noise model's figures, and the size of its keys. */
#include "base/text.h"
#include "params/guarantee.h"
#include "params/keys.h"
#include "params/names.h"
#include "params/security.h"

/* Of an evaluation key without optional keys. A file holds only the rows' bodies, and seeds for their masks. */
static double key_bytes(const tfhex_params *params, bool in_file) {
    double words = 0;
    for (tfx_role role = 0; role < TFX_ROLES; role++) {
        const tfx_row_layout layout = tfx_key_layout(params, tfx_required_key(params, role));
        words += (double)layout.count * (double)(in_file ? layout.body : layout.width);
    }
    return words * (double)sizeof(uint64_t);
}

tfhex_status tfhex_params_failure(double *failure_log2, const tfhex_params *params, double weight) {
    REQUIRE_GIVEN(failure_log2);
    REQUIRE_GIVEN(params);
    REQUIRE(weight >= 0, TFHEX_ERROR_ARGUMENT, "a weight is a sum of absolute values, so it cannot be %g", weight);
    *failure_log2 = tfx_failure_log2(tfhex_params_space(params), tfx_lookup_variance(params, weight));
    return TFHEX_OK;
}

tfhex_status tfhex_params_get(double *value, const tfhex_params *params, const char *name) {
    REQUIRE_GIVEN(value);
    REQUIRE_GIVEN(params);
    REQUIRE_GIVEN(name);
    const struct {
        const char *name;
        double value;
    } figures[] = {
        {"ks_key_bits", keyswitch_key_bits(params)},
        {"lwe_deviation", params->lwe_noise.deviation},
        {"glwe_deviation", params->glwe_noise.deviation},
        {"keyswitch_variance", tfx_keyswitch_variance(params)},
        {"modulus_switch_variance", tfx_switch_variance(params, params->rounding)},
        {"bootstrap_variance", tfx_bootstrap_variance(params)},
        {"max_weight", tfx_max_weight(params)},
        {"assured_weight", tfx_assured_weight(params)},
        {"assured_failure_log2", tfx_assured_failure_log2(params, tfx_max_weight(params))},
        {"failure_log2", params->failure_log2},
        {"insecure", params->insecure},
        {"name_borrowed", tfx_name_is_borrowed(params)},
        {"noise_assumed", tfx_noise_is_assumed(params)},
        {"security_bits", tfx_security_bits(params)},
        {"key_bytes", key_bytes(params, false)},
        {"key_file_bytes", key_bytes(params, true)},
    };
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        if (tfx_text_equal(name, figures[i].name)) {
            *value = figures[i].value;
            return TFHEX_OK;
        }
    const unsigned *count = tfx_params_count_field(params, name);
    REQUIRE(count, TFHEX_ERROR_ARGUMENT, "a parameter set has no figure \"%.80s\"; docs/parameters.md lists them",
            name);
    *value = *count;
    return TFHEX_OK;
}
