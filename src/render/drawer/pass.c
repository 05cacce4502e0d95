#include "render/drawer/pass.h"

#include "base/log.h"
#include "draw/image_parts.h"

struct sampled drawer_locate(struct drawer *drawer, const struct paint *paint)
{
	if (paint->fill == FILL_COLOR)
		return (struct sampled){ drawer->shared_page, { 1, 1, 1, 1 }, 0 };
	if (paint->fill == FILL_IMAGE && paint->image->buffer) {
		struct cached_frame *frame = frame_cache_find(&drawer->frames, paint->image);
		return (struct sampled){ frame && frame->has_colors ? &frame->colors : NULL,
			                 frame_texels(paint->image, paint->source), 0 };
	}
	if (paint->fill == FILL_IMAGE) {
		const struct atlas_entry *entry =
			paint_is_read_in_part(paint) ? atlas_find_part(&drawer->atlas, paint->image,
		                                                       image_part_for_pass(paint))
						     : atlas_find(&drawer->atlas, paint->image);
		if (!entry)
			return (struct sampled){ 0 };
		const struct atlas_piece *piece = entry->pieces;
		return (struct sampled){ &piece->page->texture,
			                 rect_map(paint->source, piece->part, piece->texels), 0 };
	}
	const struct plan_slot *slot = plan_slot(&drawer->plan, paint->index);
	if (!slot->page)
		return (struct sampled){ 0 };
	int padding = drawer->list->pictures.items[paint->index].padding;
	return (struct sampled){ &slot->page->texture,
		                 rect_grow(rect_from_box(slot->box), -padding), padding };
}

static void to_floats(float *numbers, struct rect rect)
{
	numbers[0] = (float)rect.x;
	numbers[1] = (float)rect.y;
	numbers[2] = (float)rect.width;
	numbers[3] = (float)rect.height;
}

bool drawer_use_pass(struct drawer *drawer, const struct draw_pass *pass, struct batch_state state)
{
	struct error error;
	const struct program *programs =
		effect_programs_get(&drawer->effects, pass->shader, &error);
	if (!programs) {
		log_bug("a shader was drawn that does not compile: %s", error.message);
		return false;
	}

	struct sampled source = drawer_locate(drawer, &pass->source),
		       input = drawer_locate(drawer, &pass->input);
	if (!source.texture || !input.texture)
		return false;
	state.program = &programs[state.blend == BLEND_REPLACE ? pass->step : pass->shader->passes];
	state.texture = source.texture;
	state.second_texture = input.texture;
	state.setup_hash = pass->setup_hash;
	if (batch_set_state(drawer->batch, &state)) {
		float sizes[] = { 1 / (float)source.texture->width,
			          1 / (float)source.texture->height,
			          1 / (float)input.texture->width,
			          1 / (float)input.texture->height };
		program_set(state.program, "ss_texel_sizes", sizes, LENGTH(sizes));
		effect_program_set_up(&drawer->effects, state.program, drawer->list, pass);
		meshes_set_up_quads(&drawer->meshes, state.program);
	}

	struct pass_vertex *shared = &drawer->batch->pass_vertex;
	to_floats(shared->source, source.texels);
	to_floats(shared->input, input.texels);
	to_floats(shared->frame,
	          (struct rect){ pass->width, pass->height, source.padding, input.padding });
	shared->fill = pass->input.color;
	return true;
}
