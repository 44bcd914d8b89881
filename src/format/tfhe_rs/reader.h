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

/* A file's heading has these strings: its own version, that of the versioning scheme, and the start of a type's name.
 */
#define TFX_RS_HEADING "0.5"
#define TFX_RS_SCHEME "0.1"
#define TFX_RS_MODULE "high_level_api::"

typedef struct tfx_rs_reader {
    tfhex_source *source;
    tfhex_status status;      /* the first failure */
    bool versioned;           /* whether structures have versions before them */
    char name[TFX_NAME_SIZE]; /* of the type, after TFX_RS_MODULE */
} tfx_rs_reader;

/* Makes a call unless the reader has failed, and keeps its status. */
#define RS_TRY(in, call) ((void)((in)->status == TFHEX_OK && ((in)->status = (call))))

/* Fails the reader with that status and message unless the condition holds. */
#define RS_REQUIRE(in, condition, status, ...) RS_TRY(in, (condition) ? TFHEX_OK : FAIL(status, __VA_ARGS__))

/* Refuses a file in which a `feature` of TFHE-rs is `present`, and suggests the `cure`. */
void tfx_rs_unsupported(tfx_rs_reader *in, bool present, const char *feature, const char *cure);

/* Refuses the file as damaged unless a relation between its figures `holds`. `what` says what is wrong. */
void tfx_rs_consistent(tfx_rs_reader *in, bool holds, const char *what);

/* Reads the heading of that kind of object, and returns a reader for the rest. */
tfx_rs_reader tfx_rs_begin(tfhex_source *source, tfhex_object object);

/* Returns the index of the file's type in `names`, which end with null. Other types are refused. */
size_t tfx_rs_type(tfx_rs_reader *in, const char *const *names);

/* Reads `size` bytes. After a failure they are zeros. */
void tfx_rs_bytes(tfx_rs_reader *in, void *bytes, size_t size);

/* Each reads one bare field of 8 bytes. */
uint64_t tfx_rs_u64(tfx_rs_reader *in);
double tfx_rs_double(tfx_rs_reader *in);

/* Reads a byte that must be 0 or 1, such as the one before an optional part. */
bool tfx_rs_flag(tfx_rs_reader *in);

/* Reads the versions of nested structures, outermost first. Each must be the next of `digits`. */
void tfx_rs_versions(tfx_rs_reader *in, const char *digits);

/* Reads versions as tfx_rs_versions does, and then returns which of an enum's `branches` follows. */
unsigned tfx_rs_branch(tfx_rs_reader *in, const char *digits, unsigned branches);

/* Reads a number that has a version of its own, as every dimension and count has. */
uint64_t tfx_rs_number(tfx_rs_reader *in);

/* Passes over `count` numbers that have versions. */
void tfx_rs_skip_numbers(tfx_rs_reader *in, unsigned count);

/* Passes over an array of words of `size` bytes, and returns its length. */
uint64_t tfx_rs_skip_array(tfx_rs_reader *in, size_t size);

/* Reads an array of words of `size` bytes into memory for free(), and gives its length in `count`. */
void *tfx_rs_array(tfx_rs_reader *in, size_t *count, size_t size);

/* Reads a modulus for words of `bits` bits, which must be a power of two, and returns its log2. */
unsigned tfx_rs_modulus(tfx_rs_reader *in, unsigned bits);

/* Reads a modulus, which must be 2^bits. */
void tfx_rs_native_modulus(tfx_rs_reader *in, unsigned bits);

/* Reads a distribution on words of `bits` bits, and scales it as if those were the top bits of 64. */
tfx_distribution tfx_rs_noise(tfx_rs_reader *in, unsigned bits);

/* Reads a classic key's kind of modulus switch. The drift technique is refused. */
tfx_rounding tfx_rs_rounding(tfx_rs_reader *in);

/* Reads which key ciphertexts are under, and refuses the small one. The order of stages is encoded alike. */
void tfx_rs_large_key(tfx_rs_reader *in);

/* Reads whether a ciphertext is for a key whose keyswitch has 32-bit words. */
bool tfx_rs_ks32(tfx_rs_reader *in);

/* Refuses a key that has either of the two optional parts whose layouts tfhex does not know. */
void tfx_rs_unknown_parts(tfx_rs_reader *in);

/* Narrows a figure to 32 bits. One that does not fit becomes UINT32_MAX, which every later check refuses. */
static inline unsigned rs_narrow(uint64_t figure) { return figure > UINT32_MAX ? UINT32_MAX : (unsigned)figure; }

/* Reads a gadget: log2 of its base, and then its number of levels. */
static inline tfx_gadget rs_gadget(tfx_rs_reader *in) {
    const unsigned base_log = rs_narrow(tfx_rs_number(in));
    return (tfx_gadget){base_log, rs_narrow(tfx_rs_number(in))};
}

#endif
