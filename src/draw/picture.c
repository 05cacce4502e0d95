#include "draw/picture.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15;
	hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
	return hash ^ hash >> 32;
}

/* Only for types that have no padding. */
static uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t size)
{
	for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
		uint64_t word = 0;
		memcpy(&word, (const char *)bytes + at, MIN(sizeof(word), size - at));
		hash = mix(hash, word);
	}
	return hash;
}

#define MIX(identity, value) \
	((identity)->hash = mix_bytes((identity)->hash, &(value), sizeof(value)))

static void include(struct draw_identity *identity, const struct draw_identity *part)
{
	identity->hash = mix(identity->hash, part->hash);
	identity->moving |= part->moving;
}

static void include_paint(struct draw_identity *identity, const struct draw_list *list,
                          const struct paint *paint)
{
	MIX(identity, paint->fill);
	MIX(identity, paint->color);
	MIX(identity, paint->source);
	if (paint->fill == FILL_IMAGE)
		MIX(identity, paint->image->serial);
	else if (paint->fill == FILL_PICTURE)
		include(identity, &list->pictures.items[paint->index].identity);
	else if (paint->fill == FILL_PASS)
		include(identity, &list->passes.items[paint->index].identity);
}

static void include_view(struct draw_identity *identity, const struct draw_list *list,
                         const struct draw_view *view)
{
	MIX(identity, view->volume);
	MIX(identity, view->fog.color);
	MIX(identity, view->fog.near);
	MIX(identity, view->fog.far);
	for (size_t i = 0; i < view->count; i++) {
		const struct draw_quad *quad = draw_view_quad(list, view, i);
		int modes[] = { (int)quad->repeat, (int)quad->blend, quad->smooth, quad->fogless,
			        quad->antialias };
		include_paint(identity, list, &quad->paint);
		MIX(identity, quad->placement);
		MIX(identity, quad->shape);
		MIX(identity, quad->tiles);
		MIX(identity, quad->intensity);
		MIX(identity, modes);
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

size_t draw_list_add_pass(struct draw_list *list, const struct draw_pass *pass)
{
	struct draw_identity setup = { .hash = pass->shader->serial, .moving = pass->moving };
	MIX(&setup, pass->step);
	MIX(&setup, pass->resolution);
	MIX(&setup, pass->time);
	MIX(&setup, pass->phase);
	MIX(&setup, pass->extends_edges);
	for (size_t i = 0; i < pass->uniform_count; i++) {
		const struct draw_uniform *uniform = &list->uniforms.items[pass->first_uniform + i];
		setup.hash = mix_bytes(setup.hash, uniform->numbers,
		                       (size_t)uniform->count * sizeof(float));
	}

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
