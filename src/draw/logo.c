#include "draw/logo.h"

#include <stdbool.h>
#include <string.h>

#include "base/util.h"

#define LETTER_ADVANCE 16
#define LETTER_HEIGHT 20
#define NIB 4
#define SLANT 4 /* rows for each step to the right */
#define DEPTH 3
#define LEFT 3
#define TOP 4

/* Each letter is one line through its corners, on a grid 10 wide and 16 high. */
static const struct letter {
	char name;
	int count;
	struct corner {
		int x, y;
	} corners[10];
} letters[] = {
	/* clang-format off */
	{ 'S', 10, { {10,0}, {2,0}, {0,2}, {0,6}, {2,8}, {8,8}, {10,10}, {10,14}, {8,16}, {0,16} } },
	{ 'C', 6, { {10,0}, {2,0}, {0,2}, {0,14}, {2,16}, {10,16} } },
	{ 'A', 8, { {0,16}, {0,3}, {3,0}, {7,0}, {10,3}, {10,16}, {10,10}, {0,10} } },
	{ 'N', 4, { {0,16}, {0,0}, {10,16}, {10,0} } },
	{ 'T', 4, { {0,0}, {10,0}, {5,0}, {5,16} } },
	{ 'G', 8, { {10,0}, {2,0}, {0,2}, {0,14}, {2,16}, {10,16}, {10,8}, {7,8} } },
	{ 'E', 7, { {10,0}, {0,0}, {0,8}, {7,8}, {0,8}, {0,16}, {10,16} } },
	/* clang-format on */
};

/* A colour for each row of the letters: the sky above a dark horizon, and the sunset below it. */
static const uint32_t chrome[LETTER_HEIGHT] = {
	0x1f7f8c, 0x1f7f8c, 0x2fb8b0, 0x2fb8b0, 0x2fb8b0, 0x7be8d4, 0x7be8d4,
	0x7be8d4, 0xd8fff2, 0xd8fff2, 0x632b80, 0xb94382, 0xe05a78, 0xe05a78,
	0xf57d6b, 0xf57d6b, 0xffa566, 0xffcb70, 0xffcb70, 0xffe98a,
};
static const uint32_t highlight = 0xfff8e0, side = 0x8c3585, far_side = 0x432371, ink = 0x140c2e;

struct face {
	bool at[LOGO_HEIGHT][LOGO_WIDTH];
};

static void dab(struct face *face, int left, int top)
{
	for (int y = top; y < top + NIB; y++) {
		int lean = (LETTER_HEIGHT - 1 - y) / SLANT;
		memset(&face->at[TOP + y][LEFT + left + lean], true, NIB);
	}
}

static void write_letter(struct face *face, const struct letter *letter, int left)
{
	const int steps = LETTER_HEIGHT - NIB;
	for (int i = 1; i < letter->count; i++) {
		struct corner from = letter->corners[i - 1], to = letter->corners[i];
		for (int step = 0; step <= steps; step++)
			dab(face, left + from.x + (to.x - from.x) * step / steps,
			    from.y + (to.y - from.y) * step / steps);
	}
}

static void write_word(struct face *face, const char *word)
{
	for (int place = 0; word[place]; place++) {
		for (size_t i = 0; i < LENGTH(letters); i++) {
			if (letters[i].name == word[place])
				write_letter(face, &letters[i], place * LETTER_ADVANCE);
		}
	}
}

static bool is_face(const struct face *face, int x, int y)
{
	return x >= 0 && x < LOGO_WIDTH && y >= 0 && y < LOGO_HEIGHT && face->at[y][x];
}

static bool touches_face(const struct face *face, int x, int y)
{
	return is_face(face, x - 1, y) || is_face(face, x + 1, y) || is_face(face, x, y - 1) ||
	       is_face(face, x, y + 1);
}

/* 0xRRGGBB, or 0 where the logo is clear. */
static uint32_t color_at(const struct face *face, int x, int y)
{
	if (is_face(face, x, y))
		return is_face(face, x, y - 1) ? chrome[y - TOP] : highlight;
	if (touches_face(face, x, y))
		return ink;
	for (int depth = 1; depth <= DEPTH; depth++) {
		if (touches_face(face, x - depth / DEPTH, y - depth))
			return depth < DEPTH ? side : far_side;
	}
	return 0;
}

struct image *logo_create(void)
{
	struct image *logo = image_create(LOGO_WIDTH, LOGO_HEIGHT);
	if (!logo)
		return NULL;

	struct face face = { 0 };
	write_word(&face, "SCANSTAGE");
	uint8_t *pixel = logo->pixels;
	for (int y = 0; y < LOGO_HEIGHT; y++) {
		for (int x = 0; x < LOGO_WIDTH; x++) {
			uint32_t color = color_at(&face, x, y);
			*pixel++ = (uint8_t)(color >> 16);
			*pixel++ = (uint8_t)(color >> 8);
			*pixel++ = (uint8_t)color;
			*pixel++ = color ? 0xff : 0;
		}
	}
	return logo;
}
