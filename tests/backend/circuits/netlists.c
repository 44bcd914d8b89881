/* What the two formats may hold, and what they may not. */
#include "circuits.h"

#include <pthread.h>
#include <stdio.h>

void expect_tables(const tfhex_circuit *circuit, const char *const *tables, size_t count) {
    const bits inputs = some_inputs(circuit, 0), wanted = zero_bits(count, inputs.instances);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(strlen(tables[i]), inputs.instances);
        for (size_t row = 0; row < inputs.instances; row++)
            set_field(wanted, row, i, 1, tables[i][row] == '1');
    }
    expect_clear(circuit, inputs, wanted);
    if (!us.context)
        us = oracle_miniature("4bit", "");
    expect_encrypted(circuit, compiled(circuit, FEW), inputs, wanted);
}

void expect_warnings(const tfhex_circuit *circuit, const char *const *words) {
    size_t i = 0;
    for (; words[i]; i++)
        if (!strstr(tfhex_circuit_warning(circuit, i), words[i]))
            fail_msg("wanted the warning \"%s\", got \"%s\"", words[i], tfhex_circuit_warning(circuit, i));
    assert_string_equal(tfhex_circuit_warning(circuit, i), "");
}

static const char bristol[] = "8 12\n2 1 2\n2 4 5\n\n"
                              "1 1 3 11 INV\n"
                              "2 1 0 1 3 XOR\n"
                              "2 1 2 2 4 AND\n"
                              "1 1 0 5 EQ\n"
                              "1 1 1 6 EQ\n"
                              "1 1 1 7 EQW\n"
                              "4 2 0 1 2 0 8 9 MAND\n"
                              "1 1 0 10 NOT\n";

static void expect_bristol(const tfhex_circuit *circuit) {
    COMPUTES(circuit, "01100110", "00001111", "00000000", "11111111", "00110011", "00000101", "00010001", "10101010",
             "10011001");
    assert_true(tfhex_circuit_input_bits(circuit, 1) == 2 && tfhex_circuit_output_bits(circuit, 0) == 4);
}

void bristol_has_every_gate(void **state) {
    expect_bristol(parsed(bristol));
    COMPUTES(parsed("0 2\n1 2\n1 1"), "0011");
    COMPUTES(parsed("1 1\n0\n1 1\n1 1 1 0 EQ"), "1");
    COMPUTES(parsed("2 4\n2 1 1\n1 2\n2 1 0 1 2 OR\n2 1 0 1 3 LOR"), "0111", "0111");
}

void older_bristol_has_one_line_of_widths(void **state) {
    const tfhex_circuit *circuit = parsed("2 5\n2 1   2\n\n2 1 0 2 3 XOR\n2 1 1 2 4 AND\n");
    COMPUTES(circuit, "01011010", "00000011");
    assert_true(tfhex_circuit_inputs(circuit) == 2 && tfhex_circuit_input_bits(circuit, 0) == 2);
    circuit = parsed("1 3\n2 0 1\n1 1 1 2 INV");
    COMPUTES(circuit, "1100");
    assert_int_equal(tfhex_circuit_inputs(circuit), 1);
}

static const char blif[] = "# a comment\n.model all\n"
                           ".inputs a b\n.inputs c\n"
                           ".outputs mux off one zero nought a copy joined high\n"
                           ".default_input_arrival 0 0\n"
                           ".names off c a mux\n11- 1\n0-1 1\n.cname gate\n.attr src \"x.v:1\"\n.param P 1\n"
                           ".names a b off\n11 0\n"
                           ".names one\n1\n.names zero\n.names nought\n0\n"
                           ".names $true b $undef $false copy\n1100 1\n"
                           ".conn c joined\n"
                           ".names a a high\n-- 1\n"
                           ".names removed leftover\n1 1\n"
                           ".exdc\n.inputs a\n.names a mux\n1 1\n"
                           ".end\n";

