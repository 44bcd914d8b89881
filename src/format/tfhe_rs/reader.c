/* Reads the fields that all of TFHE-rs's files share: the heading, versions, numbers, arrays, moduli and noise. */
#include "format/tfhe_rs/reader.h"

#include "base/memory.h"
#include "base/version.h"
#include "format/native/heading.h"
#include "params/noise.h"

#include <inttypes.h>

void tfx_rs_unsupported(tfx_rs_reader *in, bool present, const char *feature, const char *cure) {
    RS_REQUIRE(in, !present, TFHEX_ERROR_UNSUPPORTED, "this %s has %s, which tfhex does not support; %s", in->name,
               feature, cure);
}

void tfx_rs_consistent(tfx_rs_reader *in, bool holds, const char *what) {
    RS_REQUIRE(in, holds, TFHEX_ERROR_DAMAGED, "this %s is damaged: %s; copy it again", in->name, what);
}

void tfx_rs_bytes(tfx_rs_reader *in, void *bytes, size_t size) {
    RS_TRY(in, tfx_source_read(in->source, bytes, size));
    if (in->status != TFHEX_OK && bytes)
        memset(bytes, 0, size);
}

/* Reads an unsigned integer of `size` bytes. */
static uint64_t integer(tfx_rs_reader *in, size_t size) {
    uint64_t value = 0;
    tfx_rs_bytes(in, &value, size);
    return value;
}

uint64_t tfx_rs_u64(tfx_rs_reader *in) { return integer(in, sizeof(uint64_t)); }

double tfx_rs_double(tfx_rs_reader *in) {
    double value = 0;
    tfx_rs_bytes(in, &value, sizeof value);
    return value;
}

bool tfx_rs_flag(tfx_rs_reader *in) {
    const uint64_t flag = integer(in, 1);
    tfx_rs_consistent(in, flag <= 1, "a flag is neither 0 nor 1");
    return flag == 1;
}

void tfx_rs_versions(tfx_rs_reader *in, const char *digits) {
    for (; in->versioned && *digits; digits++) {
        const uint64_t found = integer(in, sizeof(uint32_t));
        RS_REQUIRE(in, found == (uint64_t)(*digits - '0'), TFHEX_ERROR_VERSION,
                   "this %s is from another release of TFHE-rs than 1.7, or damaged: a part has version %" PRIu64
                   " where 1.7 has %c; load it in TFHE-rs 1.7 and save it again",
                   in->name, found, *digits);
    }
}

unsigned tfx_rs_branch(tfx_rs_reader *in, const char *digits, unsigned branches) {
    tfx_rs_versions(in, digits);
    const uint64_t branch = integer(in, sizeof(uint32_t));
    RS_REQUIRE(in, branch < branches, TFHEX_ERROR_VERSION,
               "this %s is from another release of TFHE-rs than 1.7, or damaged: a part is of an unknown kind %" PRIu64
               "; make it with TFHE-rs 1.7",
               in->name, branch);
    return in->status == TFHEX_OK ? (unsigned)branch : 0;
}

/* Reads a string, and keeps as much of it as fits, made safe to print. */
static void read_string(tfx_rs_reader *in, char text[TFX_NAME_SIZE]) {
    const uint64_t length = tfx_rs_u64(in), kept = smaller(length, TFX_NAME_SIZE - 1);
    tfx_rs_bytes(in, text, kept);
    RS_TRY(in, tfx_source_skip(in->source, length - kept));
    text[kept] = '\0';
    for (size_t i = 0; i < kept; i++)
        if (text[i] < ' ' || text[i] > '~')
            text[i] = '?';
}

tfx_rs_reader tfx_rs_begin(tfhex_source *source, tfhex_object object) {
    tfx_rs_reader reader = {.source = source, .name = "file"}, *in = &reader;
    /* This library makes the objects of the main one, whose layouts are private to a release. */
    RS_REQUIRE(in, strcmp(tfhex_version(), TFX_VERSION) == 0, TFHEX_ERROR_UNAVAILABLE,
               "tfhex is at %s, but its library for TFHE-rs is at %s; install both from one release", tfhex_version(),
               TFX_VERSION);
    RS_TRY(in, tfx_source_expect(source, TFHEX_FORMAT_TFHE_RS, object));
    char heading[TFX_NAME_SIZE], scheme[TFX_NAME_SIZE], name[TFX_NAME_SIZE];
    read_string(in, heading);
    in->versioned = tfx_rs_branch(in, "", 2) == 0;
    read_string(in, scheme);
    read_string(in, name);
    RS_REQUIRE(in, strcmp(heading, TFX_RS_HEADING) == 0 && strcmp(scheme, TFX_RS_SCHEME) == 0, TFHEX_ERROR_VERSION,
               "the input is from another release of TFHE-rs than 1.7: its heading has the versions %s and %s; load it "
               "in TFHE-rs 1.7 and save it again",
               heading, scheme);
    const size_t prefix = strncmp(name, TFX_RS_MODULE, strlen(TFX_RS_MODULE)) == 0 ? strlen(TFX_RS_MODULE) : 0;
    memcpy(in->name, name + prefix, strlen(name + prefix) + 1);
    return reader;
}

