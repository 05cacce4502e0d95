#ifndef DRAW_COLOR_H
#define DRAW_COLOR_H

#include <stdbool.h>
#include <stdint.h>

/* Straight alpha, unless a name or comment says premultiplied. */
struct color {
	uint8_t r, g, b, a;
};

#define COLOR_WHITE ((struct color){ 255, 255, 255, 255 })
#define COLOR_BLACK ((struct color){ 0, 0, 0, 255 })
#define COLOR_TEXT_SIZE sizeof("#rrggbbaa")

/* Takes #rgb, #rrggbb and #rrggbbaa. */
bool color_parse(struct color *color, const char *text);
/* Leaves out an opaque alpha. */
void color_format(char text[COLOR_TEXT_SIZE], struct color color);

static inline uint8_t channel_multiply(unsigned a, unsigned b)
{
	return (uint8_t)((a * b + 127) / 255);
}

static inline struct color color_multiply(struct color a, struct color b)
{
	return (struct color){ channel_multiply(a.r, b.r), channel_multiply(a.g, b.g),
		               channel_multiply(a.b, b.b), channel_multiply(a.a, b.a) };
}

static inline struct color color_premultiply(struct color color, double opacity)
{
	uint8_t alpha = (uint8_t)(color.a * opacity + 0.5);
	return (struct color){ channel_multiply(color.r, alpha), channel_multiply(color.g, alpha),
		               channel_multiply(color.b, alpha), alpha };
}

/* `share` of the way from one to the other. */
struct color color_mix(struct color from, struct color to, double share);

/* The reverse of premultiplying. */
static inline struct color color_straighten(struct color color)
{
	unsigned alpha = color.a ? color.a : 1;
	return (struct color){ (uint8_t)((color.r * 255 + alpha / 2) / alpha),
		               (uint8_t)((color.g * 255 + alpha / 2) / alpha),
		               (uint8_t)((color.b * 255 + alpha / 2) / alpha), color.a };
}

/* `under` is opaque, and so is the result. */
static inline struct color color_over(struct color color, struct color under)
{
	struct color top = color_premultiply(color, 1);
	struct color rest = color_premultiply(under, 1 - color.a / 255.0);
	return (struct color){ (uint8_t)(top.r + rest.r), (uint8_t)(top.g + rest.g),
		               (uint8_t)(top.b + rest.b), 255 };
}

#endif
