/* Scripts for all that needs no context. */
#include "faults.h"

#include "objects/objects.h"

#include <stdio.h>
#include <unistd.h>

static void check_decrypts(const tfhex_secret *secret, tfhex_ciphertext *rows) {
    uint64_t values[16] = {0};
    STEP(tfhex_lwe_decrypt(values, 16, secret, rows));
    assert_memory_equal(values, successors, sizeof values);
    tfhex_ciphertext_free(rows);
}

static void make_keys(void) {
    party own = {0};
    tfhex_ciphertext *rows = NULL;
    MAKES(own.params, tfhex_params_find(&own.params, "insecure-test"));
    tfhex_params_free(own.params);
    MAKES(own.params, tfhex_params_parse(&own.params, small_set(true), strlen(small_set(true))));
    MAKES(own.secret, tfhex_secret_from_seed(&own.secret, own.params, (uint8_t[32]){1}, 32));
    tfhex_secret_free(own.secret);
    MAKES(own.secret, tfhex_secret_generate(&own.secret, own.params));
    MAKES(own.key, tfhex_evalkey_generate(&own.key, own.secret));
    for (int dedicated = 0; dedicated < 2; dedicated++) {
        tfhex_publickey *key = NULL;
        MAKES(key, (dedicated ? tfhex_publickey_generate_dedicated : tfhex_publickey_generate)(&key, own.secret));
        MAKES(rows, tfhex_public_encrypt(&rows, key, successors, 16, 15));
        check_decrypts(own.secret, rows);
        tfhex_publickey_free(key);
    }
    party_free(&own);
}

/* A failure must leave the old part. */
static tfhex_status extend(tfhex_evalkey *key, tfhex_part part) {
    const tfhex_evalkey before = *key;
    const tfhex_status status = tfhex_evalkey_extend(key, us.secret, part);
    assert_true(status == TFHEX_OK ||
                (key->keys[TFX_FOR_CAST].words == before.keys[TFX_FOR_CAST].words &&
                 key->keys[TFX_FOR_PACKING].words == before.keys[TFX_FOR_PACKING].words &&
                 key->keys[TFX_FOR_CAST].spec.destination == before.keys[TFX_FOR_CAST].spec.destination));
    return status;
}

static void add_parts(void) {
    tfhex_evalkey *key = NULL;
    MAKES(key, tfhex_evalkey_generate(&key, us.secret));
    STEP(extend(key, TFHEX_PART_PACKING));
    STEP(extend(key, TFHEX_PART_CAST_LARGE));
    STEP(extend(key, TFHEX_PART_CAST_SMALL));
    tfhex_evalkey_free(key);
}

static void search_for_a_set(void) {
    tfhex_params *params = NULL;
    MAKES(params, tfhex_params_search(&params, 2, 3, -128));
    tfhex_params_free(params);
}

void keys_survive_each_failure(void **state) {
    fail_each_allocation("a search", search_for_a_set);
    fail_each_allocation("keys", make_keys);
    fail_each_allocation("parts", add_parts);
}

static tfhex_status encrypt_to_memory(tfhex_type type) {
    tfhex_sink *sink = NULL;
    TRY(tfhex_sink_to_memory(&sink));
    const tfhex_status status = tfhex_encrypt_to_sink(sink, us.secret, type, successors, 16, 15);
    tfhex_sink_free(sink);
    return status;
}

static void encrypt_every_kind(void) {
    static uint64_t zeros[256], values[COUNT(zeros)];
    tfhex_ciphertext *rows = NULL, *other = NULL, *sum = NULL;
    tfhex_publickey *key = NULL;
    MAKES(rows, tfhex_ggsw_encrypt(&rows, us.secret, successors, 1, 1));
    tfhex_ciphertext_free(rows);
    MAKES(rows, tfhex_table_encrypt(&rows, us.secret, successors, 16, 15));
    STEP(tfhex_decrypt_phases(values, COUNT(values), us.secret, rows));
    tfhex_ciphertext_free(rows);
    MAKES(rows, tfhex_glwe_encrypt(&rows, us.secret, zeros, COUNT(zeros), 1));
    STEP(tfhex_glwe_decrypt(values, COUNT(values), us.secret, rows));
    assert_memory_equal(values, zeros, sizeof values);
    tfhex_ciphertext_free(rows);

    STEP(encrypt_to_memory((tfhex_type){TFHEX_UNTYPED, 0}));
    STEP(encrypt_to_memory((tfhex_type){TFHEX_UNSIGNED, 4}));

    MAKES(key, tfhex_publickey_generate(&key, us.secret));
    MAKES(rows, tfhex_public_encrypt(&rows, key, successors, 16, 15));
    MAKES(other, tfhex_ciphertext_expand(&other, rows));
    tfhex_ciphertext_free(rows);
    MAKES(rows, tfhex_lwe_encrypt(&rows, us.secret, zeros, 16, 0));
    MAKES(sum, tfhex_ciphertext_add(&sum, rows, other));
    check_decrypts(us.secret, sum);
    tfhex_ciphertext_free(rows);
    tfhex_ciphertext_free(other);
    tfhex_publickey_free(key);
}

void encryption_survives_each_failure(void **state) { fail_each_allocation("encryption", encrypt_every_kind); }

typedef struct objects {
    tfhex_secret *secret;
    tfhex_evalkey *key;
    tfhex_publickey *public_key;
    tfhex_graph *graph;
    tfhex_ciphertext *rows[2];
} objects;

static objects originals;
static char path[4096];

static void objects_free(objects *all) {
    tfhex_secret_free(all->secret);
    tfhex_evalkey_free(all->key);
    tfhex_publickey_free(all->public_key);
    tfhex_graph_free(all->graph);
    tfhex_ciphertext_free(all->rows[0]);
    tfhex_ciphertext_free(all->rows[1]);
    *all = (objects){0};
}

