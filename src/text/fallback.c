#include "text/fallback.h"

#include <fontconfig/fontconfig.h>
#include <inttypes.h>

#include "base/log.h"
#include "text/defaults.h"
#include "text/installed.h"

#define MAX_MISSING_LOGGED 256

static bool has_letters(struct font *font)
{
	return font->type->has(font, 'A');
}

/* A font for words has a few plain smileys, and one for emoji has blank digits for its keycaps. */
static bool suits(struct font *font, const struct font_wish *wish)
{
	if (!font || !font_has_all(font, wish->cluster))
		return false;
	if (wish->is_emoji)
		return font->is_color || font->own_size || !has_letters(font);
	return !font->is_color || wish->cluster.codes[0] >= 0x80 || has_letters(font);
}

/* As installed_font_for. */
static bool search(struct font *const *fonts, struct font_wish *wish, struct font **found)
{
	for (size_t i = 0; (*found = fonts[i]); i++)
		if (suits(*found, wish))
			return true;
	for (size_t i = 0; i < DEFAULT_FONTS; i++)
		if (suits(*found = default_font_at(i), wish))
			return true;
	if (suits(*found = font_pixel(), wish))
		return true;
	wish->is_bold = (fonts[0] ? fonts[0] : default_font())->is_bold;
	return installed_font_for(wish, found);
}

static void log_missing(uint32_t code)
{
	static uint_least32_t logged[MAX_MISSING_LOGGED + 1];
	static size_t count;
	if (count == MAX_MISSING_LOGGED || code_is_one_of(code, logged))
		return;
	logged[count++] = code;
	FcChar8 spelt[FC_UTF8_MAX_LEN + 1] = "";
	FcUcs4ToUtf8(code, spelt);
	log_error("no font has U+%04" PRIX32 " (%s); install one that does, and restart%s", code,
	          (char *)spelt, count == MAX_MISSING_LOGGED ? ". No more will be named" : "");
}

struct font *fallback_choose(struct font *const *fonts, struct cluster cluster)
{
	struct font *font = NULL;
	struct font_wish wish = { cluster, .is_emoji = cluster_is_emoji(cluster) };
	if (wish.is_emoji && !search(fonts, &wish, &font))
		return NULL;
	wish.is_emoji = false;
	if (!font && !search(fonts, &wish, &font))
		return NULL;
	if (font)
		return font;
	if (cluster.count > 1)
		return fallback_choose(fonts, (struct cluster){ cluster.codes, 1 });
	log_missing(cluster.codes[0]);
	return font_pixel();
}
