#include "text/defaults.h"

#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "text/breaks.h"
#include "text/installed.h"

static struct slot {
	const char *name;
	struct font *font;
	bool tried;
} slots[DEFAULT_FONTS] = { { .name = DEFAULT_FONT }, { .name = DEFAULT_FALLBACK_FONT } };

static void name_slot(struct slot *slot, const char *name)
{
	slot->name = name;
	/* Later, frames would have to wait for it. */
	if (strcmp(name, PIXEL_FONT_NAME) != 0 && !strchr(name, '/') && access(name, F_OK) < 0)
		slot->font = installed_font_open(name, &(struct error){ "" });
	slot->tried = slot->font;
}

void default_fonts_init(const struct font_names *names)
{
	if (names->font)
		name_slot(&slots[0], names->font);
	for (size_t i = 0; i < names->fallback_count; i++)
		name_slot(&slots[1 + i], names->fallbacks[i]);
}

void default_fonts_finish(void)
{
	for (struct slot *slot = slots; slot < slots + LENGTH(slots); slot++) {
		resource_unref((struct resource *)slot->font);
		*slot = (struct slot){ .name = slot->name };
	}
	installed_fonts_finish();
	breaks_finish();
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

struct font *default_font_at(size_t index)
{
	return font_in(&slots[index]);
}
