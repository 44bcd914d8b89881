/*
 * Committing drafts together, so that files which belong together, such as a secret key and its evaluation key, match.
 *
 * All that is slow or likely to fail comes first: every draft is flushed, and every path is checked. Only then do the
 * names change, under a lock on each folder, so that two processes cannot interleave theirs. The calling thread holds
 * back signals throughout, so that an interruption finds either the old files or the new ones.
 */
#include "format/draft.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Another commit holds a lock for a few renames. One that stays longer is another program's, as from flock(1). */
enum { LOCK_TRIES = 500, LOCK_PAUSE_MICROSECONDS = 10000 };

typedef struct folder {
    int file; /* -1 if the folder cannot be read, and so neither locked nor flushed */
    dev_t device;
    ino_t inode;
} folder;

static folder open_folder(const tfx_draft *draft) {
    struct stat about = {0};
    (void)fstat(draft->folder, &about);
    return (folder){openat(draft->folder, ".", O_RDONLY | O_CLOEXEC), about.st_dev, about.st_ino};
}

static int compare_folders(const void *left, const void *right) {
    const folder *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

/* Every process locks in one order, so none waits for another in a circle. */
static void lock_folders(folder *folders, size_t count) {
    qsort(folders, count, sizeof *folders, compare_folders);
    for (size_t i = 0; i < count; i++) {
        if (folders[i].file < 0 || (i > 0 && compare_folders(&folders[i - 1], &folders[i]) == 0))
            continue;
        for (int tries = 0;
             tries < LOCK_TRIES && flock(folders[i].file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; tries++)
            (void)usleep(LOCK_PAUSE_MICROSECONDS);
    }
}

/* If one fails, the files that the others have added are removed. A file that has been replaced cannot come back. */
static tfhex_status place_all(tfx_draft *const *drafts, size_t count) {
    for (size_t i = 0; i < count; i++)
        TRY(tfx_draft_check(drafts[i]));
    tfhex_status status = TFHEX_OK;
    for (size_t i = 0; status == TFHEX_OK && i < count; i++)
        status = tfx_draft_place(drafts[i]);
    for (size_t i = 0; status != TFHEX_OK && i < count; i++)
        if (drafts[i]->fresh)
            (void)unlinkat(drafts[i]->folder, drafts[i]->name, 0);
    return status;
}

static tfhex_status commit(tfx_draft *const *drafts, folder *folders, size_t count) {
    for (size_t i = 0; i < count; i++)
        TRY(tfx_draft_flush(drafts[i]));
    for (size_t i = 0; i < count; i++)
        folders[i] = open_folder(drafts[i]);
    if (count > 1)
        lock_folders(folders, count);
    const tfhex_status status = place_all(drafts, count);
    for (size_t i = 0; i < count; i++)
        if (folders[i].file >= 0)
            (void)flock(folders[i].file, LOCK_UN);
    for (size_t i = 0; i < count; i++) { /* the files are whole either way: this hastens their names to the disk */
        (void)fsync(drafts[i]->file);
        if (folders[i].file >= 0) {
            (void)fsync(folders[i].file);
            (void)close(folders[i].file);
        }
    }
    return status;
}

tfhex_status tfx_drafts_commit(tfx_draft *const *drafts, size_t count) {
    if (count == 0)
        return TFHEX_OK;
    folder *folders = NULL;
    TRY(ALLOCATE(folders, count));
    sigset_t all, callers;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_BLOCK, &all, &callers);
    const tfhex_status status = commit(drafts, folders, count);
    for (size_t i = 0; status != TFHEX_OK && i < count; i++)
        tfx_draft_discard(drafts[i]);
    (void)pthread_sigmask(SIG_SETMASK, &callers, NULL);
    free(folders);
    return status;
}
