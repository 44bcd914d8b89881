/*
 * The fields of TFHE-rs's files: bincode, little-endian and unaligned, with a 32-bit version before each structure.
 *
 * A reader keeps its first failure, and from then on reads nothing and gives zeros. So a structure is read in the order
 * of its fields, and `status` needs a look only before its figures are used.
 */
#ifndef TFX_FORMAT_TFHE_RS_READER_H
#define TFX_FORMAT_TFHE_RS_READER_H

#include "format/source.h"
#include "params/params.h"

__extension__ typedef unsigned __int128 tfx_u128;

/* Of the heading, of the versioning scheme, and the start of every type's name. */
#define TFX_RS_HEADING "0.5"
#define TFX_RS_SCHEME "0.1"
#define TFX_RS_MODULE "high_level_api::"

typedef struct tfx_rs_reader {
    tfhex_source *source;
    tfhex_status status;
    bool versioned;
    char name[TFX_NAME_SIZE]; /* of the type, after TFX_RS_MODULE */
} tfx_rs_reader;

/* Makes a call unless the reader has failed, and keeps its status. */
#define RS_TRY(in, call) ((void)((in)->status == TFHEX_OK && ((in)->status = (call))))

#define RS_REQUIRE(in, condition, status, ...) RS_TRY(in, (condition) ? TFHEX_OK : FAIL(status, __VA_ARGS__))

/* Refuses a feature of TFHE-rs by name. */
void tfx_rs_unsupported(tfx_rs_reader *in, bool present, const char *feature, const char *cure);

/* Refuses a file whose figures contradict each other. */
void tfx_rs_consistent(tfx_rs_reader *in, bool holds, const char *what);

/* Reads the heading of that kind of object. */
tfx_rs_reader tfx_rs_begin(tfhex_source *source, tfhex_object object);

/* The place of the type's name in `names`, which end with null. Other types are refused. */
size_t tfx_rs_type(tfx_rs_reader *in, const char *const *names);

void tfx_rs_bytes(tfx_rs_reader *in, void *bytes, size_t size);
uint64_t tfx_rs_u64(tfx_rs_reader *in);
double tfx_rs_double(tfx_rs_reader *in);

/* A byte that is 0 or 1, such as the one before an optional part. */
bool tfx_rs_flag(tfx_rs_reader *in);

/* The versions of nested structures, a digit each. */
void tfx_rs_versions(tfx_rs_reader *in, const char *digits);

/* The same, and then which of `branches` follows. */
unsigned tfx_rs_branch(tfx_rs_reader *in, const char *digits, unsigned branches);

/* A number in a structure of its own, as every dimension and count is. */
uint64_t tfx_rs_number(tfx_rs_reader *in);

void tfx_rs_skip_numbers(tfx_rs_reader *in, unsigned count);

/* Passes over an array of words of `size` bytes, and returns its length. */
uint64_t tfx_rs_skip_array(tfx_rs_reader *in, size_t size);

/* Reads such an array into memory for free(). */
void *tfx_rs_array(tfx_rs_reader *in, size_t *count, size_t size);

/* log2 of a modulus, which must be a power of two, on words of `bits`. */
unsigned tfx_rs_modulus(tfx_rs_reader *in, unsigned bits);

/* A modulus that must take the whole word. */
void tfx_rs_native_modulus(tfx_rs_reader *in, unsigned bits);

/* Noise on words of `bits`, as it is when those are the top of ours. */
tfx_distribution tfx_rs_noise(tfx_rs_reader *in, unsigned bits);

tfx_rounding tfx_rs_rounding(tfx_rs_reader *in);

/* Which key ciphertexts are under, or which stage comes first. Either way, only the large key will do. */
void tfx_rs_large_key(tfx_rs_reader *in);

/* Whether a ciphertext is for a key whose keyswitch has 32-bit words. */
bool tfx_rs_ks32(tfx_rs_reader *in);

/* The two optional parts of a key that come before its last, and whose layouts are not known here. */
void tfx_rs_unknown_parts(tfx_rs_reader *in);

/* A figure for a field of ours. Every later check refuses the largest. */
static inline unsigned rs_narrow(uint64_t figure) { return figure > UINT32_MAX ? UINT32_MAX : (unsigned)figure; }

static inline tfx_gadget rs_gadget(tfx_rs_reader *in) {
    const unsigned base_log = rs_narrow(tfx_rs_number(in));
    return (tfx_gadget){base_log, rs_narrow(tfx_rs_number(in))};
}

#endif
