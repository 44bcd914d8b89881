/*
 * With --column, a text is a table in CSV, whose other cells may hold anything. Its heading, or else its first line,
 * gives the one delimiter and the number of cells. Every line must have that many, so a comma that was meant as part of
 * a number, or a missing cell, is an error and shifts nothing.
 */
#include "cli/values/column.h"

#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/values/title.h"

#include <string.h>
#include <strings.h>

typedef struct table {
    cursor in;
    char ends[4];         /* what ends a cell: the delimiter, '\n', and with spaces a tab too */
    size_t width, chosen; /* the cells of a line, and the index of the one that is wanted */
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

/* Moves past the heading that has that name. The lines of a title may stand above it. */
static void find_by_name(table *self, const char *name) {
    const cell first = {self->in.at, strcspn(self->in.at, "\n"), .where = self->in.where};
    for (const char *line = self->in.at; !has_name(self, name); line = self->in.at)
        if (!is_word((cell){line, strcspn(line, ",;\t\n"), .start = line}) || !next_line(&self->in) ||
            !find_line(&self->in))
            refuse_cell(first, "names no column \"%.60s\"; give --column one of its names, or a number from 1 on",
                        name);
    if (self->in.where.line > first.where.line)
        note("%s, line %zu: taken as the heading", first.where.name, self->in.where.line);
    (void)next_line(&self->in);
}

/* Whether the next line begins with a value. The cursor stays where it is. */
static bool value_follows(table *self, values *list) {
    table below = *self;
    below.in = cursor_open(self->in.at, self->in.where, true);
    const bool found = next_line(&below.in) && find_line(&below.in) && has_cell(&below, 0) &&
                       is_value(list, read_cell(&below.in, below.ends));
    cursor_close(&below.in);
    return found;
}

/* Measures the first line, and moves past it if it is a heading, which has a word in the chosen column. */
static void find_by_number(table *self, values *list, size_t number) {
    const char *line = self->in.at;
    const place where = self->in.where;
    bool is_heading = skip_comment_mark(&self->in), begins_with_word = false;
    find_delimiter(self);
    for (self->chosen = number - 1; has_cell(self, self->width); self->width++) {
        const bool word = is_word(read_cell(&self->in, self->ends));
        begins_with_word |= word && self->width == 0;
        is_heading |= word && self->width == self->chosen;
    }
    if (number > self->width)
        refuse_at(where, "there is no column %zu, as this line has %zu; if it is a title, give --column the name",
                  number, self->width);
    if (!is_heading && begins_with_word && value_follows(self, list))
        refuse_at(where,
                  "the line is ambiguous, as it may be a heading, though column %zu has no word for a name; "
                  "give it one, or remove the line",
                  number);
    if (is_heading) {
        note("%s, line %zu: taken as the heading", where.name, where.line);
        (void)next_line(&self->in);
    } else {
        self->in.at = line;
        self->in.where = where;
    }
}

/* Whether a line's first cell is how spreadsheets label a line of totals, whose value is not one more datum. */
static bool labels_total(cell first) {
    static const char *const labels[] = {"total", "totals", "subtotal", "grand total", "sum"};
    const size_t length = first.length - (first.length && first.text[first.length - 1] == ':');
    for (size_t i = 0; i < COUNT(labels); i++)
        if (strlen(labels[i]) == length && strncasecmp(first.text, labels[i], length) == 0)
            return true;
    return false;
}

/* A line's width is judged before its value, as a wrong width explains a wrong value. So the value is read last. */
static void read_line(table *self, values *list) {
    const place where = self->in.where;
    cell chosen = {0};
    size_t width = 0;
    for (; has_cell(self, width); width++) {
        const cell next = read_cell(&self->in, self->ends);
        if (width == 0 && labels_total(next))
            refuse_cell(next, "is ambiguous, as its line may add up the others; remove the line, or rename it");
        chosen = width == self->chosen ? next : chosen;
    }
    if (width != self->width || !chosen.start)
        refuse_at(where,
                  "it has %zu cells where the first line has %zu, so it is ambiguous which is meant; give every "
                  "line the same columns, and write numbers as plain digits",
                  width, self->width);
    const char *end = self->in.at;
    const place last = self->in.where;
    self->in.at = chosen.start;
    self->in.where = chosen.where;
    chosen = read_cell(&self->in, self->ends);
    if (!chosen.length)
        refuse_at(where, "the cell in column %zu is empty; fill it, or remove the line", self->chosen + 1);
    append_value(list, chosen, true);
    self->in.at = end;
    self->in.where = last;
}

void read_column(values *list, const char *text, const char *path, const char *column) {
    const bool is_number = !column[strspn(column, "0123456789")];
    const size_t number = is_number ? strtoul(column, NULL, 10) : 0, before = list->count;
    if (is_number && !number)
        misuse("--column counts from 1");
    table self = {.in = cursor_open(text, (place){path, 1}, true)};
    if (!find_line(&self.in))
        fail("%s: the file holds no values", path);
    if (is_number)
        find_by_number(&self, list, number);
    else
        find_by_name(&self, column);
    while (find_line(&self.in))
        read_line(&self, list);
    cursor_close(&self.in);
    if (list->count == before)
        fail("%s: the file holds no values, only a heading", path);
}
