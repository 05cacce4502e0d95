#include "scene/nodes/sprite.h"

#include "scene/nodes/panel.h"
#include "scene/nodes/playback.h"
#include "scene/nodes/recolor.h"
#include "scene/nodes/sequence.h"

#define MAX_GRID_STEP 65535

static bool has_slice(const struct sprite *sprite)
{
	return !isnan(sprite->slice[0]);
}

static bool may_be_panel(const struct sprite *sprite)
{
	const struct sheet *sheet = sprite_sheet(sprite);
	return has_slice(sprite) || (sheet && sheet->slice_count && !sprite->repeat &&
	                             !recolored_sprite(&sprite->node.object));
}

/* Its own, or else those that the atlas gives the frame. NULL unless that makes it a panel. */
static const double *borders_of(const struct sprite *sprite, struct sprite_frame shown)
{
	if (has_slice(sprite))
		return sprite->slice;
	if (shown.index < 0 || !may_be_panel(sprite))
		return NULL;
	const struct sheet_frame *frame = &sprite_sheet(sprite)->frames[shown.index];
	return frame->is_panel ? frame->borders : NULL;
}

static const double *borders_at(const struct sprite *sprite, int64_t time)
{
	if (!may_be_panel(sprite))
		return NULL;
	return borders_of(sprite, playback_frame(sprite, &(struct moment){ .time = time }));
}

static struct sprite_frame frame_now(const struct sprite *sprite)
{
	const struct stage *stage = stage_of(sprite->node.object.parent);
	return playback_frame(sprite, &(struct moment){ .time = stage ? stage->time : 0 });
}

struct vec2 size_in_shape(struct vec2 size, struct rect frame)
{
	if (isnan(size.x) && isnan(size.y))
		return (struct vec2){ frame.width, frame.height };
	if (isnan(size.x))
		size.x = frame.height > 0 ? size.y * frame.width / frame.height : 0;
	if (isnan(size.y))
		size.y = frame.width > 0 ? size.x * frame.height / frame.width : 0;
	return size;
}

/* A quad is anchored and flipped by its own size, so its place makes up for the rest of the box. */
static double place_in_box(double spare, double anchor, bool is_flipped)
{
	return floor(spare / 2) - (is_flipped ? 1 - anchor : anchor) * spare;
}

void fit_quad(const struct node *node, enum fit fit, struct draw_quad *quad)
{
	struct rect box = quad->shape, *source = &quad->paint.source;
	if (fit == FIT_STRETCH || rect_is_empty(box) || rect_is_empty(*source))
		return;
	struct vec2 size = { source->width, source->height };
	double scale = fit_scale(fit, size, (struct vec2){ box.width, box.height }).x;
	if (fit == FIT_COVER) {
		const struct image *image = quad->paint.image;
		quad->is_cropped = size.x == image->width && size.y == image->height;
		source->width = fmin(box.width / scale, size.x);
		source->height = fmin(box.height / scale, size.y);
		source->x += (size.x - source->width) / 2;
		source->y += (size.y - source->height) / 2;
		return;
	}
	size.x = fmin(fmax(round(size.x * scale), 1), box.width);
	size.y = fmin(fmax(round(size.y * scale), 1), box.height);
	quad->shape =
		(struct rect){ place_in_box(box.width - size.x, node->anchor[0], node->flip_x),
		               place_in_box(box.height - size.y, node->anchor[1], node->flip_y),
		               size.x, size.y };
}

/* A panel keeps the size of a side that is not given. */
static struct vec2 size_of(const struct sprite *sprite, struct sprite_frame shown)
{
	struct rect frame = shown.source;
	struct vec2 size = { sprite->width, sprite->height };
	if (!borders_of(sprite, shown))
		return size_in_shape(size, frame);
	return (struct vec2){ isnan(size.x) ? frame.width : size.x,
		              isnan(size.y) ? frame.height : size.y };
}

static void derive_width(const void *sprite, double *width)
{
	*width = size_of(sprite, frame_now(sprite)).x;
}

static void derive_height(const void *sprite, double *height)
{
	*height = size_of(sprite, frame_now(sprite)).y;
}

static void derive_current_frame(const void *sprite, double *index)
{
	struct sprite_frame shown = frame_now(sprite);
	const struct sheet *sheet = sprite_sheet(sprite);
	bool is_slice = sheet && shown.index >= sheet->frame_count;
	*index = shown.index < 0 || is_slice ? NAN : (double)shown.index;
}

