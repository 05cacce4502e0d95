#ifndef SCENE_NODES_RECOLOR_H
#define SCENE_NODES_RECOLOR_H

#include "scene/nodes/sprite.h"

/* A sprite with a `palette` or a `cycle` is drawn from its picture's indices, by a shader. */

#define MAX_CYCLES 8

/* Palette entries that pass their colours on, each to the next. */
struct cycle {
	int from, to;
	double ms;
	bool reverse;
};

extern const struct property cycle_fields[];

/* `object`, if it is a sprite that is drawn this way; or else NULL. */
static inline const struct sprite *recolored_sprite(const struct object *object)
{
	const struct sprite *sprite = (const struct sprite *)object;
	if (object->type != &sprite_type.base)
		return NULL;
	bool cycles = records_count(sprite->cycle) > 0;
	return cycles || sprite->palette.content || sprite->palette.path ? sprite : NULL;
}

bool recolor_check_picture(const struct sprite *sprite, struct error *error);
bool recolor_check_cycles(const struct sprite *sprite, struct error *error);

/* Does to `colors` what the shader would, for a picture that has no indices for it. */
void recolor_cycle(const struct sprite *sprite, struct color colors[MAX_PALETTE_COLORS],
                   struct moment *moment);

enum recolor_step {
	RECOLOR_PALETTE,
	RECOLOR_PICTURE,
	RECOLOR_STEPS,
};

struct shader *recolor_shader(enum recolor_step step);

/*
 * Turns `picture`, a part of the sprite's image, into the same part of its indices, and returns the
 * pass that colours them at `time`. Tells the list when that next changes.
 */
struct draw_pass recolor_set_up(struct draw_list *list, const struct sprite *sprite, int64_t time,
                                struct paint *picture);

#endif
