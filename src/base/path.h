#ifndef BASE_PATH_H
#define BASE_PATH_H

/*
 * An absolute path as a run of "/name", with no "." or "..". The root is the empty string. It does
 * not look at the disk, so past a symbolic link the result may name another file. Free it.
 */
char *path_clean(const char *absolute);

#endif
