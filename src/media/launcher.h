#ifndef MEDIA_LAUNCHER_H
#define MEDIA_LAUNCHER_H

#include "base/error.h"
#include "media/protocol.h"

/* Runs scanstage-media whenever jobs wait for it. Any thread may call these, and none waits. */

/* Has it decode `file` into `channel`. Both stay the caller's. */
bool launcher_submit(const struct job *job, int file, int channel, struct error *error);
/* For when a job was never taken up. Decoders that are running go on. */
void launcher_restart(void);

/* The program's path, for the caller to free; or NULL. */
char *launcher_find_program(struct error *error);

bool launcher_start(struct error *error);
/* Waits until the program has ended. */
void launcher_finish(void);

#endif
