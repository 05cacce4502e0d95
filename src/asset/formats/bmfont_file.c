/*
 * Reads a BMFont's measurements. The text and XML forms differ only in their punctuation. Exporters
 * write face="A & B" and letter="<", which no XML parser takes, so both are read as plain tags.
 */
#include "asset/formats/bmfont_file.h"

#include <ctype.h>
#include <expat.h>
#include <string.h>

#include "asset/byte_order.h"
#include "base/saved_text.h"

#define BLANKS " \t\r\n"
#define MAX_GLYPHS 65536
#define MAX_KERNINGS 262144
#define MAX_SIDE 1024
#define MAX_GLYPH_AREA (32 << 20) /* pixels, of them all */
#define MAX_OFFSET 32767
#define MAX_CODE 0x10ffff

static bool add_glyph(struct bmfont_file *file, struct bmfont_glyph glyph, struct error *error)
{
	if (file->glyphs.count == MAX_GLYPHS)
		return error_set(error, "a font may have at most %d characters", MAX_GLYPHS);
	if (MAX(glyph.width, glyph.height) > MAX_SIDE)
		return error_set(error, "a character may be at most %d pixels a side", MAX_SIDE);
	*array_push(&file->glyphs) = glyph;
	return true;
}

static bool add_kerning(struct bmfont_file *file, struct bmfont_kerning kerning,
                        struct error *error)
{
	if (file->kernings.count == MAX_KERNINGS)
		return error_set(error, "a font may have at most %d kerning pairs", MAX_KERNINGS);
	*array_push(&file->kernings) = kerning;
	return true;
}

/* Takes over `name`. */
static bool add_page(struct bmfont_file *file, int id, char *name, struct error *error)
{
	if (id >= MAX_BMFONT_PAGES) {
		free(name);
		return error_set(error, "a font may have at most %d pages", MAX_BMFONT_PAGES);
	}
	for (char *slash = name; (slash = strchr(slash, '\\'));)
		*slash = '/';
	free(file->pages[id]);
	file->pages[id] = name;
	return true;
}

static bool refuse_packed(struct error *error)
{
	return error_set(error,
	                 "its characters are packed into colour channels; export it without");
}

static bool refuse_cut(struct error *error)
{
	return error_set(error, "the file is cut short");
}

/* A line of the text form, or an element: a name, and then key=value or key="value". */
struct tag {
	const char *start, *end;
	bool is_xml;
	bool ok;
	struct error *error;
};

static bool starts_with_word(const char *text, const char *word)
{
	size_t length = strlen(word);
	return strncasecmp(text, word, length) == 0 && strchr(BLANKS "=", text[length]);
}

static const char *skip(const struct tag *tag, const char *text, const char *set, bool members)
{
	while (text < tag->end && (strchr(set, *text) != NULL) == members)
		text++;
	return text;
}

static const char *find_value(const struct tag *tag, const char *key, int *length)
{
	for (const char *next = skip(tag, tag->start, BLANKS, false); next < tag->end;) {
		const char *name = skip(tag, next, BLANKS, true);
		const char *value = skip(tag, skip(tag, name, BLANKS "=", false), BLANKS "=", true);
		bool quoted = value < tag->end && (*value == '"' || *value == '\'');
		const char quote[] = { *value, '\0' };
		value += quoted;
		next = skip(tag, value, quoted ? quote : BLANKS, false);
		*length = (int)(next - value);
		if (starts_with_word(name, key))
			return value;
		next += quoted && next < tag->end;
	}
	return NULL;
}

/* A missing number is 0, unless that is out of range. Some exporters write fractions. */
static int number(struct tag *tag, const char *key, int low, int high)
{
	int length = 0;
	const char *text = find_value(tag, key, &length);
	char *end = NULL;
	double value = text ? strtod(text, &end) : 0;
	if ((!text || (length > 0 && end == text + length)) && value >= low && value <= high)
		return (int)value;
	if (tag->ok)
		error_format(tag->error, "\"%s\" must be a number from %d to %d", key, low, high);
	tag->ok = false;
	return low;
}

static int offset(struct tag *tag, const char *key)
{
	return number(tag, key, -MAX_OFFSET, MAX_OFFSET);
}

static void take_attribute(void *data, const char *element, const char **attributes)
{
	char **name = data;
	free(*name);
	*name = xstrdup(attributes[1]);
}

/* A name that is not sound XML was never escaped, and stays as it is. */
static void unescape(char **name, char quote)
{
	char *element = xasprintf("<page file=%c%s%c/>", quote, *name, quote);
	XML_Parser parser = XML_ParserCreate(NULL);
	XML_SetUserData(parser, name);
	XML_SetStartElementHandler(parser, take_attribute);
	XML_Parse(parser, element, (int)strlen(element), true);
	XML_ParserFree(parser);
	free(element);
}

