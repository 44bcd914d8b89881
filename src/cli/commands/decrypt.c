/* tfhex decrypt. Nothing is printed until every value is known to be right. */
#include "cli/commands/commands.h"
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/files/load.h"
#include "cli/files/tfhe_rs.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ROWS_AT_ONCE = 1024 };

/* The words that a value decrypts to. Without a type, a row may hold a polynomial. */
static size_t words_of(const operand *from) {
    if (tfhex_ciphertext_kind(from->file.ciphertext) == TFHEX_GLWE)
        return tfhex_params_polynomial_size(tfhex_ciphertext_params(from->file.ciphertext));
    return value_words(from->shape.type);
}

/* A list is small, and its slices would begin at their bins, so it is taken whole. */
static uint64_t *decrypt_all(const tfhex_secret *secret, const operand *from) {
    const tfhex_kind kind = tfhex_ciphertext_kind(from->file.ciphertext);
    const size_t total = from->shape.count, words = words_of(from);
    const size_t most = kind == TFHEX_COMPACT || kind == TFHEX_PACKED ? total : 1 + ROWS_AT_ONCE / from->shape.rows;
    uint64_t *clear = allocate(total, words * sizeof *clear);
    size_t done = 0;
    do {
        const size_t count = least(most, total - done);
        tfhex_ciphertext *slice = slice_values(from, done, count);
        const tfhex_status status =
            (has_type(from->shape.type) ? tfhex_integer_decrypt
             : kind == TFHEX_GLWE       ? tfhex_glwe_decrypt
                                        : tfhex_lwe_decrypt)(clear + done * words, count * words, secret, slice);
        if (status != TFHEX_OK && done)
            fail("from value %zu on, %s", done + 1, tfhex_last_error());
        must(status);
        tfhex_ciphertext_free(slice);
        work_done(done += count, total);
    } while (done < total);
    return clear;
}

/* Makes the top wire a sign, which fills the rest of the value's last word as it does in a signed type. */
static tfhex_type take_as_signed(uint64_t *words, uint32_t bits) {
    if (words[(bits - 1) / 64] >> (bits - 1) % 64)
        words[(bits - 1) / 64] |= UINT64_MAX << (bits - 1) % 64;
    return (tfhex_type){TFHEX_SIGNED, bits};
}

/* Prints one instance's value. A single wire is a truth value, so --signed leaves it as 0 or 1. */
static void print_instance(const arguments *args, uint64_t *words, const operand *from) {
    const bool hexadecimal = args->given[HEX];
    tfhex_type type = from->shape.type;
    if (args->given[SIGNED_WIRES] && type.encoding == TFHEX_WIRES && type.bits > 1)
        type = take_as_signed(words, type.bits);
    if (has_type(type)) {
        print_value(words, type, hexadecimal);
        return;
    }
    for (size_t i = 0; i < words_of(from); i++) {
        const bool negative = words[i] >> 63;
        printf(hexadecimal ? "%s0x%" PRIx64 "\n" : "%s%" PRIu64 "\n", negative ? "-" : "",
               negative ? 0 - words[i] : words[i]);
    }
}

static void print_operands(const arguments *args, const tfhex_secret *secret, const operands *in) {
    uint64_t **clear = (uint64_t **)allocate(in->count, sizeof *clear);
    working_on("decrypting");
    for (size_t i = 0; i < in->count; i++)
        clear[i] = decrypt_all(secret, &in->items[i]);
    working_on(NULL);
    for (size_t instance = 0; instance < in->items->shape.count; instance++)
        for (size_t i = 0; i < in->count; i++)
            print_instance(args, clear[i] + instance * words_of(&in->items[i]), &in->items[i]);
    for (size_t i = 0; i < in->count; i++)
        free(clear[i]);
    free((void *)clear);
}

void run_decrypt(const arguments *args) {
    contents key = load(args, args->given[SECRET], TFHEX_OBJECT_SECRET);
    contents file = load_slices(args, args->operands[0], &key);
    if (IS_TFHE_RS(file)) {
        tfhe_rs_decrypt(&key, &file, args->given[HEX]);
        contents_free(&file);
    } else {
        operands in = {0};
        add_operands(&in, args->operands[0], file);
        print_operands(args, key.secret, &in);
        operands_free(&in);
    }
    contents_free(&key);
}
