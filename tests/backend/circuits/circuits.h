/* Gates, netlists and programs. */
#ifndef TESTS_CIRCUITS_H
#define TESTS_CIRCUITS_H

#include "oracle.h"

/* ---- running.c ---- */

/* Each takes over an object until the test ends. */
tfhex_circuit *keep_circuit(tfhex_circuit *circuit);

/* The teardown of a test. The second frees `us` too. */
int end_circuits(void **state);
int end_circuits_and_party(void **state);

tfhex_circuit *parsed(const char *text);

/* A level takes as long as this many bootstraps for one instance on an H100, and as none for very many. */
enum { FEW = 38, MANY = 0 };

tfhex_program *compiled(const tfhex_circuit *circuit, double level_cost);

/* The bits of all inputs or all outputs, in order, for one instance after another. */
typedef struct bits {
    uint8_t *at;
    size_t each, instances;
} bits;

bits zero_bits(size_t each, size_t instances);

/* Random inputs, apart from a first instance of ones. With no count, every possible input. */
bits some_inputs(const tfhex_circuit *circuit, size_t instances);

/* Up to 64 bits of an instance. */
uint64_t field(bits from, size_t instance, size_t first, size_t count);
void set_field(bits to, size_t instance, size_t first, size_t count, uint64_t value);

tfhex_batch *encrypt_wires(uint32_t width, const uint64_t *words, size_t count);

/* tfhex_circuit_evaluate gives `wanted`. */
void expect_clear(const tfhex_circuit *circuit, bits inputs, bits wanted);

/* So does the program, on `us`. */
void expect_encrypted(const tfhex_circuit *circuit, const tfhex_program *program, bits inputs, bits wanted);

/* ---- netlists.c ---- */

/* Each string gives one output bit, for the inputs 0, 1, 2 and so on. It checks them in the clear and encrypted. */
void expect_tables(const tfhex_circuit *circuit, const char *const *tables, size_t count);

#define COMPUTES(circuit, ...)                                                                                         \
    expect_tables(circuit, (const char *[]){__VA_ARGS__}, COUNT(((const char *[]){__VA_ARGS__})))

/* The circuit has one warning for each of `words`, which end with null, and each contains its words. */
void expect_warnings(const tfhex_circuit *circuit, const char *const *words);

#define WARNS(circuit, ...) expect_warnings(circuit, (const char *[]){__VA_ARGS__, NULL})

/* ---- public.c and random.c: checks on `us`, whatever that is ---- */

/* Skips the test if the circuits are absent. Those of over `most_wires` are left out. */
void check_public_circuits(size_t most_wires, size_t instances, double level_cost);

void check_random_circuit(size_t gates, size_t instances);

#define ORACLE_CASES(X)                                                                                                \
    X(bristol_has_every_gate)                                                                                          \
    X(blif_has_every_kind_of_cover)                                                                                    \
    X(blif_ports_make_values)                                                                                          \
    X(layout_does_not_matter)                                                                                          \
    X(faults_are_named_with_their_lines)                                                                               \
    X(every_cut_netlist_is_noticed)                                                                                    \
    X(older_bristol_has_one_line_of_widths)                                                                            \
    X(ports_follow_their_writer)                                                                                       \
    X(undefined_bits_are_warned_of)                                                                                    \
    X(tables_have_any_width)                                                                                           \
    X(wide_tables_stay_in_proportion)                                                                                  \
    X(instances_are_flattened)                                                                                         \
    X(deep_and_huge_hierarchies_are_quick)                                                                             \
    X(latches_become_the_state)                                                                                        \
    X(the_state_goes_from_run_to_run)                                                                                  \
    X(long_chains_need_no_stack)                                                                                       \
    X(the_builder_checks_its_arguments)                                                                                \
    X(runs_check_their_arguments)                                                                                      \
    X(figures_are_those_of_the_run)                                                                                    \
    X(gates_work_in_every_set)                                                                                         \
    X(every_table_of_three_takes_one_bootstrap)                                                                        \
    X(random_circuits_work_in_every_set)                                                                               \
    X(random_circuits_work_in_custom_sets)                                                                             \
    X(wide_parities_are_right) X(public_circuits_are_right) X(the_manual_has_the_circuits)

#define ENGINE_CASES(X) X(gates_follow_their_tables) X(programs_chain_in_place)

#define DECLARE(name) void name(void **state);
ORACLE_CASES(DECLARE) ENGINE_CASES(DECLARE)

#endif
