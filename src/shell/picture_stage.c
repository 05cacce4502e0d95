#include "shell/picture_stage.h"

#include <string.h>

#include "base/clock.h"
#include "draw/blur.h"
#include "draw/hash.h"
#include "draw/pixel_art.h"
#include "scene/nodes/sprite.h"
#include "scene/nodes/text.h"
#include "scene/nodes/video.h"
#include "shell/crop.h"

/* A picture that stays for longer drifts back again. */
#define LONGEST_DRIFT_MS 20000.0
#define SHORTEST_DRIFT_MS 500.0

struct picture_stage {
	struct stage stage;
	/* It has one of these. */
	struct sprite *sprite;
	struct crop *drifting;
	struct video *video;
	struct text_node *caption;
	struct crop *backdrop[4]; /* on each side of the picture, or NULL */
	bool is_opaque;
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

/* The blurred copy keeps out from under an opaque picture, so that no pixel is drawn twice. */
static void lay_out_around(struct picture_stage *picture, const struct node *node, struct vec2 size)
{
	struct stage *stage = &picture->stage;
	struct rect canvas = stage_canvas(stage), hole = { 0 };
	if (picture->is_opaque)
		hole = rect_intersect(canvas, (struct rect){ node->x, node->y, size.x, size.y });
	stage->solid = picture->is_enlarged ? (struct rect){ 0 } : hole;
	if (!picture->backdrop[0])
		return;
	const struct image *copy = picture->backdrop[0]->image;
	double scale = fmax(canvas.width / copy->width, canvas.height / copy->height);
	struct rect whole = { (canvas.width - copy->width * scale) / 2,
		              (canvas.height - copy->height * scale) / 2, copy->width * scale,
		              copy->height * scale };
	struct rect sides[4];
	rect_around(canvas, hole, sides);
	for (size_t i = 0; i < LENGTH(sides); i++)
		crop_place(picture->backdrop[i], whole, sides[i]);
	stage->solid = picture->is_opaque ? canvas : hole;
}

/* It keeps the frame that it would have if it stood still, and drifts inside that. */
static void lay_out_drifting(struct picture_stage *picture)
{
	struct stage *stage = &picture->stage;
	struct crop *crop = picture->drifting;
	struct vec2 size = { crop->image->width, crop->image->height };
	fill_screen(stage, picture->area);
	size = place(&crop->node, size,
	             fit_scale(picture->fit, size, (struct vec2){ stage->width, stage->height }),
	             stage);
	lay_out_around(picture, &crop->node, size);
	crop_place(crop, (struct rect){ crop->node.x, crop->node.y, size.x, size.y },
	           stage_canvas(stage));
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
	lay_out_around(picture, &video->node, size);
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
	lay_out_around(picture, &sprite->node, size);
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
	(picture->sprite     ? lay_out_picture
	 : picture->drifting ? lay_out_drifting
	 : picture->video    ? lay_out_video
	                     : lay_out_caption)(picture);
}

static void add_sprite(struct picture_stage *picture, struct image *image,
                       const struct picture_look *look)
{
	struct sprite *sprite = object_add(&picture->stage.object, &sprite_type.base, "picture");
	sprite->image.content = resource_ref(&image->resource);
	sprite->smooth = look->smooth || image->stored_width != image->width;
	picture->sprite = sprite;
	picture->is_enlarged = !sprite->smooth && !look->is_blurred && look->fit != FIT_INTEGER &&
	                       MAX(image->stored_width, image->stored_height) <= MAX_TEXTURE_SIZE;
}

/* The file's name picks the way, so that it differs between pictures and not between runs. */
static void add_drifting(struct picture_stage *picture, struct image *image,
                         const struct picture_look *look)
{
	struct crop *crop = picture->drifting = crop_add(&picture->stage.object, image);
	const char *name = basename(image->path ? image->path : "");
	crop->seed = hash_bytes(0, name, strlen(name));
	crop->drift_time =
		llround(fmax(fmin(look->ms, LONGEST_DRIFT_MS), SHORTEST_DRIFT_MS) * NS_PER_MS);
	picture->stage.drifts = true;
}

static void add_backdrop(struct picture_stage *picture, const struct image *image)
{
	struct image *copy = image_blurred(image);
	for (size_t i = 0; copy && i < LENGTH(picture->backdrop); i++)
		picture->backdrop[i] = crop_add(&picture->stage.object, copy);
	resource_unref((struct resource *)copy);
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
	stage->has_dither = true;
	picture->is_opaque = image_looks_opaque(image);
	if (look->is_blurred)
		add_backdrop(picture, image);
	bool drifts = look->motion == MOTION_PAN_ZOOM && !image_is_animated(image);
	(image->video ? add_video : drifts ? add_drifting : add_sprite)(picture, image, look);
	picture_stage_lay_out(stage, area, false);
	return stage;
}

struct video *picture_stage_video(const struct stage *stage)
{
	return stage->object.type == &picture_stage_type
	               ? ((const struct picture_stage *)stage)->video
	               : NULL;
}

void picture_stage_go_on(struct stage *stage, const struct stage *old)
{
	if (old && stage->drifts && old->drifts &&
	    ((const struct picture_stage *)stage)->drifting->seed ==
	            ((const struct picture_stage *)old)->drifting->seed)
		stage->time = old->time;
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