static const char *const repeat_names[] = {
	[REPEAT_NONE] = "none",
	[REPEAT_X] = "x",
	[REPEAT_Y] = "y",
	[REPEAT_X | REPEAT_Y] = "both",
	NULL,
};

static const struct property file_properties[] = {
	{ FIELD(struct sprite, image), FILES_OF(ASSET_IMAGE, MAX_FALLBACKS),
	  .flags = PROPERTY_OPTIONAL, .unsets = "atlas",
	  .help = "A picture file, or a list: the first that can be read" },
	{ FIELD(struct sprite, atlas), FILE_OF(ASSET_SHEET), .flags = PROPERTY_OPTIONAL,
	  .unsets = "image", .help = "Or a JSON file from Aseprite or TexturePacker" },
	{ 0 },
};

const struct property sprite_properties[] = {
	{ FIELD(struct sprite, grid), NUMBERS(2, 1, MAX_GRID_STEP),
	  .flags = PROPERTY_OPTIONAL | PROPERTY_UNIFORM | PROPERTY_INTERLOCKS,
	  .help = "Cuts the image into frames of [w,h], numbered along the rows from 0" },
	{ FIELD(struct sprite, margin), INTEGER(0, MAX_GRID_STEP), .flags = PROPERTY_INTERLOCKS,
	  .help = "Pixels above and to the left of the grid" },
	{ FIELD(struct sprite, spacing), INTEGER(0, MAX_GRID_STEP), .flags = PROPERTY_INTERLOCKS,
	  .help = "Pixels between its frames" },
	{ FIELD(struct sprite, frame), FRAME_VALUE,
	  .flags = PROPERTY_OPTIONAL | FRAME_FLAGS | PROPERTY_INTERLOCKS, .unsets = "animation",
	  .help = "The part of the picture to show: [x,y,w,h], an index, or a name in the atlas" },
	{ FIELD(struct sprite, clips), RECORDS(struct clip, clip_fields, MAX_CLIPS),
	  .flags = PROPERTY_OPTIONAL,
	  .help = "Animations of your own, over the grid or the atlas" },
	{ FIELD(struct sprite, animation), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL,
	  .help = "The one to play: a name in the atlas or the clips, or \"all\"" },
	{ FIELD(struct sprite, speed), NUMBER(0, 1000), .initial = { 1 },
	  .help = "How fast it plays; 2 is twice as fast" },
	{ FIELD(struct sprite, loop), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "Repeat as often as the animation says; if false, play it once" },
	{ FIELD(struct sprite, playing), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "False holds the animation where it is" },
	{ REPORTED("current_frame", PROPERTY_NUMBER), .derive = derive_current_frame,
	  .help = "The index of the frame that is showing" },
	{ FIELD(struct sprite, slice), NUMBERS(4, 0, MAX_GRID_STEP),
	  .flags = PROPERTY_OPTIONAL | PROPERTY_UNIFORM | PROPERTY_INTERLOCKS,
	  .help = "Borders that do not stretch, as [left,top,right,bottom]" },
	{ FIELD(struct sprite, width), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_width, .help = "Width to draw at; by default it follows the frame" },
	{ FIELD(struct sprite, height), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_height, .help = "Height to draw at; by default it follows the frame" },
	FIT_ROW(struct sprite),
	{ FIELD(struct sprite, antialias), .type = PROPERTY_BOOLEAN,
	  .help = "Average a repeating picture as it recedes, so that a floor does not shimmer" },
	{ FIELD(struct sprite, smooth), .type = PROPERTY_BOOLEAN,
	  .help = "Blend between pixels when scaled or turned, as suits photographs" },
	{ FIELD(struct sprite, repeat), CHOICE(repeat_names),
	  .help = "The axes along which the picture repeats without end" },
	{ FIELD(struct sprite, palette), PALETTE, .flags = PROPERTY_OPTIONAL,
	  .help = "Other colours for an indexed picture: a list of up to 256, or a palette file" },
	{ FIELD(struct sprite, cycle), RECORDS(struct cycle, cycle_fields, MAX_CYCLES),
	  .flags = PROPERTY_OPTIONAL,
	  .help = "Up to 8 ranges of an indexed picture's palette whose colours go round" },
	BILLBOARD_ROW(BILLBOARD_FULL),
	{ 0 },
};

