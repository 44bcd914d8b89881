/*
 * Without --column, a text is a list: a title if it likes, and then values in lines, or between commas, semicolons,
 * tabs or spaces. Three other things look like that, and are refused:
 *
 * - A table, whose columns mean different things. Its title could name them, or its first column counts the lines.
 * - Formatted numbers, whose commas and spaces are no separators. Thousands such as 1,234 and 1 234 are always refused,
 *   and so is a group with a needless zero, as in 2,00. The likes of 1,5 and 100 200 are as often two values. They are
 *   taken so if that separator also stands where it cannot be part of a number, or if the text is a plain grid: one
 *   kind of separator, lines of equal length, and no title.
 * - A grid with an empty cell, which would shift all the values after it.
 *
 * Brackets say that a text is a list, which settles whatever is not plainly wrong.
 */
#include "cli/values/grid.h"

#include "cli/console/report.h"
#include "cli/values/formatted.h"
#include "cli/values/text.h"
#include "cli/values/title.h"

#include <ctype.h>
#include <string.h>

#define AS_A_LIST "write plain digits, or put a list in [brackets]"

/* What is known of commas, or of spaces. */
typedef struct separator {
    cell doubt;     /* the first formatted number that it may be part of, or zeros */
    bool separates; /* whether it stands anywhere else, or in the title */
} separator;

typedef struct grid {
    values *list;
    cursor in;
    title title;
    bool in_brackets;
    size_t first;              /* the list's count before this text */
    size_t lines, first_line;  /* how many lines hold values, and the number of the first */
    size_t widest, last_width; /* in values */
    bool ragged;               /* whether lines differ in width, other than by a shorter last one */
    unsigned gaps;             /* a bit for each kind of separator, with LOOSE_COMMA for either comma */
    separator comma, space;
    size_t closed, open, open_line; /* of lines before the last: the widest that ends in a value, and the narrowest
                                       that ends in a separator, with its number */
    size_t last_open_line;          /* the last line's number if it ends in a separator, or else 0 */
} grid;

/* ---- Brackets ---- */

/* If the text begins with a bracket or a brace, checks that they all pair up, and turns them into spaces. */
static bool remove_brackets(char *text, place where) {
    enum { DEEPEST = 16 };
    char closers[DEEPEST];
    size_t depth = 0;
    if (!*text || !strchr("[{", *text))
        return false;
    place opened = where;
    for (; *text; text++) {
        where.line += where.line && *text == '\n';
        if ((*text == '[' || *text == '{') && depth < DEEPEST) {
            opened = depth ? opened : where;
            closers[depth++] = *text == '[' ? ']' : '}';
            *text = ' ';
        } else if (depth && *text == closers[depth - 1]) {
            depth--;
            *text = ' ';
        } else if (!depth && isalnum((unsigned char)*text)) {
            refuse_at(where, "more follows the list's closing bracket; remove that, or move it inside");
        }
    }
    if (depth)
        refuse_at(opened,
                  "the list's bracket is never closed, so it may be cut short; close it, and quote an argument");
    return true;
}

/* ---- Separators that may be part of a number ---- */

/* Whether the cell continues the one before it, as in 1,000 and 1 000 and 2,00, but not as in 01,02. */
static bool is_padded_group(cell next, gap before, cell last) {
    const bool padded = next.start[0] == '0' && isdigit((unsigned char)next.start[1]);
    const bool both_padded = last.start && last.length == next.length && last.start[0] == '0';
    return padded && !both_padded && (before == TIGHT_COMMA || (before == SPACES && next.length == 3));
}

/* Whether a number with that mark in it could end before `after`, rather than being part of a longer run of cells. */
static bool may_end(char mark, const char *after) {
    if (*after && !strchr(" \v\t,;\n", *after))
        return false;
    if (mark == ' ')
        return strchr("\t,;\n", after[strspn(after, " ")]) != NULL;
    return *after != mark || after[1] == ' ';
}

/* Fails or records a doubt if the cell begins a formatted number of several cells. Returns the end of that number. */
static const char *check_formatted(grid *self, cell next, gap before) {
    const char mark = *self->in.at;
    const bool continues_run = before != LINE_START && next.start[-1] == mark && (mark != ' ' || before == SPACES);
    if (!mark || !strchr(", \v", mark) || continues_run)
        return next.start;
    const formatted number = match_formatted(next.start);
    if (number.length <= next.length || !may_end(mark, next.start + number.length))
        return next.start;
    const cell whole = {next.start, number.length, next.start, next.where};
    const bool could_fit = self->list->type.bits >= 10; /* whether the type has room for 1,000 */
    if (could_fit && number.is_in_threes && (mark != ' ' || number.lead < 3))
        refuse_cell(whole, "is ambiguous, as it may be one number; " AS_A_LIST);
    separator *kind = mark == ',' ? &self->comma : &self->space;
    if (!kind->doubt.text && (could_fit || number.point || (mark == ',' && number.marks == 1)))
        kind->doubt = whole;
    return next.start + number.length;
}

static void check_doubts(const grid *self) {
    const bool plain = !self->title.names && !self->ragged && (self->gaps & (self->gaps - 1)) == 0;
    if (!plain && self->comma.doubt.text && !self->comma.separates)
        refuse_cell(self->comma.doubt, "is ambiguous, as its comma may be a decimal one, or group digits; " AS_A_LIST
                                       ", or for one column of a file give --column");
    if (!plain && self->space.doubt.text && !self->space.separates)
        refuse_cell(self->space.doubt,
                    "is ambiguous, as it may be one number; " AS_A_LIST ", or for one column of a file give --column");
}

