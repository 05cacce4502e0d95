#ifndef TOOLS_CLI_EVENTS_H
#define TOOLS_CLI_EVENTS_H

#include <jansson.h>
#include <stdbool.h>

#include "scanstage/client.h"

/* A new list of every event in the daemon's description but `frame`, which would drown them. */
json_t *events_by_default(const json_t *description);

/* Prints events, one a line, until the daemon or the reader goes away. */
enum scanstage_status events_print(struct scanstage *client, bool as_json);

/* Prints the help of `scanstage events` on standard output. */
void events_print_help(void);

#endif
