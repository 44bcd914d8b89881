/* Lists of values and table entries. docs/command.md has the rules: what could be read in two ways is refused. */
#include "cli/values/list.h"

#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/values/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* What stands between two cells. A comma with no space after it is TIGHT, and could be part of a number. */
typedef enum gap { START, SPACE, TAB, SEMICOLON, COMMA, TIGHT, EMPTY_CELL } gap;

typedef struct cell {
    const char *text;
    int length;
    gap before;
} cell;

typedef struct place {
    const char *name;
    size_t line; /* 0 in an argument */
} place;

enum { SHOWN = 40, MOST_WORDS = 1 << 25 /* as many as the longest file has untyped values */ };

static _Noreturn void refuse(place where, cell which, const char *problem) {
    char line[32] = "", shown[SHOWN + 1] = "";
    if (where.line)
        (void)snprintf(line, sizeof line, ", line %zu", where.line);
    for (int i = 0; i < which.length && i < SHOWN; i++)
        shown[i] = (char)(iscntrl((unsigned char)which.text[i]) ? '?' : which.text[i]);
    fail("%s%s: \"%s\" %s", where.name, line, shown, problem);
}

static gap read_gap(const char **at, bool first) {
    size_t marks = 0, tabs = 0;
    gap found = SPACE;
    for (; **at && strchr(" \t,;", **at); ++*at) {
        tabs += **at == '\t';
        marks += **at == ',' || **at == ';';
        found = **at == ';' ? SEMICOLON : **at == ',' ? TIGHT : found == TIGHT ? COMMA : found;
    }
    if (first) /* where tabs only indent */
        return marks ? EMPTY_CELL : START;
    return (marks ? marks : tabs) > 1 ? EMPTY_CELL : !marks && tabs ? TAB : found;
}

/* Moves `*current` to the next cell of a line, or to the first if it has no text. Quotes around a cell are dropped. */
static bool next_cell(cell *current, const char **at) {
    const gap before = read_gap(at, !current->text);
    if (!**at)
        return false;
    const char *close = **at == '"' ? strchr(*at + 1, '"') : NULL;
    const bool quoted = close && strchr(" \t,;", close[1]);
    const char *end = quoted ? close : *at + strcspn(*at, " \t,;");
    *current = (cell){*at + quoted, (int)(end - *at - quoted), quoted && before == TIGHT ? COMMA : before};
    *at = end + quoted;
    return true;
}

/* 1,5;2,5 may be two numbers or four. A third kind of gap, or two commas in a row, shows that commas separate. */
static void check_commas(place where, const char *line) {
    unsigned gaps = 0;
    cell pair = {0}, last = {.text = line};
    for (cell next = {0}; next_cell(&next, &line); last = next) {
        gaps |= 1U << (next.before == TIGHT && last.before == TIGHT ? COMMA : next.before);
        if (next.before == TIGHT && !pair.text)
            pair = (cell){last.text, (int)(next.text - last.text) + next.length, TIGHT};
    }
    gaps &= ~(1U << START | 1U << TIGHT);
    if (pair.text && (gaps == 1U << SPACE || gaps == 1U << TAB || gaps == 1U << SEMICOLON))
        refuse(where, pair, "is ambiguous, as its comma may be a decimal one; use one kind of separator");
}

/* As in 1,000 and 1 000 and 2,00. */
static bool continues_number(cell next, cell last) {
    const bool padded = next.length > 1 && next.text[0] == '0' && isdigit((unsigned char)next.text[1]);
    const bool both_padded = last.length == next.length && last.text[0] == '0';
    return padded && !both_padded && (next.before == TIGHT || (next.before == SPACE && next.length == 3));
}

/* The length of what looks like 1,234,567 at `text`, with that mark between its groups, or 0. */
static int grouped_length(const char *text, char mark, size_t most_leading) {
    static const char digits[] = "0123456789";
    const char *first = text + (*text == '-' || *text == '+'), *at = first + strspn(first, digits);
    if (at == first || (size_t)(at - first) > most_leading || *first == '0' || *at != mark)
        return 0;
    while (*at == mark && strspn(at + 1, digits) == 3)
        at += 4;
    return *at != mark && strchr(" \t;", *at) ? (int)(at - text) : 0;
}

