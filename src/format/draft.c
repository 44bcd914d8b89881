#include "format/draft.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SECRET_MODE = 0600, PUBLIC_MODE = 0666, PERMISSIONS = 0777 };

struct tfx_draft {
    int file, folder; /* -1 if closed. A pipe or device has no folder. */
    tfhex_overwrite overwrite;
    bool secret;
    char shown[200];                                  /* the caller's path */
    char path[PATH_MAX];                              /* with links resolved, so that they stay links */
    char name[NAME_MAX + 1], temporary[NAME_MAX + 1]; /* in the folder. The second is empty if there is no such file. */
};

static tfhex_status failed(const tfx_draft *draft) {
    return FAIL(TFHEX_ERROR_FILE, "%s: cannot write it: %s", draft->shown, strerror(errno));
}

static tfhex_status in_the_way(const tfx_draft *draft) {
    return FAIL(TFHEX_ERROR_EXISTS, "%s: the file exists; choose another name, or ask to overwrite it", draft->shown);
}

/* A file that cannot be examined, or whose heading is ours but unreadable, could be a key too. */
static bool may_be_secret(const char *path) {
    tfhex_source *source = NULL;
    tfhex_format format = TFHEX_FORMAT_TFHEX;
    tfhex_object object = TFHEX_OBJECT_NONE;
    tfhex_status status = tfhex_source_from_path(&source, path);
    if (status == TFHEX_OK)
        status = tfhex_source_peek(&format, &object, source);
    tfhex_source_free(source);
    return status == TFHEX_OK ? object == TFHEX_OBJECT_SECRET || object == TFHEX_OBJECT_OTHER
                              : status != TFHEX_ERROR_FOREIGN && status != TFHEX_ERROR_TRUNCATED;
}

/* Fails if a file is in the way. Otherwise `*old` describes the one to replace, and has no links if there is none. */
static tfhex_status check_path(const tfx_draft *draft, struct stat *old) {
    if (fstatat(draft->folder, draft->name, old, AT_SYMLINK_NOFOLLOW) != 0) {
        old->st_nlink = 0;
        return errno == ENOENT ? TFHEX_OK : failed(draft);
    }
    REQUIRE(!S_ISLNK(old->st_mode), TFHEX_ERROR_FILE, "%s: it is a link to nothing; remove it, or name its target",
            draft->shown);
    if (draft->overwrite == TFHEX_OVERWRITE_ALWAYS)
        return TFHEX_OK;
    REQUIRE(!may_be_secret(draft->path), TFHEX_ERROR_EXISTS,
            "%s: the file exists and may hold a secret key; choose another name, or ask to overwrite it", draft->shown);
    if (draft->secret || draft->overwrite == TFHEX_OVERWRITE_NEVER)
        return in_the_way(draft);
    return faccessat(draft->folder, draft->name, W_OK, AT_EACCESS) == 0 ? TFHEX_OK : failed(draft);
}

static void discard(tfx_draft *draft) {
    if (draft->file >= 0)
        (void)close(draft->file);
    if (*draft->temporary)
        (void)unlinkat(draft->folder, draft->temporary, 0);
    draft->file = -1;
    *draft->temporary = '\0';
}

