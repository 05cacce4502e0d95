#ifndef ASSET_ACCESS_REGULAR_FILE_H
#define ASSET_ACCESS_REGULAR_FILE_H

#include "base/error.h"

#define MAX_LINKS 40 /* as in the kernel */

/* Both give a new descriptor for reading, or -1. All but regular files are refused at once. */

/* A relative `path` starts at the folder `base`, as with openat. */
int regular_file_open(int base, const char *path, struct error *error);
/* Of a descriptor that a client has handed over. */
int regular_file_copy(int granted, struct error *error);

#endif
