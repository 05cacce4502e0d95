#ifndef DRAW_LIST_H
#define DRAW_LIST_H

#include "base/array.h"
#include "draw/clip.h"
#include "draw/color.h"
#include "draw/image.h"
#include "draw/mesh.h"
#include "draw/order.h"
#include "draw/palette.h"
#include "draw/polygon.h"
#include "draw/shader.h"

/* The texels, of four bytes each, that off-screen pictures may take. */
#define PICTURE_BUDGET ((size_t)16 << 20)
/* The texels that all passes may write. */
#define PASS_BUDGET 128e6
/* What one frame may hold. Past any of them, the nodes that are still to come are left out. */
#define MAX_FRAME_QUADS 300000
#define MAX_FRAME_PASSES 65536
#define MAX_FRAME_PIXELS 256e6
#define MAX_FRAME_STEPS 4000000

enum blend {
	BLEND_NORMAL,
	BLEND_ADD,
	BLEND_MULTIPLY,
	BLEND_SCREEN,
	BLEND_REPLACE, /* not for nodes */
	BLEND_MASK,    /* nor is this, which multiplies what is there by its alpha */
};

enum fill {
	FILL_COLOR,
	FILL_IMAGE,
	FILL_PICTURE, /* one of the list's off-screen pictures */
	FILL_PASS,    /* one of the list's passes, run as it is drawn */
	FILL_LIGHT,   /* an ellipse that fades from its centre */
	FILL_MESH,    /* one of the list's meshes */
};

enum repeat {
	REPEAT_NONE = 0,
	REPEAT_X = 1 << 0,
	REPEAT_Y = 1 << 1,
};

struct paint {
	enum fill fill;
	struct color color; /* premultiplied; multiplies the rest */
	union {
		struct image *image;
		size_t index; /* of a picture, a pass or a mesh */
	};
	struct rect source; /* the part to use. Padding lies around 0, 0, width, height */
};

struct draw_quad {
	struct affine placement;
	struct rect shape;  /* in the quad's own space */
	struct paint paint; /* covers `shape`, or one tile of it */
	struct vec2 tiles;  /* how many times it repeats, if it does */
	enum repeat repeat;
	enum blend blend;
	float intensity; /* of a light */
	bool smooth, fogless;
	bool is_cropped; /* its source is a part of one picture, and no frame of a sheet */
	bool antialias;  /* only if it repeats, and has perspective */
	bool is_photograph;
	bool dithers;     /* by itself as it is drawn, and so leaves other quads' colours alone */
	bool is_triangle; /* it lacks the bottom left corner of its shape */
	uint32_t clip;    /* one of the list's, from 1; or 0 */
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

typedef ARRAY(struct draw_view) draw_view_array;

/* Equal hashes mean equal pixels, in this frame or the next. */
struct draw_identity {
	uint64_t hash;
	bool moving; /* depends on the time */
	bool has_photograph;
};

/* One run of an effect's shader. */
struct draw_pass {
	struct shader *shader;
	int step;                   /* which of the shader's passes */
	struct paint source, input; /* the pass before this one, and what came into the effect */
	int width, height, padding; /* in texels */
	float resolution, time, phase;
	bool moving, extends_edges;
	size_t first_uniform, uniform_count;

	uint64_t setup_hash; /* equal for passes that can share a draw call */
	struct draw_identity identity;
};

/* Something drawn off screen: the result of a pass, or views over a background. */
struct draw_picture {
	int width, height, padding; /* in texels */
	struct draw_identity identity;
	bool is_result;
	size_t pass;
	struct rect area;        /* what the views cover */
	struct color background; /* premultiplied */
	size_t first_view, view_count;
};

/* A picture that memory did not allow to be drawn as it should be. */
struct shortfall {
	const char *path; /* of its file; NULL for anything else, such as an effect */
	bool is_left_out; /* or else it has a lower resolution */
};

typedef ARRAY(struct shortfall) shortfall_array;

/* Borrows `path`. */
void shortfall_add(shortfall_array *shortfalls, const char *path, bool is_left_out);

/*
 * One frame of a canvas: all that the renderer learns of a stage. It borrows its images, and it
 * keeps its memory from frame to frame. Empty when zeroed.
 */
struct draw_list {
	int width, height;
	struct color background; /* opaque */
	struct palette *palette; /* for an indexed output, which ignores its alpha; may be NULL */
	bool dither;             /* all of the canvas, in the last pass */
	bool has_photograph;     /* may be true in vain */
	ARRAY(struct draw_quad) quads;
	ARRAY(struct draw_clip) clips;
	ARRAY(struct draw_key) keys, open_keys, sort_space;
	draw_view_array views; /* of the canvas, in order. With none, it is all background */
	/* Over the canvas as the last pass leaves it, in the output's own pixels. */
	draw_view_array screen_views;
	ARRAY(struct draw_picture) pictures;
	ARRAY(struct draw_view) picture_views;
	ARRAY(struct draw_pass) passes;
	ARRAY(struct draw_uniform) uniforms;
	ARRAY(struct draw_mesh) meshes;
	ARRAY(struct draw_light) lights; /* of `lit_stage`, which had the last mesh */
	const void *lit_stage;
	struct draw_pass output_effect; /* for the last pass, if it has a shader */
	double picture_scale;   /* lowers the resolution of pictures, to keep to the budget */
	double picture_texels;  /* how many they need at once */
	double pass_texels;     /* how many their passes write */
	double pixels;          /* about how many the quads cover, one over another */
	size_t steps;           /* nodes and parts that were looked at, listed or not */
	bool moving;            /* the next frame will differ just because time has passed */
	int64_t next_step;      /* the stage's time at which something in view next changes, or 0 */
	unsigned drawn, culled; /* nodes */
	size_t affordable_quads; /* there has been memory for a list of so many */
	bool lacks_memory;       /* for more */

