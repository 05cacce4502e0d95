#ifndef TOOLS_CLI_COMPLETE_TYPED_LINE_H
#define TOOLS_CLI_COMPLETE_TYPED_LINE_H

#include <stdbool.h>

#include "base/array.h"

/* A command line up to the cursor, split and unquoted as a shell would. Nothing is expanded. */
struct typed_line {
	ARRAY(const char *) words; /* the last is the one at the cursor, and may be empty */
	size_t kept;               /* bytes of that word before the part that readline replaces */
	bool is_in_quotes;
	char *storage;
};

/* `breaks` is bash's COMP_WORDBREAKS. */
void typed_line_init(struct typed_line *line, const char *text, const char *breaks);
void typed_line_finish(struct typed_line *line);

#endif
