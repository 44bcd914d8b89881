/* What the readers of TFHE-rs's files share: the label, the frame of a read, and the checks against a key. */
#ifndef TFX_FORMAT_TFHE_RS_LABEL_H
#define TFX_FORMAT_TFHE_RS_LABEL_H

#include "format/tfhe_rs/reader.h"
#include "objects/objects.h"
#include "tfhex/tfhe_rs.h"

struct tfhex_tfhe_rs_label {
    char name[TFX_NAME_SIZE]; /* TFHE-rs's name for the file's type */
    uint8_t *tag;             /* the user's bytes */
    size_t tag_size;

    bool of_key;     /* whether the file is a client or server key */
    tfx_owner owner; /* that key's set and id */
    bool ks32;       /* whether that key's keyswitch has 32-bit words */

    tfhex_tfhe_rs_value *values; /* of a ciphertext or list */
    size_t count;
    size_t digits_a_row; /* 1 or 2 for a list, and otherwise 0 */
};

/* Reads one kind of object, after its heading. `key` is what the caller gave to check it against. */
typedef void tfx_rs_parser(tfx_rs_reader *in, void *object, tfhex_tfhe_rs_label *label, const void *key);

/*
 * Reads the heading of that `kind` of object, and then calls `parse`. `label` may be null. If this fails, the caller
 * frees what `parse` left in `object`.
 */
tfhex_status tfx_rs_read(void *object, tfhex_tfhe_rs_label **label, tfhex_source *source, tfhex_object kind,
                         tfx_rs_parser *parse, const void *key);

/*
 * The parsers of ciphertexts and lists, whose `key` is a key's label, and of public keys, whose `key` is a set. If that
 * is null, they fill only the label.
 */
tfx_rs_parser tfx_rs_parse_ciphertext, tfx_rs_parse_list, tfx_rs_parse_publickey;

/* Reads the user's tag into the label. */
void tfx_rs_read_tag(tfx_rs_reader *in, tfhex_tfhe_rs_label *label);

/* The owner of objects with that set and the label's tag. The files name no key, so all such keys get one id. */
tfx_owner tfx_rs_owner(const tfhex_params *params, const tfhex_tfhe_rs_label *label);

/* Fails unless the argument `key` is the label of a client or server key. */
tfhex_status tfx_rs_check_key(const tfhex_tfhe_rs_label *key);

/* What a ciphertext shows of its key. */
typedef struct tfx_rs_traits {
    uint64_t dimension, message_modulus, carry_modulus;
    bool dedicated, ks32; /* a dedicated public key shows only the moduli */
} tfx_rs_traits;

/* Reads a public key's parameters. It returns their traits, and gives their noise in `noise`. */
tfx_rs_traits tfx_rs_public_params(tfx_rs_reader *in, tfx_distribution *noise);

/* Refuses traits that no key has, and those that are not of `params`, if that is given. */
void tfx_rs_match_params(tfx_rs_reader *in, tfx_rs_traits traits, const tfhex_params *params);

/* Refuses traits that no key has, and those that are not of the key with that label, if that is given. */
void tfx_rs_match_key(tfx_rs_reader *in, tfx_rs_traits traits, const tfhex_tfhe_rs_label *key);

/* Reads a ciphertext's tag, which must be its key's. */
void tfx_rs_match_tag(tfx_rs_reader *in, tfhex_tfhe_rs_label *label, const tfhex_tfhe_rs_label *key);

/* The value of that type in `rows` rows from row `first` on, each a digit in that base. */
static inline tfhex_tfhe_rs_value rs_value(tfhex_tfhe_rs_type type, size_t first, size_t rows, uint64_t base) {
    return (tfhex_tfhe_rs_value){type, type == TFHEX_TFHE_RS_BOOL ? 1 : rows * floor_log2(base), first, rows};
}

/* The type that all of a file's values have, or none. */
tfhex_type tfx_rs_common_type(const tfhex_tfhe_rs_label *label);

/* The bounds of a block whose largest value is `degree`, and whose noise has that deviation. */
static inline tfhex_bounds rs_bounds(const tfhex_params *params, uint64_t degree, double noise) {
    return (tfhex_bounds){
        .max = (int64_t)smaller(degree, INT64_MAX), .space = tfhex_params_space(params), .noise = noise};
}

#endif
