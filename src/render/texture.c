#include "render/texture.h"

#include <GLES2/gl2ext.h>

#include "base/memory.h"

static void set_filter(struct texture *texture, bool smooth)
{
	texture->smooth = smooth;
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
}

bool texture_resize_as(struct texture *texture, GLenum format, GLenum type, int width, int height)
{
	if (texture->width == width && texture->height == height && texture->format == format)
		return true;
	texture_finish(texture);
	*texture = (struct texture){ .format = format, .width = width, .height = height };
	glGetError(); /* or an earlier one would hide ours */
	glGenTextures(1, &texture->id);
	glBindTexture(GL_TEXTURE_2D, texture->id);
	GLenum channels = format == GL_SRGB8_ALPHA8_EXT ? GL_RGBA : format;
	glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, channels, type, NULL);
	if (glGetError() == GL_OUT_OF_MEMORY) {
		texture_finish(texture);
		return false;
	}
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
	set_filter(texture, false);
	return true;
}

bool gpu_bytes_are_affordable(size_t bytes)
{
	return bytes <= MEMORY_UNKNOWN || memory_allows(MEMORY_DRAWN, bytes, NULL);
}

bool texture_is_affordable(int width, int height)
{
	return gpu_bytes_are_affordable(4 * (size_t)width * (size_t)height);
}

void texture_finish(struct texture *texture)
{
	glDeleteFramebuffers(1, &texture->framebuffer);
	glDeleteTextures(1, &texture->id);
	*texture = (struct texture){ 0 };
}

size_t texture_bytes(const struct texture *texture)
{
	size_t channels = texture->format == GL_LUMINANCE         ? 1
	                  : texture->format == GL_LUMINANCE_ALPHA ? 2
	                                                          : 4;
	return channels * (size_t)texture->width * (size_t)texture->height;
}

bool texture_resize(struct texture *texture, int width, int height)
{
	return texture_resize_as(texture, GL_RGBA, GL_UNSIGNED_BYTE, width, height);
}

bool texture_resize_bgra(struct texture *texture, int width, int height)
{
	return texture_resize_as(texture, GL_BGRA_EXT, GL_UNSIGNED_BYTE, width, height);
}

GLenum texture_format_for_sprites(bool is_software)
{
	return is_software ? GL_BGRA_EXT : GL_RGBA;
}

bool texture_load(struct texture *texture, int width, int height, const void *rgba)
{
	return texture_upload(texture, (struct texels){ GL_RGBA, width, height, rgba });
}

bool texture_upload(struct texture *texture, struct texels texels)
{
	if (!texture_resize_as(texture, texels.format, GL_UNSIGNED_BYTE, texels.width,
	                       texels.height))
		return false;
	glBindTexture(GL_TEXTURE_2D, texture->id);
	glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
	glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, texels.width, texels.height, texels.format,
	                GL_UNSIGNED_BYTE, texels.bytes);
	return true;
}

void texture_bind(struct texture *texture, bool smooth)
{
	glBindTexture(GL_TEXTURE_2D, texture->id);
	if (texture->smooth != smooth)
		set_filter(texture, smooth);
}

void texture_bind_to(struct texture *texture, int unit)
{
	glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
	texture_bind(texture, texture->smooth);
	glActiveTexture(GL_TEXTURE0);
}

void texture_repeat(struct texture *texture)
{
	glBindTexture(GL_TEXTURE_2D, texture->id);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
}

bool texture_make_target(struct texture *texture)
{
	if (texture->id && !texture->framebuffer && texture_framebuffer(texture) &&
	    glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
		texture_finish(texture);
	return texture->id;
}

GLuint texture_framebuffer(struct texture *texture)
{
	if (!texture->framebuffer) {
		glGenFramebuffers(1, &texture->framebuffer);
		glBindFramebuffer(GL_FRAMEBUFFER, texture->framebuffer);
		glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
		                       texture->id, 0);
	}
	return texture->framebuffer;
}
