/* From one cell to one value. Nothing is rounded, and nothing that can be read in two ways is guessed at. */
#include "cli/values/list.h"

#include "cli/console/support.h"
#include "cli/values/formatted.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_WORDS = 1 << 25 /* as many as the longest file has untyped values */ };

static uint64_t lowest_magnitude(const values *list) { return list->takes_negative ? list->max / 2 + 1 : 0; }

static const char *read_untyped(uint64_t *value, const values *list, const char *text, size_t length) {
    if (list->takes_negative && *text == '-') {
        const char *problem = read_value(value, (tfhex_type){TFHEX_SIGNED, 64}, text, length);
        const bool fits = 0 - *value <= lowest_magnitude(list);
        *value &= list->max;
        return problem || fits ? problem : BEYOND_TYPE;
    }
    const char *problem = read_number(value, text, length);
    return !problem && *value > list->max ? BEYOND_TYPE : problem;
}

/* Reads a string into the place after the list's last value. Returns null, or why it is no value for the list. */
static const char *read_next(values *list, const char *text) {
    const size_t words = value_words(list->type);
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 64;
        list->items = reallocate(list->items, list->capacity, words * sizeof *list->items);
    }
    text = strcasecmp(text, "true") == 0 ? "1" : strcasecmp(text, "false") == 0 ? "0" : text;
    uint64_t *value = list->items + list->count * words;
    return has_type(list->type) ? read_value(value, list->type, text, strlen(text))
                                : read_untyped(value, list, text, strlen(text));
}

bool is_value(values *list, cell which) { return !read_next(list, which.text); }

/* As read_next, for a cell that is one formatted number. 1,234 is ambiguous even there, but 1,234.00 is not. */
static const char *read_formatted(values *list, cell which, formatted number, bool is_one_value) {
    const bool may_be_decimal = number.marks == 1 && !number.point && strchr(",.", number.mark);
    if (number.point && which.text[number.whole + 1 + strspn(which.text + number.whole + 1, "0")])
        return "is not a number, or not a whole one; scale the values so that they have no fractions";
    if (may_be_decimal || !is_one_value)
        return "is ambiguous, as its mark may group digits, begin a fraction or part values; write plain digits";
    char *plain = allocate(number.whole + 1, 1);
    for (size_t i = 0, count = 0; i < number.whole; i++)
        if (which.text[i] != number.mark)
            plain[count++] = which.text[i];
    const char *problem = read_next(list, plain);
    free(plain);
    return problem;
}

static _Noreturn void refuse_range(const values *list, cell which) {
    const bool is_signed = list->type.encoding == TFHEX_SIGNED;
    const unsigned bits = list->type.bits - is_signed;
    const uint64_t max = !has_type(list->type) ? list->max : bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
    const uint64_t lowest = is_signed ? max + 1 : lowest_magnitude(list);
    char from[32], to[32];
    if (is_signed && bits >= 64)
        (void)snprintf(from, sizeof from, "-2^%u", bits);
    else
        (void)snprintf(from, sizeof from, "%s%" PRIu64, lowest ? "-" : "", lowest);
    if (bits > 64)
        (void)snprintf(to, sizeof to, "2^%u - 1", bits);
    else
        (void)snprintf(to, sizeof to, "%" PRIu64, max);
    refuse_cell(which, "%s: values here lie from %s to %s%s", BEYOND_TYPE, from, to, list->advice ? list->advice : "");
}

/*
 * Spreadsheets, awk and printf round numbers of 12 digits or more to the likes of 1.23457E+18, whereas people leave out
 * the plus. Such a number is exact if it shows every digit, and a double can hold it and its neighbours.
 */
static bool may_be_rounded(const char *text) {
    const char *plus = strchr(text + 1, '+'), *point = strchr(text, '.');
    const size_t exponent = plus ? strtoul(plus, NULL, 10) : 0, places = point ? strspn(point + 1, "0123456789") : 0;
    return exponent >= 11 && (places < exponent || fabs(strtod(text, NULL)) >= 0x1p53);
}

/* For a cell that is a number, but perhaps not the one that was meant. */
static void check_notation(const values *list, cell which) {
    if (has_type(list->type) && !list->takes_rounded && may_be_rounded(which.text))
        refuse_cell(which, "may have been rounded by the program that wrote it; give all its digits");
    const size_t zeros = strspn(which.text, "0");
    if (list->type.encoding == TFHEX_WIRES && zeros && strspn(which.text + zeros, "0123456789") > 1)
        refuse_cell(which, "is ambiguous, as it may be binary or hexadecimal; drop its leading zeros, or write 0x");
}

void append_value(values *list, cell which, bool is_one_value) {
    const char *problem = read_next(list, which.text);
    const formatted number = problem == NO_NUMBER ? match_formatted(which.text) : (formatted){0};
    if (number.length && number.length == which.length)
        problem = read_formatted(list, which, number, is_one_value);
    if (problem == BEYOND_TYPE)
        refuse_range(list, which);
    if (problem == NO_NUMBER && which.where.line)
        refuse_cell(which, "%s; put a whole number in its place, or remove it%s", problem,
                    is_one_value ? "" : ", or give --column NAME to read only the cells under a heading");
    if (problem)
        refuse_cell(which, "%s", problem);
    check_notation(list, which);
    if (list->most && list->count == list->most)
        refuse_cell(which, "lies far past the end: the table has too many entries for this key");
    if (list->count * value_words(list->type) >= MOST_WORDS)
        refuse_cell(which, "is one value too many: no memory would hold them once encrypted");
    list->count++;
}