/* A public file keeps the permissions of the one that it replaces. */
static tfhex_status create(tfx_draft *draft) {
    struct stat old;
    TRY(check_path(draft, &old));
    uint64_t random = 0;
    if (getrandom(&random, sizeof random, 0) < 0)
        return failed(draft);
    const mode_t mode = draft->secret ? SECRET_MODE : old.st_nlink ? old.st_mode & PERMISSIONS : PUBLIC_MODE;
    (void)snprintf(draft->temporary, sizeof draft->temporary, "%.200s.%016" PRIx64 ".part", draft->name, random);
    draft->file = openat(draft->folder, draft->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (draft->file < 0) {
        *draft->temporary = '\0';
        return failed(draft);
    }
    if (draft->secret || old.st_nlink)
        (void)fchmod(draft->file, mode); /* only undoes the umask, and some file systems have no modes */
    return TFHEX_OK;
}

static tfhex_status start(tfx_draft *draft, const char *path) {
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) {
        draft->file = open(path, O_WRONLY | O_CLOEXEC);
        return draft->file < 0 ? failed(draft) : TFHEX_OK;
    }
    if (!realpath(path, draft->path)) {
        if (errno != ENOENT || strlen(path) >= sizeof draft->path)
            return failed(draft);
        memcpy(draft->path, path, strlen(path) + 1);
    }
    const char *slash = strrchr(draft->path, '/'), *name = slash ? slash + 1 : draft->path;
    REQUIRE(*name && strlen(name) <= NAME_MAX, TFHEX_ERROR_FILE, "\"%s\" is not a name that a file can have",
            draft->shown);
    memcpy(draft->name, name, strlen(name) + 1);
    char folder[PATH_MAX];
    draft->folder = open(dirname(memcpy(folder, draft->path, sizeof folder)), O_PATH | O_DIRECTORY | O_CLOEXEC);
    return draft->folder < 0 ? failed(draft) : create(draft);
}

tfhex_status tfx_draft_new(tfx_draft **draft, const char *path, tfhex_overwrite overwrite) {
    tfx_draft *made = NULL;
    TRY(ALLOCATE(made, 1));
    made->file = made->folder = -1;
    made->overwrite = overwrite;
    (void)snprintf(made->shown, sizeof made->shown, "%s", path);
    const tfhex_status status = start(made, path);
    if (status == TFHEX_OK)
        *draft = made;
    else
        tfx_draft_free(made);
    return status;
}

tfhex_status tfx_draft_protect(tfx_draft *draft, bool first) {
    if (draft->secret || draft->folder < 0)
        return TFHEX_OK;
    REQUIRE(first, TFHEX_ERROR_ARGUMENT, "%s: a secret key must come first in its file, to be recognised and protected",
            draft->shown);
    discard(draft); /* someone may have opened it while it was public */
    draft->secret = true;
    return create(draft);
}

tfhex_status tfx_draft_write(tfx_draft *draft, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(draft->file, (const uint8_t *)bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return failed(draft);
        done += count < 0 ? 0 : (size_t)count;
    }
    return TFHEX_OK;
}

/* Of two writers that both found the path free, one fails here. Some file systems have only one of the two calls. */
static bool take_free_name(const tfx_draft *draft) {
    if (renameat2(draft->folder, draft->temporary, draft->folder, draft->name, RENAME_NOREPLACE) == 0)
        return true;
    if (errno == EEXIST || linkat(draft->folder, draft->temporary, draft->folder, draft->name, 0) != 0)
        return false;
    (void)unlinkat(draft->folder, draft->temporary, 0);
    return true;
}

tfhex_status tfx_draft_commit(tfx_draft *draft) {
    if (draft->folder < 0)
        return TFHEX_OK;
    if (fsync(draft->file) != 0 && errno != EINVAL)
        return failed(draft);
    struct stat old;
    TRY(check_path(draft, &old));
    const bool guarded =
        draft->overwrite == TFHEX_OVERWRITE_NEVER || (draft->secret && draft->overwrite == TFHEX_OVERWRITE_PUBLIC);
    if (guarded ? !take_free_name(draft) : renameat(draft->folder, draft->temporary, draft->folder, draft->name) != 0)
        return errno == EEXIST ? in_the_way(draft) : failed(draft);
    *draft->temporary = '\0';

    /* The file is whole either way. This only hastens its new name to the disk. */
    const int folder = openat(draft->folder, ".", O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        (void)fsync(folder);
        (void)close(folder);
    }
    return TFHEX_OK;
}

void tfx_draft_free(tfx_draft *draft) {
    if (!draft)
        return;
    discard(draft);
    if (draft->folder >= 0)
        (void)close(draft->folder);
    free(draft);
}
