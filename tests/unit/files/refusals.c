/* Cut, damaged, foreign and newer files, and files with good checksums that lie. */
#include "files.h"

#include <math.h>

static const struct {
    tfhex_object type;
    const char *name;
} samples[] = {{TFHEX_OBJECT_SECRET, "classic.secret"},    {TFHEX_OBJECT_EVALKEY, "classic.eval"},
               {TFHEX_OBJECT_PUBLICKEY, "classic.public"}, {TFHEX_OBJECT_CIPHERTEXT, "fresh.rows"},
               {TFHEX_OBJECT_CIPHERTEXT, "computed.rows"}, {TFHEX_OBJECT_CIPHERTEXT, "packed.rows"},
               {TFHEX_OBJECT_CIPHERTEXT, "signed.rows"},   {TFHEX_OBJECT_GRAPH, "every.graph"}};

static tfhex_status read_rows(blob input) { return try_reading(TFHEX_OBJECT_CIPHERTEXT, input, UINT64_MAX); }

static void every_cut_and_every_changed_byte_is_named(void **state) {
    for (size_t i = 0; i < COUNT(samples); i++) {
        const blob file = frozen(samples[i].name);
        for (size_t at = 0; at < file.size; at++) {
            REFUSED(TRUNCATED, "cut short", try_reading(samples[i].type, (blob){file.bytes, at}, UINT64_MAX));
            file.bytes[at] ^= (uint8_t)(1 << at % 8);
            REFUSED(DAMAGED, "damaged", try_reading(samples[i].type, file, UINT64_MAX));
            file.bytes[at] ^= (uint8_t)(1 << at % 8);
        }
    }
}

static void foreign_files_are_named(void **state) {
    REFUSED(FOREIGN, "foreign", read_rows((blob){(uint8_t *)"1\n", 2}));
    REFUSED(FOREIGN, "foreign", read_rows((blob){(uint8_t *)"\x89PNG\r\n\x1a\n and a picture, of some length", 40}));
    REFUSED(FOREIGN, "foreign", read_rows((blob){scratch(100, 1), 100}));
    REFUSED(FOREIGN, "holds a secret key, not a ciphertext", read_rows(frozen("classic.secret")));
    static uint8_t theirs[] =
        "\3\0\0\0\0\0\0\0000.5\0\0\0\0\3\0\0\0\0\0\0\0000.1\x17\0\0\0\0\0\0\0high_level_api::FheUint";
    REFUSED(FOREIGN, "TFHE-rs's format", read_rows((blob){theirs, sizeof theirs}));
}

/* ---- Forgery, by the words of docs/format.md and not by the library's code ---- */

uint8_t *find_part(blob file, const char *tag) {
    uint8_t *part = file.bytes + HEADING;
    while (strncmp((const char *)part, tag, TAG) != 0)
        part += HEADING + part_size(part) + SUM;
    return part;
}

blob with_part(blob file, const char *place, const char *tag, const void *bytes, uint64_t size) {
    const uint8_t *old = find_part(file, place),
                  *after = old + (strcmp(place, tag) != 0 ? 0 : HEADING + part_size(old) + SUM);
    const size_t head = (size_t)(old - file.bytes), tail = (size_t)(file.bytes + file.size - after);
    const blob forged = {scratch(file.size + HEADING + size + SUM, 1), head + HEADING + size + SUM + tail};
    memcpy(forged.bytes, file.bytes, head);
    memcpy(forged.bytes + head, tag, strnlen(tag, TAG));
    memcpy(forged.bytes + head + TAG, &size, sizeof size);
    memcpy(forged.bytes + head + HEADING, bytes, size);
    memcpy(forged.bytes + forged.size - tail, after, tail);
    return sealed(forged);
}

static blob with_text(const char *name, const char *old, const char *new) {
    const blob file = frozen(name);
    const uint8_t *part = find_part(file, "params");
    char *text = memcpy(scratch(2000, 1), part + HEADING, part_size(part)), *at = strstr(text, old);
    memmove(at + strlen(new), at + strlen(old), strlen(at + strlen(old)) + 1);
    for (; *new; new++)
        *at++ = *new;
    return with_part(file, "params", "params", text, strlen(text));
}

static blob with_rows(uint64_t kind, uint64_t count) {
    return with_part(frozen("fresh.rows"), "rows", "rows", (uint64_t[]){kind, count}, 16);
}

static void checksums_are_as_documented(void **state) {
    tfhex_ciphertext *large = download(encrypt(TFHEX_LWE, random_values(200, 2), 200, 1));
    expect_same(sealed(bytes_of(CIPHERTEXT(large))), bytes_of(CIPHERTEXT(large)));
}

