#include "output/kms/scan.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "output/kms/connector.h"
#include "output/kms/kms_output.h"
#include "output/kms/lease.h"

/* A walk over every connector of every card, which remembers enough to explain a failure. */
struct scan {
	struct output_slot *slot;
	struct output_backend *backend;
	const struct output_settings *settings;
	struct output *output;
	bool is_over;            /* it has that, or a leased connector to wait for */
	int monitors;            /* that were seen */
	char connectors[512];    /* all that were seen, as a list for people */
	struct error card_error; /* from a card that would not open */
	/* From the first connector that was wanted and failed. */
	enum output_status attempt_status;
	struct error attempt_error;
};

static bool is_auto(const struct scan *scan)
{
	return strcmp(scan->settings->name, "auto") == 0;
}

static bool is_free(const struct scan *scan, const struct kms_card *card,
                    const drmModeConnector *connector)
{
	array_for_each(reserved, &scan->backend->reserved)
		if (is_auto(scan) && strcasecmp(*reserved, kms_connector_name(connector).text) == 0)
			return false;
	list_for_each(struct output_slot, slot, &scan->backend->slots, link)
		if (slot->card == card && slot->leased_connector == connector->connector_id)
			return false;
	return !kms_card_is_taken(card, connector->connector_id);
}

static bool is_wanted(const struct scan *scan, const struct kms_card *card,
                      const drmModeConnector *connector)
{
	return is_free(scan, card, connector) &&
	       (is_auto(scan) ||
	        strcasecmp(kms_connector_name(connector).text, scan->settings->name) == 0);
}

/* Probing takes long enough to cost a lit screen a frame, so beside one it is kept to the least. */
static drmModeConnector *get_connector(const struct scan *scan, const struct kms_card *card,
                                       uint32_t id)
{
	drmModeConnector *connector = drmModeGetConnectorCurrent(card->fd, id);
	if (!connector || (!list_is_empty(&card->routes) && !is_wanted(scan, card, connector)))
		return connector;
	drmModeFreeConnector(connector);
	return drmModeGetConnector(card->fd, id);
}

static void try_connector(struct scan *scan, struct kms_card *card,
                          const drmModeConnector *connector)
{
	bool has_monitor = kms_connector_has_monitor(connector);
	bool is_left = has_monitor && ++scan->monitors == 1 && is_auto(scan) &&
	               scan->settings->leaves_first;
	const char *remark = is_left       ? " (left to the front end)"
	                     : has_monitor ? ""
	                                   : " (no monitor)";
	size_t length = strlen(scan->connectors);
	snprintf(scan->connectors + length, sizeof scan->connectors - length, "%s%s%s",
	         length ? ", " : "", kms_connector_name(connector).text,
	         is_free(scan, card, connector) ? remark : " (another screen's)");
	if (is_left || !is_wanted(scan, card, connector))
		return;

	/* Only a master's question makes the kernel probe, so nobody else can trust the answer. */
	struct error error;
	enum output_status status =
		kms_card_become_master(card, &error) ? OUTPUT_READY : OUTPUT_BUSY;
	if (status == OUTPUT_READY && scan->backend->on_master && !kms_card_has_lessees(card))
		scan->backend->on_master(scan->backend->data);
	if (status == OUTPUT_READY && (has_monitor || !is_auto(scan))) {
		status = kms_output_create(scan->backend->loop, card, connector, scan->settings,
		                           &scan->output, &error);
		scan->is_over = status == OUTPUT_READY || status == OUTPUT_BUSY;
	}
	if (scan->is_over) {
		output_slot_hold(scan->slot, card);
		scan->slot->leased_connector = scan->output ? 0 : connector->connector_id;
	}
	if (status != OUTPUT_READY && scan->attempt_status == OUTPUT_READY) {
		scan->attempt_status = status;
		scan->attempt_error = error;
	}
}

static void try_card(struct scan *scan, const char *path)
{
	struct kms_card *card = kms_card_open(&scan->backend->cards, path, &scan->card_error);
	if (!card)
		return;
	const drmModeRes *resources = card->resources;
	for (int i = 0; resources && i < resources->count_connectors && !scan->is_over; i++) {
		drmModeConnector *connector = get_connector(scan, card, resources->connectors[i]);
		if (connector && connector->connector_type != DRM_MODE_CONNECTOR_WRITEBACK)
			try_connector(scan, card, connector);
		drmModeFreeConnector(connector);
	}
	kms_card_unref(card);
}

static enum output_status explain(const struct scan *scan, struct error *error)
{
	if (scan->attempt_status != OUTPUT_READY) {
		*error = scan->attempt_error;
		return scan->attempt_status;
	}
	if (scan->card_error.message[0])
		*error = scan->card_error;
	else if (!scan->connectors[0])
		error_format(error, "no display card in /dev/dri; load its KMS driver, or use "
		                    "--output headless");
	else if (is_auto(scan))
		error_format(error, "no %smonitor is connected; plug one in: %s",
		             scan->monitors && scan->settings->leaves_first ? "second " : "",
		             scan->connectors);
	else
		error_format(error, "no connector \"%s\"; choose from auto, headless, %s",
		             scan->settings->name, scan->connectors);
	return OUTPUT_ABSENT;
}

enum output_status kms_scan(struct output_slot *slot, const struct output_settings *settings,
                            struct output **output, struct error *error)
{
	struct scan scan = { .slot = slot, .backend = slot->backend, .settings = settings };
	slot->leased_connector = 0;
	/* To open another card could take it from a program that opens it at the same moment. */
	char pattern[32] = "/dev/dri/card[0-9]*";
	int number = kms_connector_find_card(settings->name);
	if (number >= 0)
		snprintf(pattern, sizeof pattern, "/dev/dri/card%d", number);
	glob_t cards = { 0 };
	glob(pattern, 0, NULL, &cards);
	for (size_t i = 0; i < cards.gl_pathc && !scan.is_over; i++)
		try_card(&scan, cards.gl_pathv[i]);
	globfree(&cards);
	*output = scan.output;
	return scan.output ? OUTPUT_READY : explain(&scan, error);
}
