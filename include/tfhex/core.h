/* What client and server share: statuses, parameter sets, and the objects that travel between them. */
#ifndef TFHEX_CORE_H
#define TFHEX_CORE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define TFHEX_API __attribute__((visibility("default")))
#else
#define TFHEX_API
#endif

#define TFHEX_VERSION_MAJOR 0
#define TFHEX_VERSION_MINOR 1
#define TFHEX_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

/** The version of the linked library, as "major.minor.patch". */
TFHEX_API const char *tfhex_version(void);

/* ---- Errors ---- */

/** How a call ended. A call that fails leaves new objects null and every other output as it was. */
typedef enum tfhex_status {
    TFHEX_OK = 0,
    /** A null pointer, a wrong count or kind, or an unknown name. */
    TFHEX_ERROR_ARGUMENT = 1,
    /** A parameter set is unknown, malformed or unsafe. */
    TFHEX_ERROR_PARAMS = 2,
    /** The objects belong to different keys. */
    TFHEX_ERROR_KEY = 3,
    /** A value could lie outside what the call handles, or message spaces differ. */
    TFHEX_ERROR_RANGE = 4,
    /** Noise would make the result wrong more often than the parameter set allows. */
    TFHEX_ERROR_NOISE = 5,
    /** Host or device memory ran out. The call can be repeated once memory is free. */
    TFHEX_ERROR_MEMORY = 6,
    /** A driver, device or library is missing. */
    TFHEX_ERROR_UNAVAILABLE = 7,
    /** The chosen engine does not serve this device or parameter set. */
    TFHEX_ERROR_UNSUPPORTED = 8,
    /** The device reported a fault. Outputs of unfinished work are lost, and the stream takes no more. */
    TFHEX_ERROR_DEVICE = 9,
    /** A file could not be read or written. */
    TFHEX_ERROR_FILE = 10,
    /** The input ends before its object does. */
    TFHEX_ERROR_TRUNCATED = 11,
    /** The input fails a checksum, or contradicts itself. */
    TFHEX_ERROR_DAMAGED = 12,
    /** The input is in another format, or holds another kind of object. */
    TFHEX_ERROR_FOREIGN = 13,
    /** The input is of a version, or has a part, that this release does not know. */
    TFHEX_ERROR_VERSION = 14,
    /** The object would take more memory than its source allows. */
    TFHEX_ERROR_LIMIT = 15,
    /** A file is in the way, and may not be overwritten. */
    TFHEX_ERROR_EXISTS = 16
} tfhex_status;

/** A sentence on this thread's latest failure: its cause and its cure. Valid until the thread's next call. */
TFHEX_API const char *tfhex_last_error(void);

/* ---- Rows ---- */

/** What the rows of a ciphertext or batch are. n, k, N and l are those of the parameter set. */
typedef enum tfhex_kind {
    /** One value under the large key, the usual kind: kN mask words, then the body. */
    TFHEX_LWE = 0,
    /** One value under the small key, as a keyswitch leaves it: n mask words, then the body. */
    TFHEX_LWE_SMALL = 1,
    /**
     * The same after a modulus switch: only the top log2(2N) bits of each word are in use. A multi-bit set's grouped
     * switch leaves the mask whole, to be rounded once for each group of key bits; phases and noise bounds count that.
     */
    TFHEX_LWE_SWITCHED = 2,
    /** N values: k mask polynomials, then the body, each with its constant term first. */
    TFHEX_GLWE = 3,
    /** One small multiplier: l(k + 1) GLWE rows, the smallest gadget weight first. */
    TFHEX_GGSW = 4,
    /** A clear polynomial modulo 2^64 and X^size + 1, with its constant term first. */
    TFHEX_POLYNOMIAL = 5,
    /**
     * One value of a list from a public key. The words are the masks, each shared by as many rows as it has words, and
     * then a body for each row. An upload turns such rows into LWE rows, so no batch has this kind.
     */
    TFHEX_COMPACT = 6,
    /** One result from tfhex_pack, which can only be decrypted. The words are shared masks and bodies, as above. */
    TFHEX_PACKED = 7
} tfhex_kind;

