/* Loads a command's ciphertexts, checks them against the key and each other, and slices them by value. */
#include "cli/files/operands.h"

#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/files/load.h"
#include "cli/files/tfhe_rs.h"

#include <stdlib.h>
#include <string.h>

static shape shape_of(const contents *file) {
    const tfhex_params *params = tfhex_ciphertext_params(file->ciphertext);
    const tfhex_type type = IS_TFHE_RS(*file) ? tfhe_rs_type(file) : tfhex_ciphertext_type(file->ciphertext);
    const size_t rows = value_rows(params, type);
    return (shape){type, rows, IS_TFHE_RS(*file) ? 1 : tfhex_slicer_rows(file->slicer) / rows};
}

void add_operands(operands *list, const char *path, contents file) {
    for (;;) {
        contents *next = file.next;
        file.next = NULL;
        list->items = reallocate(list->items, list->count + 1, sizeof *list->items);
        list->items[list->count++] = (operand){path, file, shape_of(&file)};
        if (!next)
            return;
        file = *next;
        free(next);
    }
}

void require_one(const contents *file, const char *path) {
    if (file->next)
        fail("%s: the file holds several outputs of a circuit or a graph, which only circuit, run, pack, decrypt and "
             "info take",
             path);
}

/* The library would refuse it too, but only once the key is prepared, and could not say which file it is. */
static void check_key(const contents *file, const char *path, const contents *key, const char *key_path) {
    const tfhex_params *own = tfhex_ciphertext_params(file->ciphertext), *keys = tfhex_evalkey_params(key->evalkey);
    if (memcmp(tfhex_ciphertext_key_id(file->ciphertext), tfhex_evalkey_key_id(key->evalkey), TFHEX_KEY_ID_SIZE) == 0)
        return;
    if (strcmp(tfhex_params_name(own), tfhex_params_name(keys)) != 0)
        fail("%s is for the parameter set %s, but %s is for %s; make both from one secret key", path,
             tfhex_params_name(own), key_path, tfhex_params_name(keys));
    fail("%s and %s belong to different keys; make both from one secret key", path, key_path);
}

void load_operands(operands *list, const arguments *args, const char *path, const contents *key, bool several) {
    const contents file = load_slices(args, path, key);
    for (const contents *part = &file; part; part = part->next) {
        check_computable(part, path, args->given[PACK]);
        check_key(part, path, key, args->given[EVAL]);
    }
    if (!several)
        require_one(&file, path);
    add_operands(list, path, file);
}

void operands_free(operands *list) {
    for (size_t i = 0; i < list->count; i++)
        contents_free(&list->items[i].file);
    free(list->items);
    *list = (operands){0};
}

size_t count_instances(const operands *list) {
    const char *unit = list->of_vectors ? "instance" : "value";
    const operand *many = NULL;
    for (const operand *next = list->items; next < list->items + list->count; next++) {
        if (next->shape.count == 1)
            continue;
        if (many && many->shape.count != next->shape.count)
            fail("%s holds %zu %ss, but %s holds %zu; give equal numbers, or one %s for all", many->path,
                 many->shape.count, unit, next->path, next->shape.count, unit);
        many = next;
    }
    return many ? many->shape.count : 1;
}

tfhex_ciphertext *slice_values(const operand *from, size_t first, size_t count) {
    tfhex_ciphertext *slice = NULL;
    must(tfhex_slicer_get(&slice, from->file.slicer, first * from->shape.rows, count * from->shape.rows));
    return slice;
}

type_name name_operand(const operand *which) { return name_type(which->shape.type, IS_TFHE_RS(which->file)); }
