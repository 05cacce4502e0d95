#ifndef TOOLS_CLI_COMPLETE_COMPLETE_H
#define TOOLS_CLI_COMPLETE_COMPLETE_H

/*
 * `scanstage --complete LINE BREAKS`, for the bash completion: prints, as candidates_print does,
 * what the last word of LINE may become. Under `run` it prints "programs" or "default", which are
 * left to the shell. It changes nothing, and ends within seconds.
 */
void complete_line(const char *text, const char *breaks);

#endif
