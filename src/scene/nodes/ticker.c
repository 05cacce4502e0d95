/*
 * The glyphs lie on a strip that slides behind the box. When the words change, those in view are
 * kept as a seam, and the new words repeat outwards from both of its ends, since the strip may yet
 * run either way. Once the seam has left the box, the run that is in view takes the whole strip.
 */
#include "scene/nodes/ticker.h"

#include <string.h>

#include "base/clock.h"

#define LINE_BREAK_GAP "   "
#define LONGEST_WORD 5 /* line heights; a longer one is cut short for new words */
/* Not a half, on which usual speeds would land, and then step unevenly as frame times waver. */
#define ROUNDING 0.45

enum {
	LEFT,
	RIGHT
};

/* Copies of the line. Its glyphs are numbered on through them, and back from 0. */
struct repeats {
	double origin;   /* of the copy that starts with glyph 0 */
	int64_t nearest; /* to the seam. Those on the seam's side of it are left out */
};

struct line {
	struct text_layout layout; /* with its glyphs sorted by their left edges */
	double start, length;      /* of the ink and any spaces around it */
	double widest;             /* of the glyphs */
};

struct ticker {
	int64_t since;          /* the stage's time at the last change of speed */
	double distance, speed; /* at that time */
	double seen;            /* the distance at which it was last listed */
	bool has_been_seen;

	struct text_style style; /* only to compare: it holds no references */
	struct line line;
	double width;
	bool from_right;

	double base; /* the distance at which the strip's 0 was at the box's left */
	struct repeats sides[2];
	bool has_seam;
	struct text_layout seam; /* its bounds reach to the nearest glyph of each side */
};

struct ticker *ticker_create(int64_t time)
{
	struct ticker *ticker = xcalloc(1, sizeof(*ticker));
	ticker->since = time;
	return ticker;
}

void ticker_destroy(struct ticker *ticker)
{
	if (!ticker)
		return;
	text_layout_finish(&ticker->line.layout);
	text_layout_finish(&ticker->seam);
	free(ticker);
}

static size_t line_break_length(const char *text)
{
	if (strncmp(text, "\u2028", 3) == 0 || strncmp(text, "\u2029", 3) == 0)
		return 3;
	return *text == '\r' || *text == '\n';
}

char *ticker_join_lines(const char *text)
{
	char *joined = xcalloc(strlen(text) + 1, strlen(LINE_BREAK_GAP)), *end = joined;
	for (bool has_broken = false; *text;) {
		size_t length = line_break_length(text);
		if (!length && has_broken && end > joined)
			end = stpcpy(end, LINE_BREAK_GAP);
		if (!length)
			*end++ = *text;
		has_broken = length;
		text += MAX(length, 1);
	}
	return joined;
}

static double distance_at(const struct ticker *ticker, int64_t time, double speed)
{
	return ticker->distance + (double)(time - ticker->since) / NS_PER_SECOND * speed;
}

void ticker_set_speed(struct ticker *ticker, int64_t time, double speed, bool is_gradual)
{
	double mean = is_gradual ? (ticker->speed + speed) / 2 : ticker->speed;
	ticker->distance = distance_at(ticker, time, mean);
	ticker->since = time;
	ticker->speed = speed;
}

void ticker_shift_time(struct ticker *ticker, int64_t from, int64_t to)
{
	ticker->since += to - from;
}

/* Where the strip's 0 was in the box when it was last seen. */
static double shift_of(const struct ticker *ticker)
{
	double moved = ticker->style.smooth
	                       ? ticker->seen - ticker->base
	                       : floor(ticker->seen + ROUNDING) - floor(ticker->base + ROUNDING);
	return ticker->from_right ? moved : -moved;
}

static int64_t count_of(const struct line *line)
{
	return (int64_t)line->layout.glyphs.count;
}

/* A short line comes in at one edge as it leaves by the other. */
static double period_of(const struct line *line, double width)
{
	return ceil(fmax(line->length + line->layout.line_height, fmax(width, 1)));
}

static int64_t index_of(const struct line *line, int64_t number)
{
	return (number % count_of(line) + count_of(line)) % count_of(line);
}

