#ifndef TOOLS_CLI_PATIENCE_H
#define TOOLS_CLI_PATIENCE_H

#include "tools/connection.h"

/* Exits if $SCANSTAGE_TIMEOUT is set, and is no time. */
void patience_check_setting(void);
/* That setting or its default, in nanoseconds. */
int64_t patience_period(void);

/* Connects within that time, and then waits for earlier --no-wait commands to be served. */
bool patient_open(struct connection *connection);
/*
 * As connection_call, and waits for as long as the daemon shows life. If it falls silent, the
 * status is SCANSTAGE_UNREACHABLE.
 */
json_t *patient_call(struct connection *connection, const char *method, json_t *params);

#endif
