#ifndef DAEMON_DOCTOR_H
#define DAEMON_DOCTOR_H

#include "daemon/settings.h"

/* Loads `file` as the first stage of `output`, with no display. */
typedef bool stage_checker(const struct settings *settings, const struct named_output *output,
                           const char *file, struct error *error);

/* Prints a report, and changes nothing. Returns false if something would stop a picture. */
bool doctor_run(const struct settings *settings, stage_checker *check_stage);

#endif
