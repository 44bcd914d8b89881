/* The command's lists of values, as a file and as an argument. Those of an argument must be what strtold reads. */
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/values/list.h"
#include "fuzz.h"

#include <setjmp.h>
#include <sys/mman.h>
#include <unistd.h>

/* The command exits on a failure. Here that is a jump, after which the one text that it held is freed. */
static jmp_buf refusal;
static void *held;

char *__real_read_text(const char *path), *__wrap_read_text(const char *path);
void __real_free(void *memory), __wrap_free(void *memory);

char *__wrap_read_text(const char *path) { return held = __real_read_text(path); }

void __wrap_free(void *memory) {
    held = memory == held ? NULL : held;
    __real_free(memory);
}

void *allocate(size_t count, size_t size) { return held = calloc(count, size); }

void *reallocate(void *memory, size_t count, size_t size) { return reallocarray(memory, count, size); }

void misuse(const char *format, ...) {
    (void)format;
    abort();
}

void note(const char *format, ...) { (void)format; }

void fail(const char *format, ...) {
    (void)format;
    free(held);
    longjmp(refusal, 1);
}

static bool accepts(values *list, const char *path, const char *argument) {
    if (setjmp(refusal))
        return false;
    if (path)
        values_from_file(list, path);
    else
        values_from_argument(list, argument, "the argument");
    CHECK(list->count > 0);
    for (size_t i = 0; i < list->count; i++)
        CHECK(has_type(list->type) || list->items[i] <= list->max);
    return true;
}

/* For a type, which is signed and has two words. */
static long double value_at(const values *list, size_t i) {
    if (!has_type(list->type))
        return (long double)list->items[i];
    __extension__ const __int128 value = (__int128)((double_word)list->items[2 * i + 1] << 64 | list->items[2 * i]);
    CHECK(value >> (list->type.bits - 1) == value >> 127);
    return (long double)value;
}

static void compare(const values *list, const char *text) {
    static const char gaps[] = " \t\r\n,;\"";
    char *end = NULL;
    for (size_t i = 0; i < list->count; i++, text = end)
        CHECK(strtold(text + strspn(text, gaps), &end) == value_at(list, i) && strchr(gaps, *end));
    CHECK(!text[strspn(text, gaps)]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint64_t max = size % 2 ? UINT64_MAX : 255;
    const int file = memfd_create("values", MFD_CLOEXEC);
    char path[32], *argument = strndup((const char *)data, size);
    CHECK(argument && file >= 0 && write(file, data, size) == (ssize_t)size);
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    const tfhex_type type = size % 4 == 3 ? (tfhex_type){TFHEX_SIGNED, 100} : (tfhex_type){0};
    values of_file = {type, .max = max}, of_argument = of_file;
    const bool as_file = accepts(&of_file, path, NULL), as_argument = accepts(&of_argument, NULL, argument);
    if (as_argument)
        compare(&of_argument, argument);
    if (as_argument && as_file && strlen(argument) == size)
        compare(&of_file, argument);
    free(of_file.items);
    free(of_argument.items);
    free(argument);
    (void)close(file);
    return 0;
}
