/* Files are written whole or not at all, and secrets are protected. Each test runs in a new folder. */
#include "files.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[4096], *home;

/* Without /proc a file cannot be written unnamed, as on a file system that lacks O_TMPFILE. */
static bool proc_is_hidden;

int __real_access(const char *path, int mode), __wrap_access(const char *path, int mode);
int __wrap_access(const char *path, int mode) {
    return __real_access(proc_is_hidden && strncmp(path, "/proc/", 6) == 0 ? "" : path, mode);
}

/* Stops a process when it first asks for a lock, so that the test knows where it stands. */
static bool stop_at_lock;

int __real_flock(int file, int operation), __wrap_flock(int file, int operation);
int __wrap_flock(int file, int operation) {
    if (stop_at_lock)
        stop_at_lock = raise(SIGSTOP) != 0;
    return __real_flock(file, operation);
}

static int enter_folder(void **state) {
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/tfhex-XXXXXX", parent ? parent : "/tmp");
    home = getcwd(NULL, 0);
    umask(022);
    return !home || !mkdtemp(folder) || chdir(folder) != 0;
}

static size_t files_here(int (*action)(const char *path)) {
    glob_t found = {0};
    const size_t count = glob("*", 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    for (size_t i = 0; action && i < count; i++)
        action(found.gl_pathv[i]);
    globfree(&found);
    return count;
}

static int leave_folder(void **state) {
    files_here(remove);
    const bool failed = chdir(home) != 0 || rmdir(folder) != 0;
    free(home);
    return end_test(state) || failed;
}

static tfhex_status save(const char *path, any object, tfhex_overwrite overwrite) {
    tfhex_sink *sink = NULL;
    tfhex_status status = tfhex_sink_to_path(&sink, path, overwrite);
    if (status == TFHEX_OK)
        status = any_write(sink, object);
    if (status == TFHEX_OK)
        status = tfhex_sink_commit(sink);
    tfhex_sink_free(sink);
    return status;
}

static any some_rows(void) { return CIPHERTEXT(download(encrypt(TFHEX_LWE, random_values(2, 2), 2, 1))); }

static unsigned mode_of(const char *path) {
    struct stat about;
    return lstat(path, &about) == 0 ? about.st_mode : 0;
}

static void a_file_changes_only_on_commit(void **state) {
    const any old = some_rows(), new = some_rows();
    OK(save("rows", old, TFHEX_OVERWRITE_NEVER));
    assert_true(mode_of("rows") == (S_IFREG | 0644) && chmod("rows", 0660) == 0);
    for (int commit = 0; commit < 2; commit++) {
        tfhex_sink *sink = NULL;
        OK(tfhex_sink_to_path(&sink, "rows", TFHEX_OVERWRITE_PUBLIC));
        OK(any_write(sink, new));
        expect_same(file_bytes("rows"), bytes_of(old));
        if (commit) {
            OK(tfhex_sink_commit(sink));
            REFUSED(ARGUMENT, "already committed", any_write(sink, new));
        }
        tfhex_sink_free(sink);
        expect_same(file_bytes("rows"), bytes_of(commit ? new : old));
        assert_int_equal(files_here(NULL), 1);
    }
    assert_int_equal(mode_of("rows"), S_IFREG | 0660);
    REFUSED(EXISTS, "rows: the file exists", save("rows", old, TFHEX_OVERWRITE_NEVER));
}

static void a_failed_write_leaves_the_old_file(void **state) {
    const any old = some_rows();
    OK(save("rows", old, TFHEX_OVERWRITE_PUBLIC));
    struct rlimit before;
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &before) == 0);
    assert_true(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, before.rlim_max}) == 0);
    const tfhex_status status = save("rows", EVALKEY(us.key), TFHEX_OVERWRITE_PUBLIC);
    assert_true(setrlimit(RLIMIT_FSIZE, &before) == 0);
    REFUSED(FILE, "rows: cannot write it", status);
    expect_same(file_bytes("rows"), bytes_of(old));
    assert_int_equal(files_here(NULL), 1);
}

