#ifndef TOOLS_OPTION_TABLE_H
#define TOOLS_OPTION_TABLE_H

#include <stdbool.h>

/* A long option. It sets one of `flag`, `text` and `number`. */
struct option_row {
	const char *name;
	char letter;  /* of its short form, or 0 */
	bool is_utf8; /* whether `text` must be */
	bool *flag;
	const char **text;
	double *number, min, max;
};

/*
 * Reads options as getopt_long does with `letters`, and leaves `optind` at the first word. An empty
 * row ends `rows`. It exits on a mistake, and prints `hint` after an option that it does not know.
 */
void option_table_read(const struct option_row *rows, int argc, char **argv, const char *letters,
                       const char *hint);

#endif
