#ifndef OUTPUT_KMS_CARD_H
#define OUTPUT_KMS_CARD_H

#include <systemd/sd-event.h>
#include <xf86drmMode.h>

#include "base/error.h"

/* An open DRM device. */
struct kms_card {
	char *path;
	int fd;
	drmModeRes *resources;  /* NULL if the card only renders */
	struct gbm_device *gbm; /* NULL until the card is claimed */
	sd_event_source *events;
};

/* The user data of a commit that asks for a flip event. */
struct kms_flip_listener {
	void (*flipped)(struct kms_flip_listener *listener, unsigned sequence, int64_t time);
};

/* Opens a card to see what it has. Returns NULL and says why in `error`. */
struct kms_card *kms_card_create(const char *path, struct error *error);
void kms_card_destroy(struct kms_card *card);

/* Readies the card for atomic commits, buffers and flip events. Does nothing a second time. */
bool kms_card_claim(struct kms_card *card, sd_event *loop, struct error *error);

#endif
