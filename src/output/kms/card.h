#ifndef OUTPUT_KMS_CARD_H
#define OUTPUT_KMS_CARD_H

#include <systemd/sd-event.h>
#include <xf86drmMode.h>

#include "base/array.h"
#include "base/error.h"
#include "base/list.h"

/* An open DRM device. A card has one master, so all outputs on it share one of these. */
struct kms_card {
	struct list link;
	unsigned references;
	char *path;
	int fd;
	drmModeRes *resources;   /* NULL if the card only renders */
	sd_event_source *events; /* NULL until the card is claimed */
	struct list routes;
	uintptr_t flips; /* how many have been asked for */
	bool is_lent, is_gone;
	int visits; /* while it is lent, an inotify instance for its opens and closes; or -1 */

	/* See store.h. */
	bool is_stored, is_inherited;
	bool stays_lit;            /* the process is ending, and leaves its frames to the next */
	ARRAY(uint32_t) leftovers; /* framebuffers of the last process */
};

/* The parts of a card that one output has taken. */
struct kms_route {
	struct list link;
	uint32_t connector, crtc, plane;
	bool was_replugged; /* or may have been, since the mode was set */
	/* The user data of the commit in flight, or 0. A number, as its event may outlive us. */
	uintptr_t awaited_flip;
	void (*flipped)(struct kms_route *route, unsigned sequence, int64_t time);
};

/* The card at `path` among the open `cards`, or NULL. */
struct kms_card *kms_card_find(const struct list *cards, const char *path);
/* A reference to that card, which is opened if need be. Returns NULL and says why in `error`. */
struct kms_card *kms_card_open(struct list *cards, const char *path, struct error *error);
/* The same for a descriptor from the store, which it takes over. NULL if that is of no more use. */
struct kms_card *kms_card_adopt(struct list *cards, int fd);
/* Both take NULL. The last reference closes the card. */
struct kms_card *kms_card_ref(struct kms_card *card);
void kms_card_unref(struct kms_card *card);

/* Reads `resources` again. Returns false if the card has been removed. */
bool kms_card_refresh(struct kms_card *card);
/* Whether some route has this connector, CRTC or plane. */
bool kms_card_is_taken(const struct kms_card *card, uint32_t object);

/*
 * Without root this works only for a descriptor that has been master before, so a card that was
 * opened under another master has to be closed and opened again.
 */
bool kms_card_become_master(struct kms_card *card, struct error *error);
/*
 * A lent card is not master, and does not try to be. Only the process that opened a card can give
 * that up, so an inherited one is opened anew, and must have no outputs.
 */
void kms_card_set_lent(struct kms_card *card, bool lent);
/* Whether a lent card has been opened or closed since the last call. */
bool kms_card_was_visited(struct kms_card *card);
/*
 * Becomes master of a lent card, and returns false only if another program is. The kernel has no
 * way to ask that without taking the card, so the loan must end after a success.
 */
bool kms_card_reclaim(struct kms_card *card);
/* Readies the card for atomic commits and flip events. Does nothing a second time. */
bool kms_card_claim(struct kms_card *card, sd_event *loop, struct error *error);

#endif
