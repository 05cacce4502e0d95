#include "shell/picture.h"

#include "builder/gpu.h"
#include "draw/pixel_art.h"
#include "server/value.h"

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

bool picture_load(struct transaction *transaction, const char *path, enum fit fit,
                  struct image **image)
{
	struct box area = screen_area(transaction->screen);
	struct asset_query query = {
		.kind = ASSET_IMAGE,
		.path = path,
		.fit_width = MIN(area.width, MAX_TEXTURE_SIZE),
		.fit_height = MIN(area.height, MAX_TEXTURE_SIZE),
		.fit_covers = fit == FIT_COVER || fit == FIT_STRETCH,
	};
	struct resource *content;
	bool ok = transaction_load(transaction, &query, &content);
	*image = image_from_resource(content);
	return ok;
}

/* Stops at the first that has not failed, so that none is decoded for nothing. */
static bool get_first_image(struct transaction *transaction, const struct picture_options *options,
                            struct image **image, size_t *index)
{
	struct error faults;
	*index = 0;
	for (const struct file_value *file = &options->image; file && file->path;
	     file = file->fallback) {
		if (picture_load(transaction, file->path, options->look.fit, image) &&
		    check_image(transaction, file->path, *image))
			return true;
		*image = NULL;
		if ((*index)++ > 0)
			error_format(&transaction->error, "%s; %s", faults.message,
			             transaction->error.message);
		faults = transaction->error;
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
	return picture_stage_create(image, &look, area);
}

bool picture_get_stage(struct transaction *transaction, json_t *json, struct stage **stage,
                       const char **shown)
{
	struct box area = screen_area(transaction->screen);
	struct picture_options options;
	struct image *image = NULL;
	size_t index;
	bool ok = read_options(json, &options, &transaction->error);
	bool has_image = ok && get_first_image(transaction, &options, &image, &index);
	ok = ok && (has_image || options.text);

	*stage = NULL;
	if (image)
		*stage = stage_for_image(image, options.look, json, area);
	else if (ok && !has_image)
		*stage = caption_stage_create(options.text, options.color, options.look.background,
		                              area);
	const json_t *paths = has_image ? json_object_get(json, "image") : NULL;
	if (shown)
		*shown = json_string_value(json_is_array(paths) ? json_array_get(paths, index)
		                                                : paths);
	properties_finish(picture_properties, &options);
	return ok;
}
