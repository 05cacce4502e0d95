#include "text/clusters.h"

#include <hb.h>

#define FIRST_MARK 0x300
#define JOINER 0x200d
#define KEYCAP 0x20e3
#define AS_TEXT 0xfe0e
#define AS_EMOJI 0xfe0f

static hb_unicode_general_category_t category_of(uint32_t code)
{
	return hb_unicode_general_category(hb_unicode_funcs_get_default(), code);
}

bool code_is_invisible(uint32_t code)
{
	if (code < 0x600)
		return code == SOFT_HYPHEN;
	/* Arabic's number signs and its end of a verse are format characters with ink. */
	if (code < 0x1000)
		return code == 0x61c;
	return category_of(code) == HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
	       code_is_in(code, 0xfe00, 0xfe0f) || code_is_in(code, 0xe0100, 0xe01ef);
}

bool code_is_mark(uint32_t code)
{
	if (code < FIRST_MARK)
		return false;
	hb_unicode_general_category_t category = category_of(code);
	return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
	       category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
	       category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK;
}

bool code_is_cased(uint32_t code)
{
	return category_of(code) == HB_UNICODE_GENERAL_CATEGORY_UPPERCASE_LETTER ||
	       category_of(code) == HB_UNICODE_GENERAL_CATEGORY_LOWERCASE_LETTER;
}

static bool is_flag_letter(uint32_t code)
{
	return code_is_in(code, 0x1f1e6, 0x1f1ff);
}

static bool is_skin_tone(uint32_t code)
{
	return code_is_in(code, 0x1f3fb, 0x1f3ff);
}

static bool is_pictograph(uint32_t code)
{
	return code_is_in(code, 0x2190, 0x2bff) || code_is_in(code, 0x1f000, 0x1faff);
}

/* Whether the code at `index`, which is not the first, belongs to the cluster. */
static bool extends(const uint32_t *codes, size_t index)
{
	uint32_t code = codes[index];
	if (code < FIRST_MARK)
		return false;
	if (code_is_mark(code) || code == JOINER || code == NON_JOINER ||
	    code == 0x180e /* Mongolian's vowel separator */ ||
	    code_is_in(code, 0xe0020, 0xe007f) /* the tags of a region's flag */)
		return true;
	if (is_flag_letter(code))
		return index == 1 && is_flag_letter(codes[0]);
	return is_pictograph(codes[0]) &&
	       (is_skin_tone(code) || (codes[index - 1] == JOINER && is_pictograph(code)));
}

struct cluster cluster_at(const uint32_t *codes)
{
	size_t count = 1;
	if (codes[0] != '\n' && !code_is_invisible(codes[0]))
		while (extends(codes, count))
			count++;
	return (struct cluster){ codes, count };
}

bool cluster_is_emoji(struct cluster cluster)
{
	/* Unicode's Emoji_Presentation, below the blocks that are all pictures. */
	static const uint_least32_t older[] = U"⌚⌛⏩⏪⏫⏬⏰⏳◽◾☔☕♈♉♊♋♌♍♎♏♐♑♒♓♿⚓⚡⚪⚫⚽⚾"
					      U"⛄⛅⛎⛔⛪⛲⛳⛵⛺⛽✅✊✋✨❌❎❓❔❕❗➕➖➗➰➿⬛⬜⭐⭕🀄🃏";
	uint32_t base = cluster.codes[0], next = cluster.count > 1 ? cluster.codes[1] : 0;
	if (next == AS_TEXT || next == AS_EMOJI || next == KEYCAP)
		return next != AS_TEXT;
	return is_pictograph(base) && (base >= 0x1f18e || next == JOINER || is_skin_tone(next) ||
	                               code_is_one_of(base, older));
}