static void nothing_newer_is_ignored(void **state) {
    const blob later = frozen("fresh.rows"), other = frozen("fresh.rows");
    later.bytes[8] = 2;
    REFUSED(VERSION, "format 2, newer", read_rows(sealed(later)));
    other.bytes[12] = 77;
    REFUSED(VERSION, "kind of object that is newer", read_rows(sealed(other)));
    REFUSED(VERSION, "kind 99", read_rows(with_rows(99, 4)));
    REFUSED(VERSION, "newer", read_rows(with_rows(UINT64_C(1) << 32, 4)));
    REFUSED(VERSION, "\"twist\"", read_rows(with_text("fresh.rows", "pbs_level", "twist = 3\npbs_level")));
    REFUSED(VERSION, "\"extra\" that is newer", read_rows(with_part(frozen("fresh.rows"), "seed", "extra", "", 0)));
    for (size_t i = 0; i < COUNT(samples); i++)
        REFUSED(VERSION, "\"extra\" that is newer",
                try_reading(samples[i].type, with_part(frozen(samples[i].name), "end", "extra", "abc", 3), UINT64_MAX));
}

static void stored_parameters_pass_a_callers_checks(void **state) {
    OK(read_rows(with_text("fresh.rows", "insecure = yes", "insecure = true")));
    REFUSED(PARAMS, "128-bit security", read_rows(with_text("fresh.rows", "insecure = yes", "")));
    REFUSED(PARAMS, "power of two", read_rows(with_text("fresh.rows", "size = 64", "size = 65")));
    REFUSED(PARAMS, "would fail", read_rows(with_text("fresh.rows", "carry_modulus = 2", "carry_modulus = 16")));

    /* Wider rows under the same key id must not reach the key's arrays. */
    const any secret = object_of(TFHEX_OBJECT_SECRET, frozen("classic.secret"));
    const any wider = object_of(TFHEX_OBJECT_CIPHERTEXT, with_text("fresh.rows", "size = 64", "size = 128"));
    REFUSED(KEY, "dimensions", tfhex_lwe_decrypt((uint64_t[4]){0}, 4, secret.secret, wider.ciphertext));
    any_free(wider);
    any_free(secret);
    const blob renamed = with_part(frozen("classic.secret"), "key id", "key id", "sixteen bytes id", 16);
    REFUSED(DAMAGED, "key id", try_reading(TFHEX_OBJECT_SECRET, renamed, UINT64_MAX));
}

/* Each run is a count, a least and a greatest value, a space and a number of entries, then the noise. */
static tfhex_status read_run(const char *numbers, size_t size, double noise) {
    uint8_t run[32];
    memcpy(run, numbers, size);
    memcpy(run + size, &noise, sizeof noise);
    return read_rows(with_part(frozen("fresh.rows"), "bounds", "bounds", run, size + sizeof noise));
}

static void stored_bounds_pass_a_callers_checks(void **state) {
    OK(read_run("\4\0\2\4\0", 5, 0));
    REFUSED(DAMAGED, "is empty", read_run("\4\4\2\4\0", 5, 0));
    REFUSED(DAMAGED, "message space", read_run("\4\0\2\0\0", 5, 0));
    REFUSED(DAMAGED, "entries", read_run("\4\0\2\4\4", 5, 0));
    REFUSED(DAMAGED, "noise", read_run("\4\0\2\4\0", 5, NAN));
    REFUSED(DAMAGED, "noise", read_run("\4\0\2\4\0", 5, -1));
    REFUSED(DAMAGED, "4 rows", read_run("\3\0\2\4\0", 5, 0));
    REFUSED(DAMAGED, "4 rows", read_run("\5\0\2\4\0", 5, 0));
    REFUSED(DAMAGED, "4 rows", read_run("\4\0\2\4", 4, 0));
    REFUSED(DAMAGED, "4 rows", read_run("\4\0\2\4\0\0", 6, 0));
    REFUSED(DAMAGED, "4 rows", read_run("\x84\x80\x80\x80\x80\x80\x80\x80\x80\2\0\2\4\0", 14, 0));
}

