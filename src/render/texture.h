#ifndef RENDER_TEXTURE_H
#define RENDER_TEXTURE_H

#include <GLES2/gl2.h>
#include <stdbool.h>

/* An RGBA texture that can also be drawn into. Row 0 is the top. Empty when zeroed. */
struct texture {
	GLuint id;
	GLuint framebuffer; /* made on first use */
	int width, height;
	bool smooth;
};

/* Makes it anew if it has another size. These three leave it empty if there is no memory. */
bool texture_resize(struct texture *texture, int width, int height);
/*
 * The same for a target that is stored as BGRA, since only there does llvmpipe fill rectangles
 * whole. Not for sprites to read: Mesa 22.3 tints a BGRA texture wrongly on that path.
 */
bool texture_resize_bgra(struct texture *texture, int width, int height);
/* Resizes it, and gives it content. */
bool texture_load(struct texture *texture, int width, int height, const void *rgba);
/*
 * For those that a frame can do without: whether the daemon's budget has room. They are its own
 * memory if Mesa draws in software, and on a small board the GPU has no other.
 */
bool texture_is_affordable(int width, int height);
void texture_finish(struct texture *texture);

void texture_bind(struct texture *texture, bool smooth);
/* For a lookup table, on a unit past the two that a batch uses. */
void texture_bind_to(struct texture *texture, int unit);
/* Its sides must be powers of two. */
void texture_repeat(struct texture *texture);
/* Whether it can be drawn into. If not, it is left empty. */
bool texture_make_target(struct texture *texture);
GLuint texture_framebuffer(struct texture *texture);

#endif
