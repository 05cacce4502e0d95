#include "scene/nodes/text.h"

#include <string.h>

#include "base/clock.h"
#include "scene/core/variables.h"
#include "scene/nodes/parts.h"
#include "text/background.h"

/*
 * A frame sets the texts that it meets until it has spent this long on them, so that short ones do
 * not wait for long ones. The rest join a queue, which has time of its own so that all get done.
 */
#define TIME_FOR_SHORT (10 * NS_PER_MS)
#define TIME_FOR_LONG (5 * NS_PER_MS)
#define TIME_FOR_QUEUE (4 * NS_PER_MS)
#define SHORT_TEXT 256 /* bytes */

/* The last layout, and all that the next is made from. */
struct text_cache {
	char *typed, *shown;
	bool literal;
	uint64_t variables_version;
	struct text_style style;    /* with references to its fonts */
	bool is_stale;              /* those have changed since a setter last began */
	struct text_setter *setter; /* NULL while none is at work */
	struct list link;           /* in `queue` */
	struct text_layout layout;
};

static struct list queue = { &queue, &queue };

static struct text_style style_of(const struct text_node *text)
{
	struct text_style style = {
		.size = isnan(text->size) ? 0 : (int)CLAMP(round(text->size), 1, MAX_TEXT_SIZE),
		.width = isnan(text->width) ? INFINITY : text->width,
		.height = isnan(text->height) ? INFINITY : text->height,
		.line_spacing = text->line_spacing,
		.align = text->align,
		.valign = text->valign,
		.shrink = text->shrink,
		.smooth = text->smooth,
	};
	struct font **font = style.fonts;
	for (const struct file_value *file = &text->font; file; file = file->fallback)
		if (file->content)
			*font++ = font_from_resource(file->content);
	return style;
}

/* Returns whether what is shown has changed. A stage that has left the scene keeps its values. */
static bool update_shown(struct text_cache *cache, const struct text_node *text)
{
	const char *typed = text->text ? text->text : "";
	const struct variables *variables = variables_of(&text->node.object);
	if (!cache->typed || cache->literal != text->literal || strcmp(cache->typed, typed) != 0) {
		free(cache->typed);
		cache->typed = xstrdup(typed);
		cache->literal = text->literal;
	} else if (text->literal || !variables || variables->version == cache->variables_version) {
		return false;
	}
	cache->variables_version = variables ? variables->version : 0;
	char *shown = text->literal ? xstrdup(typed) : variables_expand(variables, typed);
	bool differs = !cache->shown || strcmp(cache->shown, shown) != 0;
	free(cache->shown);
	cache->shown = shown;
	return differs;
}

static struct text_cache *cache_of(const struct text_node *text)
{
	if (!text->cache) {
		((struct text_node *)text)->cache = xcalloc(1, sizeof(*text->cache));
		list_init(&text->cache->link);
	}
	struct text_cache *cache = text->cache;
	struct text_style style = style_of(text);
	if (update_shown(cache, text) || !text_style_equal(&style, &cache->style)) {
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
	cache->setter = text_setter_create(&cache->layout, cache->shown, &cache->style);
	cache->is_stale = !cache->setter;
	if (!cache->setter)
		text_layout_finish(&cache->layout);
}

static void set_until(struct text_cache *cache, int64_t deadline)
{
	while (cache->setter && !text_setter_is_waiting(cache->setter) &&
	       monotonic_now() < deadline)
		if (text_setter_step(cache->setter))
			stop_setting(cache);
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
	struct text_cache *cache = ((struct text_node *)object)->cache;
	if (!cache)
		return;
	stop_setting(cache);
	text_layout_finish(&cache->layout);
	text_style_assign(&cache->style, &(struct text_style){ 0 });
	free(cache->typed);
	free(cache->shown);
	free(cache);
}

/* Returns false while it waits for a font. */
static bool measure_box(const struct text_node *text, struct vec2 *size)
{
	struct text_cache *cache = cache_of(text);
	if (cache->is_stale)
		start_setting(cache);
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
	{ FIELD(struct text_node, literal), .type = PROPERTY_BOOLEAN,
	  .help = "Show the text as it is, with no variables" },
	BILLBOARD_ROW(BILLBOARD_FULL),
	{ 0 },
};

static bool check_text(const struct object *object, struct error *error)
{
	const char *text = ((const struct text_node *)object)->text;
	return !text || strlen(text) <= MAX_TEXT_LENGTH ||
	       error_set(error, "\"text\" has %zu bytes, and may have at most %d", strlen(text),
	                 MAX_TEXT_LENGTH);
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
	if (!(cache->is_stale || cache->setter) ||
	    !text_guess_extent(cache->shown, &cache->style, &most, &extent->bounds))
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

static void prepare_text(const struct node *node, struct draw_list *list, bool is_urgent)
{
	struct text_cache *cache = ((const struct text_node *)node)->cache;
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
	if (cache->is_stale && !cache->setter)
		start_setting(cache);
	if (!cache->setter)
		return;
	int64_t start = monotonic_now();
	if (strlen(cache->shown) <= SHORT_TEXT)
		set_until(cache, start + TIME_FOR_SHORT - list->time_preparing);
	else if (is_urgent)
		set_until(cache, start + TIME_FOR_LONG - list->time_preparing);
	list->time_preparing += monotonic_now() - start;
	if (cache->setter && list_is_empty(&cache->link))
		list_append(&queue, &cache->link);
	list->is_unfinished |= cache->setter || cache->is_stale;
}

static bool measure_text(const struct node *node, int64_t time, struct extent *extent)
{
	const struct text_layout *layout = &((const struct text_node *)node)->cache->layout;
	*extent = (struct extent){ .size = layout->size,
		                   .bounds = snap(node, layout->size, layout->bounds) };
	return true;
}

static void list_glyphs(const struct node *node, struct parts *parts)
{
	const struct text_node *text = (const struct text_node *)node;
	const struct text_layout *layout = &text->cache->layout;
	struct draw_quad quad = { .paint.fill = FILL_IMAGE };
	struct color untinted = { 255, 255, 255, text->color.a };
	parts->list->steps += layout->glyphs.count;
	array_for_each(glyph, &layout->glyphs) {
		quad.shape = snap(node, layout->size, glyph->area);
		quad.smooth = glyph->smooth;
		quad.paint.color = glyph->is_color ? untinted : text->color;
		quad.paint.image = glyph->image;
		quad.paint.source =
			(struct rect){ 0, 0, glyph->image->width, glyph->image->height };
		if (!rect_is_empty(rect_intersect(quad.shape, parts->visible)))
			parts_add(parts, &quad, NULL);
	}
}

const struct node_type text_type = {
	.base = { NODE_TYPE("text", struct text_node, text_properties),
	          .help = "Words in a font, which can show variables", .check = check_text,
	          .finish = finish_text },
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
	list_for_each(struct object, child, &object->children, link)
		if (text_uses_variables(child, names))
			return true;
	return false;
}
