#include "command/picture.h"

#include "command/allowance.h"
#include "command/value.h"
#include "draw/pixel_art.h"

#define MAX_FALLBACKS 64
/* Much more, and the end of a list would push its start out of the cache. */
#define MAX_PRELOAD_MIB 64

const struct property picture_properties[] = {
	{ FIELD(struct picture_options, image), FILES_OF(ASSET_IMAGE, MAX_FALLBACKS),
	  .help = "A picture to show in place of a stage, or a list: the first that can be read" },
	{ FIELD(struct picture_options, text), .type = PROPERTY_STRING,
	  .help = "Words to show if no picture can be read, or none is named" },
	{ FIELD(struct picture_options, color), COLOR(255, 255, 255, 255),
	  .help = "The colour of the words" },
	{ FIELD_NAMED("fit", struct picture_options, look.fit), CHOICE(fit_names),
	  .initial = { FIT_CONTAIN }, .help = "How the picture is scaled to the output" },
	{ FIELD_NAMED("background", struct picture_options, look.background), COLOR(0, 0, 0, 255),
	  .help = "The colour behind and around the picture or the words" },
	{ FIELD_NAMED("smooth", struct picture_options, look.smooth), .type = PROPERTY_BOOLEAN,
	  .flags = PROPERTY_FROM_CONTEXT,
	  .help = "Blend between pixels when enlarging; by default unless it is pixel art" },
	{ FIELD_NAMED("dither", struct picture_options, look.dither), .type = PROPERTY_BOOLEAN,
	  .flags = PROPERTY_FROM_CONTEXT,
	  .help = "Mix the colours that the output lacks; by default unless it is pixel art" },
	{ 0 },
};

bool picture_is_named(const json_t *json)
{
	return json_object_get(json, "image") || json_object_get(json, "text");
}

/* Call properties_finish whether or not this succeeds. */
static bool read_options(json_t *json, struct picture_options *options, struct error *error)
{
	properties_init(picture_properties, options);
	return fields_from_json(picture_properties, options, json, error) &&
	       (options->text || options->image.path ||
	        error_set(error, "there is nothing to show: give an \"image\" or a \"text\""));
}

static bool check_has_no_keys(const json_t *json, struct error *error)
{
	property_for_each(property, picture_properties)
		if (json_object_get(json, property->name))
			return error_set(error, "\"%s\" goes with a picture, not with a stage",
			                 property->name);
	return true;
}

bool picture_check(json_t *json, int stages, struct error *error)
{
	if (stages + picture_is_named(json) != 1)
		return error_set(error,
		                 "give one of \"stage\", \"file\", or \"image\" and \"text\"");
	if (stages)
		return check_has_no_keys(json, error);
	struct picture_options options;
	bool sound = read_options(json, &options, error);
	properties_finish(picture_properties, &options);
	return sound;
}

static bool get_image(struct request *request, const char *path, enum fit fit, struct image **image)
{
	struct box area = screen_area(request_display(request)->screen);
	struct asset_query query = {
		.kind = ASSET_IMAGE,
		.path = path,
		.fit_width = MIN(area.width, MAX_TEXTURE_SIZE),
		.fit_height = MIN(area.height, MAX_TEXTURE_SIZE),
		.fit_covers = fit == FIT_COVER || fit == FIT_STRETCH,
	};
	struct resource *content;
	bool ok = request_files_get(&request->files, &query, &content, &request->error);
	*image = image_from_resource(content);
	return ok;
}

/* Stops at the first that has not failed, so that none is decoded for nothing. */
static bool get_first_image(struct request *request, const struct picture_options *options,
                            struct image **image, size_t *index)
{
	struct error faults;
	*index = 0;
	for (const struct file_value *file = &options->image; file && file->path;
	     file = file->fallback) {
		if (get_image(request, file->path, options->look.fit, image) &&
		    request_may_draw(request, file->path, *image))
			return true;
		*image = NULL;
		if ((*index)++ > 0)
			error_format(&request->error, "%s; %s", faults.message,
			             request->error.message);
		faults = request->error;
	}
	return false;
}

static struct stage *stage_for_image(struct image *image, struct picture_look look,
                                     const json_t *json, struct box area)
{
	bool is_photograph = !image_is_pixel_art(image);
	if (!json_object_get(json, "smooth"))
		look.smooth = is_photograph;
	if (!json_object_get(json, "dither"))
		look.dither = is_photograph;
	return picture_stage_create(image, &look, area.width, area.height);
}

bool picture_get_stage(struct request *request, json_t *json, struct stage **stage,
                       const char **shown)
{
	struct box area = screen_area(request_display(request)->screen);
	struct picture_options options;
	struct image *image = NULL;
	size_t index;
	bool ok = read_options(json, &options, &request->error);
	bool has_image = ok && get_first_image(request, &options, &image, &index);
	ok = ok && (has_image || options.text);

	*stage = NULL;
	if (image)
		*stage = stage_for_image(image, options.look, json, area);
	else if (ok && !has_image)
		*stage = caption_stage_create(options.text, options.color, options.look.background,
		                              area.width, area.height);
	const json_t *paths = has_image ? json_object_get(json, "image") : NULL;
	if (shown)
		*shown = json_string_value(json_is_array(paths) ? json_array_get(paths, index)
		                                                : paths);
	properties_finish(picture_properties, &options);
	return ok;
}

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
static bool run_preload(struct request *request, const void *data, json_t *json)
{
	const struct preload_params *params = data;
	json_t *failed = json_array();
	size_t bytes = 0;
	bool has_any = false;
	/* One at a time, so that a `show` never queues behind the whole list. */
	for (const struct file_value *file = &params->image; file && !request->files.loading;
	     file = file->fallback) {
		struct image *image = NULL;
		bool ok =
			bytes >> 20 < MAX_PRELOAD_MIB
				? get_image(request, file->path, params->fit, &image)
				: error_set(&request->error, "%s: one preload decodes up to %d MiB",
		                            file->path, MAX_PRELOAD_MIB);
		if (!ok)
			json_array_append_new(failed, text_to_json(request->error.message));
		has_any |= ok;
		bytes += image ? image->resource.bytes : 0;
	}
	if (!request->files.loading && json_array_size(failed) > 0)
		request->result = json_pack("{s:O}", "failed", failed);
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
	.run = run_preload,
};
