#include "scene/effects/effect.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "scene/effects/own_effect.h"

static void derive_padding(const void *effect, double *padding)
{
	*padding = effect_padding(effect);
}

const struct property effect_properties[] = {
	{ FIELD(struct effect, padding), NUMBER(0, MAX_PADDING), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_padding,
	  .help = "How far it may draw past its input; by default what its parameters need" },
	{ 0 },
};

const char *effect_uniform_name(const char *parameter)
{
	/* Every shader has a `size` already. */
	return strcmp(parameter, "size") == 0 ? "size_" : parameter;
}

bool effect_is_for_output(const struct object *effect)
{
	return object_is_shader(effect) ? ((const struct own_effect *)effect)->output
	                                : effect_type_of(effect)->shader.whole_output;
}

double effect_speed(const struct effect *effect)
{
	const struct effect_type *type = effect_type_of(&effect->object);
	property_for_each(property, type->base.tables[0])
		if (!type->is_own && strcmp(property->name, "speed") == 0)
			return property_get(property, effect).numbers[0];
	return 0;
}

/* Whole cycles are dropped while this is a double, so that a shader's float never holds them. */
double effect_phase(const struct effect_motion *motion, int64_t time, double speed)
{
	double cycles = motion->phase + (double)(time - motion->since) / NS_PER_SECOND * speed;
	return cycles - floor(cycles);
}

void effect_changed(struct object *object, const struct object_change *change)
{
	struct effect *effect = (struct effect *)object;
	struct effect_motion *motion = &effect->motion;
	double speed = effect_speed(effect);
	/* A new one counts from the stage's start, and so keeps step with others of its speed. */
	if (motion->has_begun) {
		double mean = change->gradual ? (motion->speed + speed) / 2 : motion->speed;
		motion->phase = effect_phase(motion, change->time, mean);
		motion->since = change->time;
	}
	motion->has_begun = true;
	motion->speed = speed;
}

double effect_padding(const struct effect *effect)
{
	if (!isnan(effect->padding))
		return ceil(effect->padding);
	double padding = 0;
	property_for_each(property, effect->object.type->tables[0]) {
		if (!(property->flags & PROPERTY_REACH))
			continue;
		union value value = property_get(property, effect);
		padding += property->type == PROPERTY_INTEGER
		                   ? value.integer
		                   : ceil(MAX(fabs(value.numbers[0]), fabs(value.numbers[1])));
	}
	return MIN(padding, MAX_PADDING);
}
