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

static const size_t operand_counts[] = {[UNARY] = 1,  [BINARY] = 2, [COMPARISON] = 2, [SHIFT] = 2,
                                        [SELECT] = 3, [CAST] = 1,   [SUM] = 1};

typedef struct operation {
    const char *name;
    form form;
    tfhex_operation code;
    unsigned options; /* that it takes, besides --clear */
} operation;

static const operation operations[] = {
    {"add", BINARY, TFHEX_ADD, BIT(OVERFLOW)},
    {"sub", BINARY, TFHEX_SUBTRACT, BIT(OVERFLOW)},
    {"neg", UNARY, TFHEX_NEGATE, BIT(OVERFLOW)},
    {"mul", BINARY, TFHEX_MULTIPLY, 0},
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
    {"select", SELECT, .options = 0},
    {"cast", CAST, .options = BIT(TYPE) | BIT(BITS)},
    {"sum", SUM, .options = 0},
};

static const tfhex_type TRUTH = {TFHEX_WIRES, 1};

static const operation *find_operation(const char *name) {
    char names[8 * COUNT(operations)] = "";
    for (size_t i = 0, length = 0; i < COUNT(operations); i++) {
        if (strcmp(name, operations[i].name) == 0)
            return &operations[i];
        length += (size_t)snprintf(names + length, sizeof names - length, " %s", operations[i].name);
    }
    misuse("calc has no operation \"%s\"; it has%s", name, names);
}

static void check_arguments(const arguments *args, const operation *op) {
    static const option particular[] = {OVERFLOW, REMAINDER, TYPE, BITS, CLEAR};
    const size_t wanted = operand_counts[op->form], files = args->count - 1;
    for (size_t i = 0; i < COUNT(particular); i++)
        if (args->given[particular[i]] && !((op->options | (wanted > 1 ? BIT(CLEAR) : 0)) & BIT(particular[i])))
            misuse("calc %s takes no --%s", op->name, option_name(particular[i]));
    if (files + (args->given[CLEAR] != NULL) != wanted)
        misuse(wanted > 1 ? "calc %s takes %zu files, or --clear in place of the last" : "calc %s takes %zu file",
               op->name, wanted);
    const char *last = args->operands[files];
    if (wanted > 1 && !last[strspn(last, "0123456789,")] && access(last, F_OK) != 0)
        misuse("there is no file \"%s\"; give a public value as --clear %s", last, last);
    if (op->form == CAST && !args->given[TYPE] && !args->given[BITS])
        misuse("calc cast needs --type T or --bits B");
}

/* Returns the operand whose type the operation works in. */
static const operand *check_types(const operation *op, const operands *in) {
    const operand *first = in->items, *main = first + (op->form == SELECT);
    for (const operand *next = first; next < first + in->count; next++) {
        if (IS_TFHE_RS(next->file) != IS_TFHE_RS(first->file))
            fail("one ciphertext is from TFHE-rs and the other is not; make both in one format");
        require_type(next->shape.type, next->path);
        if (next > main && op->form != SHIFT && !same_type(next->shape.type, main->shape.type))
            fail("%s and %s hold %s and %s; make both of one type, or use calc cast", main->path, next->path,
                 name_operand(main).text, name_operand(next).text);
    }
    if (op->form == SELECT && !same_type(first->shape.type, TRUTH))
        fail("%s holds %s, but select chooses by a bool, such as a comparison gives", first->path,
             name_operand(first).text);
    return main;
}

static values read_clear(const arguments *args, job *work) {
    values clear = {.type = work->task.type};
    values_from_option(&clear, "--clear", args->given[CLEAR], args->given[COLUMN]);
    if (clear.count != 1 && work->instances != 1 && clear.count != work->instances)
        fail("--clear gives %zu values, but the files hold %zu; give equal numbers, or one value for all", clear.count,
             work->instances);
    work->instances = clear.count == 1 ? work->instances : clear.count;
    work->task.data = clear.items;
    work->task.data_size = clear.count * value_words(clear.type) * sizeof *clear.items;
    return clear;
}

void calculate(const arguments *args, contents *key, const char *name, operands in) {
    const operation *op = find_operation(name);
    const operand *main = check_types(op, &in);
    job work = {{CALCULATING, op->form, op->code, main->shape.type, args->given[PACK], op->form == SUM,
                 .result_count = args->given[OVERFLOW] || args->given[REMAINDER] ? 2 : 1},
                in,
                .instances = count_instances(&in),
                .for_tfhe_rs = IS_TFHE_RS(main->file)};
    if (op->form == CAST) {
        const asked_type asked = read_type(args, tfhex_evalkey_params(key->evalkey));
        work.task.type = asked.type;
        work.for_tfhe_rs = asked.for_tfhe_rs || (work.for_tfhe_rs && args->given[TYPE]);
    }
    const values clear = args->given[CLEAR] ? read_clear(args, &work) : (values){0};
    if (work.for_tfhe_rs && (!key->label || work.task.pack))
        misuse("a result for TFHE-rs needs its CompressedServerKey, and cannot be packed");
    if (work.for_tfhe_rs && work.instances != 1)
        fail("a file of TFHE-rs holds one value, not %zu; compute each to a file of its own", work.instances);
    const destination results[] = {{OUT, .type = op->form == COMPARISON ? TRUTH : work.task.type},
                                   args->given[OVERFLOW] ? (destination){OVERFLOW, .type = TRUTH}
                                                         : (destination){REMAINDER, .type = work.task.type}};
    work.results = results;
    run_job(args, key, &work);
    free(clear.items);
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
