/* The names of types: tfhex's own (u64, i32, bool) and those of TFHE-rs (FheUint64, FheInt32, FheBool). */
#include "cli/values/type.h"

#include "cli/console/report.h"
#include "cli/console/support.h"

#include <inttypes.h>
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
    if (name && asked.type.bits > TFHEX_INTEGER_MAX_BITS)
        misuse("--type %s: integers have at most %d bits; split the values, or for a circuit's wires give --bits", name,
               TFHEX_INTEGER_MAX_BITS);
    size_t rows = 0;
    if (name && tfhex_type_rows(&rows, params, asked.type) != TFHEX_OK)
        misuse("--type %s: %s", name, tfhex_last_error());
    return asked;
}
