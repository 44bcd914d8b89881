/*
 * With --column, a text is a table in CSV, whose other cells may hold anything. Its heading, or else its first line,
 * gives the one delimiter and the number of cells. Every line must have that many, so a comma that was meant as part of
 * a number, or a missing cell, is an error and shifts nothing.
 */
#include "cli/values/column.h"

#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/values/title.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LEAST_NAME = 1000 /* a smaller number past the last column is a slip, even if a cell happens to hold it */ };

typedef struct table {
    cursor in;
    char ends[4];         /* what ends a cell: the delimiter, '\n', and with spaces a tab too */
    size_t width, chosen; /* the cells of a line, and the index of the one that is wanted */
    size_t lines;         /* how many have given a value */
    uint64_t sum;         /* of those values, modulo 2^64 */
    place first_total;    /* the first of those lines if it speaks of a total, or else zeros */
} table;

/* The line's delimiter is the first of semicolon, tab and comma that it has outside quotes, or else runs of spaces. */
static void find_delimiter(table *self) {
    static const char ranked[] = ";\t, ";
    const char *best = strchr(ranked, ' ');
    bool quoted = false;
    for (const char *at = self->in.at; *at && (quoted || *at != '\n'); at++) {
        quoted ^= *at == '"';
        const char *rank = quoted ? NULL : strchr(ranked, *at);
        best = rank && rank < best ? rank : best;
    }
    memcpy(self->ends, (char[]){*best, '\n', *best == ' ' ? '\t' : '\0', '\0'}, sizeof self->ends);
}

/* Steps to the line's cell of that index, from the end of the one before. Returns whether there is such a cell. */
static bool has_cell(table *self, size_t index) {
    const bool spaced = self->ends[0] == ' ';
    self->in.at += spaced ? strspn(self->in.at, " \t") : 0;
    if (at_line_end(&self->in))
        return false;
    self->in.at += index && !spaced;
    return true;
}

/* numpy, gnuplot and others write their headings as comments. Returns whether there was such a mark to step over. */
static bool skip_comment_mark(cursor *in) {
    const bool marked = strncmp(in->at, "# ", 2) == 0;
    in->at += marked ? 2 : 0;
    return marked;
}

/* Reads a line as a heading, and returns whether it has that name. A name with spaces may be the whole line. */
static bool has_name(table *self, const char *name) {
    (void)skip_comment_mark(&self->in);
    find_delimiter(self);
    const char *rest = self->in.at + strnlen(self->in.at, strlen(name));
    rest += strspn(rest, " ");
    if (self->ends[0] == ' ' && strncasecmp(self->in.at, name, strlen(name)) == 0 && (*rest == '\n' || !*rest)) {
        self->width = 1;
        return true;
    }
    bool found = false;
    for (self->width = 0; has_cell(self, self->width); self->width++) {
        const cell next = read_cell(&self->in, self->ends);
        if (strcasecmp(next.text + (*next.text == '#' && *name != '#'), name) != 0)
            continue;
        if (found)
            refuse_cell(next, "is ambiguous, as two columns have that name; choose one by its number");
        found = true;
        self->chosen = self->width;
    }
    return found;
}

/* Moves past the heading that has that name. A title may stand above it, unless the name could be a value. */
static void find_by_name(table *self, const char *name) {
    const cell first = {self->in.at, strcspn(self->in.at, "\n"), .where = self->in.where};
    const bool may_have_title = name[strspn(name, "0123456789")];
    for (const char *line = self->in.at; !has_name(self, name); line = self->in.at)
        if (!may_have_title || !is_word((cell){line, strcspn(line, ",;\t\n"), .start = line}) ||
            !next_line(&self->in) || !find_line(&self->in))
            refuse_cell(first, "names no column \"%.60s\"; give --column one of its names, or a number from 1 on",
                        name);
    if (self->in.where.line > first.where.line)
        note("%s, line %zu: taken as the heading", first.where.name, self->in.where.line);
    (void)next_line(&self->in);
}

/* What the first line says of a column that is given by its number. */
typedef struct first_line {
    bool is_heading;     /* it has a word in that column */
    bool may_be_heading; /* it has a word anywhere, or begins with the empty corner of a table */
    bool has_namesake;   /* another column has that number for a name */
    char name[64];       /* its cell in that column */
    const char *end;
    place end_place;
} first_line;

/* Measures the first line, and leaves the cursor where it was. */
static first_line survey(table *self, const char *digits) {
    const char *line = self->in.at;
    const place where = self->in.where;
    first_line found = {.is_heading = skip_comment_mark(&self->in)};
    find_delimiter(self);
    for (; has_cell(self, self->width); self->width++) {
        const cell next = read_cell(&self->in, self->ends);
        if (self->width == self->chosen) {
            found.is_heading |= is_word(next);
            (void)snprintf(found.name, sizeof found.name, "%s", next.text);
        } else {
            found.may_be_heading |= is_word(next) || (self->width == 0 && !next.length);
            found.has_namesake |= strcmp(next.text, digits) == 0;
        }
    }
    found.end = self->in.at;
    found.end_place = self->in.where;
    self->in.at = line;
    self->in.where = where;
    return found;
}

