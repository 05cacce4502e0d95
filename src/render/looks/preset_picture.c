#include "render/looks/preset_picture.h"

#include <string.h>

#include "render/gl.h"

static bool has_float_targets(void)
{
	return gl_has_extension("GL_EXT_color_buffer_half_float") &&
	       gl_has_extension("GL_OES_texture_half_float_linear");
}

int preset_picture_limit(void)
{
	GLint limit = 0;
	glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
	return MIN(limit, MAX_PRESET_SIDE);
}

static bool check_lookup(const struct preset_texture *lookup, struct error *error)
{
	int width = lookup->image->stored_width, height = lookup->image->stored_height;
	if (MAX(width, height) > preset_picture_limit())
		return error_set(error, "the texture %s is %dx%d, and may have %d pixels a side",
		                 lookup->name, width, height, preset_picture_limit());
	bool repeats = lookup->sampling.wrap >= PRESET_WRAP_REPEAT;
	return (powerof2(width) && powerof2(height)) ||
	       !(repeats || lookup->sampling.has_mipmaps) ||
	       gl_has_extension("GL_OES_texture_npot") ||
	       error_set(error, "%s_%s: GLES 2.0 needs sides that are powers of two, not %dx%d",
	                 lookup->name, repeats ? "wrap_mode" : "mipmap", width, height);
}

bool preset_pictures_check(const struct preset *preset, struct error *error)
{
	array_for_each(lookup, &preset->textures)
		if (!check_lookup(lookup, error))
			return false;
	for (size_t i = 0; i < preset->passes.count; i++) {
		const struct preset_pass *pass = &preset->passes.items[i];
		if (!preset_pass_has_format(preset, i))
			continue;
		if (pass->is_srgb && strstr((const char *)glGetString(GL_VERSION), "OpenGL ES 2."))
			return error_set(error, "srgb_framebuffer%zu: GLES 2.0 has no sRGB targets",
			                 i);
		if (pass->is_float && !has_float_targets())
			return error_set(error,
			                 "float_framebuffer%zu: this GPU has no float targets; "
			                 "set it to false to run with 8 bits",
			                 i);
	}
	return true;
}

/* Of the texture that is bound. */
static void set_sampling(struct texture *texture, struct preset_sampling sampling)
{
	static const GLint wraps[] = { GL_CLAMP_TO_BORDER_OES, GL_CLAMP_TO_EDGE, GL_REPEAT,
		                       GL_MIRRORED_REPEAT };
	if (sampling.wrap == PRESET_WRAP_BORDER && !gl_has_extension("_texture_border_clamp"))
		sampling.wrap = PRESET_WRAP_EDGE;
	texture_bind(texture, sampling.is_linear);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[sampling.wrap]);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[sampling.wrap]);
	if (!sampling.has_mipmaps)
		return;
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
	                sampling.is_linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST);
	glGenerateMipmap(GL_TEXTURE_2D);
}

static bool resize(struct texture *texture, int width, int height, const struct preset_pass *pass)
{
	if (pass && pass->is_float)
		return texture_resize_as(texture, GL_RGBA, GL_HALF_FLOAT_OES, width, height);
	return texture_resize_as(texture, pass && pass->is_srgb ? GL_SRGB8_ALPHA8_EXT : GL_RGBA,
	                         GL_UNSIGNED_BYTE, width, height);
}

bool preset_picture_reserve(struct preset_picture *picture, int width, int height,
                            const struct preset_pass *pass, struct preset_sampling sampling)
{
	struct texture *texture = &picture->texture;
	if (texture->width == width && texture->height == height)
		return true;
	texture_finish(texture);
	if (!texture_is_affordable(pass && pass->is_float ? 2 * width : width, height) ||
	    !resize(texture, width, height, pass))
		return false;
	/* Its first mipmaps move a texture, and Mesa would go on drawing into the old one. */
	set_sampling(texture, sampling);
	if (!texture_make_target(texture))
		return false;
	glDisable(GL_SCISSOR_TEST);
	glClearColor(0, 0, 0, 0);
	glClear(GL_COLOR_BUFFER_BIT);
	if (sampling.has_mipmaps)
		glGenerateMipmap(GL_TEXTURE_2D);
	return true;
}

bool preset_picture_load(struct preset_picture *picture, const struct preset_texture *lookup)
{
	const struct image *image = lookup->image;
	if (picture->texture.id)
		return true;
	picture->width = image->stored_width;
	picture->height = image->stored_height;
	if (texture_is_affordable(picture->width, picture->height) &&
	    texture_load(&picture->texture, picture->width, picture->height, image->pixels))
		set_sampling(&picture->texture, lookup->sampling);
	return picture->texture.id;
}