static void expect_blif(const tfhex_circuit *circuit) {
    COMPUTES(circuit, "00011111", "11101110", "11111111", "00000000", "00000000", "01010101", "00110011", "00001111",
             "11111111");
}

void blif_has_every_kind_of_cover(void **state) { expect_blif(parsed(blif)); }

void blif_ports_make_values(void **state) {
    const tfhex_circuit *circuit = parsed(".inputs x[10] x x[9]\n.outputs y[1] m[2][0] x[10] y[-2] z[i] m[2][1]\n"
                                          ".conn x y[1]\n.conn x[9] y[-2]\n.conn x[9] m[2][0]\n.conn x m[2][1]\n"
                                          ".names z[i]\n1\n.end");
    COMPUTES(circuit, "01010101", "00000000", "00000000", "00001111", "01010101", "00001111", "00110011", "11111111");
    static const char *const names[] = {"y", "m[2]", "x", "z[i]", ""};
    static const uint32_t widths[] = {4, 2, 1, 1, 0};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_string_equal(tfhex_circuit_output_name(circuit, i), names[i]);
        assert_int_equal(tfhex_circuit_output_bits(circuit, i), widths[i]);
    }
    assert_true(tfhex_circuit_inputs(circuit) == 2 && tfhex_circuit_input_bits(circuit, 0) == 2);
}

typedef struct layout {
    const char *start, *space, *line_end;
    int unit; /* in bytes; negative for big-endian */
} layout;

static tfhex_circuit *laid_out(const char *text, layout style) {
    char *bytes = scratch(64, strlen(text)), *end = stpcpy(bytes, style.start);
    for (; *text; text++) {
        const char *piece = *text == ' ' ? style.space : (char[]){*text, '\0'};
        for (piece = *text == '\n' ? style.line_end : piece; *piece; piece++, end += abs(style.unit))
            end[style.unit < 0] = *piece;
    }
    tfhex_circuit *circuit = NULL;
    OK(tfhex_circuit_parse(&circuit, bytes, (size_t)(end - bytes)));
    return keep_circuit(circuit);
}

void layout_does_not_matter(void **state) {
    static const layout styles[] = {
        {"", " ", "\r\n", 1},         {"", "\t", "\r", 1},          {"\xEF\xBB\xBF", "  ", " \n\n ", 1},
        {"\xFF\xFE", " ", "\r\n", 2}, {"\xFE\xFF", " ", "\n", -2},  {"# title \\\n", " ", "# remark \\\n", 1},
        {"\n", " \\\r\n", "\r\n", 1}, {"", "\\ # more\n ", "\n", 1}};
    for (size_t i = 0; i < COUNT(styles); i++) {
        expect_bristol(laid_out(bristol, styles[i]));
        expect_blif(laid_out(strchr(blif, '\n'), styles[i]));
    }
}

#define PORTS ".model m\n.inputs a b\n.outputs y\n"
#define BUFFER ".model p\n.inputs i\n.outputs o\n.conn i o\n.end"
#define HEADER(gates) #gates " 5\n1 2\n1 1\n"

