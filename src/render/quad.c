/* The geometry of one quad: clipping, and keeping pixel art crisp. */
#include "render/quad.h"

#include "draw/hash.h"
#include "draw/picture.h"

/* Well above the rounding of doubles, and well below anything visible. */
#define TOLERANCE 1e-6
/* Decides for a pixel whose centre falls on the line between two texels. In texels. */
#define TIE_BIAS (1.0 / 256)
/* GPUs round corners to a part of a pixel, which must not bring in a neighbouring frame. */
#define EDGE_INSET (1.0 / 64)

/* For what each quad of each frame goes through twice, so that its numbers stay in registers. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

/* One axis of an upright quad: from pixel `start` to `end`, it shows texels `first` to `last`. */
struct span {
	double start, end, first, last;
};

/* The first pixel whose centre is at or past `edge`. */
static double snap(double edge)
{
	return ceil(edge - 0.5 - TOLERANCE);
}

static inline struct span snap_span(struct span span)
{
	return (struct span){ snap(span.start), snap(span.end), span.first, span.last };
}

/* Puts the picture's edges on whole pixels. Its padding follows, and so cannot shift it. */
static struct span snap_padded_span(struct span span, double padding)
{
	double texels = span.last - span.first;
	double margin = (span.end - span.start) * padding / fabs(texels);
	double start = snap(span.start + margin), end = snap(span.end - margin);
	if (start >= end)
		return snap_span(span);
	double step = (texels - copysign(2 * padding, texels)) / (end - start);
	/* Every pixel whose centre is in the padding, by more than the bias can move it. */
	double reach = floor(padding / fabs(step) + 0.5 - MIN(2 * TIE_BIAS / fabs(step), 0.375));
	double trim = copysign(padding, texels) - reach * step;
	return (struct span){ start - reach, end + reach, span.first + trim, span.last - trim };
}

/* Cuts it to what lies between `low` and `high`. Returns false if that is nothing. */
static ALWAYS_INLINE bool fit_span(struct span *fitted, struct span span, double low, double high,
                                   bool crisp, int padding)
{
	if (span.start > span.end)
		span = (struct span){ span.end, span.start, span.last, span.first };
	if (crisp)
		span = padding ? snap_padded_span(span, padding) : snap_span(span);
	double start = MAX(span.start, low), end = MIN(span.end, high);
	if (!(start < end))
		return false;

	double texels = span.last - span.first, pixels = span.end - span.start;
	double step = texels == pixels ? 1 : texels / pixels;
	double first = span.first + (crisp ? MIN(TIE_BIAS, fabs(step) / 4) : 0);
	*fitted = (struct span){ start, end, first + (start - span.start) * step,
		                 first + (end - span.start) * step };
	return true;
}

static float extra_at(const struct textured_quad *quad, double depth)
{
	if (quad->intensity > 0)
		return quad->intensity;
	return (float)(quad->fogless ? -depth : depth);
}

/* The common case. With its edges on whole pixels, every texel gets the same share of them. */
struct upright {
	struct span x, y;
	double depth;
};

/* A Pi is slow to divide, and W is mostly 1, as is the step in fit_span. */
static inline struct vec2 pixel_at(struct vec3 at)
{
	return at.z == 1 ? (struct vec2){ at.x, at.y } : (struct vec2){ at.x / at.z, at.y / at.z };
}

/* Returns false if nothing of it shows. */
static ALWAYS_INLINE bool fit_upright(struct upright *fitted, const struct textured_quad *quad,
                                      const struct clip_volume *volume, bool crisp, bool sideways)
{
	struct rect shape = quad->shape, texels = quad->texels, area = volume->area;
	if (sideways)
		texels = (struct rect){ texels.y, texels.x, texels.height, texels.width };
	struct vec3 corner = affine_flat_point(quad->placement, shape.x, shape.y);
	struct vec2 from = pixel_at(corner);
	struct vec2 to = pixel_at(
		affine_flat_point(quad->placement, shape.x + shape.width, shape.y + shape.height));
	struct span x = { from.x, to.x, texels.x, texels.x + texels.width };
	struct span y = { from.y, to.y, texels.y, texels.y + texels.height };
	fitted->depth = corner.z;
	return corner.z >= volume->near && corner.z <= volume->far &&
	       fit_span(&fitted->x, x, area.x, area.x + area.width, crisp, quad->padding) &&
	       fit_span(&fitted->y, y, area.y, area.y + area.height, crisp, quad->padding);
}

static bool span_is_one_to_one(struct span span)
{
	return fabs(fabs(span.last - span.first) - (span.end - span.start)) < TOLERANCE;
}

