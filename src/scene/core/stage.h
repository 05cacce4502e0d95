#ifndef SCENE_CORE_STAGE_H
#define SCENE_CORE_STAGE_H

#include "draw/list.h"
#include "scene/animation/timeline.h"
#include "scene/core/object.h"

#define AUTOMATIC_CAMERA "camera"

enum fit {
	FIT_INTEGER,
	FIT_CONTAIN,
	FIT_COVER,
	FIT_STRETCH,
};

#define MAX_CAMERAS 16

enum camera_class {
	CAMERA_2D,
	CAMERA_3D,
};

struct stage {
	struct object object;
	int width, height;
	int followed_width, followed_height; /* as taken from an output; 0 once it is given one */
	struct color background;
	struct color ambient;
	enum fit fit;
	struct file_value palette;
	bool dither;
	bool has_dither, has_background; /* it was given them, so their defaults do not apply */
	int camera_class;                /* an enum camera_class, or -1 for the scene's */
	struct resource *on;
	double idle_ms;
	char *file;      /* the full path of the one that it was built from, or NULL */
	bool is_trusted; /* as the transaction that read that file */
	bool is_setting; /* a `stage` or `overlay` setting names that file */

	/* Of a picture's stage, which a fade or a crossfade can draw with no still. */
	struct rect solid; /* where opaque nodes lie side by side, with none elsewhere; or empty */
	bool drifts;

	unsigned revision;  /* goes up with each change that a frame may show */
	unsigned additions; /* of objects, while a screen held it */
	uint64_t seen_in;   /* the last journal that took it to be on a screen */
	int64_t time;       /* its own, which stands still while it is held */
	int64_t clock_time; /* what the scene's clock read at `time` */
	unsigned holds;
	struct timeline timeline;
	/* Its groups that have a mask, and its trails. Both are zeroed until they get one. */
	struct list masked, trails;
	bool has_autoplay;         /* stays true when its autoplays are removed */
	struct list new_autoplays; /* that have never been played; a list only if it has any */
};

/* For a type whose struct starts with a stage. Only those of stage_type can autoplay. */
#define STAGE_TYPE(structure) \
	.name = "stage", .kind = OBJECT_STAGE, .size = sizeof(structure), \
	.tables = { stage_properties }

extern const struct property stage_properties[];
extern const struct object_type stage_type;
extern const char *const camera_class_names[], *const fit_names[];

/* By how much something of `size` is scaled to fit `room`. */
struct vec2 fit_scale(enum fit fit, struct vec2 size, struct vec2 room);

/* A stage with a 2D camera, that belongs to no scene yet. `type` is stage_type, or extends it. */
void *stage_create(const struct object_type *type, const char *name, int width, int height);

/* Takes the size, halved until a texture holds it, for each side that was given none. */
void stage_follow_output(struct stage *stage, int width, int height);

/* The stage that `object` is, or is in; NULL if it is in none. */
struct stage *stage_of(struct object *object);

/* `path` is an object's whole path, or starts in the stage. `error` may be NULL. */
struct object *stage_find(const struct stage *stage, const char *path, struct error *error);

/* The same from a node, for which `path` may also start in it or in any group around it. */
struct object *stage_find_near(const struct object *object, const char *path, struct error *error);

static inline bool stage_lists_any(const struct list *nodes)
{
	return nodes->next && !list_is_empty(nodes);
}

/* For `masked` and `trails`. `link` may be zeroed, or be there already. */
void stage_list_add(struct list *nodes, struct list *link);
void stage_list_remove(struct list *link);

static inline struct rect stage_canvas(const struct stage *stage)
{
	return (struct rect){ 0, 0, stage->width, stage->height };
}

/* The colour behind it as an overlay, which is clear unless it was given one. */
static inline struct color stage_overlay_background(const struct stage *stage)
{
	struct color color = stage->background;
	bool is_default =
		!stage->has_background && !(color.r | color.g | color.b) && color.a == 255;
	return is_default ? (struct color){ 0 } : color;
}

/* Where its canvas lies on that of a stage beneath it. */
struct rect stage_area_on(const struct stage *stage, const struct stage *bottom);

#endif
