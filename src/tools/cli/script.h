#ifndef TOOLS_CLI_SCRIPT_H
#define TOOLS_CLI_SCRIPT_H

#include <sys/types.h>

/* The shell that this command works for, or 0 if some other kind of program has started it. */
pid_t script_find(void);

#endif
