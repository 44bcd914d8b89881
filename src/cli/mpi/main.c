/* tfhex-mpi. Rank 0 runs the command and alone sees its files. The others wait for a task, and then for its chunks. */
#include "cli/commands/command_line.h"
#include "cli/compute/worker.h"
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/jobs/ranks.h"
#include "cli/mpi/link.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static membership self;

static enum { WAITING, WORKING, FINISHED } stage;

/* A chunk's instances. None ends the work. */
typedef struct order {
    size_t first, count;
} order;

typedef struct reply {
    tfhex_status status;
    char message[MESSAGE_SIZE];
} reply;

/* Any rank may get any chunk, so bytes are reproducible only if all run the engine of rank 0. Every rank calls this. */
static void agree_on_engine(const tfhex_context *context) {
    char first[16] = "";
    (void)snprintf(first, sizeof first, "%s", tfhex_context_engine(context));
    if (self.rank == 0)
        SEND(EVERYONE, first);
    else
        RECEIVE(EVERYONE, first);
    if (strcmp(first, tfhex_context_engine(context)) != 0)
        fail("this rank runs the %s engine and rank 0 the %s engine, whose bytes differ; with --reproducible, give "
             "every rank the same kind of --device",
             tfhex_context_engine(context), first);
}

/* ---- Rank 0 ---- */

static tfhex_context *begin(const arguments *args, const task *what, const tfhex_evalkey *key) {
    stage = WORKING;
    working_on("sending the key");
    SEND(EVERYONE, stage);
    SEND(EVERYONE, *what);
    send_bytes(EVERYONE, what->shapes, what->operand_count * sizeof *what->shapes);
    send_bytes(EVERYONE, what->data, what->data_size);
    if (self.ranks > 1)
        send_evalkey(EVERYONE, key);
    const bool reproducible = args->given[REPRODUCIBLE];
    SEND(EVERYONE, reproducible);
    tfhex_context *context = open_context(args, key, self.place);
    working_on("waiting for the other ranks");
    if (reproducible)
        agree_on_engine(context);
    link_meet();
    return context;
}

static tfhex_status compute(size_t rank, const task *what, chunk *part, char *message) {
    const order asked = {part->first, part->count};
    reply answer = {0};
    SEND((int)rank, asked);
    send_ciphertexts((int)rank, part->operands, what->operand_count);
    RECEIVE((int)rank, answer);
    (void)snprintf(message, MESSAGE_SIZE, "%s", answer.message);
    if (answer.status == TFHEX_OK)
        receive_ciphertexts((int)rank, part->results, what->result_count);
    return answer.status;
}

/* This comes before the output is begun, so that no other rank's failure can interrupt its writing. */
static void end(void) {
    for (int rank = 1; rank < self.ranks; rank++)
        SEND(rank, (order){0});
    stage = FINISHED;
    link_close();
}

/* ---- The others ---- */

static void answer_order(workspace *local, order asked) {
    const task *what = local->task;
    const size_t total = what->operand_count + what->result_count;
    tfhex_ciphertext **all = (tfhex_ciphertext **)allocate(total, sizeof *all);
    chunk part = {asked.first, asked.count, all, all + what->operand_count};
    receive_ciphertexts(0, part.operands, what->operand_count);
    reply answer = {.status = worker_compute(local, &part)};
    (void)snprintf(answer.message, sizeof answer.message, "%s", tfhex_last_error());
    SEND(0, answer);
    if (answer.status == TFHEX_OK)
        send_ciphertexts(0, part.results, what->result_count);
    for (size_t i = 0; i < total; i++)
        tfhex_ciphertext_free(all[i]);
    free((void *)all);
}

/* Its own arguments give only its device and memory cap. They are read once rank 0 has found no fault in its own. */
static void serve(int argc, char **argv) {
    task what;
    RECEIVE(EVERYONE, what);
    what.shapes = allocate(what.operand_count, sizeof *what.shapes);
    what.data = allocate(what.data_size, 1);
    receive_bytes(EVERYONE, what.shapes, what.operand_count * sizeof *what.shapes);
    receive_bytes(EVERYONE, what.data, what.data_size);
    tfhex_evalkey *key = receive_evalkey(EVERYONE);
    const command *which = NULL;
    arguments args = read_command_line(&which, argc, argv);
    bool reproducible = false;
    RECEIVE(EVERYONE, reproducible);
    args.given[REPRODUCIBLE] = reproducible ? "" : NULL;
    workspace local = worker_open(&what, open_context(&args, key, self.place));
    tfhex_evalkey_free(key);
    if (reproducible)
        agree_on_engine(local.context);
    link_meet();
    for (order asked = {0}; RECEIVE(0, asked), asked.count;)
        answer_order(&local, asked);
    worker_close(&local);
    free(what.shapes);
    free(what.data);
}

/* A command that needs no other rank, or that fails before it does, dismisses them. A later failure ends them. */
static void leave(int status, void *unused) {
    (void)unused;
    if (stage == WORKING)
        link_abort(status ? status : EXIT_FAILURE);
    if (stage == WAITING) {
        stage = FINISHED;
        SEND(EVERYONE, stage);
        link_close();
    }
}

int main(int argc, char **argv) {
    self = link_open(&argc, &argv);
    (void)on_exit(leave, NULL);
    if (self.rank == 0) {
        static cluster ranks = {.begin = begin, .compute = compute, .end = end};
        ranks.ranks = (size_t)self.ranks;
        other_ranks = &ranks;
        return run_command_line(argc, argv);
    }
    static char speaker[128];
    char host[65] = "";
    (void)gethostname(host, sizeof host - 1);
    (void)snprintf(speaker, sizeof speaker, "tfhex: rank %d on %s", self.rank, host);
    speak_as(speaker);
    RECEIVE(EVERYONE, stage);
    if (stage == WORKING)
        serve(argc, argv);
    stage = FINISHED;
    link_close();
    return EXIT_SUCCESS;
}
