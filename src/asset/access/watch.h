#ifndef ASSET_ACCESS_WATCH_H
#define ASSET_ACCESS_WATCH_H

#include <systemd/sd-event.h>

#include "base/error.h"

/* Says when any of a set of files has been saved. It watches their folders, as editors rename. */
struct file_watch;

/*
 * `changed` is called once the files have been left alone for a moment. It may destroy the watch.
 */
struct file_watch *file_watch_create(sd_event *loop, void (*changed)(void *data), void *data);
void file_watch_destroy(struct file_watch *watch);

/* The files added between these two take the place of those before, and no save slips between. */
void file_watch_begin(struct file_watch *watch);
void file_watch_end(struct file_watch *watch);

/*
 * `path` is absolute, and need not exist yet. A save since `read_at`, on the real-time clock,
 * counts as a change.
 */
bool file_watch_add(struct file_watch *watch, const char *path, struct timespec read_at,
                    struct error *error);
/* Counts as a save, for one that was seen by other means. */
void file_watch_touch(struct file_watch *watch);

#endif