/* Moves past the first line if it is a heading. "name,2024" and "Ada,10" look alike, so neither is guessed at. */
static void find_by_number(table *self, const char *digits) {
    const size_t number = strtoul(digits, NULL, 10);
    if (!number)
        misuse("--column counts from 1");
    self->chosen = number - 1;
    const place where = self->in.where;
    const first_line first = survey(self, digits);
    if (number > self->width && number >= LEAST_NAME && first.has_namesake) {
        find_by_name(self, digits);
        return;
    }
    if (first.has_namesake && (number > self->width || first.is_heading))
        refuse_at(where,
                  "--column %zu is ambiguous, as a cell of this line has it for a name; to read the column under that "
                  "cell, give --column '\"%zu\"', and else the name of the one that you mean",
                  number, number);
    if (number > self->width)
        refuse_at(where, "there is no column %zu, as this line has %zu; if it is a title, give --column the name",
                  number, self->width);
    if (!first.is_heading && first.may_be_heading)
        refuse_at(where,
                  "the line is ambiguous, as it may be a heading or data; if it is a heading, give --column '\"%s\"', "
                  "and if it is data, put a line of names above it",
                  first.name);
    if (first.is_heading) {
        note("%s, line %zu: taken as the heading", where.name, where.line);
        self->in.at = first.end;
        self->in.where = first.end_place;
        (void)next_line(&self->in);
    }
}

/* A column is given by its number, by its name, or by a name in quotes, which may be digits. */
static void find_column(table *self, const char *column) {
    const size_t length = strlen(column);
    if (!column[strspn(column, "0123456789")]) {
        find_by_number(self, column);
        return;
    }
    const size_t quotes = length > 1 && column[0] == '"' && column[length - 1] == '"';
    char *name = memcpy(allocate(length + 1, 1), column + quotes, length - 2 * quotes);
    find_by_name(self, name);
    free(name);
}

/* ---- Lines of totals, whose value is not one more datum ---- */

static bool is_in_word(char c) { return isalpha((unsigned char)c) || (c & 0x80); }

static bool speaks_of_total(const char *text) {
    static const char *const words[] = {"total", "totals", "subtotal", "subtotals", "sum"};
    for (size_t length = 0; *text; text += length + !length) {
        for (length = 0; is_in_word(text[length]);)
            length++;
        for (size_t i = 0; i < COUNT(words); i++)
            if (strlen(words[i]) == length && strncasecmp(text, words[i], length) == 0)
                return true;
    }
    return false;
}

static _Noreturn void refuse_total(place where) {
    refuse_at(where, "the line is ambiguous, as it says Total or Sum, and may add up the others; remove it, or if it "
                     "is data, change that word");
}

/* ---- Lines of values ---- */

/*
 * A line's width is judged before its value, as a wrong width explains a wrong value. So the value is read last. Of
 * several subtotals, the first is the sum of all the values above it, so no other sum needs keeping.
 */
static void read_line(table *self, values *list) {
    const place where = self->in.where;
    cell chosen = {0};
    size_t width = 0;
    bool says_total = false;
    if (self->first_total.line)
        refuse_total(self->first_total);
    for (; has_cell(self, width); width++) {
        const cell next = read_cell(&self->in, self->ends);
        says_total |= speaks_of_total(next.text);
        chosen = width == self->chosen ? next : chosen;
    }
    if (width != self->width || !chosen.start)
        refuse_at(where,
                  "it has %zu cells where the first line has %zu, so it is ambiguous which is meant; give every "
                  "line the same columns, and write numbers as plain digits",
                  width, self->width);
    const bool is_last = !find_line(&self->in);
    if (says_total && is_last && self->lines)
        refuse_total(where);
    const char *end = self->in.at;
    const place last = self->in.where;
    self->in.at = chosen.start;
    self->in.where = chosen.where;
    chosen = read_cell(&self->in, self->ends);
    if (!chosen.length)
        refuse_at(where, "the cell in column %zu is empty; fill it, or remove the line", self->chosen + 1);
    append_value(list, chosen, true);
    const uint64_t value = list->items[(list->count - 1) * value_words(list->type)];
    if (says_total && self->lines && value == self->sum)
        refuse_total(where);
    if (says_total && !self->lines)
        self->first_total = where;
    self->sum += value;
    self->lines++;
    self->in.at = end;
    self->in.where = last;
}

void read_column(values *list, const char *text, const char *path, const char *column) {
    table self = {.in = cursor_open(text, (place){path, 1}, true)};
    if (!find_line(&self.in))
        fail("%s: the file holds no values", path);
    find_column(&self, column);
    while (find_line(&self.in))
        read_line(&self, list);
    cursor_close(&self.in);
    if (!self.lines)
        fail("%s: the file holds no values, only a heading", path);
}
