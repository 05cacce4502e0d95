#include "text/layout.h"

#include <string.h>

#include "base/memory.h"
#include "text/background.h"
#include "text/characters.h"
#include "text/defaults.h"
#include "text/glyph_cache.h"

#define LARGEST_CRISP_SIZE 24
#define SMALLEST_SHRUNK_SIZE 6
/* The area of its distinct characters, past which a text is drawn smaller and magnified. */
#define MAX_DRAWN_AREA (4 << 20)
#define MAX_DISTINCT 8191 /* a prime, since codes are counted by their remainders */
#define MAX_ALL_LENGTH (1 << 20)
#define SURE_LENGTH (32 << 10) /* is laid out however short memory is */
#define LAYOUT_BYTES 64        /* for each byte of a text */
/* Characters that one step shapes, and how many at their end only show the shaper what follows. */
#define STEP_LENGTH 128
#define LOOKAHEAD 24

static size_t all_length; /* of the texts of all layouts */

struct line {
	size_t start, end; /* glyphs */
	double width;
	bool is_hyphenated;
};

/* A text being set at one size. */
struct setting {
	int size;
	size_t shaped;               /* characters */
	size_t open_line;            /* the first glyph that is in no line yet */
	struct font_metrics metrics; /* of the first font, magnified */
	double line_step;
	struct vec2 extent; /* so far */
	bool broke_word, overruns;
	const struct font *hyphen_font; /* the last that one was needed in */
	struct shaped_glyph hyphen;
};

struct text_setter {
	struct text_layout *target, layout;
	char *text;
	struct text_style style; /* with references to its fonts */
	enum {
		PHASE_NEW,
		PHASE_WAITING,
		PHASE_SETTING,
		PHASE_PLACING
	} phase;
	struct characters characters;
	int largest_drawn;

	int low, high; /* the sizes that may yet be chosen */
	bool whole_words, has_broken_word;
	struct setting at;
	struct shaped_glyphs glyphs;
	ARRAY(struct line) lines;

	size_t lines_begun, next_glyph;
	struct shaped_glyphs row; /* the line that is being placed, from left to right */
	struct vec2 pen;
	bool is_after_space;
};

struct sizing {
	struct strike strike;
	double scale;
};

static struct sizing sizing_of(const struct text_setter *setter, const struct font *font)
{
	bool smooth = setter->style.smooth;
	if (font->own_size) {
		double scale = (double)setter->at.size / font->own_size;
		return (struct sizing){ { font->own_size, false },
			                smooth ? scale : MAX(floor(scale), 1) };
	}
	int size = MIN(setter->at.size, setter->largest_drawn);
	size = font->largest_size ? MIN(size, font->largest_size) : size;
	return (struct sizing){ { size, smooth || font->is_color || size > LARGEST_CRISP_SIZE },
		                (double)setter->at.size / size };
}

static const struct character *character_of(const struct text_setter *setter, size_t glyph)
{
	return &setter->characters.items[setter->glyphs.list.items[glyph].cluster];
}

static bool is_space(const struct text_setter *setter, size_t glyph)
{
	return code_is_space(setter->characters.codes[setter->glyphs.list.items[glyph].cluster]);
}

static bool ends_paragraph(const struct text_setter *setter, size_t index)
{
	return index == setter->characters.count || setter->characters.codes[index] == '\n';
}

static bool is_same_run(const struct character *a, const struct character *b)
{
	return a->font == b->font && a->script == b->script && a->level == b->level;
}

/* Drops the glyphs that might differ if the run went on. Returns where those left end. */
static size_t cut_run(struct text_setter *setter, const struct run *run, size_t first)
{
	const struct shaped_glyph *glyphs = setter->glyphs.list.items;
	for (size_t i = setter->glyphs.list.count; i-- > first + 1;) {
		if (glyphs[i].cluster + LOOKAHEAD <= run->end && !glyphs[i].is_joined &&
		    glyphs[i].cluster != glyphs[i - 1].cluster) {
			setter->glyphs.list.count = i;
			return glyphs[i].cluster;
		}
	}
	setter->glyphs.list.count = first;
	return run->start;
}