/* A sink or source that has failed halfway is of no more use, so a step takes a new one. */
static tfhex_status write_all(tfhex_sink **sink, bool to_file) {
    tfhex_sink_free(*sink);
    TRY(to_file ? tfhex_sink_to_path(sink, path, TFHEX_OVERWRITE_ALWAYS) : tfhex_sink_to_memory(sink));
    TRY(tfhex_secret_write(*sink, originals.secret));
    TRY(tfhex_evalkey_write(*sink, originals.key));
    TRY(tfhex_publickey_write(*sink, originals.public_key));
    TRY(tfhex_graph_write(*sink, originals.graph));
    TRY(tfhex_ciphertext_write(*sink, originals.rows[0]));
    TRY(tfhex_ciphertext_write(*sink, originals.rows[1]));
    return tfhex_sink_commit(*sink);
}

static tfhex_status read_all(objects *all, tfhex_source **source, const tfhex_sink *memory) {
    objects_free(all);
    tfhex_source_free(*source);
    TRY(memory ? tfhex_source_from_memory(source, tfhex_sink_bytes(memory), tfhex_sink_size(memory))
               : tfhex_source_from_path(source, path));
    TRY(tfhex_secret_read(&all->secret, *source));
    TRY(tfhex_evalkey_read(&all->key, *source));
    TRY(tfhex_publickey_read(&all->public_key, *source));
    TRY(tfhex_graph_read(&all->graph, *source));
    TRY(tfhex_ciphertext_read(&all->rows[0], *source));
    return tfhex_ciphertext_read(&all->rows[1], *source);
}

typedef struct slicing {
    tfhex_slicer *slicer;
    tfhex_ciphertext *slice;
} slicing;

static const tfhex_ciphertext *the_slice(void *work) { return ((slicing *)work)->slice; }

/* Writes the slice, and takes it from the file again. */
static tfhex_status join_and_slice(slicing *work) {
    tfhex_sink *sink = NULL;
    tfhex_source *source = NULL;
    tfhex_status status = tfhex_sink_to_path(&sink, path, TFHEX_OVERWRITE_ALWAYS);
    status = status ? status : tfhex_ciphertext_write_slices(sink, 16, the_slice, work);
    status = status ? status : tfhex_sink_commit(sink);
    status = status ? status : tfhex_source_from_path(&source, path);
    status = status ? status : tfhex_slicer_read(&work->slicer, source);
    tfhex_sink_free(sink);
    tfhex_source_free(source);
    return status;
}

static void in_slices(void) {
    for (size_t i = 0; i < COUNT(originals.rows); i++) {
        slicing work = {.slice = originals.rows[i]};
        STEP(join_and_slice(&work));
        MAKES(work.slice, tfhex_slicer_get(&work.slice, work.slicer, 0, 16));
        check_decrypts(originals.secret, work.slice);
        tfhex_slicer_free(work.slicer);
    }
}

static void round_trip(bool by_file) {
    tfhex_sink *sink = NULL;
    tfhex_source *source = NULL;
    objects all = {0};
    STEP(write_all(&sink, by_file));
    STEP(read_all(&all, &source, by_file ? NULL : sink));
    for (size_t i = 0; i < COUNT(all.rows); i++) {
        check_decrypts(all.secret, all.rows[i]);
        all.rows[i] = NULL;
    }
    objects_free(&all);
    tfhex_source_free(source);
    tfhex_sink_free(sink);
}

static void through_memory(void) { round_trip(false); }

static void through_a_file(void) { round_trip(true); }

static tfhex_status write_set(tfhex_sink **sink, const tfhex_params *params) {
    tfhex_sink_free(*sink);
    TRY(tfhex_sink_to_memory(sink));
    return tfhex_params_write(*sink, params);
}

static void load_a_set(void) {
    tfhex_params *params = NULL;
    tfhex_sink *sink = NULL;
    MAKES(params, tfhex_params_load(&params, path));
    STEP(write_set(&sink, params));
    tfhex_sink_free(sink);
    tfhex_params_free(params);
}

void files_survive_each_failure(void **state) {
    tfhex_source *frozen = NULL;
    OK(tfhex_source_from_path(&frozen, FROZEN_FILES "/every.graph"));
    OK(tfhex_graph_read(&originals.graph, frozen));
    tfhex_source_free(frozen);
    char folder[] = "/tmp/tfhex-faults-XXXXXX";
    assert_non_null(mkdtemp(folder));
    (void)snprintf(path, sizeof path, "%s/objects", folder);
    OK(tfhex_secret_generate(&originals.secret, us.params));
    OK(tfhex_evalkey_generate(&originals.key, originals.secret));
    OK(tfhex_publickey_generate(&originals.public_key, originals.secret));
    OK(tfhex_lwe_encrypt(&originals.rows[0], originals.secret, successors, 16, 15));
    OK(tfhex_public_encrypt(&originals.rows[1], originals.public_key, successors, 16, 15));
    fail_each_allocation("a file", through_a_file);
    fail_each_allocation("slices", in_slices);
    FILE *text = fopen(path, "w");
    assert_true(text && fputs(small_set(false), text) >= 0 && fclose(text) == 0);
    fail_each_allocation("a set's file", load_a_set);
    assert_true(unlink(path) == 0 && rmdir(folder) == 0); /* so no draft was left */
    OK(tfhex_evalkey_extend(originals.key, originals.secret, TFHEX_PART_CAST_SMALL));
    fail_each_allocation("memory", through_memory);
    objects_free(&originals);
}
