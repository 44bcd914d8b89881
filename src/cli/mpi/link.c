/*
 * Messages between ranks. A blocking call of MPI would spin on a core that could be computing. So each call here only
 * starts a transfer or tests it, under a lock, and a thread that waits long sleeps.
 */
#include "cli/mpi/link.h"

#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/mpi/place.h"

#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    PIECE_BYTES = 1 << 20, /* MPI counts in an int, and a key can pass 2 GiB */
    PIECES_AT_ONCE = 64,
    BUSY_TESTS = 100, /* before a wait begins to sleep */
    NAP_NANOSECONDS = 200000
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

membership link_open(int *argc, char ***argv) {
    membership self = {0};
    int provided = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED)
        fail("this MPI library cannot be called from several threads; use Open MPI");
    MPI_Comm_rank(MPI_COMM_WORLD, &self.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &self.ranks);
    self.place = find_place();
    return self;
}

void link_close(void) { MPI_Finalize(); }

void link_abort(int status) {
    pthread_mutex_lock(&lock);
    MPI_Abort(MPI_COMM_WORLD, status);
    _exit(status);
}

/* It sleeps only while nothing moves. */
static void await(MPI_Request *requests, int count) {
    for (int idle = 0, ended = 0, indices[PIECES_AT_ONCE];; idle = ended ? 0 : idle + (idle < BUSY_TESTS)) {
        pthread_mutex_lock(&lock);
        MPI_Testsome(count, requests, &ended, indices, MPI_STATUSES_IGNORE);
        pthread_mutex_unlock(&lock);
        if (ended == MPI_UNDEFINED)
            return;
        if (idle == BUSY_TESTS)
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
}

void link_meet(void) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    await(&request, 1);
}

static void transfer(int peer, void *bytes, size_t size, bool sending) {
    for (size_t done = 0; done < size;) { // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): it knows no MPI_Testsome
        MPI_Request requests[PIECES_AT_ONCE];
        int count = 0;
        pthread_mutex_lock(&lock);
        for (; count < PIECES_AT_ONCE && done < size; count++, done += PIECE_BYTES) {
            void *piece = (char *)bytes + done;
            const int length = (int)least(size - done, PIECE_BYTES);
            if (peer == EVERYONE)
                MPI_Ibcast(piece, length, MPI_BYTE, 0, MPI_COMM_WORLD, &requests[count]);
            else if (sending)
                MPI_Isend(piece, length, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[count]);
            else
                MPI_Irecv(piece, length, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[count]);
        }
        pthread_mutex_unlock(&lock);
        await(requests, count);
    }
}

void send_bytes(int to, const void *bytes, size_t size) { transfer(to, (void *)bytes, size, true); }

void receive_bytes(int from, void *bytes, size_t size) { transfer(from, bytes, size, false); }

static tfhex_sink *new_parcel(void) {
    tfhex_sink *sink = NULL;
    must(tfhex_sink_to_memory(&sink));
    return sink;
}

static void send_parcel(int to, tfhex_sink *sink) {
    const size_t size = tfhex_sink_size(sink);
    SEND(to, size);
    send_bytes(to, tfhex_sink_bytes(sink), size);
    tfhex_sink_free(sink);
}

typedef struct parcel {
    void *bytes;
    tfhex_source *source;
} parcel;

/* Rank 0 has applied --limit to what it read. */
static parcel receive_parcel(int from) {
    size_t size = 0;
    RECEIVE(from, size);
    parcel got = {allocate(size, 1), NULL};
    receive_bytes(from, got.bytes, size);
    must(tfhex_source_from_memory(&got.source, got.bytes, size));
    must(tfhex_source_set_limit(got.source, UINT64_MAX));
    return got;
}

static void parcel_free(parcel got) {
    tfhex_source_free(got.source);
    free(got.bytes);
}

void send_evalkey(int to, const tfhex_evalkey *key) {
    tfhex_sink *sink = new_parcel();
    must(tfhex_evalkey_write(sink, key));
    send_parcel(to, sink);
}

tfhex_evalkey *receive_evalkey(int from) {
    const parcel got = receive_parcel(from);
    tfhex_evalkey *key = NULL;
    must(tfhex_evalkey_read(&key, got.source));
    parcel_free(got);
    return key;
}

void send_ciphertexts(int to, tfhex_ciphertext *const *ciphertexts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        tfhex_sink *sink = new_parcel();
        must(tfhex_ciphertext_write(sink, ciphertexts[i]));
        send_parcel(to, sink);
    }
}

void receive_ciphertexts(int from, tfhex_ciphertext **ciphertexts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const parcel got = receive_parcel(from);
        must(tfhex_ciphertext_read(&ciphertexts[i], got.source));
        parcel_free(got);
    }
}
