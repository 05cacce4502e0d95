#ifndef TOOLS_CLI_RUN_H
#define TOOLS_CLI_RUN_H

/*
 * `scanstage run`: borrows the display for a program, and returns its status as a shell would.
 * `argv[0]` is "run". `socket_path` is what came before that word, and may be NULL.
 */
int run_program(int argc, char **argv, const char *socket_path);

/* Prints its help on standard output. */
void run_print_help(void);

#endif
