/* Reading a netlist from bytes or a file. Its first characters say which format's reader takes it. */
#include "circuit/netlist/formats.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>

/* Binary AIGER is no text, so this comes before decoding. */
static tfhex_status refuse_aiger(const char *bytes, size_t length) {
    const bool binary = length >= 4 && memcmp(bytes, "aig ", 4) == 0;
    REQUIRE(!binary && !(length >= 4 && memcmp(bytes, "aag ", 4) == 0), TFHEX_ERROR_FOREIGN,
            "this is %s AIGER; convert it to BLIF with: yosys -p 'read_aiger FILE; write_blif OUT.blif'",
            binary ? "binary" : "ASCII");
    return TFHEX_OK;
}

static tfhex_status read_text(tfx_netlist *netlist, const char *text) {
    tfx_words words = {text, 1};
    REQUIRE(tfx_next_statement(&words), TFHEX_ERROR_TRUNCATED, "the netlist is empty");
    const char first = *words.at;
    REQUIRE_AT(words.line, first != '{', TFHEX_ERROR_FOREIGN,
               "this is JSON; convert Yosys's JSON to BLIF with: yosys -p 'read_json FILE; synth -flatten; write_blif "
               "OUT.blif'");
    REQUIRE_AT(words.line, first == '.' || (first >= '0' && first <= '9'), TFHEX_ERROR_FOREIGN,
               "this is neither Bristol Fashion, which begins with a number, nor BLIF, which begins with .model; "
               "Yosys turns Verilog and AIGER into BLIF");
    TRY(tfhex_circuit_new(&netlist->circuit));
    return first == '.' ? tfx_read_blif(netlist, text) : tfx_read_bristol(netlist, text);
}

tfhex_status tfhex_circuit_parse(tfhex_circuit **circuit, const char *text, size_t length) {
    CLEAR_OUTPUT(circuit);
    REQUIRE_ARRAY(text, length);
    REQUIRE(length <= TFHEX_NETLIST_MAX_BYTES, TFHEX_ERROR_LIMIT, "the netlist is over the limit of %d MiB; split it",
            TFHEX_NETLIST_MAX_BYTES >> 20);
    TRY(refuse_aiger(text, length));
    char *decoded = NULL;
    TRY(tfx_text_decode(&decoded, length ? text : "", length, 0, TFHEX_ERROR_FOREIGN));
    tfx_netlist netlist = {0};
    const tfhex_status status = read_text(&netlist, decoded);
    if (status == TFHEX_OK)
        *circuit = netlist.circuit;
    else
        tfhex_circuit_free(netlist.circuit);
    FREE_ALL(netlist.signals.at, netlist.stack.at, netlist.wires.at, decoded);
    return status;
}

/* A pipe has no size to ask for, so this reads on until the end, or until it is past the limit. */
static tfhex_status parse_file(tfhex_circuit **circuit, FILE *file) {
    enum { PIECE = 1 << 16 };
    TFX_ARRAY(char) bytes = {0};
    tfhex_status status = TFHEX_OK;
    while (status == TFHEX_OK && !feof(file) && bytes.count <= TFHEX_NETLIST_MAX_BYTES) {
        status = RESERVE(bytes, bytes.count + PIECE);
        if (status == TFHEX_OK)
            bytes.count += fread(bytes.at + bytes.count, 1, PIECE, file);
        if (ferror(file))
            status = FAIL(TFHEX_ERROR_FILE, "%s", strerror(errno));
    }
    if (status == TFHEX_OK)
        status = tfhex_circuit_parse(circuit, bytes.at, bytes.count);
    free(bytes.at);
    return status;
}

tfhex_status tfhex_circuit_load(tfhex_circuit **circuit, const char *path) {
    CLEAR_OUTPUT(circuit);
    REQUIRE_GIVEN(path);
    FILE *file = fopen(path, "rbe");
    REQUIRE(file, TFHEX_ERROR_FILE, "%.200s: %s", path, strerror(errno));
    const tfhex_status status = parse_file(circuit, file);
    (void)fclose(file);
    return status == TFHEX_OK ? status : FAIL(status, "%.200s: %s", path, tfhex_last_error());
}
