#ifndef SCENE_CORE_STAGE_H
#define SCENE_CORE_STAGE_H

#include "draw/list.h"
#include "scene/animation/animation.h"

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

/* How a stage from picture_stage_create meets the output. All zero in any other. */
struct picture_layout {
	struct sprite *sprite;
	struct text_node *caption; /* in place of a sprite */
	enum fit fit;
	int output_width, output_height;
	bool is_enlarged; /* by the last pass, unless it is covered */
	bool is_covered;
};

/* What a stage of scene/builtin.h is made from. All zero in any other. */
struct builtin_layout {
	void (*add_content)(struct stage *stage);
	const char *heading;
	char *text; /* owned */
	double progress;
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
	int camera_class;  /* an enum camera_class, or -1 for the scene's */
	bool changed;      /* since it was last drawn */
	unsigned revision; /* how often it was drawn with a change, on any screen */
	struct resource *on;
	double idle_ms;

	bool was_too_much;       /* for a frame, which has been logged */
	bool has_motion_in_view; /* of a node or an effect, when it was last drawn */
	int64_t next_step;       /* when something that was in view next changes, or 0 */

	struct stage *beneath; /* borrowed: the one it is pushed over */
	struct picture_layout picture;
	struct builtin_layout builtin;

	int64_t time;       /* its own, which stands still while it is held */
	int64_t clock_time; /* what the scene's clock read at `time` */
	unsigned holds;
	struct timeline timeline;
	bool has_cues;        /* may be true in vain */
	struct list new_cues; /* that have never been played; a list only if it has cues */
};

extern const struct object_type stage_type;
extern const char *const camera_class_names[], *const fit_names[];

/* By how much something of `size` is scaled to fit `room`. */
struct vec2 fit_scale(enum fit fit, struct vec2 size, struct vec2 room);

/* A stage with a 2D camera, that belongs to no scene yet. */
struct stage *stage_create(const char *name, int width, int height);

/* Takes the size, halved until a texture holds it, for each side that was given none. */
void stage_follow_output(struct stage *stage, int width, int height);

/* The stage that `object` is, or is in; NULL if it is in none. */
struct stage *stage_of(struct object *object);

/* `path` is an object's whole path, or starts in the stage. `error` may be NULL. */
struct object *stage_find(const struct stage *stage, const char *path, struct error *error);

static inline struct rect stage_canvas(const struct stage *stage)
{
	return (struct rect){ 0, 0, stage->width, stage->height };
}

/* The stage that shows through its background, or NULL. */
static inline struct stage *stage_seen_beneath(const struct stage *stage)
{
	return stage->background.a < 255 ? stage->beneath : NULL;
}

/* The lowest of those, whose canvas they all share, or else the stage itself. */
static inline const struct stage *stage_bottom(const struct stage *stage)
{
	while (stage_seen_beneath(stage))
		stage = stage->beneath;
	return stage;
}

/* Where its canvas lies on that one's. */
struct rect stage_area_on_bottom(const struct stage *stage);

/* Notes that the stage was the last to go into `list`, and what will change it next. */
void stage_note_drawn(struct stage *stage, const struct draw_list *list);

/* Culls and sorts the stage into `list`, once for each camera, over any seen beneath it. */
void stage_emit(const struct stage *stage, struct draw_list *list);

#endif
