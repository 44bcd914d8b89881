/* Cutting a text into cells, with quotes as CSV has them, and messages that point at a cell. */
#ifndef CLI_VALUES_CELLS_H
#define CLI_VALUES_CELLS_H

#include <csv.h>
#include <stdbool.h>

typedef struct place {
    const char *name; /* of the file or the argument */
    size_t line;      /* counted from 1, or 0 in an argument */
} place;

typedef struct cell {
    const char *text; /* without quotes and the spaces around it. It lasts until the cursor reads another cell. */
    size_t length;
    const char *start; /* where the cell begins in the cursor's text */
    place where;
} cell;

/* A position in a string. Between cells, its user steps over separators by moving `at`, but never over a '\n'. */
typedef struct cursor {
    const char *at;
    place where;
    struct csv_parser parser;
    char *latest; /* the text of the latest cell */
    size_t length, room;
    bool has_cell;
} cursor;

/* Starts at `text`. A `strict` cursor fails at a quote that breaks CSV's rules, and any other takes it as text. */
cursor cursor_open(const char *text, place where, bool strict);
void cursor_close(cursor *self);

static inline bool at_line_end(const cursor *self) { return *self->at == '\n' || !*self->at; }

/* Moves to the start of the next line. Returns false, at the end of the text, if there is none. */
bool next_line(cursor *self);

/* Moves past lines of separators alone, which are a spreadsheet's empty rows. Returns whether any other is left. */
bool find_line(cursor *self);

/* Reads a cell, which may be empty, and stops at what ends it: one of `ends`, which include '\n', outside quotes. */
cell read_cell(cursor *self, const char *ends);

/* ---- Cells between separators of any kind ---- */

/* What stands before a cell. Spaces around a tab, semicolon or comma make no difference, but for the two commas. */
typedef enum gap {
    LINE_START,
    SPACES,
    TAB,
    SEMICOLON,
    LOOSE_COMMA, /* a space follows it */
    TIGHT_COMMA, /* no space follows it, so it could be part of a number */
    EMPTY_CELL   /* two marks or tabs, or a mark that begins the line */
} gap;

/* Steps over the separators that come next. `first` says that no cell came before them on this line. */
gap skip_gap(cursor *self, bool first);

/* Reads a cell that any separator ends. */
static inline cell read_any_cell(cursor *self) { return read_cell(self, " \v\t,;\n"); }

/* ---- Messages ---- */

/* Fails with the place and the problem. */
_Noreturn void refuse_at(place where, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Fails with the cell's place and text, which the problem continues as a sentence. */
_Noreturn void refuse_cell(cell which, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
