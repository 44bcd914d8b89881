/* tfhex pack: shrinks results for their way back to the client, who can then only decrypt them. */
#include "cli/commands/commands.h"
#include "cli/console/support.h"
#include "cli/files/load.h"
#include "cli/files/save.h"
#include "cli/jobs/job.h"

#include <stdlib.h>

void run_pack(const arguments *args) {
    arguments packing = *args;
    packing.given[PACK] = "";
    check_output(&packing, OUT, TFHEX_OBJECT_CIPHERTEXT);
    contents key = load_evalkey(&packing);
    job work = {.task = {PACKING, .pack = true}};
    load_operands(&work.in, &packing, args->operands[0], &key, true);
    destination *results = allocate(work.in.count, sizeof *results);
    for (size_t i = 0; i < work.in.count; i++)
        results[i] = (destination){OUT, .type = work.in.items[i].shape.type};
    work.task.result_count = work.in.count;
    work.results = results;
    work.instances = count_instances(&work.in);
    run_job(&packing, &key, &work);
    free(results);
}
