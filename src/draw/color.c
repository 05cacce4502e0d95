#include "draw/color.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool color_parse(struct color *color, const char *text)
{
	if (*text++ != '#')
		return false;
	size_t digits = strspn(text, "0123456789abcdefABCDEF");
	if (text[digits] || (digits != 3 && digits != 6 && digits != 8))
		return false;

	unsigned long bits = strtoul(text, NULL, 16);
	if (digits == 3)
		bits = ((bits & 0xf00) << 8 | (bits & 0xf0) << 4 | (bits & 0xf)) * 0x11;
	if (digits != 8)
		bits = bits << 8 | 0xff;
	*color = (struct color){ (uint8_t)(bits >> 24), (uint8_t)(bits >> 16), (uint8_t)(bits >> 8),
		                 (uint8_t)bits };
	return true;
}

void color_format(char text[COLOR_TEXT_SIZE], struct color color)
{
	snprintf(text, COLOR_TEXT_SIZE, "#%02x%02x%02x%02x", color.r, color.g, color.b, color.a);
	if (color.a == 255)
		text[strlen("#rrggbb")] = '\0';
}

static uint8_t mix_channel(uint8_t from, uint8_t to, double share)
{
	return (uint8_t)lround(from + (to - from) * share);
}

struct color color_mix(struct color from, struct color to, double share)
{
	return (struct color){ mix_channel(from.r, to.r, share), mix_channel(from.g, to.g, share),
		               mix_channel(from.b, to.b, share), mix_channel(from.a, to.a, share) };
}