static const struct fault {
    tfhex_status status;
    const char *words, *text;
} faults[] = {
    {TFHEX_ERROR_TRUNCATED, "empty", "\n# nothing\n"},
    {TFHEX_ERROR_FOREIGN, "line 2: this is neither", "\nmodule m;"},
    {TFHEX_ERROR_DAMAGED, "line 6: wire y is in a loop", PORTS ".names a t y\n11 1\n.names y t\n0 1\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 5: wire t is in a loop", PORTS ".conn a y\n.names t t\n0 1\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 4: wire t is undriven", PORTS ".names a t y\n11 1\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 6: wire t is undriven", PORTS "\r\n\r.names t y\n1 1\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 3: wire y is undriven", PORTS ".end"},
    {TFHEX_ERROR_DAMAGED, "line 5: wire y is driven twice, here and on line 4", PORTS ".names y\n.names y\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 4: wire a is driven twice, here and on line 2", PORTS ".names a\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 5: the port y is listed twice", PORTS ".outputs \\\ny\n.names y\n.end"},
    {TFHEX_ERROR_DAMAGED, "x[01] is listed twice", PORTS ".inputs x[1] x[01]\n.end"},
    {TFHEX_ERROR_FOREIGN, "binary AIGER; convert it to BLIF with: yosys -p 'read_aiger", "aig 3 2 0 1 1\n6\n\2\2"},
    {TFHEX_ERROR_FOREIGN, "ASCII AIGER", "aag 1 1 0 1 0\n2\n2\n"},
    {TFHEX_ERROR_FOREIGN, "Yosys's JSON to BLIF with: yosys -p 'read_json", "{\n \"modules\": {}}"},
    {TFHEX_ERROR_FOREIGN, "line 1: this is a PLA", ".i 2\n.o 1\n11 1\n.e"},

    {TFHEX_ERROR_DAMAGED, "line 4: a latch has", PORTS ".latch a\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 4: a latch has", PORTS ".latch a y re\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 4: a latch has", PORTS ".latch a y b 0\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 4: a latch has", PORTS ".latch a y re b 0 0\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 4: wire t is undriven", PORTS ".latch t y 0\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 5: wire y is driven twice", PORTS ".latch a y 0\n.latch b y 0\n.end"},
    {TFHEX_ERROR_FOREIGN, "line 4: the latch y is not triggered", PORTS ".latch a y ah b 0\n.end"},
    {TFHEX_ERROR_FOREIGN, "line 4: the clock of this latch, c,", PORTS ".latch a y re c\n.names a b c\n11 1\n.end"},
    {TFHEX_ERROR_FOREIGN, "line 5: the clock of this latch, c,", PORTS ".latch a c\n.latch a y re c\n.end"},
    {TFHEX_ERROR_FOREIGN, "line 4: the clock of this latch, c,", PORTS ".latch a y re c\n.conn c d\n.conn d c\n.end"},
    {TFHEX_ERROR_FOREIGN, "line 5: this latch and that on line 4", PORTS ".latch y t re a\n.latch t y re b\n.end"},
    {TFHEX_ERROR_FOREIGN, "line 5: this latch and that on line 4", PORTS ".latch a t re b\n.latch t y fe b\n.end"},
    {TFHEX_ERROR_FOREIGN, "line 4: wire b is the latches' clock", PORTS ".latch b y re b\n.end"},
    {TFHEX_ERROR_FOREIGN, "line 4: .mlatch is a latch from a library", PORTS ".mlatch dff D=a Q=y b 0\n.end"},
    {TFHEX_ERROR_FOREIGN, "dffunmap", PORTS ".subckt $_SDFF_PP0_ C=a D=b R=b Q=y\n.end"},

    {TFHEX_ERROR_DAMAGED, "line 4: the model m is recursive", PORTS ".subckt m a=a b=b y=y\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 10: the model p is recursive",
     PORTS ".subckt p\n.end\n.model p\n.subckt q\n.end\n.model q\n.subckt p\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 4: the model p has no port t", PORTS ".subckt p t=y\n.end\n.model p\n.names t\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 4: the port i is connected twice", PORTS ".subckt p i=a i=b o=y\n.end\n" BUFFER},
    {TFHEX_ERROR_DAMAGED, "line 4: wire b is driven twice", PORTS ".subckt p i=a o=b\n.end\n" BUFFER},
    {TFHEX_ERROR_DAMAGED, "is in a loop", PORTS ".subckt p i=y o=y\n.end\n" BUFFER},
    {TFHEX_ERROR_DAMAGED, "line 4: \"i\" stands where PORT=WIRE", PORTS ".subckt p i = a\n.end"},
    {TFHEX_ERROR_FOREIGN, "line 4: .subckt p is a cell",
     PORTS ".subckt p o=y\n.end\n.model p\n.outputs o\n.blackbox\n.end"},
    {TFHEX_ERROR_FOREIGN, "line 7: the first model is taken", PORTS ".names y\n.end\n.model top\n.subckt m\n.end"},

    {TFHEX_ERROR_FOREIGN, "line 4: .subckt $_DFFE_PP_", PORTS ".subckt $_DFFE_PP_ C=a D=b Q=y\n.end"},
    {TFHEX_ERROR_FOREIGN, "line 4: .gate nand2", PORTS ".gate nand2 a=a b=b O=y\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 6: the model m is defined twice", PORTS ".names y\n.end\n.model m\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 6: \".names\" follows .end", PORTS ".names y\n.end\n.names z"},
    {TFHEX_ERROR_DAMAGED, "line 4: \".search\" is no statement", PORTS ".search other.blif\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 5: a row", PORTS ".names a b y\n1 1\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 5: a row", PORTS ".names a b y\n1x 1\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 5: a row", PORTS ".names a b y\n11 -\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 5: a row", PORTS ".names a b y\n11 1 1\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 6: the rows", PORTS ".names a b y\n11 1\n00 0\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 4: a connection", PORTS ".conn a b y\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 4: the name of an output", PORTS ".names\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 5: a row", PORTS ".names a b y\n1 1 1\n.end"},
    {TFHEX_ERROR_DAMAGED, "line 5: a row", PORTS ".names a a a a a a b y\n1111\\\n1111 1\n.end"},
    {TFHEX_ERROR_LIMIT, "line 4: x is over the limit", PORTS ".inputs x[0] x[99999999999]\n.end"},
    {TFHEX_ERROR_TRUNCATED, "has no .end, so it may be cut short", PORTS ".names a b y\n11"},
    {TFHEX_ERROR_TRUNCATED, "line 3: wire y is undriven", PORTS ".names a b t\n11 1\n"},
    {TFHEX_ERROR_DAMAGED, "no .outputs", ".model m\n.end"},

    {TFHEX_ERROR_DAMAGED, "line 5: wire 3 is in a loop", HEADER(2) "2 1 0 4 3 AND\n2 1 1 3 4 XOR"},
    {TFHEX_ERROR_DAMAGED, "line 4: wire 2 is undriven", HEADER(1) "2 1 0 2 4 AND"},
    {TFHEX_ERROR_DAMAGED, "line 3: wire 4 is undriven", HEADER(1) "2 1 0 1 3 AND"},
    {TFHEX_ERROR_DAMAGED, "line 4: wire 1 is driven twice, here and on line 2", HEADER(1) "1 1 0 1 INV"},
    {TFHEX_ERROR_DAMAGED, "line 4: a wire's number must be below 5", HEADER(1) "1 1 4294967296 4 INV"},
    {TFHEX_ERROR_DAMAGED, "line 4: \"-1\" stands where a wire", HEADER(1) "1 1 -1 4 INV"},
    {TFHEX_ERROR_DAMAGED, "line 4: \"NAND\" stands where", HEADER(1) "2 1 0 1 4 NAND"},
    {TFHEX_ERROR_DAMAGED, "line 4: AND cannot have 1 inputs", HEADER(1) "1 1 0 4 AND"},
    {TFHEX_ERROR_DAMAGED, "line 4: EQ takes the constant", HEADER(1) "1 1 2 4 EQ"},
    {TFHEX_ERROR_DAMAGED, "line 4: the line should end", HEADER(1) "1 1 0 4 INV 3"},
    {TFHEX_ERROR_DAMAGED, "line 5: this comes after the 1 gates", HEADER(1) "1 1 0 4 INV\n1 1 0 3 INV"},
    {TFHEX_ERROR_TRUNCATED, "after 1 of its 2 gates", HEADER(2) "1 1 0 4 INV\n"},
    {TFHEX_ERROR_DAMAGED, "line 2: these values take more", "1 3\n2 2 2\n1 1\n1 1 0 2 INV"},
    {TFHEX_ERROR_DAMAGED, "line 3: the circuit has no outputs", "0 1\n1 1\n0\n"},
    {TFHEX_ERROR_DAMAGED, "line 2: a value has 1 to", "1 3\n1 1 0\n\n2 1 0 1 2 AND\n"},
    {TFHEX_ERROR_LIMIT, "line 1: the circuit is over the limit", "1 9000000000\n1 1\n1 1\n"},
};

