/* Whole numbers, as people and programs write them: 12, +12, 0xC, 12.0 and 1.2e+01. Nothing is ever rounded. */
#include "cli.h"

#include <ctype.h>

static const char *const NO_NUMBER = "is not a number", *const TOO_LARGE = "is too large";

typedef struct scanner {
    const char *at, *end;
} scanner;

/* Takes one character, in either case. */
static bool take(scanner *text, char lower) {
    const bool found = text->at < text->end && tolower((unsigned char)*text->at) == lower;
    text->at += found;
    return found;
}

static scanner take_digits(scanner *text, bool hexadecimal) {
    const char *start = text->at;
    while (text->at < text->end && (hexadecimal ? isxdigit : isdigit)((unsigned char)*text->at))
        text->at++;
    return (scanner){start, text->at};
}

/* Appends digits to `*value`. Returns whether it still fits. */
static bool append(uint64_t *value, scanner digits, unsigned base) {
    for (; digits.at < digits.end; digits.at++) {
        const int digit = tolower((unsigned char)*digits.at);
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, isdigit(digit) ? digit - '0' : digit - 'a' + 10, value))
            return false;
    }
    return true;
}

static const char *read_decimal(uint64_t *value, scanner *text) {
    const scanner whole = take_digits(text, false);
    scanner fraction = take(text, '.') ? take_digits(text, false) : (scanner){text->at, text->at};
    const bool scaled = take(text, 'e'), down = scaled && !take(text, '+') && take(text, '-');
    const scanner power = take_digits(text, false);
    if (text->at < text->end || (whole.at == whole.end && fraction.at == fraction.end) ||
        (scaled && power.at == power.end))
        return NO_NUMBER;
    if (!scaled && fraction.end - fraction.at == 3 && *whole.at != '0')
        return "is ambiguous, as its point may mark thousands; write plain digits";
    while (fraction.end > fraction.at && fraction.end[-1] == '0')
        fraction.end--;
    uint64_t exponent = 0;
    const uint64_t places = (uint64_t)(fraction.end - fraction.at);
    if (!append(&exponent, power, 10))
        return TOO_LARGE;
    if ((down && exponent) || exponent < places)
        return "is not a whole number";
    bool fits = append(value, whole, 10) && append(value, fraction, 10);
    for (exponent -= places; exponent && *value && fits; exponent--)
        fits = !__builtin_mul_overflow(*value, 10, value);
    return fits ? NULL : TOO_LARGE;
}

const char *read_number(uint64_t *value, const char *text, size_t length) {
    scanner rest = {text, text + length};
    const bool negative = !take(&rest, '+') && take(&rest, '-');
    scanner hexadecimal = rest;
    const char *problem = NULL;
    *value = 0;
    if (take(&hexadecimal, '0') && take(&hexadecimal, 'x')) {
        const scanner digits = take_digits(&hexadecimal, true);
        problem = digits.at == digits.end || digits.end < rest.end ? NO_NUMBER
                  : append(value, digits, 16)                      ? NULL
                                                                   : TOO_LARGE;
    } else {
        problem = read_decimal(value, &rest);
    }
    return !problem && negative && *value ? "is negative, and values begin at 0" : problem;
}
