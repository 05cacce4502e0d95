/* Puts a node's chain between what it looks like and the quad that places it. */
#include "scene/emit/emit.h"

struct chain emit_chain(const struct walk *walk, const struct node *node)
{
	return (struct chain){ .list = walk->list,
		               .effects = &node->object.effects,
		               .recolored = recolored_sprite(&node->object),
		               .time = walk->time };
}

void emit_filled_view(struct draw_list *list, struct rect area, struct draw_quad quad)
{
	quad.placement = FLAT_PLACEMENT;
	quad.shape = area;
	size_t start = draw_list_begin_view(list);
	draw_list_add(list, &quad, 0, 0);
	draw_list_end_view(list, start, &FLAT_VOLUME(area));
}

struct paint emit_composed(const struct chain *chain, size_t picture_start, struct rect area,
                           struct color background)
{
	return (struct paint){
		.fill = FILL_PICTURE,
		.color = COLOR_WHITE,
		.index = draw_list_end_picture(chain->list, picture_start, area, chain->width,
		                               chain->height, background),
		.source = { 0, 0, chain->width, chain->height },
	};
}

/* A pass reads whole texels of one texture. */
static bool is_readable_in_place(const struct chain *chain, const struct draw_quad *quad)
{
	if (quad->paint.fill != FILL_IMAGE || chain->recolored)
		return true;
	const struct image *image = quad->paint.image;
	struct rect source = quad->paint.source;
	bool is_resampled = chain->resolution != 1 || image->stored_width != image->width ||
	                    image->stored_height != image->height;
	return !(quad->smooth && is_resampled) &&
	       MAX(image->width, image->height) <= MAX_PIECE_SIZE && source.x == floor(source.x) &&
	       source.y == floor(source.y) && source.width == floor(source.width) &&
	       source.height == floor(source.height);
}

static struct paint copy_off_screen(const struct chain *chain, const struct draw_quad *quad)
{
	struct rect area = { 0, 0, 1, 1 };
	size_t picture = draw_list_begin_picture(chain->list);
	emit_filled_view(chain->list, area,
	                 (struct draw_quad){ .paint = quad->paint, .smooth = quad->smooth });
	return emit_composed(chain, picture, area, (struct color){ 0 });
}

void emit_measure_effects(struct chain *chain, const struct node *node, struct draw_quad *quad)
{
	struct rect texels = quad->paint.fill == FILL_IMAGE ? quad->paint.source : quad->shape;
	double resolution = list_is_empty(chain->effects) ? 1 : node->effect_resolution;
	/* A photograph is stored as large as it is drawn, so more texels would add nothing. */
	const struct image *image = quad->paint.image;
	if (quad->paint.fill == FILL_IMAGE && image->original)
		resolution = fmin(resolution, (double)image->stored_width / image->width);
	chain_measure(chain, (struct vec2){ texels.width, texels.height }, resolution);
	if (!quad->repeat)
		quad->shape = chain_padded(chain, quad->shape);
}

void emit_effects(const struct chain *chain, struct draw_quad *quad, bool is_fogged)
{
	struct paint input = quad->paint;
	input.color = color_premultiply(input.color, 1);
	if (!is_readable_in_place(chain, quad))
		input = copy_off_screen(chain, quad);
	/* The rest is left to a sprite's programs, or each effect would need many of its own. */
	bool is_plain = !quad->repeat && !quad->smooth && !is_fogged && chain->resolution == 1 &&
	                (quad->blend == BLEND_NORMAL || quad->blend == BLEND_ADD);
	bool direct = chain->pass_count == 1 && input.fill != FILL_PICTURE && is_plain;
	quad->paint = chain_emit(chain, input, direct);
	/* Tiles meet at their own edges. */
	if (quad->repeat)
		quad->paint.source = (struct rect){ 0, 0, chain->width, chain->height };
}