void faults_are_named_with_their_lines(void **state) {
    tfhex_circuit *circuit = NULL;
    for (const struct fault *own = faults; own < faults + COUNT(faults); own++) {
        expect_status(tfhex_circuit_parse(&circuit, own->text, strlen(own->text)), own->status, own->words, __FILE__,
                      __LINE__);
        assert_null(circuit);
    }
    static const uint16_t greek[] = u".model m\n.inputs \u03B1\n.outputs y\n.names \u03B2\u20AC y\n1 1\n.end";
    REFUSED(DAMAGED, "line 4: wire \u03B2\u20AC is undriven",
            tfhex_circuit_parse(&circuit, (const char *)greek, sizeof greek - sizeof *greek));
    REFUSED(FOREIGN, "not text", tfhex_circuit_parse(&circuit, "1 2\0", 4));
    REFUSED(FILE, "/no/such.blif: ", tfhex_circuit_load(&circuit, "/no/such.blif"));
    REFUSED(FILE, "directory", tfhex_circuit_load(&circuit, "/"));
    REFUSED(TRUNCATED, "/dev/null: ", tfhex_circuit_load(&circuit, "/dev/null"));
}

/* BLIF implies a missing .end, so a cut that leaves all wires driven can only be warned of. */
void every_cut_netlist_is_noticed(void **state) {
    for (size_t length = 0; length < strlen(bristol) - 1; length++)
        assert_int_not_equal(tfhex_circuit_parse(&(tfhex_circuit *){0}, bristol, length), TFHEX_OK);
    for (size_t length = 0; length < strlen(blif) - 1; length++) {
        tfhex_circuit *circuit = NULL;
        if (tfhex_circuit_parse(&circuit, blif, length) == TFHEX_OK)
            assert_non_null(strstr(tfhex_circuit_warning(circuit, 0), "no .end"));
        tfhex_circuit_free(circuit);
    }
}

