/*
 * The files that TFHE-rs 1.7 writes with safe_serialize. docs/tfhe-rs.md says what they can and cannot show.
 *
 * These calls are in a library of their own, which needs OpenSSL's libcrypto: libtfhex_tfhe_rs goes with libtfhex, and
 * libtfhex_tfhe_rs_server, which lacks tfhex_tfhe_rs_secret_read, with libtfhex_server.
 */
#ifndef TFHEX_TFHE_RS_H
#define TFHEX_TFHE_RS_H

#include "client.h"
#include "files.h"
#include "server.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Labels ---- */

/**
 * What a file says besides its words. A key's label has its parameters and its tag, which are all that ciphertexts can
 * be checked against. A ciphertext's label has the types of its values too. A label never changes.
 *
 * The calls that read a file take null for `label` if you do not want it. They return TFHEX_OK, a status of their
 * source, TFHEX_ERROR_VERSION for another release of TFHE-rs, or TFHEX_ERROR_UNSUPPORTED for a type or feature that
 * tfhex lacks.
 */
typedef struct tfhex_tfhe_rs_label tfhex_tfhe_rs_label;

/** One of TFHE-rs's types, without its width. */
typedef enum tfhex_tfhe_rs_type {
    /** FheBool: one row that holds 0 or 1. */
    TFHEX_TFHE_RS_BOOL = 0,
    /** FheUint: a row for each digit in base message_modulus, the least significant first. */
    TFHEX_TFHE_RS_UINT = 1,
    /** FheInt: the same in two's complement. */
    TFHEX_TFHE_RS_INT = 2
} tfhex_tfhe_rs_type;

/** One of TFHE-rs's values, as consecutive rows. */
typedef struct tfhex_tfhe_rs_value {
    tfhex_tfhe_rs_type type;
    /** The width: 64 for an FheUint64, and 1 for an FheBool. */
    size_t bits;
    /** Its first row. */
    size_t first;
    /** Its number of rows, which TFHE-rs calls blocks. */
    size_t rows;
} tfhex_tfhe_rs_value;

/**
 * Reads the next ciphertext, list or public key of `source`, and makes only its `label`. That takes no key. Returns
 * TFHEX_OK, or why the file is refused.
 */
TFHEX_API tfhex_status tfhex_tfhe_rs_label_read(tfhex_tfhe_rs_label **label, tfhex_source *source);

/** Frees `label`, which may be null. */
TFHEX_API void tfhex_tfhe_rs_label_free(tfhex_tfhe_rs_label *label);

/**
 * Returns TFHE-rs's name for what the file holds, without a width, such as "ClientKey" or "CompressedFheUint". It lives
 * as long as `label`.
 */
TFHEX_API const char *tfhex_tfhe_rs_label_name(const tfhex_tfhe_rs_label *label);

/** Returns the bytes of the tag that TFHE-rs lets users put on a key. They live as long as `label`, even if empty. */
TFHEX_API const uint8_t *tfhex_tfhe_rs_label_tag(const tfhex_tfhe_rs_label *label);

/** Returns the number of bytes in the label's tag. */
TFHEX_API size_t tfhex_tfhe_rs_label_tag_size(const tfhex_tfhe_rs_label *label);

/** Returns the number of values in the label's file: 0 for a key, 1 for a ciphertext, and any for a list. */
TFHEX_API size_t tfhex_tfhe_rs_label_values(const tfhex_tfhe_rs_label *label);

/**
 * Gives the `value` with that `index`, which must be below the number of values, or the call returns
 * TFHEX_ERROR_ARGUMENT. Its rows are those of the batch that tfhex_tfhe_rs_upload makes.
 */
TFHEX_API tfhex_status tfhex_tfhe_rs_label_value(tfhex_tfhe_rs_value *value, const tfhex_tfhe_rs_label *label,
                                                 size_t index);

/* ---- Keys ---- */