static void emit_upright(struct batch *batch, const struct textured_quad *quad,
                         struct upright fitted, bool sideways)
{
	struct span x = fitted.x, y = fitted.y;
	struct vec2 unit = sideways ? (struct vec2){ quad->unit.y, quad->unit.x } : quad->unit;
	struct upright_quad upright = {
		.x = { (float)x.start, (float)x.end },
		.y = { (float)y.start, (float)y.end },
		.across = { (float)(x.first * unit.x), (float)(x.last * unit.x) },
		.down = { (float)(y.first * unit.y), (float)(y.last * unit.y) },
		.color = quad->color,
		.extra = extra_at(quad, fitted.depth),
		.is_sideways = sideways,
		.is_one_to_one = span_is_one_to_one(x) && span_is_one_to_one(y),
	};
	batch_add_upright(batch, &upright);
}

bool quad_has_perspective(const struct affine *placement, struct rect shape)
{
	return fabs(placement->x.z) * shape.width + fabs(placement->y.z) * shape.height >
	       fabs(placement->origin.z) * TOLERANCE * TOLERANCE;
}

struct vec3 quad_stride(const struct affine *placement, struct rect shape)
{
	/* The rows of the inverse of the map from shares of the shape to (X, Y, W). */
	struct vec3 across = vec3_scale(placement->x, shape.width);
	struct vec3 down = vec3_scale(placement->y, shape.height);
	struct vec3 corner = affine_flat_point(placement, shape.x, shape.y);
	struct vec3 u = vec3_cross(down, corner), v = vec3_cross(corner, across);
	struct vec3 nearness = vec3_cross(across, down);
	double divisor = vec3_dot(nearness, corner) * hypot(nearness.x, nearness.y);
	if (divisor == 0)
		return (struct vec3){ 0 };
	struct vec3 way = { nearness.x / divisor, nearness.y / divisor, 0 };
	return (struct vec3){ vec3_dot(u, way), vec3_dot(v, way), vec3_dot(nearness, way) };
}

enum orientation {
	UPRIGHT,
	SIDEWAYS,
	SLANTED
};

/* A quarter turn must round its edges as its upright neighbours do, or a seam would show. */
static inline enum orientation orientation_of(const struct textured_quad *quad)
{
	const struct affine *map = quad->placement;
	struct rect shape = quad->shape;
	double least = fabs(map->origin.z) * TOLERANCE;
	if (quad->is_triangle || quad_has_perspective(map, shape))
		return SLANTED;
	if (fabs(map->x.y) * shape.width + fabs(map->y.x) * shape.height < least)
		return UPRIGHT;
	return fabs(map->x.x) * shape.width + fabs(map->y.y) * shape.height < least ? SIDEWAYS
	                                                                            : SLANTED;
}

bool quad_is_one_to_one(const struct textured_quad *quad)
{
	const struct affine *map = quad->placement;
	struct rect shape = quad->shape, texels = quad->texels;
	struct vec3 corner = affine_flat_point(map, shape.x, shape.y);
	return orientation_of(quad) != SLANTED && is_near_whole(corner.x / corner.z) &&
	       is_near_whole(corner.y / corner.z) && is_near_whole(texels.x) &&
	       is_near_whole(texels.y) &&
	       fabs(vec3_length(map->x) * shape.width / corner.z - texels.width) < TOLERANCE &&
	       fabs(vec3_length(map->y) * shape.height / corner.z - texels.height) < TOLERANCE;
}

/* Clipping here, in doubles, leaves the GPU only small numbers, and needs no scissor. */
static void emit_clipped(struct batch *batch, const struct textured_quad *quad,
                         const struct clip_volume *volume, double inset)
{
	struct polygon polygon;
	polygon_init(&polygon, quad->shape);
	polygon.count -= quad->is_triangle;
	polygon_clip(&polygon, quad->placement, volume);

	struct vec2 unit = quad->unit;
	struct rect texels = rect_grow(quad->texels, -inset);
	bool perspective = quad_has_perspective(quad->placement, quad->shape);
	struct vertex vertices[LENGTH(polygon.corners)];
	for (int i = 0; i < polygon.count; i++) {
		struct vec2 corner = polygon.corners[i];
		struct vec3 at = affine_flat_point(quad->placement, corner.x, corner.y);
		struct rect texel =
			rect_map((struct rect){ corner.x, corner.y, 0, 0 }, quad->shape, texels);
		float extra = extra_at(quad, at.z);
		if (!perspective)
			at = vec3_scale(at, 1 / at.z);
		vertices[i] = (struct vertex){ (float)at.x,
			                       (float)at.y,
			                       (float)at.z,
			                       (float)(texel.x * unit.x),
			                       (float)(texel.y * unit.y),
			                       quad->color,
			                       extra };
	}

	/* A fan, two triangles at a time. */
	for (int i = 1; i + 1 < polygon.count; i += 2)
		batch_add_quad(batch, (struct vertex[]){ vertices[0], vertices[i], vertices[i + 1],
		                                         vertices[MIN(i + 2, polygon.count - 1)] });
}

