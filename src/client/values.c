/* Checks on a caller's clear values. No message says which value failed, because messages get logged. */
#include "client/values.h"

#include "client/declassify.h"
#include "client/random.h"
#include "objects/type.h"

#include <inttypes.h>

tfhex_status tfx_check_values(const uint64_t *values, size_t count, uint64_t max, uint64_t limit) {
    REQUIRE_ARRAY(values, count);
    REQUIRE(max < limit, TFHEX_ERROR_RANGE,
            "the maximum %" PRIu64 " is too large: values here end at %" PRIu64 "; lower it, or use a larger set", max,
            limit - 1);
    unsigned over = 0;
    for (size_t i = 0; i < count; i++)
        over |= values[i] > max;
    tfx_declassify(&over, sizeof over);
    REQUIRE(!over, TFHEX_ERROR_RANGE, "a value exceeds the stated maximum of %" PRIu64 "; state a larger one", max);
    return TFHEX_OK;
}

tfhex_status tfx_digits_new(tfx_digits *digits, const tfhex_params *params, tfhex_type type, const uint64_t *words,
                            size_t count) {
    *digits = (tfx_digits){0};
    REQUIRE_ARRAY(words, count);
    TRY(tfx_count_digits(&digits->count, params, type, count));
    TRY(ALLOCATE_GUARDED(digits->at, digits->count));
    digits->max = (UINT64_C(1) << tfx_digit_bits(params, type)) - 1;
    bool in_range = tfx_split_values(digits->at, params, type, words, count);
    tfx_declassify(&in_range, sizeof in_range);
    REQUIRE(in_range, TFHEX_ERROR_RANGE, "a value lies outside the range of %s; use a wider type%s",
            tfx_name_type(type).text, type.encoding == TFHEX_SIGNED ? ", or extend its sign" : "");
    return TFHEX_OK;
}
