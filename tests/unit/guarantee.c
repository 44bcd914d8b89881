/* The failure guarantee: the model of one key against real keys, and its bound against the exact spread of all keys. */
#include "support.h"

#include "client/secret.h"
#include "params/guarantee.h"

#include <stdio.h>

/* ---- The model of one key ---- */

/* If digits had a mean, the noise drawn in a keyswitch key would move every phase by the same amount. */
static void digits_have_no_mean_and_a_bounded_square(void **state) {
    static const tfx_gadget gadgets[] = {{1, 12}, {2, 8}, {3, 5}, {4, 4}, {7, 2}, {12, 1}};
    for (const tfx_gadget *gadget = gadgets; gadget < gadgets + COUNT(gadgets); gadget++) {
        const unsigned bits = gadget->base_log * gadget->levels + 1; /* all that rounding reads */
        int64_t sums[64] = {0}, squares[64] = {0};
        for (uint64_t top = 0; top >> bits == 0; top++) {
            int64_t rest = gadget_round(*gadget, top << (64 - bits));
            for (unsigned slot = 0; slot < gadget->levels; slot++) {
                const int64_t digit = gadget_next_digit(*gadget, &rest);
                sums[slot] += digit;
                squares[slot] += digit * digit;
            }
        }
        for (unsigned slot = 0; slot < gadget->levels; slot++) {
            assert_int_equal(sums[slot], 0);
            assert_true(12 * squares[slot] <= ((INT64_C(1) << 2 * gadget->base_log) + 2) << bits);
        }
    }
}

static unsigned rounded_together(const tfhex_params *params) {
    return params->rounding == TFX_ROUNDING_GROUPED ? params->grouping : 1;
}

/* The number of groups of bits that hold a one, over its mean. */
static double ones_drawn(const uint64_t *bits, size_t count, unsigned group) {
    size_t ones = 0;
    for (size_t first = 0; first < count; first += group)
        ones += memchr(bits + first, 1, group * sizeof *bits) != NULL;
    return (double)(ones * group) / (double)count / (1 - exp2(-(double)group));
}

/* The figures of the key of `us`, whose keyswitch has one gadget level. */
static tfx_key_draw key_drawn(void) {
    const size_t rows = large_dimension(us.params);
    uint64_t *phases = scratch(rows, sizeof *phases);
    OK(tfx_phases(us.secret, TFHEX_LWE_SMALL, phases, us.key->keys[TFX_FOR_LOOKUP].words, rows));
    double squares = 0;
    for (size_t i = 0; i < rows; i++) {
        const uint64_t noise = phases[i] - us.secret->large[i] * gadget_weight(us.params->keyswitch, 0);
        squares += pow((double)(int64_t)noise * 0x1p-64 / us.params->lwe_noise.deviation, 2);
    }
    return (tfx_key_draw){ones_drawn(us.secret->small, us.params->lwe_dimension, rounded_together(us.params)),
                          ones_drawn(us.secret->large, rows, 1), squares / (double)rows};
}

#define LOOKUPS 12000

typedef struct outcome {
    double above, below; /* the numbers of lookups that gave a larger value than they should, and a smaller one */
    double variance;     /* of the results' noise */
} outcome;

static outcome look_up_many(void) {
    uint64_t *entries = scratch(us.space, sizeof *entries), *values = scratch(LOOKUPS, sizeof *values);
    for (uint64_t x = 0; x < us.space; x++)
        entries[x] = x;
    for (size_t i = 0; i < LOOKUPS; i++)
        values[i] = us.space / 2;
    tfhex_batch *x = encrypt(TFHEX_LWE, values, LOOKUPS, us.space - 1);
    OK(tfhex_lookup(us.stream, x, x, table_of(entries, us.space)));
    OK(tfhex_lwe_decrypt(values, LOOKUPS, us.secret, download(x)));
    outcome seen = {.variance = noise_variance(x, values, LOOKUPS)};
    for (size_t i = 0; i < LOOKUPS; i++) {
        seen.above += values[i] > us.space / 2;
        seen.below += values[i] < us.space / 2;
    }
    return seen;
}

/* How many deviations a count of wrong lookups lies from that probability. */
static double surprise(outcome seen, double failure_log2) {
    const double chance = exp2(failure_log2);
    return fabs(seen.above + seen.below - LOOKUPS * chance) / sqrt(LOOKUPS * chance * (1 - chance));
}

