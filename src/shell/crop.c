#include "shell/crop.h"

/* Above 1, so that there is room to pan at either end. */
#define LEAST_ZOOM 1.03
/*
 * A drift swings to and fro, and its time takes it through the middle of one swing. So it is under
 * way from its first frame, and goes on through the next transition, or for ever, with no jolt.
 */
#define FIRST_PHASE 0.15
#define PHASE_COVERED 0.55

static struct rect drifted(const struct crop *crop, int64_t time)
{
	double phase = FIRST_PHASE + PHASE_COVERED * (double)time / (double)crop->drift_time;
	double along = -cos(M_PI * phase); /* from -1 to 1 */
	double share = (1 + (crop->seed & 1 ? along : -along)) / 2;
	double zoom = LEAST_ZOOM + (DRIFT_ZOOM - LEAST_ZOOM) * share;
	double angle = radians((double)((crop->seed >> 1) % 360));
	struct rect all = crop->source;
	double width = all.width / zoom, height = all.height / zoom;
	return (struct rect){ all.x + (all.width - width) * (1 + share * cos(angle)) / 2,
		              all.y + (all.height - height) * (1 + share * sin(angle)) / 2, width,
		              height };
}

static void describe(const struct node *node, struct moment *moment, struct draw_quad *quad)
{
	const struct crop *crop = (const struct crop *)node;
	quad->shape = (struct rect){ 0, 0, crop->size.x, crop->size.y };
	quad->paint.fill = FILL_IMAGE;
	quad->paint.image = crop->image;
	quad->paint.source = crop->drift_time ? drifted(crop, moment->time) : crop->source;
	quad->smooth = quad->is_cropped = true;
	moment->moving = crop->drift_time > 0;
}

static void finish(struct object *object)
{
	resource_unref(&((struct crop *)object)->image->resource);
}

static const struct node_type crop_type = {
	.base = { NODE_TYPE("crop", struct crop, NULL), .finish = finish },
	.describe = describe,
};

struct crop *crop_add(struct object *parent, struct image *image)
{
	struct crop *crop = object_add(parent, &crop_type.base, NULL);
	crop->image = image_from_resource(resource_ref(&image->resource));
	return crop;
}

void crop_place(struct crop *crop, struct rect whole, struct rect area)
{
	area = rect_intersect(area, whole);
	crop->node.x = area.x;
	crop->node.y = area.y;
	crop->size = (struct vec2){ area.width, area.height };
	crop->source = rect_map(area, whole,
	                        (struct rect){ 0, 0, crop->image->width, crop->image->height });
}
