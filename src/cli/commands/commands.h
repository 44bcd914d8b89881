/* The commands, each in the file of its name. Their arguments have passed the checks of command_line.c's list. */
#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

#include "cli/files/operands.h"

void run_keygen(const arguments *args), run_encrypt(const arguments *args), run_decrypt(const arguments *args);
void run_add(const arguments *args), run_lookup(const arguments *args), run_pack(const arguments *args);
void run_calc(const arguments *args), run_circuit(const arguments *args), run_selftest(const arguments *args);
void run_info(const arguments *args), run_params(const arguments *args), run_devices(const arguments *args);
void run_graph(const arguments *args); /* of tfhex run */

/* Runs calc's operation of that name on operands that are already loaded. It frees them and the key. */
void calculate(const arguments *args, contents *key, const char *name, operands in);

#endif