static struct placed_glyph glyph_at(const struct ticker *ticker, double origin, int64_t number)
{
	const struct line *line = &ticker->line;
	int64_t index = index_of(line, number), copy = (number - index) / count_of(line);
	struct placed_glyph glyph = line->layout.glyphs.items[index];
	glyph.area.x += origin + (double)copy * period_of(line, ticker->width);
	return glyph;
}

/* The number of the first glyph that starts at or after `x`. */
static int64_t find_glyph(const struct ticker *ticker, double origin, double x)
{
	const struct line *line = &ticker->line;
	double period = period_of(line, ticker->width);
	double copy = floor((x - origin - line->start) / period);
	int64_t low = 0, high = count_of(line);
	while (low < high) {
		int64_t middle = (low + high) / 2;
		if (line->layout.glyphs.items[middle].area.x < x - origin - copy * period)
			low = middle + 1;
		else
			high = middle;
	}
	return (int64_t)copy * count_of(line) + low;
}

static void fill_strip(struct ticker *ticker, double origin)
{
	text_layout_finish(&ticker->seam);
	ticker->has_seam = false;
	int64_t first = find_glyph(ticker, origin, -shift_of(ticker));
	ticker->sides[LEFT] = (struct repeats){ origin, first - 1 };
	ticker->sides[RIGHT] = (struct repeats){ origin, first };
}

/* Leaves the two sides meeting in or near the box. */
static void drop_passed_seam(struct ticker *ticker)
{
	struct rect seam = ticker->seam.bounds;
	double left = seam.x + shift_of(ticker);
	if (!ticker->has_seam || left + seam.width <= 0)
		fill_strip(ticker, ticker->sides[RIGHT].origin);
	else if (left >= ticker->width)
		fill_strip(ticker, ticker->sides[LEFT].origin);
}

/* How far the start of the line has gone past the edge that it is read from; below 0 before it. */
static double progress_of(const struct ticker *ticker)
{
	const struct line *line = &ticker->line;
	double length = line->layout.size.x, period = period_of(line, ticker->width);
	double left = ticker->sides[ticker->from_right ? LEFT : RIGHT].origin + shift_of(ticker);
	double progress = ticker->from_right ? left + length - ceil(ticker->width) : -left;
	progress -= period * floor(progress / period);
	return progress < length ? progress : progress - period;
}

static void place_at(struct ticker *ticker, double progress)
{
	ticker->base = ticker->seen;
	double spare = ceil(ticker->width) - ticker->line.layout.size.x;
	fill_strip(ticker, ticker->from_right ? spare + round(progress) : -round(progress));
}

void ticker_set_width(struct ticker *ticker, double width)
{
	if (width == ticker->width)
		return;
	double progress = progress_of(ticker);
	ticker->width = width;
	place_at(ticker, progress);
}

/* What two lines have in common. */
struct likeness {
	int64_t before, after; /* glyphs at the left, and at the right */
	bool is_close;         /* one is the other with a small change, such as a new time */
	bool is_exact;
};

static struct likeness compare_lines(const struct line *old, const struct line *new)
{
	const struct placed_glyph *a = old->layout.glyphs.items, *b = new->layout.glyphs.items;
	int64_t a_count = count_of(old), b_count = count_of(new), least = MIN(a_count, b_count);
	struct likeness like = { .is_exact = a_count == b_count && old->length == new->length };
	while (like.before < least && a[like.before].image == b[like.before].image)
		like.before++;
	while (like.before + like.after < least &&
	       a[a_count - 1 - like.after].image == b[b_count - 1 - like.after].image)
		like.after++;
	int64_t in_place = 0;
	for (int64_t i = 0; i < least; i++) {
		in_place += a[i].image == b[i].image;
		like.is_exact &= a[i].image == b[i].image && a[i].area.x == b[i].area.x;
	}
	like.is_close = least > 0 && old->layout.from_right == new->layout.from_right &&
	                2 * MAX(in_place, like.before + like.after) > MAX(a_count, b_count);
	return like;
}

/* The glyph of `new` that stands for `index` of `old`, on the way outwards. It may have none. */
static int64_t counterpart(const struct line *old, const struct line *new, struct likeness like,
                           int side, int64_t index)
{
	int64_t growth = count_of(new) - count_of(old);
	if (index == (side == RIGHT ? 0 : count_of(old) - 1))
		return side == RIGHT ? 0 : count_of(new) - 1;
	if (growth == 0 || index < like.before)
		return index;
	if (index >= count_of(old) - like.after)
		return index + growth;
	return side == RIGHT ? like.before : count_of(new) - like.after - 1;
}

