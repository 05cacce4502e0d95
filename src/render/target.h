#ifndef RENDER_TARGET_H
#define RENDER_TARGET_H

#include <GLES2/gl2.h>

#include "output/buffer.h"
#include "render/egl.h"

/* An output's buffer as something for GL to draw into. These need `egl` current. */

/* Made on first use, and kept until the buffer goes. Returns 0 and says why in `error`. */
GLuint target_framebuffer(const struct egl *egl, struct output_buffer *buffer, struct error *error);
/* After this, whoever else uses the buffer sees all that was drawn into it. */
void target_flush(const struct egl *egl, const struct output_buffer *buffer);
/* Copies a buffer, drawn or written, to packed rows of its size and format. Waits for the GPU. */
bool target_read(const struct egl *egl, struct output_buffer *buffer,
                 const struct scanstage_buffer *to, struct error *error);

#endif
