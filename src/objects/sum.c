/* Adding ciphertexts on the host, which is the one operation that needs neither a key nor a device. */
#include "objects/objects.h"
#include "objects/type.h"

static bool is_zero(tfhex_bounds bounds) { return bounds.min == 0 && bounds.max == 0; }

tfhex_status tfhex_ciphertext_add(tfhex_ciphertext **sum, const tfhex_ciphertext *a, const tfhex_ciphertext *b) {
    CLEAR_OUTPUT(sum);
    REQUIRE_GIVEN(a);
    REQUIRE_GIVEN(b);
    TRY(tfx_check_owner(&a->owner, "the first ciphertext", &b->owner, "the second"));
    TRY(tfx_check_kind(a->kind, TFX_ADDITIVE | TFX_GGSW, "a"));
    TRY(tfx_check_kind(b->kind, 1U << a->kind, "b"));
    REQUIRE(a->rows == b->rows, TFHEX_ERROR_ARGUMENT, "ciphertexts of %zu and %zu rows do not add; give equal numbers",
            a->rows, b->rows);
    for (size_t row = 0; row < a->rows; row++)
        if (!is_zero(a->bounds[row]) && !is_zero(b->bounds[row])) /* zero is the same word in every space */
            TRY(tfx_check_same_space(a->bounds[row], b->bounds[row], row));

    tfhex_ciphertext *made = NULL;
    TRY(tfx_ciphertext_new(&made, &a->owner, a->kind, a->rows));
    if (type_equal(a->type, b->type) && a->type.encoding != TFHEX_WIRES)
        made->type = a->type;
    for (size_t row = 0; row < a->rows; row++) {
        made->bounds[row] = a->bounds[row];
        if (is_zero(a->bounds[row]))
            made->bounds[row].space = b->bounds[row].space;
        tfx_bounds_add(&made->bounds[row], b->bounds[row]);
    }
    const size_t words = a->rows * tfhex_params_row_words(&a->owner.params, a->kind);
    for (size_t i = 0; i < words; i++)
        made->words[i] = a->words[i] + b->words[i];
    *sum = made;
    return TFHEX_OK;
}
