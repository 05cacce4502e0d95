#ifndef SCENE_EFFECTS_OWN_EFFECT_H
#define SCENE_EFFECTS_OWN_EFFECT_H

#include "scene/effects/effect.h"
#include "scene/effects/glsl.h"

/* An effect that runs a client's shader. It has either `code` or `file`. */
struct own_effect {
	struct effect effect;
	char *code;
	struct file_value file;
	bool output;
	double uniforms[];
};

/* The type of all effects with one text, so that they compile once and are drawn together. */
struct own_effect_type {
	struct effect_type effect; /* its parameters are the uniforms */
	struct resource resource;
	char *key;
	struct glsl glsl;
	struct property parameters[];
};

/* What clients ask for. It has no text, so an effect gets a type of its own before it is drawn. */
extern const struct effect_type shader_effect;
/* All but the uniforms themselves. */
extern const struct property own_effect_properties[];

/* Gives a reference to the type for `glsl`, which it takes over. */
struct own_effect_type *own_effect_type_get(struct glsl *glsl);

static inline bool object_is_shader(const struct object *object)
{
	return object->type->tables[1] == own_effect_properties;
}

/* A shader or a preset, whose properties come of its files. */
static inline bool object_is_own_effect(const struct object *object)
{
	return object->type->kind == OBJECT_EFFECT && effect_type_of(object)->is_own;
}

#endif
