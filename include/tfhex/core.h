/*
 * What client and server share: statuses, parameter sets, and the objects that travel between them.
 *
 * The notation is TFHE's. Words are integers modulo 2^64. A secret key has two binary parts: the *small key* of n bits,
 * and the *large key* of kN bits, which is also a GLWE key of k polynomials modulo X^N + 1. A *row* is one LWE, GLWE or
 * GGSW ciphertext, and a tfhex_ciphertext is an array of rows. A *lookup* is a keyswitch and a programmable bootstrap
 * (PBS), which applies a *table* (LUT).
 *
 * These rules hold in this header, client.h and files.h, and are not repeated:
 *
 * - Outputs come first. A call that makes an object stores it through its first argument, and the caller frees it with
 *   that type's _free function. Objects are independent, so they may be freed in any order.
 * - No pointer may be null unless its call says so, or it is an array of no items. A _free function takes null, and
 *   does nothing. A call that returns no status takes a null object too, and then gives null, "" or 0.
 * - A call with a status returns TFHEX_OK, or fails and sets tfhex_last_error. Besides the failures that it lists, any
 *   may give TFHEX_ERROR_ARGUMENT for a null pointer or an impossible count, and TFHEX_ERROR_MEMORY.
 * - Threads may share an object for as long as every call takes it as const.
 */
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
#define TFHEX_VERSION_PATCH 1

