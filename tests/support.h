/* What the suites share: assertions on statuses, engines, keys, and short ways from values to batches and back. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <tfhex.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Fails the test at that file and line, unless `got` is `wanted` and a failure's message holds `words`. */
void expect_status(tfhex_status got, tfhex_status wanted, const char *words, const char *file, int line);

/* The call must succeed. */
#define OK(call) expect_status(call, TFHEX_OK, "", __FILE__, __LINE__)

/* The call must fail with TFHEX_ERROR_<status>, and its message must hold `words`. */
#define REFUSED(status, words, call) expect_status(call, TFHEX_ERROR_##status, words, __FILE__, __LINE__)

#define assert_near(a, b, tolerance) assert_true(fabs((a) - (b)) <= (tolerance))

/* ---- Engines and suites ---- */

/* A device with a context's options, under the name by which tfhex-tests takes it. */
typedef struct test_engine {
    const char *name, *device, *options;
    bool gpu, exact, fused;
    bool narrow; /* an instruction set that the engine `cpu` takes only for want of a wider one */
    bool list;   /* several devices, over which party_open has even small batches split */
} test_engine;

/* The engine that the running suite is for. */
extern const test_engine *engine;

/* A suite returns its number of failures, or this. */
enum { SKIPPED = -1 };

/* Prints the reason, and returns SKIPPED. */
int skipped(const char *reason);

/* The suites, which main.c lists with the engines that each takes. */
int search_suite(void), guarantee_suite(void), pitfalls_suite(void), isas_suite(void);
int names_suite(void), differences_suite(void);
int math_suite(void), params_suite(void), client_suite(void), select_suite(void), contexts_suite(void);
int host_faults_suite(void), faults_suite(void), counts_suite(void), narrow_suite(void), rounded_suite(void);
int conformance_suite(void), sets_suite(void), noise_suite(void), vectors_suite(void), lists_suite(void);
int files_suite(void), queues_suite(void), fused_step_suite(void), horner_step_suite(void), gpu_suite(void);
int chains_suite(void), programs_suite(void), selftest_suite(void);
int circuits_suite(void), circuits_oracle_suite(void), graphs_suite(void), graphs_oracle_suite(void);
int devices_suite(void), compiling_suite(void), kernels_suite(void), tfhe_rs_suite(void);
int integers_suite(void), integers_oracle_suite(void), reproducible_suite(void);

/* ---- Memory and objects that last until the test ends ---- */

/* Zeroed memory for `count` items. It never returns NULL. */
void *scratch(size_t count, size_t size);

/* Takes over an object, and returns it. */
tfhex_ciphertext *keep_ciphertext(tfhex_ciphertext *ciphertext);
tfhex_batch *keep_batch(tfhex_batch *batch);
tfhex_table *keep_table(tfhex_table *table);
tfhex_graph *keep_graph(tfhex_graph *graph);
tfhex_program *keep_program(tfhex_program *program);

/* Frees all of the above. It is the teardown of each TEST. */
int end_test(void **state);

#define TEST(function) cmocka_unit_test_teardown(function, end_test)

/* ---- Test data: the same on every run ---- */

/* Starts the sequence afresh. */
void seed_test_data(uint64_t seed);

/* The whole number in that environment variable, or `usual` if it is not set. */
uint64_t setting(const char *name, uint64_t usual);

/* Uniform over all words, and nearly uniform below `limit`. */
uint64_t random_word(void);
uint64_t random_below(uint64_t limit);

/* From 1 to `widest`, and as likely to lie in any octave as in another. */
size_t random_width(size_t widest);

/* Arrays of such numbers, in scratch memory. */
uint64_t *random_values(size_t count, uint64_t below);
uint64_t *random_words(size_t count);

/* Makes the library's keys and noise the same on every run too, and so a measurement's verdict. */
void fix_randomness(void);

/* out += a * b modulo X^size + 1, by the definition. */
void schoolbook_add(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t size);

/* ---- A key on an engine ---- */

