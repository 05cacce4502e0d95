#include "scene/nodes/qr.h"

#include <qrencode.h>
#include <string.h>

#include "base/log.h"
#include "scene/core/variables.h"
#include "scene/nodes/parts.h"
#include "scene/nodes/words.h"

#define MAX_QR_MARGIN 32
#define ECI_UTF8 26

struct qr_cache {
	struct words words;
	int level;
	QRcode *code;        /* NULL if there are no words, or too many */
	bool has_complained; /* of too many, since it last had a code */
	struct image *image; /* a texel for each module, and a border; or NULL */
	struct color colors[2];
};

static const char *const level_names[] = {
	[QR_ECLEVEL_L] = "L",
	[QR_ECLEVEL_M] = "M",
	[QR_ECLEVEL_Q] = "Q",
	[QR_ECLEVEL_H] = "H",
	NULL,
};

static bool is_ascii(const char *text)
{
	while (*text && (unsigned char)*text < 0x80)
		text++;
	return !*text;
}

static bool check_room(const char *text, int level, struct error *error)
{
	/* The bytes in the largest code. Naming the character set takes one. */
	static const size_t capacities[] = { 2953, 2331, 1663, 1273 };
	size_t room = capacities[level] - !is_ascii(text);
	return strlen(text) <= room ||
	       error_set(error,
	                 "\"text\" is too long for a QR code: it has %zu bytes, and at most %zu "
	                 "fit with \"error_correction\" %s",
	                 strlen(text), room, level_names[level]);
}

/* Unless a code says that it is UTF-8, readers guess, and often take it for Shift JIS. */
static QRcode *encode(const char *text, int level)
{
	QRinput *input = QRinput_new2(0, (QRecLevel)level);
	if (!input)
		return NULL;
	QRcode *code = NULL;
	if ((is_ascii(text) || QRinput_appendECIheader(input, ECI_UTF8) == 0) &&
	    QRinput_append(input, QR_MODE_8, (int)strlen(text), (const unsigned char *)text) == 0)
		code = QRcode_encodeInput(input);
	QRinput_free(input);
	return code;
}

static void drop_code(struct qr_cache *cache)
{
	QRcode_free(cache->code);
	resource_unref((struct resource *)cache->image);
	cache->code = NULL;
	cache->image = NULL;
}

static struct qr_cache *cache_of(const struct qr_node *qr)
{
	if (!qr->cache)
		((struct qr_node *)qr)->cache = xcalloc(1, sizeof(*qr->cache));
	struct qr_cache *cache = qr->cache;
	if (!words_update(&cache->words, &qr->node.object, qr->text, qr->literal, false) &&
	    cache->level == qr->error_correction)
		return cache;

	drop_code(cache);
	cache->level = qr->error_correction;
	struct error error;
	bool fits = check_room(cache->words.shown, cache->level, &error);
	if (fits && *cache->words.shown)
		cache->code = encode(cache->words.shown, cache->level);
	if (!fits && !cache->has_complained) {
		char *path = object_path(&qr->node.object);
		log_client("%s: %s", path, error.message);
		free(path);
	}
	cache->has_complained = !fits;
	return cache;
}

static struct image *paint(const QRcode *code, int border, const struct color colors[2])
{
	int side = code->width + 2 * border;
	struct image *image = image_create(side, side);
	if (!image)
		return NULL;
	struct color *pixel = (struct color *)image->pixels;
	for (int y = -border; y < code->width + border; y++) {
		for (int x = -border; x < code->width + border; x++) {
			bool is_inside = MIN(x, y) >= 0 && MAX(x, y) < code->width;
			*pixel++ = colors[is_inside && (code->data[y * code->width + x] & 1)];
		}
	}
	return image;
}

static struct image *image_of(const struct qr_node *qr, int border)
{
	struct qr_cache *cache = qr->cache;
	struct color colors[2] = { color_premultiply(qr->background, 1),
		                   color_premultiply(qr->color, 1) };
	if (!cache->image || cache->image->width < cache->code->width + 2 * border ||
	    memcmp(cache->colors, colors, sizeof(colors)) != 0) {
		resource_unref((struct resource *)cache->image);
		cache->image = paint(cache->code, border, colors);
		memcpy(cache->colors, colors, sizeof(colors));
	}
	return cache->image;
}

