#ifndef RENDER_IMPORT_H
#define RENDER_IMPORT_H

#include <GLES2/gl2.h>

#include "draw/pixel_buffer.h"
#include "render/egl.h"

/* A dma-buf that the GPU may still be reading. Empty when zeroed. */
struct import {
	struct pixel_buffer *buffer;
	EGLSyncKHR fence;
};

/* Whether the driver can sample dma-bufs at all. */
bool import_is_supported(const struct egl *egl);

/* Returns a new texture, bound to GL_TEXTURE_EXTERNAL_OES; or 0, and says why in `error`. */
GLuint import_begin(const struct egl *egl, const struct pixel_buffer *buffer, struct error *error);
/* After the draw that reads it. Deletes the texture, and refers to the buffer. */
void import_end(struct import *import, const struct egl *egl, struct pixel_buffer *buffer,
                GLuint texture);
/* Lets the buffer go if the GPU is done within `timeout`, and says so. Needs no current context. */
bool import_release(struct import *import, const struct egl *egl, int64_t timeout);

#endif