static bool read_page(struct bmfont_file *file, struct tag *tag)
{
	int length, id = number(tag, "id", 0, MAX_OFFSET);
	const char *value = find_value(tag, "file", &length);
	if (!value || !length)
		return error_set(tag->error, "a page needs a \"file\"");
	char *name = xasprintf("%.*s", length, value);
	if (tag->is_xml)
		unescape(&name, value[-1] == '\'' ? '\'' : '"');
	return add_page(file, id, name, tag->error);
}

static bool read_glyph(struct bmfont_file *file, struct tag *tag)
{
	int length;
	if (!find_value(tag, "xadvance", &length))
		return error_set(tag->error, "a character needs an \"xadvance\"");
	struct bmfont_glyph glyph = {
		.code = number(tag, "id", -1, MAX_CODE), /* -1 is the box for missing ones */
		.page = number(tag, "page", 0, MAX_BMFONT_PAGES - 1),
		.x = number(tag, "x", 0, MAX_OFFSET),
		.y = number(tag, "y", 0, MAX_OFFSET),
		.width = number(tag, "width", 0, MAX_SIDE),
		.height = number(tag, "height", 0, MAX_SIDE),
		.left = offset(tag, "xoffset"),
		.top = offset(tag, "yoffset"),
		.advance = offset(tag, "xadvance"),
	};
	return add_glyph(file, glyph, tag->error);
}

static bool read_kerning(struct bmfont_file *file, struct tag *tag)
{
	int length;
	if (!find_value(tag, "amount", &length))
		return error_set(tag->error, "a kerning pair needs an \"amount\"");
	struct bmfont_kerning kerning = { number(tag, "first", -1, MAX_CODE),
		                          number(tag, "second", -1, MAX_CODE),
		                          offset(tag, "amount") };
	return add_kerning(file, kerning, tag->error);
}

static bool read_tag(struct bmfont_file *file, struct tag *tag)
{
	if (starts_with_word(tag->start, "char"))
		return read_glyph(file, tag);
	if (starts_with_word(tag->start, "page"))
		return read_page(file, tag);
	if (starts_with_word(tag->start, "kerning"))
		return read_kerning(file, tag);
	if (starts_with_word(tag->start, "info"))
		file->font.own_size = abs(offset(tag, "size"));
	if (!starts_with_word(tag->start, "common"))
		return true;
	file->line_height = number(tag, "lineHeight", 1, MAX_OFFSET);
	file->base = offset(tag, "base");
	return !number(tag, "packed", 0, 1) || refuse_packed(tag->error);
}

/* Whether a last line with no line end stops before the value of a key. */
static bool ends_in_key(const struct tag *tag)
{
	const char *end = tag->end;
	while (end > tag->start && end[-1] == ' ')
		end--;
	const char *word = end;
	while (word > tag->start && isalpha((unsigned char)word[-1]))
		word--;
	return word < end && (word == tag->start || word[-1] == ' ');
}

/* Exporters miscount, so a count is believed only if the file ends among what it counts. */
static long lines_owed(const struct tag *tag, long owed)
{
	if (!starts_with_word(tag->start, "chars") && !starts_with_word(tag->start, "kernings"))
		return owed - (tag->start < tag->end);
	int length;
	const char *count = find_value(tag, "count", &length);
	return !count ? 0 : length ? MAX(strtol(count, NULL, 10), 0) : 1;
}

static bool read_tags(struct bmfont_file *file, const char *text, int *line, struct error *error)
{
	long owed = 0;
	struct tag tag = { .end = text, .ok = true, .error = error };
	tag.is_xml = text[strspn(text, BLANKS)] == '<';
	while (*tag.end) {
		tag.start = tag.end + strspn(tag.end, BLANKS "<");
		tag.end = tag.start + strcspn(tag.start, tag.is_xml ? "<" : "\r\n");
		struct tag inside = tag;
		while (tag.is_xml && inside.end > tag.start && strchr(BLANKS "/>", inside.end[-1]))
			inside.end--;
		if (!read_tag(file, &inside) || !inside.ok) {
			*line = line_number_at(text, tag.start);
			return false;
		}
		owed = lines_owed(&inside, owed);
	}
	bool is_whole =
		tag.is_xml ? strcasestr(text, "</font>") != NULL : owed <= 0 && !ends_in_key(&tag);
	return is_whole || refuse_cut(error);
}

static int u16(const uint8_t *bytes)
{
	return (int)little_endian(bytes, 2);
}

