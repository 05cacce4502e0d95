#include "shell/picture_stage.h"

#include "scene/nodes/sprite.h"
#include "scene/nodes/text.h"

struct picture_stage {
	struct stage stage;
	struct sprite *sprite;
	struct text_node *caption; /* in place of a sprite */
	enum fit fit;
	struct box area;  /* the screen's */
	bool is_enlarged; /* by the last pass, unless it is covered */
	bool is_covered;
};

static const struct object_type picture_stage_type = { STAGE_TYPE(struct picture_stage) };

/* With a canvas pixel for each of the output's, or as near as a texture allows. */
static void fill_screen(struct stage *stage, struct box area)
{
	int divisor = 1 + (MAX(area.width, area.height) - 1) / MAX_TEXTURE_SIZE;
	stage->width = MAX(area.width / divisor, 1);
	stage->height = MAX(area.height / divisor, 1);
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

static void lay_out_picture(struct picture_stage *picture)
{
	struct stage *stage = &picture->stage;
	struct sprite *sprite = picture->sprite;
	const struct image *image = image_from_resource(sprite->image.content);
	struct vec2 size = { image->stored_width, image->stored_height }, scale = { 1, 1 };
	if (picture->is_enlarged && !picture->is_covered) {
		wrap_picture(stage, size, picture->fit,
		             (struct vec2){ picture->area.width, picture->area.height });
	} else {
		fill_screen(stage, picture->area);
		scale = fit_scale(picture->fit, size, (struct vec2){ stage->width, stage->height });
	}
	sprite->width = fmax(round(size.x * scale.x), 1);
	sprite->height = fmax(round(size.y * scale.y), 1);
	sprite->node.x = floor((stage->width - sprite->width) / 2);
	sprite->node.y = floor((stage->height - sprite->height) / 2);
}

static void lay_out_caption(struct picture_stage *picture)
{
	struct stage *stage = &picture->stage;
	struct text_node *words = picture->caption;
	fill_screen(stage, picture->area);
	double margin = round(MIN(stage->width, stage->height) / 16.0);
	words->node.x = words->node.y = margin;
	words->width = stage->width - 2 * margin;
	words->height = stage->height - 2 * margin;
	words->size = fmin(0.6 * stage->height, 0.18 * stage->width);
}

void picture_stage_lay_out(struct stage *stage, struct box area, bool is_covered)
{
	struct picture_stage *picture = (struct picture_stage *)stage;
	if (stage->object.type != &picture_stage_type)
		return;
	is_covered &= picture->is_enlarged;
	if (box_equal(area, picture->area) && is_covered == picture->is_covered)
		return;
	picture->area = area;
	picture->is_covered = is_covered;
	stage->revision++;
	(picture->sprite ? lay_out_picture : lay_out_caption)(picture);
}

struct stage *picture_stage_create(struct image *image, const struct picture_look *look,
                                   struct box area)
{
	struct picture_stage *picture = stage_create(&picture_stage_type, "picture", 1, 1);
	struct stage *stage = &picture->stage;
	stage->background = look->background;
	stage->dither = look->dither;
	struct sprite *sprite = object_add(&stage->object, &sprite_type.base, "picture");
	sprite->image.content = resource_ref(&image->resource);
	sprite->smooth = look->smooth || image->stored_width != image->width;
	picture->sprite = sprite;
	picture->fit = look->fit;
	picture->is_enlarged = !sprite->smooth && look->fit != FIT_INTEGER &&
	                       MAX(image->stored_width, image->stored_height) <= MAX_TEXTURE_SIZE;
	picture_stage_lay_out(stage, area, false);
	return stage;
}

struct stage *caption_stage_create(const char *text, struct color color, struct color background,
                                   struct box area)
{
	struct picture_stage *picture = stage_create(&picture_stage_type, "picture", 1, 1);
	struct stage *stage = &picture->stage;
	stage->background = background;
	struct text_node *words = picture->caption = text_node_add(&stage->object, "text", text);
	words->color = color;
	words->align = words->valign = ALIGN_CENTER;
	words->shrink = true;
	picture_stage_lay_out(stage, area, false);
	return stage;
}