static void secrets_are_private_and_stay(void **state) {
    umask(0);
    OK(save("secret", SECRET(us.secret), TFHEX_OVERWRITE_PUBLIC));
    assert_int_equal(mode_of("secret"), S_IFREG | 0600);
    OK(save("rows", some_rows(), TFHEX_OVERWRITE_PUBLIC));
    assert_true(symlink("secret", "link") == 0);
    REFUSED(EXISTS, "secret key", save("secret", SECRET(us.secret), TFHEX_OVERWRITE_PUBLIC));
    REFUSED(EXISTS, "secret key", save("secret", some_rows(), TFHEX_OVERWRITE_PUBLIC));
    REFUSED(EXISTS, "secret key", save("link", some_rows(), TFHEX_OVERWRITE_PUBLIC));
    REFUSED(EXISTS, "exists", save("rows", SECRET(us.secret), TFHEX_OVERWRITE_PUBLIC));
    expect_same(file_bytes("secret"), bytes_of(SECRET(us.secret)));
    OK(save("rows", SECRET(us.secret), TFHEX_OVERWRITE_ALWAYS));
    assert_int_equal(mode_of("rows"), S_IFREG | 0600);
    assert_int_equal(files_here(NULL), 3);

    tfhex_sink *late = NULL, *mixed = NULL;
    OK(tfhex_sink_to_path(&late, "contested", TFHEX_OVERWRITE_PUBLIC));
    OK(any_write(late, some_rows()));
    OK(save("contested", SECRET(us.secret), TFHEX_OVERWRITE_PUBLIC));
    REFUSED(EXISTS, "secret key", tfhex_sink_commit(late));
    OK(tfhex_sink_to_path(&mixed, "mixed", TFHEX_OVERWRITE_PUBLIC));
    OK(any_write(mixed, some_rows()));
    REFUSED(ARGUMENT, "must come first", tfhex_secret_write(mixed, us.secret));
    tfhex_sink_free(late);
    tfhex_sink_free(mixed);
}

static void odd_paths_are_followed_or_named(void **state) {
    const any rows = some_rows();
    OK(save("target", some_rows(), TFHEX_OVERWRITE_PUBLIC));
    assert_true(symlink("target", "link") == 0 && symlink("absent", "dangling") == 0 && mkdir("folder", 0700) == 0);
    OK(save("link", rows, TFHEX_OVERWRITE_PUBLIC));
    assert_true(S_ISLNK(mode_of("link")));
    expect_same(file_bytes("target"), bytes_of(rows));
    OK(save(memset(scratch(255, 1), 'n', 255), rows, TFHEX_OVERWRITE_PUBLIC));
    REFUSED(FILE, "link to nothing", save("dangling", rows, TFHEX_OVERWRITE_PUBLIC));
    REFUSED(FILE, "folder: cannot write it", save("folder", rows, TFHEX_OVERWRITE_ALWAYS));
    REFUSED(FILE, "absent/rows: cannot write it", save("absent/rows", rows, TFHEX_OVERWRITE_PUBLIC));
    REFUSED(FILE, "not a name", save("", rows, TFHEX_OVERWRITE_PUBLIC));

    tfhex_source *source = NULL;
    tfhex_ciphertext *none = NULL;
    REFUSED(FILE, "absent: cannot read it", tfhex_source_from_path(&source, "absent"));
    OK(tfhex_source_from_path(&source, "folder"));
    REFUSED(FILE, "folder: cannot read it", tfhex_ciphertext_read(&none, source));
    tfhex_source_free(source);
    assert_true(truncate("target", 20000) == 0);
    OK(tfhex_source_from_path(&source, "target"));
    REFUSED(TRUNCATED, "target: the input is cut short: it ends after 20000", tfhex_ciphertext_read(&none, source));
    tfhex_source_free(source);
}

/* Sinks that hold a party's two keys, and are not yet committed. */
static tfhex_status write_pair(tfhex_sink *sinks[2], party who, tfhex_overwrite overwrite) {
    return tfhex_sink_to_path(&sinks[0], "secret", overwrite) || tfhex_secret_write(sinks[0], who.secret) ||
                   tfhex_sink_to_path(&sinks[1], "eval", overwrite) || tfhex_evalkey_write(sinks[1], who.key)
               ? TFHEX_ERROR_FILE
               : TFHEX_OK;
}

static void free_pair(tfhex_sink *sinks[2]) {
    tfhex_sink_free(sinks[0]);
    tfhex_sink_free(sinks[1]);
}

static void expect_pair(party who) {
    expect_same(file_bytes("secret"), bytes_of(SECRET(who.secret)));
    expect_same(file_bytes("eval"), bytes_of(EVALKEY(who.key)));
    assert_int_equal(files_here(NULL), 2);
}

