/*
 * An oracle: a context on the CPU that reads tables instead of bootstrapping. Its secret key is all zeros, so a row's
 * phase is its body, and it does no work on masks. All above the backend is the library's own, so millions of
 * lookups can be checked in a second, with any set's ranges and budgets.
 *
 * It reads each table off centre, by up to just under half of the gap between two values, as noise would. It also
 * follows each row's weight, apart from the library's bounds, and fails the test at a lookup that is too noisy. It
 * serves the set's own message space, and has no cast key, packing key or gadget products.
 */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include "support.h"

/* `options` are the context's, with one thread unless they say otherwise. The party has no evaluation key. */
party oracle_new(const char *set, const char *options);

/* The same with that set's digits and weight budget, but rows of a few dozen words, which are far quicker to move. */
party oracle_miniature(const char *set, const char *options);

/* A miniature on each of `devices`, such as "cpu,cpu", over which even small batches are split. */
party oracle_list(const char *set, const char *devices, const char *options);

/* A miniature of a set with these moduli and this weight budget. */
party oracle_custom(unsigned message_modulus, unsigned carry_modulus, double budget, const char *options);

/* The noise that an LWE row would have, in units of a lookup's. Encryptions count as having none. */
uint64_t oracle_weight(const uint64_t *row);

typedef struct oracle_counts {
    size_t bootstraps;
    size_t levels;   /* calls of the blind rotation */
    size_t widest;   /* the most rows in one of them */
    size_t stalls;   /* levels after the first that came after a call for which a GPU would make the host wait */
    size_t on_peers; /* the bootstraps of a list's further devices. All else is of the first. */
} oracle_counts;

/* What the party's context has done since this was last asked. */
oracle_counts oracle_count(const party *who);

#endif
