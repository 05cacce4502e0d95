#include "text/defaults.h"

#include <string.h>

#include "base/log.h"

static struct slot {
	const char *name;
	struct font *font;
	bool tried;
} slots[1 + MAX_FONTS] = { { .name = DEFAULT_FONT }, { .name = DEFAULT_FALLBACK_FONT } };

void default_fonts_init(const struct font_names *names)
{
	if (names->font)
		slots[0].name = names->font;
	for (size_t i = 0; i < names->fallback_count; i++)
		slots[1 + i].name = names->fallbacks[i];
}

void default_fonts_finish(void)
{
	for (struct slot *slot = slots; slot < slots + LENGTH(slots); slot++) {
		resource_unref((struct resource *)slot->font);
		*slot = (struct slot){ .name = slot->name };
	}
}

static struct font *font_in(struct slot *slot)
{
	if (slot->name && strcmp(slot->name, PIXEL_FONT_NAME) == 0)
		return font_pixel();
	if (slot->name && !slot->tried) {
		struct error error;
		slot->tried = true;
		slot->font = font_open(slot->name, &error);
		if (!slot->font)
			log_error("%s: %s; choose another with --%sfont", slot->name, error.message,
			          slot == slots ? "" : "fallback-");
	}
	return slot->font;
}

struct font *default_font(void)
{
	struct font *font = font_in(&slots[0]);
	return font ? font : font_pixel();
}

struct font *default_font_for(uint32_t character)
{
	for (size_t i = 0; i < LENGTH(slots); i++) {
		struct font *font = font_in(&slots[i]);
		if (font && font->type->has(font, character))
			return font;
	}
	return font_pixel();
}
