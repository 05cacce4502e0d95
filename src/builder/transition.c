#include "builder/transition.h"

#include "server/value.h"

bool transition_from_json(json_t *json, struct transition_options *options, struct error *error)
{
	json = json_is_string(json) ? json_pack("{s:O}", "type", json) : json_incref(json);
	bool ok = check_keys((const struct property *[]){ transition_properties, NULL }, json,
	                     error) &&
	          fields_from_json(transition_properties, options, json, error) &&
	          transition_check(options, error);
	json_decref(json);
	return ok || error_prefix(error, "transition");
}

bool transition_check_json(json_t *json, struct error *error)
{
	struct transition_options options;
	properties_init(transition_properties, &options);
	bool ok = transition_from_json(json, &options, error);
	properties_finish(transition_properties, &options);
	return ok;
}

bool transition_fetch_mask(struct transaction *transaction, struct transition_options *options)
{
	if (!options->mask.path)
		return true;
	/* It will be stretched, so either of its sides may need the screen's longer one. */
	struct box area = screen_area(transaction->screen);
	int longest = MIN(MAX(area.width, area.height), MAX_TEXTURE_SIZE);
	struct asset_query query = {
		.kind = ASSET_IMAGE,
		.path = options->mask.path,
		.fit_width = longest,
		.fit_height = longest,
	};
	resource_unref(options->mask.content);
	if (!transaction_load(transaction, &query, &options->mask.content))
		return error_prefix(&transaction->error, "mask");
	resource_ref(options->mask.content);
	return true;
}
