#ifndef TOOLS_CLI_FEED_H
#define TOOLS_CLI_FEED_H

void feed_print_help(void);

/* `argv` starts at the word "feed". Gives an exit_status. */
int feed_command(int argc, char **argv, const char *socket_path);

#endif