/* How far a glyph is outside the box on that side. On the left, by a measure that keeps order. */
static double distance_out(const struct ticker *ticker, int side, struct rect area)
{
	return side == RIGHT ? area.x - ticker->width : -(area.x + ticker->line.widest);
}

static bool starts_word(const struct line *line, int side, int64_t number)
{
	int64_t index = index_of(line, number + (side == LEFT));
	return index == 0 || line->layout.glyphs.items[index].follows_space;
}

static void keep(struct text_layout *seam, struct placed_glyph glyph)
{
	resource_ref(&glyph.image->resource);
	seam->bounds = seam->glyphs.count ? rect_union(seam->bounds, glyph.area) : glyph.area;
	*array_push(&seam->glyphs) = glyph;
}

/* Moves a side's glyphs to `seam`, up to the end of the word at the box's edge. */
static void keep_side(struct ticker *ticker, int side, struct text_layout *seam)
{
	struct repeats *run = &ticker->sides[side];
	int64_t step = side == RIGHT ? 1 : -1, end = run->nearest;
	while (distance_out(ticker, side, glyph_at(ticker, run->origin, end).area) < 0)
		end += step;
	double reach = LONGEST_WORD * ticker->line.layout.line_height;
	for (int64_t next = end; end != run->nearest || !ticker->has_seam; next += step) {
		if (distance_out(ticker, side, glyph_at(ticker, run->origin, next).area) > reach)
			break;
		if (starts_word(&ticker->line, side, next)) {
			end = next;
			break;
		}
	}
	for (; run->nearest != end; run->nearest += step)
		keep(seam, glyph_at(ticker, run->origin, run->nearest));
}

/* Makes a seam of what was last seen, and moves the strip's 0 to the left of the box. */
static void make_seam(struct ticker *ticker)
{
	drop_passed_seam(ticker);
	double shift = shift_of(ticker);
	double reach = (LONGEST_WORD + 1) * ticker->line.layout.line_height;
	ticker->base = ticker->seen;
	struct text_layout seam = { 0 };
	array_for_each(glyph, &ticker->seam.glyphs) {
		glyph->area.x += shift;
		if (glyph->area.x + glyph->area.width > -reach &&
		    glyph->area.x < ticker->width + reach)
			keep(&seam, *glyph);
	}
	for (int side = LEFT; side <= RIGHT && count_of(&ticker->line); side++) {
		ticker->sides[side].origin += shift;
		keep_side(ticker, side, &seam);
	}
	text_layout_finish(&ticker->seam);
	ticker->seam = seam;
	ticker->has_seam = true;
}

/* Has `new` go on from the old line's place, or words that change often would never be read out. */
static bool go_on(struct ticker *ticker, int side, const struct line *new, struct likeness like)
{
	const struct line *old = &ticker->line;
	struct repeats *run = &ticker->sides[side];
	struct rect from = glyph_at(ticker, run->origin, run->nearest).area;
	int64_t index = counterpart(old, new, like, side, index_of(old, run->nearest));
	double blank = period_of(old, ticker->width) - old->layout.bounds.width;
	if (index < 0 || index >= count_of(new) ||
	    distance_out(ticker, side, from) > blank + LONGEST_WORD * old->layout.line_height)
		return false;
	struct rect to = new->layout.glyphs.items[index].area;
	*run = (struct repeats){ from.x - to.x + (side == LEFT ? from.width - to.width : 0),
		                 index };
	return true;
}

/* Has `new` start at the box's edge, or a gap after the seam. */
static void start_over(struct ticker *ticker, int side, const struct line *new)
{
	struct rect ink = new->layout.bounds, taken = { 0, 0, ticker->width, 0 };
	if (ticker->seam.glyphs.count)
		taken = rect_union(taken, rect_grow(ticker->seam.bounds, new->layout.line_height));
	ticker->sides[side] =
		side == RIGHT
			? (struct repeats){ ceil(taken.x + taken.width - ink.x), 0 }
			: (struct repeats){ floor(taken.x - ink.x - ink.width), count_of(new) - 1 };
}

static void replace_line(struct ticker *ticker, const struct line *line)
{
	text_layout_finish(&ticker->line.layout);
	ticker->line = *line;
	if (count_of(line))
		ticker->from_right = line->layout.from_right;
}

