/* Freeing what a file held. */
#include "cli/files/contents.h"

#include <stdlib.h>

void contents_free(contents *file) {
    if (IS_TFHE_RS(*file))
        tfhex_tfhe_rs_label_free(file->label);
    tfhex_secret_free(file->secret);
    tfhex_evalkey_free(file->evalkey);
    tfhex_publickey_free(file->publickey);
    tfhex_graph_free(file->graph);
    tfhex_ciphertext_free(file->ciphertext);
    tfhex_slicer_free(file->slicer);
    for (contents *next = file->next, *after = NULL; next; next = after) {
        after = next->next;
        tfhex_ciphertext_free(next->ciphertext);
        tfhex_slicer_free(next->slicer);
        free(next);
    }
}
