#ifndef OUTPUT_BACKEND_H
#define OUTPUT_BACKEND_H

#include "base/array.h"
#include "base/list.h"
#include "hotplug/hotplug.h"
#include "output/output.h"

/* What the outputs of one process share: the open cards, and the news of hotplugs. */
struct output_backend {
	sd_event *loop;
	struct list cards, slots;
	ARRAY(char *) reserved;                /* connectors that "auto" passes over */
	struct hotplug from_kernel, from_udev; /* zeroed until a card is wanted */
	/* Optional: a scan is master of a card with a connector that it wants. */
	void (*on_master)(void *data);
	void *data;
};

/*
 * A place for one output after another. It holds on to the last one's card, so that the console
 * does not come back between them.
 */
struct output_slot {
	struct output_backend *backend;
	struct list link;
	struct kms_card *card; /* may be NULL */
	bool wants_card;       /* it is not headless */
	bool is_lent;
	/* Set by the user. Some card or monitor may have come or gone. */
	void (*changed)(struct output_slot *slot);
};

void output_backend_init(struct output_backend *backend, sd_event *loop);
void output_backend_finish(struct output_backend *backend);
void output_backend_reserve(struct output_backend *backend, const char *name);

void output_slot_init(struct output_slot *slot, struct output_backend *backend);
/* After its output has been destroyed. */
void output_slot_finish(struct output_slot *slot);

/*
 * Makes the output that `settings` asks for, or says why there is none.
 * The slot must not be lent, and its previous output must be gone.
 */
enum output_status output_slot_open(struct output_slot *slot,
                                    const struct output_settings *settings, struct output **output,
                                    struct error *error);
/* A card gives up being master once all of its slots are lent. output_check takes that back. */
void output_slot_set_lent(struct output_slot *slot, bool lent);
/* For a lent slot, as its card answers them. With no card, nobody comes and nobody is master. */
bool output_slot_was_visited(struct output_slot *slot);
bool output_slot_reclaim(struct output_slot *slot);
/* Whether both are on one card, or may come to be. */
bool output_slots_share_card(const struct output_slot *slot, const struct output_slot *other);

#endif
