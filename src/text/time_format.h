#ifndef TEXT_TIME_FORMAT_H
#define TEXT_TIME_FORMAT_H

#include <stdint.h>

#define MAX_TIME_LENGTH 256 /* characters, both of a format and of what it gives */

/*
 * The local time at `now`, in seconds since 1970, by strftime in the environment's language. Both
 * texts are UTF-8. Brings `expires` forward to when the result may next differ. Returns NULL if it
 * is too long; else the caller frees it.
 */
char *time_format(const char *format, int64_t now, int64_t *expires);

#endif