/* It shows the very texels that it would with no slanted edge to cut it. */
static void emit_upright_cut(struct batch *batch, const struct textured_quad *quad,
                             const struct clip_volume *volume, struct upright fitted, bool sideways)
{
	struct span u = sideways ? fitted.y : fitted.x, v = sideways ? fitted.x : fitted.y;
	struct vec3 across = { fitted.depth, 0, 0 }, down = { 0, fitted.depth, 0 };
	struct affine placement = { .x = sideways ? down : across,
		                    .y = sideways ? across : down,
		                    .origin.z = fitted.depth };
	struct textured_quad flat = *quad;
	flat.placement = &placement;
	flat.shape = (struct rect){ u.start, v.start, u.end - u.start, v.end - v.start };
	flat.texels = (struct rect){ u.first, v.first, u.last - u.first, v.last - v.first };
	emit_clipped(batch, &flat, volume, 0);
}

void quad_emit(struct batch *batch, const struct textured_quad *quad,
               const struct clip_volume *volume)
{
	enum orientation orientation = orientation_of(quad);
	if (orientation == SLANTED) {
		emit_clipped(batch, quad, volume, EDGE_INSET);
		return;
	}
	struct upright fitted;
	bool sideways = orientation == SIDEWAYS;
	if (!fit_upright(&fitted, quad, volume, !batch->state.smooth, sideways))
		return;
	if (volume->faces)
		emit_upright_cut(batch, quad, volume, fitted, sideways);
	else
		emit_upright(batch, quad, fitted, sideways);
}

/* Anything else is drawn as parts of its source, each of which finds its own whole pixels. */
static bool is_one_piece(const struct paint *paint)
{
	if (paint->fill != FILL_IMAGE)
		return true;
	const struct image *image = paint->image;
	struct rect source = paint->source;
	return MAX(image->stored_width, image->stored_height) <= MAX_PIECE_SIZE &&
	       MIN(source.x, source.y) >= 0 && source.x + source.width <= image->width &&
	       source.y + source.height <= image->height;
}

/* Rounds down. NaN gives 0. */
static inline int whole_pixel(double at)
{
	return at > 0 ? (int)MIN(at, INT16_MAX) : 0;
}

static inline struct box pixels_within(struct rect bounds)
{
	int x = whole_pixel(bounds.x + TOLERANCE), y = whole_pixel(bounds.y + TOLERANCE);
	return (struct box){ x, y, whole_pixel(bounds.x + bounds.width + 1 - TOLERANCE) - x,
		             whole_pixel(bounds.y + bounds.height + 1 - TOLERANCE) - y };
}

struct footprint quad_footprint(const struct draw_list *list, const struct draw_view *view,
                                const struct draw_quad *quad)
{
	const struct paint *paint = &quad->paint;
	struct textured_quad textured = { .placement = &quad->placement,
		                          .shape = quad->shape,
		                          .texels = paint->source,
		                          .padding = paint_padding(paint),
		                          .is_triangle = quad->is_triangle };
	struct clip_volume volume = draw_quad_volume(list, quad, &view->volume);
	enum orientation orientation = orientation_of(&textured);
	if (orientation == SLANTED)
		return (struct footprint){ pixels_within(placed_bounds(&quad->placement,
			                                               quad->shape, &volume)),
			                   draw_quad_hash(list, quad) };

	struct upright fitted;
	if (!fit_upright(&fitted, &textured, &volume, !quad->smooth, orientation == SIDEWAYS))
		return (struct footprint){ 0 };
	struct span x = fitted.x, y = fitted.y;
	struct box box =
		pixels_within((struct rect){ x.start, y.start, x.end - x.start, y.end - y.start });
	if (volume.faces || !is_one_piece(paint))
		return (struct footprint){ box, draw_quad_hash(list, quad) };

	/* A move that is too small to reach another pixel changes nothing. */
	uint64_t hash = hash_word(HASH(orientation, x), HASH(0, y));
	if (view->fog.color.a)
		hash = HASH(hash, fitted.depth);
	return (struct footprint){ box, hash_word(hash, draw_quad_look(list, quad)) };
}