/* A wide type has room for that both as one value and as three. Spaces raise a doubt only in a line such as 1 234. */
static void check_thousands(const values *list, place where, cell next) {
    if (list->type.bits < 10 || next.before == TIGHT)
        return;
    const int spaced = next.before == START ? grouped_length(next.text, ' ', 2) : 0;
    next.length = spaced && !next.text[spaced] ? spaced : grouped_length(next.text, ',', 3);
    if (next.length)
        refuse(where, next, "is ambiguous, as it may be one number; write plain digits, or semicolons between values");
}

/*
 * For a cell that is a number. Spreadsheets, awk and printf's %g round those of 12 digits or more to the likes of
 * 1.23457E+18, whereas people leave out the plus.
 */
static void check_notation(const values *list, place where, cell which) {
    const char *plus = memchr(which.text + 1, '+', (size_t)which.length - 1);
    if (plus && !list->takes_rounded && has_type(list->type) && strtoul(plus, NULL, 10) >= 11)
        refuse(where, which, "may have been rounded by the program that wrote it; give all its digits");
    const size_t zeros = strspn(which.text, "0");
    if (list->type.encoding == TFHEX_WIRES && zeros && strspn(which.text + zeros, "0123456789") > 1)
        refuse(where, which, "is ambiguous, as it may be binary or hexadecimal; drop its leading zeros, or write 0x");
}

/* Reads a cell into the place after the list's last value. Returns null, or why it is no value for the list. */
static const char *read_cell(values *list, cell which) {
    const size_t words = value_words(list->type);
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 64;
        list->items = reallocate(list->items, list->capacity, words * sizeof *list->items);
    }
    uint64_t *value = list->items + list->count * words;
    if (has_type(list->type))
        return read_value(value, list->type, which.text, (size_t)which.length);
    const char *problem = read_number(value, which.text, (size_t)which.length);
    return !problem && *value > list->max ? BEYOND_TYPE : problem;
}

static _Noreturn void refuse_range(const values *list, place where, cell which) {
    const bool is_signed = list->type.encoding == TFHEX_SIGNED;
    const unsigned bits = list->type.bits - is_signed;
    const uint64_t max = !has_type(list->type) ? list->max : bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
    char low[32] = "0", high[32], range[128];
    if (bits > 64) {
        (void)snprintf(low, sizeof low, is_signed ? "-2^%u" : "%u", is_signed ? bits : 0);
        (void)snprintf(high, sizeof high, "2^%u - 1", bits);
    } else {
        (void)snprintf(low, sizeof low, is_signed ? "-%" PRIu64 : "%" PRIu64, is_signed ? max + 1 : 0);
        (void)snprintf(high, sizeof high, "%" PRIu64, max);
    }
    (void)snprintf(range, sizeof range, "%s: values here lie from %s to %s", BEYOND_TYPE, low, high);
    refuse(where, which, range);
}

static void append(values *list, place where, cell which) {
    const char *problem = read_cell(list, which);
    if (problem == BEYOND_TYPE)
        refuse_range(list, where, which);
    if (problem)
        refuse(where, which, problem);
    check_notation(list, where, which);
    if (list->most && list->count == list->most)
        refuse(where, which, "lies far past the end: the table has too many entries for this key");
    if (list->count * value_words(list->type) >= MOST_WORDS)
        refuse(where, which, "is one value too many: no memory would hold them once encrypted");
    list->count++;
}

/* Returns the number of values on the line. */
static size_t read_line(values *list, place where, const char *line) {
    const size_t before = list->count;
    const char *at = line;
    for (cell next = {0}, last = {.text = ""}; next_cell(&next, &at); last = next) {
        if (next.before == EMPTY_CELL)
            refuse(where, next, "follows an empty cell; fill that, or remove its separator");
        if (continues_number(next, last))
            refuse(where, next, "is ambiguous, as it may belong to the number before it; write plain digits");
        check_thousands(list, where, next);
        append(list, where, next);
    }
    check_commas(where, line);
    return list->count - before;
}

void values_from_argument(values *list, const char *text, const char *name) {
    char *copy = allocate(strlen(text) + 1, 1), *rest = memcpy(copy, text, strlen(text) + 1);
    size_t count = 0;
    while (rest)
        count += read_line(list, (place){name, 0}, strsep(&rest, "\r\n"));
    if (!count)
        fail("%s: \"%s\" holds no value", name, text);
    free(copy);
}

