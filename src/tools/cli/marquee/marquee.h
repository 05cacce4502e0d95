#ifndef TOOLS_CLI_MARQUEE_MARQUEE_H
#define TOOLS_CLI_MARQUEE_MARQUEE_H

#include "tools/status.h"

/*
 * `scanstage marquee`: shows a game's art from the background. `argv[0]` is "marquee".
 * `socket_path` is what came before that word, and may be NULL.
 */
enum exit_status marquee_command(int argc, char **argv, const char *socket_path);

/* Prints its help on standard output. */
void marquee_print_help(void);

#endif