/** What is publicly known of a row. Every operation derives the bounds of its results from those of its inputs. */
typedef struct tfhex_bounds {
    /** The least value that the row can hold. */
    int64_t min;
    /** The greatest value that the row can hold. */
    int64_t max;
    /** The message space, a power of two: the value v is encoded as v * 2^63 / space. 0 for GGSW and clear rows. */
    uint64_t space;
    /** For a GLWE row that is a table, its number of entries: each fills N / entries coefficients. Otherwise 0. */
    uint64_t entries;
    /** A bound on the noise's standard deviation, as a fraction of the modulus 2^64. */
    double noise;
} tfhex_bounds;

/* ---- Parameter sets ---- */

/** A validated parameter set. Objects made from it keep their own copy. */
typedef struct tfhex_params tfhex_params;

/** The name of built-in set number `index`, or null past the last. */
TFHEX_API const char *tfhex_params_builtin(size_t index);

/** Finds a built-in set by its name or its TFHE-rs name, in any letter case. "default" is "4bit". */
TFHEX_API tfhex_status tfhex_params_find(tfhex_params **params, const char *name);

/** Reads a custom set from `length` bytes of text, in the format of docs/parameters.md. */
TFHEX_API tfhex_status tfhex_params_parse(tfhex_params **params, const char *text, size_t length);

/** Reads a custom set from a file. */
TFHEX_API tfhex_status tfhex_params_load(tfhex_params **params, const char *path);

/**
 * Searches for the secure set with the fastest lookups on a GPU, for values of `bits` bits. A lookup of a sum of that
 * `weight` fails with probability at most 2^`failure_log2`, for at least 999 keys in 1,000; -128 is usual. Later
 * releases may find other sets, so keep the result with tfhex_params_write.
 */
TFHEX_API tfhex_status tfhex_params_search(tfhex_params **params, uint32_t bits, uint64_t weight, double failure_log2);

TFHEX_API void tfhex_params_free(tfhex_params *params);

/**
 * Returns the set's name, which lives as long as `params`. A name such as "4bit" can be trusted: a file that gives the
 * name of a secure built-in set to other figures has "not-" put before it.
 */
TFHEX_API const char *tfhex_params_name(const tfhex_params *params);

/** The number of values that a lookup tells apart: 16 for "4bit". */
TFHEX_API uint64_t tfhex_params_space(const tfhex_params *params);

/** N, the number of values in a GLWE row. */
TFHEX_API size_t tfhex_params_polynomial_size(const tfhex_params *params);

/** The number of 64-bit words in a row of that kind, or 0 if its rows share words or the kind is unknown. */
TFHEX_API size_t tfhex_params_row_words(const tfhex_params *params, tfhex_kind kind);

/** Gives a dimension or a figure of the noise model by name, such as "lwe_dimension". docs/parameters.md lists them. */
TFHEX_API tfhex_status tfhex_params_get(double *value, const tfhex_params *params, const char *name);

/**
 * Gives log2 of the probability that a lookup is wrong, if its input is a sum of lookups' results whose absolute
 * weights add up to `weight`. That is for the average key; the figures "assured_weight" and "assured_failure_log2" of
 * tfhex_params_get hold for 999 keys in 1,000. Below about -1070 it gives minus infinity.
 */
TFHEX_API tfhex_status tfhex_params_failure(double *failure_log2, const tfhex_params *params, double weight);

/* ---- Types ---- */

/** How consecutive rows make up a value, with the least significant first. */
typedef enum tfhex_encoding {
    /** They do not: each row stands alone. */
    TFHEX_UNTYPED = 0,
    /** A row for each digit in the set's base message_modulus, as in TFHE-rs's FheUint. */
    TFHEX_UNSIGNED = 1,
    /** The same in two's complement, as in FheInt. */
    TFHEX_SIGNED = 2,
    /** A row for each bit, as circuits take them. One wire is a truth value, as in FheBool. */
    TFHEX_WIRES = 3
} tfhex_encoding;

#define TFHEX_TYPE_MAX_BITS 1048576

/** The type of a vector's values: {TFHEX_UNSIGNED, 64} is u64. Rows with no type have {TFHEX_UNTYPED, 0}. */
typedef struct tfhex_type {
    tfhex_encoding encoding;
    uint32_t bits;
} tfhex_type;

/** Gives the number of rows in one value. It fails unless the set's digits make up that many bits. */
TFHEX_API tfhex_status tfhex_type_rows(size_t *rows, const tfhex_params *params, tfhex_type type);

/* ---- Evaluation keys ---- */

