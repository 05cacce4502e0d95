#ifndef BASE_PATH_H
#define BASE_PATH_H

#include <stdbool.h>

/*
 * An absolute path as a run of "/name", with no "." or "..". The root is the empty string. It does
 * not look at the disk, so past a symbolic link the result may name another file. Free it.
 */
char *path_clean(const char *absolute);
/* Where `path` leads when the file `owner` names it. Windows may have written it. Free it. */
char *path_beside(const char *owner, const char *path);
/* A relative URI with its escapes undone. Free it. */
char *path_from_uri(const char *uri);
/* With `extension` in place of its own, if it has one. Free it. */
char *path_with_extension(const char *path, const char *extension);
/* What the picture of an atlas that names none may end with, in the order of trying. */
extern const char *const namesake_extensions[4];
/* Whether it is a name for some process's descriptor, such as /dev/stdout. */
bool path_is_descriptor(const char *path);

#endif
