/* tfhex calc: the operations of tfhex/integer.h, with the checks of their operands. */
#include "cli/commands/commands.h"
#include "cli/console/report.h"
#include "cli/console/support.h"
#include "cli/files/load.h"
#include "cli/files/save.h"
#include "cli/jobs/job.h"
#include "cli/values/read.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const size_t operand_counts[] = {[UNARY] = 1,   [BINARY] = 2, [COMPARISON] = 2, [SHIFT] = 2, [SELECT] = 3,
                                        [TERNARY] = 3, [CAST] = 1,   [SUM] = 1,        [FIND] = 2,  [CONTAINS] = 2};

typedef struct operation {
    const char *name;
    form form;
    tfhex_operation code; /* from SUM on, the one that joins the results of chunks */
    unsigned options;     /* that it takes, besides --clear and --clear-first */
} operation;

static const operation operations[] = {
    {"add", BINARY, TFHEX_ADD, BIT(OVERFLOW)},
    {"sub", BINARY, TFHEX_SUBTRACT, BIT(OVERFLOW)},
    {"neg", UNARY, TFHEX_NEGATE, BIT(OVERFLOW)},
    {"mul", BINARY, TFHEX_MULTIPLY, BIT(OVERFLOW)},
    {"div", BINARY, TFHEX_DIVIDE, BIT(REMAINDER)},
    {"rem", BINARY, TFHEX_REMAINDER, 0},
    {"eq", COMPARISON, TFHEX_EQUAL, 0},
    {"ne", COMPARISON, TFHEX_NOT_EQUAL, 0},
    {"lt", COMPARISON, TFHEX_LESS, 0},
    {"le", COMPARISON, TFHEX_LESS_EQUAL, 0},
    {"gt", COMPARISON, TFHEX_GREATER, 0},
    {"ge", COMPARISON, TFHEX_GREATER_EQUAL, 0},
    {"min", BINARY, TFHEX_MIN, 0},
    {"max", BINARY, TFHEX_MAX, 0},
    {"and", BINARY, TFHEX_BIT_AND, 0},
    {"or", BINARY, TFHEX_BIT_OR, 0},
    {"xor", BINARY, TFHEX_BIT_XOR, 0},
    {"not", UNARY, TFHEX_BIT_NOT, 0},
    {"shl", SHIFT, TFHEX_SHIFT_LEFT, 0},
    {"shr", SHIFT, TFHEX_SHIFT_RIGHT, 0},
    {"rotl", SHIFT, TFHEX_ROTATE_LEFT, 0},
    {"rotr", SHIFT, TFHEX_ROTATE_RIGHT, 0},
    {"unbounded_shl", SHIFT, TFHEX_UNBOUNDED_SHIFT_LEFT, 0},
    {"unbounded_shr", SHIFT, TFHEX_UNBOUNDED_SHIFT_RIGHT, 0},
    {"abs", UNARY, TFHEX_ABS, BIT(OVERFLOW)},
    {"ilog2", UNARY, TFHEX_ILOG2, 0},
    {"reverse_bits", UNARY, TFHEX_REVERSE_BITS, 0},
    {"count_ones", UNARY, TFHEX_COUNT_ONES, 0},
    {"count_zeros", UNARY, TFHEX_COUNT_ZEROS, 0},
    {"leading_zeros", UNARY, TFHEX_LEADING_ZEROS, 0},
    {"trailing_zeros", UNARY, TFHEX_TRAILING_ZEROS, 0},
    {"leading_ones", UNARY, TFHEX_LEADING_ONES, 0},
    {"trailing_ones", UNARY, TFHEX_TRAILING_ONES, 0},
    {"muldiv", TERNARY, .options = 0},
    {"select", SELECT, .options = 0},
    {"cast", CAST, .options = BIT(TYPE) | BIT(BITS)},
    {"sum", SUM, TFHEX_ADD, 0},
    {"find", FIND, TFHEX_MIN, BIT(TYPE) | BIT(BITS)},
    {"contains", CONTAINS, TFHEX_BIT_OR, 0},
};

static const tfhex_type TRUTH = {TFHEX_WIRES, 1};

enum {
    PLACE_BITS = 32, /* of a place that find gives, unless the set's digits need a few more */
    SPARE_BITS = 257 /* by which a clear amount, or a clear value in a comparison or a search, may pass the type */
};

static const operation *find_operation(const char *name) {
    char names[16 * COUNT(operations)] = "";
    for (size_t i = 0, length = 0; i < COUNT(operations); i++) {
        if (strcmp(name, operations[i].name) == 0)
            return &operations[i];
        length += (size_t)snprintf(names + length, sizeof names - length, " %s", operations[i].name);
    }
    misuse("calc has no operation \"%s\"; it has%s", name, names);
}

