/*
 * The tfhex command. It uses the library through the public API only. Each folder uses only those before it:
 *
 * console/ has options and messages, values/ has clear values as text, files/ has keys and ciphertexts on disk,
 * compute/ has one device's work on a chunk, jobs/ cuts work into chunks, commands/ has a file for each command, and
 * mpi/ is tfhex-mpi.
 */
#include "cli/commands/command_line.h"

int main(int argc, char **argv) { return run_command_line(argc, argv); }