#ifdef __cplusplus
extern "C" {
#endif

/** Returns the version of the linked library, as "major.minor.patch". The string is static. */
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

/**
 * Returns a sentence on this thread's latest failure: its cause and its cure. It is valid until the thread's next call.
 */
TFHEX_API const char *tfhex_last_error(void);

/* ---- Rows ---- */

/** What the rows of a ciphertext or batch are. l is the number of levels in the set's bootstrap gadget. */
typedef enum tfhex_kind {
    /** One value under the large key, the usual kind: kN mask words, then the body. */
    TFHEX_LWE = 0,
    /** One value under the small key, as a keyswitch leaves it: n mask words, then the body. */
    TFHEX_LWE_SMALL = 1,
    /**
     * One value under the small key, after a modulus switch: only the top log2(2N) bits of each word are in use. A
     * multi-bit set's grouped switch leaves the mask whole, to be rounded once for each group of key bits; phases and
     * noise bounds count that.
     */
    TFHEX_LWE_SWITCHED = 2,
    /** N values: k mask polynomials, then the body, each with its constant term first. */
    TFHEX_GLWE = 3,
    /** One small multiplier: l(k + 1) GLWE rows, with the smallest gadget weight first. */
    TFHEX_GGSW = 4,
    /** A clear polynomial modulo 2^64 and X^size + 1, with its constant term first. */
    TFHEX_POLYNOMIAL = 5,
    /**
     * One value of a list from a public key. The words are the masks, each shared by as many rows as it has words, and
     * then a body for each row. An upload turns such rows into LWE rows, so no batch has this kind.
     */
    TFHEX_COMPACT = 6,
    /** One result from tfhex_pack, which can only be decrypted. The words are shared masks, and then the bodies. */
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

/** Returns the name of built-in set number `index`, from 0, or null past the last. The string is static. */
TFHEX_API const char *tfhex_params_builtin(size_t index);

/**
 * Finds a built-in set.
 *
 * - `params`: receives the set.
 * - `name`: its name or its TFHE-rs name, in any letter case. "default" is "4bit".
 *
 * Returns TFHEX_ERROR_PARAMS, with a message that lists the built-in sets, if there is none of that name.
 */
TFHEX_API tfhex_status tfhex_params_find(tfhex_params **params, const char *name);

/**
 * Reads a custom set from text.
 *
 * - `params`: receives the set.
 * - `text`, `length`: lines of `field = value`, as docs/parameters.md describes, and their bytes, at most 64 KiB. No
 *   terminating zero is needed.
 *
 * Returns TFHEX_ERROR_PARAMS if the text is malformed, if the set is insecure and does not admit it, or if its lookups
 * would fail more often than its limit.
 */
TFHEX_API tfhex_status tfhex_params_parse(tfhex_params **params, const char *text, size_t length);

/**
 * Reads a custom set from the file at `path` into `*params`.
 *
 * Returns TFHEX_ERROR_FILE if the file cannot be read, and otherwise as tfhex_params_parse does.
 */
TFHEX_API tfhex_status tfhex_params_load(tfhex_params **params, const char *path);

/**
 * Searches for the secure set with the fastest lookups on a GPU. Later releases may find other sets, so keep the result
 * with tfhex_params_write.
 *
 * - `params`: receives the set.
 * - `bits`: the size of the values that a lookup takes, from 1 to 16.
 * - `weight`: a lookup must bear a sum of lookups' results whose absolute weights add up to this, 1 or more.
 * - `failure_log2`: such a lookup fails with probability at most 2 to this power, for at least 999 keys in 1,000. It is
 *   from -1000 to -1, and -128 is usual.
 *
 * Returns TFHEX_ERROR_PARAMS if no set meets all that.
 */
TFHEX_API tfhex_status tfhex_params_search(tfhex_params **params, uint32_t bits, uint64_t weight, double failure_log2);

/** Frees a set that one of the four calls above made. Those that other objects show are theirs. */
TFHEX_API void tfhex_params_free(tfhex_params *params);

/**
 * Returns the set's name, which lives as long as `params`. A name such as "4bit" can be trusted: a file that gives the
 * name of a secure built-in set to other figures has "not-" put before it.
 */
TFHEX_API const char *tfhex_params_name(const tfhex_params *params);

/** Returns the message space, which is the number of values that a lookup tells apart: 16 for "4bit". */
TFHEX_API uint64_t tfhex_params_space(const tfhex_params *params);

/** Returns N, the number of values in a GLWE row. */
TFHEX_API size_t tfhex_params_polynomial_size(const tfhex_params *params);

/** Returns the number of 64-bit words in a row of that kind, or 0 if its rows share words or the kind is unknown. */
TFHEX_API size_t tfhex_params_row_words(const tfhex_params *params, tfhex_kind kind);

/**
 * Gives a field of the set, or a figure that follows from it.
 *
 * - `value`: receives the figure.
 * - `name`: such as "lwe_dimension", "max_weight" or "key_bytes", in any letter case. docs/parameters.md lists them.
 *
 * Returns TFHEX_ERROR_ARGUMENT for an unknown name.
 */
TFHEX_API tfhex_status tfhex_params_get(double *value, const tfhex_params *params, const char *name);

/**
 * Gives the probability that a lookup is wrong, for the average key. The figures "assured_weight" and
 * "assured_failure_log2" of tfhex_params_get hold for 999 keys in 1,000.
 *
 * - `failure_log2`: receives log2 of the probability. Below about -1070 that is minus infinity.
 * - `weight`: the lookup's input is a sum of lookups' results whose absolute weights add up to this, 0 or more.
 */
TFHEX_API tfhex_status tfhex_params_failure(double *failure_log2, const tfhex_params *params, double weight);

/* ---- Types ---- */

/** How consecutive rows make up a value, with the least significant first. */
typedef enum tfhex_encoding {
    /** Each row is a value of its own. */
    TFHEX_UNTYPED = 0,
    /** A row for each digit in the set's base message_modulus, as in TFHE-rs's FheUint. */
    TFHEX_UNSIGNED = 1,
    /** A row for each such digit of a number in two's complement, as in FheInt. */
    TFHEX_SIGNED = 2,
    /** A row for each bit, as circuits take them. One wire is a truth value, as in FheBool. */
    TFHEX_WIRES = 3
} tfhex_encoding;

/** The most bits that a type can have. */
#define TFHEX_TYPE_MAX_BITS 1048576

/** The type of a vector's values: {TFHEX_UNSIGNED, 64} is u64. Rows with no type have {TFHEX_UNTYPED, 0}. */
typedef struct tfhex_type {
    tfhex_encoding encoding;
    uint32_t bits;
} tfhex_type;

/**
 * Puts the number of rows in one value of `type` in `*rows`.
 *
 * Returns TFHEX_ERROR_ARGUMENT unless the type has an encoding, and the digits of `params` make up its bits exactly.
 */
TFHEX_API tfhex_status tfhex_type_rows(size_t *rows, const tfhex_params *params, tfhex_type type);

/* ---- Evaluation keys ---- */

/** The bytes of a key id: a public name for a secret key, which every object made from that key carries. */
#define TFHEX_KEY_ID_SIZE 16

/** The keyswitch and bootstrap keys that a server computes with. It is public: it cannot decrypt. */
typedef struct tfhex_evalkey tfhex_evalkey;

/** Frees the key. Contexts that were made from it keep working. */
TFHEX_API void tfhex_evalkey_free(tfhex_evalkey *key);

/** Returns the key's parameter set, which lives as long as `key`. */
TFHEX_API const tfhex_params *tfhex_evalkey_params(const tfhex_evalkey *key);

/** Returns the TFHEX_KEY_ID_SIZE bytes of the key id, which live as long as `key`. */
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

/** Returns 1 if the key has that part, and otherwise 0. */
TFHEX_API int tfhex_evalkey_has(const tfhex_evalkey *key, tfhex_part part);

/* ---- Public keys ---- */

/** A compact public key. Whoever has it can encrypt, and cannot decrypt. */
typedef struct tfhex_publickey tfhex_publickey;

/** Frees the key. */
TFHEX_API void tfhex_publickey_free(tfhex_publickey *key);

/** Returns the key's parameter set, which lives as long as `key`. */
TFHEX_API const tfhex_params *tfhex_publickey_params(const tfhex_publickey *key);

/** Returns the TFHEX_KEY_ID_SIZE bytes of the key id, which live as long as `key`. */
TFHEX_API const uint8_t *tfhex_publickey_key_id(const tfhex_publickey *key);

/* ---- Ciphertexts ---- */

/** Encrypted rows of one kind in host memory, with their bounds and the identity of their key. It never changes. */
typedef struct tfhex_ciphertext tfhex_ciphertext;

/** Frees the ciphertext. Batches that it was uploaded to keep their rows. */
TFHEX_API void tfhex_ciphertext_free(tfhex_ciphertext *ciphertext);

/** Returns the parameter set, which lives as long as `ciphertext`. */
TFHEX_API const tfhex_params *tfhex_ciphertext_params(const tfhex_ciphertext *ciphertext);

/** Returns the TFHEX_KEY_ID_SIZE bytes of the key id, which live as long as `ciphertext`. */
TFHEX_API const uint8_t *tfhex_ciphertext_key_id(const tfhex_ciphertext *ciphertext);

/** Returns the kind of all its rows. */
TFHEX_API tfhex_kind tfhex_ciphertext_kind(const tfhex_ciphertext *ciphertext);

/** Returns the type of its values, or {TFHEX_UNTYPED, 0}. */
TFHEX_API tfhex_type tfhex_ciphertext_type(const tfhex_ciphertext *ciphertext);

/** Returns its number of rows, which may be 0. */
TFHEX_API size_t tfhex_ciphertext_rows(const tfhex_ciphertext *ciphertext);

/** Returns the rows' words, laid out as tfhex_kind says, with no padding. They live as long as `ciphertext`. */
TFHEX_API const uint64_t *tfhex_ciphertext_words(const tfhex_ciphertext *ciphertext);

/** Returns the number of words that tfhex_ciphertext_words shows. */
TFHEX_API size_t tfhex_ciphertext_word_count(const tfhex_ciphertext *ciphertext);

/**
 * Turns TFHEX_COMPACT rows into TFHEX_LWE rows on the host, with no key.
 *
 * - `expanded`: receives the rows, with the same values, bounds and type.
 * - `compact`: what a public key encrypted.
 *
 * Returns TFHEX_ERROR_KEY for the rows of a dedicated public key. They need the cast key, which an upload applies.
 */
TFHEX_API tfhex_status tfhex_ciphertext_expand(tfhex_ciphertext **expanded, const tfhex_ciphertext *compact);

/** Puts the bounds of row number `row`, from 0, in `*bounds`. Returns TFHEX_ERROR_ARGUMENT if there is no such row. */
TFHEX_API tfhex_status tfhex_ciphertext_bounds(tfhex_bounds *bounds, const tfhex_ciphertext *ciphertext, size_t row);

/**
 * Adds row by row, as tfhex_add does, but on the host and with no key.
 *
 * - `sum`: receives a + b. Two vectors of one unsigned or signed type give their wrapping sum in that type, with its
 *   carries left in its rows. Any other sum has no type.
 * - `a`, `b`: equally many rows of one kind: TFHEX_LWE, TFHEX_LWE_SMALL, TFHEX_GLWE or TFHEX_GGSW.
 *
 * Returns TFHEX_ERROR_KEY if they are of different keys, and TFHEX_ERROR_RANGE if their message spaces differ.
 */
TFHEX_API tfhex_status tfhex_ciphertext_add(tfhex_ciphertext **sum, const tfhex_ciphertext *a,
                                            const tfhex_ciphertext *b);

#ifdef __cplusplus
}
#endif

#endif
