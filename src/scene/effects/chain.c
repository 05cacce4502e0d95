#include "scene/effects/chain.h"

#include "draw/preset.h"

/* A pass reads up to two pictures and writes a third; those before them are given back. */
#define PICTURES_IN_USE 3

bool chain_has_passes(struct chain *chain)
{
	chain->pass_count = (chain->recolored ? 1 : 0) + (chain->color_matrix ? 1 : 0);
	list_for_each(struct object, effect, chain->effects, link)
		if (!effect_is_for_output(effect))
			chain->pass_count += effect_type_of(effect)->shader.passes;
	return chain->pass_count > 0;
}

static double padding_of(const struct chain *chain, const struct object *effect)
{
	return chain->fills_view ? 0 : effect_padding((const struct effect *)effect);
}

static int to_texels(double pixels, double resolution)
{
	return (int)ceil(pixels * resolution - 1e-6);
}

void chain_measure(struct chain *chain, struct vec2 size, double resolution)
{
	/* An effect that works in place leaves its own padding to any that come after it. */
	double padding = 0, asked = 0;
	list_for_each(struct object, effect, chain->effects, link) {
		asked += padding_of(chain, effect);
		padding = effect_type_of(effect)->shader.in_place ? padding : asked;
	}

	double side = MAX(size.x, size.y);
	if (ceil(side * resolution) + 2 * ceil(padding * resolution) > MAX_TEXTURE_SIZE)
		resolution =
			(MAX_TEXTURE_SIZE - 3) / (side + 2 * padding); /* three are rounded up */
	resolution *= chain->list->picture_scale;
	chain->resolution = resolution;
	chain->width = MAX(to_texels(size.x, resolution), 1);
	chain->height = MAX(to_texels(size.y, resolution), 1);
	chain->padding = to_texels(padding, resolution);
}

struct rect chain_padded(const struct chain *chain, struct rect shape)
{
	struct rect texels = { 0, 0, chain->width, chain->height };
	return rect_map(rect_grow(texels, chain->padding), texels, shape);
}

static void add_uniform(struct draw_list *list, const char *name, const double *numbers, int count)
{
	struct draw_uniform *uniform = array_push(&list->uniforms);
	*uniform = (struct draw_uniform){ .name = effect_uniform_name(name), .count = count };
	for (int i = 0; i < count; i++)
		uniform->numbers[i] = (float)numbers[i];
}

static void add_picture(struct draw_list *list, const char *name, struct image *image)
{
	uint64_t serial = image ? image->serial : 0;
	add_uniform(list, name, (double[]){ (double)(serial >> 24), (double)(serial & 0xffffff) },
	            2);
	list->uniforms.items[list->uniforms.count - 1].image = image;
}

static void add_parameter(struct draw_list *list, const struct property *property,
                          union value value)
{
	struct color color = value.color;
	switch (property->type) {
	case PROPERTY_BOOLEAN:
		add_uniform(list, property->name, &(double){ value.boolean }, 1);
		break;
	case PROPERTY_INTEGER:
	case PROPERTY_CHOICE:
		add_uniform(list, property->name, &(double){ value.integer }, 1);
		break;
	case PROPERTY_COLOR:
		add_uniform(list, property->name,
		            (double[]){ color.r / 255.0, color.g / 255.0, color.b / 255.0,
		                        color.a / 255.0 },
		            4);
		break;
	case PROPERTY_FILE:
		add_picture(list, property->name, image_from_resource(value.file.content));
		break;
	default:
		add_uniform(list, property->name, value.numbers, MAX(property->count, 1));
	}
}

/* A preset counts frames. */
static double wrap_time(const struct shader *shader, double seconds)
{
	if (shader->preset)
		return fmod(round(seconds * PRESET_FRAME_RATE), PRESET_FRAME_WRAP);
	if (shader->period > 0)
		return fmod(seconds, shader->period);
	return fmod(seconds - TIME_DISSOLVE, TIME_WRAP) + TIME_DISSOLVE;
}

