#ifndef MEDIA_HELPER_CONTAINER_H
#define MEDIA_HELPER_CONTAINER_H

#include <stdint.h>

/*
 * How many bytes a video's container says that it has at least; 0 if it does not, as when it was
 * written to a pipe. FFmpeg plays a truncated file as if it were a short one.
 */
uint64_t declared_size(int file);

#endif
