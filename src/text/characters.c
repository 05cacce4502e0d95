#include "text/characters.h"

#include <fribidi.h>
#include <hb.h>

#include "text/fallback.h"
#include "text/markup.h"

#define LINE_SEPARATOR 0x2028
#define PARAGRAPH_SEPARATOR 0x2029

static void append(struct characters *characters, uint32_t code)
{
	/* Few fonts have accents of their own, and macOS spells file names with them. */
	uint32_t *end = characters->codes + characters->count, composed;
	if (characters->count && code_is_mark(code) &&
	    hb_unicode_compose(hb_unicode_funcs_get_default(), end[-1], code, &composed))
		end[-1] = composed;
	else
		characters->codes[characters->count++] = code;
}

static void decode(struct characters *characters, const char *text, bool is_marked)
{
	hb_buffer_t *buffer = hb_buffer_create();
	hb_buffer_add_utf8(buffer, text, -1, 0, -1);
	unsigned count;
	const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &count);
	*characters = (struct characters){ .codes = xcalloc(count + 1, sizeof(uint32_t)),
		                           .items = xcalloc(count + 1, sizeof(struct character)) };
	struct character next = { 0 };
	for (unsigned i = 0; i < count; i++) {
		uint32_t code = infos[i].codepoint;
		if (is_marked && (code == MARK_COLOR || code == MARK_PLAIN)) {
			next.has_color = code == MARK_COLOR;
			if (next.has_color) {
				next.color = markup_color_at(text + infos[i].cluster);
				i += MARK_COLOR_DIGITS;
			}
			continue;
		}
		characters->items[characters->count] = next;
		bool before_newline = i + 1 < count && infos[i + 1].codepoint == '\n';
		if (code == '\n' || code == PARAGRAPH_SEPARATOR ||
		    (code == '\r' && !before_newline))
			append(characters, '\n');
		else if (code == '\t')
			append(characters, ' ');
		else if (code >= ' ' && !code_is_in(code, 0x7f, 0x9f))
			append(characters, code);
	}
	hb_buffer_destroy(buffer);
}

bool text_may_run_from_right(const char *text)
{
	const unsigned char first_byte_of_hebrew = 0xd6;
	while (*text && (unsigned char)*text < first_byte_of_hebrew)
		text++;
	return *text;
}

static void level_paragraph(const uint32_t *codes, size_t count, struct character *items)
{
	FriBidiCharType *types = xcalloc(count, sizeof(*types));
	FriBidiBracketType *brackets = xcalloc(count, sizeof(*brackets));
	FriBidiLevel *levels = xcalloc(count, sizeof(*levels));
	FriBidiStrIndex length = (FriBidiStrIndex)count;
	FriBidiParType direction = FRIBIDI_PAR_ON; /* that of its first letter */
	fribidi_get_bidi_types(codes, length, types);
	fribidi_get_bracket_types(codes, length, types, brackets);
	if (fribidi_get_par_embedding_levels_ex(types, brackets, length, &direction, levels)) {
		for (size_t i = 0; i < count; i++) {
			items[i].level = (uint8_t)levels[i];
			items[i].paragraph_level = direction == FRIBIDI_PAR_RTL;
		}
	}
	free(levels);
	free(brackets);
	free(types);
}

static void find_levels(struct characters *characters)
{
	uint32_t *codes = characters->codes;
	for (size_t start = 0, end; start < characters->count; start = end + 1) {
		for (end = start; end < characters->count && codes[end] != '\n';)
			end++;
		if (end > start)
			level_paragraph(codes + start, end - start, characters->items + start);
	}
	/* It ends a line within a paragraph, which matters only to direction. */
	for (size_t i = 0; i < characters->count; i++)
		codes[i] = codes[i] == LINE_SEPARATOR ? '\n' : codes[i];
}

