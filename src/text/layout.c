#include "text/layout.h"

#include <string.h>

#include "text/characters.h"
#include "text/defaults.h"
#include "text/glyph_cache.h"

#define LARGEST_CRISP_SIZE 24
#define SMALLEST_SHRUNK_SIZE 6
/* The area of its distinct characters, past which a text is drawn smaller and magnified. */
#define MAX_DRAWN_AREA (4 << 20)
#define MAX_DISTINCT 8191 /* a prime, since codes are counted by their remainders */
#define MAX_ALL_LENGTH (1 << 20)

static size_t all_length; /* of the texts of all layouts */

struct line {
	size_t start, end; /* glyphs */
	double width;
};

/* A text being set at one size. */
struct setter {
	const struct text_style *style;
	struct characters characters;
	int size, largest_drawn;
	struct shaped_glyphs glyphs;
	ARRAY(struct line) lines;
	struct font_metrics metrics; /* of the first font, magnified */
	double line_step;
	struct vec2 extent;
	bool broke_word;
};

struct sizing {
	struct strike strike;
	double scale;
};

static struct sizing sizing_of(const struct setter *setter, const struct font *font)
{
	bool smooth = setter->style->smooth;
	if (font->own_size) {
		double scale = (double)setter->size / font->own_size;
		return (struct sizing){ { font->own_size, false },
			                smooth ? scale : MAX(floor(scale), 1) };
	}
	int size = MIN(setter->size, setter->largest_drawn);
	return (struct sizing){ { size, smooth || size > LARGEST_CRISP_SIZE },
		                (double)setter->size / size };
}

static const struct character *character_of(const struct setter *setter, size_t glyph)
{
	return &setter->characters.items[setter->glyphs.list.items[glyph].cluster];
}

static bool is_space(const struct setter *setter, size_t glyph)
{
	return character_is_space(
		setter->characters.codes[setter->glyphs.list.items[glyph].cluster]);
}

static void shape_paragraph(struct setter *setter, size_t start, size_t end)
{
	const struct character *items = setter->characters.items;
	struct run run = { .text = setter->characters.codes, .text_length = end };
	for (run.start = start; run.start < end; run.start = run.end) {
		const struct character *first = &items[run.start];
		for (run.end = run.start + 1; run.end < end; run.end++)
			if (items[run.end].font != first->font ||
			    items[run.end].script != first->script ||
			    items[run.end].level != first->level)
				break;
		run.script = first->script;
		run.right_to_left = first->level == 1;
		struct sizing sizing = sizing_of(setter, first->font);
		size_t added = setter->glyphs.list.count;
		first->font->type->shape(first->font, sizing.strike, &run, &setter->glyphs);
		for (; added < setter->glyphs.list.count; added++)
			setter->glyphs.list.items[added].advance *= sizing.scale;
	}
}

/* Where the line that begins at `start` gives way to the next. Spaces hang over the edge. */
static size_t find_break(struct setter *setter, size_t start, double width)
{
	const struct shaped_glyph *glyphs = setter->glyphs.list.items;
	size_t word = start, cluster = start;
	double pen = 0;
	for (size_t i = start; i < setter->glyphs.list.count; i++) {
		if (i > start && glyphs[i].cluster != glyphs[i - 1].cluster) {
			cluster = i;
			word = character_of(setter, i)->starts_word ? i : word;
		}
		pen += glyphs[i].advance;
		if (pen > width && cluster > start && !is_space(setter, i)) {
			setter->broke_word |= word == start;
			return word > start ? word : cluster;
		}
	}
	return setter->glyphs.list.count;
}

static void break_lines(struct setter *setter, size_t start)
{
	const struct text_style *style = setter->style;
	/* With no height to fill, shrinking is instead of wrapping. */
	double width = style->shrink && isinf(style->height) ? INFINITY : style->width;
	do {
		size_t next = find_break(setter, start, width);
		struct line line = { start, next, 0 };
		while (next < setter->glyphs.list.count && line.end > start &&
		       is_space(setter, line.end - 1))
			line.end--;
		for (size_t i = start; i < line.end; i++)
			line.width += setter->glyphs.list.items[i].advance;
		*array_push(&setter->lines) = line;
		setter->extent.x = MAX(setter->extent.x, ceil(line.width));
		start = next;
	} while (start < setter->glyphs.list.count);
}

static void set_at(struct setter *setter, int size)
{
	setter->size = size;
	setter->glyphs.list.count = setter->lines.count = 0;
	setter->extent.x = 0;
	setter->broke_word = false;
	for (size_t start = 0, end; start < setter->characters.count; start = end + 1) {
		for (end = start; end < setter->characters.count; end++)
			if (setter->characters.codes[end] == '\n')
				break;
		size_t first = setter->glyphs.list.count;
		shape_paragraph(setter, start, end);
		break_lines(setter, first);
	}

	struct font *font = setter->style->fonts[0] ? setter->style->fonts[0] : default_font();
	struct sizing sizing = sizing_of(setter, font);
	struct font_metrics metrics = font->type->metrics(font, sizing.strike);
	setter->metrics = (struct font_metrics){ round(metrics.ascent * sizing.scale),
		                                 round(metrics.line_height * sizing.scale) };
	setter->line_step = round(setter->metrics.line_height * setter->style->line_spacing);
	setter->extent.y = setter->metrics.line_height +
	                   setter->line_step * (double)(MAX(setter->lines.count, 1) - 1);
}

