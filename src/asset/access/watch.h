#ifndef ASSET_ACCESS_WATCH_H
#define ASSET_ACCESS_WATCH_H

#include "asset/loader.h"

/* Says when any of a set of paths has come to lead to something else, or to nothing. */
struct file_watch;

/*
 * `changed` is called once the files have been left alone for a moment, or have kept changing for a
 * while. It should read them again, and then commit or destroy the watch.
 */
struct file_watch *file_watch_create(sd_event *loop, struct asset_loader *loader,
                                     struct file_access *access, void (*changed)(void *data),
                                     void *data);
void file_watch_destroy(struct file_watch *watch);

/* False for a file that is known only by its descriptor. */
bool file_watch_can_see(const struct file_access *access, const char *path);

/* `path` need not exist yet. If it is no longer `read_as`, which may be NULL, that is a change. */
void file_watch_add(struct file_watch *watch, const char *path, const struct file_stamp *read_as);
/* The files added since the last commit take the place of the rest, and no save slips between. */
void file_watch_commit(struct file_watch *watch);

#endif
