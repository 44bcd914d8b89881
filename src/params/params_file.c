/* The text format of a parameter set: lines of `field = value`, described in docs/parameters.md. */
#include "base/text.h"
#include "params/noise.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum field_type {
    COUNT,
    POWER_OF_TWO,
    NAME,
    ALIAS,
    DISTRIBUTION,
    ROUNDING,
    KEY_BITS,
    YES_OR_NO,
    LOG2
} field_type;

typedef struct field {
    const char *name;
    size_t offset;
    field_type type;
    bool required;
    unsigned min, max;
} field;

#define AT(member) offsetof(tfhex_params, member)

static const field fields[] = {
    {"name", AT(name), NAME, false, 0, 0},
    {"alias", 0, ALIAS, false, 0, 0},
    {"lwe_dimension", AT(lwe_dimension), COUNT, true, 1, 16384},
    {"glwe_dimension", AT(glwe_dimension), COUNT, true, 1, 16},
    {"polynomial_size", AT(polynomial_size), POWER_OF_TWO, true, 64, 1U << TFX_MAX_SIZE_LOG},
    {"lwe_noise", AT(lwe_noise), DISTRIBUTION, true, 0, 0},
    {"glwe_noise", AT(glwe_noise), DISTRIBUTION, true, 0, 0},
    {"pbs_base_log", AT(bootstrap.base_log), COUNT, true, 1, 30},
    {"pbs_level", AT(bootstrap.levels), COUNT, true, 1, 64},
    {"ks_base_log", AT(keyswitch.base_log), COUNT, true, 1, 62},
    {"ks_level", AT(keyswitch.levels), COUNT, true, 1, 64},
    {"ks_key_bits", AT(keyswitch_rounded), KEY_BITS, false, 0, 0},
    {"message_modulus", AT(message_modulus), POWER_OF_TWO, true, 2, 65536},
    {"carry_modulus", AT(carry_modulus), POWER_OF_TWO, true, 1, 65536},
    {"grouping", AT(grouping), COUNT, false, 1, TFX_MAX_GROUPING},
    {"narrow_grouping", AT(narrow_grouping), COUNT, false, 2, TFX_MAX_GROUPING},
    {"modulus_switch", AT(rounding), ROUNDING, false, 0, 0},
    {"failure_log2", AT(failure_log2), LOG2, false, 0, 0},
    {"insecure", AT(insecure), YES_OR_NO, false, 0, 0},
};

enum { FIELD_COUNT = sizeof fields / sizeof *fields };

/* What an optional field is where a text leaves it out. Stored sets rely on these, so they can never change. */
static const tfhex_params defaults = {.name = "custom", .grouping = 1, .failure_log2 = -128};

static const field *find_field(const char *name) {
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (tfx_text_equal(name, fields[i].name))
            return &fields[i];
    return NULL;
}

const unsigned *tfx_params_count_field(const tfhex_params *params, const char *name) {
    const field *found = find_field(name);
    const bool whole = found && (found->type == COUNT || found->type == POWER_OF_TWO);
    return whole ? (const void *)((const char *)params + found->offset) : NULL;
}

static tfhex_status read_distribution(tfx_distribution *noise, char *value) {
    const char *family = tfx_text_cut(&value, " \t"), *width = value ? tfx_text_cut(&value, "") : "";
    noise->gaussian = tfx_text_equal(family, "gaussian");
    if (noise->gaussian && tfx_text_number(&noise->deviation, width) && noise->deviation >= 0 && noise->deviation < 1)
        return TFHEX_OK;
    REQUIRE(tfx_text_equal(family, "tuniform") && tfx_text_count(&noise->bound_log, width, 0, TFX_MAX_BOUND_LOG),
            TFHEX_ERROR_PARAMS,
            "\"tuniform B\" with B from 0 to %d, or \"gaussian S\" with the deviation S a fraction of the modulus",
            TFX_MAX_BOUND_LOG);
    noise->deviation = sqrt(tfx_tuniform_variance(noise->bound_log));
    return TFHEX_OK;
}

