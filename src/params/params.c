#include "params/params.h"

#include "base/memory.h"
#include "base/text.h"
#include "objects/objects.h"
#include "params/noise.h"
#include "params/security.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static tfhex_status check_gadget(tfx_gadget gadget, const char *prefix) {
    REQUIRE(gadget.base_log * gadget.levels <= 64, TFHEX_ERROR_PARAMS,
            "%s_base_log times %s_level is %u, more than the 64 bits of a word", prefix, prefix,
            gadget.base_log * gadget.levels);
    return TFHEX_OK;
}

static tfhex_status check_security(tfx_distribution noise, size_t dimension, const char *field) {
    REQUIRE(tfx_noise_is_secure(noise, dimension), TFHEX_ERROR_PARAMS,
            "%s is too small for 128-bit security in dimension %zu; raise the noise or the dimension, or add the line "
            "`insecure = yes`",
            field, dimension);
    return TFHEX_OK;
}

tfhex_status tfx_params_validate(tfhex_params *params) {
    const uint64_t space = tfhex_params_space(params);
    TRY(check_gadget(params->bootstrap, "pbs"));
    TRY(check_gadget(params->keyswitch, "ks"));
    REQUIRE(params->lwe_dimension % params->grouping == 0, TFHEX_ERROR_PARAMS,
            "lwe_dimension must be a multiple of grouping, and %u is not a multiple of %u", params->lwe_dimension,
            params->grouping);
    REQUIRE(params->grouping > 1 || params->rounding != TFX_ROUNDING_GROUPED, TFHEX_ERROR_PARAMS,
            "the grouped modulus switch needs a grouping of 2 or more; set one, or use centred or standard");
    REQUIRE(space <= params->polynomial_size / 2, TFHEX_ERROR_PARAMS,
            "message_modulus times carry_modulus must be at most half of polynomial_size");
    REQUIRE(external_product_shape(params, true).limbs.count, TFHEX_ERROR_PARAMS,
            "pbs_base_log is too large for double-precision products of this size; lower it");
    if (!params->insecure) {
        TRY(check_security(params->lwe_noise, params->lwe_dimension, "lwe_noise"));
        TRY(check_security(params->glwe_noise, large_dimension(params), "glwe_noise"));
    }
    params->margin = tfx_margin_for(params->failure_log2);
    const double failure = tfx_failure_log2(space, tfx_lookup_variance(params, 1));
    REQUIRE(failure <= params->failure_log2, TFHEX_ERROR_PARAMS,
            "a lookup of a lookup's result would fail with probability 2^%.1f, over the limit of 2^%g; lower the noise "
            "or the message space, or accept more with a line `failure_log2 = ...`",
            failure, params->failure_log2);
    return TFHEX_OK;
}

static tfhex_status copy_out(tfhex_params **params, const tfhex_params *set) {
    TRY(ALLOCATE(*params, 1));
    **params = *set;
    return TFHEX_OK;
}

const char *tfhex_params_builtin(size_t index) {
    for (size_t i = 0; i < index; i++)
        if (!tfx_builtin_names[i])
            return NULL;
    return tfx_builtin_names[index];
}

tfhex_status tfhex_params_find(tfhex_params **params, const char *name) {
    CLEAR_OUTPUT(params);
    REQUIRE_GIVEN(name);
    for (const char *const *text = tfx_builtin_texts; *text; text++) {
        tfhex_params set;
        bool answers = false;
        TRY(tfx_params_read(&set, *text, strlen(*text), name, &answers));
        if (answers)
            return copy_out(params, &set);
    }
    tfx_set_message("there is no parameter set \"%.80s\"; the built-in sets are %s", name, tfx_builtin_names[0]);
    for (size_t i = 1; tfx_builtin_names[i]; i++)
        tfx_set_message("%s, %s", tfhex_last_error(), tfx_builtin_names[i]);
    return TFHEX_ERROR_PARAMS;
}

