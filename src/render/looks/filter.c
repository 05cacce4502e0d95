#include "render/looks/filter.h"

#include "base/log.h"
#include "render/looks/preset_chain.h"

struct compiled_preset {
	struct attachment attachment;
	struct list link;
	const struct shader *shader; /* NULL once that has gone */
	struct preset_chain *chain;  /* NULL if it does not compile */
};

/* A shader can go while another context is current, so this leaves GL to filter_shed. */
static void orphan(struct attachment *attachment)
{
	CONTAINER_OF(attachment, struct compiled_preset, attachment)->shader = NULL;
	list_remove(&attachment->link);
}

static void destroy_compiled(struct compiled_preset *compiled)
{
	if (compiled->chain)
		preset_chain_destroy(compiled->chain);
	list_remove(&compiled->attachment.link);
	list_remove(&compiled->link);
	free(compiled);
}

void filter_init(struct filter *filter, struct precompiler *precompiler)
{
	*filter = (struct filter){ .precompiler = precompiler };
	list_init(&filter->presets);
}

void filter_finish(struct filter *filter)
{
	list_for_each_safe(struct compiled_preset, compiled, &filter->presets, link)
		destroy_compiled(compiled);
	texture_finish(&filter->texture);
}

static struct compiled_preset *find_compiled(const struct filter *filter,
                                             const struct shader *shader)
{
	struct attachment *known = attachment_find(&shader->attachments, filter);
	return known ? CONTAINER_OF(known, struct compiled_preset, attachment) : NULL;
}

static struct compiled_preset *compile(struct filter *filter, struct shader *shader,
                                       struct error *error)
{
	struct compiled_preset *compiled = xcalloc(1, sizeof(*compiled));
	compiled->attachment = (struct attachment){ .owner = filter, .destroy = orphan };
	compiled->shader = shader;
	compiled->chain = preset_chain_create(shader->preset, filter->precompiler, error);
	list_append(&shader->attachments, &compiled->attachment.link);
	list_append(&filter->presets, &compiled->link);
	return compiled;
}

bool filter_prepare(struct filter *filter, struct shader *shader, struct shader_report *report,
                    struct error *error)
{
	/* No frame may come to do so. */
	list_for_each_safe(struct compiled_preset, other, &filter->presets, link) {
		if (other->shader && other->chain)
			continue;
		destroy_compiled(other);
		filter->result = NULL;
	}
	struct compiled_preset *compiled = find_compiled(filter, shader);
	if (!compiled)
		compiled = compile(filter, shader, error);
	if (compiled->chain && report)
		*report =
			(struct shader_report){ .uses_time = preset_chain_moves(compiled->chain) };
	return compiled->chain;
}

void filter_shed(struct filter *filter, const struct shader *in_use)
{
	list_for_each_safe(struct compiled_preset, compiled, &filter->presets, link) {
		if (!compiled->shader)
			destroy_compiled(compiled);
		else if (compiled->shader != in_use && compiled->chain)
			preset_chain_shed(compiled->chain);
	}
	if (!filter_takes(in_use) || in_use->preset)
		texture_finish(&filter->texture);
	filter->result = NULL;
	filter->lacks_memory = false;
}

/* A card that has come since the request may be one that cannot run it. */
static struct preset_chain *get_chain(struct filter *filter, struct shader *shader)
{
	struct compiled_preset *compiled = find_compiled(filter, shader);
	struct error error;
	if (!compiled && !(compiled = compile(filter, shader, &error))->chain)
		log_error("%s", error.message);
	return compiled->chain;
}

/* As a pass of a chain, with texels of the output's size. */
static bool run_shader(struct filter *filter, struct canvas *canvas, const struct draw_list *list,
                       const int size[static 2])
{
	struct drawer *drawer = &canvas->drawer;
	struct batch *batch = drawer->batch;
	struct texture *from = &canvas->texture, *to = &filter->texture;
	struct draw_pass pass = list->output_effect;
	pass.resolution = (float)size[1] / (float)from->height;
	const struct program *program =
		effect_programs_get(&drawer->effects, pass.shader, &(struct error){ 0 });
	if (!program || !texture_resize(to, size[0], size[1]) || !texture_make_target(to))
		return false;

	batch_begin_target(batch, texture_framebuffer(to), size[0], size[1], &COLOR_BLACK);
	batch_set_state(batch, &(struct batch_state){ .program = program,
	                                              .texture = from,
	                                              .second_texture = from,
	                                              .blend = BLEND_REPLACE });
	float width = (float)from->width, height = (float)from->height;
	program_set(program, "ss_texel_sizes",
	            (float[]){ 1 / width, 1 / height, 1 / width, 1 / height }, 4);
	effect_program_set_up(&drawer->effects, program, list, &pass);
	batch->pass_vertex = (struct pass_vertex){ .source = { 0, 0, width, height },
		                                   .input = { 0, 0, width, height },
		                                   .frame = { (float)size[0], (float)size[1] },
		                                   .fill = COLOR_WHITE };
	float right = (float)size[0], bottom = (float)size[1];
	batch_add_upright(batch, &(struct upright_quad){ .x = { 0, right },
	                                                 .y = { 0, bottom },
	                                                 .across = { 0, right },
	                                                 .down = { 0, bottom } });
	batch_flush(batch);
	return true;
}

/* The pixels of the target that `axis` times `count` covers. */
static int viewport_side(struct vec3 axis, int count)
{
	return (int)CLAMP(round(vec3_length(axis) * count), 1, preset_picture_limit());
}

/* Lays `pixels` over whole ones, so that a result of the viewport's size is only copied. */
static struct vec3 stretch(struct vec3 axis, int count, int pixels)
{
	double length = vec3_length(axis);
	return vec3_scale((struct vec3){ axis.x / length, axis.y / length, 0 },
	                  MAX(round(length * count), 1) / pixels);
}

static void run(struct filter *filter, struct canvas *canvas, const struct draw_list *list,
                const struct affine *placement)
{
	struct shader *shader = list->output_effect.shader;
	int size[] = { viewport_side(placement->x, list->width),
		       viewport_side(placement->y, list->height) };
	bool is_flipped = false;
	struct preset_chain *chain = shader->preset ? get_chain(filter, shader) : NULL;
	struct preset_picture *picture =
		chain ? preset_chain_run(chain, list, &canvas->texture, size, &is_flipped) : NULL;
	filter->result = picture ? &picture->texture : NULL;
	if (!shader->preset && run_shader(filter, canvas, list, size))
		filter->result = &filter->texture;
	filter->lacks_memory = !filter->result && (chain || !shader->preset);

	int width = picture ? picture->width : size[0],
	    height = picture ? picture->height : size[1];
	struct affine *place = &filter->placement;
	*place = (struct affine){ stretch(placement->x, list->width, width),
		                  stretch(placement->y, list->height, height),
		                  .origin = placement->origin };
	if (is_flipped) {
		place->origin = affine_flat_point(place, 0, height);
		place->y = vec3_scale(place->y, -1);
	}
}

struct texture *filter_run(struct filter *filter, struct canvas *canvas,
                           const struct draw_list *list, struct buffer_content content,
                           struct affine *placement)
{
	if (!canvas->texture.id)
		return NULL;
	if (!filter->result || content.version != filter->content.version ||
	    content.look != filter->content.look)
		run(filter, canvas, list, placement);
	filter->content = content;
	if (filter->result)
		*placement = filter->placement;
	return filter->result;
}
