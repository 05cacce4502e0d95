#ifndef ASSET_LOADER_H
#define ASSET_LOADER_H

#include <systemd/sd-event.h>

#include "asset/access/access.h"
#include "asset/access/stamp.h"
#include "base/asset_kind.h"
#include "base/resource.h"

/*
 * Opens and decodes files on worker threads, and remembers the results by device, inode, size and
 * times of change. Results that nothing else refers to are dropped, oldest first, past a budget.
 */
struct asset_loader;
struct asset_load;

struct asset_query {
	enum asset_kind kind;
	const char *path;
	/* For an image: shrink it, keeping its shape, to fit in this. 0: keep every pixel. */
	int fit_width, fit_height;
	bool fit_covers; /* shrink it only so far that it still covers that box */
	/* If not 0, only a photograph is shrunk, to the box or else to this, and can grow. */
	float photo_scale;
	bool is_data; /* an image keeps its file's numbers: straight alpha, and no profile */
	/* For a model: the files that it names, and a hash of them. */
	struct resource *neighbours;
	uint64_t neighbours_hash;
};

/* Gets a reference to `content`; or NULL, and an error that starts with the path. */
typedef void asset_done_func(void *data, struct resource *content, const struct error *error);

struct asset_loader *asset_loader_create(sd_event *loop, struct error *error);
/* Every load must have ended or been cancelled. */
void asset_loader_destroy(struct asset_loader *loader);

/* Its workers, for other work that must stay off the main thread. */
struct workers *asset_loader_workers(const struct asset_loader *loader);
/* For watches. It outlives the workers. */
struct notifier *asset_loader_notifier(const struct asset_loader *loader);

/* After something that it gave has changed in size. */
void asset_loader_recount(struct asset_loader *loader);

/* Calls `done` once, later, from the event loop, which ends the load. It may cancel other loads. */
struct asset_load *asset_load_start(struct asset_loader *loader, const struct asset_query *query,
                                    struct file_access *access, asset_done_func *done, void *data);
/* For `done`: what file_access_open gave for its path. */
struct file_stamp asset_load_stamp(const struct asset_load *load);
/* `done` is not called, and a decode that nobody else waits for stops early. Takes NULL. */
void asset_load_cancel(struct asset_load *load);

#endif
