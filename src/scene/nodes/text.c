#include "scene/nodes/text.h"

#include <string.h>

#include "base/clock.h"
#include "scene/core/stage.h"
#include "scene/core/variables.h"
#include "scene/nodes/qr.h"
#include "scene/nodes/ticker.h"
#include "scene/nodes/words.h"
#include "text/background.h"
#include "text/characters.h"

/*
 * A frame sets the texts that it meets until it has spent this long on them, so that short ones do
 * not wait for long ones. The rest join a queue, which has time of its own so that all get done.
 */
#define TIME_FOR_SHORT (10 * NS_PER_MS)
#define TIME_FOR_LONG (5 * NS_PER_MS)
#define TIME_FOR_QUEUE (4 * NS_PER_MS)
#define SHORT_TEXT 256 /* bytes */
#define MAX_SCROLL 1e5

/* The last layout, and all that the next is made from. */
struct text_cache {
	struct words words;
	bool is_one_line;
	struct text_style style;    /* with references to its fonts */
	bool is_stale;              /* those have changed since a setter last began */
	struct text_setter *setter; /* NULL while none is at work */
	struct list link;           /* in `queue` */
	bool is_tentative;          /* the setter is a request's, which may have been rolled back */
	struct text_style begun;    /* the setter's style, without references */
	struct text_layout layout;
	bool is_fresh; /* no ticker has taken the layout yet */
};

static struct list queue = { &queue, &queue };

static bool scrolls(const struct text_node *text)
{
	return !isnan(text->scroll) && !isnan(text->width);
}

static struct text_style style_of(const struct text_node *text)
{
	struct text_style style = {
		.size = isnan(text->size) ? 0 : (int)CLAMP(round(text->size), 1, MAX_TEXT_SIZE),
		.width = isnan(text->width) || scrolls(text) ? INFINITY : text->width,
		.height = isnan(text->height) ? INFINITY : text->height,
		.line_spacing = text->line_spacing,
		.align = text->align,
		.valign = text->valign,
		.shrink = text->shrink,
		.smooth = text->smooth,
		.is_marked = text->markup,
	};
	struct font **font = style.fonts;
	for (const struct file_value *file = &text->font; file; file = file->fallback)
		if (file->content)
			*font++ = font_from_resource(file->content);
	return style;
}

static struct text_cache *cache_of(const struct text_node *text)
{
	if (!text->cache) {
		((struct text_node *)text)->cache = xcalloc(1, sizeof(*text->cache));
		list_init(&text->cache->link);
	}
	struct text_cache *cache = text->cache;
	struct text_style style = style_of(text);
	if (words_update(&cache->words, &text->node.object, text->text, text->literal,
	                 text->markup) ||
	    !text_style_equal(&style, &cache->style) || cache->is_one_line != scrolls(text)) {
		cache->is_one_line = scrolls(text);
		text_style_assign(&cache->style, &style);
		cache->is_stale = true;
	}
	return cache;
}

static void stop_setting(struct text_cache *cache)
{
	text_setter_destroy(cache->setter);
	cache->setter = NULL;
	list_remove(&cache->link);
}

/* While other texts have all the room, it stays empty and stale. */
static void start_setting(struct text_cache *cache)
{
	stop_setting(cache);
	char *line = cache->is_one_line ? ticker_join_lines(cache->words.shown) : NULL;
	cache->setter =
		text_setter_create(&cache->layout, line ? line : cache->words.shown, &cache->style);
	free(line);
	cache->begun = cache->style;
	cache->is_tentative = cache->is_fresh = false;
	cache->is_stale = !cache->setter;
	if (!cache->setter)
		text_layout_finish(&cache->layout);
}

static void set_until(struct text_cache *cache, int64_t deadline)
{
	while (cache->setter && !text_setter_is_waiting(cache->setter) &&
	       monotonic_now() < deadline) {
		cache->is_fresh = text_setter_step(cache->setter);
		if (cache->is_fresh)
			stop_setting(cache);
	}
}

bool texts_are_queued(void)
{
	return !list_is_empty(&queue);
}

