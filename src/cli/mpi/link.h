/* Bytes and ciphertexts between ranks, of any size. Threads may use it at once, each with a rank of its own. */
#ifndef CLI_MPI_LINK_H
#define CLI_MPI_LINK_H

#include "cli/compute/context.h"

/* In place of a rank: from rank 0 to all the others, which name this too. */
enum { EVERYONE = -1 };

typedef struct membership {
    int rank, ranks;
    placement place;
} membership;

membership link_open(int *argc, char ***argv);

/* Waits until every rank has called it. */
void link_meet(void);

void link_close(void);

/* Ends every rank at once. */
_Noreturn void link_abort(int status);

void send_bytes(int to, const void *bytes, size_t size);
void receive_bytes(int from, void *bytes, size_t size);

#define SEND(to, value) send_bytes(to, &(value), sizeof(value))
#define RECEIVE(from, value) receive_bytes(from, &(value), sizeof(value))

/* Objects travel in the file format, with its checksums, and with seeds if they have them. */
void send_evalkey(int to, const tfhex_evalkey *key);
tfhex_evalkey *receive_evalkey(int from);
void send_ciphertexts(int to, tfhex_ciphertext *const *ciphertexts, size_t count);
void receive_ciphertexts(int from, tfhex_ciphertext **ciphertexts, size_t count);

#endif
