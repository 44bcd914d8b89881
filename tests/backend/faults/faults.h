/* Memory that runs out, memory caps, and faults on the device. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include "support.h"

/* ---- ledger.c: it knows what a script holds, and refuses one of its allocations ---- */

/* Whether the allocation that is about to be made is the one to fail. */
bool ledger_refuses(void);

/* Each passes on its pointer, which may be null. Unless `bytes` is 0, they are overwritten when struck off. */
void *ledger_enter(void *pointer, size_t bytes);
void *ledger_strike(void *pointer);

/* Runs the script once for each of its allocations, with that one failing. No run may leak. */
void fail_each_allocation(const char *name, void (*script)(void));

/* The same for about that many of them, evenly spread, unless TFHEX_TEST_LARGE is set. */
void fail_some_allocations(const char *name, void (*script)(void), size_t samples);

/* The teardown of a test, which may have ended within a script. */
int ledger_close(void **state);

/* The loop of STEP. `made` points to the object that the call makes, and `out` is its output; either may be null. */
void step_begin(const tfhex_batch *out);
bool step_again(tfhex_status status, const void *made, const char *file, int line);

#define STEP_WITH(made, out, call) for (step_begin(out); step_again(call, made, __FILE__, __LINE__);)

/* A call of a script. If it meets the failure, it must say so and change nothing, and is then repeated. */
#define STEP(call)                                                                                                     \
    STEP_WITH(NULL, NULL, call) {}
#define MAKES(object, call)                                                                                            \
    STEP_WITH((const void *)&(object), NULL, call) {}
#define WRITES(batch, call)                                                                                            \
    STEP_WITH(NULL, batch, call) {}

/* The same for a call that may do without what it was refused. */
void forgive_next_step(void);

/* ---- server.c ---- */

/* fail_each_allocation, for a script that must leave nothing on the device of `us`. */
void run_on_context(const char *name, void (*script)(void));

/* ---- suite.c ---- */

/* A small set that `engine` takes. */
const char *small_set(bool multi_bit);

extern const uint64_t successors[16];

#define HOST_CASES(X)                                                                                                  \
    X(keys_survive_each_failure)                                                                                       \
    X(encryption_survives_each_failure)                                                                                \
    X(files_survive_each_failure)                                                                                      \
    X(tfhe_rs_files_survive_each_failure)                                                                              \
    X(caps_are_read_strictly)                                                                                          \
    X(graphs_survive_each_failure) X(netlists_survive_each_failure) X(circuits_survive_each_failure)

#define ENGINE_CASES(X)                                                                                                \
    X(contexts_survive_each_failure)                                                                                   \
    X(lookups_survive_each_failure)                                                                                    \
    X(a_lookup_needs_what_is_said) X(any_cap_gives_the_answer_or_a_refusal) X(a_fault_sticks_to_its_stream)

/* These need no more than one set, whose key has every part. */
#define ONCE_CASES(X)                                                                                                  \
    X(contexts_survive_each_failure)                                                                                   \
    X(linear_calls_survive_each_failure)                                                                               \
    X(products_survive_each_failure) X(lists_survive_each_failure) X(integers_survive_each_failure)

/* They are in tests/backend/cuda/faults.cu. After the last, the process can use CUDA no more. */
#define CUDA_CASES(X)                                                                                                  \
    X(the_current_device_stays)                                                                                        \
    X(memory_is_freed_when_idle) X(a_gpu_without_clusters_falls_back) X(a_real_fault_is_reported)

#define DECLARE(name) void name(void **state);
HOST_CASES(DECLARE) ENGINE_CASES(DECLARE) ONCE_CASES(DECLARE) CUDA_CASES(DECLARE)

#endif
