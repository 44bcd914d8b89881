/*
 * A file can call its set anything, and people and programs judge a stranger's key by that name. Refusing the file is
 * no cure, since whatever was stored must open. So two misleading names are replaced as the set is read:
 *
 * - the name or an alias of a secure built-in set, on other figures, gets "not-" before it;
 * - TFX_IMPORTED_NAME, on a published shape with less than its published noise, becomes TFX_ASSUMED_NAME. Release 0.1.0
 *   guessed the noise of every TFHE-rs server key, and keys that it converted carry that guess.
 */
#include "params/names.h"

#include "params/published.h"

#include <stdio.h>

static bool same_noise(tfx_distribution a, tfx_distribution b) {
    return a.gaussian == b.gaussian && a.deviation == b.deviation;
}

static bool same_figures(const tfhex_params *a, const tfhex_params *b) {
    const tfx_key_shape shapes[] = {key_shape(a), key_shape(b)};
    return memcmp(&shapes[0], &shapes[1], sizeof *shapes) == 0 && same_noise(a->lwe_noise, b->lwe_noise) &&
           same_noise(a->glwe_noise, b->glwe_noise) && a->message_modulus == b->message_modulus &&
           a->carry_modulus == b->carry_modulus && a->rounding == b->rounding &&
           a->narrow_grouping == b->narrow_grouping && a->keyswitch_rounded == b->keyswitch_rounded &&
           a->insecure == b->insecure && a->failure_log2 == b->failure_log2;
}

/* Published Gaussian deviations are rounded, so a difference under 1% is none. */
static bool understates_noise(const tfhex_params *params) {
    tfhex_params published = *params;
    return tfx_take_published_noise(&published) && params->lwe_noise.deviation < 0.99 * published.lwe_noise.deviation;
}

static void rename_set(tfhex_params *params, const char *prefix, const char *name) {
    memcpy(params->stated_name, params->name, TFX_NAME_SIZE);
    (void)snprintf(params->name, TFX_NAME_SIZE, "%s%.59s", prefix, name);
}

tfhex_status tfx_correct_name(tfhex_params *params) {
    if (strcmp(params->name, TFX_IMPORTED_NAME) == 0 && understates_noise(params))
        rename_set(params, "", TFX_ASSUMED_NAME);
    /* Every stored object comes through here, so only a text with a line that ends in the name is parsed. */
    char line_end[TFX_NAME_SIZE + 4];
    (void)snprintf(line_end, sizeof line_end, "= %s\n", params->name);
    for (const char *const *text = tfx_builtin_texts; *text; text++) {
        tfhex_params builtin;
        bool answers = false;
        if (strcasestr(*text, line_end))
            TRY(tfx_params_read(&builtin, *text, strlen(*text), params->name, &answers));
        if (answers && !builtin.insecure && !same_figures(params, &builtin))
            rename_set(params, "not-", builtin.name);
    }
    return TFHEX_OK;
}

bool tfx_noise_is_assumed(const tfhex_params *params) { return strcmp(params->name, TFX_ASSUMED_NAME) == 0; }

bool tfx_name_is_borrowed(const tfhex_params *params) { return *params->stated_name && !tfx_noise_is_assumed(params); }
