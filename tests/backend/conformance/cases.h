/* The one list of cases that every engine passes, on every shape that it takes. Each works with the party `us`. */
#ifndef TESTS_CONFORMANCE_CASES_H
#define TESTS_CONFORMANCE_CASES_H

#include "support.h"

#define CONFORMANCE_CASES(X)                                                                                           \
    /* linear.c */                                                                                                     \
    X(rows_travel_unchanged)                                                                                           \
    X(arithmetic_matches_the_clear)                                                                                    \
    X(glwe_rows_take_constants)                                                                                        \
    X(maps_gather_in_place)                                                                                            \
    X(maps_scatter)                                                                                                    \
    X(empty_batches_pass_through)                                                                                      \
    /* lookups.c */                                                                                                    \
    X(lookups_chain)                                                                                                   \
    X(lookups_take_any_batch_size)                                                                                     \
    X(lookups_take_a_table_a_row)                                                                                      \
    X(lookups_take_encrypted_tables)                                                                                   \
    X(lookups_give_several_functions)                                                                                  \
    X(lookups_take_pairs)                                                                                              \
    X(lookups_change_the_space)                                                                                        \
    X(lookups_can_be_negacyclic)                                                                                       \
    X(stages_make_a_lookup)                                                                                            \
    X(rotation_is_by_the_phase)                                                                                        \
    /* products.c */                                                                                                   \
    X(external_products_multiply)                                                                                      \
    X(products_of_trivial_rows_keep_their_bounds)                                                                      \
    X(cmux_chooses)                                                                                                    \
    X(glwe_rows_take_polynomials)                                                                                      \
    X(polynomial_products_are_exact)                                                                                   \
    /* repeatability.c */                                                                                              \
    X(integer_stages_match_the_reference)                                                                              \
    X(results_repeat)                                                                                                  \
    /* definition.c */                                                                                                 \
    X(exact_rotations_are_the_schoolbook_ones)                                                                         \
    /* refusals.c */                                                                                                   \
    X(ranges_are_guarded)                                                                                              \
    X(noise_is_guarded)                                                                                                \
    X(spaces_are_guarded)                                                                                              \
    X(bad_arguments_change_nothing)                                                                                    \
    X(bad_tables_are_refused)                                                                                          \
    X(keys_do_not_mix)                                                                                                 \
    /* sharing.c */                                                                                                    \
    X(streams_share_batches)                                                                                           \
    X(threads_share_a_context)                                                                                         \
    X(objects_are_freed_in_any_order)                                                                                  \
    /* steady.c */                                                                                                     \
    X(repeated_calls_neither_allocate_nor_wait)

#define DECLARE(name) void name(void **state);
CONFORMANCE_CASES(DECLARE)
#undef DECLARE

#endif