/* A clear value that is shifted may have a type of its own. */
static unsigned options_of(const arguments *args, const operation *op) {
    return op->options | (operand_counts[op->form] > 1 ? BIT(CLEAR) | BIT(CLEAR_FIRST) : 0) |
           (op->form == SHIFT && args->given[CLEAR_FIRST] ? BIT(TYPE) | BIT(BITS) : 0);
}

/* Says what was given, since a clear list takes the place of a file. */
static _Noreturn void refuse_count(const arguments *args, const operation *op) {
    const size_t wanted = operand_counts[op->form], files = args->count - 1;
    if (wanted == 1)
        misuse("calc %s takes 1 file, not %zu", op->name, files);
    const bool first = args->given[CLEAR_FIRST], last = args->given[CLEAR];
    const char *last_name = wanted == 2 ? "B" : "C", *cure = "add a file";
    if (files + first + last > wanted)
        cure = "leave one out";
    if (!files)
        cure = "at least one must be a file";
    misuse("calc %s takes %zu files, %s, where --clear-first LIST may stand for A, and --clear LIST for %s. It got %zu "
           "file%s%s%s; %s",
           op->name, wanted, wanted == 2 ? "A and B" : "A, B and C", last_name, files, files == 1 ? "" : "s",
           first ? " and --clear-first" : "", last ? " and --clear" : "", cure);
}

static void check_arguments(const arguments *args, const operation *op) {
    static const option particular[] = {OVERFLOW, REMAINDER, TYPE, BITS, CLEAR, CLEAR_FIRST};
    const size_t wanted = operand_counts[op->form], files = args->count - 1;
    for (size_t i = 0; i < COUNT(particular); i++)
        if (args->given[particular[i]] && !(options_of(args, op) & BIT(particular[i])))
            misuse("calc %s takes no --%s", op->name, option_name(particular[i]));
    if (!files || files + (args->given[CLEAR] != NULL) + (args->given[CLEAR_FIRST] != NULL) != wanted)
        refuse_count(args, op);
    const char *last = args->operands[files];
    if (wanted > 1 && !last[strspn(last, "0123456789,")] && access(last, F_OK) != 0)
        misuse("there is no file \"%s\"; give a public value as --clear %s", last, last);
    if (op->form == CAST && !args->given[TYPE] && !args->given[BITS])
        misuse("calc cast needs --type T or --bits B");
}

/* Returns the operand whose type the operation works in. */
static const operand *check_types(const arguments *args, const operation *op, const operands *in) {
    const operand *first = in->items, *main = first + (op->form == SELECT && !args->given[CLEAR_FIRST]);
    for (const operand *next = first; next < first + in->count; next++) {
        if (IS_TFHE_RS(next->file) != IS_TFHE_RS(first->file))
            fail("one ciphertext is from TFHE-rs and the other is not; make both in one format");
        require_type(next->shape.type, next->path);
        if (next > main && op->form != SHIFT && !same_type(next->shape.type, main->shape.type))
            fail("%s and %s hold %s and %s; make both of one type, or use calc cast", main->path, next->path,
                 name_operand(main).text, name_operand(next).text);
    }
    if (main != first && !same_type(first->shape.type, TRUTH))
        fail("%s holds %s, but select chooses by a bool, such as a comparison gives", first->path,
             name_operand(first).text);
    return main;
}

/* Sets the type of the first result, and whether that is a file for TFHE-rs. */
static void choose_result(job *work, const arguments *args, const tfhex_params *params) {
    const asked_type asked = read_type(args, params);
    if (has_type(asked.type)) {
        work->task.type = asked.type;
        work->for_tfhe_rs = asked.for_tfhe_rs || (work->for_tfhe_rs && args->given[TYPE]);
    } else if (work->task.form == COMPARISON || work->task.form == CONTAINS) {
        work->task.type = TRUTH;
    } else if (work->task.form == FIND) {
        work->task.type = (tfhex_type){TFHEX_UNSIGNED, PLACE_BITS};
        while (tfhex_type_rows(&(size_t){0}, params, work->task.type) != TFHEX_OK &&
               work->task.type.bits < 2 * PLACE_BITS)
            work->task.type.bits++;
    }
}

/* The type to read clear values as, beside files of the type `main`. */
static tfhex_type clear_type(const task *what, clear_side which, tfhex_type main) {
    if (what->form == SELECT && which == FIRST)
        return TRUTH;
    if (what->form == SHIFT && which == FIRST)
        return what->type;
    if (compares(what->form))
        return (tfhex_type){TFHEX_SIGNED, main.bits + SPARE_BITS};
    return what->form == SHIFT ? (tfhex_type){main.encoding, main.bits + SPARE_BITS} : main;
}

typedef struct advice {
    char text[320];
} advice;

