#ifndef TEXT_TEMPLATE_H
#define TEXT_TEMPLATE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/table.h"

#define MAX_TEXT_LENGTH 4096 /* bytes, both as typed and as expanded */
#define MAX_VARIABLE_NAME 64
#define TIME_FIELD "time"

/* Texts with fields such as {score}, {name:<8}, {price:,.2f} and {time:%H:%M}. */

/* In seconds since 1970. */
struct template_time {
	int64_t now;
	int64_t expires; /* is brought forward to when a field may next differ */
};

/* The value of `name`, or NULL. */
typedef const char *template_lookup_func(const void *data, const char *name);

/* The caller frees the result, which is cut to MAX_TEXT_LENGTH at a character's end. */
char *template_expand(const char *template, template_lookup_func *lookup, const void *data,
                      struct template_time *time);
/* Whether a field names one of the table's keys. */
bool template_uses(const char *template, const struct table *names);

/* A letter or "_", and then those or digits, up to MAX_VARIABLE_NAME in all. */
bool template_is_name(const char *name);

#endif