static bool find_breaks(struct characters *characters)
{
	enum line_break *breaks = xcalloc(characters->count + 1, sizeof(*breaks));
	bool found = breaks_find(characters->codes, characters->count, breaks);
	for (size_t i = 0; i < characters->count; i++)
		characters->items[i].break_before = breaks[i];
	free(breaks);
	return found;
}

/* Spaces, digits and punctuation go with the script before them. */
static uint32_t script_of(struct cluster cluster, hb_script_t *context)
{
	if (cluster_is_emoji(cluster))
		return HB_SCRIPT_COMMON;
	hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), cluster.codes[0]);
	if ((script != HB_SCRIPT_COMMON && script != HB_SCRIPT_INHERITED) ||
	    cluster.codes[0] == '\n')
		*context = script;
	return *context;
}

/* HarfBuzz turns an outline font's brackets round by itself. */
static uint32_t facing(uint32_t code, const struct character *item)
{
	FriBidiChar mirrored;
	return item->level % 2 && item->font->own_size &&
	                       fribidi_get_mirror_char(code, &mirrored) &&
	                       item->font->type->has(item->font, mirrored)
	               ? mirrored
	               : code;
}

/* Appends what its font has a use for. The cluster may lie at or after the end of `kept`. */
static void keep(struct characters *kept, struct cluster cluster, struct character item)
{
	for (size_t i = 0; i < cluster.count; i++) {
		uint32_t code = cluster.codes[i];
		/* Only a shaper has a use for joiners, and a lost accent beats a box. */
		if (i > 0 && (code_is_invisible(code) ? item.font->own_size
		                                      : !item.font->type->has(item.font, code)))
			continue;
		kept->codes[kept->count] = facing(code, &item);
		kept->items[kept->count++] = item;
		item.break_before = BREAK_NONE;
	}
}

/* No line could break inside a ligature such as "fl". */
static void prevent_ligature(struct characters *kept)
{
	if (!kept->count || kept->codes[kept->count - 1] != 'f')
		return;
	struct character item = kept->items[kept->count - 1];
	item.break_before = BREAK_NONE;
	if (!item.font->own_size)
		keep(kept, (struct cluster){ (uint32_t[]){ NON_JOINER }, 1 }, item);
}

/* Also drops the invisible characters that have done their work. */
static bool choose_fonts(struct characters *characters, struct font *const *fonts)
{
	struct characters kept = { characters->codes, characters->items, 0 };
	hb_script_t script = HB_SCRIPT_COMMON;
	uint32_t number = 0;
	for (size_t i = 0; i < characters->count;) {
		struct cluster cluster = cluster_at(characters->codes + i);
		struct character item = characters->items[i];
		uint32_t base = cluster.codes[0];
		i += cluster.count;
		if (base == SOFT_HYPHEN || base == ZERO_WIDTH_SPACE)
			prevent_ligature(&kept);
		if (code_is_invisible(base))
			continue;
		item.number = number++;
		item.script = script_of(cluster, &script);
		item.font = base == '\n' ? font_pixel() : fallback_choose(fonts, cluster);
		if (!item.font)
			return false;
		keep(&kept, cluster, item);
	}
	characters->count = kept.count;
	return true;
}

bool characters_init(struct characters *characters, const char *text, struct font *const *fonts,
                     bool needs_breaks, bool is_marked)
{
	decode(characters, text, is_marked);
	if (text_may_run_from_right(text))
		find_levels(characters);
	if ((!needs_breaks || find_breaks(characters)) && choose_fonts(characters, fonts))
		return true;
	characters_finish(characters);
	return false;
}

void characters_finish(struct characters *characters)
{
	free(characters->codes);
	free(characters->items);
	*characters = (struct characters){ 0 };
}

size_t characters_count(const char *text, bool is_marked)
{
	struct characters characters;
	decode(&characters, text, is_marked);
	size_t count = 0;
	for (size_t i = 0; i < characters.count; i += cluster_at(characters.codes + i).count)
		count += !code_is_invisible(characters.codes[i]);
	characters_finish(&characters);
	return count;
}