void texts_work_on_queue(void)
{
	int64_t deadline = monotonic_now() + TIME_FOR_QUEUE;
	list_for_each_safe(struct text_cache, cache, &queue, link) {
		if (monotonic_now() >= deadline)
			break;
		set_until(cache, deadline);
	}
}

static void finish_text(struct object *object)
{
	ticker_destroy(((struct text_node *)object)->ticker);
	struct text_cache *cache = ((struct text_node *)object)->cache;
	if (!cache)
		return;
	stop_setting(cache);
	text_layout_finish(&cache->layout);
	text_style_assign(&cache->style, &(struct text_style){ 0 });
	words_finish(&cache->words);
	free(cache);
}

/* Returns false while it waits for a font. */
static bool measure_box(const struct text_node *text, struct vec2 *size)
{
	struct text_cache *cache = cache_of(text);
	if (cache->is_stale) {
		start_setting(cache);
		cache->is_tentative = true;
	}
	*size = cache->layout.size;
	return !cache->setter || text_setter_measure(cache->setter, size);
}

static struct vec2 box_of(const struct text_node *text)
{
	struct vec2 size;
	while (!measure_box(text, &size))
		background_wait();
	return size;
}

static void derive_width(const void *text, double *width)
{
	*width = box_of(text).x;
}

static void derive_height(const void *text, double *height)
{
	*height = box_of(text).y;
}

bool text_pause_for(const struct object *object, const struct property *property)
{
	const struct text_node *text = (const struct text_node *)object;
	bool is_derived = (property->derive == derive_width && isnan(text->width)) ||
	                  (property->derive == derive_height && isnan(text->height));
	if (!is_derived || measure_box(text, &(struct vec2){ 0 }))
		return false;
	background_pause();
	return true;
}

static void derive_size(const void *text, double *size)
{
	*size = text_default_size(style_of(text).fonts[0]);
}

static void derive_length(const void *text, double *length)
{
	const struct text_cache *cache = cache_of(text);
	char *line = cache->is_one_line ? ticker_join_lines(cache->words.shown) : NULL;
	*length = (double)characters_count(line ? line : cache->words.shown, cache->words.markup);
	free(line);
}

static const char *const align_names[] = { "left", "center", "right", "start", "end", NULL };
static const char *const valign_names[] = { "top", "middle", "bottom", NULL };

static const struct property text_properties[] = {
	{ FIELD(struct text_node, text), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL,
	  .help = "What it says, with variables such as {score}, {score:06} or {score:,}" },
	{ FIELD(struct text_node, font), FILES_OF(ASSET_FONT, MAX_FONTS),
	  .flags = PROPERTY_OPTIONAL,
	  .help = "A font file, a family such as \"Noto Sans Bold\", \"pixel\", or a list of "
	          "fallbacks" },
	{ FIELD(struct text_node, size), NUMBER(1, MAX_TEXT_SIZE), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_size,
	  .help = "Pixels to the em; by default 16, or a bitmap font's own size" },
	{ FIELD(struct text_node, color), COLOR(255, 255, 255, 255), .help = "Its colour" },
	{ FIELD(struct text_node, width), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_width,
	  .help = "Width of its box, at which lines wrap; by default the text's" },
	{ FIELD(struct text_node, height), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_height, .help = "Height of its box; by default the text's" },
	{ FIELD(struct text_node, align), CHOICE(align_names), .initial = { ALIGN_START },
	  .help = "Where each line goes across the box; start and end follow its paragraph" },
	{ FIELD(struct text_node, valign), CHOICE(valign_names),
	  .help = "Where the lines go down the box" },
	{ FIELD(struct text_node, shrink), .type = PROPERTY_BOOLEAN,
	  .help = "Lower the size until the text fits its box" },
	{ FIELD(struct text_node, line_spacing), NUMBER(0, 100), .initial = { 1 },
	  .help = "The step from line to line, in the font's line heights" },
	{ FIELD(struct text_node, smooth), .type = PROPERTY_BOOLEAN,
	  .help = "Soften the edges at any size, and let a bitmap font take any size" },
	{ FIELD(struct text_node, scroll), NUMBER(-MAX_SCROLL, MAX_SCROLL),
	  .flags = PROPERTY_OPTIONAL | PROPERTY_INTERLOCKS,
	  .help = "Makes it a ticker, which runs through its width at so many pixels a second" },
	{ FIELD(struct text_node, reveal), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .help = "How many characters show, each where it is in the whole text; all by default" },
	{ REPORTED("length", PROPERTY_NUMBER), .derive = derive_length,
	  .help = "How many characters it has, as `reveal` counts them" },
	{ FIELD(struct text_node, markup), .type = PROPERTY_BOOLEAN,
	  .help = "Read tags such as [color=#f00]red[/color] in the text" },
	LITERAL_ROW(struct text_node),
	BILLBOARD_ROW(BILLBOARD_FULL),
	{ 0 },
};

