#ifndef RENDER_LOOKS_PRESET_PICTURE_H
#define RENDER_LOOKS_PRESET_PICTURE_H

#include "base/error.h"
#include "draw/preset.h"
#include "render/texture.h"

/* What a pass of a preset reads or writes: a picture in a texture's corner. Empty when zeroed. */
struct preset_picture {
	struct texture texture;
	int width, height;
};

/* A last pass with no scale stands for RetroArch's window, and takes no format from the preset. */
static inline bool preset_pass_has_format(const struct preset *preset, size_t index)
{
	return preset->passes.items[index].is_scaled || index + 1 < preset->passes.count;
}

/* The longest side that one can have on this GPU. */
int preset_picture_limit(void);
/* Refuses, by name, what the preset's textures need and the GPU lacks. */
bool preset_pictures_check(const struct preset *preset, struct error *error);

/*
 * Gives it a black texture of that size, unless it has one. That holds what `pass` writes, if it is
 * not NULL. These two return false if there is no memory.
 */
bool preset_picture_reserve(struct preset_picture *picture, int width, int height,
                            const struct preset_pass *pass, struct preset_sampling sampling);
bool preset_picture_load(struct preset_picture *picture, const struct preset_texture *lookup);

#endif
