/* Whole numbers, as people and programs write them: 12, +12, 0xC, 12.0 and 1.2e+01. Nothing is ever rounded. */
#include "cli/values/number.h"

#include "cli/console/support.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char TOO_LARGE[] = "is too large";
const char NO_NUMBER[] = "is not a number", BEYOND_TYPE[] = "is out of range";

/* A number without its sign, in `room` words that begin as zeros. */
typedef struct magnitude {
    uint64_t *words;
    size_t room, used;
} magnitude;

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

/* These two return whether the value still fits. */
static bool multiply_add(magnitude *value, unsigned factor, unsigned addend) {
    double_word carry = addend;
    for (size_t i = 0; i < value->used; i++, carry >>= 64)
        value->words[i] = (uint64_t)(carry += (double_word)value->words[i] * factor);
    if (carry && value->used == value->room)
        return false;
    if (carry)
        value->words[value->used++] = (uint64_t)carry;
    return true;
}

static bool append(magnitude *value, scanner digits, unsigned base) {
    for (; digits.at < digits.end; digits.at++) {
        const int digit = tolower((unsigned char)*digits.at);
        if (!multiply_add(value, base, (unsigned)(isdigit(digit) ? digit - '0' : digit - 'a' + 10)))
            return false;
    }
    return true;
}

static const char *read_decimal(magnitude *value, scanner *text) {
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
    if (!append(&(magnitude){&exponent, 1, 0}, power, 10))
        return TOO_LARGE;
    if ((down && exponent) || exponent < places)
        return "is not a whole number";
    bool fits = append(value, whole, 10) && append(value, fraction, 10);
    for (exponent -= places; exponent && value->used && fits; exponent--)
        fits = multiply_add(value, 10, 0);
    return fits ? NULL : TOO_LARGE;
}

static const char *read_signed(magnitude value, bool *negative, const char *text, size_t length) {
    scanner rest = {text, text + length};
    const bool minus = !take(&rest, '+') && take(&rest, '-');
    scanner hexadecimal = rest;
    const char *problem = NULL;
    memset(value.words, 0, value.room * sizeof *value.words);
    if (take(&hexadecimal, '0') && take(&hexadecimal, 'x')) {
        const scanner digits = take_digits(&hexadecimal, true);
        problem = digits.at == digits.end || digits.end < rest.end ? NO_NUMBER
                  : append(&value, digits, 16)                     ? NULL
                                                                   : TOO_LARGE;
    } else {
        problem = read_decimal(&value, &rest);
    }
    *negative = minus && value.used;
    return problem;
}

const char *read_number(uint64_t *value, const char *text, size_t length) {
    bool negative = false;
    const char *problem = read_signed((magnitude){value, 1, 0}, &negative, text, length);
    return !problem && negative ? "is negative, and values begin at 0" : problem;
}

static void negate(uint64_t *words, size_t count) {
    bool carry = true;
    for (size_t i = 0; i < count; i++) {
        words[i] = ~words[i] + carry;
        carry &= !words[i];
    }
}

const char *read_value(uint64_t *words, tfhex_type type, const char *text, size_t length) {
    const size_t count = value_words(type);
    const bool is_signed = type.encoding == TFHEX_SIGNED;
    bool negative = false;
    const char *problem = read_signed((magnitude){words, count, 0}, &negative, text, length);
    if (problem || (negative && !is_signed))
        return problem && problem != TOO_LARGE ? problem : BEYOND_TYPE;
    if (negative)
        negate(words, count);
    /* From here up, the last word holds only copies of the sign. */
    const size_t free_bits = type.bits - is_signed - 64 * (count - 1);
    return free_bits < 64 && (negative ? ~words[count - 1] : words[count - 1]) >> free_bits ? BEYOND_TYPE : NULL;
}

/* Divides by 10^19, and returns the remainder. */
static uint64_t divide(uint64_t *words, size_t count) {
    const uint64_t divisor = UINT64_C(10000000000000000000);
    double_word rest = 0;
    while (count--) {
        rest = rest << 64 | words[count];
        words[count] = (uint64_t)(rest / divisor);
        rest %= divisor;
    }
    return (uint64_t)rest;
}

static size_t significant(const uint64_t *words, size_t count) {
    while (count > 1 && !words[count - 1])
        count--;
    return count;
}

static void print_decimal(uint64_t *words, size_t count) {
    uint64_t *groups = allocate(2 * count, sizeof *groups);
    size_t filled = 0;
    do {
        groups[filled++] = divide(words, count);
        count = significant(words, count);
    } while (count > 1 || *words);
    for (size_t i = filled; i-- > 0;)
        printf("%0*" PRIu64, i + 1 == filled ? 1 : 19, groups[i]);
    free(groups);
}

void print_value(uint64_t *words, tfhex_type type, bool hexadecimal) {
    const size_t count = value_words(type);
    if (type.encoding == TFHEX_SIGNED && words[count - 1] >> 63) {
        negate(words, count);
        putchar('-');
    }
    if (hexadecimal) {
        printf("0x%0*" PRIx64, (int)((type.bits - 1) % 64 / 4 + 1), words[count - 1]);
        for (size_t i = count - 1; i-- > 0;)
            printf("%016" PRIx64, words[i]);
    } else {
        print_decimal(words, count);
    }
    putchar('\n');
}
