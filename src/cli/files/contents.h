/* What a file of keys or ciphertexts holds, in tfhex's format or in that of TFHE-rs. */
#ifndef CLI_FILES_CONTENTS_H
#define CLI_FILES_CONTENTS_H

#include <tfhex.h>

/* Of the secret key, evaluation key, public key, graph and ciphertext, at most one is not null. */
typedef struct contents {
    tfhex_format format;
    tfhex_object object;
    tfhex_secret *secret;
    tfhex_evalkey *evalkey;
    tfhex_publickey *publickey;
    tfhex_graph *graph;
    tfhex_ciphertext *ciphertext;   /* null in a file from TFHE-rs that was loaded without its key */
    tfhex_tfhe_rs_label *label;     /* what a file from TFHE-rs says of itself */
    const tfhex_tfhe_rs_label *key; /* for a result in TFHE-rs's format: the label of its key, which is borrowed */
    tfhex_slicer *slicer;           /* if it is not null, it has the rows, and `ciphertext` is an empty slice */
    struct contents *next;          /* the file's next ciphertext */
} contents;

/* TFHEX_HAS_TFHE_RS is 0 or 1. The compiler drops the calls that 0 rules out, so their functions need not exist. */
#define IS_TFHE_RS(file) (TFHEX_HAS_TFHE_RS && (file).format == TFHEX_FORMAT_TFHE_RS)

/* Makes a result be saved in TFHE-rs's format, for that key, which must outlive it. */
static inline void address_to_tfhe_rs(contents *result, const contents *key) {
    result->format = TFHEX_FORMAT_TFHE_RS;
    result->key = key->label;
}

/* Frees all that `file` owns, with the ciphertexts that follow it, but not the struct itself. */
void contents_free(contents *file);

#endif
