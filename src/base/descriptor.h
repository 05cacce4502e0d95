#ifndef BASE_DESCRIPTOR_H
#define BASE_DESCRIPTOR_H

#include <stdbool.h>

/*
 * The last few descriptors that the process may have are for cards, devices and files that are open
 * for a moment. Nothing may keep one of those on a client's word.
 */
bool descriptor_is_reserved(int descriptor);
/* A copy outside the reserve, or -1. */
int descriptor_copy(int descriptor);

#endif
