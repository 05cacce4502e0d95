#include "draw/picture.h"

#include "draw/hash.h"

#define MIX(identity, value) ((identity)->hash = HASH((identity)->hash, value))

static void include(struct draw_identity *identity, const struct draw_identity *part)
{
	identity->hash = hash_word(identity->hash, part->hash);
	identity->moving |= part->moving;
	identity->has_photograph |= part->has_photograph;
}

static inline void include_paint(struct draw_identity *identity, const struct draw_list *list,
                                 const struct paint *paint)
{
	struct {
		enum fill fill;
		struct color color;
	} word = { paint->fill, paint->color };
	MIX(identity, word);
	MIX(identity, paint->source);
	if (paint->fill == FILL_IMAGE)
		MIX(identity, paint->image->serial);
	else if (paint->fill == FILL_MESH)
		MIX(identity, list->meshes.items[paint->index].hash);
	else if (paint->fill == FILL_PICTURE)
		include(identity, &list->pictures.items[paint->index].identity);
	else if (paint->fill == FILL_PASS)
		include(identity, &list->passes.items[paint->index].identity);
}

static inline void include_look(struct draw_identity *identity, const struct draw_list *list,
                                const struct draw_quad *quad)
{
	unsigned modes = quad->blend << 8 | quad->repeat << 6 | quad->smooth << 5 |
	                 quad->fogless << 4 | quad->antialias << 3 | quad->dithers << 2 |
	                 quad->is_triangle << 1 | quad->is_cropped;
	identity->has_photograph |= quad->is_photograph;
	include_paint(identity, list, &quad->paint);
	MIX(identity, modes);
	if (quad->repeat)
		MIX(identity, quad->tiles);
	if (quad->paint.fill == FILL_LIGHT)
		MIX(identity, quad->intensity);
}

static void include_quad(struct draw_identity *identity, const struct draw_list *list,
                         const struct draw_quad *quad)
{
	include_look(identity, list, quad);
	MIX(identity, quad->placement);
	MIX(identity, quad->shape);
	const struct draw_clip *clip = draw_quad_clip(list, quad);
	if (!clip)
		return;
	MIX(identity, clip->area);
	for (int i = 0; i < clip->faces.count; i++)
		MIX(identity, clip->faces.normals[i]);
}

uint64_t draw_quad_look(const struct draw_list *list, const struct draw_quad *quad)
{
	struct draw_identity identity = { 0 };
	include_look(&identity, list, quad);
	return identity.hash;
}

bool draw_quad_shows_photograph(const struct draw_list *list, const struct draw_quad *quad)
{
	const struct paint *paint = &quad->paint;
	return quad->is_photograph ||
	       (paint->fill == FILL_PICTURE &&
	        list->pictures.items[paint->index].identity.has_photograph) ||
	       (paint->fill == FILL_PASS &&
	        list->passes.items[paint->index].identity.has_photograph);
}

uint64_t draw_quad_hash(const struct draw_list *list, const struct draw_quad *quad)
{
	struct draw_identity identity = { 0 };
	include_quad(&identity, list, quad);
	return identity.hash;
}

uint64_t draw_view_hash(const struct draw_view *view)
{
	double depths[] = { view->volume.near, view->volume.far, view->fog.near, view->fog.far };
	return HASH(HASH(HASH(0, view->volume.area), view->fog.color), depths);
}

static void include_view(struct draw_identity *identity, const struct draw_list *list,
                         const struct draw_view *view)
{
	identity->hash = hash_word(identity->hash, draw_view_hash(view));
	for (size_t i = 0; i < view->count; i++) {
		include_quad(identity, list, draw_view_quad(list, view, i));
		if (list->meshes.count) /* which have depth only within a layer */
			MIX(identity, list->keys.items[view->first + i].layer);
	}
}

static size_t add_picture(struct draw_list *list, const struct draw_picture *picture)
{
	*array_push(&list->pictures) = *picture;
	return list->pictures.count - 1;
}

size_t draw_list_begin_picture(const struct draw_list *list)
{
	return list->views.count;
}

size_t draw_list_end_picture(struct draw_list *list, size_t start, struct rect area, int width,
                             int height, struct color background)
{
	struct draw_picture picture = {
		.width = width,
		.height = height,
		.area = area,
		.background = background,
		.first_view = list->picture_views.count,
		.view_count = list->views.count - start,
	};
	MIX(&picture.identity, width);
	MIX(&picture.identity, height);
	MIX(&picture.identity, area);
	MIX(&picture.identity, background);
	for (size_t i = start; i < list->views.count; i++) {
		include_view(&picture.identity, list, &list->views.items[i]);
		*array_push(&list->picture_views) = list->views.items[i];
	}
	list->views.count = start;
	return add_picture(list, &picture);
}

uint64_t draw_pass_hash_uniforms(uint64_t hash, const struct draw_list *list,
                                 const struct draw_pass *pass)
{
	for (size_t i = 0; i < pass->uniform_count; i++) {
		const struct draw_uniform *uniform = &list->uniforms.items[pass->first_uniform + i];
		hash = hash_bytes(hash, uniform->numbers, (size_t)uniform->count * sizeof(float));
	}
	return hash;
}

size_t draw_list_add_pass(struct draw_list *list, const struct draw_pass *pass)
{
	struct draw_identity setup = { .hash = pass->shader->serial, .moving = pass->moving };
	MIX(&setup, pass->step);
	MIX(&setup, pass->resolution);
	MIX(&setup, pass->time);
	MIX(&setup, pass->phase);
	MIX(&setup, pass->extends_edges);
	setup.hash = draw_pass_hash_uniforms(setup.hash, list, pass);

	struct draw_pass *added = array_push(&list->passes);
	*added = *pass;
	added->setup_hash = setup.hash;
	added->identity = setup;
	MIX(&added->identity, pass->width);
	MIX(&added->identity, pass->height);
	MIX(&added->identity, pass->padding);
	include_paint(&added->identity, list, &pass->source);
	include_paint(&added->identity, list, &pass->input);
	return list->passes.count - 1;
}

size_t draw_list_add_result(struct draw_list *list, size_t pass)
{
	const struct draw_pass *made_by = &list->passes.items[pass];
	struct draw_picture picture = {
		.width = made_by->width,
		.height = made_by->height,
		.padding = made_by->padding,
		.identity = made_by->identity,
		.is_result = true,
		.pass = pass,
	};
	return add_picture(list, &picture);
}
