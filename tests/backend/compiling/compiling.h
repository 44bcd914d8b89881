/* What compiling makes of a graph, and what is kept between runs. All of it runs on the oracle. */
#ifndef TESTS_COMPILING_H
#define TESTS_COMPILING_H

#include "backend/integers/integers.h"

#define U64 UNSIGNED(64)

/* ---- suite.c: the graph under test, which lasts until the test ends or begins another ---- */

extern tfhex_graph *recorded;
extern tfhex_program *built;

/* Makes `us` an oracle whose levels take as long as those of a large GPU, and begins a graph. */
void use_gpu_costs(const char *options);
void begin_graph(void);

/* Short forms of the calls that record. They must succeed. */
tfhex_value new_input(tfhex_type type, size_t length);
tfhex_value new_operation(tfhex_operation operation, tfhex_value a, tfhex_value b);
void new_output(tfhex_value value);

/* Compiles the graph into `built`. */
tfhex_status try_building(size_t instances);
oracle_counts build_for(size_t instances);

/* Runs `built` into new batches, which must hold `outputs` and have cost what the program and the context say. */
void check_run(const clear *outputs, const clear *inputs, size_t instances);

#define COMPILING_CASES(X)                                                                                             \
    X(a_ledgers_block_shares_its_levels)                                                                               \
    X(a_transfer_suits_its_instances)                                                                                  \
    X(work_of_every_kind_shares_levels)                                                                                \
    X(sums_propagate_their_carries_once)                                                                               \
    X(carries_ripple_where_other_work_fills_the_levels)                                                                \
    X(carries_ripple_after_a_second_result)                                                                            \
    X(a_circuit_may_have_more_ports_than_a_graph)                                                                      \
    X(refusals_name_the_node)                                                                                          \
    X(refusals_speak_of_graphs)                                                                                        \
    X(large_graphs_are_refused_early)                                                                                  \
    X(eager_calls_keep_their_programs)                                                                                 \
    X(a_repeated_run_uploads_nothing)                                                                                  \
    X(programs_take_turns_on_a_stream)                                                                                 \
    X(a_sum_goes_in_chunks)                                                                                            \
    X(a_wide_instance_narrows_to_the_cap)

COMPILING_CASES(DECLARE)

#endif
