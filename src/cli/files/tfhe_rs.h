/* The command's handling of TFHE-rs's files. Call these only behind IS_TFHE_RS, as a build may lack them. */
#ifndef CLI_FILES_TFHE_RS_H
#define CLI_FILES_TFHE_RS_H

#include "cli/console/arguments.h"
#include "cli/files/contents.h"

/* Reads the object that `file->object` names. A ciphertext needs its `key`; without one, only its label is read. */
tfhex_status tfhe_rs_read(const arguments *args, contents *file, tfhex_source *source, const contents *key);

/* Writes a result that `address_to_tfhe_rs` has marked. It holds one value. */
tfhex_status tfhe_rs_write(tfhex_sink *sink, const contents *file);

/* Prints what the file's label says, for tfhex info. */
void tfhe_rs_describe(const contents *file);

/* Prints the file's values, one a line. It fails if their noise shows that `key` is not theirs. */
void tfhe_rs_decrypt(const contents *key, const contents *in, bool hexadecimal);

/* The type of a file's one value. It fails for a list of several. */
tfhex_type tfhe_rs_type(const contents *file);

/* Replaces a compact list's rows with one LWE row for each digit, which takes lookups. Other files stay as they are. */
void tfhe_rs_unpack(contents *file, tfhex_stream *stream);

#endif