/* Shapes the next run, or a step's worth of it. */
static void shape_more(struct text_setter *setter)
{
	const struct character *items = setter->characters.items,
			       *first = &items[setter->at.shaped];
	struct sizing sizing = sizing_of(setter, first->font);
	struct run run = { .text = setter->characters.codes,
		           .start = setter->at.shaped,
		           .end = setter->at.shaped,
		           .script = first->script,
		           .right_to_left = first->level % 2 };
	size_t added = setter->glyphs.list.count;
	for (size_t length = STEP_LENGTH; setter->at.shaped == run.start; length *= 2) {
		while (!ends_paragraph(setter, run.end) && is_same_run(&items[run.end], first) &&
		       run.end < run.start + length)
			run.end++;
		for (run.text_length = run.end; run.text_length < run.end + LOOKAHEAD;
		     run.text_length++)
			if (ends_paragraph(setter, run.text_length))
				break;
		first->font->type->shape(first->font, sizing.strike, &run, &setter->glyphs);
		bool goes_on = run.text_length > run.end && is_same_run(&items[run.end], first);
		setter->at.shaped = goes_on ? cut_run(setter, &run, added) : run.end;
	}
	for (; added < setter->glyphs.list.count; added++)
		setter->glyphs.list.items[added].advance *= sizing.scale;
}

/* To follow the glyph at `index`, in its font. It has no advance if that has no hyphen. */
static struct shaped_glyph hyphen_after(struct text_setter *setter, size_t index)
{
	struct setting *at = &setter->at;
	struct font *font = character_of(setter, index)->font;
	if (font != at->hyphen_font) {
		struct sizing sizing = sizing_of(setter, font);
		struct shaped_glyphs glyphs = { 0 };
		struct run run = { (uint32_t[]){ '-' }, .text_length = 1, .end = 1 };
		if (font->type->has(font, '-'))
			font->type->shape(font, sizing.strike, &run, &glyphs);
		at->hyphen_font = font;
		at->hyphen = glyphs.list.count ? glyphs.list.items[0] : (struct shaped_glyph){ 0 };
		at->hyphen.advance *= sizing.scale;
		array_finish(&glyphs.list);
	}
	at->hyphen.cluster = setter->glyphs.list.items[index].cluster;
	return at->hyphen;
}

/* Whether a line may end before the glyph at `index`, with `room` left. */
static bool may_break(struct text_setter *setter, size_t index, double room)
{
	enum line_break kind = character_of(setter, index)->break_before;
	return kind == BREAK_PLAIN ||
	       (kind == BREAK_HYPHEN && hyphen_after(setter, index - 1).advance <= room);
}

/* Where the line that begins at `start` gives way to the next. Spaces hang over the edge. */
static size_t find_break(struct text_setter *setter, size_t start, double width)
{
	const struct shaped_glyph *glyphs = setter->glyphs.list.items;
	size_t word = start, cluster = start;
	double pen = 0;
	for (size_t i = start; i < setter->glyphs.list.count; i++) {
		if (i > start && glyphs[i].cluster != glyphs[i - 1].cluster) {
			cluster = i;
			word = may_break(setter, i, width - pen) ? i : word;
		}
		pen += glyphs[i].advance;
		if (pen > width && cluster > start && !is_space(setter, i)) {
			setter->at.broke_word |= word == start;
			return word > start ? word : cluster;
		}
	}
	return setter->glyphs.list.count;
}

/* With no height to fill, shrinking is instead of wrapping. */
static double wrap_width(const struct text_style *style)
{
	return style->shrink && isinf(style->height) ? INFINITY : style->width;
}

static double width_of(const struct text_setter *setter, size_t start, size_t end)
{
	double width = 0;
	for (size_t i = start; i < end; i++)
		width += setter->glyphs.list.items[i].advance;
	return width;
}

