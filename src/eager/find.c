/*
 * tfhex_integer_find. One comparison of the whole vector gives a flag for each value. The flags are then searched a
 * chunk at a time, so that planning does not grow with the vector. Between chunks, the place is kept in the narrowest
 * type that holds it.
 */
#include "eager/call.h"
#include "eager/task.h"
#include "integer/recipes.h"
#include "integer/types.h"

enum { CHUNK_FLAGS = 1 << 14 };

/* The flags, and what the search knows so far. */
enum { FLAGS, PLACE, FOUND, BATCHES };

static tfhex_status search(tfhex_stream *stream, tfhex_batch **own, const tfx_output *results) {
    const tfhex_type type = results[0].type;
    const size_t all = own[FLAGS]->rows, bits = floor_log2(all) + 1;
    REQUIRE(!all || bits + (type.encoding == TFHEX_SIGNED) <= type.bits, TFHEX_ERROR_RANGE,
            "%s cannot count %zu values; give the place a wider type", tfx_name_type(type).text, all);
    const unsigned digit_bits = tfx_digit_bits(tfhex_context_params(stream->context), type);
    const size_t digits = divide_up(bits, digit_bits);
    const tfhex_type narrow = {type.encoding, (uint32_t)digits * digit_bits};
    const tfx_output so_far[] = {{own[PLACE], narrow}, {own[FOUND], TFX_TRUTH}};
    TRY(tfhex_integer_trivial(stream, own[PLACE], narrow, (uint64_t[2]){0}, type_words(narrow)));
    TRY(tfhex_integer_trivial(stream, own[FOUND], TFX_TRUTH, &(uint64_t){0}, 1));
    size_t first = 0;
    do {
        const size_t rows = smaller(CHUNK_FLAGS, all - first), after = all - first - rows;
        const tfx_input operands[] = {{own[FLAGS], rows, "in", first, after},
                                      {own[PLACE], digits, .name = "place"},
                                      {own[FOUND], 1, .name = "found"}};
        TRY(tfx_eager_run(stream,
                          (tfx_eager_call){TFX_NODE_RECIPE, 0, after ? tfx_recipe_search : tfx_recipe_end_search, true,
                                           operands, after ? so_far : results, BATCHES, 2}));
        first += rows;
    } while (first < all);
    return TFHEX_OK;
}

tfhex_status tfhex_integer_find(tfhex_stream *stream, tfhex_batch *place, tfhex_batch *found, const tfhex_batch *in,
                                const tfhex_batch *value, tfhex_type type) {
    REQUIRE_GIVEN(stream);
    REQUIRE_GIVEN(place);
    REQUIRE_GIVEN(found);
    TRY(tfx_check_operand(in, "in"));
    TRY(tfx_check_operand(value, "value"));
    TRY(tfhex_type_rows(&(size_t){0}, tfhex_context_params(stream->context), type));
    TRY(tfx_check_integer(type, "type"));
    size_t each = 0;
    TRY(tfhex_type_rows(&each, tfhex_context_params(stream->context), value->type));
    REQUIRE(value->rows == each, TFHEX_ERROR_ARGUMENT,
            "`value` has %zu values, but a search takes one; search for each by itself", value->rows / each);
    tfhex_batch *own[BATCHES] = {NULL};
    tfhex_status status = TFHEX_OK;
    for (size_t i = 0; status == TFHEX_OK && i < BATCHES; i++)
        status = tfhex_batch_new(stream, &own[i], TFHEX_LWE, 0);
    if (status == TFHEX_OK)
        status = tfhex_integer_apply(stream, own[FLAGS], TFHEX_EQUAL, in, value);
    if (status == TFHEX_OK)
        status = search(stream, own, (tfx_output[]){{place, type}, {found, TFX_TRUTH}});
    for (size_t i = 0; i < BATCHES; i++)
        tfhex_batch_free(own[i]);
    return status;
}
