/* Queues a schedule's items, once all has been checked. */
#ifndef TFX_PROGRAM_LAUNCH_H
#define TFX_PROGRAM_LAUNCH_H

#include "program/items.h"
#include "runtime/call.h"

/* `results` has a call for each, with its storage taken. They are written last, so they may be operands. */
tfhex_status tfx_launch(tfx_call *call, const tfx_call *results, const tfx_schedule *schedule,
                        const uint32_t *variant_of, const tfx_input *operands, size_t operand_count, size_t instances);

#endif
