/* The way from main's arguments to a command. Both tfhex and tfhex-mpi begin here. */
#ifndef CLI_COMMANDS_COMMAND_LINE_H
#define CLI_COMMANDS_COMMAND_LINE_H

#include "cli/console/arguments.h"

/* Finds the command, and reads its arguments. It reorders `argv`. */
arguments read_command_line(const command **which, int argc, char **argv);

/* Runs the command, or answers --help or --version. Returns the status to exit with. */
int run_command_line(int argc, char **argv);

#endif
