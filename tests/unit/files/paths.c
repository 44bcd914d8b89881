/* Files are written whole or not at all, and secrets are protected. Each test runs in a new folder. */
#include "files.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[4096], *home;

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
    struct stat facts;
    return lstat(path, &facts) == 0 ? facts.st_mode : 0;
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

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int path_tests(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_file_changes_only_on_commit),
        IN_FOLDER(a_failed_write_leaves_the_old_file),
        IN_FOLDER(secrets_are_private_and_stay),
        IN_FOLDER(odd_paths_are_followed_or_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
