#include "render/drawer/drawer.h"

#include <stdio.h>

#include "base/log.h"

static bool init_sprite_program(struct drawer *drawer, unsigned variant, struct error *error)
{
	char defines[192];
	snprintf(defines, sizeof(defines),
	         "#define REPEAT %u\n#define FOG %u\n#define ANTIALIAS %u\n#define PIECE %u\n"
	         "#define DITHER %u\n#define BGRA %d\n#define TOP_LEVELS %s\n",
	         variant & SPRITE_REPEAT, variant & SPRITE_FOG, variant & SPRITE_ANTIALIAS,
	         variant & SPRITE_PIECE, variant & SPRITE_DITHER,
	         drawer->atlas.shared_format != GL_RGBA,
	         drawer->format == SCANSTAGE_FORMAT_RGB332 ? "7, 7, 3" : "31, 63, 31");
	return program_init(&drawer->sprite_programs[variant], "sprite.frag", defines, error);
}

bool drawer_init(struct drawer *drawer, const struct egl *egl, struct batch *batch,
                 struct error *error)
{
	*drawer = (struct drawer){ .batch = batch, .format = SCANSTAGE_FORMAT_XRGB8888 };
	atlas_init(&drawer->atlas, texture_format_for_sprites(egl->is_software));
	frame_cache_init(&drawer->frames, egl, batch);
	effect_programs_init(&drawer->effects);
	plan_init(&drawer->plan);
	meshes_init(&drawer->meshes, egl, batch);
	return init_sprite_program(drawer, 0, error) &&
	       program_init(&drawer->untinted_program, "untinted.frag", "", error) &&
	       program_init(&drawer->light_program, "light.frag", "", error);
}

const struct program *drawer_sprite_program(struct drawer *drawer, unsigned variant)
{
	struct error error;
	if (drawer->sprite_programs[variant].id || init_sprite_program(drawer, variant, &error))
		return &drawer->sprite_programs[variant];
	log_bug("%s", error.message);
	return &drawer->sprite_programs[0];
}

void drawer_finish(struct drawer *drawer)
{
	for (size_t i = 0; i < SPRITE_VARIANTS; i++)
		program_finish(&drawer->sprite_programs[i]);
	program_finish(&drawer->untinted_program);
	program_finish(&drawer->light_program);
	plan_finish(&drawer->plan);
	meshes_finish(&drawer->meshes);
	effect_programs_finish(&drawer->effects);
	frame_cache_finish(&drawer->frames);
	atlas_finish(&drawer->atlas);
	array_finish(&drawer->shortfalls);
}

bool drawer_shed(struct drawer *drawer, uint64_t age)
{
	bool had_frames = frame_cache_shed(&drawer->frames, age);
	bool had_models = model_store_shed(&drawer->meshes.store, age);
	return atlas_shed(&drawer->atlas, age) || had_frames || had_models;
}
