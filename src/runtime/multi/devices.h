/*
 * The devices of a context. Each has the key. The first also holds all batches and tables. The others, its *peers*,
 * only take shares of wide lookups. A single device is a list of one.
 */
#ifndef TFX_RUNTIME_MULTI_DEVICES_H
#define TFX_RUNTIME_MULTI_DEVICES_H

#include "backend/backend.h"

enum { TFX_MAX_DEVICES = 32 };

/* A device of a list, and how it compares with the first. */
typedef struct tfx_member {
    tfx_device *device;
    double pace;  /* a unit of its lookup_cost, in units of the first device's */
    double speed; /* on a full wave, as a multiple of the first device's */
} tfx_member;

typedef struct tfx_devices {
    size_t count;
    tfx_member at[TFX_MAX_DEVICES];
    size_t by_speed[TFX_MAX_DEVICES]; /* indices: the fastest comes first, and equals keep their order */
    char name[TFX_MAX_DEVICES * sizeof "cuda:1023"], description[2 * TFX_MESSAGE_SIZE];
} tfx_devices;

/* ---- devices.c ---- */

/*
 * Opens the devices in `names`, which is as for tfhex_context_new. `list` starts zeroed. After a failure, none is open.
 */
tfhex_status tfx_devices_open(tfx_devices *list, const tfhex_evalkey *key, const char *names, tfx_options options);

/* Closes every device, and leaves the list empty. */
void tfx_devices_close(tfx_devices *list);

/* Fails if a peer has met a fault. Call it after waiting for the first device, which may have gone on regardless. */
tfhex_status tfx_devices_check(const tfx_devices *list);

/* ---- shares.c ---- */

/* Finds the speeds. Like hardware is taken to be equally fast, so that its shares, and so its results, repeat. */
tfhex_status tfx_devices_weigh(tfx_devices *list);

/* How many of a lookup's rows each device takes. */
typedef struct tfx_shares {
    size_t rows[TFX_MAX_DEVICES];
    double cost; /* in the units of the first device's lookup_cost; 0 for a list of one, which has no choice */
} tfx_shares;

/* The shares with which a lookup of that many rows is expected to end the soonest. */
tfx_shares tfx_devices_share(const tfx_devices *list, size_t rows);

/* A device's `wave` and its backend's lookup_cost, for the whole list. */
size_t tfx_devices_wave(const tfx_devices *list);
double tfx_devices_cost(const tfx_devices *list, size_t rows);

/* A share travels in chunks of this many rows, so that one is copied while another is computed. */
size_t tfx_share_chunk(const tfx_device *device, size_t rows);

#endif