/* The parts of a pass that come from the effect and the time. */
static struct draw_pass set_up(struct draw_list *list, const struct object *effect, int64_t time)
{
	struct effect_type *type = effect_type_of(effect);
	struct draw_pass pass = { .shader = &type->shader, .first_uniform = list->uniforms.count };
	property_for_each(property, type->base.tables[0])
		add_parameter(list, property, property_get(property, effect));
	double speed = effect_speed((const struct effect *)effect);
	pass.phase = (float)effect_phase(&((const struct effect *)effect)->motion, time, speed);
	pass.moving = speed != 0;
	pass.uniform_count = list->uniforms.count - pass.first_uniform;
	if (type->uses_time) {
		pass.time = (float)wrap_time(&type->shader, (double)time / NS_PER_SECOND);
		pass.moving = true;
	}
	list->moving |= pass.moving;
	return pass;
}

/* A chain part of the way through. */
struct progress {
	const struct chain *chain;
	struct paint paint;
	double padding, asked_padding;
	int passes_left;
	bool direct;
};

static void run(struct progress *progress, struct draw_pass pass)
{
	const struct chain *chain = progress->chain;
	pass.width = chain->width;
	pass.height = chain->height;
	pass.padding = to_texels(progress->padding, chain->resolution);
	pass.resolution = (float)chain->resolution;
	for (pass.step = 0; pass.step < pass.shader->passes; pass.step++) {
		pass.source = progress->paint;
		size_t index = draw_list_add_pass(chain->list, &pass);
		bool stays_open = --progress->passes_left == 0 && progress->direct;
		progress->paint = (struct paint){
			.fill = stays_open ? FILL_PASS : FILL_PICTURE,
			.color = COLOR_WHITE,
			.index = stays_open ? index : draw_list_add_result(chain->list, index),
			.source = rect_grow((struct rect){ 0, 0, pass.width, pass.height },
			                    pass.padding),
		};
	}
}

struct paint chain_emit(const struct chain *chain, struct paint input, bool direct)
{
	struct draw_list *list = chain->list;
	int pictures = (input.fill == FILL_PICTURE) + chain->pass_count - direct;
	double texels =
		(double)(chain->width + 2 * chain->padding) * (chain->height + 2 * chain->padding);
	list->picture_texels += MIN(pictures, PICTURES_IN_USE) * texels;
	list->pass_texels += (chain->pass_count - direct) * texels;
	list->steps += (size_t)chain->pass_count;

	struct progress progress = { chain, input, 0, 0, chain->pass_count, direct };
	if (chain->recolored)
		run(&progress,
		    recolor_set_up(list, chain->recolored, chain->time, &progress.paint));
	list_for_each(struct object, effect, chain->effects, link) {
		if (effect_is_for_output(effect))
			continue;
		struct draw_pass pass = set_up(list, effect, chain->time);
		pass.input = progress.paint;
		/* Or a blur would darken the rim of the view. */
		pass.extends_edges = chain->fills_view && !effect_type_of(effect)->is_own;
		progress.asked_padding += padding_of(chain, effect);
		if (!pass.shader->in_place)
			progress.padding = progress.asked_padding;
		run(&progress, pass);
	}
	if (chain->color_matrix) {
		add_uniform(list, "matrix", chain->color_matrix, MAX_UNIFORM_NUMBERS);
		run(&progress, (struct draw_pass){ .shader = &color_matrix_effect()->shader,
		                                   .input = progress.paint,
		                                   .first_uniform = list->uniforms.count - 1,
		                                   .uniform_count = 1 });
	}
	return progress.paint;
}

void chain_emit_output_effect(struct draw_list *list, const struct object *owner, int64_t time)
{
	list_for_each(struct object, effect, &owner->effects, link)
		if (effect_is_for_output(effect))
			list->output_effect = set_up(list, effect, time);
}
