#ifndef STATE_COPIER_H
#define STATE_COPIER_H

#include <jansson.h>

#include "asset/access/access.h"
#include "asset/workers.h"

#define MAX_COPIED_GIB 4 /* for one request */

/*
 * Copies the files that a request can lead to and that only its client can open. It finds them as
 * a file server does. The copies are not synced, so one that is soon deleted never reaches the
 * disk.
 */
struct copier;

/* Takes over `copies`, as file_access_use_copies takes it. If `error` is set, that lacks some. */
typedef void copier_done_func(void *data, json_t *copies, const struct error *error);

/* Calls `done` once, later, which ends the copier. `params` must not change. */
struct copier *copier_start(struct workers *workers, struct file_access *access, json_t *params,
                            const char *folder, copier_done_func *done, void *data);
/* `done` is not called. Takes NULL. */
void copier_cancel(struct copier *copier);

/* Whether a copier may have made a file of that name. */
bool is_copy_name(const char *name);

#endif
