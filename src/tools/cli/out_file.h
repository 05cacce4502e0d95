#ifndef TOOLS_CLI_OUT_FILE_H
#define TOOLS_CLI_OUT_FILE_H

#include <stdio.h>

#include "base/error.h"

/* A file that the command writes. A regular one, or a link's, is replaced whole or not at all. */
struct out_file {
	FILE *stream;
	const char *name;
	char *path, *temporary; /* NULL for a pipe, a device or "-", which are written directly */
};

bool out_file_open(struct out_file *file, const char *name, struct error *error);

/* One of these three ends it. */
bool out_file_commit(struct out_file *file, struct error *error);
void out_file_discard(struct out_file *file);
/* Keeps what was written and replaces nothing. Returns the path it has, to free(), or NULL. */
char *out_file_keep_aside(struct out_file *file);

#endif
