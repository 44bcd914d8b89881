/* Writing a draft, and the rules on what it may replace. draft.h says what a draft is. */
#include "format/draft.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SECRET_MODE = 0600, PUBLIC_MODE = 0666, PERMISSIONS = 0777 };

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

tfhex_status tfx_draft_check(const tfx_draft *draft) {
    struct stat old;
    return check_path(draft, &old);
}

void tfx_draft_discard(tfx_draft *draft) {
    if (draft->file >= 0)
        (void)close(draft->file);
    if (*draft->temporary)
        (void)unlinkat(draft->folder, draft->temporary, 0);
    draft->file = -1;
    *draft->temporary = '\0';
}

/* The only path to an unnamed file that linkat takes from a process without privileges. */
typedef struct proc_path {
    char text[32];
} proc_path;

static proc_path proc_path_of(const tfx_draft *draft) {
    proc_path path;
    (void)snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", draft->file);
    return path;
}

static bool link_unnamed(const tfx_draft *draft, const char *name) {
    return linkat(AT_FDCWD, proc_path_of(draft).text, draft->folder, name, AT_SYMLINK_FOLLOW) == 0;
}

/* Gives a temporary name to the unnamed file, or if there is none, to a new file of that mode. */
static tfhex_status take_temporary_name(tfx_draft *draft, mode_t mode) {
    uint64_t random = 0;
    char name[sizeof draft->temporary];
    if (getrandom(&random, sizeof random, 0) < 0)
        return failed(draft);
    (void)snprintf(name, sizeof name, "%.200s.%016" PRIx64 ".part", draft->name, random);
    if (draft->file >= 0
            ? !link_unnamed(draft, name)
            : (draft->file = openat(draft->folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)) < 0)
        return failed(draft);
    memcpy(draft->temporary, name, sizeof name);
    return TFHEX_OK;
}

/*
 * Opens the file. If that would take a name on the disk and `may_wait` is set, it leaves the draft without one.
 * A public file keeps the permissions of the one that it replaces.
 */
static tfhex_status create(tfx_draft *draft, bool may_wait) {
    struct stat old;
    TRY(check_path(draft, &old));
    const mode_t mode = draft->secret ? SECRET_MODE : old.st_nlink ? old.st_mode & PERMISSIONS : PUBLIC_MODE;
    draft->file = openat(draft->folder, ".", O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    if (draft->file < 0 || access(proc_path_of(draft).text, F_OK) != 0) { /* as on NFS, or without /proc */
        tfx_draft_discard(draft);
        if (may_wait)
            return TFHEX_OK;
        TRY(take_temporary_name(draft, mode));
    }
    if (draft->secret || old.st_nlink)
        (void)fchmod(draft->file, mode); /* only undoes the umask, and some file systems have no modes */
    return TFHEX_OK;
}

static tfhex_status start(tfx_draft *draft, const char *path) {
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode)) {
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
    return draft->folder < 0 ? failed(draft) : create(draft, false);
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
    tfx_draft_discard(draft); /* someone may have opened it while it was public */
    draft->secret = true;
    return create(draft, true);
}

tfhex_status tfx_draft_write(tfx_draft *draft, const void *bytes, size_t size) {
    if (draft->file < 0)
        return tfx_bytes_append(&draft->held, bytes, size);
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(draft->file, (const uint8_t *)bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return failed(draft);
        done += count < 0 ? 0 : (size_t)count;
    }
    return TFHEX_OK;
}

tfhex_status tfx_draft_flush(tfx_draft *draft) {
    if (draft->file < 0) {
        TRY(create(draft, false));
        TRY(tfx_draft_write(draft, draft->held.data, draft->held.size));
    }
    return fsync(draft->file) == 0 || errno == EINVAL ? TFHEX_OK : failed(draft);
}

/* Of two writers that both found the path free, one fails here. Some file systems lack either renameat2 or links. */
static bool take_free_name(const tfx_draft *draft) {
    if (!*draft->temporary)
        return link_unnamed(draft, draft->name);
    if (renameat2(draft->folder, draft->temporary, draft->folder, draft->name, RENAME_NOREPLACE) == 0)
        return true;
    if (errno == EEXIST || linkat(draft->folder, draft->temporary, draft->folder, draft->name, 0) != 0)
        return false;
    (void)unlinkat(draft->folder, draft->temporary, 0);
    return true;
}

tfhex_status tfx_draft_place(tfx_draft *draft) {
    draft->fresh = take_free_name(draft);
    if (!draft->fresh) {
        if (draft->overwrite == TFHEX_OVERWRITE_NEVER || (draft->secret && draft->overwrite == TFHEX_OVERWRITE_PUBLIC))
            return errno == EEXIST ? in_the_way(draft) : failed(draft);
        if (!*draft->temporary) /* only a rename replaces a file, and that needs a name to start from */
            TRY(take_temporary_name(draft, 0));
        if (renameat(draft->folder, draft->temporary, draft->folder, draft->name) != 0)
            return failed(draft);
    }
    *draft->temporary = '\0';
    return TFHEX_OK;
}

void tfx_draft_free(tfx_draft *draft) {
    if (!draft)
        return;
    tfx_draft_discard(draft);
    if (draft->folder >= 0)
        (void)close(draft->folder);
    tfx_bytes_free(&draft->held);
    free(draft);
}
