#include "scene/effect.h"

#include <math.h>
#include <string.h>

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
	static const char *const renamed[][2] = { { "size", "size_" },
		                                  { "source", "source_" },
		                                  { "time", "time_" } };
	for (size_t i = 0; i < LENGTH(renamed); i++)
		if (strcmp(parameter, renamed[i][0]) == 0)
			return renamed[i][1];
	return parameter;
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
