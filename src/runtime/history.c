/* A batch's history is a short list of events: each queue's latest read of it, and latest write. */
#include "runtime/history.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

/* From this many uses on, a new one replaces one that is over, or they would pile up as streams come and go. */
enum { USES_KEPT = 8 };

/* A queue's latest read of the batch, or its latest write. */
typedef struct use {
    struct use *next;
    uint64_t queue;
    bool writes;
    enum { QUEUEING, QUEUED, OVER } stage;
    void *event;
} use;

struct tfx_history {
    pthread_mutex_t lock; /* threads may read one batch at once */
    use *uses;
};

tfhex_status tfx_history_new(tfx_history **history) {
    TRY(ALLOCATE(*history, 1));
    pthread_mutex_init(&(*history)->lock, NULL);
    return TFHEX_OK;
}

void tfx_history_free(tfx_history *history, tfx_device *device) {
    if (!history)
        return;
    while (history->uses) {
        use *old = history->uses;
        history->uses = old->next;
        device->backend->event_free(device, old->event);
        free(old);
    }
    pthread_mutex_destroy(&history->lock);
    free(history);
}

static use *use_by(const tfx_history *history, const tfx_queue *queue, bool writes) {
    use *own = history->uses;
    while (own && (own->queue != queue->id || own->writes != writes))
        own = own->next;
    return own;
}

static bool is_over(use *some, tfx_device *device) {
    if (some->stage == QUEUED && device->backend->event_passed(device, some->event))
        some->stage = OVER;
    return some->stage == OVER;
}

static tfhex_status find_room(use **room, tfx_history *history, tfx_device *device) {
    size_t count = 0;
    for (const use *some = history->uses; some; some = some->next)
        count++;
    for (*room = history->uses; *room && count >= USES_KEPT; *room = (*room)->next)
        if (is_over(*room, device))
            return TFHEX_OK;
    TRY(ALLOCATE(*room, 1));
    (*room)->next = history->uses;
    const tfhex_status status = device->backend->event_new(device, &(*room)->event);
    if (status == TFHEX_OK)
        history->uses = *room;
    else
        free(*room);
    return status;
}

static tfhex_status wait_locked(tfx_history *history, tfx_queue *queue, bool writes) {
    tfx_device *device = queue->device;
    for (use *other = history->uses; other; other = other->next)
        if (other->queue != queue->id && (writes || other->writes) && !is_over(other, device))
            TRY(device->backend->event_wait(queue, other->event));
    use *own = use_by(history, queue, writes);
    if (!own)
        TRY(find_room(&own, history, device));
    own->queue = queue->id;
    own->writes = writes;
    own->stage = QUEUEING;
    return TFHEX_OK;
}

tfhex_status tfx_history_wait(tfx_history *history, tfx_queue *queue, bool writes) {
    if (!queue->device->backend->event_new)
        return TFHEX_OK;
    pthread_mutex_lock(&history->lock);
    const tfhex_status status = wait_locked(history, queue, writes);
    pthread_mutex_unlock(&history->lock);
    return status;
}

bool tfx_history_allows(tfx_history *history, const tfx_queue *queue) {
    pthread_mutex_lock(&history->lock);
    use *other = history->uses;
    while (other && (other->queue == queue->id || is_over(other, queue->device)))
        other = other->next;
    pthread_mutex_unlock(&history->lock);
    return !other;
}

tfhex_status tfx_history_record(tfx_history *history, tfx_queue *queue, bool wrote) {
    pthread_mutex_lock(&history->lock);
    use *own = use_by(history, queue, wrote);
    tfhex_status status = TFHEX_OK;
    if (own) {
        status = queue->device->backend->event_record(queue, own->event);
        own->stage = QUEUED;
    }
    pthread_mutex_unlock(&history->lock);
    return status;
}
