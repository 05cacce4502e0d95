#include "shell/picture.h"

#include <string.h>

#include "builder/gpu.h"
#include "draw/pixel_art.h"
#include "shell/crop.h"

static const char *const motion_names[] = {
	[MOTION_NONE] = "none", [MOTION_PAN_ZOOM] = "pan_zoom", NULL
};

const struct property picture_properties[] = {
	{ FIELD(struct picture_options, image), FILES_OF(ASSET_IMAGE, MAX_FALLBACKS),
	  .help = "A picture or a video to show, or a list: the first that can be read" },
	{ FIELD(struct picture_options, text), .type = PROPERTY_STRING,
	  .help = "Words to show if no picture can be read, or none is named" },
	{ FIELD(struct picture_options, color), COLOR(255, 255, 255, 255),
	  .help = "The colour of the words" },
	{ FIELD_NAMED("fit", struct picture_options, look.fit), CHOICE(fit_names),
	  .initial = { FIT_CONTAIN }, .help = "How the picture is scaled to the output" },
	{ FIELD(struct picture_options, background), .type = PROPERTY_STRING,
	  .flags = PROPERTY_FROM_CONTEXT,
	  .help = "The colour behind and around the picture or the words, or \"blur\" for a "
	          "blurred copy of the picture; by default black" },
	{ FIELD_NAMED("motion", struct picture_options, look.motion), CHOICE(motion_names),
	  .help = "pan_zoom drifts slowly over a still picture" },
	{ FIELD_NAMED("smooth", struct picture_options, look.smooth), .type = PROPERTY_BOOLEAN,
	  .flags = PROPERTY_FROM_CONTEXT,
	  .help = "Blend between pixels when enlarging; by default unless it is pixel art" },
	{ FIELD_NAMED("dither", struct picture_options, look.dither), .type = PROPERTY_BOOLEAN,
	  .flags = PROPERTY_FROM_CONTEXT,
	  .help = "Mix the colours that the output lacks; by default unless it is pixel art" },
	{ FIELD_NAMED("loop", struct picture_options, look.loop), .type = PROPERTY_BOOLEAN,
	  .initial = { true }, .help = "Start a video again at its end" },
	{ FIELD_NAMED("volume", struct picture_options, look.volume), NUMBER(0, 1),
	  .initial = { 1 }, .help = "How loud a video's sound is" },
	{ FIELD_NAMED("muted", struct picture_options, look.muted), .type = PROPERTY_BOOLEAN,
	  .help = "Play a video without sound" },
	{ 0 },
};

bool picture_check_options(struct picture_options *options, struct error *error)
{
	const char *text = options->background;
	struct picture_look *look = &options->look;
	look->background = COLOR_BLACK;
	look->is_blurred = text && strcmp(text, "blur") == 0;
	return !text || look->is_blurred || color_parse(&look->background, text) ||
	       error_set(error,
	                 "\"background\" must be a colour like #rgb, #rrggbb or #rrggbbaa, or "
	                 "blur, not \"%s\"",
	                 text);
}

static bool load_zoomed(struct transaction *transaction, const char *path, enum fit fit,
                        double zoom, struct image **image)
{
	struct box area = screen_area(transaction->screen);
	struct asset_query query = {
		.kind = ASSET_SLIDE,
		.path = path,
		.fit_width = (int)ceil(MIN(area.width, MAX_TEXTURE_SIZE) * zoom),
		.fit_height = (int)ceil(MIN(area.height, MAX_TEXTURE_SIZE) * zoom),
		.fit_covers = fit == FIT_COVER || fit == FIT_STRETCH,
	};
	struct resource *content;
	bool ok = transaction_load(transaction, &query, &content);
	*image = image_from_resource(content);
	return ok;
}

bool picture_load(struct transaction *transaction, const char *path, enum fit fit,
                  struct image **image)
{
	return load_zoomed(transaction, path, fit, 1, image);
}

static struct stage *stage_for_image(struct image *image, struct picture_look look,
                                     const json_t *json, struct box area)
{
	bool is_photograph = image->video || !image_is_pixel_art(image);
	if (!json_object_get(json, "smooth"))
		look.smooth = is_photograph;
	if (!json_object_get(json, "dither"))
		look.dither = is_photograph || look.is_blurred;
	return picture_stage_create(image, &look, area);
}

/* Stops at the first that has not failed, so that none is decoded for nothing. */
bool picture_get_stage(struct transaction *transaction, struct picture_options *options,
                       const json_t *json, struct stage **stage)
{
	struct box area = screen_area(transaction->screen);
	double zoom = options->look.motion == MOTION_PAN_ZOOM ? DRIFT_ZOOM : 1;
	struct error faults;
	const struct file_value *first = options->image.path ? &options->image : NULL;
	for (const struct file_value *file = first; file; file = file->fallback) {
		struct image *image;
		if (load_zoomed(transaction, file->path, options->look.fit, zoom, &image) &&
		    check_image(transaction, file->path, image)) {
			options->shown = file->path;
			*stage = image ? stage_for_image(image, options->look, json, area) : NULL;
			return true;
		}
		if (file != first)
			error_format(&transaction->error, "%s; %s", faults.message,
			             transaction->error.message);
		faults = transaction->error;
	}
	options->shown = NULL;
	*stage = options->text ? caption_stage_create(options->text, options->color,
	                                              options->look.background, area)
	                       : NULL;
	return *stage;
}
