/* Software compiles so slowly that its rare cases are left for the frames that meet them. */
#include "render/warm_up.h"

static bool draw_in_scenes(struct trial *trial, struct batch_state state, bool is_pass)
{
	bool is_rare = is_pass && trial->is_software;
	return (is_rare || trial_draw(trial, texture_framebuffer(&trial->page), state, is_pass)) &&
	       trial_draw(trial, texture_framebuffer(&trial->canvas), state, is_pass) &&
	       (!trial->takes_scenes || trial_draw(trial, trial->buffer, state, is_pass));
}

bool warm_up_brush(struct brush *brush, struct trial *trial, size_t index)
{
	if (index > SPRITE_VARIANTS)
		return false;
	bool is_light = index == SPRITE_VARIANTS, is_plain = index == 0;
	bool is_rare = index & SPRITE_PIECE;
	if ((index & (SPRITE_ANTIALIAS | SPRITE_PIECE) && !(index & SPRITE_REPEAT)) ||
	    (trial->is_software && is_rare))
		return true;
	struct batch_state state = { .program = is_light ? &brush->light_program
		                                         : brush_sprite_program(brush, index) };
	draw_in_scenes(trial, state, false);
	if (is_plain)
		draw_in_scenes(trial, (struct batch_state){ state.program, .blend = BLEND_REPLACE },
		               false);
	/* Only software compiles for each filter. */
	if (trial->is_software && is_plain)
		draw_in_scenes(trial, (struct batch_state){ state.program, .smooth = true }, false);
	for (state.blend = BLEND_MULTIPLY; state.blend <= BLEND_SCREEN; state.blend++)
		if (!trial->is_software || is_plain)
			draw_in_scenes(trial, state, false);
	return true;
}

const struct program *warm_up_effect(struct brush *brush, struct trial *trial,
                                     struct shader *shader, struct error *error)
{
	effect_programs_collect(&brush->effects); /* no frame may come to do so */
	bool is_warm = effect_programs_has(&brush->effects, shader);
	const struct program *programs = effect_programs_get(&brush->effects, shader, error);
	if (is_warm || !programs)
		return programs;

	bool runs = draw_in_scenes(
		trial, (struct batch_state){ .program = &programs[shader->passes] }, true);
	for (int pass = 0; runs && pass < shader->passes; pass++)
		runs = trial_draw(trial, texture_framebuffer(&trial->page),
		                  (struct batch_state){ &programs[pass], .blend = BLEND_REPLACE },
		                  true);
	if (runs)
		return programs;
	effect_programs_drop(&brush->effects, shader);
	error_format(error, "the GPU has too few registers for the shader; keep fewer values at "
	                    "once, or split it into two effects");
	return NULL;
}
