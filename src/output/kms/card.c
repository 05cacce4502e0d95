#include "output/kms/card.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/alloc.h"
#include "base/log.h"
#include "output/kms/store.h"

#define OPEN_FLAGS (O_RDWR | O_CLOEXEC | O_NONBLOCK)
#define MAX_REOPENINGS 300
#define REOPENING_PERIOD_US 10000

struct kms_card *kms_card_find(const struct list *cards, const char *path)
{
	list_for_each(struct kms_card, card, cards, link)
		if (!card->is_gone && strcmp(card->path, path) == 0)
			return card;
	return NULL;
}

static struct kms_card *add_card(struct list *cards, const char *path, int fd)
{
	struct kms_card *card = xcalloc(1, sizeof *card);
	card->references = 1;
	card->path = xstrdup(path);
	card->fd = fd;
	card->visits = -1;
	card->resources = drmIsKMS(fd) ? drmModeGetResources(fd) : NULL;
	list_init(&card->routes);
	list_append(cards, &card->link);
	return card;
}

/* At boot, a new card belongs to root until udev has given it its group. */
static const char *hint_for_denial(const char *path)
{
	struct stat status;
	bool has_group = stat(path, &status) == 0 && status.st_gid != 0;
	return has_group ? "; join the group \"video\"" : "; udev has not given it a group yet";
}

struct kms_card *kms_card_open(struct list *cards, const char *path, struct error *error)
{
	struct kms_card *card = kms_card_find(cards, path);
	if (card && kms_card_refresh(card))
		return kms_card_ref(card);

	int fd = open(path, OPEN_FLAGS);
	if (fd >= 0)
		return add_card(cards, path, fd);
	int cause = errno;
	error_format(error, "cannot open %s: %s%s", path, strerror(cause),
	             cause == EACCES ? hint_for_denial(path) : "");
	return NULL;
}

struct kms_card *kms_card_adopt(struct list *cards, int fd)
{
	struct stat status = { 0 };
	fstat(fd, &status);
	char path[32];
	snprintf(path, sizeof path, "/dev/dri/card%u", minor(status.st_rdev));
	fcntl(fd, F_SETFL, O_NONBLOCK);
	struct kms_card *card = add_card(cards, path, fd);
	card->is_stored = card->is_inherited = true;
	if (!card->resources || !drmIsMaster(fd)) {
		kms_card_unref(card);
		return NULL;
	}
	kms_store_clean(card);
	return card;
}

static void close_card(struct kms_card *card)
{
	if (!card->stays_lit)
		kms_store_remove(card);
	card->events = sd_event_source_disable_unref(card->events);
	card->leftovers.count = 0;
	close(card->fd);
}

/* systemd closes its copy in its own time, and until then no other file is master. */
static void reopen(struct kms_card *card)
{
	close_card(card);
	card->is_inherited = false;
	for (int tries = 1;; tries++) {
		card->fd = open(card->path, OPEN_FLAGS);
		if (card->fd < 0 || drmIsMaster(card->fd) || tries == MAX_REOPENINGS)
			break;
		close(card->fd);
		usleep(REOPENING_PERIOD_US);
	}
	card->is_gone |= card->fd < 0;
}

struct kms_card *kms_card_ref(struct kms_card *card)
{
	if (card)
		card->references++;
	return card;
}

void kms_card_unref(struct kms_card *card)
{
	if (!card || --card->references > 0)
		return;
	kms_card_set_lent(card, false);
	list_remove(&card->link);
	close_card(card);
	drmModeFreeResources(card->resources);
	array_finish(&card->leftovers);
	free(card->path);
	free(card);
}

bool kms_card_refresh(struct kms_card *card)
{
	drmModeRes *resources = drmModeGetResources(card->fd);
	if (resources) {
		drmModeFreeResources(card->resources);
		card->resources = resources;
	} else if (errno == ENODEV) {
		card->is_gone = true;
	}
	return !card->is_gone;
}

bool kms_card_is_taken(const struct kms_card *card, uint32_t object)
{
	list_for_each(struct kms_route, route, &card->routes, link)
		if (route->connector == object || route->crtc == object || route->plane == object)
			return true;
	return false;
}

bool kms_card_become_master(struct kms_card *card, struct error *error)
{
	if (!card->is_lent && (drmIsMaster(card->fd) || drmSetMaster(card->fd) == 0))
		return true;
	return error_set(error,
	                 "another program is master of %s; stop the desktop or splash screen, or "
	                 "switch to a text console",
	                 card->path);
}

void kms_card_set_lent(struct kms_card *card, bool lent)
{
	card->is_lent = lent;
	if (card->visits >= 0)
		close(card->visits);
	card->visits = lent ? inotify_init1(IN_NONBLOCK | IN_CLOEXEC) : -1;
	if (!lent)
		return;
	if (card->is_inherited)
		reopen(card);
	inotify_add_watch(card->visits, card->path, IN_OPEN | IN_CLOSE);
	drmDropMaster(card->fd);
}

bool kms_card_was_visited(struct kms_card *card)
{
	struct inotify_event event;
	bool was_visited = false;
	while (read(card->visits, &event, sizeof event) > 0)
		was_visited = true;
	return was_visited;
}

bool kms_card_reclaim(struct kms_card *card)
{
	return drmSetMaster(card->fd) == 0 || errno != EBUSY;
}

/* libdrm hands its handler nothing but the commit's user data, which here is only a number. */
static void dispatch(struct kms_card *card, const struct drm_event_vblank *flip)
{
	list_for_each(struct kms_route, route, &card->routes, link) {
		if (route->awaited_flip && route->awaited_flip == flip->user_data &&
		    route->crtc == flip->crtc_id) {
			route->awaited_flip = 0;
			route->flipped(route, flip->sequence,
			               flip->tv_sec * NS_PER_SECOND + flip->tv_usec * NS_PER_US);
			return;
		}
	}
}

/* The kernel gives whole events only, and flips are the only kind that we ask for. */
static int on_readable(sd_event_source *source, int fd, uint32_t events, void *data)
{
	struct kms_card *card = data;
	struct drm_event_vblank flip;
	ssize_t length = read(fd, &flip, sizeof flip);
	if (length == sizeof flip && flip.base.type == DRM_EVENT_FLIP_COMPLETE)
		dispatch(card, &flip);
	if (length > 0 || errno == EAGAIN || errno == EINTR)
		return 0;
	log_error("%s: cannot read flip events: %s", card->path, strerror(errno));
	return sd_event_source_set_enabled(source, SD_EVENT_OFF);
}

bool kms_card_claim(struct kms_card *card, sd_event *loop, struct error *error)
{
	if (card->events)
		return true;
	if (drmSetClientCap(card->fd, DRM_CLIENT_CAP_ATOMIC, 1) != 0)
		return error_set(error, "the driver of %s has no atomic mode setting", card->path);

	int result = sd_event_add_io(loop, &card->events, card->fd, EPOLLIN, on_readable, card);
	if (result < 0)
		return error_set(error, "cannot watch %s: %s", card->path, strerror(-result));
	sd_event_source_set_priority(card->events, SD_EVENT_PRIORITY_IMPORTANT);
	if (!card->is_stored)
		kms_store_put(card);
	return true;
}
