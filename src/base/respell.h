#ifndef BASE_RESPELL_H
#define BASE_RESPELL_H

#include <stdbool.h>

/*
 * Paths that were written on Windows or macOS often fail here only by letter case or backslashes.
 * Gives the spelling by which `path` is found from the folder `base`, as with openat. NULL if there
 * is none, or it needs none. Free it.
 *
 * It lists folders, so tell of the result only if that file can be opened by whoever asked.
 */
char *respell_path(int base, const char *path);
/* Returns `cause`, followed by what is wrong with `path`. Free it. */
char *respell_explain(const char *cause, const char *path, const char *respelt);
/* Gives `path` the letter case that such words, which may be a client's, tell of, if they do. */
bool respell_as_explained(char *path, const char *explanation);

#endif
