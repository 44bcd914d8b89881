/* Checks on types, and cutting values into digits. Secrets pass through the cutting, so it has no branch on them. */
#include "objects/type.h"

#include "base/memory.h"
#include "objects/bounds.h"

#include <inttypes.h>
#include <stdio.h>

unsigned tfx_digit_bits(const tfhex_params *params, tfhex_type type) {
    return type.encoding == TFHEX_WIRES ? 1 : floor_log2(params->message_modulus);
}

tfx_type_name tfx_name_type(tfhex_type type) {
    tfx_type_name name = {"untyped"};
    if (type.encoding == TFHEX_WIRES)
        (void)snprintf(name.text, sizeof name.text, "%" PRIu32 " wire%s", type.bits, type.bits == 1 ? "" : "s");
    else if (type.encoding != TFHEX_UNTYPED)
        (void)snprintf(name.text, sizeof name.text, "%c%" PRIu32, type.encoding == TFHEX_SIGNED ? 'i' : 'u', type.bits);
    return name;
}

tfhex_status tfhex_type_rows(size_t *rows, const tfhex_params *params, tfhex_type type) {
    REQUIRE_GIVEN(rows);
    REQUIRE_GIVEN(params);
    REQUIRE(type.encoding >= TFHEX_UNSIGNED && type.encoding <= TFHEX_WIRES, TFHEX_ERROR_ARGUMENT,
            "a type's encoding is TFHEX_UNSIGNED, TFHEX_SIGNED or TFHEX_WIRES, not %d", (int)type.encoding);
    REQUIRE(type.bits > 0 && type.bits <= TFHEX_TYPE_MAX_BITS, TFHEX_ERROR_ARGUMENT,
            "a type has 1 to %d bits, not %" PRIu32, TFHEX_TYPE_MAX_BITS, type.bits);
    const unsigned digit = tfx_digit_bits(params, type);
    REQUIRE(digit > 0 && type.bits % digit == 0, TFHEX_ERROR_ARGUMENT,
            "the digits of %s have %u bits, which do not make up %s; use a multiple of that, or another set",
            params->name, digit, tfx_name_type(type).text);
    *rows = type.bits / digit;
    return TFHEX_OK;
}

tfhex_status tfx_check_type(const tfhex_params *params, tfhex_type type, tfhex_kind kind, size_t rows) {
    if (type_equal(type, (tfhex_type){TFHEX_UNTYPED, 0}))
        return TFHEX_OK;
    size_t per_value = 0;
    TRY(tfhex_type_rows(&per_value, params, type));
    TRY(tfx_check_kind(kind, TFX_ANY_LWE | TFX_LISTS, "a row with a type"));
    REQUIRE(rows % per_value == 0, TFHEX_ERROR_ARGUMENT,
            "a value of %s takes %zu rows, and %zu is not a multiple of that", tfx_name_type(type).text, per_value,
            rows);
    return TFHEX_OK;
}

tfhex_status tfx_count_digits(size_t *rows, const tfhex_params *params, tfhex_type type, size_t count) {
    TRY(tfhex_type_rows(rows, params, type));
    REQUIRE(count % type_words(type) == 0, TFHEX_ERROR_ARGUMENT,
            "a value of %s takes %zu words, and %zu is not a multiple of that", tfx_name_type(type).text,
            type_words(type), count);
    *rows = size_product(*rows, count / type_words(type));
    return TFHEX_OK;
}

static uint64_t bit_of(const uint64_t *value, size_t bit) { return value[bit / 64] >> bit % 64 & 1; }

uint64_t tfx_stray_bits(tfhex_type type, const uint64_t *value) {
    const uint64_t fill = type.encoding == TFHEX_SIGNED ? 0 - bit_of(value, type.bits - 1) : 0;
    return type.bits % 64 ? (value[type.bits / 64] ^ fill) >> type.bits % 64 : 0;
}

bool tfx_split_values(uint64_t *digits, const tfhex_params *params, tfhex_type type, const uint64_t *words,
                      size_t count) {
    const unsigned width = tfx_digit_bits(params, type);
    uint64_t stray = 0;
    for (size_t first = 0; first < count; first += type_words(type)) {
        const uint64_t *value = words + first;
        for (size_t low = 0; low < type.bits; low += width, digits++) {
            *digits = 0;
            for (unsigned bit = 0; bit < width; bit++)
                *digits |= bit_of(value, low + bit) << bit;
        }
        stray |= tfx_stray_bits(type, value);
    }
    return stray == 0;
}
