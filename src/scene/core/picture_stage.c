#include "scene/core/picture_stage.h"

#include "scene/nodes/sprite.h"
#include "scene/nodes/text.h"

/* With a canvas pixel for each of the output's, or as near as a texture allows. */
static void fill_screen(struct stage *stage, int output_width, int output_height)
{
	int divisor = 1 + (MAX(output_width, output_height) - 1) / MAX_TEXTURE_SIZE;
	stage->width = MAX(output_width / divisor, 1);
	stage->height = MAX(output_height / divisor, 1);
	stage->fit = FIT_STRETCH;
}

/* Enough on each side to reach the output's edge, since what lies outside a canvas is black. */
static int with_margins(double size, double room)
{
	return (int)fmin(size + 2 * ceil(fmax(room - size, 0) / 2 - 1e-6), MAX_TEXTURE_SIZE);
}

/* The last pass keeps a canvas's pixels crisp and even at any scale. */
static void wrap_picture(struct stage *stage, struct vec2 size, enum fit fit, struct vec2 output)
{
	struct vec2 scale = fit_scale(fit, size, output);
	stage->width = with_margins(size.x, output.x / scale.x);
	stage->height = with_margins(size.y, output.y / scale.y);
	bool has_margins = stage->width > size.x || stage->height > size.y;
	bool has_room = MAX(stage->width, stage->height) < MAX_TEXTURE_SIZE;
	stage->fit = has_margins && has_room ? FIT_COVER : fit;
}

static void lay_out(struct stage *stage)
{
	const struct picture_layout *layout = &stage->picture;
	struct sprite *sprite = layout->sprite;
	const struct image *image = image_from_resource(sprite->image.content);
	struct vec2 size = { image->stored_width, image->stored_height }, scale = { 1, 1 };
	if (layout->is_enlarged && !layout->is_covered) {
		wrap_picture(stage, size, layout->fit,
		             (struct vec2){ layout->output_width, layout->output_height });
	} else {
		fill_screen(stage, layout->output_width, layout->output_height);
		scale = fit_scale(layout->fit, size, (struct vec2){ stage->width, stage->height });
	}
	sprite->width = fmax(round(size.x * scale.x), 1);
	sprite->height = fmax(round(size.y * scale.y), 1);
	sprite->node.x = floor((stage->width - sprite->width) / 2);
	sprite->node.y = floor((stage->height - sprite->height) / 2);
}

struct stage *picture_stage_create(struct image *image, const struct picture_look *look,
                                   int output_width, int output_height)
{
	struct stage *stage = stage_create("picture", 1, 1);
	stage->background = look->background;
	stage->dither = look->dither;
	struct sprite *sprite = object_add(&stage->object, &sprite_type.base, "picture");
	sprite->image.content = resource_ref(&image->resource);
	sprite->smooth = look->smooth || image->stored_width != image->width;
	stage->picture = (struct picture_layout){
		.sprite = sprite,
		.fit = look->fit,
		.output_width = output_width,
		.output_height = output_height,
		.is_enlarged = !sprite->smooth && look->fit != FIT_INTEGER &&
		               MAX(image->stored_width, image->stored_height) <= MAX_TEXTURE_SIZE,
	};
	lay_out(stage);
	return stage;
}

void picture_stage_set_covered(struct stage *stage, bool covered)
{
	if (!stage->picture.is_enlarged || stage->picture.is_covered == covered)
		return;
	stage->picture.is_covered = covered;
	stage->changed = true;
	lay_out(stage);
}

static void lay_out_caption(struct stage *stage)
{
	struct text_node *words = stage->picture.caption;
	fill_screen(stage, stage->picture.output_width, stage->picture.output_height);
	double margin = round(MIN(stage->width, stage->height) / 16.0);
	words->node.x = words->node.y = margin;
	words->width = stage->width - 2 * margin;
	words->height = stage->height - 2 * margin;
	words->size = fmin(0.6 * stage->height, 0.18 * stage->width);
}

struct stage *caption_stage_create(const char *text, struct color color, struct color background,
                                   int output_width, int output_height)
{
	struct stage *stage = stage_create("picture", 1, 1);
	stage->background = background;
	struct text_node *words = text_node_add(&stage->object, "text", text);
	words->color = color;
	words->align = words->valign = ALIGN_CENTER;
	words->shrink = true;
	stage->picture.caption = words;
	picture_stage_follow_output(stage, output_width, output_height);
	return stage;
}

void picture_stage_follow_output(struct stage *stage, int output_width, int output_height)
{
	struct picture_layout *layout = &stage->picture;
	if ((!layout->sprite && !layout->caption) ||
	    (layout->output_width == output_width && layout->output_height == output_height))
		return;
	layout->output_width = output_width;
	layout->output_height = output_height;
	stage->changed = true;
	if (layout->sprite)
		lay_out(stage);
	else
		lay_out_caption(stage);
}