/* Until the paragraph is whole, its last line stays open. */
static void break_lines(struct text_setter *setter, bool is_whole)
{
	struct setting *at = &setter->at;
	size_t count = setter->glyphs.list.count;
	double width = wrap_width(&setter->style);
	do {
		size_t next = find_break(setter, at->open_line, width);
		if (next == count && !is_whole)
			break;
		struct line line = { .start = at->open_line, .end = next };
		while (next < count && line.end > line.start && is_space(setter, line.end - 1))
			line.end--;
		line.width = width_of(setter, line.start, line.end);
		line.is_hyphenated = next < count && line.end == next &&
		                     character_of(setter, next)->break_before == BREAK_HYPHEN &&
		                     may_break(setter, next, width - line.width) &&
		                     at->hyphen.advance > 0;
		line.width += line.is_hyphenated ? at->hyphen.advance : 0;
		at->extent.y += setter->lines.count ? at->line_step : 0;
		at->extent.x = MAX(at->extent.x, ceil(line.width));
		*array_push(&setter->lines) = line;
		at->open_line = next;
	} while (at->open_line < count);
	at->overruns = width > setter->style.width &&
	               width_of(setter, at->open_line, count) > setter->style.width;
}

static void set_more(struct text_setter *setter)
{
	struct setting *at = &setter->at;
	size_t goal = at->shaped + STEP_LENGTH - 2 * LOOKAHEAD;
	while (at->shaped < goal && !ends_paragraph(setter, at->shaped))
		shape_more(setter);
	bool is_whole = ends_paragraph(setter, at->shaped);
	break_lines(setter, is_whole);
	at->shaped += is_whole;
	setter->has_broken_word |= at->broke_word;
}

static void begin_at(struct text_setter *setter, int size)
{
	struct setting *at = &setter->at;
	*at = (struct setting){ .size = size };
	setter->glyphs.list.count = setter->lines.count = 0;
	struct font *font = setter->style.fonts[0] ? setter->style.fonts[0] : default_font();
	struct sizing sizing = sizing_of(setter, font);
	struct font_metrics metrics = font->type->metrics(font, sizing.strike);
	at->metrics = (struct font_metrics){ round(metrics.ascent * sizing.scale),
		                             round(metrics.line_height * sizing.scale) };
	at->line_step = round(at->metrics.line_height * setter->style.line_spacing);
	at->extent.y = at->metrics.line_height;
}

static int size_of(const struct text_style *style)
{
	return style->size ? style->size : text_default_size(style->fonts[0]);
}

static void begin_search(struct text_setter *setter, bool whole_words)
{
	int size = size_of(&setter->style);
	setter->low = setter->style.shrink ? MIN(size, SMALLEST_SHRUNK_SIZE) : size;
	setter->high = size;
	setter->whole_words = whole_words;
	begin_at(setter, size);
}

static bool fits_so_far(const struct text_setter *setter)
{
	const struct setting *at = &setter->at;
	return at->extent.x <= setter->style.width && at->extent.y <= setter->style.height &&
	       !at->overruns && !(setter->whole_words && at->broke_word);
}

/*
 * Looks for the largest size that fits, or else the smallest, and gives up on one as soon as it is
 * too large. Returns true once the text is set.
 */
static bool search(struct text_setter *setter)
{
	if (setter->at.shaped < setter->characters.count)
		set_more(setter);
	bool fits = fits_so_far(setter), is_trial = setter->low < setter->high;
	if (!fits && !is_trial && setter->whole_words && setter->has_broken_word) {
		begin_search(setter, false);
		return false;
	}
	if (setter->at.shaped < setter->characters.count && (fits || !is_trial))
		return false;
	if (is_trial && fits)
		setter->low = setter->at.size;
	else if (is_trial)
		setter->high = setter->at.size - 1;
	if (setter->at.size == setter->low && setter->low == setter->high)
		return true;
	begin_at(setter, (setter->low + setter->high + 1) / 2);
	return false;
}

static uint8_t level_in_row(const struct text_setter *setter, size_t index)
{
	return setter->characters.items[setter->row.list.items[index].cluster].level;
}

/* Turns round each stretch of the row that is at `level` or above. */
static void reverse_level(struct text_setter *setter, uint8_t level)
{
	struct shaped_glyph *glyphs = setter->row.list.items;
	size_t count = setter->row.list.count;
	for (size_t start = 0, end; start < count; start = end + 1) {
		for (end = start; end < count && level_in_row(setter, end) >= level;)
			end++;
		for (size_t left = start, right = end; left + 1 < right; left++, right--)
			SWAP(glyphs[left], glyphs[right - 1]);
	}
}

