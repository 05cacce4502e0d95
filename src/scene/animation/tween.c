#include "scene/animation/tween.h"

#include <math.h>
#include <string.h>

/* An overshoot towards a bound that is itself out of range leaves this share of the gap. */
#define OPEN_BOUND_MARGIN 1e-3

static int count_numbers(const struct property *property)
{
	switch (property->type) {
	case PROPERTY_INTEGER:
	case PROPERTY_NUMBER:
		return 1;
	case PROPERTY_NUMBERS:
	case PROPERTY_NUMBERS_OR_NAME:
		return property->count;
	case PROPERTY_COLOR:
		return 4;
	default:
		return 0;
	}
}

bool property_can_tween(const struct property *property)
{
	int count = count_numbers(property);
	return count > 0 && count <= MAX_TWEEN_NUMBERS && !(property->flags & PROPERTY_READ_ONLY);
}

bool value_to_numbers(const struct property *property, const union value *value, double *numbers)
{
	if (property->type == PROPERTY_INTEGER) {
		numbers[0] = value->integer;
	} else if (property->type == PROPERTY_COLOR) {
		numbers[0] = value->color.r;
		numbers[1] = value->color.g;
		numbers[2] = value->color.b;
		numbers[3] = value->color.a;
	} else if (isnan(value->numbers[0]) ||
	           (property->type == PROPERTY_NUMBERS_OR_NAME && value->either.name)) {
		return false;
	} else {
		memcpy(numbers, value->numbers, (size_t)count_numbers(property) * sizeof(double));
	}
	return true;
}

void tween_begin(struct tween *tween, const void *owner)
{
	union value value = property_get(tween->property, owner);
	if (!tween->has_from && !value_to_numbers(tween->property, &value, tween->from))
		memcpy(tween->from, tween->to, sizeof(tween->from));
}

static double lowest(const struct tween *tween, int index)
{
	const struct property *property = tween->property;
	bool is_size = (property->flags & PROPERTY_AREA) && index >= 2;
	if (!is_size && !(property->flags & PROPERTY_ABOVE_MIN))
		return property->min;
	double bound = is_size ? 0 : property->min;
	return bound + (MIN(tween->from[index], tween->to[index]) - bound) * OPEN_BOUND_MARGIN;
}

static double mix(const struct tween *tween, int index, double share)
{
	double from = tween->from[index], to = tween->to[index];
	return share == 1 ? to : from + (to - from) * share;
}

static double mix_in_range(const struct tween *tween, int index, double share)
{
	return fmin(fmax(mix(tween, index, share), lowest(tween, index)), tween->property->max);
}

static uint8_t mix_channel(const struct tween *tween, int index, double share)
{
	return (uint8_t)lround(fmin(fmax(mix(tween, index, share), 0), UINT8_MAX));
}

union value tween_value(const struct tween *tween, double share)
{
	union value value = { .numbers = { 0 } };
	if (tween->property->type == PROPERTY_INTEGER)
		value.integer = (int)lround(mix_in_range(tween, 0, share));
	else if (tween->property->type == PROPERTY_COLOR)
		value.color =
			(struct color){ mix_channel(tween, 0, share), mix_channel(tween, 1, share),
			                mix_channel(tween, 2, share),
			                mix_channel(tween, 3, share) };
	else
		for (int i = 0; i < count_numbers(tween->property); i++)
			value.numbers[i] = mix_in_range(tween, i, share);
	return value;
}
