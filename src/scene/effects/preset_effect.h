#ifndef SCENE_EFFECTS_PRESET_EFFECT_H
#define SCENE_EFFECTS_PRESET_EFFECT_H

#include "draw/preset.h"
#include "scene/effects/effect.h"

/* An effect that runs one of RetroArch's shader presets. */
struct preset_effect {
	struct effect effect;
	struct file_value file;
	double values[];
};

/* The type of all effects with one preset, so that they compile once. */
struct preset_effect_type {
	struct effect_type effect;
	struct resource resource;
	char key[17];
	struct preset preset;
	struct property parameters[];
};

/* What clients ask for. An effect gets a type of its own before it is drawn. */
extern const struct effect_type preset_effect;
extern const struct property preset_effect_properties[];

/* Gives a reference to the type for `preset`, which it takes over. `hash` is of all its files. */
struct preset_effect_type *preset_effect_type_get(struct preset *preset, uint64_t hash);

static inline bool object_is_preset(const struct object *object)
{
	return object->type->tables[1] == preset_effect_properties;
}

#endif
