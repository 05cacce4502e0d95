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
	ARRAY(struct kms_card *) inherited;    /* held for screens and leases to come back to */
	sd_event_source *grace;
	bool is_marquee; /* see output_backend_stands_back */
	bool is_leasing;
	/* Optional: a scan is master of a card with a connector that it wants. */
	void (*on_master)(void *data);
	void *data;
};

enum output_loan {
	LOAN_NONE,
	LOAN_LEASE, /* of the output alone */
	LOAN_CARD,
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
	enum output_loan loan;
	uint32_t leased_connector; /* that it waits for, so other slots pass it over; or 0 */
	/* Optional. Some card or monitor may have come or gone. */
	void (*changed)(struct output_slot *slot);
};

void output_backend_init(struct output_backend *backend, sd_event *loop);
void output_backend_finish(struct output_backend *backend);
/* Keeps "auto" off a connector. Give it every screen's before opening the first. */
void output_backend_reserve(struct output_backend *backend, const char *name);
/* Takes over a card from the service's store. Leases on it end unless they are soon asked for. */
void output_backend_adopt(struct output_backend *backend, int fd);
/* Before the process ends: leaves stored cards as they are, for the next one. */
void output_backend_leave_lit(struct output_backend *backend);

/* Whether `scanstage run` has an output. */
void output_backend_set_leasing(struct output_backend *backend, bool is_leasing);
/*
 * Whether it must not poll for a card. One that is free may be a front end's that is between games,
 * so a marquee that has once found it busy waits until that front end is under `scanstage run`.
 */
bool output_backend_stands_back(const struct output_backend *backend);
bool output_backend_has_lessees(const struct output_backend *backend);
void output_backend_revoke_leases(struct output_backend *backend);

void output_slot_init(struct output_slot *slot, struct output_backend *backend);
/* After its output has been destroyed. */
void output_slot_finish(struct output_slot *slot);
/* In place of its last card. Takes NULL. */
void output_slot_hold(struct output_slot *slot, struct kms_card *card);

/*
 * Makes the output that `settings` asks for, or says why there is none.
 * Its card must not be lent, and its previous output must be gone.
 */
enum output_status output_slot_open(struct output_slot *slot,
                                    const struct output_settings *settings, struct output **output,
                                    struct error *error);
/* A card stops being master once all of its slots have LOAN_CARD. output_check takes that back. */
void output_slot_set_loan(struct output_slot *slot, enum output_loan loan);
/* Whether its output has to be destroyed before LOAN_CARD. */
bool output_slot_must_close(const struct output_slot *slot);
/* For a lent slot, as its card answers them. With no card, nobody comes and nobody is master. */
bool output_slot_was_visited(struct output_slot *slot);
bool output_slot_reclaim(struct output_slot *slot);
/* Whether both are on one card, or may come to be. Headless outputs act as if they shared one. */
bool output_slots_share_card(const struct output_slot *slot, const struct output_slot *other);

#endif
