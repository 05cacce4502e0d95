#include "output/kms/card.h"

#include <errno.h>
#include <fcntl.h>
#include <gbm.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/alloc.h"
#include "base/log.h"

struct kms_card *kms_card_create(const char *path, struct error *error)
{
	int fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0) {
		error_format(error, "cannot open %s: %s%s", path, strerror(errno),
		             errno == EACCES ? "; join the group \"video\"" : "");
		return NULL;
	}
	struct kms_card *card = xcalloc(1, sizeof *card);
	card->path = xstrdup(path);
	card->fd = fd;
	card->resources = drmIsKMS(fd) ? drmModeGetResources(fd) : NULL;
	return card;
}

void kms_card_destroy(struct kms_card *card)
{
	if (!card)
		return;
	sd_event_source_disable_unref(card->events);
	if (card->gbm)
		gbm_device_destroy(card->gbm);
	drmModeFreeResources(card->resources);
	close(card->fd);
	free(card->path);
	free(card);
}

static void on_flip(int fd, unsigned sequence, unsigned seconds, unsigned microseconds, void *data)
{
	struct kms_flip_listener *listener = data;
	listener->flipped(listener, sequence, seconds * NS_PER_SECOND + microseconds * NS_PER_US);
}

static int on_readable(sd_event_source *source, int fd, uint32_t events, void *data)
{
	const struct kms_card *card = data;
	drmEventContext handlers = { .version = 2, .page_flip_handler = on_flip };
	if (drmHandleEvent(fd, &handlers) == 0 || errno == EAGAIN)
		return 0;
	log_error("%s: cannot read flip events: %s", card->path, strerror(errno));
	return sd_event_source_set_enabled(source, SD_EVENT_OFF);
}

bool kms_card_claim(struct kms_card *card, sd_event *loop, struct error *error)
{
	if (card->events)
		return true;
	if (!drmIsMaster(card->fd) && drmSetMaster(card->fd) != 0)
		return error_set(error,
		                 "another program is master of %s; stop the desktop or splash "
		                 "screen, or switch to a text console",
		                 card->path);
	if (drmSetClientCap(card->fd, DRM_CLIENT_CAP_ATOMIC, 1) != 0)
		return error_set(error, "the driver of %s has no atomic mode setting", card->path);
	if (!card->gbm)
		card->gbm = gbm_create_device(card->fd);
	if (!card->gbm)
		return error_set(error, "GBM has no driver for %s; install libgl1-mesa-dri",
		                 card->path);

	int result = sd_event_add_io(loop, &card->events, card->fd, EPOLLIN, on_readable, card);
	if (result < 0)
		return error_set(error, "cannot watch %s: %s", card->path, strerror(-result));
	sd_event_source_set_priority(card->events, SD_EVENT_PRIORITY_IMPORTANT);
	return true;
}
