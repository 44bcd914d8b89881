/* The command's values: a file, a column of it, and an argument. Those of an argument must be what strtold reads. */
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/values/read.h"
#include "fuzz.h"

#include <setjmp.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

/* The command exits on a failure. Here that is a jump, so what it holds is tracked, to be freed afterwards. */
static jmp_buf refusal;
static void *held[16];

char *__real_read_text(const char *path), *__wrap_read_text(const char *path);
char *__real_text_of_argument(const char *text, const char *name);
char *__wrap_text_of_argument(const char *text, const char *name);
void __real_free(void *memory), __wrap_free(void *memory);

static void *replace(const void *old, void *memory) {
    size_t i = 0;
    while (i < COUNT(held) && held[i] != old)
        i++;
    CHECK(i < COUNT(held) || !memory);
    return i < COUNT(held) ? held[i] = memory : NULL;
}

char *__wrap_read_text(const char *path) { return replace(NULL, __real_read_text(path)); }

char *__wrap_text_of_argument(const char *text, const char *name) {
    return replace(NULL, __real_text_of_argument(text, name));
}

void __wrap_free(void *memory) {
    (void)replace(memory, NULL);
    __real_free(memory);
}

void *allocate(size_t count, size_t size) { return replace(NULL, calloc(count, size)); }

void *reallocate(void *memory, size_t count, size_t size) {
    (void)replace(memory, NULL);
    return replace(NULL, reallocarray(memory, count, size));
}

void misuse(const char *format, ...) {
    (void)format;
    abort();
}

void note(const char *format, ...) { (void)format; }

void fail(const char *format, ...) {
    (void)format;
    longjmp(refusal, 1);
}

/* Reads a file if there is a `path`, and then `text` is its column or null. Else `text` is an argument. */
static bool accepts(values *list, const char *path, const char *text) {
    if (setjmp(refusal)) {
        for (size_t i = 0; i < COUNT(held); i++)
            free(held[i]);
        list->items = NULL;
        return false;
    }
    if (path)
        values_from_file(list, path, text);
    else
        values_from_argument(list, text, "the argument");
    (void)replace(list->items, NULL);
    for (size_t i = 0; i < COUNT(held); i++)
        CHECK(!held[i]);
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

/* The text is in ASCII. */
static void compare(const values *list, const char *text) {
    static const char gaps[] = " \v\t\r\n,;\"[]{}";
    for (size_t i = 0; i < list->count; i++) {
        text += strspn(text, gaps);
        char *end = (char *)text + strcspn(text, gaps);
        const bool is_true = strncasecmp(text, "true", 4) == 0, is_false = strncasecmp(text, "false", 5) == 0;
        const long double expected = is_true || is_false ? is_true : strtold(text, &end);
        CHECK(expected == value_at(list, i) && strchr(gaps, *end));
        text = end;
    }
    CHECK(!text[strspn(text, gaps)]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint64_t max = size % 2 ? UINT64_MAX : 255;
    const int file = memfd_create("values", MFD_CLOEXEC);
    char path[32], *argument = strndup((const char *)data, size);
    CHECK(argument && file >= 0 && write(file, data, size) == (ssize_t)size);
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    const tfhex_type type = size % 4 == 3 ? (tfhex_type){TFHEX_SIGNED, 100} : (tfhex_type){0};
    values of_file = {type, .max = max}, of_argument = of_file, of_column = of_file;
    bool in_ascii = true;
    for (size_t i = 0; i < size; i++)
        in_ascii &= data[i] < 0x80;
    const bool as_file = accepts(&of_file, path, NULL), as_argument = accepts(&of_argument, NULL, argument);
    if (as_argument && in_ascii)
        compare(&of_argument, argument);
    if (as_argument && in_ascii && as_file && strlen(argument) == size)
        compare(&of_file, argument);
    (void)accepts(&of_column, path, size % 3 ? "net sum" : "2");
    free(of_file.items);
    free(of_argument.items);
    free(of_column.items);
    free(argument);
    (void)close(file);
    return 0;
}
