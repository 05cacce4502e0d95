#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "output/impl.h"
#include "output/kms/connector.h"
#include "output/kms/kms_output.h"

/* A walk over every connector of every card, which remembers enough to explain a failure. */
struct scan {
	sd_event *loop;
	const struct output_settings *settings;
	char connectors[512];       /* all that were seen, as a list for people */
	struct error card_error;    /* from a card that would not open */
	struct error attempt_error; /* from the first connector that was wanted and failed */
};

static bool is_auto(const struct scan *scan)
{
	return strcmp(scan->settings->name, "auto") == 0;
}

static struct output *try_connector(struct scan *scan, struct kms_card *card,
                                    const drmModeConnector *connector)
{
	char name[32];
	kms_connector_name(connector, name, sizeof name);
	bool has_monitor = kms_connector_has_monitor(connector);
	size_t length = strlen(scan->connectors);
	snprintf(scan->connectors + length, sizeof scan->connectors - length, "%s%s%s",
	         length ? ", " : "", name, has_monitor ? "" : " (no monitor)");
	if (is_auto(scan) ? !has_monitor : strcasecmp(name, scan->settings->name) != 0)
		return NULL;

	struct error error;
	struct output *output = NULL;
	if (has_monitor)
		output = kms_output_create(scan->loop, card, connector, scan->settings, &error);
	else
		error_format(&error, "%s: no monitor is connected", name);
	if (!output && !scan->attempt_error.message[0])
		scan->attempt_error = error;
	return output;
}

static struct output *try_card(struct scan *scan, const char *path)
{
	struct kms_card *card = kms_card_create(path, &scan->card_error);
	if (!card)
		return NULL;
	struct output *output = NULL;
	const drmModeRes *resources = card->resources;
	for (int i = 0; resources && i < resources->count_connectors && !output; i++) {
		drmModeConnector *connector =
			drmModeGetConnector(card->fd, resources->connectors[i]);
		if (connector && connector->connector_type != DRM_MODE_CONNECTOR_WRITEBACK)
			output = try_connector(scan, card, connector);
		drmModeFreeConnector(connector);
	}
	if (!output)
		kms_card_destroy(card);
	return output;
}

static void explain(const struct scan *scan, struct error *error)
{
	if (scan->attempt_error.message[0])
		*error = scan->attempt_error;
	else if (scan->card_error.message[0])
		*error = scan->card_error;
	else if (!scan->connectors[0])
		error_format(error, "no display card in /dev/dri; load its KMS driver, or use "
		                    "--output headless");
	else if (is_auto(scan))
		error_format(error, "no monitor is connected; plug one in: %s", scan->connectors);
	else
		error_format(error, "no connector \"%s\"; choose from auto, headless, %s",
		             scan->settings->name, scan->connectors);
}

struct output *kms_output_find(sd_event *loop, const struct output_settings *settings,
                               struct error *error)
{
	struct scan scan = { .loop = loop, .settings = settings };
	struct output *output = NULL;
	glob_t cards = { 0 };
	glob("/dev/dri/card[0-9]*", 0, NULL, &cards);
	for (size_t i = 0; i < cards.gl_pathc && !output; i++)
		output = try_card(&scan, cards.gl_pathv[i]);
	globfree(&cards);
	if (!output)
		explain(&scan, error);
	return output;
}
