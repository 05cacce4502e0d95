#include "scene/sprite.h"

#include "scene/recolor.h"

static struct rect frame_of(const struct sprite *sprite)
{
	const struct image *image = image_from_resource(sprite->image.content);
	const double *frame = sprite->frame;
	if (!isnan(frame[0]))
		return rect_from_numbers(frame);
	return image ? (struct rect){ 0, 0, image->width, image->height } : (struct rect){ 0 };
}

/* With only one side given, the other keeps the frame's shape. */
static struct vec2 size_of(const struct sprite *sprite, struct rect frame)
{
	struct vec2 size = { sprite->width, sprite->height };
	if (isnan(size.x) && isnan(size.y))
		return (struct vec2){ frame.width, frame.height };
	if (isnan(size.x))
		size.x = frame.height > 0 ? size.y * frame.width / frame.height : 0;
	if (isnan(size.y))
		size.y = frame.width > 0 ? size.x * frame.height / frame.width : 0;
	return size;
}

static void derive_width(const void *sprite, double *width)
{
	*width = size_of(sprite, frame_of(sprite)).x;
}

static void derive_height(const void *sprite, double *height)
{
	*height = size_of(sprite, frame_of(sprite)).y;
}

static const char *const repeat_names[] = {
	[REPEAT_NONE] = "none",
	[REPEAT_X] = "x",
	[REPEAT_Y] = "y",
	[REPEAT_X | REPEAT_Y] = "both",
	NULL,
};

static const struct property sprite_properties[] = {
	{ FIELD(struct sprite, image), FILE_OF(ASSET_IMAGE), .flags = PROPERTY_OPTIONAL,
	  .help = "A picture file" },
	{ FIELD(struct sprite, frame), NUMBERS(4, 0, MAX_COORDINATE),
	  .flags = PROPERTY_OPTIONAL | PROPERTY_AREA,
	  .help = "The part of the picture to show, as [x,y,w,h]; all of it by default" },
	{ FIELD(struct sprite, width), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_width, .help = "Width to draw at; by default it follows the frame" },
	{ FIELD(struct sprite, height), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_height, .help = "Height to draw at; by default it follows the frame" },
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

static bool check_sprite(const struct object *object, struct error *error)
{
	const struct sprite *sprite = (const struct sprite *)object;
	const struct image *image = image_from_resource(sprite->image.content);
	struct rect frame = frame_of(sprite);
	if (image &&
	    (frame.x + frame.width > image->width || frame.y + frame.height > image->height))
		return error_set(error,
		                 "\"frame\" [%g,%g,%g,%g] reaches outside %s, which is %dx%d",
		                 frame.x, frame.y, frame.width, frame.height, sprite->image.path,
		                 image->width, image->height);
	return !recolored_sprite(object) || recolor_check(sprite, error);
}

static void describe_sprite(const struct node *node, struct moment *moment, struct draw_quad *quad)
{
	const struct sprite *sprite = (const struct sprite *)node;
	if (!sprite->image.content)
		return;
	quad->paint.fill = FILL_IMAGE;
	quad->repeat = sprite->repeat;
	int64_t next;
	quad->paint.image = image_frame_at(image_from_resource(sprite->image.content),
	                                   moment->time - sprite->began, &next);
	if (next)
		moment_steps_at(moment, sprite->began + next);
	quad->paint.source = frame_of(sprite);
	struct vec2 size = size_of(sprite, quad->paint.source);
	quad->shape = (struct rect){ 0, 0, size.x, size.y };
	quad->smooth =
		sprite->smooth || quad->paint.image->stored_width != quad->paint.image->width;
}

static void sprite_changed(struct object *object, const struct object_change *change)
{
	struct sprite *sprite = (struct sprite *)object;
	bool is_image = change->property && change->property->type == PROPERTY_FILE;
	if (!sprite->has_begun || (is_image && change->old->file.content != sprite->image.content))
		sprite->began = change->time;
	sprite->has_begun = true;
}

const struct node_type sprite_type = {
	.base = { .name = "sprite",
	          .help = "A picture, or a part of one",
	          .kind = OBJECT_NODE,
	          .child_kinds = 1U << OBJECT_EFFECT,
	          .size = sizeof(struct sprite),
	          .tables = { node_properties, sprite_properties },
	          .check = check_sprite,
	          .changed = sprite_changed },
	.describe = describe_sprite,
};
