#ifndef MEDIA_HELPER_TRUNCATION_H
#define MEDIA_HELPER_TRUNCATION_H

#include <stdbool.h>
#include <stdint.h>

/* Whether a video's container says that it is longer than `size`. FFmpeg would just end early. */
bool is_truncated(int file, uint64_t size);

#endif
