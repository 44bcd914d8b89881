/* Known answers through every kernel: which shapes run, and how wide. */
#include "runtime/context.h"
#include "selftest/checks.h"

#include <stdio.h>

enum { STEPS = 4, NARROW = 3, WAVES = 3 };

/* The fused engine's shapes. The first runs on every engine. */
static const struct shape {
    unsigned size, glwe_dimension, levels, base_log, min_grouping, max_grouping;
    size_t widest;   /* reaches the widest kernel, on a GPU of up to twice an H100's size */
    bool everywhere; /* other engines have no kernel for each shape, but they split limbs by size and grouping */
    unsigned narrow_grouping; /* if it is not 0, the set has a narrow key, and its keyswitch key has 32 bits */
} shapes[] = {
    {2048, 1, 1, 23, 1, 1, 900, true, 0}, {512, 4, 1, 23, 1, 1, 900, true, 0},  {2048, 1, 1, 22, 2, 2, 500, true, 0},
    {2048, 1, 1, 21, 3, 5, 40, false, 0}, {2048, 1, 1, 21, 3, 3, 900, true, 5}, {2048, 1, 2, 14, 2, 4, 70, false, 0},
    {4096, 1, 1, 21, 2, 4, 70, false, 0}, {8192, 1, 2, 15, 1, 1, 20, true, 0},  {8192, 1, 2, 14, 2, 4, 20, false, 0},
};

typedef struct target {
    const char *device, *options;
} target;

static tfhex_status make_key(tfx_known_key *key, const struct shape *shape, unsigned grouping) {
    const unsigned narrow = shape->narrow_grouping;
    char text[TFX_PARAMS_TEXT_SIZE], extras[64] = "";
    if (narrow)
        (void)snprintf(extras, sizeof extras, "narrow_grouping = %u\nks_key_bits = 32\n", narrow);
    (void)snprintf(text, sizeof text,
                   "insecure = yes\nlwe_noise = tuniform 30\nglwe_noise = tuniform 10\nmessage_modulus = 4\n"
                   "carry_modulus = 4\nks_base_log = 3\nks_level = 6\ngrouping = %u\nlwe_dimension = %u\n"
                   "glwe_dimension = %u\npolynomial_size = %u\npbs_base_log = %u\npbs_level = %u\n%s",
                   grouping, (narrow ? narrow : STEPS) * grouping, shape->glwe_dimension, shape->size, shape->base_log,
                   shape->levels, extras);
    tfhex_params params;
    TRY(tfx_params_read(&params, text, strlen(text), NULL, NULL));
    TRY(tfx_known_key_make(key, &params));
    return shape == shapes ? tfx_add_known_parts(key) : TFHEX_OK;
}

static tfhex_status rig_open(tfx_rig *rig, target on, const struct shape *shape, unsigned grouping) {
    uint64_t entries[16];
    for (uint64_t value = 0; value < 16; value++)
        entries[value] = known_entry(value);
    TRY(make_key(&rig->key, shape, grouping));
    TRY(tfhex_context_new_with(&rig->context, rig->key.evalkey, on.device, on.options));
    TRY(tfhex_stream_new(&rig->stream, rig->context));
    TRY(tfhex_table_new(&rig->table, rig->context, entries, 16));
    TRY(tfhex_batch_new(rig->stream, &rig->x, TFHEX_LWE, 0));
    TRY(tfhex_batch_new(rig->stream, &rig->y, TFHEX_LWE, 0));
    return tfhex_batch_new(rig->stream, &rig->z, TFHEX_LWE, 0);
}

static void rig_free(tfx_rig *rig) {
    tfhex_ciphertext_free(rig->host);
    tfhex_batch_free(rig->x);
    tfhex_batch_free(rig->y);
    tfhex_batch_free(rig->z);
    tfhex_table_free(rig->table);
    tfhex_stream_free(rig->stream);
    tfhex_context_free(rig->context);
    tfx_known_key_free(&rig->key);
}

static bool is_fused(const tfx_rig *rig) { return strcmp(tfhex_context_engine(rig->context), "fused") == 0; }

/* An engine that declines a shape has no kernel for it. */
static tfhex_status check_shape(target on, const struct shape *shape, unsigned grouping) {
    tfx_rig rig = {0};
    tfhex_status status = rig_open(&rig, on, shape, grouping);
    if (status == TFHEX_OK && shape->narrow_grouping)
        status = tfx_check_rounded_keyswitch(&rig);
    if (status == TFHEX_OK)
        status = tfx_check_lookups(&rig, is_fused(&rig) ? shape->widest : NARROW);
    else if (status == TFHEX_ERROR_UNSUPPORTED)
        status = TFHEX_OK;
    rig_free(&rig);
    return status;
}

/* Products come last, because only they can find cuFFT missing once `first` is open. */
static tfhex_status check_all(tfx_rig *first, target on) {
    TRY(tfx_check_integer_stages(first));
    for (const struct shape *shape = shapes; shape < shapes + sizeof shapes / sizeof *shapes; shape++)
        for (unsigned grouping = shape->min_grouping; grouping <= shape->max_grouping; grouping++)
            if (shape->everywhere || is_fused(first))
                TRY(check_shape(on, shape, grouping));
    const tfhex_status status = tfx_check_products(first);
    REQUIRE(status != TFHEX_ERROR_UNAVAILABLE, status, "all is right but for products, which cannot run: %s",
            tfhex_last_error());
    return status;
}

static bool is_repeat(const tfx_devices *list, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (strcmp(list->at[i].device->name, list->at[index].device->name) == 0)
            return true;
    return false;
}

/* Lookups that are split, and then each device alone, since shares meet only some of its kernels. */
static tfhex_status check_list(tfx_rig *whole, const char *options) { /* NOLINT(misc-no-recursion) */
    const tfx_devices *list = &whole->context->list;
    tfhex_status verdict = TFHEX_OK;
    TRY(tfx_check_lookups(whole, WAVES * tfx_devices_wave(list)));
    for (size_t i = 0; i < list->count; i++) {
        const tfhex_status status = is_repeat(list, i) ? TFHEX_OK : tfhex_selftest(list->at[i].device->name, options);
        if (status == TFHEX_ERROR_UNAVAILABLE) /* cuFFT is missing, and the next device may yet be wrong */
            verdict = status;
        else
            TRY(status);
    }
    return verdict;
}

tfhex_status tfhex_selftest(const char *device, const char *options) { /* NOLINT(misc-no-recursion) */
    REQUIRE_GIVEN(device);
    tfx_rig first = {0};
    const target on = {device, options};
    tfhex_status status = rig_open(&first, on, shapes, 1);
    if (status == TFHEX_OK)
        status = first.context->list.count > 1 ? check_list(&first, options) : check_all(&first, on);
    rig_free(&first);
    return status;
}
