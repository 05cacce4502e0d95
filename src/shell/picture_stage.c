#include "shell/picture_stage.h"

#include "scene/nodes/sprite.h"
#include "scene/nodes/text.h"
#include "scene/nodes/video.h"

struct picture_stage {
	struct stage stage;
	/* It has one of these. */
	struct sprite *sprite;
	struct video *video;
	struct text_node *caption;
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

/* Centres a picture of `size` on the canvas, and returns its size there. */
static struct vec2 place(struct node *node, struct vec2 size, struct vec2 scale,
                         const struct stage *stage)
{
	size = (struct vec2){ fmax(round(size.x * scale.x), 1), fmax(round(size.y * scale.y), 1) };
	node->x = floor((stage->width - size.x) / 2);
	node->y = floor((stage->height - size.y) / 2);
	return size;
}

static void lay_out_video(struct picture_stage *picture)
{
	struct stage *stage = &picture->stage;
	struct video *video = picture->video;
	const struct image *image = image_from_resource(video->file.content);
	struct vec2 size = { image->width, image->height };
	fill_screen(stage, picture->area);
	size = place(&video->node, size,
	             fit_scale(picture->fit, size, (struct vec2){ stage->width, stage->height }),
	             stage);
	video->width = size.x;
	video->height = size.y;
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
	size = place(&sprite->node, size, scale, stage);
	sprite->width = size.x;
	sprite->height = size.y;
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
	(picture->sprite  ? lay_out_picture
	 : picture->video ? lay_out_video
	                  : lay_out_caption)(picture);
}

static void add_sprite(struct picture_stage *picture, struct image *image,
                       const struct picture_look *look)
{
	struct sprite *sprite = object_add(&picture->stage.object, &sprite_type.base, "picture");
	sprite->image.content = resource_ref(&image->resource);
	sprite->smooth = look->smooth || image->stored_width != image->width;
	picture->sprite = sprite;
	picture->is_enlarged = !sprite->smooth && look->fit != FIT_INTEGER &&
	                       MAX(image->stored_width, image->stored_height) <= MAX_TEXTURE_SIZE;
}

static void add_video(struct picture_stage *picture, struct image *image,
                      const struct picture_look *look)
{
	struct video *video = object_add(&picture->stage.object, &video_type.base, "video");
	video->file = (struct file_value){ .path = xstrdup(image->path),
		                           .content = resource_ref(&image->resource) };
	video->smooth = look->smooth;
	video->loop = look->loop;
	video->volume = look->volume;
	video->muted = look->muted;
	video_enlist(video);
	picture->video = video;
}

struct stage *picture_stage_create(struct image *image, const struct picture_look *look,
                                   struct box area)
{
	struct picture_stage *picture = stage_create(&picture_stage_type, "picture", 1, 1);
	struct stage *stage = &picture->stage;
	stage->background = look->background;
	stage->dither = look->dither;
	picture->fit = look->fit;
	(image->video ? add_video : add_sprite)(picture, image, look);
	picture_stage_lay_out(stage, area, false);
	return stage;
}

struct video *picture_stage_video(const struct stage *stage)
{
	return stage->object.type == &picture_stage_type
	               ? ((const struct picture_stage *)stage)->video
	               : NULL;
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