/* ---- Lines ---- */

static bool is_comma(gap kind) { return kind == TIGHT_COMMA || kind == LOOSE_COMMA; }

static void count_gap(grid *self, gap kind, bool is_inside_number) {
    self->gaps |= kind == LINE_START ? 0 : 1U << (is_comma(kind) ? LOOSE_COMMA : kind);
    self->comma.separates |= is_comma(kind) && !is_inside_number;
    self->space.separates |= kind == SPACES && !is_inside_number;
}

static void count_line(grid *self, size_t width, bool is_open) {
    if (self->last_open_line && (!self->open || self->last_width < self->open)) {
        self->open = self->last_width;
        self->open_line = self->last_open_line;
    }
    if (!self->last_open_line && self->last_width > self->closed)
        self->closed = self->last_width;
    self->ragged |= self->lines && (self->last_width != self->widest || width > self->widest);
    self->widest = width > self->widest ? width : self->widest;
    self->last_width = width;
    self->last_open_line = is_open ? self->in.where.line : 0;
    self->first_line = self->lines++ ? self->first_line : self->in.where.line;
}

static void read_line(grid *self) {
    const char *number_end = self->in.at;
    size_t width = 0;
    cell last = {0};
    gap before = skip_gap(&self->in, true);
    for (; !at_line_end(&self->in); before = skip_gap(&self->in, false), width++) {
        const cell next = read_any_cell(&self->in);
        if (before == EMPTY_CELL)
            refuse_cell(next, "follows an empty cell; fill that, or remove its separator%s",
                        next.where.line ? ", or give --column" : "");
        if (is_padded_group(next, before, last))
            refuse_cell(next, "is ambiguous, as it may belong to the number before it; write plain digits");
        count_gap(self, before, next.start < number_end);
        if (!self->in_brackets && next.start >= number_end)
            number_end = check_formatted(self, next, before);
        append_value(self->list, next, self->title.names && width == 0 && at_line_end(&self->in));
        last = next;
    }
    if (width && before != SPACES)
        count_gap(self, before, before == EMPTY_CELL);
    if (width)
        count_line(self, width, before != SPACES);
}

/* ---- Tables ---- */

/* Whether there are three lines or more, whose first values are 0, 1, 2 and so on, or 1, 2, 3 and so on. */
static bool is_numbered(const grid *self) {
    const size_t words = value_words(self->list->type);
    const uint64_t *items = self->list->items + self->first * words;
    bool counts = self->lines >= 3 && !self->ragged && self->last_width == self->widest && items[0] <= 1;
    for (size_t i = 0; counts && i < self->lines; i++)
        counts = items[i * self->widest * words] == items[0] + i;
    return counts;
}

/* Words between spaces may be a phrase, so they count as names only if there are enough, and the lines are alike. */
static bool could_name_columns(const grid *self) {
    const title *top = &self->title;
    const bool alike = top->between == EMPTY_CELL || self->gaps & 1U << top->between;
    return top->names == self->widest ||
           (top->names > 1 && alike && (top->between != SPACES || top->names > self->widest));
}

static void check_columns(const grid *self, place title_place) {
    const place start = {title_place.name, self->first_line};
    if (self->lines < 2 || self->widest < 2)
        return;
    if (could_name_columns(self))
        refuse_at(title_place, "the title names columns, so it is ambiguous which are meant; choose one with --column "
                               "NAME or --column N, or remove the title to take them all, line by line");
    if ((self->widest == 2 || self->title.names > 1) && is_numbered(self))
        refuse_at(start, "the first column is ambiguous, as it may only number the lines; choose another with --column "
                         "N, or put a list in [brackets]");
    if (self->open && self->open < self->closed)
        refuse_at((place){start.name, self->open_line},
                  "it ends in an empty cell; fill that, or remove its separator, or give --column");
}

/* ---- The whole ---- */

void read_grid(values *list, char *text, place where) {
    grid self = {list, cursor_open(text, where, true), .first = list->count};
    (void)find_line(&self.in);
    const place title_place = self.in.where;
    self.title = where.line ? read_title(list, self.in.at) : (title){0};
    if (self.title.names) {
        (void)next_line(&self.in);
        (void)find_line(&self.in);
    }
    self.in_brackets = remove_brackets(text + (self.in.at - text) + strspn(self.in.at, " \v\t"), self.in.where);
    while (find_line(&self.in))
        read_line(&self);
    cursor_close(&self.in);

    if (!self.lines)
        fail("%s: the %s holds no values%s", where.name, where.line ? "file" : "argument",
             self.title.names ? ", only a title" : "");
    if (!self.in_brackets && where.line)
        check_columns(&self, title_place);
    self.comma.separates |= self.title.names == self.widest && self.title.between == LOOSE_COMMA;
    check_doubts(&self);
    if (self.title.names)
        note("%s, line %zu: taken as a title", where.name, title_place.line);
    if (where.line && !self.in_brackets && !list->most && self.widest > 1 && (self.lines > 1 || self.title.names > 1))
        note("%s: taking every column, line by line; --column chooses one", where.name);
}
