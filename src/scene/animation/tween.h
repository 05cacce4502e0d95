#ifndef SCENE_ANIMATION_TWEEN_H
#define SCENE_ANIMATION_TWEEN_H

#include "scene/core/property.h"

#define MAX_TWEEN_NUMBERS 4

/* The way of one property between two values, each as plain numbers. */
struct tween {
	const struct property *property;
	double from[MAX_TWEEN_NUMBERS], to[MAX_TWEEN_NUMBERS];
	bool has_from; /* false: `from` is read when the tween begins */
};

bool property_can_tween(const struct property *property);
/* Returns false, and writes nothing, for a value that is unset or is a name. */
bool value_to_numbers(const struct property *property, const union value *value, double *numbers);

/* Reads `from` if none was given. With nothing to start from, the tween jumps to its end. */
void tween_begin(struct tween *tween, const void *owner);
/* Exactly `from` at 0 and `to` at 1, and always within the property's range. Owns nothing. */
union value tween_value(const struct tween *tween, double share);

#endif
