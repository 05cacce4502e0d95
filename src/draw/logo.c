#include "draw/logo.h"

#include <stdbool.h>

#include "base/util.h"

#define LETTER_ADVANCE 16
#define SLANT 4 /* rows for each step to the right */
#define SHADOW_DEPTH 2

/* Letters are built like those of a segment display, from bars with round ends. */
enum segment {
	TOP = 1 << 0,
	MIDDLE = 1 << 1,
	BOTTOM = 1 << 2,
	UPPER_LEFT = 1 << 3,
	LOWER_LEFT = 1 << 4,
	UPPER_RIGHT = 1 << 5,
	LOWER_RIGHT = 1 << 6,
	ASCENDER = 1 << 7,
	DESCENDER = 1 << 8,
	LEFT = UPPER_LEFT | LOWER_LEFT,
	RIGHT = UPPER_RIGHT | LOWER_RIGHT,
};

static const struct bar {
	enum segment segment;
	int left, top, width, height;
} bars[] = {
	{ TOP, 0, 5, 14, 4 },          { MIDDLE, 0, 11, 14, 4 },     { BOTTOM, 0, 17, 14, 4 },
	{ UPPER_LEFT, 0, 5, 5, 10 },   { LOWER_LEFT, 0, 11, 5, 10 }, { UPPER_RIGHT, 9, 5, 5, 10 },
	{ LOWER_RIGHT, 9, 11, 5, 10 }, { ASCENDER, 0, 0, 5, 9 },     { DESCENDER, 9, 17, 5, 11 },
	{ DESCENDER, 0, 24, 14, 4 },
};

static const unsigned letters[] = {
	TOP | UPPER_LEFT | MIDDLE | LOWER_RIGHT | BOTTOM, /* s */
	TOP | LEFT | BOTTOM,                              /* c */
	TOP | RIGHT | MIDDLE | LOWER_LEFT | BOTTOM,       /* a */
	TOP | LEFT | RIGHT,                               /* n */
	TOP | UPPER_LEFT | MIDDLE | LOWER_RIGHT | BOTTOM, /* s */
	ASCENDER | TOP | LEFT | BOTTOM,                   /* t */
	TOP | RIGHT | MIDDLE | LOWER_LEFT | BOTTOM,       /* a */
	TOP | LEFT | RIGHT | BOTTOM | DESCENDER,          /* g */
	TOP | LEFT | UPPER_RIGHT | MIDDLE | BOTTOM,       /* e */
};

/* A colour for each row of the letters: a sunset, with a dimmer scanline ending each band. */
static const uint32_t sunset[] = {
	0xffffff, 0xfff8e0, 0xfff8e0, 0xfff8e0, 0xfff8e0, 0xfff8e0, 0xffe98a,
	0xffe98a, 0xf5c85c, 0xffc94f, 0xffc94f, 0xffb347, 0xff9a48, 0xe8743c,
	0xff7a55, 0xff6a5c, 0xd9456a, 0xff4f7e, 0xf5458a, 0xc22f84, 0xe03a9a,
	0xc936a5, 0x9a2c9c, 0xb135b5, 0xa23ac4, 0x7c2fb0, 0x8a3fd6, 0x7a3fd6,
};
static const uint32_t shadow = 0x3b2a86, outline = 0x140c2e;

static bool is_in_bar(const struct bar *bar, int x, int y)
{
	int from_side = MIN(x - bar->left, bar->left + bar->width - 1 - x);
	int from_end = MIN(y - bar->top, bar->top + bar->height - 1 - y);
	return from_side >= 0 && from_end >= 0 && from_side + from_end > 0;
}

static bool is_face(int x, int y)
{
	x -= ((int)LENGTH(sunset) - y) / SLANT;
	if (x < 0 || x >= (int)LENGTH(letters) * LETTER_ADVANCE)
		return false;
	for (const struct bar *bar = bars; bar < bars + LENGTH(bars); bar++) {
		if (letters[x / LETTER_ADVANCE] & bar->segment &&
		    is_in_bar(bar, x % LETTER_ADVANCE, y))
			return true;
	}
	return false;
}

static bool is_solid(int x, int y)
{
	for (int depth = 0; depth <= SHADOW_DEPTH; depth++) {
		if (is_face(x - depth / 2, y - depth))
			return true;
	}
	return false;
}

/* 0xRRGGBB, or 0 where the logo is clear. */
static uint32_t color_at(int x, int y)
{
	if (is_face(x, y))
		return sunset[y];
	if (is_solid(x, y))
		return shadow;
	if (is_solid(x - 1, y) || is_solid(x + 1, y) || is_solid(x, y - 1) || is_solid(x, y + 1))
		return outline;
	return 0;
}

struct image *logo_create(void)
{
	struct image *logo = image_create(LOGO_WIDTH, LOGO_HEIGHT);
	if (!logo)
		return NULL;

	uint8_t *pixel = logo->pixels;
	for (int y = 0; y < LOGO_HEIGHT; y++) {
		for (int x = 0; x < LOGO_WIDTH; x++) {
			uint32_t color = color_at(x - 2, y - 1);
			*pixel++ = (uint8_t)(color >> 16);
			*pixel++ = (uint8_t)(color >> 8);
			*pixel++ = (uint8_t)color;
			*pixel++ = color ? 0xff : 0;
		}
	}
	return logo;
}
