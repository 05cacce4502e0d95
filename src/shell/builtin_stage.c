#include "shell/builtin_stage.h"

#include "draw/logo.h"
#include "draw/pixel_font.h"
#include "scene/nodes/sprite.h"

#define MARGIN 8
#define BAR_WIDTH 160
#define BAR_HEIGHT 6

struct builtin_stage {
	struct stage stage;
	void (*add_content)(struct stage *stage);
	const char *heading;
	char *text;
	double progress;
};

static struct builtin_stage *builtin_of(struct stage *stage)
{
	return (struct builtin_stage *)stage;
}

static void finish(struct object *object)
{
	free(((struct builtin_stage *)object)->text);
}

static const struct object_type builtin_stage_type = { STAGE_TYPE(struct builtin_stage),
	                                               .finish = finish };

static const struct color dim = { 140, 130, 190, 255 }, bright = { 120, 230, 255, 255 },
			  alarm_color = { 255, 110, 130, 255 };

static void *add_node(struct stage *stage, const struct node_type *type, double x, double y)
{
	struct node *node = object_add(&stage->object, &type->base, NULL);
	node->x = x;
	node->y = y;
	return node;
}

static void add_rect(struct stage *stage, struct rect area, struct color color)
{
	struct rect_node *rect = add_node(stage, &rect_type, area.x, area.y);
	rect->width = area.width;
	rect->height = area.height;
	rect->color = color;
}

/* Takes over the reference to `image`, which may be NULL. */
static struct sprite *add_centered(struct stage *stage, struct image *image, double top)
{
	struct sprite *sprite = add_node(stage, &sprite_type, stage->width / 2.0, top);
	sprite->node.anchor[0] = 0.5;
	sprite->image.content = image ? &image->resource : NULL;
	return sprite;
}

/* How many bytes of `text` go on a line: whole words if it can, and whole characters. */
static int line_length(const char *text, int columns)
{
	int length = 0, after_word = 0;
	for (; text[length] && columns > 0; columns--) {
		for (length++; (text[length] & 0xc0) == 0x80; length++)
			continue;
		if (text[length] == ' ')
			after_word = length;
	}
	return text[length] && after_word ? after_word : length;
}

/* Breaks lines at the canvas's edge, and returns the top of the next one. */
static double add_text(struct stage *stage, const char *text, double top, struct color color)
{
	int columns = MAX((stage->width - 2 * MARGIN) / PIXEL_FONT_ADVANCE, 1);
	while (*text) {
		int length = line_length(text, columns);
		char *line = xasprintf("%.*s", length, text);
		text += length + (text[length] == ' ');
		add_centered(stage, pixel_font_render(line), top)->node.tint = color;
		free(line);
		top += PIXEL_FONT_LINE_HEIGHT;
	}
	return top;
}

/* Scanlines that thicken towards the bottom, like a glow on the horizon. */
static void add_glow(struct stage *stage)
{
	const int lines = 12;
	for (int i = 0; i < lines; i++) {
		uint8_t alpha = (uint8_t)(200 * (lines - i) * (lines - i) / (lines * lines));
		add_rect(stage, (struct rect){ 0, stage->height - 2 - 4 * i, stage->width, 2 },
		         (struct color){ 200, 48, 128, alpha });
	}
}

static void remove_nodes(struct stage *stage)
{
	list_for_each_safe(struct object, child, &stage->object.children, link) {
		if (child->type->kind == OBJECT_NODE) {
			object_detach(child);
			object_unref(child);
		}
	}
}

bool stage_is_builtin(const struct stage *stage)
{
	return stage->object.type == &builtin_stage_type;
}

/* About 240 lines high, so that a whole-number scale fills the output. */
void builtin_stage_lay_out(struct stage *stage, struct box area)
{
	int scale = MAX(MIN(area.width, area.height) / 240, 1);
	int width = MIN(area.width / scale, MAX_TEXTURE_SIZE);
	int height = MIN(area.height / scale, MAX_TEXTURE_SIZE);
	if (!stage_is_builtin(stage) || (width == stage->width && height == stage->height))
		return;
	stage->width = width;
	stage->height = height;
	stage->revision++;
	if (!builtin_of(stage)->add_content)
		return;
	remove_nodes(stage);
	add_glow(stage);
	add_centered(stage, logo_create(), round(stage->height / 2.0) - 52);
	builtin_of(stage)->add_content(stage);
}

static struct stage *create(const char *name, void (*add_content)(struct stage *stage),
                            const char *heading, const char *text, struct box area)
{
	struct builtin_stage *builtin = stage_create(&builtin_stage_type, name, 0, 0);
	builtin->stage.background = (struct color){ 16, 12, 41, 255 };
	builtin->add_content = add_content;
	builtin->heading = heading;
	builtin->text = xstrdup(text);
	builtin_stage_lay_out(&builtin->stage, area);
	return &builtin->stage;
}

struct stage *black_stage_create(struct box area)
{
	struct stage *stage = create("black", NULL, NULL, "", area);
	stage->background = (struct color){ 0, 0, 0, 255 };
	return stage;
}

static void add_greeting(struct stage *stage)
{
	double top = round(stage->height / 2.0) - 8;
	top = add_text(stage, "Ready, and listening on", top, dim);
	top = add_text(stage, builtin_of(stage)->text, top + 2, bright);
	add_text(stage, "Try: scanstage show picture.png", top + 14, dim);
}

struct stage *first_stage_create(struct box area, const char *socket)
{
	return create("first screen", add_greeting, NULL, socket, area);
}

static int bar_width(const struct stage *stage)
{
	return CLAMP(stage->width - 4 * MARGIN, 1, BAR_WIDTH);
}

static void add_progress_bar(struct stage *stage)
{
	double width = bar_width(stage), left = floor((stage->width - width) / 2);
	double top = round(stage->height / 2.0);
	add_text(stage, "Loading", top + BAR_HEIGHT + 10, dim);
	add_rect(stage, (struct rect){ left - 2, top - 2, width + 4, BAR_HEIGHT + 4 }, dim);
	add_rect(stage, (struct rect){ left - 1, top - 1, width + 2, BAR_HEIGHT + 2 },
	         stage->background);
	double done = round(builtin_of(stage)->progress * width);
	add_rect(stage, (struct rect){ left, top, done, BAR_HEIGHT }, bright);
}

struct stage *loading_stage_create(struct box area)
{
	return create("loading", add_progress_bar, NULL, "", area);
}

void loading_stage_set_progress(struct stage *stage, double share)
{
	/* It was added last. */
	struct rect_node *bar =
		CONTAINER_OF(stage->object.children.prev, struct rect_node, node.object.link);
	double width = round(share * bar_width(stage));
	stage->revision += width != bar->width;
	builtin_of(stage)->progress = share;
	bar->width = width;
}

static void add_failure(struct stage *stage)
{
	double top = round(stage->height / 2.0) - 8;
	top = add_text(stage, builtin_of(stage)->heading, top, alarm_color);
	add_text(stage, builtin_of(stage)->text, top + 6, bright);
}

struct stage *failure_stage_create(struct box area, const char *heading, const char *message)
{
	return create("failure", add_failure, heading, message, area);
}