size_t tfx_rs_type(tfx_rs_reader *in, const char *const *names) {
    for (size_t i = 0; names[i]; i++)
        if (strcmp(in->name, names[i]) == 0)
            return i;
    if (in->status != TFHEX_OK)
        return 0;
    in->status = FAIL(TFHEX_ERROR_UNSUPPORTED, "tfhex does not read TFHE-rs's %s; save it as %s", in->name, names[0]);
    for (size_t i = 1; names[i]; i++)
        tfx_set_message("%s%s%s", tfhex_last_error(), names[i + 1] ? ", " : " or ", names[i]);
    return 0;
}

uint64_t tfx_rs_number(tfx_rs_reader *in) {
    tfx_rs_versions(in, "0");
    return tfx_rs_u64(in);
}

void tfx_rs_skip_numbers(tfx_rs_reader *in, unsigned count) {
    while (count--)
        tfx_rs_number(in);
}

uint64_t tfx_rs_skip_array(tfx_rs_reader *in, size_t size) {
    const uint64_t count = tfx_rs_u64(in);
    RS_TRY(in, tfx_source_skip(in->source, size_product(count, size)));
    return count;
}

void *tfx_rs_array(tfx_rs_reader *in, size_t *count, size_t size) {
    *count = tfx_rs_u64(in);
    const size_t bytes = size_product(*count, size);
    uint8_t *array = NULL;
    RS_TRY(in, tfx_source_claim(in->source, bytes, bytes));
    RS_TRY(in, ALLOCATE(array, bytes));
    tfx_rs_bytes(in, array, bytes);
    return array;
}

unsigned tfx_rs_modulus(tfx_rs_reader *in, unsigned bits) {
    tfx_rs_versions(in, "0");
    const uint64_t low = tfx_rs_u64(in), high = tfx_rs_u64(in);
    tfx_rs_consistent(in, tfx_rs_u64(in) == bits, "a modulus is for words of another width");
    tfx_rs_unsupported(in, high || (low && (!is_power_of_two(low) || floor_log2(low) > bits)),
                       "a ciphertext modulus that is no power of two", "use a set with the modulus 2^64");
    return low ? floor_log2(low) : bits;
}

void tfx_rs_native_modulus(tfx_rs_reader *in, unsigned bits) {
    tfx_rs_unsupported(in, tfx_rs_modulus(in, bits) != bits, "a ciphertext modulus that is narrower than its words",
                       "use a set with the modulus 2^64");
}

tfx_distribution tfx_rs_noise(tfx_rs_reader *in, unsigned bits) {
    const bool gaussian = tfx_rs_branch(in, "0", 2) == 0;
    tfx_rs_versions(in, "0");
    if (gaussian) {
        const double deviation = tfx_rs_double(in), mean = tfx_rs_double(in);
        tfx_rs_consistent(in, deviation >= 0 && deviation < 1, "a deviation is no fraction of the modulus");
        tfx_rs_unsupported(in, mean != 0, "noise whose mean is not 0", "use a published set");
        return (tfx_distribution){.gaussian = true, .deviation = deviation};
    }
    const uint64_t bound_log = integer(in, sizeof(uint32_t));
    tfx_rs_consistent(in, bound_log <= bits - 2, "a noise bound is as large as the modulus");
    return tfx_tuniform(bits > 64 ? 0 : (unsigned)bound_log + 64 - bits); /* wider words are only passed over */
}

tfx_rounding tfx_rs_rounding(tfx_rs_reader *in) {
    const unsigned kind = tfx_rs_branch(in, "0", 3);
    tfx_rs_unsupported(in, kind == 1, "the drift technique for its modulus switch",
                       "use a set of TFHE-rs 1.4 or later");
    return kind ? TFX_ROUNDING_CENTRED : TFX_ROUNDING_STANDARD;
}

void tfx_rs_large_key(tfx_rs_reader *in) {
    tfx_rs_unsupported(in, tfx_rs_branch(in, "0", 2) == 1, "a PBS_KS set, with ciphertexts under the small key",
                       "use a KS_PBS set");
}

bool tfx_rs_ks32(tfx_rs_reader *in) {
    const bool ks32 = tfx_rs_branch(in, "0", 2) == 1;
    if (!ks32)
        tfx_rs_large_key(in);
    return ks32;
}

void tfx_rs_unknown_parts(tfx_rs_reader *in) {
    static const char cure[] = "make the key from a configuration without it";
    tfx_rs_unsupported(in, tfx_rs_flag(in), "a key for noise squashing compression", cure);
    tfx_rs_unsupported(in, tfx_rs_flag(in), "a key for re-randomisation", cure);
}