static const char *const rounding_names[] = {[TFX_ROUNDING_UNSET] = "",
                                             [TFX_ROUNDING_STANDARD] = "standard",
                                             [TFX_ROUNDING_CENTRED] = "centred",
                                             [TFX_ROUNDING_GROUPED] = "grouped"};

static tfhex_status read_rounding(tfx_rounding *rounding, const char *value) {
    const char *name = tfx_text_equal(value, "centered") ? "centred" : value;
    for (*rounding = 0; *name && *rounding < sizeof rounding_names / sizeof *rounding_names; ++*rounding)
        if (tfx_text_equal(name, rounding_names[*rounding]))
            return TFHEX_OK;
    return FAIL(TFHEX_ERROR_PARAMS, "centred, standard or grouped");
}

/* Parses and stores one field. On failure the message completes the sentence "the field must be ...". */
static tfhex_status read_value(tfhex_params *params, const field *which, char *value) {
    void *place = (char *)params + which->offset;
    switch (which->type) {
    case COUNT:
    case POWER_OF_TWO:
        REQUIRE(tfx_text_count(place, value, which->min, which->max) &&
                    (which->type == COUNT || is_power_of_two(*(unsigned *)place)),
                TFHEX_ERROR_PARAMS, "a %s from %u to %u, in plain digits",
                which->type == COUNT ? "whole number" : "power of two", which->min, which->max);
        break;
    case NAME:
        REQUIRE(*value && strlen(value) < TFX_NAME_SIZE, TFHEX_ERROR_PARAMS, "1 to %d bytes long", TFX_NAME_SIZE - 1);
        memcpy(place, value, strlen(value) + 1);
        break;
    case ALIAS:
        break;
    case DISTRIBUTION:
        return read_distribution(place, value);
    case ROUNDING:
        return read_rounding(place, value);
    case KEY_BITS:
        *(bool *)place = strcmp(value, "32") == 0;
        REQUIRE(*(bool *)place || strcmp(value, "64") == 0, TFHEX_ERROR_PARAMS, "32 or 64");
        break;
    case YES_OR_NO:
        *(bool *)place = tfx_text_equal(value, "yes") || tfx_text_equal(value, "true");
        REQUIRE(*(bool *)place || tfx_text_equal(value, "no") || tfx_text_equal(value, "false"), TFHEX_ERROR_PARAMS,
                "yes or no");
        break;
    case LOG2:
        REQUIRE(tfx_text_number(place, value) && *(double *)place <= -1 && *(double *)place >= -1000,
                TFHEX_ERROR_PARAMS, "a number from -1000 to -1");
        break;
    }
    return TFHEX_OK;
}

/* An unknown field gives TFHEX_ERROR_VERSION. */
static tfhex_status read_lines(tfhex_params *params, char *text, const char *wanted, bool *answers) {
    size_t set_on[FIELD_COUNT] = {0};
    for (size_t number = 1; text; number++) {
        char *line = tfx_text_cut(&text, "\n");
        char *rest = tfx_text_cut(&line, "#");
        if (!*rest)
            continue;
        const char *name = tfx_text_cut(&rest, "=");
        REQUIRE(rest, TFHEX_ERROR_PARAMS, "line %zu: \"%.40s\" is not `field = value`; a comment starts with #", number,
                name);
        const field *which = find_field(name);
        REQUIRE(which, TFHEX_ERROR_VERSION, "line %zu: there is no field \"%.40s\"; docs/parameters.md lists them",
                number, name);
        size_t *first = &set_on[which - fields];
        REQUIRE(!*first || which->type == ALIAS, TFHEX_ERROR_PARAMS, "line %zu: %s is already set on line %zu", number,
                which->name, *first);
        *first = number;
        char *value = tfx_text_cut(&rest, "");
        if (wanted && (which->type == NAME || which->type == ALIAS) && tfx_text_equal(value, wanted))
            *answers = true;
        if (read_value(params, which, value) != TFHEX_OK)
            return FAIL(TFHEX_ERROR_PARAMS, "line %zu: %s must be %s", number, which->name, tfhex_last_error());
    }
    for (size_t i = 0; i < FIELD_COUNT; i++)
        REQUIRE(set_on[i] || !fields[i].required, TFHEX_ERROR_PARAMS, "the set lacks a line `%s = ...`",
                fields[i].name);
    return TFHEX_OK;
}

