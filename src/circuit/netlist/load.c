/* From bytes or a file to the reader of their format. */
#include "circuit/netlist/netlist.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>

static tfhex_status read_text(tfx_netlist *netlist, const char *text) {
    tfx_words words = {text, 1};
    REQUIRE(tfx_next_statement(&words), TFHEX_ERROR_TRUNCATED, "the netlist is empty");
    const bool blif = *words.at == '.';
    REQUIRE_AT(words.line, blif || (*words.at >= '0' && *words.at <= '9'), TFHEX_ERROR_FOREIGN,
               "this is neither Bristol Fashion, which begins with a number, nor BLIF, which begins with .model; "
               "Yosys turns Verilog and AIGER into BLIF");
    TRY(tfhex_circuit_new(&netlist->circuit));
    return blif ? tfx_read_blif(netlist, &words) : tfx_read_bristol(netlist, &words);
}

tfhex_status tfhex_circuit_parse(tfhex_circuit **circuit, const char *text, size_t length) {
    CLEAR_OUTPUT(circuit);
    REQUIRE_ARRAY(text, length);
    REQUIRE(length <= TFHEX_NETLIST_MAX_BYTES, TFHEX_ERROR_LIMIT, "the netlist is over the limit of %d MiB; split it",
            TFHEX_NETLIST_MAX_BYTES >> 20);
    char *decoded = NULL;
    TRY(tfx_text_decode(&decoded, length ? text : "", length, 0, TFHEX_ERROR_FOREIGN));
    tfx_netlist netlist = {0};
    const tfhex_status status = read_text(&netlist, decoded);
    if (status == TFHEX_OK)
        *circuit = netlist.circuit;
    else
        tfhex_circuit_free(netlist.circuit);
    FREE_ALL(netlist.signals.at, netlist.path.at, netlist.wires.at, decoded);
    return status;
}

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
