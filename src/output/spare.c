#include "output/spare.h"

#include <stdio.h>
#include <string.h>

#include "output/kms/card.h"
#include "output/kms/connector.h"

bool spare_exists(const char *name)
{
	return kms_connector_find_card(name) >= 0;
}

bool spare_find_before(const struct output_slot *slot, const struct output *output,
                       char name[static 32])
{
	const struct kms_card *card = output->device ? slot->card : NULL;
	for (int i = 0; card && i < card->resources->count_connectors; i++) {
		drmModeConnector *connector =
			drmModeGetConnectorCurrent(card->fd, card->resources->connectors[i]);
		bool is_connected = connector && connector->connection == DRM_MODE_CONNECTED &&
		                    connector->connector_type != DRM_MODE_CONNECTOR_WRITEBACK;
		if (is_connected)
			snprintf(name, 32, "%s", kms_connector_name(connector).text);
		drmModeFreeConnector(connector);
		if (is_connected)
			return strcmp(name, output->name) != 0;
	}
	return false;
}

struct spare *spare_create(struct output_backend *backend, const char *name)
{
	struct spare *spare = xcalloc(1, sizeof(*spare));
	output_slot_init(&spare->slot, backend);
	spare->slot.wants_card = true;
	snprintf(spare->name, sizeof(spare->name), "%s", name);
	return spare;
}

static void drop_output(struct spare *spare)
{
	output_destroy(spare->output);
	spare->output = NULL;
}

void spare_destroy(struct spare *spare)
{
	if (!spare)
		return;
	drop_output(spare);
	output_slot_finish(&spare->slot);
	free(spare);
}

void spare_set_loan(struct spare *spare, enum output_loan loan)
{
	if (loan == LOAN_CARD && output_slot_must_close(&spare->slot))
		drop_output(spare);
	output_slot_set_loan(&spare->slot, loan);
}

int spare_lease(struct spare *spare, dev_t card, struct error *error)
{
	/* Its monitor may be another by now. */
	if (spare->output && !output_is_lit(spare->output) &&
	    output_check(spare->output, error) == OUTPUT_ABSENT)
		drop_output(spare);
	if (!spare->output) {
		struct output_settings settings = { spare->name,
			                            .format = SCANSTAGE_FORMAT_XRGB8888 };
		if (output_slot_open(&spare->slot, &settings, &spare->output, error) !=
		    OUTPUT_READY)
			return -1;
		output_prepare_loan(spare->output);
	}
	return output_lease(spare->output, card, error);
}