static struct vec2 box_of(const struct qr_node *qr)
{
	double width = !isnan(qr->width) ? qr->width : !isnan(qr->height) ? qr->height : qr->size;
	return (struct vec2){ width, isnan(qr->height) ? width : qr->height };
}

static bool measure_qr(const struct node *node, int64_t time, struct extent *extent)
{
	struct vec2 size = box_of((const struct qr_node *)node);
	*extent = (struct extent){ .size = size, .bounds = { 0, 0, size.x, size.y } };
	return true;
}

/* Each module gets the same whole number of pixels, and the quiet zone gets those left over. */
static void list_code(const struct node *node, struct parts *parts)
{
	const struct qr_node *qr = (const struct qr_node *)node;
	const QRcode *code = cache_of(qr)->code;
	struct vec2 box = box_of(qr);
	double side = floor(MIN(box.x, box.y));
	if (!code || side < 1)
		return;
	double module = side / (code->width + 2 * qr->margin);
	module = module < 1 ? module : floor(module);
	double spare = side - module * code->width;
	struct image *image = image_of(qr, (int)ceil(ceil(spare / 2) / module));
	if (!image)
		return;

	double start = (image->width - code->width) / 2.0 - floor(spare / 2) / module;
	struct draw_quad quad = {
		.shape = { floor((box.x - side) / 2), floor((box.y - side) / 2), side, side },
		.paint = { FILL_IMAGE, COLOR_WHITE, .image = image,
		           .source = { start, start, side / module, side / module } },
		.smooth = module < 1,
	};
	parts_add(parts, &quad, NULL);
}

/* Without the variables, whose values must not get a later `set` refused. */
static bool check_qr(const struct object *object, struct error *error)
{
	const struct qr_node *qr = (const struct qr_node *)object;
	if (!qr->text)
		return true;
	char *fixed = qr->literal ? xstrdup(qr->text) : variables_expand(NULL, qr->text);
	bool ok = words_check(qr->text, error) && check_room(fixed, qr->error_correction, error);
	free(fixed);
	return ok;
}

static void finish_qr(struct object *object)
{
	struct qr_cache *cache = ((struct qr_node *)object)->cache;
	if (!cache)
		return;
	drop_code(cache);
	words_finish(&cache->words);
	free(cache);
}

static void derive_width(const void *qr, double *width)
{
	*width = box_of(qr).x;
}

static void derive_height(const void *qr, double *height)
{
	*height = box_of(qr).y;
}

static const struct property qr_properties[] = {
	{ FIELD(struct qr_node, text), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL,
	  .help = "What it encodes, such as a URL, with variables as in a text" },
	{ FIELD(struct qr_node, size), NUMBER(0, MAX_COORDINATE), .initial = { 200 },
	  .help = "The side of its box in pixels, unless it has a width or a height" },
	{ FIELD(struct qr_node, width), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_width, .help = "Width of its box; by default the box is square" },
	{ FIELD(struct qr_node, height), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_height, .help = "Height of its box; by default the box is square" },
	{ FIELD(struct qr_node, color), COLOR(0, 0, 0, 255), .help = "Of the dark modules" },
	{ FIELD(struct qr_node, background), COLOR(255, 255, 255, 255),
	  .help = "Of the light modules and the quiet zone" },
	{ FIELD(struct qr_node, margin), INTEGER(0, MAX_QR_MARGIN), .initial = { 4 },
	  .help = "The least width of the quiet zone, in modules" },
	{ FIELD(struct qr_node, error_correction), CHOICE(level_names), .initial = { QR_ECLEVEL_M },
	  .help = "How much of it may be hidden: 7, 15, 25 or 30 percent" },
	LITERAL_ROW(struct qr_node),
	BILLBOARD_ROW(BILLBOARD_FULL),
	{ 0 },
};

const struct node_type qr_type = {
	.base = { NODE_TYPE("qr", struct qr_node, qr_properties), .help = "A QR code",
	          .check = check_qr, .finish = finish_qr },
	.measure = measure_qr,
	.list_parts = list_code,
};
