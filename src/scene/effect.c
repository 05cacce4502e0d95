#include "scene/effect.h"

#include <math.h>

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
