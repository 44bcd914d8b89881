/* What the parts of the files suite share. Whatever these return lasts until the test ends. */
#ifndef TESTS_FILES_H
#define TESTS_FILES_H

#include "seal.h"
#include "support.h"

/* An object of any type, so that one test serves them all. */
typedef struct any {
    tfhex_object type;
    union {
        tfhex_secret *secret;
        tfhex_evalkey *key;
        tfhex_ciphertext *ciphertext;
        tfhex_publickey *public_key;
        tfhex_graph *graph;
    };
} any;

#define SECRET(object) ((any){TFHEX_OBJECT_SECRET, .secret = (object)})
#define EVALKEY(object) ((any){TFHEX_OBJECT_EVALKEY, .key = (object)})
#define CIPHERTEXT(object) ((any){TFHEX_OBJECT_CIPHERTEXT, .ciphertext = (object)})
#define GRAPH(object) ((any){TFHEX_OBJECT_GRAPH, .graph = (object)})

tfhex_status any_write(tfhex_sink *sink, any object);
tfhex_status any_read(any *object, tfhex_source *source);
void any_free(any object);

blob bytes_of(any object);
blob file_bytes(const char *path);

/* One of tests/unit/files/format1/. */
blob frozen(const char *name);

/* The caller frees it. */
any object_of(tfhex_object type, blob input);

/* Reads an object and drops it, from memory and from a stream, which must agree. */
tfhex_status try_reading(tfhex_object type, blob input, uint64_t limit);

/* Gives what is left of a blob, a few bytes at a time. */
int trickle(void *rest, void *buffer, size_t size, size_t *count);

void expect_same(blob a, blob b);

/* The heading of the file's part with that tag. */
uint8_t *find_part(blob file, const char *tag);

/* Puts a part in place of the one with the tag `place`, or before it if the new one has another tag. */
blob with_part(blob file, const char *place, const char *tag, const void *bytes, uint64_t size);

int frozen_tests(void), object_tests(void), refusal_tests(void), path_tests(void), slice_tests(void);
int group_tests(void), graph_tests(void);

#endif