static void place_glyph(struct text_setter *setter, const struct shaped_glyph *shaped)
{
	struct text_layout *layout = &setter->layout;
	const struct character *character = &setter->characters.items[shaped->cluster];
	struct font *font = character->font;
	struct sizing sizing = sizing_of(setter, font);
	struct glyph glyph = glyph_cache_get(font, sizing.strike, shaped->id);
	if (glyph.image) {
		struct rect area = { setter->pen.x + (shaped->x + glyph.left) * sizing.scale,
			             setter->pen.y + (shaped->y + glyph.top) * sizing.scale,
			             glyph.image->width * sizing.scale,
			             glyph.image->height * sizing.scale };
		layout->bounds = layout->glyphs.count ? rect_union(layout->bounds, area) : area;
		*array_push(&layout->glyphs) = (struct placed_glyph){
			.image = glyph.image,
			.area = area,
			.smooth = setter->style.smooth || sizing.strike.antialiased,
			.is_color = glyph.is_color,
			.follows_space = setter->is_after_space,
			.has_color = character->has_color,
			.color = character->color,
			.number = character->number,
		};
	}
	setter->is_after_space = code_is_space(setter->characters.codes[shaped->cluster]);
	setter->pen.x += shaped->advance;
}

static void fill_row(struct text_setter *setter, const struct line *line)
{
	setter->row.list.count = setter->next_glyph = 0;
	uint8_t highest = 0;
	for (size_t i = line->start; i < line->end; i++) {
		*array_push(&setter->row.list) = setter->glyphs.list.items[i];
		highest = MAX(highest, character_of(setter, i)->level);
	}
	if (line->is_hyphenated)
		*array_push(&setter->row.list) = hyphen_after(setter, line->end - 1);
	for (uint8_t level = highest; level > 0; level--)
		reverse_level(setter, level);
}

static enum text_align side_of(const struct text_setter *setter, const struct line *line)
{
	enum text_align align = setter->style.align;
	if (align != ALIGN_START && align != ALIGN_END)
		return align;
	bool from_right =
		line->end > line->start && character_of(setter, line->start)->paragraph_level;
	return from_right == (align == ALIGN_START) ? ALIGN_RIGHT : ALIGN_LEFT;
}

static void begin_line(struct text_setter *setter, const struct line *line)
{
	fill_row(setter, line);
	setter->pen.x = floor((setter->layout.size.x - line->width) * side_of(setter, line) / 2);
	setter->pen.y += line == setter->lines.items ? 0 : setter->at.line_step;
}

