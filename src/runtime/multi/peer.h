/*
 * A stream's queues and buffers on a peer, and that peer's share of a lookup.
 *
 * The share travels in chunks, so that one queue copies while another computes. The chunks use two slots alternately:
 *
 *     copies   tables, in 0 | in 1     | out 0, in 2 | out 1    | out 2
 *     work                  | rotate 0 | rotate 1    | rotate 2 |
 */
#ifndef TFX_RUNTIME_MULTI_PEER_H
#define TFX_RUNTIME_MULTI_PEER_H

#include "backend/lookup.h"
#include "runtime/context.h"
#include "runtime/multi/needs.h"
#include "runtime/scratch.h"

/* A queue, and an event that marks a point in it. The event is null if operations are done when they return. */
typedef struct tfx_track {
    tfx_queue *queue;
    void *event;
} tfx_track;

/* Makes the queue and the event on `device`, unless the track has them. */
tfhex_status tfx_track_open(tfx_track *track, tfhex_context *context, tfx_device *device);

/* Marks the point after all that is queued so far. */
tfhex_status tfx_track_mark(const tfx_track *track);

/* Makes `queue` wait for the track's latest mark. */
tfhex_status tfx_track_follow(tfx_queue *queue, const tfx_track *track);

/* What one stream keeps on one peer. It starts zeroed, but for its device. */
typedef struct tfx_peer {
    tfx_device *device;
    tfx_track work, copies;
    tfx_buffer buffers[TFX_USES];
    tfx_scratch rotations; /* the share's, with this device's addresses */

    tfx_lookup share;        /* on the first device, where its outputs lie in order, with no gaps */
    const uint64_t **tables; /* the distinct ones that it uses, by address */
    size_t table_count;
    const uint64_t *gathered; /* a copy of those, in one piece on the first device */
} tfx_peer;

/* Makes what is missing: its queues, and buffers of these sizes. */
tfhex_status tfx_peer_reserve(tfx_peer *peer, tfhex_context *context, const size_t bytes[TFX_USES]);

/* Gives back the buffers, and keeps the queues. */
void tfx_peer_trim(tfx_peer *peer);

/* Waits for the queues, and frees everything. */
void tfx_peer_close(tfx_peer *peer);

/* Sets `tables` from the share. `room` has an element for each row. */
void tfx_peer_list_tables(tfx_peer *peer, const uint64_t **room);

/*
 * Queues the peer's share of a lookup with that load, after the mark of `start`, and marks its end on `copies`. After a
 * failure, no work is left running.
 */
tfhex_status tfx_peer_run(tfx_peer *peer, tfx_load load, const tfx_track *start);

#endif