#define FIGURES(object, name, tag, ...)                                                                                \
    try_reading(TFHEX_OBJECT_##object, with_part(frozen(name), tag, tag, (uint32_t[4]){__VA_ARGS__}, 16), UINT64_MAX)

static void stored_lists_and_their_keys_are_checked(void **state) {
    OK(FIGURES(CIPHERTEXT, "compact.rows", "list", 1, 64, 64, 0));
    REFUSED(DAMAGED, "no compact list", FIGURES(CIPHERTEXT, "compact.rows", "list", 1, 128, 64, 0));
    REFUSED(DAMAGED, "no compact list", FIGURES(CIPHERTEXT, "compact.rows", "list", 2, 64, 32, 1));
    REFUSED(DAMAGED, "unknown secret", FIGURES(CIPHERTEXT, "compact.rows", "list", 1, 64, 64, 2));
    REFUSED(DAMAGED, "power of two", FIGURES(CIPHERTEXT, "packed.rows", "list", 1, 0, 16, 1));
    REFUSED(DAMAGED, "no packed list", FIGURES(CIPHERTEXT, "packed.rows", "list", 1, 64, 0, 1));
    REFUSED(DAMAGED, "no packed list", FIGURES(CIPHERTEXT, "packed.rows", "list", 1, 64, 72, 1));
    REFUSED(DAMAGED, "no packed list", FIGURES(CIPHERTEXT, "packed.rows", "list", 0, 64, 16, 1));
    REFUSED(DAMAGED, "\"tops\" has", FIGURES(CIPHERTEXT, "packed.rows", "list", 16, 131072, 64, 1));
    REFUSED(DAMAGED, "\"tops\" has",
            read_rows(with_part(frozen("packed.rows"), "rows", "rows", (uint64_t[]){TFHEX_PACKED, UINT64_MAX}, 16)));
    REFUSED(DAMAGED, "as large as the modulus", FIGURES(PUBLICKEY, "classic.public", "noise", 0, 63));
    REFUSED(DAMAGED, "unknown distribution", FIGURES(PUBLICKEY, "classic.public", "noise", 2));
    REFUSED(DAMAGED, "0 levels", FIGURES(EVALKEY, "extended.eval", "cast", 2048, 24, 0, TFHEX_LWE));
    REFUSED(DAMAGED, "3 levels of 24", FIGURES(EVALKEY, "extended.eval", "cast", 2048, 24, 3, TFHEX_LWE));
    REFUSED(DAMAGED, "leads to", FIGURES(EVALKEY, "extended.eval", "cast", 2048, 24, 1, TFHEX_GLWE));
}

static tfhex_status read_typed(const char *name, const char *place, uint32_t encoding, uint32_t bits) {
    return read_rows(with_part(frozen(name), place, "type", (uint32_t[]){encoding, bits}, 8));
}

static void stored_types_are_checked(void **state) {
    OK(read_typed("signed.rows", "type", TFHEX_WIRES, 16));
    REFUSED(VERSION, "encoding 4", read_typed("signed.rows", "type", 4, 4));
    REFUSED(DAMAGED, "no encoding", read_typed("signed.rows", "type", TFHEX_UNTYPED, 0));
    REFUSED(DAMAGED, "not 0", read_typed("signed.rows", "type", TFHEX_SIGNED, 0));
    REFUSED(DAMAGED, "16 is not a multiple", read_typed("signed.rows", "type", TFHEX_SIGNED, 5));
    REFUSED(DAMAGED, "TFHEX_GLWE", read_typed("glwe.rows", "seed", TFHEX_WIRES, 1));
}

/* An allocation of these sizes would fail with TFHEX_ERROR_MEMORY. */
static void sizes_are_checked_before_allocating(void **state) {
    static const uint64_t counts[] = {UINT64_C(1) << 50, (UINT64_C(1) << 61) + 4, UINT64_MAX};
    for (size_t i = 0; i < COUNT(counts); i++)
        REFUSED(DAMAGED, "\"bodies\" has 32 bytes", read_rows(with_rows(TFHEX_LWE, counts[i])));
    const blob boast = with_rows(TFHEX_LWE, counts[0]);
    memcpy(find_part(boast, "bodies") + TAG, &(uint64_t){8 * counts[0]}, sizeof(uint64_t));
    REFUSED(TRUNCATED, "cut short", read_rows(sealed(boast)));
}

static void the_limit_counts_expanded_rows(void **state) {
    tfhex_ciphertext *made = NULL;
    OK(tfhex_lwe_encrypt(&made, us.secret, random_values(100, 2), 100, 1));
    const blob file = bytes_of(CIPHERTEXT(keep_ciphertext(made)));
    const uint64_t memory = 100 * (2049 * sizeof(uint64_t) + sizeof(tfhex_bounds));
    REFUSED(LIMIT, "over the limit of 1000000", try_reading(TFHEX_OBJECT_CIPHERTEXT, file, 1000000));
    REFUSED(LIMIT, "limit", try_reading(TFHEX_OBJECT_CIPHERTEXT, file, memory - 1));
    OK(try_reading(TFHEX_OBJECT_CIPHERTEXT, file, memory + 1000));

    /* 6.6 GB from 3.2 MB is refused by default. */
    const blob bomb = with_part(with_part(file, "rows", "rows", (uint64_t[]){TFHEX_LWE, 400000}, 16), "bodies",
                                "bodies", scratch(400000, 8), UINT64_C(8) * 400000);
    tfhex_source *source = NULL;
    OK(tfhex_source_from_memory(&source, bomb.bytes, bomb.size));
    REFUSED(LIMIT, "4294967296", tfhex_ciphertext_read(&made, source));
    tfhex_source_free(source);
}

int refusal_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_cut_and_every_changed_byte_is_named),
        TEST(foreign_files_are_named),
        TEST(checksums_are_as_documented),
        TEST(nothing_newer_is_ignored),
        TEST(stored_parameters_pass_a_callers_checks),
        TEST(stored_bounds_pass_a_callers_checks),
        TEST(stored_lists_and_their_keys_are_checked),
        TEST(stored_types_are_checked),
        TEST(sizes_are_checked_before_allocating),
        TEST(the_limit_counts_expanded_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
