/* The blind rotation as it is defined, with schoolbook products and no transform. */
#include "cases.h"

#include "objects/objects.h"

/* out += X^power * polys, with the power given as a word. */
static void add_rotated(uint64_t *out, const uint64_t *polys, size_t words, uint64_t power) {
    const size_t nearest = (power + torus_delta(us.size) / 2) / torus_delta(us.size);
    uint64_t *monomial = scratch(us.size, sizeof *monomial);
    monomial[nearest % us.size] = nearest < us.size ? 1 : UINT64_MAX;
    for (size_t first = 0; first < words; first += us.size)
        schoolbook_add(out + first, monomial, polys + first, us.size);
}

/* out += ggsw * glwe */
static void add_external_product(uint64_t *out, const uint64_t *ggsw, const uint64_t *glwe) {
    const tfx_gadget gadget = us.params->bootstrap;
    const size_t width = tfhex_params_row_words(us.params, TFHEX_GLWE);
    uint64_t *digits = scratch(gadget.levels * width, sizeof *digits);
    for (size_t j = 0; j < width; j++) {
        int64_t rest = gadget_round(gadget, glwe[j]);
        for (size_t slot = 0; slot < gadget.levels; slot++)
            digits[slot * width + j] = (uint64_t)gadget_next_digit(gadget, &rest);
    }
    for (size_t term = 0; term < gadget.levels * width / us.size; term++)
        for (size_t first = 0; first < width; first += us.size)
            schoolbook_add(out + first, digits + term * us.size, ggsw + term * width + first, us.size);
}

static void classic_step(uint64_t *glwe, const uint64_t *mask, const uint64_t *key) {
    const size_t width = tfhex_params_row_words(us.params, TFHEX_GLWE);
    uint64_t *difference = scratch(width, sizeof *difference);
    for (size_t j = 0; j < width; j++)
        difference[j] = 0 - glwe[j];
    add_rotated(difference, glwe, width, *mask);
    add_external_product(glwe, key, difference);
}

static void multi_bit_step(uint64_t *glwe, const uint64_t *mask, const uint64_t *keys) {
    const size_t width = tfhex_params_row_words(us.params, TFHEX_GLWE), grouping = us.params->grouping;
    const size_t ggsw_words = tfhex_params_row_words(us.params, TFHEX_GGSW);
    uint64_t *bundle = scratch(ggsw_words, sizeof *bundle), *product = scratch(width, sizeof *product);
    for (size_t pattern = 0; pattern < step_ggsws(us.params); pattern++) {
        uint64_t sum = 0;
        for (size_t bit = 0; bit < grouping; bit++)
            sum += (pattern >> bit & 1) * mask[grouping - 1 - bit];
        add_rotated(bundle, keys + pattern * ggsw_words, ggsw_words, sum);
    }
    add_external_product(product, bundle, glwe);
    memcpy(glwe, product, width * sizeof *glwe);
}

void exact_rotations_are_the_schoolbook_ones(void **state) {
    if (!engine->exact)
        skip();
    const size_t width = tfhex_params_row_words(us.params, TFHEX_GLWE), grouping = us.params->grouping;
    const size_t step_words = step_ggsws(us.params) * tfhex_params_row_words(us.params, TFHEX_GGSW);
    tfhex_batch *x = encrypt(TFHEX_LWE_SMALL, (uint64_t[]){11}, 1, 15);
    tfhex_batch *glwe = encrypt(TFHEX_GLWE, random_values(us.size, 16), us.size, 15);
    OK(tfhex_modulus_switch(us.stream, x, x, TFHEX_ROUNDING_DEFAULT));

    const uint64_t *lwe = words_of(x);
    uint64_t *wanted = scratch(width, sizeof *wanted);
    add_rotated(wanted, words_of(glwe), width, 0 - lwe[us.params->lwe_dimension]);
    for (size_t step = 0; step < rotation_steps(us.params); step++)
        (grouping == 1 ? classic_step : multi_bit_step)(wanted, lwe + step * grouping,
                                                        us.key->keys[TFX_FOR_BOOTSTRAP].words + step * step_words);
    OK(tfhex_rotate_by_phase(us.stream, glwe, x, glwe));
    assert_true(memcmp(words_of(glwe), wanted, width * sizeof *wanted) == 0);
}
