/* The circuits that Bristol and EPFL publish, against what they are meant to compute. */
#include "circuits.h"

#include "circuit/circuit.h"

#include <openssl/evp.h>
#include <stdio.h>
#include <unistd.h>

typedef struct instance {
    bits in, out;
    size_t index;
    const char *path;
} instance;

static uint64_t word(instance x, size_t number) { return field(x.in, x.index, 64 * number, 64); }

static void add(instance x) { set_field(x.out, x.index, 0, 64, word(x, 0) + word(x, 1)); }

static void multiply(instance x) { set_field(x.out, x.index, 0, 64, word(x, 0) * word(x, 1)); }

static void negate(instance x) { set_field(x.out, x.index, 0, 64, 0 - word(x, 0)); }

static void is_zero(instance x) {
    if (x.index % 2)
        set_field(x.in, x.index, 0, 64, x.index == 1 ? 0 : UINT64_C(1) << random_below(64));
    set_field(x.out, x.index, 0, 1, word(x, 0) == 0);
}

static void doubles_equal(instance x) {
    if (x.index % 2)
        set_field(x.in, x.index, 64, 64, word(x, 0));
    const union {
        uint64_t words[2];
        double values[2];
    } both = {{word(x, 0), word(x, 1)}};
    set_field(x.out, x.index, 0, 1, both.values[0] == both.values[1]);
}

static void add_128(instance x) {
    if (x.index == 1) /* a carry all the way */
        set_field(x.in, x.index, 128, 64, 0 - word(x, 0)), set_field(x.in, x.index, 192, 64, ~word(x, 1));
    for (size_t bit = 0, carry = 0; bit <= 128; bit++, carry /= 2) {
        carry += bit < 128 ? field(x.in, x.index, bit, 1) + field(x.in, x.index, 128 + bit, 1) : 0;
        set_field(x.out, x.index, bit, 1, carry);
    }
}

/* A byte string is one big-endian number. */
static void set_bytes(bits to, size_t index, size_t first, const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        set_field(to, index, first + 8 * (count - 1 - i), 8, bytes[i]);
}

/* The first instance is FIPS-197's appendix C.1. */
static void aes(instance x) {
    uint8_t key[16], block[16], cipher[32];
    for (unsigned i = 0; i < 16; i++)
        key[i] = (uint8_t)(x.index ? random_word() : i), block[i] = (uint8_t)(x.index ? random_word() : 0x11 * i);
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
    assert_true(EVP_EncryptInit(context, EVP_aes_128_ecb(), key, NULL) &&
                EVP_EncryptUpdate(context, cipher, &(int){0}, block, sizeof block));
    EVP_CIPHER_CTX_free(context);
    if (x.index == 0)
        assert_memory_equal(cipher, "\x69\xc4\xe0\xd8\x6a\x7b\x04\x30\xd8\xcd\xb7\x80\x70\xb4\xc5\x5a", 16);
    set_bytes(x.in, x.index, 0, key, 16);
    set_bytes(x.in, x.index, 128, block, 16);
    set_bytes(x.out, x.index, 0, cipher, 16);
}

