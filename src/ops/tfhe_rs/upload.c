/*
 * Uploads a ciphertext or list from TFHE-rs as one LWE row for each digit.
 *
 * A row of a packed list holds low + message_modulus * high. So each digit gets a copy of its row, and a lookup takes
 * the digit out. The rows of any list pass through that lookup, which also leaves them under the large key with a
 * lookup's noise. This library is apart from the main one, so it calls only the public API.
 */
#include "base/memory.h"
#include "format/tfhe_rs/label.h"
#include "runtime/stream.h"

#include <stdlib.h>

/* A table's index has these flags: it takes a row's high digit, and it tests that for nonzero, as for an FheBool. */
enum { HIGH = 1, BOOLEAN = 2, TABLES = 4 };

/* What unpack allocates, for its caller to free. */
typedef struct unpacking {
    tfhex_table *tables[TABLES];
    uint64_t *entries;
    tfhex_term *terms;
    const tfhex_table **chosen;
} unpacking;

/* Replaces the batch's rows with a row for each of the label's `digits`. */
static tfhex_status unpack(unpacking *work, tfhex_stream *stream, tfhex_batch *batch, const tfhex_params *params,
                           const tfhex_tfhe_rs_label *label, size_t digits) {
    const uint64_t space = tfhex_params_space(params), base = params->message_modulus;
    TRY(ALLOCATE(work->entries, space));
    TRY(ALLOCATE(work->terms, digits));
    TRY(ALLOCATE(work->chosen, digits));
    for (unsigned kind = 0; kind < TABLES; kind++) {
        for (uint64_t x = 0; x < space; x++) {
            const uint64_t digit = (kind & HIGH ? x / base : x) % base;
            work->entries[x] = kind & BOOLEAN ? digit != 0 : digit;
        }
        TRY(tfhex_table_new(&work->tables[kind], stream->context, work->entries, space));
    }
    for (const tfhex_tfhe_rs_value *value = label->values; value < label->values + label->count; value++)
        for (size_t digit = value->first; digit < value->first + value->rows; digit++) {
            work->terms[digit] = (tfhex_term){digit, 1, batch, digit / label->digits_a_row};
            work->chosen[digit] =
                work->tables[digit % label->digits_a_row * HIGH + (value->type == TFHEX_TFHE_RS_BOOL ? BOOLEAN : 0)];
        }
    TRY(tfhex_linear(stream, batch, digits, work->terms, digits));
    TRY(tfhex_lookup_each(stream, batch, batch, work->chosen, digits));
    return tfhex_batch_set_type(batch, tfx_rs_common_type(label));
}

tfhex_status tfhex_tfhe_rs_upload(tfhex_stream *stream, tfhex_batch **batch, const tfhex_ciphertext *ciphertext,
                                  const tfhex_tfhe_rs_label *label) {
    CLEAR_OUTPUT(batch);
    REQUIRE_GIVEN(ciphertext);
    REQUIRE_GIVEN(label);
    const tfhex_tfhe_rs_value last = label->count ? label->values[label->count - 1] : (tfhex_tfhe_rs_value){0};
    const size_t digits = last.first + last.rows;
    const bool list = label->digits_a_row != 0;
    REQUIRE(ciphertext->kind == (list ? TFHEX_COMPACT : TFHEX_LWE) &&
                ciphertext->rows == (list ? divide_up(digits, label->digits_a_row) : digits),
            TFHEX_ERROR_ARGUMENT, "`label` is not this ciphertext's; give the one that was read with it");
    TRY(tfhex_batch_upload(stream, batch, ciphertext));
    if (!list)
        return TFHEX_OK;

    unpacking work = {0};
    const tfhex_status status = unpack(&work, stream, *batch, &ciphertext->owner.params, label, digits);
    for (unsigned kind = 0; kind < TABLES; kind++)
        tfhex_table_free(work.tables[kind]);
    free(work.entries);
    free(work.terms);
    free((void *)work.chosen);
    if (status != TFHEX_OK) {
        tfhex_batch_free(*batch);
        *batch = NULL;
    }
    return status;
}