static void begin_placing(struct text_setter *setter)
{
	const struct text_style *style = &setter->style;
	struct vec2 extent = setter->at.extent;
	setter->layout.size = (struct vec2){ isinf(style->width) ? extent.x : style->width,
		                             isinf(style->height) ? extent.y : style->height };
	setter->pen.y = floor((setter->layout.size.y - extent.y) * style->valign / 2) +
	                setter->at.metrics.ascent;
	setter->layout.line_height = setter->at.metrics.line_height;
	setter->layout.from_right =
		setter->characters.count && setter->characters.items[0].paragraph_level;
	setter->phase = PHASE_PLACING;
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

struct text_setter *text_setter_create(struct text_layout *layout, const char *text,
                                       const struct text_style *style)
{
	size_t length = strlen(text);
	if (all_length - layout->length + length > MAX_ALL_LENGTH ||
	    (all_length > SURE_LENGTH && !memory_allows(MEMORY_DRAWN, length * LAYOUT_BYTES, NULL)))
		return NULL;
	all_length = all_length - layout->length + length;
	layout->length = 0;

	struct text_setter *setter = xcalloc(1, sizeof(*setter));
	*setter = (struct text_setter){ .target = layout,
		                        .layout.length = length,
		                        .text = xstrdup(text) };
	text_style_assign(&setter->style, style);
	return setter;
}

void text_setter_destroy(struct text_setter *setter)
{
	if (!setter)
		return;
	text_layout_finish(&setter->layout);
	array_finish(&setter->lines);
	array_finish(&setter->row.list);
	array_finish(&setter->glyphs.list);
	characters_finish(&setter->characters);
	text_style_assign(&setter->style, &(struct text_style){ 0 });
	free(setter->text);
	free(setter);
}

static void begin_setting(struct text_setter *setter)
{
	if (!characters_init(&setter->characters, setter->text, setter->style.fonts,
	                     !isinf(wrap_width(&setter->style)), setter->style.is_marked)) {
		setter->phase = PHASE_WAITING;
		return;
	}
	setter->largest_drawn = largest_drawn_size(&setter->characters);
	begin_search(setter, setter->style.shrink);
	setter->phase = PHASE_SETTING;
}

bool text_setter_is_waiting(const struct text_setter *setter)
{
	return setter->phase == PHASE_WAITING && background_is_busy();
}

bool text_setter_step(struct text_setter *setter)
{
	if (setter->phase == PHASE_NEW || setter->phase == PHASE_WAITING) {
		if (!text_setter_is_waiting(setter))
			begin_setting(setter);
	} else if (setter->phase == PHASE_SETTING) {
		if (search(setter))
			begin_placing(setter);
	} else if (setter->next_glyph < setter->row.list.count) {
		place_glyph(setter, &setter->row.list.items[setter->next_glyph++]);
	} else if (setter->lines_begun < setter->lines.count) {
		begin_line(setter, &setter->lines.items[setter->lines_begun++]);
	} else {
		text_layout_finish(setter->target);
		*setter->target = setter->layout;
		setter->layout = (struct text_layout){ 0 };
		return true;
	}
	return false;
}

bool text_setter_measure(struct text_setter *setter, struct vec2 *size)
{
	while (setter->phase != PHASE_PLACING && !text_setter_is_waiting(setter))
		text_setter_step(setter);
	*size = setter->layout.size;
	return setter->phase == PHASE_PLACING;
}

bool text_guess_extent(const char *text, const struct text_style *style, struct vec2 *size,
                       struct rect *bounds)
{
	/* A bitmap's glyphs need have nothing to do with its size. */
	for (struct font *const *font = style->fonts; *font; font++)
		if ((*font)->own_size && *font != font_pixel())
			return false;
	double reach = MAX_GLYPH_EMS * MAX(size_of(style), text_default_size(style->fonts[0]));
	double length = (double)strlen(text), width = wrap_width(style);
	bool has_lines = strpbrk(text, "\r\n") || strstr(text, "\u2028") || strstr(text, "\u2029");
	double lines = isinf(width) && !has_lines ? 1 : length + 1;
	struct vec2 most = { length * reach, lines * reach * MAX(style->line_spacing, 1) };
	*size = (struct vec2){ isinf(style->width) ? most.x : style->width,
		               isinf(style->height) ? most.y : style->height };

	/* What does not fit leaves the box on the side that it is not aligned to. */
	bool is_left = style->align == ALIGN_LEFT ||
	               (style->align == ALIGN_START && !text_may_run_from_right(text));
	double left = is_left ? 0 : -most.x;
	double top = style->valign == ALIGN_LEFT ? 0 : -most.y;
	double right = isinf(width) ? size->x + most.x : width;
	*bounds =
		rect_grow((struct rect){ left, top, right - left, size->y + most.y - top }, reach);
	return true;
}

void text_layout_finish(struct text_layout *layout)
{
	array_for_each(glyph, &layout->glyphs)
		resource_unref(&glyph->image->resource);
	array_finish(&layout->glyphs);
	all_length -= layout->length;
	*layout = (struct text_layout){ 0 };
}

void text_style_assign(struct text_style *style, const struct text_style *from)
{
	for (struct font *const *font = from->fonts; *font; font++)
		resource_ref(&(*font)->resource);
	for (struct font **font = style->fonts; *font; font++)
		resource_unref(&(*font)->resource);
	*style = *from;
}

bool text_style_equal(const struct text_style *a, const struct text_style *b)
{
	return memcmp(a->fonts, b->fonts, sizeof(a->fonts)) == 0 && a->size == b->size &&
	       a->width == b->width && a->height == b->height &&
	       a->line_spacing == b->line_spacing && a->align == b->align &&
	       a->valign == b->valign && a->shrink == b->shrink && a->smooth == b->smooth &&
	       a->is_marked == b->is_marked;
}

int text_default_size(const struct font *font)
{
	int own_size = (font ? font : default_font())->own_size;
	return own_size ? own_size : DEFAULT_TEXT_SIZE;
}
