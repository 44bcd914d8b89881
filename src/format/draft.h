/*
 * A draft: a file that is being written, and that takes its path only once it is whole.
 *
 * It is an unnamed file (O_TMPFILE) in the folder of its path, so a process that ends in any way leaves nothing behind.
 * Where the system has no such files, it is named NAME.RANDOM.part, and a secret key waits in memory until the commit.
 * draft.c writes drafts, and commit.c gives them their names.
 */
#ifndef TFX_FORMAT_DRAFT_H
#define TFX_FORMAT_DRAFT_H

#include "format/bytes.h"
#include "tfhex/files.h"

#include <limits.h>
#include <stdbool.h>

typedef struct tfx_draft {
    int file, folder; /* -1 if closed. A pipe or device is written directly, and has no folder. */
    tfhex_overwrite overwrite;
    bool secret;                  /* it begins with a secret key */
    bool fresh;                   /* it has been committed to a path that was free */
    tfx_bytes held;               /* what has been written while there is no file */
    char shown[200];              /* the caller's path, for messages */
    char path[PATH_MAX];          /* with links resolved, so that they stay links */
    char name[NAME_MAX + 1];      /* in the folder */
    char temporary[NAME_MAX + 1]; /* the file's name in the folder meanwhile, or empty if it has none */
} tfx_draft;

/* Fails at once if the path cannot be written, or may not be replaced. */
tfhex_status tfx_draft_new(tfx_draft **draft, const char *path, tfhex_overwrite overwrite);

/* Makes the draft fit for a secret key. It fails unless `first` says that nothing has been written yet. */
tfhex_status tfx_draft_protect(tfx_draft *draft, bool first);

/* Appends all of the bytes. */
tfhex_status tfx_draft_write(tfx_draft *draft, const void *bytes, size_t size);

/* Puts drafts that have folders on their disks and at their paths, as tfhex_sink_commit_all describes. */
tfhex_status tfx_drafts_commit(tfx_draft *const *drafts, size_t count);

/* Removes the file unless it was committed. */
void tfx_draft_free(tfx_draft *draft);

/* ---- The stages of a commit, for a draft that has a folder ---- */

/* Puts all of its bytes on the disk. */
tfhex_status tfx_draft_flush(tfx_draft *draft);

/* Fails if a file that may not be replaced has come to its path. */
tfhex_status tfx_draft_check(const tfx_draft *draft);

/* Gives it its name, in one step. */
tfhex_status tfx_draft_place(tfx_draft *draft);

/* Closes the file, which is then gone unless it has been placed. */
void tfx_draft_discard(tfx_draft *draft);

#endif