static void *compile_text(void *text) {
    tfhex_circuit *circuit = NULL;
    tfhex_program *program = NULL;
    if (tfhex_circuit_parse(&circuit, text, strlen(text)) == TFHEX_OK)
        (void)tfhex_program_new(&program, us.context, circuit, 1);
    tfhex_circuit_free(circuit);
    return program;
}

/* The first gate depends on all the others. */
void long_chains_need_no_stack(void **state) {
    enum { GATES = 20000 };
    us = oracle_miniature("4bit", "");
    char *text = scratch(GATES, 40), *end = text;
    end += sprintf(end, "%d %d\n1 %d\n1 1\n1 1 %d %d EQW\n", GATES + 1, 2 * GATES + 2, GATES + 1, GATES + 1,
                   2 * GATES + 1);
    for (int i = 1; i <= GATES; i++)
        end += sprintf(end, "2 1 %d %d %d %s\n", i, i < GATES ? GATES + i + 1 : 0, GATES + i, i % 2 ? "AND" : "XOR");
    pthread_attr_t small;
    pthread_t thread;
    void *program = NULL;
    assert_int_equal(pthread_attr_init(&small), 0);
    assert_int_equal(pthread_attr_setstacksize(&small, 128 << 10), 0);
    assert_int_equal(pthread_create(&thread, &small, compile_text, text), 0);
    assert_int_equal(pthread_join(thread, &program), 0);
    assert_int_equal(pthread_attr_destroy(&small), 0);
    assert_in_range(tfhex_program_depth(keep_program(program)), GATES / 6, GATES / 2);
}