static bool check_text(const struct object *object, struct error *error)
{
	const struct text_node *text = (const struct text_node *)object;
	if (fabs(text->scroll) > 0 && isnan(text->width))
		return error_set(error, "\"scroll\" needs a \"width\" for the text to run through");
	return words_check(text->text, error);
}

/* For when a ticker comes or goes, since it has the glyphs. */
static void forget_layout(struct text_node *text)
{
	if (!text->cache)
		return;
	stop_setting(text->cache);
	text_layout_finish(&text->cache->layout);
	text->cache->is_stale = true;
	text->cache->is_fresh = false;
}

/* So that saving a stage file causes no jump. */
static struct ticker *inherit_ticker(const struct text_node *text, int64_t time)
{
	struct text_node *old = (struct text_node *)text->node.object.replaces;
	if (!text->is_from_file || !old || old->node.object.type != &text_type.base)
		return NULL;
	const struct stage *stage = stage_of(&old->node.object);
	struct ticker *ticker = old->ticker;
	if (!stage || !ticker)
		return NULL;
	ticker_shift_time(ticker, stage->time, time);
	/* A screen may show the old stage for a while yet. */
	old->ticker = ticker_create(stage->time);
	ticker_set_speed(old->ticker, stage->time, old->scroll, false);
	forget_layout(old);
	return ticker;
}

static void text_changed(struct object *object, const struct object_change *change)
{
	struct text_node *text = (struct text_node *)object;
	if (scrolls(text) != (text->ticker != NULL)) {
		ticker_destroy(text->ticker);
		text->ticker = scrolls(text) ? inherit_ticker(text, change->time) : NULL;
		if (scrolls(text) && !text->ticker)
			text->ticker = ticker_create(change->time);
		forget_layout(text);
	}
	if (text->ticker)
		ticker_set_speed(text->ticker, change->time, text->scroll, change->gradual);
}

/* Moves `area` so that an anchor between two pixels still leaves the glyphs on whole ones. */
static struct rect snap(const struct node *node, struct vec2 size, struct rect area)
{
	double x = node->anchor[0] * size.x, y = node->anchor[1] * size.y;
	area.x += x - floor(x);
	area.y += y - floor(y);
	return area;
}

static bool guess_text(const struct node *node, struct extent *extent)
{
	const struct text_cache *cache = cache_of((const struct text_node *)node);
	struct vec2 most;
	if (cache->is_one_line || !(cache->is_stale || cache->setter) ||
	    !text_guess_extent(cache->words.shown, &cache->style, &most, &extent->bounds))
		return false;
	/* The anchor may be anywhere along a side whose length is not known. */
	struct vec2 doubt = { isinf(cache->style.width) ? most.x : 0,
		              isinf(cache->style.height) ? most.y : 0 };
	extent->size = (struct vec2){ most.x - doubt.x, most.y - doubt.y };
	doubt.x *= fabs(node->flip_x - node->anchor[0]);
	doubt.y *= fabs(node->flip_y - node->anchor[1]);
	struct rect ink = extent->bounds;
	extent->bounds = (struct rect){ ink.x - doubt.x, ink.y - doubt.y, ink.width + 2 * doubt.x,
		                        ink.height + 2 * doubt.y };
	return true;
}

