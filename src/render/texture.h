#ifndef RENDER_TEXTURE_H
#define RENDER_TEXTURE_H

#include <GLES2/gl2.h>
#include <stdbool.h>
#include <stddef.h>

/* A texture, which can also be drawn into if it is RGBA. Row 0 is the top. Empty when zeroed. */
struct texture {
	GLuint id;
	GLuint framebuffer; /* made on first use */
	GLenum format;
	int width, height;
	bool smooth;
};

/* Rows with no padding, of a byte for each channel. */
struct texels {
	GLenum format;
	int width, height;
	const void *bytes;
};

/* Makes it anew if it has another size. These three leave it empty if there is no memory. */
bool texture_resize(struct texture *texture, int width, int height);
/*
 * The same for a target that is stored as BGRA, since only there does llvmpipe fill rectangles
 * whole.
 */
bool texture_resize_bgra(struct texture *texture, int width, int height);
/* The same in any format. A texture always gets the same `type`. */
bool texture_resize_as(struct texture *texture, GLenum format, GLenum type, int width, int height);
/* For small sprites. Only from BGRA does llvmpipe draw an untinted one a row at a time. */
GLenum texture_format_for_sprites(bool is_software);
/* Resizes it, and gives it content. */
bool texture_load(struct texture *texture, int width, int height, const void *rgba);
bool texture_upload(struct texture *texture, struct texels texels);
/*
 * For those that a frame can do without: whether the daemon's budget has room. They are its own
 * memory if Mesa draws in software, and on a small board the GPU has no other.
 */
bool gpu_bytes_are_affordable(size_t bytes);
bool texture_is_affordable(int width, int height);
void texture_finish(struct texture *texture);
size_t texture_bytes(const struct texture *texture);

void texture_bind(struct texture *texture, bool smooth);
/* For a lookup table, on a unit past the two that a batch uses. */
void texture_bind_to(struct texture *texture, int unit);
/* Its sides must be powers of two. */
void texture_repeat(struct texture *texture);
/* Whether it can be drawn into. If not, it is left empty. */
bool texture_make_target(struct texture *texture);
GLuint texture_framebuffer(struct texture *texture);

#endif
