#ifndef SCENE_EFFECTS_EFFECT_H
#define SCENE_EFFECTS_EFFECT_H

#include "draw/shader.h"
#include "scene/core/object.h"

#define MAX_CHAIN_LENGTH 32
#define MAX_PADDING 512 /* of one effect */
#define EFFECT_SLOTS 32

/* How far round an effect with a "speed" had come when that last changed. */
struct effect_motion {
	bool has_begun;
	int64_t since; /* the stage's time */
	double phase, speed;
};

/* One link of a chain. Each of its parameters becomes the shader's uniform of the same name. */
struct effect {
	struct object object;
	double padding;
	double slots[EFFECT_SLOTS][4];
	struct effect_motion motion;
};

struct effect_type {
	struct object_type base; /* its first table holds the parameters */
	struct shader shader;
	bool is_own;    /* a client wrote it */
	bool uses_time; /* so it never holds still */
};

/*
 * A parameter's row: { PARAMETER("radius", 0), NUMBER(0, 32), .flags = PROPERTY_REACH, ... }.
 * A slot holds four numbers, and a longer list runs on into the next ones. Padding is the sum of
 * the parameters marked PROPERTY_REACH, in pixels. One called "speed", in cycles a second, drives
 * the shader's `effect_phase`, and makes the effect move unless it is 0.
 */
#define PARAMETER(text, slot) FIELD_NAMED(text, struct effect, slots[slot])

#define EFFECT_TYPE(text, parameters, summary) \
	.base = { .name = (text), \
		  .help = (summary), \
		  .kind = OBJECT_EFFECT, \
		  .size = sizeof(struct effect), \
		  .tables = { (parameters), effect_properties } }

/* What every effect has. */
extern const struct property effect_properties[];

/* The built-in effects, in order; NULL past the last. */
struct effect_type *builtin_effect(size_t index);
/* The one that a camera's `color_matrix` runs. Its only parameter is called "matrix". */
struct effect_type *color_matrix_effect(void);

/* The row of a stage, node or camera for its chain. */
#define EFFECTS_ROW \
	{ \
		.name = "effects", .type = PROPERTY_LIST, .flags = PROPERTY_CHILDREN, \
		.help = "A chain of effects, each with a type and parameters" \
	}

static inline struct effect_type *effect_type_of(const struct object *effect)
{
	return (struct effect_type *)effect->type;
}

/* A parameter's name in the shader: its own, with a `_` added if every shader has that one. */
const char *effect_uniform_name(const char *parameter);

/* Whether it runs last, at the output's resolution, and not in its chain. */
bool effect_is_for_output(const struct object *effect);

/* In cycles a second. It is 0 for an effect that has none, and for a client's own. */
double effect_speed(const struct effect *effect);
/* From 0 to 1, at the stage's `time`. It has gone on at `speed` since the last change. */
double effect_phase(const struct effect_motion *motion, int64_t time, double speed);
/* The `changed` of the built-in types. */
void effect_changed(struct object *object, const struct object_change *change);

/* In the pixels of whatever has the effect. */
double effect_padding(const struct effect *effect);

#endif
