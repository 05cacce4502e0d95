#ifndef TOOLS_CLI_HELP_H
#define TOOLS_CLI_HELP_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* What can be said with no daemon. */
void help_usage(FILE *out);

/* These print from the result of `describe`. */
void help_index(const json_t *description);
/* Returns false if `name` is no method, type or event. */
bool help_topic(const json_t *description, const char *name);
/* The same as one line of JSON, shaped like the description. */
bool help_topic_as_json(const json_t *description, const char *name);

#endif
