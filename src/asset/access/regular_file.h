#ifndef ASSET_ACCESS_REGULAR_FILE_H
#define ASSET_ACCESS_REGULAR_FILE_H

#include <sys/types.h>

#include "base/error.h"

#define MAX_LINKS 40 /* as in the kernel */

/* From now on, no path leads to a file in that folder. Call it before any worker opens one. */
void regular_file_hide(const char *folder);

/* Both give a new descriptor for reading, or -1. All but regular files are refused at once. */

/* A relative `path` starts at the folder `base`, as with openat. */
int regular_file_open(int base, const char *path, struct error *error);
/* Of a descriptor that a client has handed over. */
int regular_file_copy(int granted, struct error *error);

/*
 * Opens a folder for listing, or with an empty `path` the one that a client has handed over as
 * `base`. Names tell more than a file that one must know of, so `user` must have the right too.
 */
int folder_open(int base, const char *path, uid_t user, struct error *error);

/* Whether it is on a network, where the kernel knows nothing of other machines' writes. */
bool file_is_remote(int descriptor);

#endif
