/* The built-in pixel font, as a font. */
#include "draw/pixel_font.h"
#include "text/font.h"

#define OWN_SIZE 8
#define ASCENT 8 /* a row more than a capital, which centres one in its line */
#define CAPITAL_HEIGHT 7
#define BOX 0x7f

static bool has(struct font *font, uint32_t character)
{
	return character < BOX;
}

static struct font_metrics metrics(struct font *font, struct strike strike)
{
	return (struct font_metrics){ ASCENT, PIXEL_FONT_LINE_HEIGHT };
}

static void shape(struct font *font, struct strike strike, const struct run *run,
                  struct shaped_glyphs *glyphs)
{
	for (size_t i = run->start; i < run->end; i++)
		*array_push(&glyphs->list) = (struct shaped_glyph){
			.id = MIN(run->text[i], BOX),
			.cluster = (uint32_t)i,
			.advance = PIXEL_FONT_ADVANCE,
		};
}

static struct glyph draw(struct font *font, struct strike strike, uint32_t id)
{
	const char text[] = { (char)id, '\0' };
	return (struct glyph){ id == ' ' ? NULL : pixel_font_render(text), .top = -CAPITAL_HEIGHT };
}

struct font *font_pixel(void)
{
	static const struct font_type type = { has, metrics, shape, draw };
	/* Its first reference is never dropped, and no other font has its identity. */
	static struct font font = {
		.resource.references = 1, .type = &type, .own_size = OWN_SIZE, .is_named = true
	};
	return &font;
}
