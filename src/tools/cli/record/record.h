#ifndef TOOLS_CLI_RECORD_RECORD_H
#define TOOLS_CLI_RECORD_RECORD_H

#include <stdbool.h>

/* `scanstage record`. `argv[0]` is "record"; the rest is what came before that word. */
int record_command(int argc, char **argv, const char *socket_path, bool wants_json);

/* Prints its help on standard output. */
void record_print_help(void);

#endif