/* Gives `us` a key in which about `small` quarters of the small key's bits are 1, and `large` of the large key's. */
static void open_lopsided_key(const char *set, uint64_t small, uint64_t large) {
    us = (party){.params = params_from(set)};
    us.space = message_space(us.params);
    uint64_t *bits = random_values(key_bits(us.params), 4);
    for (size_t i = 0; i < key_bits(us.params); i++)
        bits[i] = bits[i] < (i < large_dimension(us.params) ? large : small);
    OK(tfx_secret_from_bits(&us.secret, us.params, bits));
    OK(tfhex_evalkey_generate(&us.key, us.secret));
    party_open(&us, "cpu", "");
}

/* Real lookups in a weak set, where about one in seven is wrong, under keys far from the average. */
static void simulate(const char *lines) {
    static const uint64_t quarters[][2] = {{2, 2}, {2, 1}, {2, 3}, {3, 1}, {3, 3}};
    char text[512];
    (void)snprintf(text, sizeof text,
                   "insecure = yes\nfailure_log2 = -1\nlwe_dimension = 24\nglwe_dimension = 1\npolynomial_size = 64\n"
                   "lwe_noise = gaussian 1e-5\nglwe_noise = tuniform 3\npbs_base_log = 13\npbs_level = 1\n"
                   "ks_base_log = 8\nks_level = 1\nmessage_modulus = 4\ncarry_modulus = 4\n%s",
                   lines);
    double average_misses_by = 0;
    for (size_t i = 0; i < COUNT(quarters); i++) {
        open_lopsided_key(text, quarters[i][0], quarters[i][1]);
        const tfx_key_draw key = key_drawn();
        const outcome seen = look_up_many();
        const double own = tfx_key_failure_log2(us.params, key, 0);
        const double average = tfx_failure_log2(us.space, tfx_lookup_variance(us.params, 0));
        const double ratio =
            seen.variance / (tfx_key_lookup_variance(us.params, key, 1) - tfx_key_lookup_variance(us.params, key, 0));
        print_message("%.0f + %.0f wrong; %.0f by this key's model, %.0f by the average; results' noise %.2f of its\n",
                      seen.above, seen.below, LOOKUPS * exp2(own), LOOKUPS * exp2(average), ratio);
        assert_true(surprise(seen, own) < 4);
        assert_near(ratio, 1, 0.12); /* every row's first step rounds the same words, and there are few steps */
        if (us.params->rounding == TFX_ROUNDING_CENTRED)
            assert_near(seen.above, seen.below, 4 * sqrt(seen.above + seen.below));
        else
            assert_true(seen.above > 2 * seen.below);
        average_misses_by = fmax(average_misses_by, surprise(seen, average));
        party_free(&us);
    }
    assert_true(average_misses_by > 5);
}

static void real_keys_fail_as_their_own_figures_say(void **state) {
    fix_randomness();
    seed_test_data(1);
    simulate("modulus_switch = centred");
    simulate("modulus_switch = standard");
    simulate("grouping = 2");
}

/* ---- All keys ---- */

static double binomial(double trials, double chance, double count) {
    return exp(lgamma(trials + 1) - lgamma(count + 1) - lgamma(trials - count + 1) + count * log(chance) +
               (trials - count) * log1p(-chance));
}

/* The variance at which a lookup fails that often, which only the keyswitch key's noise is varied to find. */
static double fatal_variance(const tfhex_params *params, double failure_log2) {
    tfx_key_draw key = {1, 1, 0};
    for (int bit = 40; bit > -30; bit--) {
        const tfx_key_draw noisier = {1, 1, key.keyswitch_squares + ldexp(1, bit)};
        key = tfx_key_failure_log2(params, noisier, 0) <= failure_log2 ? noisier : key;
    }
    return tfx_key_lookup_variance(params, key, 0);
}

/*
 * The share of keys that fail more often than that. It sums over both counts of ones. The third figure is a sum of
 * thousands of squares, and so normal.
 */
static double share_missing(const tfhex_params *params, double weight, double failure_log2) {
    const unsigned group = rounded_together(params), groups = params->lwe_dimension / group;
    const double chance = 1 - exp2(-(double)group), bits = (double)large_dimension(params);
    const double rows = bits * params->keyswitch.levels, fatal = fatal_variance(params, failure_log2);
    const tfx_key_draw unusual = {1, 1, 1 + sqrt((params->lwe_noise.gaussian ? 2 : 0.8) / rows)};
    const double deviation =
        tfx_key_lookup_variance(params, unusual, 0) - tfx_key_lookup_variance(params, (tfx_key_draw){1, 1, 1}, 0);
    const int reach = (int)(3 * sqrt(bits)); /* six deviations */
    double share = 0;
    for (unsigned small = 0; small <= groups; small++) {
        const double likelihood = binomial(groups, chance, small);
        for (int excess = -reach; likelihood > 1e-10 && excess <= reach; excess++) {
            const tfx_key_draw key = {small / (groups * chance), 1 + 2 * excess / bits, 1};
            share += likelihood * binomial(bits, 0.5, bits / 2 + excess) *
                     erfc((fatal - tfx_key_lookup_variance(params, key, weight)) / deviation / sqrt(2)) / 2;
        }
    }
    return share;
}

