/* Tells a palette's format by its content, since ".pal" alone stands for several. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "asset/formats/text.h"
#include "asset/picture/picture.h"
#include "base/saved_text.h"

#define BLANKS " \t"
#define PALETTE_FORMATS "a palette is a GIMP .gpl, a JASC .pal, a .hex or a PNG file"

struct parser {
	struct palette *palette;
	struct error *error;
	char *rest; /* NULL at the end */
	char *line; /* without the blanks around it */
	int line_number;
};

/* Passes over empty lines. */
static bool next_line(struct parser *parser)
{
	while (parser->rest) {
		parser->line = text_trim(text_cut_line(&parser->rest), BLANKS);
		parser->line_number++;
		if (*parser->line)
			return true;
	}
	return false;
}

static bool starts_with(const char *text, const char *start)
{
	return strncasecmp(text, start, strlen(start)) == 0;
}

/* The line is not quoted, as the file may be one that only the daemon can read. */
static bool expected(const struct parser *parser, const char *what)
{
	return error_set(parser->error, "expected %s", what);
}

static bool add_color(struct parser *parser, struct color color)
{
	struct palette *palette = parser->palette;
	if (palette->count == MAX_PALETTE_COLORS)
		return error_set(parser->error, "a palette has at most %d colours",
		                 MAX_PALETTE_COLORS);
	palette->colors[palette->count++] = color;
	return true;
}

/* Takes digits that a blank or the end follows. */
static bool take_number(char **text, unsigned long *number)
{
	*text += strspn(*text, BLANKS);
	if (!isdigit((unsigned char)**text))
		return false;
	*number = strtoul(*text, text, 10);
	return !**text || isblank((unsigned char)**text);
}

/* What follows blue is a name, or the alpha that Aseprite adds. */
static bool add_decimal_color(struct parser *parser)
{
	unsigned long rgb[3];
	char *text = parser->line;
	for (size_t i = 0; i < LENGTH(rgb); i++)
		if (!take_number(&text, &rgb[i]) || rgb[i] > UINT8_MAX)
			return expected(parser,
			                "red, green and blue from 0 to 255, like 255 128 0");
	return add_color(parser,
	                 (struct color){ (uint8_t)rgb[0], (uint8_t)rgb[1], (uint8_t)rgb[2], 255 });
}

static bool read_gimp(struct parser *parser)
{
	while (next_line(parser)) {
		const char *line = parser->line;
		bool is_remark = *line == '#' || starts_with(line, "Name:") ||
		                 starts_with(line, "Columns:") || starts_with(line, "Channels:");
		if (!is_remark && !add_decimal_color(parser))
			return false;
	}
	return true;
}

static bool read_jasc(struct parser *parser)
{
	unsigned long count;
	if (!next_line(parser) || strcmp(parser->line, "0100") != 0)
		return expected(parser, "the version, 0100");
	if (!next_line(parser) || !take_number(&parser->line, &count) || *parser->line)
		return expected(parser, "the number of colours");
	int count_line = parser->line_number;
	while (next_line(parser))
		if (!add_decimal_color(parser))
			return false;
	if (count == (unsigned long)parser->palette->count)
		return true;
	parser->line_number = count_line;
	return error_set(parser->error, "the count is %lu, but the file has %d colours", count,
	                 parser->palette->count);
}

/* Eight digits are refused: programs differ on which end the alpha is at. */
static bool parse_hex(struct color *color, const char *line)
{
	char text[sizeof("#rrggbb")] = "#";
	line += *line == '#';
	if (strlen(line) != strlen("rrggbb"))
		return false;
	memcpy(text + 1, line, strlen("rrggbb"));
	return color_parse(color, text);
}

static bool read_hex(struct parser *parser)
{
	do {
		struct color color;
		if (!parse_hex(&color, parser->line))
			return expected(parser,
			                parser->palette->count
			                        ? "one colour of six hex digits, like ff8000"
			                        : "\"GIMP Palette\", \"JASC-PAL\" or a colour "
			                          "like ff8000; " PALETTE_FORMATS);
		if (!add_color(parser, color))
			return false;
	} while (next_line(parser));
	return true;
}

static bool read_any(struct parser *parser)
{
	if (!next_line(parser))
		return true;
	if (starts_with(parser->line, "GIMP Palette"))
		return read_gimp(parser);
	return starts_with(parser->line, "JASC-PAL") ? read_jasc(parser) : read_hex(parser);
}

static bool read_text(struct palette *palette, const struct asset_input *input, struct error *error)
{
	struct text_file *file = (struct text_file *)text_decoder.decode(input, error);
	if (!file)
		return error_prefix(error, PALETTE_FORMATS);
	struct parser parser = { .palette = palette, .error = error, .rest = file->text };
	bool ok = read_any(&parser);
	if (!ok)
		*input->error_line = parser.line_number;
	resource_unref(&file->resource);
	return ok;
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct palette *palette = palette_create();
	bool ok = picture_is_known(input) ? picture_read_colors(palette, input, error)
	                                  : read_text(palette, input, error);
	if (ok && (palette->count > 0 || error_set(error, "the palette has no colours")))
		return &palette->resource;
	resource_unref(&palette->resource);
	return NULL;
}

const struct asset_decoder palette_decoder = { .is_slow = picture_is_slow, .decode = decode };