static tfhex_status read_set(tfhex_params *params, const char *bytes, size_t length, const char *wanted,
                             bool *answers) {
    char *text = NULL;
    /* A byte that is no text becomes '?', as it has in the names of stored sets. */
    TRY(tfx_text_decode(&text, bytes, length, '?', TFHEX_ERROR_PARAMS));
    *params = defaults;
    const tfhex_status status = read_lines(params, text, wanted, answers);
    free(text);
    if (params->rounding == TFX_ROUNDING_UNSET)
        params->rounding =
            params->grouping == 1 || params->narrow_grouping ? TFX_ROUNDING_CENTRED : TFX_ROUNDING_GROUPED;
    return status == TFHEX_OK ? tfx_params_validate(params) : status;
}

tfhex_status tfx_params_read(tfhex_params *params, const char *bytes, size_t length, const char *wanted,
                             bool *answers) {
    const tfhex_status status = read_set(params, bytes, length, wanted, answers);
    return status == TFHEX_ERROR_VERSION ? TFHEX_ERROR_PARAMS : status;
}

tfhex_status tfx_params_restore(tfhex_params *params, const char *bytes, size_t length) {
    const tfhex_status status = read_set(params, bytes, length, NULL, NULL);
    REQUIRE(status != TFHEX_ERROR_VERSION, status, "the input's parameters are newer than tfhex %s (%s); upgrade tfhex",
            tfhex_version(), tfhex_last_error());
    REQUIRE(status != TFHEX_ERROR_PARAMS, status, "the input's parameters are refused: %s", tfhex_last_error());
    return status;
}

static void print_value(char value[TFX_NAME_SIZE], const tfhex_params *params, const field *which) {
    const void *place = (const char *)params + which->offset;
    const tfx_distribution *noise = which->type == DISTRIBUTION ? place : NULL;
    switch (which->type) {
    case COUNT:
    case POWER_OF_TWO:
        (void)snprintf(value, TFX_NAME_SIZE, "%u", *(const unsigned *)place);
        break;
    case NAME:
        (void)snprintf(value, TFX_NAME_SIZE, "%s", *params->stated_name ? params->stated_name : params->name);
        break;
    case ALIAS:
        break;
    case DISTRIBUTION:
        if (noise->gaussian)
            (void)snprintf(value, TFX_NAME_SIZE, "gaussian %.17g", noise->deviation);
        else
            (void)snprintf(value, TFX_NAME_SIZE, "tuniform %u", noise->bound_log);
        break;
    case ROUNDING:
        (void)snprintf(value, TFX_NAME_SIZE, "%s", rounding_names[params->rounding]);
        break;
    case KEY_BITS:
        (void)snprintf(value, TFX_NAME_SIZE, "%u", keyswitch_key_bits(params));
        break;
    case YES_OR_NO:
        (void)snprintf(value, TFX_NAME_SIZE, "%s", *(const bool *)place ? "yes" : "no");
        break;
    case LOG2:
        (void)snprintf(value, TFX_NAME_SIZE, "%.17g", *(const double *)place);
        break;
    }
}

tfhex_status tfx_params_print(char text[TFX_PARAMS_TEXT_SIZE], const tfhex_params *params) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    REQUIRE(plain, TFHEX_ERROR_MEMORY, "the host has no memory for a locale; free some");
    const locale_t callers = uselocale(plain);
    *text = '\0';
    for (const field *which = fields; which < fields + FIELD_COUNT; which++) {
        char value[TFX_NAME_SIZE] = "", usual[TFX_NAME_SIZE] = "";
        print_value(value, params, which);
        print_value(usual, &defaults, which);
        const size_t length = strlen(text);
        if (which->required || strcmp(value, usual) != 0)
            (void)snprintf(text + length, TFX_PARAMS_TEXT_SIZE - length, "%s = %s\n", which->name, value);
    }
    uselocale(callers);
    freelocale(plain);
    return TFHEX_OK;
}
