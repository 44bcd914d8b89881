/* Reading keys, ciphertexts and graphs, within --limit. A path of "-" is the standard input. */
#ifndef CLI_FILES_LOAD_H
#define CLI_FILES_LOAD_H

#include "cli/console/arguments.h"
#include "cli/files/contents.h"

/*
 * Reads a file that holds one object and nothing more, or several ciphertexts that have types and equal numbers of
 * values. It fails for any other object than `wanted`, unless that is TFHEX_OBJECT_NONE.
 */
contents load(const arguments *args, const char *path, tfhex_object wanted);

/* Reads a file of ciphertexts. One from TFHE-rs gives its rows only if `key` is not null. */
contents load_ciphertext(const arguments *args, const char *path, const contents *key);

/* As `load_ciphertext`, but a ciphertext in tfhex's format stays as small as it is on disk, in a slicer. */
contents load_slices(const arguments *args, const char *path, const contents *key);

/* Reads --eval, which must have a packing key if --pack is given. */
contents load_evalkey(const arguments *args);

/* Fails if a ciphertext can only be decrypted, or if `to_pack` is set and its results could not be packed. */
void check_computable(const contents *file, const char *path, bool to_pack);

#endif