static void lay_out(struct text_cache *cache, struct draw_list *list, bool is_urgent)
{
	if (!list->may_put_off) {
		if (cache->is_stale)
			start_setting(cache);
		if (cache->setter)
			text_layout_finish(&cache->layout); /* for its glyphs' room */
		for (set_until(cache, INT64_MAX); cache->setter; set_until(cache, INT64_MAX))
			background_wait();
		return;
	}
	/* A text that changes faster than it is set would never show, if each change began anew. */
	if (cache->is_stale && (!cache->setter || cache->is_tentative))
		start_setting(cache);
	cache->is_tentative = false;
	if (!cache->setter)
		return;
	int64_t start = monotonic_now();
	if (strlen(cache->words.shown) <= SHORT_TEXT)
		set_until(cache, start + TIME_FOR_SHORT - list->time_preparing);
	else if (is_urgent)
		set_until(cache, start + TIME_FOR_LONG - list->time_preparing);
	list->time_preparing += monotonic_now() - start;
	if (cache->setter && list_is_empty(&cache->link))
		list_append(&queue, &cache->link);
	list->is_unfinished |= cache->setter || cache->is_stale;
}

static void feed_ticker(const struct text_node *text)
{
	struct text_cache *cache = text->cache;
	if (!text->ticker)
		return;
	ticker_set_width(text->ticker, text->width);
	if (cache->is_fresh)
		ticker_take(text->ticker, &cache->layout, &cache->begun);
	cache->is_fresh = false;
}

static void prepare_text(const struct node *node, struct draw_list *list, bool is_urgent)
{
	const struct text_node *text = (const struct text_node *)node;
	feed_ticker(text); /* with what the queue has finished */
	lay_out(text->cache, list, is_urgent);
	feed_ticker(text);
}

static struct rect ticker_box(const struct text_node *text)
{
	struct vec2 size = { text->width, ticker_height(text->ticker) };
	return snap(&text->node, size, (struct rect){ 0, 0, size.x, size.y });
}

static bool measure_text(const struct node *node, int64_t time, struct extent *extent)
{
	const struct text_node *text = (const struct text_node *)node;
	const struct text_layout *layout = &text->cache->layout;
	if (text->ticker) {
		struct rect box = ticker_box(text);
		*extent = (struct extent){ .size = { box.width, box.height }, .bounds = box };
	} else {
		*extent = (struct extent){ .size = layout->size,
			                   .bounds = snap(node, layout->size, layout->bounds) };
	}
	return true;
}

static void list_glyphs(const struct node *node, struct parts *parts)
{
	const struct text_node *text = (const struct text_node *)node;
	if (text->ticker) {
		ticker_list(text->ticker, parts, ticker_box(text), text->color, text->reveal);
		return;
	}
	const struct text_layout *layout = &text->cache->layout;
	parts->list->steps += layout->glyphs.count;
	array_for_each(glyph, &layout->glyphs) {
		struct rect area = snap(node, layout->size, glyph->area);
		if (!glyph_is_revealed(glyph, text->reveal) ||
		    rect_is_empty(rect_intersect(area, parts->visible)))
			continue;
		struct draw_quad quad = glyph_quad(glyph, text->color);
		quad.shape = area;
		parts_add(parts, &quad, NULL);
	}
}

const struct node_type text_type = {
	.base = { NODE_TYPE("text", struct text_node, text_properties),
	          .help = "Words in a font, which can show variables", .check = check_text,
	          .changed = text_changed, .finish = finish_text },
	.guess = guess_text,
	.prepare = prepare_text,
	.measure = measure_text,
	.list_parts = list_glyphs,
};

struct text_node *text_node_add(struct object *parent, const char *name, const char *text)
{
	struct text_node *node = object_add(parent, &text_type.base, name);
	node->literal = true;
	node->text = xasprintf("%.*s", MAX_TEXT_LENGTH, text);
	return node;
}

bool text_uses_variables(const struct object *object, const struct table *names)
{
	if (object->type == &text_type.base) {
		const struct text_node *text = (const struct text_node *)object;
		return text->text && !text->literal && template_uses(text->text, names);
	}
	if (object->type == &qr_type.base) {
		const struct qr_node *qr = (const struct qr_node *)object;
		return qr->text && !qr->literal && template_uses(qr->text, names);
	}
	list_for_each(struct object, child, &object->children, link)
		if (text_uses_variables(child, names))
			return true;
	return false;
}