static int s16(const uint8_t *bytes)
{
	return (int16_t)u16(bytes);
}

static uint32_t u32(const uint8_t *bytes)
{
	return little_endian(bytes, 4);
}

static bool read_block(struct bmfont_file *file, int kind, const uint8_t *at, const uint8_t *end,
                       struct error *error)
{
	enum {
		INFO = 1,
		COMMON,
		PAGES,
		GLYPHS,
		KERNINGS
	};
	bool ok = true;
	if (kind == INFO && end - at >= 2)
		file->font.own_size = abs(s16(at));
	if (kind == COMMON && end - at >= 11) {
		file->line_height = u16(at);
		file->base = u16(at + 2);
		/* Writers disagree on which end of the byte the flag is at. */
		ok = !(at[10] & 0x81) || refuse_packed(error);
	}
	for (int id = 0; ok && kind == PAGES && at < end; at += strlen((const char *)at) + 1)
		ok = add_page(file, id++, xstrdup((const char *)at), error);
	for (; ok && kind == GLYPHS && end - at >= 20; at += 20)
		ok = add_glyph(file,
		               (struct bmfont_glyph){ (int)u32(at), at[18], u16(at + 4),
		                                      u16(at + 6), u16(at + 8), u16(at + 10),
		                                      s16(at + 12), s16(at + 14), s16(at + 16) },
		               error);
	for (; ok && kind == KERNINGS && end - at >= 10; at += 10)
		ok = add_kerning(
			file,
			(struct bmfont_kerning){ (int)u32(at), (int)u32(at + 4), s16(at + 8) },
			error);
	return ok && ((kind != GLYPHS && kind != KERNINGS) || at == end || refuse_cut(error));
}

static bool read_blocks(struct bmfont_file *file, const uint8_t *bytes, size_t size,
                        struct error *error)
{
	if (bytes[3] != 3)
		return error_set(error,
		                 "only version 3 of the binary form is read; export it as text");
	for (const uint8_t *block = bytes + 4, *end = bytes + size, *next; block < end;
	     block = next) {
		if (end - block < 5 || u32(block + 1) > (size_t)(end - block - 5))
			return refuse_cut(error);
		next = block + 5 + u32(block + 1);
		if (!read_block(file, block[0], block + 5, next, error))
			return false;
	}
	return true;
}

static bool check(const struct bmfont_file *file, struct error *error)
{
	if (!file->line_height || !file->glyphs.count)
		return error_set(error, "the BMFont has no %s",
		                 file->line_height ? "characters" : "\"lineHeight\"");
	int64_t area = 0;
	array_for_each(glyph, &file->glyphs) {
		area += (int64_t)glyph->width * glyph->height;
		if (glyph->page >= MAX_BMFONT_PAGES || !file->pages[glyph->page])
			return error_set(error, "character %d is on page %d, which is not listed",
			                 glyph->code, glyph->page);
	}
	return area <= MAX_GLYPH_AREA ||
	       error_set(error, "its characters may cover at most %d pixels", MAX_GLYPH_AREA);
}

static void destroy(struct resource *resource)
{
	struct bmfont_file *file = (struct bmfont_file *)resource;
	for (size_t i = 0; i < MAX_BMFONT_PAGES; i++)
		free(file->pages[i]);
	array_finish(&file->glyphs);
	array_finish(&file->kernings);
	free(file);
}

bool bmfont_is_known(const char *bytes)
{
	const char *text = bytes + strspn(bytes, BLANKS);
	return strncmp(bytes, "BMF", 3) == 0 || starts_with_word(text, "info") ||
	       starts_with_word(text, "common") || (*text == '<' && strstr(text, "<common"));
}

struct bmfont_file *bmfont_parse(const char *bytes, size_t size, int *line, struct error *error)
{
	struct bmfont_file *file = xcalloc(1, sizeof(*file));
	bool ok = *bytes == 'B' ? read_blocks(file, (const uint8_t *)bytes, size, error)
	                        : read_tags(file, bytes, line, error);
	if (!ok || !check(file, error)) {
		destroy(&file->font.resource);
		return NULL;
	}
	qsort(file->glyphs.items, file->glyphs.count, sizeof(*file->glyphs.items),
	      bmfont_compare_glyphs);
	if (file->kernings.count)
		qsort(file->kernings.items, file->kernings.count, sizeof(*file->kernings.items),
		      bmfont_compare_kernings);
	file->font.resource =
		(struct resource){ .references = 1, .bytes = size, .destroy = destroy };
	file->font.identity = font_new_identity();
	if (!file->font.own_size)
		file->font.own_size = file->line_height;
	return file;
}