tfhex_status tfhex_params_parse(tfhex_params **params, const char *text, size_t length) {
    CLEAR_OUTPUT(params);
    REQUIRE_GIVEN(text);
    REQUIRE(length <= TFX_MAX_PARAMS_BYTES, TFHEX_ERROR_PARAMS, "this is no parameter set: it is longer than %d bytes",
            TFX_MAX_PARAMS_BYTES);
    tfhex_params set;
    TRY(tfx_params_read(&set, text, length, NULL, NULL));
    return copy_out(params, &set);
}

static tfhex_status parse_file(tfhex_params **params, const char *path, char *buffer) {
    FILE *file = fopen(path, "rbe");
    REQUIRE(file, TFHEX_ERROR_FILE, "%s", strerror(errno));
    const size_t length = fread(buffer, 1, TFX_MAX_PARAMS_BYTES + 1, file);
    const int error = ferror(file) ? errno : 0;
    (void)fclose(file);
    REQUIRE(!error, TFHEX_ERROR_FILE, "%s", strerror(error));
    return tfhex_params_parse(params, buffer, length);
}

tfhex_status tfhex_params_load(tfhex_params **params, const char *path) {
    CLEAR_OUTPUT(params);
    REQUIRE_GIVEN(path);
    char *buffer = NULL;
    TRY(ALLOCATE(buffer, TFX_MAX_PARAMS_BYTES + 1));
    const tfhex_status status = parse_file(params, path, buffer);
    free(buffer);
    return status == TFHEX_OK ? status : FAIL(status, "%.200s: %s", path, tfhex_last_error());
}

void tfhex_params_free(tfhex_params *params) { free(params); }

const char *tfhex_params_name(const tfhex_params *params) { return params ? params->name : ""; }

uint64_t tfhex_params_space(const tfhex_params *params) {
    return params ? (uint64_t)params->message_modulus * params->carry_modulus : 0;
}

size_t tfhex_params_polynomial_size(const tfhex_params *params) { return params ? params->polynomial_size : 0; }

size_t tfhex_params_row_words(const tfhex_params *params, tfhex_kind kind) {
    if (!params)
        return 0;
    switch (kind) {
    case TFHEX_LWE:
        return large_dimension(params) + 1;
    case TFHEX_LWE_SMALL:
    case TFHEX_LWE_SWITCHED:
        return (size_t)params->lwe_dimension + 1;
    case TFHEX_GLWE:
        return large_dimension(params) + params->polynomial_size;
    case TFHEX_GGSW:
        return product_key_polys(external_product_shape(params, false)) * params->polynomial_size;
    case TFHEX_POLYNOMIAL:
        return params->polynomial_size;
    case TFHEX_COMPACT:
    case TFHEX_PACKED:
        break;
    }
    return 0;
}

/* Without optional parts. A file holds only the rows' bodies, and seeds for their masks. */
static double key_bytes(const tfhex_params *params, bool in_file) {
    const size_t keyswitch = keyswitch_key_rows(params), polys = params->glwe_dimension + 1;
    const size_t bootstrap = bootstrap_key_ggsws(params) * tfhex_params_row_words(params, TFHEX_GGSW);
    const size_t words = in_file ? keyswitch + bootstrap / polys : keyswitch * (params->lwe_dimension + 1) + bootstrap;
    return (double)words * (double)sizeof(uint64_t);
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
        {"lwe_deviation", params->lwe_noise.deviation},
        {"glwe_deviation", params->glwe_noise.deviation},
        {"keyswitch_variance", tfx_keyswitch_variance(params)},
        {"modulus_switch_variance", tfx_switch_variance(params, params->rounding)},
        {"bootstrap_variance", tfx_bootstrap_variance(params)},
        {"max_weight", tfx_max_weight(params)},
        {"failure_log2", params->failure_log2},
        {"insecure", params->insecure},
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
