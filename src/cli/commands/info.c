/* tfhex info: reads a key, ciphertext or graph in full, which checks it, and describes it. */
#include "cli/commands/commands.h"
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/files/load.h"
#include "cli/files/tfhe_rs.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void print_owner(const char *object, const tfhex_params *params, const uint8_t *key_id) {
    printf("object: %s\nparams: %s%s\nkey id: ", object, printable(tfhex_params_name(params)).text,
           figure(params, "insecure") != 0 ? " (insecure)" : "");
    for (size_t i = 0; i < TFHEX_KEY_ID_SIZE; i++)
        printf("%02x", key_id[i]);
    puts(memcmp(key_id, "TFHE-rs", 7) == 0 ? " (shared by all keys from TFHE-rs with this set and tag)" : "");
}

static void print_rows(const tfhex_ciphertext *ciphertext) {
    static const char *const kinds[] = {
        "LWE",   "LWE under the small key", "LWE after a modulus switch", "GLWE", "GGSW", "polynomial", "compact",
        "packed"};
    const size_t rows = tfhex_ciphertext_rows(ciphertext);
    const tfhex_type type = tfhex_ciphertext_type(ciphertext);
    if (has_type(type))
        printf("type: %s\nvalues: %zu\n", name_type(type, false).text,
               rows / value_rows(tfhex_ciphertext_params(ciphertext), type));
    printf("kind: %s\nrows: %zu\n", kinds[tfhex_ciphertext_kind(ciphertext)], rows);
    tfhex_bounds all = {.min = INT64_MAX, .max = INT64_MIN}, next;
    for (size_t row = 0; row < rows; row++) {
        must(tfhex_ciphertext_bounds(&next, ciphertext, row));
        all.min = next.min < all.min ? next.min : all.min;
        all.max = next.max > all.max ? next.max : all.max;
        all.noise = fmax(all.noise, next.noise);
    }
    if (rows)
        printf("range: %" PRId64 " to %" PRId64 "\nnoise: up to %.3g of the modulus\n", all.min, all.max, all.noise);
}

static void print_parts(const tfhex_evalkey *key) {
    static const char *const names[] = {[TFHEX_PART_PACKING] = "packing key",
                                        [TFHEX_PART_CAST_LARGE] = "cast to the large key",
                                        [TFHEX_PART_CAST_SMALL] = "cast to the small key"};
    for (tfhex_part part = 0; part < COUNT(names); part++)
        if (tfhex_evalkey_has(key, part))
            printf("part: %s\n", names[part]);
}

static void print_port(const char *side, size_t index, tfhex_value_info port) {
    printf("%s %zu: %zu x %s", side, index + 1, port.length, name_type(port.type, false).text);
    if (port.min || port.max)
        printf(" from %" PRId64 " to %" PRId64, port.min, port.max);
    printf(*port.name ? ", named %s\n" : "%s\n", printable(port.name).text);
}

static void print_graph(const tfhex_graph *graph) {
    tfhex_value_info port;
    tfhex_value values = 0;
    while (tfhex_graph_describe(&port, graph, values + 1) == TFHEX_OK)
        values++;
    printf("object: graph\nnodes: %" PRIu32 "\n", values);
    for (size_t i = 0; tfhex_graph_describe_input(&port, graph, i) == TFHEX_OK; i++)
        print_port("input", i, port);
    for (size_t i = 0; tfhex_graph_describe_output(&port, graph, i) == TFHEX_OK; i++)
        print_port("output", i, port);
}

void run_info(const arguments *args) {
    contents file = load(args, args->operands[0], TFHEX_OBJECT_NONE);
    printf("format: %s\n", file.format == TFHEX_FORMAT_TFHEX ? "tfhex" : "TFHE-rs");
    if (IS_TFHE_RS(file))
        tfhe_rs_describe(&file);
    if (file.secret)
        print_owner("secret key", tfhex_secret_params(file.secret), tfhex_secret_key_id(file.secret));
    if (file.evalkey) {
        print_owner("evaluation key", tfhex_evalkey_params(file.evalkey), tfhex_evalkey_key_id(file.evalkey));
        print_parts(file.evalkey);
    }
    if (file.publickey)
        print_owner("public key", tfhex_publickey_params(file.publickey), tfhex_publickey_key_id(file.publickey));
    if (file.graph)
        print_graph(file.graph);
    for (const contents *part = &file; part && part->ciphertext; part = part->next) {
        print_owner("ciphertext", tfhex_ciphertext_params(part->ciphertext), tfhex_ciphertext_key_id(part->ciphertext));
        print_rows(part->ciphertext);
    }
    contents_free(&file);
}
