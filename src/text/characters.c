#include "text/characters.h"

#include <hb.h>
#include <string.h>

#include "text/defaults.h"

#define NEUTRAL UINT8_MAX

static hb_unicode_general_category_t category_of(uint32_t code)
{
	return hb_unicode_general_category(hb_unicode_funcs_get_default(), code);
}

static bool is_invisible(uint32_t code)
{
	return category_of(code) == HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
	       (code >= 0xfe00 && code <= 0xfe0f) || (code >= 0xe0100 && code <= 0xe01ef);
}

static bool extends_cluster(uint32_t code)
{
	hb_unicode_general_category_t category = category_of(code);
	return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
	       category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
	       category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK || is_invisible(code);
}

static void append(struct characters *characters, uint32_t code)
{
	/* Few fonts have accents of their own, and macOS spells file names with them. */
	uint32_t *end = characters->codes + characters->count, composed;
	if (characters->count && extends_cluster(code) &&
	    hb_unicode_compose(hb_unicode_funcs_get_default(), end[-1], code, &composed))
		end[-1] = composed;
	else
		characters->codes[characters->count++] = code;
}

static void decode(struct characters *characters, const char *text)
{
	hb_buffer_t *buffer = hb_buffer_create();
	hb_buffer_add_utf8(buffer, text, -1, 0, -1);
	unsigned count;
	const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &count);
	*characters = (struct characters){ .codes = xcalloc(count + 1, sizeof(uint32_t)),
		                           .items = xcalloc(count + 1, sizeof(struct character)) };
	for (unsigned i = 0; i < count; i++) {
		uint32_t code = infos[i].codepoint;
		bool before_newline = i + 1 < count && infos[i + 1].codepoint == '\n';
		if (code == '\n' || (code == '\r' && !before_newline))
			append(characters, '\n');
		else if (code == '\t')
			append(characters, ' ');
		else if (category_of(code) != HB_UNICODE_GENERAL_CATEGORY_CONTROL)
			append(characters, code);
	}
	hb_buffer_destroy(buffer);
}

static bool has_all(struct font *font, const uint32_t *codes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!is_invisible(codes[i]) && !font->type->has(font, codes[i]))
			return false;
	return true;
}

static struct font *font_for(struct font *const *fonts, const uint32_t *cluster, size_t count)
{
	for (struct font *const *font = fonts; *font; font++)
		if (has_all(*font, cluster, count))
			return *font;
	struct font *font = default_font_for(cluster[0]);
	return count == 1 || has_all(font, cluster, count) ? font : font_for(fonts, cluster, 1);
}

static bool is_cjk(uint32_t code)
{
	return (code >= 0x2e80 && code <= 0x9fff) || (code >= 0xf900 && code <= 0xfaff) ||
	       (code >= 0xff00 && code <= 0xffef) || (code >= 0x20000 && code <= 0x3ffff);
}

static bool is_one_of(uint32_t code, const uint_least32_t *set)
{
	while (*set && *set != code)
		set++;
	return *set;
}

static bool may_break_between(uint32_t before, uint32_t after)
{
	static const uint_least32_t never_first[] =
		U"、。，．・：；？！ー〜々ゝゞヽヾ）］｝」』】〉》〕"
		U"ぁぃぅぇぉっゃゅょァィゥェォッャュョ,.:;!?)]}…";
	static const uint_least32_t never_last[] = U"（［｛「『【〈《〔([{";
	if (character_is_space(after))
		return false;
	if (character_is_space(before))
		return true;
	if (before == '-')
		return category_of(after) == HB_UNICODE_GENERAL_CATEGORY_UPPERCASE_LETTER ||
		       category_of(after) == HB_UNICODE_GENERAL_CATEGORY_LOWERCASE_LETTER;
	return (is_cjk(before) || is_cjk(after)) && !is_one_of(after, never_first) &&
	       !is_one_of(before, never_last);
}

/* Spaces and punctuation go right to left only between things that do. */
static void resolve_neutrals(struct characters *characters)
{
	struct character *items = characters->items;
	for (size_t start = 0, end; start < characters->count; start = end + 1) {
		for (end = start; items[end].level == NEUTRAL;)
			end++;
		uint8_t level = start ? MIN(items[start - 1].level, items[end].level) : 0;
		if (level == 2 && (end > start + 1 || characters->codes[start] == ' '))
			level = 1;
		for (size_t i = start; i < end; i++)
			items[i].level = level;
	}
}

static struct character classify(uint32_t code, hb_script_t *context)
{
	hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), code);
	bool is_shared = script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED;
	if (!is_shared || code == '\n')
		*context = script;
	uint8_t level = hb_script_get_horizontal_direction(*context) == HB_DIRECTION_RTL;
	if (category_of(code) == HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER)
		level *= 2;
	else if (is_shared && code != '\n')
		level = NEUTRAL;
	return (struct character){ .script = *context, .level = level };
}

void characters_init(struct characters *characters, const char *text, struct font *const *fonts)
{
	decode(characters, text);
	uint32_t *codes = characters->codes;
	hb_script_t script = HB_SCRIPT_COMMON;
	size_t kept = 0;
	uint32_t previous = 0;
	for (size_t start = 0, end; start < characters->count; start = end) {
		uint32_t base = codes[start];
		for (end = start + 1; end < characters->count && base != '\n'; end++)
			if (!extends_cluster(codes[end]))
				break;
		if (is_invisible(base))
			continue;
		struct character item = classify(base, &script);
		item.starts_word = may_break_between(previous, base);
		previous = base;
		item.font =
			base == '\n' ? font_pixel() : font_for(fonts, codes + start, end - start);
		for (size_t i = start; i < end; i++) {
			/* Only a shaper has a use for joiners, and a lost accent beats a box. */
			if (i > start &&
			    (is_invisible(codes[i]) ? item.font->own_size
			                            : !has_all(item.font, codes + i, 1)))
				continue;
			codes[kept] = codes[i];
			characters->items[kept++] = item;
			item.starts_word = false;
		}
	}
	characters->count = kept;
	resolve_neutrals(characters);
}

void characters_finish(struct characters *characters)
{
	free(characters->codes);
	free(characters->items);
}
