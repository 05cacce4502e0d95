#include "server/method.h"
#include "server/value.h"
#include "shell/picture.h"

/* Much more, and the end of a list would push its start out of the cache. */
#define MAX_PRELOAD_MIB 64

struct preload_params {
	struct file_value image;
	enum fit fit;
};

static const struct property preload_params[] = {
	{ FIELD(struct preload_params, image), FILES_OF(ASSET_IMAGE, MAX_FALLBACKS),
	  .flags = PROPERTY_REQUIRED, .help = "A picture, or a list of which all are decoded" },
	{ FIELD(struct preload_params, fit), CHOICE(fit_names), .initial = { FIT_CONTAIN },
	  .help = "The fit that it will be shown with" },
	{ 0 },
};

/* A guess at what comes next may name files that are not there, and the rest are still wanted. */
static bool run_preload(struct call *call, const void *data, json_t *json)
{
	struct transaction *transaction = call->transaction;
	const struct preload_params *params = data;
	json_t *failed = json_array();
	size_t bytes = 0;
	bool has_any = false;
	/* One at a time, so that a `show` never queues behind the whole list. */
	for (const struct file_value *file = &params->image; file && !transaction->files.loading;
	     file = file->fallback) {
		struct image *image = NULL;
		bool ok = bytes >> 20 < MAX_PRELOAD_MIB
		                  ? picture_load(transaction, file->path, params->fit, &image)
		                  : error_set(call->error, "%s: one preload decodes up to %d MiB",
		                              file->path, MAX_PRELOAD_MIB);
		if (!ok)
			json_array_append_new(failed, text_to_json(call->error->message));
		has_any |= ok;
		bytes += image ? image->resource.bytes : 0;
	}
	if (!transaction->files.loading && json_array_size(failed) > 0)
		call->result = json_pack("{s:O}", "failed", failed);
	json_decref(failed);
	return has_any;
}

const struct method preload_method = {
	.name = "preload",
	.help = "Decode pictures now, so that a later show of them is instant",
	.result = "`failed`, if any picture did",
	.params = { preload_params, output_params },
	.params_size = sizeof(struct preload_params),
	.positional = { "image" },
	.bindable = true,
	.run = run_preload,
};
