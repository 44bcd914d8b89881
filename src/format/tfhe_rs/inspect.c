/* Reads the label of a ciphertext, a list or a public key, whichever comes next, without its words. */
#include "format/tfhe_rs/label.h"

tfhex_status tfhex_tfhe_rs_label_read(tfhex_tfhe_rs_label **label, tfhex_source *source) {
    CLEAR_OUTPUT(label);
    tfhex_format format = TFHEX_FORMAT_TFHE_RS;
    tfhex_object object = TFHEX_OBJECT_NONE;
    TRY(tfhex_source_peek(&format, &object, source));
    if (object == TFHEX_OBJECT_PUBLICKEY)
        return tfx_rs_read(NULL, label, source, object, tfx_rs_parse_publickey, NULL);
    if (object != TFHEX_OBJECT_OTHER || format != TFHEX_FORMAT_TFHE_RS) /* any other type is refused by its name */
        object = TFHEX_OBJECT_CIPHERTEXT;
    return tfx_rs_read(NULL, label, source, object, tfx_rs_parse_ciphertext, NULL);
}
