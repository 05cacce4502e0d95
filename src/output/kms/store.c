#include "output/kms/store.h"

#include <stdio.h>
#include <string.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>
#include <xf86drm.h>

#include "output/kms/properties.h"

/* The kernel cannot list a file's handles, but gives out the lowest that is free. */
#define LONGEST_GAP_IN_HANDLES 4096

void kms_store_put(struct kms_card *card)
{
	char *message = xasprintf("FDSTORE=1\nFDPOLL=0\nFDNAME=%s", basename(card->path));
	card->is_stored = sd_pid_notify_with_fds(0, false, message, &card->fd, 1) > 0;
	free(message);
}

void kms_store_remove(struct kms_card *card)
{
	if (card->is_stored)
		sd_notifyf(false, "FDSTOREREMOVE=1\nFDNAME=%s", basename(card->path));
	card->is_stored = false;
}

static void close_handles(int fd, int (*close_handle)(int fd, uint32_t handle))
{
	for (uint32_t handle = 1, last = 0; handle - last < LONGEST_GAP_IN_HANDLES; handle++)
		if (close_handle(fd, handle) == 0)
			last = handle;
}

/* A framebuffer keeps its memory, and a CRTC its mode, without the handle. */
void kms_store_clean(struct kms_card *card)
{
	struct drm_event_vblank flip;
	while (read(card->fd, &flip, sizeof flip) > 0)
		continue;
	close_handles(card->fd, drmCloseBufferHandle);
	close_handles(card->fd, drmSyncobjDestroy);
	const drmModeRes *resources = card->resources;
	for (int i = 0; i < resources->count_crtcs; i++)
		drmModeDestroyPropertyBlob(
			card->fd,
			(uint32_t)kms_property_find(card->fd, resources->crtcs[i], "MODE_ID")
				.value);
	for (int i = 0; i < resources->count_fbs; i++)
		*array_push(&card->leftovers) = resources->fbs[i];
	kms_store_sweep(card);
}

static bool is_on_screen(const struct kms_card *card, uint32_t framebuffer)
{
	bool found = false;
	for (int i = 0; i < card->resources->count_crtcs; i++) {
		drmModeCrtc *crtc = drmModeGetCrtc(card->fd, card->resources->crtcs[i]);
		found |= crtc && crtc->buffer_id == framebuffer;
		drmModeFreeCrtc(crtc);
	}
	return found;
}

void kms_store_sweep(struct kms_card *card)
{
	size_t kept = 0;
	array_for_each(framebuffer, &card->leftovers) {
		if (is_on_screen(card, *framebuffer))
			card->leftovers.items[kept++] = *framebuffer;
		else
			drmModeRmFB(card->fd, *framebuffer);
	}
	card->leftovers.count = kept;
}
