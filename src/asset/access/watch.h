#ifndef ASSET_ACCESS_WATCH_H
#define ASSET_ACCESS_WATCH_H

#include "asset/access/access.h"

/* Says when any of a set of files has been saved. It watches their folders, as editors rename. */
struct file_watch;

/*
 * `changed` is called once the files have been left alone for a moment. It may destroy the watch.
 */
struct file_watch *file_watch_create(sd_event *loop, struct file_access *access,
                                     void (*changed)(void *data), void *data);
void file_watch_destroy(struct file_watch *watch);

/* False for a file that is known only by its descriptor. */
bool file_watch_can_see(const struct file_access *access, const char *path);

/* The files added between these two take the place of those before, and no save slips between. */
void file_watch_begin(struct file_watch *watch);
void file_watch_end(struct file_watch *watch);

/* `path` need not exist yet. A save since `read_at`, on the real-time clock, counts as a change. */
void file_watch_add(struct file_watch *watch, const char *path, struct timespec read_at);

#endif