static void many_keys_miss_the_limit_at_full_weight(void **state) {
    tfhex_params *classic = params_from("4bit"), *grouped = params_from("4bit-group4");
    const double shares[] = {share_missing(classic, 6, -128), share_missing(grouped, 6, -128)};
    print_message("4bit: %.1f%%, 4bit-group4: %.1f%%\n", 100 * shares[0], 100 * shares[1]);
    assert_near(shares[0], 0.03, 0.005);
    assert_near(shares[1], 0.41, 0.01);
    tfhex_params_free(classic);
    tfhex_params_free(grouped);
}

/* At most one key in 1,000 may pass the bound, and for it to be tight, at least one in 4,000. It frees the set. */
static void check_bound(tfhex_params *params) {
    const double weight = figure(params, "max_weight"), bound = figure(params, "assured_failure_log2");
    const double share = share_missing(params, weight, bound), assured = figure(params, "assured_weight");
    print_message("%s: weight %.0f is assured; at %.0f, one key in %.0f passes 2^%.2f\n", params->name, assured, weight,
                  1 / share, bound);
    assert_true(share <= 0.001 && share >= 0.00025);
    assert_true(assured == 0 || share_missing(params, assured, params->failure_log2) <= 0.001);
    assert_true(assured == weight || share_missing(params, assured + 1, params->failure_log2) >= 0.00025);
    tfhex_params_free(params);
}

static void the_bound_holds_for_999_keys_in_1000(void **state) {
    for (size_t i = 0; tfx_builtin_names[i]; i++)
        if (!strstr(tfx_builtin_names[i], "insecure"))
            check_bound(params_from(tfx_builtin_names[i]));
    static const uint32_t wanted[][2] = {{1, 2}, {2, 200}, {3, 20}, {4, 5}, {5, 5}};
    for (size_t i = 0; i < COUNT(wanted); i++) {
        tfhex_params *found = NULL;
        OK(tfhex_params_search(&found, wanted[i][0], wanted[i][1], -128));
        assert_true(share_missing(found, wanted[i][1], -128) <= 0.001);
        check_bound(found);
    }
}

/* Sets from TFHE-rs keep their published parameters. Any other built-in set must be assured what its integers need. */
static void built_in_sets_have_their_assured_weights(void **state) {
    static const struct {
        const char *name;
        double assured;
    } published[] = {{"2bit", 51}, {"2bit-group4", 21}, {"4bit", 5},        {"4bit-gaussian", 4},
                     {"8bit", 62}, {"4bit-group4", 5},  {"6bit-group4", 0}, {"6bit", 42}};
    for (size_t i = 0; tfx_builtin_names[i]; i++) {
        tfhex_params *params = params_from(tfx_builtin_names[i]);
        size_t row = 0;
        while (row < COUNT(published) && strcmp(published[row].name, params->name) != 0)
            row++;
        const double assured = figure(params, "assured_weight");
        if (row < COUNT(published))
            assert_int_equal(assured, published[row].assured);
        else
            assert_true(assured * (params->message_modulus - 1) >= (double)message_space(params) - 1);
        tfhex_params_free(params);
    }
}

/* The smaller the space, the more of the variance may be the input's, which differs most from key to key. */
static void no_accepted_lookup_is_far_over_the_limit(void **state) {
    for (size_t i = 0; tfx_builtin_names[i]; i++) {
        tfhex_params *params = params_from(tfx_builtin_names[i]);
        for (unsigned space = (unsigned)message_space(params); space >= 2 && !params->insecure; space /= 2) {
            params->message_modulus = space;
            params->carry_modulus = 1;
            const double spare = tfx_variance_limit(params, space) - tfx_lookup_variance(params, 0);
            assert_true(tfx_assured_failure_log2(params, sqrt(spare / tfx_bootstrap_variance(params))) <= -115);
        }
        tfhex_params_free(params);
    }
}

int guarantee_suite(void) {
    const struct CMUnitTest tests[] = {
        TEST(digits_have_no_mean_and_a_bounded_square), TEST(real_keys_fail_as_their_own_figures_say),
        TEST(many_keys_miss_the_limit_at_full_weight),  TEST(the_bound_holds_for_999_keys_in_1000),
        TEST(built_in_sets_have_their_assured_weights), TEST(no_accepted_lookup_is_far_over_the_limit),
    };
    return cmocka_run_group_tests_name("guarantee", tests, NULL, NULL);
}