static bool fits(const struct setter *setter, bool whole_words)
{
	return setter->extent.x <= setter->style->width &&
	       setter->extent.y <= setter->style->height && !(whole_words && setter->broke_word);
}

/* Sets the text at the largest size that fits, or else at the smallest. */
static bool shrink(struct setter *setter, int size, bool whole_words)
{
	int low = MIN(size, SMALLEST_SHRUNK_SIZE), high = size;
	for (int next = high; low < high; next = (low + high + 1) / 2) {
		set_at(setter, next);
		if (fits(setter, whole_words))
			low = next;
		else
			high = next - 1;
	}
	if (setter->size != low)
		set_at(setter, low);
	return fits(setter, whole_words);
}

/* Turns round each stretch of the line that is at `level` or above. */
static void reverse_level(struct setter *setter, const struct line *line, uint8_t level)
{
	struct shaped_glyph *glyphs = setter->glyphs.list.items;
	for (size_t start = line->start, end; start < line->end; start = end + 1) {
		for (end = start; end < line->end && character_of(setter, end)->level >= level;)
			end++;
		for (size_t left = start, right = end; left + 1 < right; left++, right--) {
			struct shaped_glyph swapped = glyphs[left];
			glyphs[left] = glyphs[right - 1];
			glyphs[right - 1] = swapped;
		}
	}
}

static void place_line(struct text_layout *layout, struct setter *setter, const struct line *line,
                       struct vec2 pen)
{
	reverse_level(setter, line, 2);
	reverse_level(setter, line, 1);
	for (size_t i = line->start; i < line->end; i++) {
		const struct shaped_glyph *shaped = &setter->glyphs.list.items[i];
		struct font *font = character_of(setter, i)->font;
		struct sizing sizing = sizing_of(setter, font);
		struct glyph glyph = glyph_cache_get(font, sizing.strike, shaped->id);
		if (glyph.image) {
			struct rect area = { pen.x + (shaped->x + glyph.left) * sizing.scale,
				             pen.y + (shaped->y + glyph.top) * sizing.scale,
				             glyph.image->width * sizing.scale,
				             glyph.image->height * sizing.scale };
			layout->bounds =
				layout->glyphs.count ? rect_union(layout->bounds, area) : area;
			*array_push(&layout->glyphs) =
				(struct placed_glyph){ glyph.image, area,
				                       setter->style->smooth ||
				                               sizing.strike.antialiased };
		}
		pen.x += shaped->advance;
	}
}

static void place(struct text_layout *layout, struct setter *setter)
{
	const struct text_style *style = setter->style;
	layout->size = (struct vec2){ isinf(style->width) ? setter->extent.x : style->width,
		                      isinf(style->height) ? setter->extent.y : style->height };
	double baseline = floor((layout->size.y - setter->extent.y) * style->valign / 2) +
	                  setter->metrics.ascent;
	array_for_each(line, &setter->lines) {
		double left = floor((layout->size.x - line->width) * style->align / 2);
		place_line(layout, setter, line, (struct vec2){ left, baseline });
		baseline += setter->line_step;
	}
}

static int largest_drawn_size(const struct characters *characters)
{
	bool seen[MAX_DISTINCT] = { false };
	int distinct = 0;
	for (size_t i = 0; i < characters->count; i++) {
		distinct += !seen[characters->codes[i] % MAX_DISTINCT];
		seen[characters->codes[i] % MAX_DISTINCT] = true;
	}
	return (int)sqrt((double)MAX_DRAWN_AREA / MAX(distinct, 1));
}

void text_layout_set(struct text_layout *layout, const char *text, const struct text_style *style)
{
	text_layout_finish(layout);
	layout->is_put_off = all_length + strlen(text) > MAX_ALL_LENGTH;
	if (layout->is_put_off)
		return;
	layout->length = strlen(text);
	all_length += layout->length;

	struct setter setter = { .style = style };
	characters_init(&setter.characters, text, style->fonts);
	setter.largest_drawn = largest_drawn_size(&setter.characters);
	int size = style->size ? style->size : text_default_size(style->fonts[0]);
	if (!style->shrink)
		set_at(&setter, size);
	else if (!shrink(&setter, size, true))
		shrink(&setter, size, false);
	place(layout, &setter);
	array_finish(&setter.lines);
	array_finish(&setter.glyphs.list);
	characters_finish(&setter.characters);
}

void text_layout_finish(struct text_layout *layout)
{
	array_for_each(glyph, &layout->glyphs)
		resource_unref(&glyph->image->resource);
	array_finish(&layout->glyphs);
	all_length -= layout->length;
	*layout = (struct text_layout){ 0 };
}

bool text_style_equal(const struct text_style *a, const struct text_style *b)
{
	return memcmp(a->fonts, b->fonts, sizeof(a->fonts)) == 0 && a->size == b->size &&
	       a->width == b->width && a->height == b->height &&
	       a->line_spacing == b->line_spacing && a->align == b->align &&
	       a->valign == b->valign && a->shrink == b->shrink && a->smooth == b->smooth;
}

int text_default_size(const struct font *font)
{
	int own_size = (font ? font : default_font())->own_size;
	return own_size ? own_size : DEFAULT_TEXT_SIZE;
}