/* Its evaluation key is small enough to compare as a file. */
static party small_party(void) {
    party who = {.params = params_from(SMALL_SET(1, 2, 1, 256, 23, 1))};
    OK(tfhex_secret_generate(&who.secret, who.params));
    OK(tfhex_evalkey_generate(&who.key, who.secret));
    return who;
}

static int end_of(pid_t child) {
    int status = -1;
    assert_true(child > 0 && waitpid(child, &status, 0) == child);
    return status;
}

static void a_killed_writer_leaves_no_secret(void **state) {
    const pid_t child = fork();
    if (child == 0) {
        tfhex_sink *sinks[2];
        _exit(write_pair(sinks, us, TFHEX_OVERWRITE_PUBLIC) != TFHEX_OK || raise(SIGKILL));
    }
    const int status = end_of(child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    assert_int_equal(glob("secret*", 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
    assert_int_equal(files_here(NULL), proc_is_hidden); /* the evaluation key's draft, if it needs a name */
}

static void files_commit_together_or_not_at_all(void **state) {
    party other = small_party();
    tfhex_sink *ours[2] = {0}, *theirs[2] = {0};
    OK(write_pair(ours, us, TFHEX_OVERWRITE_NEVER));
    OK(save("eval", EVALKEY(other.key), TFHEX_OVERWRITE_NEVER));
    REFUSED(ARGUMENT, "the same", tfhex_sink_commit_all((tfhex_sink *[]){ours[0], ours[0]}, 2));
    REFUSED(EXISTS, "eval: the file exists", tfhex_sink_commit_all(ours, 2));
    assert_int_equal(files_here(NULL), 1);
    REFUSED(FILE, "failed", tfhex_sink_commit(ours[0]));
    free_pair(ours);

    OK(tfhex_sink_to_path(&ours[0], "twice", TFHEX_OVERWRITE_NEVER));
    OK(tfhex_sink_to_path(&ours[1], "twice", TFHEX_OVERWRITE_NEVER));
    REFUSED(EXISTS, "twice: the file exists", tfhex_sink_commit_all(ours, 2));
    assert_int_equal(files_here(NULL), 1);
    free_pair(ours);

    OK(write_pair(theirs, other, TFHEX_OVERWRITE_ALWAYS));
    OK(tfhex_sink_commit_all(theirs, 2));
    free_pair(theirs);
    expect_pair(other);
    party_free(&other);
}

/* The test stands for one process in the middle of its commit, while another begins its own and is interrupted. */
static void a_commit_waits_for_another_and_outlasts_a_signal(void **state) {
    party other = small_party();
    const int lock = open(".", O_RDONLY);
    assert_true(lock >= 0 && flock(lock, LOCK_EX) == 0);
    OK(save("secret", SECRET(us.secret), TFHEX_OVERWRITE_ALWAYS));
    const pid_t child = fork();
    if (child == 0) {
        tfhex_sink *sinks[2];
        const bool written = write_pair(sinks, other, TFHEX_OVERWRITE_ALWAYS) == TFHEX_OK;
        stop_at_lock = true;
        _exit(!written || tfhex_sink_commit_all(sinks, 2));
    }
    int stopped = 0;
    assert_true(waitpid(child, &stopped, WUNTRACED) == child && WIFSTOPPED(stopped));
    assert_true(kill(child, SIGTERM) == 0 && kill(child, SIGCONT) == 0 && usleep(50000) == 0);
    expect_same(file_bytes("secret"), bytes_of(SECRET(us.secret)));
    OK(save("eval", EVALKEY(us.key), TFHEX_OVERWRITE_ALWAYS));
    assert_true(flock(lock, LOCK_UN) == 0 && close(lock) == 0);
    const int status = end_of(child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    expect_pair(other);
    party_free(&other);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int path_tests(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_file_changes_only_on_commit),
        IN_FOLDER(a_failed_write_leaves_the_old_file),
        IN_FOLDER(secrets_are_private_and_stay),
        IN_FOLDER(odd_paths_are_followed_or_named),
        IN_FOLDER(a_killed_writer_leaves_no_secret),
        IN_FOLDER(files_commit_together_or_not_at_all),
        IN_FOLDER(a_commit_waits_for_another_and_outlasts_a_signal),
    };
    const int failures = cmocka_run_group_tests_name("unnamed drafts", tests, NULL, NULL);
    proc_is_hidden = true;
    const int named_failures = cmocka_run_group_tests_name("named drafts", tests, NULL, NULL);
    proc_is_hidden = false;
    return failures + named_failures;
}