static bool check_slice(const struct sprite *sprite, struct error *error)
{
	if (sprite->repeat || recolored_sprite(&sprite->node.object))
		return error_set(error,
		                 "\"slice\" cannot go with \"repeat\", \"palette\" or \"cycle\"");
	if (!sprite_picture(sprite))
		return true;
	struct sequence sequence;
	double unused;
	struct numbers_or_name first = sprite->animation && sequence_init(&sequence, sprite)
	                                       ? sequence_frame_at(&sequence, 0, &unused)
	                                       : sprite->frame;
	struct rect frame = sprite_get_frame(sprite, &first).source;
	const double *slice = sprite->slice;
	return (slice[0] + slice[2] <= frame.width - 1 &&
	        slice[1] + slice[3] <= frame.height - 1) ||
	       error_set(error, "\"slice\" [%g,%g,%g,%g] leaves no middle in a frame of %gx%g",
	                 slice[0], slice[1], slice[2], slice[3], frame.width, frame.height);
}

/* recolor_check_picture sees only the first. */
static bool check_pages_indexed(const struct sprite *sprite, struct error *error)
{
	const struct sheet_art *art = (const struct sheet_art *)sprite->atlas.content;
	for (size_t i = 1; art && i < art->parts.images.count; i++)
		if (!art->parts.images.items[i]->indices)
			return error_set(error,
			                 "\"palette\" and \"cycle\" need indexed pictures, and "
			                 "page %zu of %s is not one, or is too large",
			                 i + 1, sprite_path(sprite));
	return true;
}

bool sprite_check(const struct object *object, struct error *error)
{
	const struct sprite *sprite = (const struct sprite *)object;
	if (sprite->atlas.path && !isnan(sprite->grid[0]))
		return error_set(error,
		                 "\"grid\" is for an \"image\"; an atlas has its own frames");
	if (sprite_picture(sprite) &&
	    (!sprite_check_frame(sprite, &sprite->frame, error) || !sequence_check(sprite, error)))
		return false;
	return (!has_slice(sprite) || check_slice(sprite, error)) &&
	       (!recolored_sprite(object) ||
	        (recolor_check_picture(sprite, error) && check_pages_indexed(sprite, error))) &&
	       recolor_check_cycles(sprite, error);
}

size_t sprite_weigh(const struct object *object)
{
	const struct sprite *sprite = (const struct sprite *)object;
	struct sequence sequence;
	return sequence_weigh_clips(sprite) +
	       (sequence_init(&sequence, sprite) ? (size_t)sequence.count : 0);
}

void sprite_describe(const struct node *node, struct moment *moment, struct draw_quad *quad)
{
	const struct sprite *sprite = (const struct sprite *)node;
	struct sprite_frame shown = playback_frame(sprite, moment);
	if (!shown.image) {
		moment->lacks = sprite_picture(sprite) ? sprite_picture(sprite)->path : NULL;
		return;
	}
	quad->paint.fill = FILL_IMAGE;
	quad->paint.image = shown.image;
	quad->paint.source = shown.source;
	quad->repeat = sprite->repeat;
	struct vec2 size = size_of(sprite, shown);
	quad->shape = (struct rect){ 0, 0, size.x, size.y };
	quad->antialias = sprite->antialias;
	quad->smooth = sprite->smooth || shown.image->stored_width != shown.image->width;
	if (sprite->fit != FIT_STRETCH && !borders_of(sprite, shown))
		fit_quad(node, sprite->fit, quad);
}

bool sprite_measure_panel(const struct node *node, int64_t time, struct extent *extent)
{
	if (!borders_at((const struct sprite *)node, time))
		return false;
	struct draw_quad quad = { 0 };
	struct moment moment = { .time = time };
	sprite_describe(node, &moment, &quad);
	*extent = (struct extent){ { quad.shape.width, quad.shape.height },
		                   quad.shape,
		                   .steps = moment.steps };
	return true;
}

void sprite_list_panel(const struct node *node, struct parts *parts)
{
	struct draw_quad quad = { .paint.color = COLOR_WHITE };
	node_type_of(node)->describe(node, parts->moment, &quad);
	if (quad.paint.image && parts->list)
		draw_list_want(parts->list, quad.paint.image, 1, true);
	panel_list(parts, &quad, borders_at((const struct sprite *)node, parts->moment->time));
}

const struct node_type sprite_type = {
	.base = { SPRITE_TYPE("sprite", struct sprite, file_properties),
	          .help = "A picture, or a part of one", .changed = playback_changed },
	.describe = sprite_describe,
	.measure = sprite_measure_panel,
	.list_parts = sprite_list_panel,
};
