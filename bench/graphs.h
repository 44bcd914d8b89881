/* The graphs that are timed. Each input and output is one value for each instance. */
#ifndef BENCH_GRAPHS_H
#define BENCH_GRAPHS_H

#include "bench.h"

/*
 * A ledger's block. Its inputs are the balances, the amounts and the bids. Its outputs are the balances and, if there
 * are bids, the greatest.
 */
enum { BLOCK_ACCOUNTS = 8, BLOCK_TRANSFERS = 6, BLOCK_BIDS = 8 };
enum { BLOCK_INPUTS = BLOCK_ACCOUNTS + BLOCK_TRANSFERS + BLOCK_BIDS };

typedef struct payment {
    size_t from, to;
} payment;

/* In order. They make three dependent waves. */
extern const payment block_payments[BLOCK_TRANSFERS];

/* How much of the block there is. */
typedef struct ledger_size {
    size_t accounts, transfers, bids;
} ledger_size;

/* A lone transfer is the block's first. */
static inline ledger_size size_of_ledger(operation op) {
    return op == LEDGER ? (ledger_size){BLOCK_ACCOUNTS, BLOCK_TRANSFERS, BLOCK_BIDS} : (ledger_size){2, 1, 0};
}

/* Records the benchmark's operation on integers, or its circuit. The caller frees the graph. */
tfhex_graph *record_graph(const setup *bench);

#endif