/* Where that type comes from, to end the message for a value beyond it. */
static advice explain_type(const arguments *args, form kind, clear_side which, const operand *main) {
    advice why = {""};
    if (kind == SELECT && which == FIRST)
        return (advice){", as --clear-first gives A, the condition"};
    if (kind == SHIFT && which == FIRST)
        return (advice){"; give the values that are shifted a type that holds them, with --type or --bits"};
    if (kind == SELECT && args->given[CLEAR_FIRST])
        (void)snprintf(why.text, sizeof why.text,
                       ", as --clear-first gives the condition, so %.80s is B, and C has its type, %s; to choose by a "
                       "file, give it first, and B as a file too",
                       main->path, name_operand(main).text);
    else if (kind != SHIFT && !compares(kind))
        (void)snprintf(why.text, sizeof why.text, ", as %.80s holds %s; calc cast gives it another type", main->path,
                       name_operand(main).text);
    return why;
}

/* Several values would be compared place by place, which is no search. */
static void check_sought(const char *name, size_t count) {
    if (count != 1)
        fail("%s gives %zu values, but a search takes one; search for each by itself, or to compare place by place, "
             "use calc eq",
             name, count);
}

/* Appends the values of --clear-first or --clear to the task's data. */
static void read_clear(job *work, const arguments *args, clear_side which, const operand *main) {
    const char *name = which == FIRST ? "--clear-first" : "--clear",
               *given = args->given[which == FIRST ? CLEAR_FIRST : CLEAR];
    task *what = &work->task;
    if (!given)
        return;
    const advice why = explain_type(args, what->form, which, main);
    values clear = {.type = clear_type(what, which, main->shape.type), .advice = why.text};
    values_from_option(&clear, name, given, args->given[COLUMN]);
    if (searches(what->form) && which == LAST)
        check_sought(name, clear.count);
    if (clear.count != 1 && work->instances != 1 && clear.count != work->instances)
        fail("%s gives %zu values, but the other operands hold %zu; give equal numbers, or one value for all", name,
             clear.count, work->instances);
    work->instances = clear.count == 1 ? work->instances : clear.count;
    const size_t offset = what->data_size / sizeof *clear.items, words = clear.count * value_words(clear.type);
    what->clear[which] = (clear_list){clear.type, offset, clear.count};
    what->data = reallocate(what->data, offset + words + 1, sizeof *clear.items);
    what->data_size += words * sizeof *clear.items;
    if (words)
        memcpy((uint64_t *)what->data + offset, clear.items, words * sizeof *clear.items);
    free(clear.items);
}

/* The chunks' places are joined by their minimum, so the one that stands for none must be the greatest. */
static void check_place(tfhex_type type, size_t count) {
    if (type.encoding == TFHEX_SIGNED)
        misuse("calc find gives an unsigned place; give a --type such as u32");
    if (type.bits < 64 && count >> type.bits)
        fail("%s cannot count %zu values; give a wider --type", name_type(type, false).text, count);
}

void calculate(const arguments *args, contents *key, const char *name, operands in) {
    const operation *op = find_operation(name);
    const operand *main = check_types(args, op, &in);
    if (searches(op->form) && !args->given[CLEAR])
        check_sought(in.items[in.count - 1].path, in.items[in.count - 1].shape.count);
    job work = {.task = {.kind = CALCULATING,
                         .form = op->form,
                         .operation = op->code,
                         .type = main->shape.type,
                         .pack = args->given[PACK],
                         .total = op->form >= SUM,
                         .result_count = args->given[OVERFLOW] || args->given[REMAINDER] ? 2 : 1},
                .in = in,
                .instances = count_instances(&in),
                .for_tfhe_rs = IS_TFHE_RS(main->file)};
    choose_result(&work, args, tfhex_evalkey_params(key->evalkey));
    read_clear(&work, args, FIRST, main);
    read_clear(&work, args, LAST, main);
    if (op->form == FIND)
        check_place(work.task.type, work.instances);
    if (work.for_tfhe_rs && (!key->label || work.task.pack))
        misuse("a result for TFHE-rs needs its CompressedServerKey, and cannot be packed");
    if (work.for_tfhe_rs && work.instances != 1 && !work.task.total)
        fail("a file of TFHE-rs holds one value, not %zu; compute each to a file of its own", work.instances);
    const destination results[] = {{OUT, .type = work.task.type},
                                   args->given[OVERFLOW] ? (destination){OVERFLOW, .type = TRUTH}
                                                         : (destination){REMAINDER, .type = work.task.type}};
    work.results = results;
    run_job(args, key, &work);
    free(work.task.data);
}

void run_calc(const arguments *args) {
    static const option outputs[] = {OUT, OVERFLOW, REMAINDER};
    check_arguments(args, find_operation(args->operands[0]));
    for (size_t i = 0; i < COUNT(outputs); i++)
        if (args->given[outputs[i]])
            check_output(args, outputs[i], TFHEX_OBJECT_CIPHERTEXT);
    contents key = load_evalkey(args);
    operands in = {0};
    load_operands(&in, args, args->operands[1], &key, false);
    for (size_t i = 2; i < args->count; i++)
        load_operands(&in, args, args->operands[i], &key, false);
    calculate(args, &key, args->operands[0], in);
}