/* A client and its server in one: a set, its keys, and a context with a stream. */
typedef struct party {
    tfhex_params *params;
    tfhex_secret *secret;
    tfhex_evalkey *key;
    tfhex_context *context;
    tfhex_stream *stream;
    uint64_t space; /* the number of values that a row can hold */
    size_t size;    /* N, the polynomial size */
} party;

/* The party that the helpers below work with. */
extern party us;

/* A built-in set's name, or the text of a custom one. */
tfhex_params *params_from(const char *set);

/* The text of an insecure multi-bit set with one mask, and one gadget level of the widest digits that `fused` takes. */
const char *multi_bit_set(unsigned grouping, unsigned steps, unsigned size);

/* Whether sets of full size are affordable: on a GPU, or if TFHEX_TEST_LARGE is set. */
bool at_full_size(void);

/* As the noise model assumes, exactly half of the key's bits are set, and its groups take each pattern in turn. */
tfhex_secret *balanced_secret(const tfhex_params *params);

/* The text of an insecure set with 16 values. Groups of 1 are the classic bootstrap. */
#define SMALL_SET(grouping, n, k, size, base_log, levels)                                                              \
    "insecure = yes\nlwe_noise = tuniform 30\nglwe_noise = tuniform 10\nmessage_modulus = 4\ncarry_modulus = 4\n"      \
    "grouping = " #grouping "\nlwe_dimension = " #n "\nglwe_dimension = " #k "\npolynomial_size = " #size              \
    "\npbs_base_log = " #base_log "\npbs_level = " #levels "\nks_base_log = 3\nks_level = 6\n"

/* One whose wide batches take the Horner kernels. They hold the mask words of four steps, and this has five. */
#define SMALL_HORNER_SET SMALL_SET(3, 15, 1, 2048, 21, 1) "modulus_switch = centred\n"

/* How opening a context ends for a key of that set. */
tfhex_status open_status(const char *set, const char *device, const char *options);

/* False, with a message, if the set's fused kernels need clusters and `engine` has none. */
bool engine_takes(const char *set);
bool engine_takes_params(const tfhex_params *params);

/* Makes a list's devices seem equally fast and two rows wide, so that even a test's batches are split, in chunks. */
void split_eagerly(tfhex_context *context);

/* The keys of a party as the set of its narrow key sees them, so that any engine rotates with that key. Not yet open.
 */
party party_of_narrow_key(const party *who);

/* Makes keys, and opens them on `engine`. */
party party_new(const char *set);

/* Gives a party that has an evaluation key its context and stream. party_free releases all that a party has. */
void party_open(party *who, const char *device, const char *options);
void party_close(party *who); /* undoes only party_open */
void party_free(party *who);

/* What tfhex_params_get gives for that name. */
double figure(const tfhex_params *params, const char *name);

/* Short forms of the public calls, for the party `us`. They must succeed, and their results last until the test ends.
 */
tfhex_batch *empty(void);
tfhex_batch *upload(const tfhex_ciphertext *ciphertext);
tfhex_ciphertext *download(const tfhex_batch *batch);
tfhex_batch *encrypt(tfhex_kind kind, const uint64_t *values, size_t count, uint64_t max);
tfhex_batch *encrypt_tables(const uint64_t *values, size_t count);
tfhex_table *table_of(const uint64_t *values, size_t count);
tfhex_bounds bounds_of(const tfhex_batch *batch, size_t row);
uint64_t *words_of(const tfhex_batch *batch);

/* The mean square of the difference between the phases and the encoded values. */
double noise_variance(const tfhex_batch *batch, const uint64_t *values, size_t count);

/* Fails the test unless the batch decrypts to those values. */
void expect_values(const tfhex_batch *batch, const uint64_t *values, size_t count, const char *file, int line);

#define HOLDS(batch, values, count) expect_values(batch, values, count, __FILE__, __LINE__)

/* Between these two, allocations and waits are counted. They are in backend/conformance/steady.c. */
void count_slow_calls(void);
size_t slow_calls_counted(void);

/* tfx_allocate, unless backend/faults/ledger.c is to fail it. */
void *ledger_allocate(size_t count, size_t size);

/* Applies the table with these entries to clear values. */
uint64_t *applied(const uint64_t *entries, const uint64_t *values, size_t count);

#endif
