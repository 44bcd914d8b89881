/*
 * libcsv reads each cell. Its parser knows one delimiter at a time, whereas a list may mix several. So the text is fed
 * to it in pieces that each end in a separator, which is its delimiter for that piece. Outside quotes the piece then
 * ends a cell, and inside them the separator is text.
 */
#include "cli/values/cells.h"

#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/values/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum {
    GROWTH = 1 << 16, /* of libcsv's buffer, in bytes */
    SHOWN = 40,       /* the most bytes of a cell that a message quotes */
    PROBLEM_SIZE = 512
};

static int is_blank(unsigned char c) { return c == ' ' || c == '\t' || c == NO_BREAK; }

/* The end of a line is a delimiter like any other, so that an empty line gives an empty cell. */
static int ends_no_row(unsigned char c) {
    (void)c;
    return false;
}

static void *resize(void *memory, size_t size) { return reallocate(memory, size, 1); }

cursor cursor_open(const char *text, place where, bool strict) {
    cursor self = {.at = text, .where = where};
    (void)csv_init(&self.parser, strict ? CSV_STRICT : 0);
    csv_set_space_func(&self.parser, is_blank);
    csv_set_term_func(&self.parser, ends_no_row);
    csv_set_realloc_func(&self.parser, resize);
    csv_set_free_func(&self.parser, free);
    csv_set_blk_size(&self.parser, GROWTH);
    return self;
}

void cursor_close(cursor *self) {
    csv_free(&self->parser);
    free(self->latest);
}

static void count_line(cursor *self) { self->where.line += self->where.line > 0; }

bool next_line(cursor *self) {
    self->at = strchrnul(self->at, '\n');
    if (!*self->at)
        return false;
    self->at++;
    count_line(self);
    return true;
}

bool find_line(cursor *self) {
    do {
        const char *rest = self->at + strspn(self->at, " \v\t,;");
        const bool one_cell = strncmp(self->at, "\"\"", 2) == 0 && strchr("\n", self->at[2]); /* a missing value */
        while (rest[0] == '"' && rest[1] == '"' && rest[2] != '"')
            rest += 2 + strspn(rest + 2, " \v\t,;");
        if (one_cell || (*rest && *rest != '\n'))
            return true;
    } while (next_line(self));
    return false;
}

/* libcsv's callback. It has trimmed the blanks outside the quotes, and this trims those inside. */
static void keep_cell(void *field, size_t length, void *user) {
    cursor *self = user;
    const unsigned char *text = field;
    while (length && is_blank(*text))
        text++, length--;
    while (length && is_blank(text[length - 1]))
        length--;
    if (length >= self->room)
        self->latest = reallocate(self->latest, self->room = 2 * length + 1, 1);
    *(char *)mempcpy(self->latest, text, length) = '\0';
    self->length = length;
    self->has_cell = true;
}

static bool feed(cursor *self, const char *bytes, size_t count) {
    return csv_parse(&self->parser, bytes, count, keep_cell, NULL, self) == count;
}

cell read_cell(cursor *self, const char *ends) {
    cell found = {.start = self->at, .where = self->where};
    for (self->has_cell = false;; self->at++) {
        const size_t count = strcspn(self->at, ends);
        const char end = (char)(self->at[count] ? self->at[count] : '\n');
        csv_set_delim(&self->parser, (unsigned char)end);
        if (!feed(self, self->at, count) || !feed(self, &end, 1))
            refuse_at(self->where, "a quote stands inside a cell; put the whole cell in quotes, and double its own");
        self->at += count;
        if (self->has_cell || !*self->at)
            break;
        if (end == '\n')
            count_line(self);
    }
    if (!self->has_cell && csv_get_opts(&self->parser) & CSV_STRICT)
        refuse_at(found.where, "a quote is never closed, so the text may be cut short; close it, or remove it");
    if (!self->has_cell)
        (void)csv_fini(&self->parser, keep_cell, NULL, self);
    found.text = self->latest;
    found.length = self->length;
    return found;
}

gap skip_gap(cursor *self, bool first) {
    size_t marks = 0, tabs = 0;
    gap found = SPACES;
    for (; is_blank((unsigned char)*self->at) || *self->at == ',' || *self->at == ';'; self->at++) {
        const char c = *self->at;
        tabs += c == '\t';
        marks += c == ',' || c == ';';
        found = c == ';' ? SEMICOLON : c == ',' ? TIGHT_COMMA : found == TIGHT_COMMA ? LOOSE_COMMA : found;
    }
    if (first) /* where tabs only indent */
        return marks ? EMPTY_CELL : LINE_START;
    return (marks ? marks : tabs) > 1 ? EMPTY_CELL : !marks && tabs ? TAB : found;
}

#define FORMAT_PROBLEM(problem, format)                                                                                \
    va_list parts;                                                                                                     \
    va_start(parts, format);                                                                                           \
    (void)vsnprintf(problem, sizeof(problem), format, parts);                                                          \
    va_end(parts)

void refuse_at(place where, const char *format, ...) {
    char problem[PROBLEM_SIZE];
    FORMAT_PROBLEM(problem, format);
    if (where.line)
        fail("%s, line %zu: %s", where.name, where.line, problem);
    fail("%s: %s", where.name, problem);
}

void refuse_cell(cell which, const char *format, ...) {
    char problem[PROBLEM_SIZE], shown[SHOWN + 1] = "";
    FORMAT_PROBLEM(problem, format);
    size_t count = least(which.length, SHOWN);
    while (count && count < which.length && (which.text[count] & 0xC0) == 0x80) /* not inside a UTF-8 character */
        count--;
    for (size_t i = 0; i < count; i++) {
        const unsigned char c = (unsigned char)which.text[i];
        shown[i] = (char)(c == NO_BREAK ? ' ' : iscntrl(c) ? '?' : c);
    }
    refuse_at(which.where, "\"%s\" %s", shown, problem);
}