/** The bytes of a key id: a public name for a secret key, which every object made from that key carries. */
#define TFHEX_KEY_ID_SIZE 16

/** The keyswitch and bootstrap keys that a server computes with. It is public: it cannot decrypt. */
typedef struct tfhex_evalkey tfhex_evalkey;

TFHEX_API void tfhex_evalkey_free(tfhex_evalkey *key);

/** The key's parameter set, which lives as long as `key`. */
TFHEX_API const tfhex_params *tfhex_evalkey_params(const tfhex_evalkey *key);

/** The key id, which lives as long as `key`. */
TFHEX_API const uint8_t *tfhex_evalkey_key_id(const tfhex_evalkey *key);

/** The parts of an evaluation key that only some users need. tfhex_evalkey_extend makes them. */
typedef enum tfhex_part {
    /** The keyswitch key of tfhex_pack. */
    TFHEX_PART_PACKING = 0,
    /** A cast key, which switches what a dedicated public key encrypts to TFHEX_LWE rows. */
    TFHEX_PART_CAST_LARGE = 1,
    /** A cast key to TFHEX_LWE_SMALL rows, as TFHE-rs has by default. They are noisy: look them up before adding. */
    TFHEX_PART_CAST_SMALL = 2
} tfhex_part;

/** 1 if the key has that part, and otherwise 0. */
TFHEX_API int tfhex_evalkey_has(const tfhex_evalkey *key, tfhex_part part);

/* ---- Public keys ---- */

/** A compact public key. Whoever has it can encrypt, and cannot decrypt. */
typedef struct tfhex_publickey tfhex_publickey;

TFHEX_API void tfhex_publickey_free(tfhex_publickey *key);

/** The key's parameter set, which lives as long as `key`. */
TFHEX_API const tfhex_params *tfhex_publickey_params(const tfhex_publickey *key);

/** The key id, which lives as long as `key`. */
TFHEX_API const uint8_t *tfhex_publickey_key_id(const tfhex_publickey *key);

/* ---- Ciphertexts ---- */

/** Encrypted rows of one kind in host memory, with their bounds and the identity of their key. It never changes. */
typedef struct tfhex_ciphertext tfhex_ciphertext;

TFHEX_API void tfhex_ciphertext_free(tfhex_ciphertext *ciphertext);

/** The parameter set, which lives as long as `ciphertext`. */
TFHEX_API const tfhex_params *tfhex_ciphertext_params(const tfhex_ciphertext *ciphertext);

/** The key id, which lives as long as `ciphertext`. */
TFHEX_API const uint8_t *tfhex_ciphertext_key_id(const tfhex_ciphertext *ciphertext);

TFHEX_API tfhex_kind tfhex_ciphertext_kind(const tfhex_ciphertext *ciphertext);

TFHEX_API tfhex_type tfhex_ciphertext_type(const tfhex_ciphertext *ciphertext);

TFHEX_API size_t tfhex_ciphertext_rows(const tfhex_ciphertext *ciphertext);

/** The rows' words, one row after another without padding. They live as long as `ciphertext`. */
TFHEX_API const uint64_t *tfhex_ciphertext_words(const tfhex_ciphertext *ciphertext);

/** The number of those words. */
TFHEX_API size_t tfhex_ciphertext_word_count(const tfhex_ciphertext *ciphertext);

/**
 * Turns TFHEX_COMPACT rows into TFHEX_LWE rows on the host, with no key. Those of a dedicated public key are refused:
 * they need the cast key, which an upload applies.
 */
TFHEX_API tfhex_status tfhex_ciphertext_expand(tfhex_ciphertext **expanded, const tfhex_ciphertext *compact);

/** Gives the bounds of one row. */
TFHEX_API tfhex_status tfhex_ciphertext_bounds(tfhex_bounds *bounds, const tfhex_ciphertext *ciphertext, size_t row);

/**
 * Row by row, a + b, as tfhex_add gives it, but on the host and with no key. Two vectors of one unsigned or signed type
 * give their wrapping sum in that type, with its carries left in its rows. Any other sum has no type.
 */
TFHEX_API tfhex_status tfhex_ciphertext_add(tfhex_ciphertext **sum, const tfhex_ciphertext *a,
                                            const tfhex_ciphertext *b);

#ifdef __cplusplus
}
#endif

#endif
