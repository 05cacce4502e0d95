#include "output/backend.h"

#include <string.h>

#include "base/log.h"
#include "base/timer.h"
#include "output/kms/card.h"
#include "output/kms/connector.h"
#include "output/kms/lease.h"
#include "output/kms/scan.h"

/* For `scanstage run` to ask again after a restart, which it does four times a second. */
#define GRACE (10 * NS_PER_SECOND)

void output_backend_init(struct output_backend *backend, sd_event *loop)
{
	*backend = (struct output_backend){ .loop = loop };
	list_init(&backend->cards);
	list_init(&backend->slots);
}

static void drop_inherited(struct output_backend *backend)
{
	array_for_each(card, &backend->inherited)
		kms_card_unref(*card);
	backend->inherited.count = 0;
	backend->grace = sd_event_source_disable_unref(backend->grace);
}

void output_backend_finish(struct output_backend *backend)
{
	drop_inherited(backend);
	array_finish(&backend->inherited);
	hotplug_finish(&backend->from_kernel);
	hotplug_finish(&backend->from_udev);
	array_for_each(name, &backend->reserved)
		free(*name);
	array_finish(&backend->reserved);
}

void output_backend_reserve(struct output_backend *backend, const char *name)
{
	*array_push(&backend->reserved) = xstrdup(name);
}

static void tell_slots(struct output_backend *backend)
{
	list_for_each(struct output_slot, slot, &backend->slots, link)
		if (slot->wants_card && slot->changed)
			slot->changed(slot);
}

/* The time counts from the loop's first turn, since requests wait until then. */
static int end_grace(sd_event_source *timer, uint64_t due, void *data)
{
	struct output_backend *backend = data;
	if (due == 0 || backend->is_leasing) {
		start_timer(timer, GRACE);
		return 0;
	}
	output_backend_revoke_leases(backend);
	drop_inherited(backend);
	return 0;
}

void output_backend_adopt(struct output_backend *backend, int fd)
{
	struct kms_card *card = kms_card_adopt(&backend->cards, fd);
	if (!card)
		return;
	*array_push(&backend->inherited) = card;
	if (!backend->grace)
		backend->grace = add_timer(backend->loop, end_grace, backend);
	start_timer(backend->grace, 0);
}

void output_backend_leave_lit(struct output_backend *backend)
{
	list_for_each(struct kms_card, card, &backend->cards, link)
		card->stays_lit = card->is_stored;
}

void output_backend_set_leasing(struct output_backend *backend, bool is_leasing)
{
	backend->is_leasing = is_leasing;
	if (is_leasing && backend->is_marquee)
		tell_slots(backend);
}

bool output_backend_stands_back(const struct output_backend *backend)
{
	return backend->is_marquee && !backend->is_leasing;
}

bool output_backend_has_lessees(const struct output_backend *backend)
{
	list_for_each(struct kms_card, card, &backend->cards, link)
		if (kms_card_has_lessees(card))
			return true;
	return false;
}

void output_backend_revoke_leases(struct output_backend *backend)
{
	list_for_each(struct kms_card, card, &backend->cards, link)
		kms_card_revoke_leases(card);
}

static void on_kernel_event(void *data, struct udev_device *device)
{
	struct output_backend *backend = data;
	/* The end of a lease is a "change" too, and must not cost other outputs a mode set. */
	if (device && udev_device_get_property_value(device, "LEASE"))
		return;
	const char *path = device ? udev_device_get_devnode(device) : NULL;
	struct kms_card *card = path ? kms_card_find(&backend->cards, path) : NULL;
	if (card && hotplug_is(device, "remove"))
		card->is_gone = true;
	if (card && hotplug_is(device, "change")) {
		const char *id = udev_device_get_property_value(device, "CONNECTOR");
		list_for_each(struct kms_route, route, &card->routes, link)
			route->was_replugged |= !id || strtoul(id, NULL, 10) == route->connector;
	}
	tell_slots(backend);
}

/*
 * The kernel's own events come with or without a udev daemon, but before that has given a new card
 * or render node its group. So additions are heard of again from udev.
 */
static void on_udev_event(void *data, struct udev_device *device)
{
	if (!device || hotplug_is(device, "add"))
		tell_slots(data);
}

/* A failure is only logged: a lit screen is worth more than hotplug. */
static void watch_cards(struct output_backend *backend)
{
	int result = hotplug_init(&backend->from_kernel, backend->loop, "kernel", "drm",
	                          on_kernel_event, backend);
	if (result >= 0)
		result = hotplug_init(&backend->from_udev, backend->loop, "udev", "drm",
		                      on_udev_event, backend);
	if (result < 0)
		log_error("cannot watch for monitors: %s; allow the service AF_NETLINK",
		          strerror(-result));
}

void output_slot_init(struct output_slot *slot, struct output_backend *backend)
{
	*slot = (struct output_slot){ .backend = backend };
	list_append(&backend->slots, &slot->link);
}

void output_slot_hold(struct output_slot *slot, struct kms_card *card)
{
	struct kms_card *old = slot->card;
	slot->card = kms_card_ref(card);
	kms_card_unref(old);
}

void output_slot_finish(struct output_slot *slot)
{
	list_remove(&slot->link);
	output_slot_hold(slot, NULL);
}

static enum output_status open_connector(struct output_slot *slot,
                                         const struct output_settings *settings,
                                         struct output **output, struct error *error)
{
	struct output_backend *backend = slot->backend;
	if (strcmp(settings->name, "auto") != 0 && !kms_connector_name_is_valid(settings->name)) {
		error_format(
			error,
			"no connector can be called \"%s\"; give auto, headless or a name such "
			"as HDMI-A-1, from /sys/class/drm",
			settings->name);
		return OUTPUT_MISTAKEN;
	}
	/* Before the scan, so that nothing can come unseen between the two. */
	if (!backend->from_kernel.handler)
		watch_cards(backend);
	if (slot->card && !kms_card_refresh(slot->card))
		output_slot_hold(slot, NULL);

	return kms_scan(slot, settings, output, error);
}

enum output_status output_slot_open(struct output_slot *slot,
                                    const struct output_settings *settings, struct output **output,
                                    struct error *error)
{
	slot->wants_card = strcmp(settings->name, "headless") != 0;
	if (slot->wants_card)
		return open_connector(slot, settings, output, error);
	*output = output_create_headless(slot->backend->loop, settings);
	return OUTPUT_READY;
}

void output_slot_set_loan(struct output_slot *slot, enum output_loan loan)
{
	slot->loan = loan;
	if (!slot->card)
		return;
	bool all_are_lent = true;
	list_for_each(struct output_slot, other, &slot->backend->slots, link)
		all_are_lent &= other->card != slot->card || other->loan == LOAN_CARD;
	if (all_are_lent != slot->card->is_lent)
		kms_card_set_lent(slot->card, all_are_lent);
}

bool output_slot_must_close(const struct output_slot *slot)
{
	return slot->card && slot->card->is_inherited;
}

bool output_slot_was_visited(struct output_slot *slot)
{
	return slot->card && kms_card_was_visited(slot->card);
}

bool output_slot_reclaim(struct output_slot *slot)
{
	return !slot->card || kms_card_reclaim(slot->card);
}

bool output_slots_share_card(const struct output_slot *slot, const struct output_slot *other)
{
	return slot->wants_card == other->wants_card &&
	       (!slot->card || !other->card || slot->card == other->card);
}