/* The first message is "abc", and the others are the longest that fit one block. */
static void sha256(instance x) {
    static const uint32_t start[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                      0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    uint8_t block[64] = "abc", digest[32];
    const size_t length = x.index ? 55 : 3;
    for (size_t i = 0; x.index && i < length; i++)
        block[i] = (uint8_t)random_word();
    assert_true(EVP_Digest(block, length, digest, NULL, EVP_sha256(), NULL));
    block[length] = 0x80;
    set_bytes(x.in, x.index, 0, block, 64);
    set_field(x.in, x.index, 0, 64, 8 * length);
    for (size_t i = 0; i < 8; i++)
        set_field(x.in, x.index, 512 + 32 * (7 - i), 32, start[i]);
    set_bytes(x.out, x.index, 0, digest, 32);
}

/* ---- BLIF whose function has no short description, by the plainest of interpreters. Its gates are in order. ---- */

typedef struct net {
    const char *name;
    bool value;
} net;

static bool *net_named(net *nets, const char *name) {
    while (nets->name && strcmp(nets->name, name) != 0)
        nets++;
    nets->name = name;
    return &nets->value;
}

static char *contents(const char *path, size_t most) {
    char *text = scratch(most + 1, 1);
    FILE *file = fopen(path, "re");
    if (!file) {
        fail_msg("cannot open %s", path);
        abort();
    }
    assert_in_range(fread(text, 1, most, file), 1, most - 1);
    assert_int_equal(fclose(file), 0);
    return text;
}

static void interpret(instance x) {
    enum { MOST = 1 << 13 };
    char **words = (char **)scratch(MOST, sizeof *words), **at = words, **outputs = words, *rest = NULL;
    for (char *text = contents(x.path, MOST); (text = strtok_r(text, " \n\\", &rest)); text = NULL)
        *at++ = text;
    net *nets = scratch(MOST, sizeof *nets);
    for (at = words; strcmp(*at, ".end") != 0; at++) {
        outputs = strcmp(*at, ".outputs") == 0 ? at + 1 : outputs;
        for (size_t i = 0; strcmp(*at, ".inputs") == 0 && i < x.in.each; i++)
            *net_named(nets, at[1 + i]) = field(x.in, x.index, i, 1);
        if (strcmp(*at, ".names") != 0)
            continue;
        size_t count = 0;
        while (!strchr("01-.", *at[2 + count]))
            count++;
        bool matched = false, listed = true;
        for (char **row = at + 2 + count; **row != '.'; row += 1 + (count > 0)) {
            bool matches = true;
            for (size_t i = 0; i < count; i++)
                matches &= row[0][i] != '1' - *net_named(nets, at[1 + i]);
            matched |= matches;
            listed = *row[count > 0] == '1';
        }
        *net_named(nets, at[1 + count]) = matched == listed;
    }
    for (size_t i = 0; i < x.out.each; i++)
        set_field(x.out, x.index, i, 1, *net_named(nets, outputs[i]));
}

static const struct known {
    const char *name;
    size_t output_bits;
    void (*reference)(instance); /* it may change the inputs first */
} known[] = {
    {"bristol/zero_equal.txt", 1, is_zero},
    {"bristol/neg64.txt", 64, negate},
    {"bristol/adder64.txt", 64, add},
    {"bristol/FP-eq.txt", 64, doubles_equal},
    {"bristol/mult64.txt", 64, multiply},
    {"bristol/aes_128.txt", 128, aes},
    {"bristol/sha256.txt", 256, sha256},
    {"blif/ctrl.blif", 26, interpret},
    {"blif/ctrl_size_2023.blif", 26, interpret},
    {"blif/int2float.blif", 7, interpret},
    {"blif/adder.blif", 129, add_128},
    {"blif/adder_depth_2023.blif", 129, add_128},
};

static char *path_of(const char *name) {
    const char *chosen = getenv("TFHEX_TEST_CIRCUITS");
    char *path = scratch(4096, 1);
    (void)snprintf(path, 4096, "%s/%s", chosen ? chosen : DEFAULT_CIRCUITS, name);
    if (access(path, R_OK) != 0) {
        print_message("%s is absent; name the circuits' folder in TFHEX_TEST_CIRCUITS\n", path);
        skip();
    }
    return path;
}

static tfhex_circuit *loaded(const char *name) {
    tfhex_circuit *circuit = NULL;
    OK(tfhex_circuit_load(&circuit, path_of(name)));
    return keep_circuit(circuit);
}

static const tfhex_program *check(const struct known *own, const tfhex_circuit *circuit, size_t instances,
                                  double level_cost) {
    instance x = {some_inputs(circuit, instances), zero_bits(own->output_bits, instances), 0, path_of(own->name)};
    for (; x.index < instances; x.index++)
        own->reference(x);
    expect_clear(circuit, x.in, x.out);
    const tfhex_program *program = compiled(circuit, level_cost);
    expect_encrypted(circuit, program, x.in, x.out);
    return program;
}

void check_public_circuits(size_t most_wires, size_t instances, double level_cost) {
    for (const struct known *own = known; own < known + COUNT(known); own++, end_circuits(NULL)) {
        const tfhex_circuit *circuit = loaded(own->name);
        if (circuit->cells.count > most_wires)
            continue;
        print_message("%s\n", own->name);
        check(own, circuit, instances, level_cost);
    }
}

void public_circuits_are_right(void **state) {
    us = oracle_miniature("2bit", "");
    check_public_circuits(at_full_size() ? SIZE_MAX : 40000, 8, FEW);
}

/* It checks both programs of each circuit, and prints the rows that docs/circuits.md should have. */
void the_manual_has_the_circuits(void **state) {
    us = oracle_new("4bit-group4", "");
    size_t missing = 0;
    for (const struct known *own = known; own < known + COUNT(known); own++, end_circuits(NULL)) {
        const tfhex_circuit *circuit = loaded(own->name);
        const size_t instances = circuit->cells.count > 10000 ? 2 : 8;
        const tfhex_program *few = check(own, circuit, instances, FEW), *many = check(own, circuit, instances, MANY);
        char line[100];
        (void)snprintf(line, sizeof line, "| `%s` | %zu | %zu | %zu | %zu |\n", strchr(own->name, '/') + 1,
                       tfhex_program_bootstraps(few), tfhex_program_depth(few), tfhex_program_bootstraps(many),
                       tfhex_program_depth(many));
        print_message("%s", line);
        missing += !strstr(contents(CIRCUITS_MANUAL, 1 << 16), line);
    }
    assert_int_equal(missing, 0);
}