static void splice(struct ticker *ticker, const struct line *new, struct likeness like)
{
	make_seam(ticker);
	for (int side = LEFT; side <= RIGHT; side++)
		if (!like.is_close || !go_on(ticker, side, new, like))
			start_over(ticker, side, new);
	replace_line(ticker, new);
	for (int side = LEFT; side <= RIGHT && count_of(new); side++) {
		const struct repeats *run = &ticker->sides[side];
		struct rect nearest = glyph_at(ticker, run->origin, run->nearest).area;
		ticker->seam.bounds =
			rect_union(ticker->seam.bounds, rect_grow(nearest, new->widest));
	}
}

static int compare_left_edges(const void *a, const void *b)
{
	double first = ((const struct placed_glyph *)a)->area.x;
	double second = ((const struct placed_glyph *)b)->area.x;
	return (first > second) - (first < second);
}

static struct line take_line(struct text_layout *layout)
{
	struct rect span = rect_union(layout->bounds, (struct rect){ 0, 0, layout->size.x, 0 });
	struct line line = { *layout, span.x, span.width, 0 };
	*layout = (struct text_layout){ .size = layout->size };
	if (count_of(&line))
		qsort(line.layout.glyphs.items, line.layout.glyphs.count,
		      sizeof(struct placed_glyph), compare_left_edges);
	array_for_each(glyph, &line.layout.glyphs)
		line.widest = MAX(line.widest, glyph->area.width);
	return line;
}

void ticker_take(struct ticker *ticker, struct text_layout *layout, const struct text_style *style)
{
	struct line new = take_line(layout);
	struct likeness like = compare_lines(&ticker->line, &new);
	bool is_restyled = !text_style_equal(style, &ticker->style);
	if (like.is_exact && !is_restyled) {
		replace_line(ticker, &new);
	} else if (ticker->has_been_seen && ticker->speed != 0 && !is_restyled) {
		splice(ticker, &new, like);
	} else {
		double progress = count_of(&ticker->line) ? progress_of(ticker) : 0;
		if (progress > 0)
			progress *= new.layout.size.x / ticker->line.layout.size.x;
		replace_line(ticker, &new);
		ticker->style = *style;
		place_at(ticker, progress);
	}
}

double ticker_height(const struct ticker *ticker)
{
	return ticker->line.layout.size.y;
}

static void list_clipped(struct parts *parts, struct placed_glyph glyph, double shift,
                         struct rect box, struct color color, double reveal)
{
	if (!glyph_is_revealed(&glyph, reveal))
		return;
	glyph.area.x += box.x + shift;
	glyph.area.y += box.y;
	struct draw_quad quad = glyph_quad(&glyph, color);
	quad.is_cropped = true;
	quad.shape = rect_intersect(glyph.area, box);
	quad.paint.source = rect_map(quad.shape, glyph.area, quad.paint.source);
	parts_add(parts, &quad, NULL);
}

void ticker_list(struct ticker *ticker, struct parts *parts, struct rect box, struct color color,
                 double reveal)
{
	ticker->seen = distance_at(ticker, parts->moment->time, ticker->speed);
	ticker->has_been_seen = true;
	drop_passed_seam(ticker);
	parts->moment->moving |=
		ticker->speed != 0 && (count_of(&ticker->line) || ticker->seam.glyphs.count);

	double shift = shift_of(ticker);
	array_for_each(glyph, &ticker->seam.glyphs)
		list_clipped(parts, *glyph, shift, box, color, reveal);
	struct rect view = rect_intersect(box, parts->visible);
	if (!count_of(&ticker->line) || rect_is_empty(view))
		return;
	double left = view.x - box.x - shift;
	for (int side = LEFT; side <= RIGHT; side++) {
		const struct repeats *run = &ticker->sides[side];
		int64_t first = find_glyph(ticker, run->origin, left - ticker->line.widest);
		int64_t end = find_glyph(ticker, run->origin, left + view.width);
		if (side == RIGHT)
			first = MAX(first, run->nearest);
		else
			end = MIN(end, run->nearest + 1);
		for (; first < end; first++)
			list_clipped(parts, glyph_at(ticker, run->origin, first), shift, box, color,
			             reveal);
	}
}