	bool may_put_off;     /* slow work to later frames; the owner's choice */
	bool is_in_motion;    /* so uploads may be put off too; likewise */
	int picture_halvings; /* of picture_scale from the start; likewise */
	int budget_halvings;  /* more of those, to keep to the budgets; likewise */
	bool is_indexed;      /* the output is, so no quad can dither by itself; likewise */
	bool is_unfinished;   /* so a node in view is listed as it was before a change */
	shortfall_array shortfalls;
	resource_array held;    /* for the frames of streams */
	int64_t time_preparing; /* in this frame */
};

void draw_list_reset(struct draw_list *list, int width, int height, struct color background);
void draw_list_finish(struct draw_list *list);

static inline bool draw_list_is_full(const struct draw_list *list)
{
	return list->quads.count >= MAX_FRAME_QUADS || list->passes.count >= MAX_FRAME_PASSES ||
	       list->pixels >= MAX_FRAME_PIXELS || list->steps >= MAX_FRAME_STEPS ||
	       list->lacks_memory;
}

/* Views nest: quads go to the innermost open one. Returns the `start` that ends it. */
size_t draw_list_begin_view(const struct draw_list *list);
void draw_list_add(struct draw_list *list, const struct draw_quad *quad, int64_t layer,
                   double depth);
/* Cuts the open view's quads since `start`, but for those that have a narrower clip already. */
void draw_list_clip(struct draw_list *list, size_t start, const struct draw_clip *clip);
/* Sorts the view's quads. It goes over the earlier views, and is lent until the next. */
struct draw_view *draw_list_end_view(struct draw_list *list, size_t start,
                                     const struct clip_volume *volume);

/* Adds a view that fills what `hole` leaves of `area` with a premultiplied colour. */
void draw_list_fill_around(struct draw_list *list, struct rect area, struct rect hole,
                           struct color color);
/* Moves the views since `start` to the screen's, where `placement` puts them. */
void draw_list_lift(struct draw_list *list, size_t start, const struct affine *placement,
                    double opacity);

/* Has a photograph decoded again if it lacks the detail for `scale`, as in image_want. */
void draw_list_want(struct draw_list *list, struct image *image, double scale, bool is_cut);

/* Lends the frame of a streamed image to draw, and has those that `cue` needs decoded. */
struct image *draw_list_cue(struct draw_list *list, struct image *image, struct frame_cue cue);
/* Lets go of the first `count` that it holds. */
void draw_list_release(struct draw_list *list, size_t count);

/* Brings a `next_step` forward to `time`, unless it has an earlier one. */
static inline void note_step(int64_t *next_step, int64_t time)
{
	*next_step = *next_step ? MIN(*next_step, time) : time;
}

/* The rectangle around the quads of the open view, which have no perspective. */
struct rect draw_list_view_bounds(const struct draw_list *list, size_t start);

/* `mark` is a copy of the list from earlier in the frame. Drops what was added since. */
void draw_list_rewind(struct draw_list *list, const struct draw_list *mark);

static inline struct draw_quad *draw_view_quad(const struct draw_list *list,
                                               const struct draw_view *view, size_t index)
{
	return &list->quads.items[list->keys.items[view->first + index].quad];
}

/* NULL if it has none. */
static inline const struct draw_clip *draw_quad_clip(const struct draw_list *list,
                                                     const struct draw_quad *quad)
{
	return quad->clip ? &list->clips.items[quad->clip - 1] : NULL;
}

/* What its clip leaves of its view's volume. */
static inline struct clip_volume draw_quad_volume(const struct draw_list *list,
                                                  const struct draw_quad *quad,
                                                  const struct clip_volume *volume)
{
	return quad->clip ? draw_clip_volume(draw_quad_clip(list, quad), *volume) : *volume;
}

/* Whether it shows an opaque changing picture once, in its own colours. */
bool draw_quad_is_plain_frame(const struct draw_quad *quad);
/* The view whose one such quad is all that there is on a black canvas, or NULL. */
const struct draw_view *draw_list_lone_frame(const struct draw_list *list);

#endif
