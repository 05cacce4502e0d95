#include "scene/picture_stage.h"

#include "scene/sprite.h"
#include "scene/text.h"

/* With a canvas pixel for each of the output's, or as near as a texture allows. */
static struct stage *create_full_screen(int output_width, int output_height)
{
	int divisor = 1 + (MAX(output_width, output_height) - 1) / MAX_TEXTURE_SIZE;
	struct stage *stage = stage_create("picture", MAX(output_width / divisor, 1),
	                                   MAX(output_height / divisor, 1));
	stage->fit = FIT_STRETCH;
	return stage;
}

static void add_picture(struct stage *stage, struct image *image, struct vec2 scale, bool smooth)
{
	struct sprite *sprite = object_add(&stage->object, &sprite_type.base, "picture");
	sprite->image.content = resource_ref(&image->resource);
	sprite->smooth = smooth;
	sprite->width = fmax(round(image->stored_width * scale.x), 1);
	sprite->height = fmax(round(image->stored_height * scale.y), 1);
	sprite->node.x = floor((stage->width - sprite->width) / 2);
	sprite->node.y = floor((stage->height - sprite->height) / 2);
}

/* Enough on each side to reach the output's edge, since what lies outside a canvas is black. */
static int with_margins(double size, double room)
{
	return (int)fmin(size + 2 * ceil(fmax(room - size, 0) / 2 - 1e-6), MAX_TEXTURE_SIZE);
}

/* The last pass keeps a canvas's pixels crisp and even at any scale. */
static struct stage *create_enlarged(struct vec2 size, enum fit fit, struct vec2 output)
{
	struct vec2 scale = fit_scale(fit, size, output);
	struct stage *stage = stage_create("picture", with_margins(size.x, output.x / scale.x),
	                                   with_margins(size.y, output.y / scale.y));
	bool has_margins = stage->width > size.x || stage->height > size.y;
	bool has_room = MAX(stage->width, stage->height) < MAX_TEXTURE_SIZE;
	stage->fit = has_margins && has_room ? FIT_COVER : fit;
	return stage;
}

struct stage *picture_stage_create(struct image *image, const struct picture_look *look,
                                   int output_width, int output_height)
{
	struct vec2 size = { image->stored_width, image->stored_height };
	bool smooth = look->smooth || image->stored_width != image->width;
	struct stage *stage;
	if (smooth || look->fit == FIT_INTEGER || MAX(size.x, size.y) > MAX_TEXTURE_SIZE) {
		stage = create_full_screen(output_width, output_height);
		struct vec2 room = { stage->width, stage->height };
		add_picture(stage, image, fit_scale(look->fit, size, room), smooth);
	} else {
		stage = create_enlarged(size, look->fit,
		                        (struct vec2){ output_width, output_height });
		add_picture(stage, image, (struct vec2){ 1, 1 }, false);
	}
	stage->background = look->background;
	stage->dither = look->dither;
	return stage;
}

struct stage *caption_stage_create(const char *text, struct color color, struct color background,
                                   int output_width, int output_height)
{
	struct stage *stage = create_full_screen(output_width, output_height);
	stage->background = background;
	double margin = round(MIN(stage->width, stage->height) / 16.0);
	struct text_node *words = text_node_add(&stage->object, "text", text);
	words->node.x = words->node.y = margin;
	words->width = stage->width - 2 * margin;
	words->height = stage->height - 2 * margin;
	words->size = fmin(0.6 * stage->height, 0.18 * stage->width);
	words->color = color;
	words->align = words->valign = ALIGN_CENTER;
	words->shrink = true;
	return stage;
}