/* Neither a number gone wrong, such as 1x or $5, nor a program's mark for a missing one. */
static bool is_word(cell which) {
    static const char *const missing[] = {"NA", "N/A", "#N/A", "NaN", "null", "None", "inf", "true", "false"};
    for (size_t i = 0; i < COUNT(missing); i++)
        if (strlen(missing[i]) == (size_t)which.length && strncasecmp(which.text, missing[i], strlen(missing[i])) == 0)
            return false;
    for (int i = 0; i < which.length && !isalpha((unsigned char)which.text[i]); i++)
        if (isdigit((unsigned char)which.text[i]))
            return false;
    return which.length > 0;
}

/*
 * Returns the number of columns that a title could name, or 0 if the line is no title. A title begins with a word. What
 * could be a value may stand only inside a phrase, as in "Squares of 4 bits".
 */
static size_t title_columns(values *list, const char *line) {
    size_t cells = 0, fields = 1;
    bool value = false;
    for (cell next = {0}; next_cell(&next, &line); cells++) {
        const bool apart = next.before != SPACE && next.before != START;
        if (value && apart)
            return 0;
        value = !read_cell(list, next);
        if ((!cells && !is_word(next)) || (value && apart))
            return 0;
        fields += apart;
    }
    return value || !cells ? 0 : fields > 1 ? fields : cells;
}

/* Whether pairs of values begin with 0, 1, 2 or 1, 2, 3 and so on. */
static bool are_numbered(const values *list, size_t first, size_t pairs) {
    const size_t words = value_words(list->type);
    const uint64_t *items = list->items + first * words;
    for (size_t i = 0; i < pairs; i++)
        if (items[2 * i * words] != items[0] + i)
            return false;
    return pairs >= 3 && items[0] <= 1;
}

/* The lines that hold values. */
typedef struct grid {
    size_t lines, first_line, widest;
    /* Of lines that others follow: the widest that ends in a value, and the narrowest that ends in a separator. */
    size_t closed, open, open_line;
    size_t last, last_line;
    bool last_is_open;
} grid;

static void add_to_grid(grid *shape, size_t number, const char *line, size_t count) {
    if (shape->last_is_open && (!shape->open || shape->last < shape->open)) {
        shape->open = shape->last;
        shape->open_line = shape->last_line;
    }
    if (!shape->last_is_open && shape->last > shape->closed)
        shape->closed = shape->last;
    const char *end = line + strlen(line) - 1;
    while (*end == ' ')
        end--;
    shape->last_is_open = strchr(",;\t", *end) != NULL;
    shape->last = count;
    shape->last_line = number;
    shape->first_line = shape->lines++ ? shape->first_line : number;
    shape->widest = count > shape->widest ? count : shape->widest;
}

void values_from_file(values *list, const char *path) {
    char *text = read_text(path);
    const size_t first = list->count;
    size_t columns = 0, title_line = 0;
    grid shape = {0};
    place where = {path, 1};
    for (char *rest = text; rest; where.line++) {
        const char *line = strsep(&rest, "\n");
        if (!title_line && !shape.lines && (columns = title_columns(list, line))) {
            title_line = where.line;
            continue;
        }
        const size_t count = read_line(list, where, line);
        if (count)
            add_to_grid(&shape, where.line, line, count);
    }
    free(text);
    if (!shape.lines)
        fail("%s: the file holds no values%s", path, title_line ? ", only a title" : "");
    if (shape.open && shape.open < shape.closed)
        fail("%s, line %zu: it ends in an empty cell; fill that, or remove its separator", path, shape.open_line);
    if (shape.lines > 1 && columns > 1 && shape.widest == columns)
        fail("%s, line %zu: the title names %zu columns, so it is ambiguous which are meant; keep one column, or "
             "remove the title to take them all, line by line",
             path, title_line, columns);
    if (shape.widest == 2 && list->count - first == 2 * shape.lines && are_numbered(list, first, shape.lines))
        fail("%s, line %zu: the first column is ambiguous, as it may only number the lines; remove it, or put one "
             "value on each line",
             path, shape.first_line);
    if (title_line)
        note("%s, line %zu: taken as a title", path, title_line);
}

void values_from_option(values *list, const char *name, const char *given) {
    const bool exists = access(given, F_OK) == 0, digits = !given[strspn(given, "0123456789,; ")];
    if (exists && digits)
        misuse("%s %s is ambiguous, as a file has that name; write ./%s, or end the entries with a comma", name, given,
               given);
    const bool listed = strchr("0123456789+-,; \t\"", *given) && strcmp(given, "-") != 0 && !strchr(given, '/');
    if (listed && !exists)
        values_from_argument(list, given, name);
    else
        values_from_file(list, given);
}