/**
 * Reads a ClientKey from `source`, and makes `secret` of its two main secrets and that of a dedicated public key.
 * `label` is what its ciphertexts are read against. Returns TFHEX_ERROR_PARAMS if tfhex cannot use its parameters.
 */
TFHEX_API tfhex_status tfhex_tfhe_rs_secret_read(tfhex_secret **secret, tfhex_tfhe_rs_label **label,
                                                 tfhex_source *source);

/**
 * Reads a CompressedServerKey from `source`, and makes `key` of its keyswitch, bootstrap and cast keys. `label` is what
 * its ciphertexts are read against.
 *
 * The file does not say how noisy the key is. `params` may give the key's set, whose dimensions must be the file's.
 * If it is null, a key with the shape of a set that TFHE-rs publishes gets that set's noise. Any other is assumed to
 * have the least secure noise: its set is then named "tfhe-rs-assumed-noise", and has the figure "noise_assumed".
 * Either way, a key whose lookups would fail more often than 2^-128 gives TFHEX_ERROR_PARAMS.
 */
TFHEX_API tfhex_status tfhex_tfhe_rs_evalkey_read(tfhex_evalkey **key, tfhex_tfhe_rs_label **label,
                                                  tfhex_source *source, const tfhex_params *params);

/**
 * Reads a CompactPublicKey, compressed or not, from `source` into `key`. `params` is the set of its server key, which
 * the file leaves out. Returns TFHEX_ERROR_KEY if it is not for that set, and TFHEX_ERROR_PARAMS if the set is secure
 * and the key's noise is not.
 */
TFHEX_API tfhex_status tfhex_tfhe_rs_publickey_read(tfhex_publickey **key, tfhex_tfhe_rs_label **label,
                                                    tfhex_source *source, const tfhex_params *params);

/* ---- Ciphertexts ---- */

/**
 * Reads an FheBool, FheUint or FheInt, compressed or not, from `source`. `ciphertext` gets TFHEX_LWE rows of that type,
 * and an FheBool is one wire. A CompactCiphertextList gives TFHEX_COMPACT rows with no type. `key` is the label of the
 * client or server key that the rows are to belong to.
 *
 * The call returns TFHEX_ERROR_KEY if the file's dimension, moduli, keyswitch width or tag are not the key's. Nothing
 * tells apart two keys that agree in those.
 */
TFHEX_API tfhex_status tfhex_tfhe_rs_ciphertext_read(tfhex_ciphertext **ciphertext, tfhex_tfhe_rs_label **label,
                                                     tfhex_source *source, const tfhex_tfhe_rs_label *key);

/**
 * Makes `batch` on `stream`, with a TFHEX_LWE row for each digit of each value of `ciphertext`. `label` must be the one
 * that was read with it, or the call returns TFHEX_ERROR_ARGUMENT. A list may hold two digits in a row, so it takes a
 * lookup for each digit, as TFHE-rs's expand() does, and the call waits for those. If the values have one type, the
 * batch has that.
 */
TFHEX_API tfhex_status tfhex_tfhe_rs_upload(tfhex_stream *stream, tfhex_batch **batch,
                                            const tfhex_ciphertext *ciphertext, const tfhex_tfhe_rs_label *label);

/**
 * Writes to `sink` the rows of `ciphertext` that `value` names, as an FheBool, FheUint or FheInt, which passes
 * TFHE-rs's conformance check. `key` is the label of their client or server key.
 *
 * Each row must hold one digit with no carry, and be no noisier than the result of a lookup. Otherwise the call
 * returns TFHEX_ERROR_RANGE or TFHEX_ERROR_NOISE, and writes nothing.
 */
TFHEX_API tfhex_status tfhex_tfhe_rs_ciphertext_write(tfhex_sink *sink, const tfhex_ciphertext *ciphertext,
                                                      const tfhex_tfhe_rs_value *value, const tfhex_tfhe_rs_label *key);

#ifdef __cplusplus
}
#endif

#endif
