/* Contexts on a list of devices. */
#ifndef TESTS_DEVICES_H
#define TESTS_DEVICES_H

#include "support.h"

#include "runtime/call.h"

/* ---- suite.c ---- */

/* The engine's device, named that many times. */
const char *repeated(size_t count);

/* Opens `us` on those devices with the engine's options and `more`, in place of its context. */
void open_on(const char *devices, const char *more);

/* The backend of a device of `us`, to change at will. `real` keeps what it was. */
tfx_backend *backend_of(size_t device);
const tfx_backend *real(const tfx_device *device);
size_t index_of(const tfx_device *device);

/* Every form of lookup, on that many rows. It checks the values, and gives a hash of all the results' bytes. */
uint64_t look_up_every_way(size_t rows);

/* ---- graphs.c ---- */

/* Sums and products of that many pairs of bytes. It checks the values, and gives the results' words. */
const uint64_t *calculate(size_t *words, size_t instances);

/* ---- The cases ---- */

#define NAME_CASES(X)                                                                                                  \
    X(lists_are_read_strictly)                                                                                         \
    X(a_list_is_named_and_described) X(shares_follow_the_costs) X(a_graph_takes_its_memory_first)

/* They are in model.c. */
#define MODEL_CASES(X)                                                                                                 \
    X(nothing_races_or_strays)                                                                                         \
    X(copies_hide_behind_computing) X(the_host_does_not_wait) X(freed_batches_are_reused_without_a_race)

#define SPLIT_CASES(X)                                                                                                 \
    X(a_list_gives_a_single_devices_results)                                                                           \
    X(integers_give_a_single_devices_results)                                                                          \
    X(only_wide_lookups_are_split)                                                                                     \
    X(a_slower_device_takes_less)                                                                                      \
    X(a_gpu_and_the_cpu_work_together) X(memory_is_that_of_all_devices) X(a_failure_on_any_device_is_reported)

#define DECLARE(name) void name(void **state);
NAME_CASES(DECLARE) MODEL_CASES(DECLARE) SPLIT_CASES(DECLARE)

#endif
