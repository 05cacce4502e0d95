#ifndef DRAW_LIST_H
#define DRAW_LIST_H

#include "base/array.h"
#include "draw/color.h"
#include "draw/image.h"
#include "draw/polygon.h"

/* The largest texture or target of a GLES 2.0 Raspberry Pi, which we keep to everywhere. */
#define MAX_TEXTURE_SIZE 2048

enum blend {
	BLEND_NORMAL,
	BLEND_ADD,
	BLEND_MULTIPLY,
	BLEND_SCREEN,
};

struct draw_quad {
	struct affine placement;
	struct rect shape;   /* in the quad's own space */
	struct image *image; /* NULL: plain colour */
	struct rect source;  /* the part of the image that covers `shape` */
	struct color color;  /* premultiplied; multiplies the image */
	enum blend blend;
	bool smooth;
};

/* A quad's place in the drawing order. */
struct draw_key {
	int64_t layer; /* higher on top */
	double depth;  /* nearer on top */
	size_t quad;   /* later on top */
};

/* A run of keys that is drawn through one clip volume. */
struct draw_view {
	struct clip_volume volume;
	size_t first, count;
};

/*
 * One frame of a canvas: all that the renderer learns of a stage. It borrows its images, and it
 * keeps its memory from frame to frame. Empty when zeroed.
 */
struct draw_list {
	int width, height;
	struct color background;
	ARRAY(struct draw_quad) quads;
	ARRAY(struct draw_key) keys, sort_space;
	ARRAY(struct draw_view) views;
	unsigned drawn, culled; /* nodes */
};

void draw_list_reset(struct draw_list *list, int width, int height, struct color background);
void draw_list_finish(struct draw_list *list);

void draw_list_begin_view(struct draw_list *list, const struct clip_volume *volume);
void draw_list_add(struct draw_list *list, const struct draw_quad *quad, int64_t layer,
                   double depth);
/* Sorts the quads that were added since the view began. */
void draw_list_end_view(struct draw_list *list);

#endif
