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

enum fill {
	FILL_COLOR,
	FILL_IMAGE,
	FILL_PICTURE, /* one of the list's off-screen pictures */
	FILL_LIGHT,   /* an ellipse that fades from its centre */
};

enum repeat {
	REPEAT_NONE = 0,
	REPEAT_X = 1 << 0,
	REPEAT_Y = 1 << 1,
};

struct draw_quad {
	struct affine placement;
	struct rect shape; /* in the quad's own space */
	enum fill fill;
	struct color color; /* premultiplied; multiplies the fill */
	union {
		struct image *image;
		size_t picture;
	};
	struct rect source; /* the part of either that covers `shape`, or one tile of it */
	struct vec2 tiles;  /* how many times it repeats, if it does */
	enum repeat repeat;
	enum blend blend;
	float intensity; /* of a light */
	bool smooth;
};

/* A quad's place in the drawing order. */
struct draw_key {
	int64_t layer; /* higher on top */
	double depth;  /* nearer on top */
	size_t quad;   /* later on top */
};

/* From W = `near` to `far`, colours go over to this one, by as much as its alpha. */
struct draw_fog {
	struct color color;
	double near, far;
};

/* A run of keys that is drawn through one clip volume. */
struct draw_view {
	struct clip_volume volume;
	struct draw_fog fog;
	size_t first, count;
};

/* Something drawn off screen, for quads to show. It comes after the pictures that it shows. */
struct draw_picture {
	int width, height;
	struct color background; /* premultiplied */
	struct draw_view view;
};

/*
 * One frame of a canvas: all that the renderer learns of a stage. It borrows its images, and it
 * keeps its memory from frame to frame. Empty when zeroed.
 */
struct draw_list {
	int width, height;
	struct color background; /* opaque */
	ARRAY(struct draw_quad) quads;
	ARRAY(struct draw_key) keys, open_keys, sort_space;
	ARRAY(struct draw_view) views; /* of the canvas, in order */
	ARRAY(struct draw_picture) pictures;
	unsigned drawn, culled; /* nodes */
};

void draw_list_reset(struct draw_list *list, int width, int height, struct color background);
void draw_list_finish(struct draw_list *list);

/* Views nest: quads go to the innermost open one. Returns the `start` that ends it. */
size_t draw_list_begin_view(const struct draw_list *list);
void draw_list_add(struct draw_list *list, const struct draw_quad *quad, int64_t layer,
                   double depth);
/* Sorts the view's quads. The result is for draw_list_show, or for a picture. */
struct draw_view draw_list_end_view(struct draw_list *list, size_t start,
                                    const struct clip_volume *volume);

/* Puts a view on the canvas, over the earlier ones. */
void draw_list_show(struct draw_list *list, struct draw_view view);
/* Returns its index. */
size_t draw_list_add_picture(struct draw_list *list, const struct draw_picture *picture);

#endif
