/* Types, by the names that people give them, and their values as text. */
#include "cli.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const stems[2][4] = {
    {[TFHEX_UNSIGNED] = "u", [TFHEX_SIGNED] = "i", [TFHEX_WIRES] = "bool"},
    {[TFHEX_UNSIGNED] = "FheUint", [TFHEX_SIGNED] = "FheInt", [TFHEX_WIRES] = "FheBool"}};

size_t value_rows(const tfhex_params *params, tfhex_type type) {
    size_t rows = 1;
    if (has_type(type))
        must(tfhex_type_rows(&rows, params, type));
    return rows;
}

type_name name_type(tfhex_type type, bool for_tfhe_rs) {
    type_name name = {"untyped values"};
    if (type.encoding == TFHEX_WIRES && type.bits > 1)
        (void)snprintf(name.text, sizeof name.text, "%" PRIu32 " wires", type.bits);
    else if (has_type(type))
        (void)snprintf(name.text, sizeof name.text, "%s%s%.0" PRIu32, for_tfhe_rs ? "an " : "",
                       stems[for_tfhe_rs][type.encoding], type.encoding == TFHEX_WIRES ? 0 : type.bits);
    return name;
}

void require_type(tfhex_type type, const char *path) {
    if (!has_type(type))
        fail("%s: its values have no type; encrypt them with --type T or --bits B", path);
}

static uint32_t read_bits(const char *text) {
    uint64_t bits = 0;
    return read_number(&bits, text, strlen(text)) || bits > TFHEX_TYPE_MAX_BITS ? 0 : (uint32_t)bits;
}

static asked_type type_named(const char *name) {
    for (unsigned theirs = 0; theirs < COUNT(stems); theirs++)
        for (tfhex_encoding encoding = TFHEX_UNSIGNED; encoding <= TFHEX_WIRES; encoding++) {
            const size_t length = strlen(stems[theirs][encoding]);
            if (strncmp(name, stems[theirs][encoding], length) != 0)
                continue;
            const char *rest = name + length;
            const uint32_t bits = encoding == TFHEX_WIRES            ? !*rest
                                  : rest[strspn(rest, "0123456789")] ? 0
                                                                     : read_bits(rest);
            if (bits)
                return (asked_type){{encoding, bits}, theirs};
        }
    misuse("--type takes bool, or u or i and a width, such as u64 or i32; or for a file of TFHE-rs, FheBool, FheUint64 "
           "or the like; not \"%s\"",
           name);
}

asked_type read_type(const arguments *args, const tfhex_params *params) {
    const char *name = args->given[TYPE], *bits = args->given[BITS];
    if (name && bits)
        misuse("--type and --bits each give a type; keep one");
    if (bits && !read_bits(bits))
        misuse("--bits takes a whole number from 1 to %d, not \"%s\"", TFHEX_TYPE_MAX_BITS, bits);
    const asked_type asked =
        name ? type_named(name) : (asked_type){{bits ? TFHEX_WIRES : TFHEX_UNTYPED, bits ? read_bits(bits) : 0}, false};
    size_t rows = 0;
    if (name && tfhex_type_rows(&rows, params, asked.type) != TFHEX_OK)
        misuse("--type %s: %s", name, tfhex_last_error());
    return asked;
}

/* Divides by 10^19, and returns the remainder. */
static uint64_t divide(uint64_t *words, size_t count) {
    const uint64_t divisor = UINT64_C(10000000000000000000);
    double_word rest = 0;
    while (count--) {
        rest = rest << 64 | words[count];
        words[count] = (uint64_t)(rest / divisor);
        rest %= divisor;
    }
    return (uint64_t)rest;
}

static size_t significant(const uint64_t *words, size_t count) {
    while (count > 1 && !words[count - 1])
        count--;
    return count;
}

static void print_decimal(uint64_t *words, size_t count) {
    uint64_t *groups = allocate(2 * count, sizeof *groups);
    size_t filled = 0;
    do {
        groups[filled++] = divide(words, count);
        count = significant(words, count);
    } while (count > 1 || *words);
    for (size_t i = filled; i-- > 0;)
        printf("%0*" PRIu64, i + 1 == filled ? 1 : 19, groups[i]);
    free(groups);
}

void print_value(uint64_t *words, tfhex_type type, bool hexadecimal) {
    const size_t count = value_words(type);
    if (type.encoding == TFHEX_SIGNED && words[count - 1] >> 63) {
        negate(words, count);
        putchar('-');
    }
    if (hexadecimal) {
        printf("0x%0*" PRIx64, (int)((type.bits - 1) % 64 / 4 + 1), words[count - 1]);
        for (size_t i = count - 1; i-- > 0;)
            printf("%016" PRIx64, words[i]);
    } else {
        print_decimal(words, count);
    }
    putchar('\n');
}
